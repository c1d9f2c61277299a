//! The network's arithmetic in portable code, and the choice of a faster path.

use super::features::Changes;
use super::network::{
    ACTIVATION_ONE, FIRST_SHIFT, Head, PRODUCT_SHIFT, PRODUCTS, Row, SECOND_SHIFT, SQUARE_SHIFT, SUM_ONE,
};

/// A way to compute the network that this processor supports. All give the same result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kernel {
    avx2: bool,
}

impl Kernel {
    pub const PORTABLE: Kernel = Kernel { avx2: false };

    pub fn detect() -> Kernel {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            return Kernel { avx2: true };
        }
        Kernel::PORTABLE
    }

    pub fn name(self) -> &'static str {
        if self.avx2 { "AVX2" } else { "portable" }
    }

    /// Applies `changes` to `sums`, and gives the head's output for them.
    #[inline(always)]
    pub(super) fn run(self, sums: &mut Row, rows: &[Row], changes: &Changes, head: &Head) -> i32 {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: only `detect` sets `avx2`, after finding the feature.
            return unsafe { super::avx2::run(sums, rows, changes, head) };
        }
        portable(sums, rows, changes, head)
    }
}

/// Sums wrap as the vector instructions do, so that even absurd weights give the same score.
fn portable(sums: &mut Row, rows: &[Row], changes: &Changes, head: &Head) -> i32 {
    for &input in changes.added.as_slice() {
        sums.0
            .iter_mut()
            .zip(&rows[usize::from(input)].0)
            .for_each(|(sum, weight)| *sum = sum.wrapping_add(*weight));
    }
    for &input in changes.removed.as_slice() {
        sums.0
            .iter_mut()
            .zip(&rows[usize::from(input)].0)
            .for_each(|(sum, weight)| *sum = sum.wrapping_sub(*weight));
    }
    let half = 1 << (PRODUCT_SHIFT - 1);
    let clipped = |index: usize| sums.0[index].clamp(0, SUM_ONE) as u16;
    let products: [i16; PRODUCTS] = std::array::from_fn(|index| {
        ((clipped(index) * clipped(index + PRODUCTS) + half) >> PRODUCT_SHIFT) as i16
    });

    let mut first = head.first_bias;
    for (inputs, weights) in products.as_chunks::<4>().0.iter().zip(&head.first) {
        for (sum, weights) in first.iter_mut().zip(weights) {
            let term = |index: usize| inputs[index] * i16::from(weights[index]);
            *sum = sum.wrapping_add(i32::from(term(0) + term(1)) + i32::from(term(2) + term(3)));
        }
    }
    let mut second = head.second_bias;
    for (sum, weights) in first.iter().zip(&head.second) {
        let plain = (sum >> FIRST_SHIFT).clamp(0, ACTIVATION_ONE) as i16;
        let squared = ((i32::from(plain) * i32::from(plain)) >> SQUARE_SHIFT) as i16;
        for (sum, &[a, b]) in second.iter_mut().zip(weights) {
            *sum = sum.wrapping_add(i32::from(plain) * i32::from(a) + i32::from(squared) * i32::from(b));
        }
    }
    second.iter().zip(&head.output).fold(head.output_bias[0], |total, (sum, weight)| {
        total.wrapping_add((sum >> SECOND_SHIFT).clamp(0, ACTIVATION_ONE).wrapping_mul(*weight))
    })
}
