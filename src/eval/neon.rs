//! The network's arithmetic in NEON. It mirrors the portable code in `portable.rs` step by step.

#[allow(clippy::wildcard_imports)]
use std::arch::aarch64::*;

use bytemuck::{cast, cast_ref};

use super::network::{
    ACTIVATION_ONE, FIRST, FIRST_SHIFT, Head, Output, PRODUCT_SHIFT, PRODUCTS, SECOND, SECOND_SHIFT,
    SQUARE_SHIFT, SUM_ONE,
};
use super::row::{Row, WIDTH};

type FirstLayer = [int32x4_t; FIRST / 4];
type SecondLayer = [int32x4_t; SECOND / 4];

#[target_feature(enable = "neon")]
pub(super) fn forward(sums: &Row, head: &Head) -> [i32; 2] {
    outputs(&second_layer(first_layer(&products(cast_ref(sums)), head), head), head)
}

/// The products as bytes, four to a word.
#[inline]
#[target_feature(enable = "neon")]
fn products(sums: &[int16x8_t; WIDTH / 8]) -> [i32; PRODUCTS / 4] {
    // Narrowing with saturation clips a sum to a byte, and a full byte stands for 1.
    const { assert!(SUM_ONE == 255) };
    let mut bytes = [vdup_n_u8(0); PRODUCTS / 8];
    for (index, bytes) in bytes.iter_mut().enumerate() {
        let product = vmull_u8(vqmovun_s16(sums[index]), vqmovun_s16(sums[index + PRODUCTS / 8]));
        *bytes = vmovn_u16(vrshrq_n_u16::<{ PRODUCT_SHIFT as i32 }>(product));
    }
    cast(bytes)
}

#[inline]
#[target_feature(enable = "neon")]
fn first_layer(products: &[i32; PRODUCTS / 4], head: &Head) -> FirstLayer {
    let weights: &[[[int8x16_t; FIRST / 4]; 2]; PRODUCTS / 8] = cast_ref(&head.first);
    // Each unit has two lanes until the end. Two products of 127 and a byte still fit in 16 bits.
    let mut halves = [[vdupq_n_s32(0); 2]; FIRST / 4];
    for (fours, [left, right]) in products.as_chunks::<2>().0.iter().zip(weights) {
        let (a, b) =
            (vreinterpretq_s8_s32(vdupq_n_s32(fours[0])), vreinterpretq_s8_s32(vdupq_n_s32(fours[1])));
        for (index, [low, high]) in halves.iter_mut().enumerate() {
            let (left, right) = (left[index], right[index]);
            let low_terms = vmull_s8(vget_low_s8(a), vget_low_s8(left));
            *low = vpadalq_s16(*low, vmlal_s8(low_terms, vget_low_s8(b), vget_low_s8(right)));
            *high = vpadalq_s16(*high, vmlal_high_s8(vmull_high_s8(a, left), b, right));
        }
    }
    let mut sums: FirstLayer = cast(head.first_bias);
    for (sum, [low, high]) in sums.iter_mut().zip(halves) {
        *sum = vaddq_s32(*sum, vpaddq_s32(low, high));
    }
    sums
}

#[inline]
#[target_feature(enable = "neon")]
fn clip(values: int32x4_t) -> int32x4_t {
    vminq_s32(vmaxq_s32(values, vdupq_n_s32(0)), vdupq_n_s32(ACTIVATION_ONE))
}

#[inline]
#[target_feature(enable = "neon")]
fn second_layer(mut first: FirstLayer, head: &Head) -> SecondLayer {
    for values in &mut first {
        let plain = clip(vshrq_n_s32::<FIRST_SHIFT>(*values));
        let squared = vshrq_n_s32::<SQUARE_SHIFT>(vmulq_s32(plain, plain));
        *values = vorrq_s32(plain, vshlq_n_s32::<16>(squared));
    }
    let weights: &[[int16x8_t; SECOND / 4]; FIRST] = cast_ref(&head.second);
    let mut halves = [[vdupq_n_s32(0); 2]; SECOND / 4];
    for (pair, weights) in cast::<_, [i32; FIRST]>(first).into_iter().zip(weights) {
        let pair = vreinterpretq_s16_s32(vdupq_n_s32(pair));
        for ([low, high], &weights) in halves.iter_mut().zip(weights) {
            *low = vmlal_s16(*low, vget_low_s16(pair), vget_low_s16(weights));
            *high = vmlal_high_s16(*high, pair, weights);
        }
    }
    let mut sums: SecondLayer = cast(head.second_bias);
    for (sum, [low, high]) in sums.iter_mut().zip(halves) {
        *sum = vaddq_s32(*sum, vpaddq_s32(low, high));
    }
    sums
}

#[inline]
#[target_feature(enable = "neon")]
fn outputs(second: &SecondLayer, head: &Head) -> [i32; 2] {
    let total = |output: &Output| {
        let weights: &SecondLayer = cast_ref(&output.weights);
        let mut total = vdupq_n_s32(0);
        for (&sum, &weights) in second.iter().zip(weights) {
            total = vmlaq_s32(total, clip(vshrq_n_s32::<SECOND_SHIFT>(sum)), weights);
        }
        output.bias[0].wrapping_add(vaddvq_s32(total))
    };
    [total(&head.outputs[0]), total(&head.outputs[1])]
}
