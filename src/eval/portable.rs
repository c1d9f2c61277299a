//! The network's arithmetic in portable code. Each vector path gives exactly these results.

use super::network::{
    ACTIVATION_ONE, FIRST_SHIFT, Head, PRODUCT_SHIFT, PRODUCTS, SECOND_SHIFT, SQUARE_SHIFT, SUM_ONE,
};
use super::row::Row;

/// Adds the first row of each pair to the sums and subtracts the second. The compiler turns this
/// into vector code for any target. Sums wrap, so that even absurd weights give the same score.
#[inline(always)]
pub(super) fn update<'a>(sums: &mut Row, changes: impl Iterator<Item = [&'a Row; 2]>) {
    for [added, removed] in changes {
        for (sum, (added, removed)) in sums.0.iter_mut().zip(added.0.iter().zip(&removed.0)) {
            *sum = sum.wrapping_add(*added).wrapping_sub(*removed);
        }
    }
}

pub(super) fn forward(sums: &Row, head: &Head) -> [i32; 2] {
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
    let second = second.map(|sum| (sum >> SECOND_SHIFT).clamp(0, ACTIVATION_ONE));
    head.outputs.each_ref().map(|output| {
        let terms = second.iter().zip(&output.weights).map(|(value, weight)| value.wrapping_mul(*weight));
        terms.fold(output.bias[0], i32::wrapping_add)
    })
}
