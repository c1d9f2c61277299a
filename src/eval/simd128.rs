//! The network's arithmetic in WebAssembly's SIMD. It mirrors the portable code in `portable.rs`.

#[allow(clippy::wildcard_imports)]
use std::arch::wasm32::*;

use bytemuck::{cast, cast_ref};

use super::network::{
    ACTIVATION_ONE, FIRST, FIRST_SHIFT, Head, Output, PRODUCT_SHIFT, PRODUCTS, SECOND, SECOND_SHIFT,
    SQUARE_SHIFT, SUM_ONE,
};
use super::row::{Row, WIDTH};

type FirstLayer = [v128; FIRST / 4];
type SecondLayer = [v128; SECOND / 4];

pub(super) fn forward(sums: &Row, head: &Head) -> [i32; 2] {
    outputs(&second_layer(first_layer(&products(cast_ref(sums)), head), head), head)
}

/// The products in 16 bits each, four to a word.
#[inline(always)]
fn products(sums: &[v128; WIDTH / 8]) -> [u64; PRODUCTS / 4] {
    let clipped = |index: usize| i16x8_min(i16x8_max(sums[index], i16x8_splat(0)), i16x8_splat(SUM_ONE));
    let half = i16x8_splat(1 << (PRODUCT_SHIFT - 1));
    cast::<[v128; PRODUCTS / 8], _>(std::array::from_fn(|index| {
        u16x8_shr(i16x8_add(i16x8_mul(clipped(index), clipped(index + PRODUCTS / 8)), half), PRODUCT_SHIFT)
    }))
}

/// There is no multiplication of bytes, so the weights are widened as they are loaded.
#[inline(always)]
fn first_layer(products: &[u64; PRODUCTS / 4], head: &Head) -> FirstLayer {
    let weights: &[[u64; FIRST / 2]; PRODUCTS / 4] = cast_ref(&head.first);
    // Each unit has two lanes until the end.
    let mut halves = [i32x4_splat(0); FIRST / 2];
    for (&four, weights) in products.iter().zip(weights) {
        let four = u64x2_splat(four);
        for (sum, weights) in halves.iter_mut().zip(weights) {
            // SAFETY: the instruction reads eight bytes, and `weights` is a reference to eight.
            let widened = unsafe { i16x8_load_extend_i8x8(std::ptr::from_ref(weights).cast()) };
            *sum = i32x4_add(*sum, i32x4_dot_i16x8(four, widened));
        }
    }
    let bias: FirstLayer = cast(head.first_bias);
    std::array::from_fn(|index| {
        let (a, b) = (halves[2 * index], halves[2 * index + 1]);
        i32x4_add(
            bias[index],
            i32x4_add(i32x4_shuffle::<0, 2, 4, 6>(a, b), i32x4_shuffle::<1, 3, 5, 7>(a, b)),
        )
    })
}

#[inline(always)]
fn clip(values: v128) -> v128 {
    i32x4_min(i32x4_max(values, i32x4_splat(0)), i32x4_splat(ACTIVATION_ONE))
}

#[inline(always)]
fn second_layer(first: FirstLayer, head: &Head) -> SecondLayer {
    let pairs: [i32; FIRST] = cast(first.map(|values| {
        let plain = clip(i32x4_shr(values, FIRST_SHIFT as u32));
        v128_or(plain, i32x4_shl(u32x4_shr(i32x4_dot_i16x8(plain, plain), SQUARE_SHIFT as u32), 16))
    }));
    let weights: &[SecondLayer; FIRST] = cast_ref(&head.second);
    let mut sums: SecondLayer = cast(head.second_bias);
    for (&pair, weights) in pairs.iter().zip(weights) {
        for (sum, &weights) in sums.iter_mut().zip(weights) {
            *sum = i32x4_add(*sum, i32x4_dot_i16x8(i32x4_splat(pair), weights));
        }
    }
    sums
}

#[inline(always)]
fn outputs(second: &SecondLayer, head: &Head) -> [i32; 2] {
    let total = |output: &Output| {
        let weights: &SecondLayer = cast_ref(&output.weights);
        let total = second.iter().zip(weights).fold(i32x4_splat(0), |total, (&sum, &weights)| {
            i32x4_add(total, i32x4_mul(clip(i32x4_shr(sum, SECOND_SHIFT as u32)), weights))
        });
        cast::<_, [i32; 4]>(total).into_iter().fold(output.bias[0], i32::wrapping_add)
    };
    [total(&head.outputs[0]), total(&head.outputs[1])]
}
