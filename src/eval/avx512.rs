//! The network's arithmetic in AVX-512 with VNNI, whose one instruction multiplies and adds what
//! takes AVX2 three. It mirrors the portable code in `portable.rs` step by step.

#[allow(clippy::wildcard_imports)]
use std::arch::x86_64::*;

use bytemuck::{cast, cast_mut, cast_ref};

use super::network::{
    ACTIVATION_ONE, FIRST, FIRST_SHIFT, Head, Output, PRODUCT_SHIFT, PRODUCTS, SECOND, SECOND_SHIFT,
    SQUARE_SHIFT, SUM_ONE,
};
use super::row::{Row, WIDTH};

type Sums = [__m512i; WIDTH / 32];
type SecondLayer = [__m512i; SECOND / 16];

/// Running sums that are kept apart, so that no instruction waits for the one before.
const CHAINS: usize = 4;

/// Adds the first row of each pair to the sums, subtracts the second, and gives the head's outputs.
#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vnni,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn run<'a>(sums: &mut Row, changes: impl Iterator<Item = [&'a Row; 2]>, head: &Head) -> [i32; 2] {
    let sums: &mut Sums = cast_mut(sums);
    let mut registers = *sums;
    for [added, removed] in changes {
        let (added, removed): (&Sums, &Sums) = (cast_ref(added), cast_ref(removed));
        for index in 0..registers.len() {
            registers[index] =
                _mm512_sub_epi16(_mm512_add_epi16(registers[index], added[index]), removed[index]);
        }
    }
    *sums = registers;
    outputs(second_layer(first_layer(&products(&registers), head), head), head)
}

/// The products as bytes, four to a word.
#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn products(sums: &Sums) -> [i32; PRODUCTS / 4] {
    let (zero, one) = (_mm512_setzero_si512(), _mm512_set1_epi16(SUM_ONE));
    // Only one factor is clipped from below: packing turns a negative product into zero.
    let product = |index: usize| {
        let left = _mm512_min_epi16(_mm512_max_epi16(sums[index], zero), one);
        let right = _mm512_min_epi16(sums[index + PRODUCTS / 32], one);
        _mm512_mulhrs_epi16(_mm512_slli_epi16::<{ 15 - PRODUCT_SHIFT }>(left), right)
    };
    // Packing interleaves the quarters of its operands; the permutation puts them back in order.
    let order = _mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7);
    let pack =
        |first| _mm512_permutexvar_epi64(order, _mm512_packus_epi16(product(first), product(first + 1)));
    cast([pack(0), pack(2)])
}

#[inline]
#[target_feature(enable = "avx512f,avx512vnni")]
fn first_layer(products: &[i32; PRODUCTS / 4], head: &Head) -> __m512i {
    // Opaque, so that each word is spread from memory, which is cheaper than shuffling it.
    let products = std::hint::black_box(products);
    let weights: &[__m512i; PRODUCTS / 4] = cast_ref(&head.first);
    let mut sums = [_mm512_setzero_si512(); CHAINS];
    sums[0] = cast(head.first_bias);
    for (fours, weights) in products.as_chunks::<CHAINS>().0.iter().zip(weights.as_chunks::<CHAINS>().0) {
        for chain in 0..CHAINS {
            sums[chain] = _mm512_dpbusd_epi32(sums[chain], _mm512_set1_epi32(fours[chain]), weights[chain]);
        }
    }
    total(sums)
}

#[inline]
#[target_feature(enable = "avx512f")]
fn total([a, b, c, d]: [__m512i; CHAINS]) -> __m512i {
    _mm512_add_epi32(_mm512_add_epi32(a, b), _mm512_add_epi32(c, d))
}

#[inline]
#[target_feature(enable = "avx512f")]
fn clip(values: __m512i) -> __m512i {
    _mm512_min_epi32(_mm512_max_epi32(values, _mm512_setzero_si512()), _mm512_set1_epi32(ACTIVATION_ONE))
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
fn second_layer(first: __m512i, head: &Head) -> SecondLayer {
    let plain = clip(_mm512_srai_epi32::<{ FIRST_SHIFT as u32 }>(first));
    let squared = _mm512_srli_epi32::<{ SQUARE_SHIFT as u32 }>(_mm512_madd_epi16(plain, plain));
    let pairs = _mm512_or_si512(plain, _mm512_slli_epi32::<16>(squared));
    let pairs: &[i32; FIRST] = std::hint::black_box(cast_ref(&pairs));
    let weights: &[SecondLayer; FIRST] = cast_ref(&head.second);
    let (mut low, mut high) = ([_mm512_setzero_si512(); CHAINS], [_mm512_setzero_si512(); CHAINS]);
    [low[0], high[0]] = cast(head.second_bias);
    for (pairs, weights) in pairs.as_chunks::<CHAINS>().0.iter().zip(weights.as_chunks::<CHAINS>().0) {
        for chain in 0..CHAINS {
            let pair = _mm512_set1_epi32(pairs[chain]);
            low[chain] = _mm512_dpwssd_epi32(low[chain], pair, weights[chain][0]);
            high[chain] = _mm512_dpwssd_epi32(high[chain], pair, weights[chain][1]);
        }
    }
    [total(low), total(high)]
}

#[inline]
#[target_feature(enable = "avx512f")]
fn outputs(second: SecondLayer, head: &Head) -> [i32; 2] {
    let values = |half: usize| clip(_mm512_srai_epi32::<{ SECOND_SHIFT as u32 }>(second[half]));
    let (low, high) = (values(0), values(1));
    let total = |output: &Output| {
        let weights: &SecondLayer = cast_ref(&output.weights);
        let terms =
            _mm512_add_epi32(_mm512_mullo_epi32(low, weights[0]), _mm512_mullo_epi32(high, weights[1]));
        output.bias[0].wrapping_add(_mm512_reduce_add_epi32(terms))
    };
    [total(&head.outputs[0]), total(&head.outputs[1])]
}
