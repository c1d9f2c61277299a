//! The network's arithmetic in AVX2. It mirrors the portable code in `portable.rs` step by step.

#[allow(clippy::wildcard_imports)]
use std::arch::x86_64::*;

use bytemuck::{cast, cast_mut, cast_ref};

use super::network::{
    ACTIVATION_ONE, FIRST, FIRST_SHIFT, Head, PRODUCT_SHIFT, PRODUCTS, SECOND, SECOND_SHIFT, SQUARE_SHIFT,
    SUM_ONE,
};
use super::row::{Row, WIDTH};

type Sums = [__m256i; WIDTH / 16];
type FirstLayer = [__m256i; FIRST / 8];
type SecondLayer = [__m256i; SECOND / 8];

/// Adds the first row of each pair to the sums, subtracts the second, and gives the head's outputs.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn run<'a>(sums: &mut Row, changes: impl Iterator<Item = [&'a Row; 2]>, head: &Head) -> [i32; 2] {
    let sums: &mut Sums = cast_mut(sums);
    let mut registers = *sums;
    for [added, removed] in changes {
        let (added, removed): (&Sums, &Sums) = (cast_ref(added), cast_ref(removed));
        for index in 0..registers.len() {
            registers[index] =
                _mm256_sub_epi16(_mm256_add_epi16(registers[index], added[index]), removed[index]);
        }
    }
    *sums = registers;
    forward(&products(&registers), head)
}

#[inline(never)]
#[target_feature(enable = "avx2")]
fn forward(products: &[i32; PRODUCTS / 4], head: &Head) -> [i32; 2] {
    outputs(&second_layer(first_layer(products, head), head), head)
}

/// The products as bytes, four to a word.
#[inline]
#[target_feature(enable = "avx2")]
fn products(sums: &Sums) -> [i32; PRODUCTS / 4] {
    let (zero, one) = (_mm256_setzero_si256(), _mm256_set1_epi16(SUM_ONE));
    // Only one factor is clipped from below: packing turns a negative product into zero.
    let product = |index: usize| {
        let left = _mm256_min_epi16(_mm256_max_epi16(sums[index], zero), one);
        let right = _mm256_min_epi16(sums[index + PRODUCTS / 16], one);
        _mm256_mulhrs_epi16(_mm256_slli_epi16::<{ 15 - PRODUCT_SHIFT as i32 }>(left), right)
    };
    let mut packed = [zero; PRODUCTS / 32];
    for (index, bytes) in packed.iter_mut().enumerate() {
        // Packing interleaves the halves of its operands; the permutation puts them back in order.
        *bytes = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(
            product(2 * index),
            product(2 * index + 1),
        ));
    }
    cast(packed)
}

#[inline]
#[target_feature(enable = "avx2")]
fn first_layer(products: &[i32; PRODUCTS / 4], head: &Head) -> FirstLayer {
    let weights: &[FirstLayer; PRODUCTS / 4] = cast_ref(&head.first);
    let ones = _mm256_set1_epi16(1);
    let mut sums: FirstLayer = cast(head.first_bias);
    // Four rounds of eight, as a short loop's end is easier to predict.
    for (fours, weights) in products.as_chunks::<8>().0.iter().zip(weights.as_chunks::<8>().0) {
        for (&four, weights) in fours.iter().zip(weights) {
            let four = _mm256_set1_epi32(four);
            for (sum, &weights) in sums.iter_mut().zip(weights) {
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(_mm256_maddubs_epi16(four, weights), ones));
            }
        }
    }
    sums
}

#[inline]
#[target_feature(enable = "avx2")]
fn clip(values: __m256i) -> __m256i {
    _mm256_min_epi32(_mm256_max_epi32(values, _mm256_setzero_si256()), _mm256_set1_epi32(ACTIVATION_ONE))
}

#[inline]
#[target_feature(enable = "avx2")]
fn second_layer(mut first: FirstLayer, head: &Head) -> SecondLayer {
    for values in &mut first {
        let plain = clip(_mm256_srai_epi32::<FIRST_SHIFT>(*values));
        let squared = _mm256_srli_epi32::<SQUARE_SHIFT>(_mm256_madd_epi16(plain, plain));
        *values = _mm256_or_si256(plain, _mm256_slli_epi32::<16>(squared));
    }
    let pairs: &[i32; FIRST] = std::hint::black_box(cast_ref(&first));
    let weights: &[SecondLayer; FIRST] = cast_ref(&head.second);
    let mut sums: SecondLayer = cast(head.second_bias);
    for (&pair, weights) in pairs.iter().zip(weights) {
        let pair = _mm256_set1_epi32(pair);
        for (sum, &weights) in sums.iter_mut().zip(weights) {
            *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pair, weights));
        }
    }
    sums
}

#[inline]
#[target_feature(enable = "avx2")]
fn outputs(second: &SecondLayer, head: &Head) -> [i32; 2] {
    let [win, loss] = &head.outputs;
    let weights: [&SecondLayer; 2] = [cast_ref(&win.weights), cast_ref(&loss.weights)];
    let mut totals = [_mm256_setzero_si256(); 2];
    for (index, &sums) in second.iter().enumerate() {
        let values = clip(_mm256_srai_epi32::<SECOND_SHIFT>(sums));
        for (total, weights) in totals.iter_mut().zip(weights) {
            *total = _mm256_add_epi32(*total, _mm256_mullo_epi32(values, weights[index]));
        }
    }
    // Interleaved, the two totals are added up at once.
    let eight = _mm256_add_epi32(
        _mm256_unpacklo_epi32(totals[0], totals[1]),
        _mm256_unpackhi_epi32(totals[0], totals[1]),
    );
    let four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
    let two: [i32; 4] = cast(_mm_add_epi32(four, _mm_unpackhi_epi64(four, four)));
    [two[0].wrapping_add(win.bias[0]), two[1].wrapping_add(loss.bias[0])]
}
