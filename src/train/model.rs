//! The network in floating point, with its gradient.
//!
//! The loops run over arrays of a fixed size, which the compiler turns into vector code.

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;

use super::samples::{Sample, Samples};
use crate::eval::Kernel;
use crate::eval::network::{FIRST, HEADS, PRODUCTS, SECOND, WIDTH};

/// The largest first-layer weight of a head that fits in a byte.
pub(super) const MAX_BYTE_WEIGHT: f32 = 1.98;
/// Keeps the other layers' sums inside their integers.
const MAX_WEIGHT: f32 = 8.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct FloatRow(pub [f32; WIDTH]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct FloatHead {
    /// By output.
    pub first: [[f32; PRODUCTS]; FIRST],
    pub first_bias: [f32; FIRST],
    /// By input: the clipped values, then the squared ones.
    pub second: [[f32; SECOND]; 2 * FIRST],
    pub second_bias: [f32; SECOND],
    pub output: [f32; SECOND],
    /// Only the first is used.
    pub output_bias: [f32; 16],
}

/// Weights, or anything of their shape: a gradient, or the optimiser's moments.
#[derive(Clone)]
pub(super) struct Model {
    /// A row for each input, then the bias.
    pub rows: Vec<FloatRow>,
    pub heads: Vec<FloatHead>,
}

/// The values that a forward pass leaves for the backward one.
struct Pass {
    clipped: [f32; WIDTH],
    products: [f32; PRODUCTS],
    first: [f32; 2 * FIRST],
    second: [f32; SECOND],
    logit: f32,
}

impl Model {
    pub fn zeroed(inputs: usize) -> Model {
        Model { rows: vec![FloatRow::zeroed(); inputs + 1], heads: vec![FloatHead::zeroed(); HEADS] }
    }

    pub fn random(inputs: usize, random: &mut Rng) -> Model {
        let mut fill =
            |weights: &mut [f32], size: f32| weights.fill_with(|| (random.f32() * 2.0 - 1.0) * size);
        let mut model = Model::zeroed(inputs);
        fill(bytemuck::cast_slice_mut(&mut model.rows), 0.12);
        model.rows[inputs].0.fill(0.3);
        let mut head = FloatHead::zeroed();
        fill(head.first.as_flattened_mut(), 0.15);
        head.first_bias.fill(0.4);
        fill(head.second.as_flattened_mut(), 0.25);
        head.second_bias.fill(0.4);
        fill(&mut head.output, 0.6);
        // Equal heads start the shared layer off in one direction.
        model.heads.fill(head);
        model
    }

    pub fn parts_mut(&mut self) -> [&mut [f32]; 2] {
        [bytemuck::cast_slice_mut(&mut self.rows), bytemuck::cast_slice_mut(&mut self.heads)]
    }

    /// Keeps the heads' weights within what quantising can hold.
    pub fn clip(&mut self) {
        let clamp = |weights: &mut [f32], limit: f32| {
            weights.iter_mut().for_each(|weight| *weight = weight.clamp(-limit, limit))
        };
        for head in &mut self.heads {
            clamp(head.first.as_flattened_mut(), MAX_BYTE_WEIGHT);
            clamp(head.second.as_flattened_mut(), MAX_WEIGHT);
            clamp(&mut head.output, MAX_WEIGHT);
        }
    }

    pub fn logit(&self, inputs: &[u16], head: usize) -> f32 {
        self.forward::<false>(inputs, &self.heads[head]).logit
    }

    /// Adds the gradient of each sample to `gradient`, and gives their squared error. The kernels
    /// differ in their rounding alone.
    pub fn accumulate(
        &self,
        kernel: Kernel,
        samples: &Samples,
        batch: &[Sample],
        gradient: &mut Model,
    ) -> f64 {
        match kernel {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a `Wide` exists only if the processor has AVX-512.
            Kernel::Avx512(_) => unsafe { self.accumulate_avx512(samples, batch, gradient) },
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(cpu) => crate::support::cpu::Cpu::call(
                cpu,
                #[inline(always)]
                || self.accumulate_with::<true>(samples, batch, gradient),
            ),
            _ => self.accumulate_with::<false>(samples, batch, gradient),
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f")]
    fn accumulate_avx512(&self, samples: &Samples, batch: &[Sample], gradient: &mut Model) -> f64 {
        self.accumulate_with::<true>(samples, batch, gradient)
    }

    /// `FUSED` says that the processor multiplies and adds in one instruction.
    #[inline(always)]
    fn accumulate_with<const FUSED: bool>(
        &self,
        samples: &Samples,
        batch: &[Sample],
        gradient: &mut Model,
    ) -> f64 {
        let mut squared_error = 0.0;
        for sample in batch {
            let (inputs, head) = (samples.inputs(sample), usize::from(sample.head));
            let pass = self.forward::<FUSED>(inputs, &self.heads[head]);
            let error = sample.target.error(pass.logit);
            squared_error += f64::from(error * error);
            let sums = backward::<FUSED>(&pass, error, &self.heads[head], &mut gradient.heads[head]);
            let bias = gradient.rows.len() - 1;
            add(&mut gradient.rows[bias].0, &sums);
            for &input in inputs {
                add(&mut gradient.rows[usize::from(input)].0, &sums);
            }
        }
        squared_error
    }

    #[inline(always)]
    fn forward<const FUSED: bool>(&self, inputs: &[u16], head: &FloatHead) -> Pass {
        let mut clipped = self.rows[self.rows.len() - 1].0;
        // A part at a time, so that the running sums stay in registers.
        for (part, stored) in clipped.as_chunks_mut::<128>().0.iter_mut().enumerate() {
            let mut sums = *stored;
            for &input in inputs {
                add(&mut sums, &self.rows[usize::from(input)].0.as_chunks().0[part]);
            }
            *stored = sums;
        }
        clip_all(&mut clipped);
        let mut products = [0.0; PRODUCTS];
        for index in 0..PRODUCTS {
            products[index] = clipped[index] * clipped[index + PRODUCTS];
        }
        let mut first = [0.0; 2 * FIRST];
        for unit in 0..FIRST {
            first[unit] =
                (head.first_bias[unit] + dot::<FUSED, _>(&head.first[unit], &products)).clamp(0.0, 1.0);
            first[unit + FIRST] = first[unit] * first[unit];
        }
        let mut second = head.second_bias;
        for (weights, &value) in head.second.iter().zip(&first) {
            add_scaled::<FUSED, _>(&mut second, weights, value);
        }
        clip_all(&mut second);
        Pass {
            clipped,
            products,
            first,
            second,
            logit: head.output_bias[0] + dot::<FUSED, _>(&head.output, &second),
        }
    }
}

/// Adds to a head's gradient, and gives the gradient of the first layer's sums.
#[inline(always)]
fn backward<const FUSED: bool>(
    pass: &Pass,
    error: f32,
    head: &FloatHead,
    gradient: &mut FloatHead,
) -> [f32; WIDTH] {
    gradient.output_bias[0] += error;
    add_scaled::<FUSED, _>(&mut gradient.output, &pass.second, error);
    let mut second = [0.0; SECOND];
    for (unit, slope) in second.iter_mut().enumerate() {
        *slope = unless_clipped(pass.second[unit], error * head.output[unit]);
    }
    add(&mut gradient.second_bias, &second);
    let mut products = [0.0; PRODUCTS];
    for unit in 0..FIRST {
        let value = pass.first[unit];
        add_scaled::<FUSED, _>(&mut gradient.second[unit], &second, value);
        add_scaled::<FUSED, _>(&mut gradient.second[unit + FIRST], &second, value * value);
        if value > 0.0 && value < 1.0 {
            let slope = dot::<FUSED, _>(&head.second[unit], &second)
                + 2.0 * value * dot::<FUSED, _>(&head.second[unit + FIRST], &second);
            gradient.first_bias[unit] += slope;
            add_scaled::<FUSED, _>(&mut gradient.first[unit], &pass.products, slope);
            add_scaled::<FUSED, _>(&mut products, &head.first[unit], slope);
        }
    }
    let mut sums = [0.0; WIDTH];
    for index in 0..PRODUCTS {
        let (left, right) = (pass.clipped[index], pass.clipped[index + PRODUCTS]);
        sums[index] = unless_clipped(left, products[index] * right);
        sums[index + PRODUCTS] = unless_clipped(right, products[index] * left);
    }
    sums
}

#[inline(always)]
fn unless_clipped(value: f32, slope: f32) -> f32 {
    if (value > 0.0) & (value < 1.0) { slope } else { 0.0 }
}

#[inline(always)]
fn clip_all<const N: usize>(values: &mut [f32; N]) {
    for value in values {
        *value = value.clamp(0.0, 1.0);
    }
}

#[inline(always)]
fn multiply_add<const FUSED: bool>(a: f32, b: f32, sum: f32) -> f32 {
    if FUSED { a.mul_add(b, sum) } else { a * b + sum }
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f32; N], values: &[f32; N]) {
    for index in 0..N {
        sums[index] += values[index];
    }
}

#[inline(always)]
fn add_scaled<const FUSED: bool, const N: usize>(sums: &mut [f32; N], values: &[f32; N], scale: f32) {
    for index in 0..N {
        sums[index] = multiply_add::<FUSED>(values[index], scale, sums[index]);
    }
}

/// Sums in separate lanes, since the compiler may not reorder one running sum.
#[inline(always)]
fn dot<const FUSED: bool, const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        for lane in 0..16 {
            lanes[lane] = multiply_add::<FUSED>(a[lane], b[lane], lanes[lane]);
        }
    }
    // Opaque, or the optimiser vectorises the final additions at the cost of the loop above.
    let lanes = std::hint::black_box(lanes);
    let quarter = |at: usize| (lanes[at] + lanes[at + 4]) + (lanes[at + 8] + lanes[at + 12]);
    (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::features;
    use crate::rules::{Board, Flat, movegen, rulesets::Russian};
    use crate::train::samples::Target;

    #[test]
    fn every_kernel_gives_the_portable_gradient() {
        let (mut random, mut samples) = (Rng::with_seed(1), Samples::default());
        let mut board = Flat::<Russian>::start();
        for _ in 0..200 {
            samples.add(&board, Target::Result(random.f32()));
            board = random.choice(movegen::legal_moves(&board)).map_or_else(Flat::start, |mv| board.play(mv));
        }
        let inputs = features::input_count(&Flat::<Russian>::SPEC);
        let model = Model::random(inputs, &mut random);
        let gradient = |kernel| {
            let mut gradient = Model::zeroed(inputs);
            model.accumulate(kernel, &samples, &samples.list, &mut gradient);
            gradient.parts_mut().concat()
        };
        let portable = gradient(Kernel::Portable);
        assert!(portable.iter().any(|slope| slope.abs() > 1.0));
        for kernel in Kernel::supported() {
            let gaps = gradient(kernel).into_iter().zip(&portable).map(|(a, b)| (a - b).abs());
            assert!(gaps.fold(0.0, f32::max) < 1e-3, "{kernel:?}");
        }
    }
}
