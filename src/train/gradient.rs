//! A model's outputs and its gradient.
//!
//! Samples with the same head go through it a block at a time, as products of matrices. The loops run
//! over arrays of a fixed size, which the compiler turns into vector code.

use bytemuck::Zeroable;

use super::model::{FloatHead, Model};
use super::samples::{Sample, Samples};
use crate::eval::Kernel;
use crate::eval::network::{FIRST, PRODUCTS, SECOND};
use crate::eval::row::WIDTH;

const BLOCK: usize = 16;
/// The part of a product that is summed in registers.
const TILE_ROWS: usize = 4;
const TILE_COLUMNS: usize = 16;

type Matrix<const ROWS: usize, const COLUMNS: usize> = [[f32; COLUMNS]; ROWS];

/// The values that a forward pass leaves for the backward one, a row for each sample.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct Pass {
    clipped: Matrix<BLOCK, WIDTH>,
    products: Matrix<BLOCK, PRODUCTS>,
    /// The clipped values, then the squared ones.
    first: Matrix<BLOCK, { 2 * FIRST }>,
    second: Matrix<BLOCK, SECOND>,
    outputs: Matrix<BLOCK, 2>,
}

/// A head, with its weights laid out the other way round too.
#[repr(C, align(64))]
struct Turned<'a> {
    first_by_input: Matrix<PRODUCTS, FIRST>,
    second_by_output: Matrix<SECOND, { 2 * FIRST }>,
    head: &'a FloatHead,
}

impl Turned<'_> {
    fn new(head: &FloatHead) -> Turned<'_> {
        Turned { first_by_input: transposed(&head.first), second_by_output: transposed(&head.second), head }
    }
}

impl Model {
    pub fn outputs(&self, inputs: &[u16], head: usize) -> [f32; 2] {
        let mut pass = Pass::zeroed();
        self.enter(inputs, &mut pass, 0);
        forward::<false>(&mut pass, &Turned::new(&self.heads[head]));
        pass.outputs[0]
    }

    /// Adds the gradient of each sample to `gradient`, and gives their squared error. The kernels
    /// differ in their rounding alone.
    pub fn accumulate(&self, kernel: Kernel, samples: &Samples, gradient: &mut Model) -> f64 {
        match kernel {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a `Wide` exists only if the processor has AVX-512.
            Kernel::Avx512(_) => unsafe { self.accumulate_avx512(samples, gradient) },
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(cpu) => crate::support::cpu::Cpu::call(
                cpu,
                #[inline(always)]
                || self.accumulate_with::<true>(samples, gradient),
            ),
            _ => self.accumulate_with::<false>(samples, gradient),
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f")]
    fn accumulate_avx512(&self, samples: &Samples, gradient: &mut Model) -> f64 {
        self.accumulate_with::<true>(samples, gradient)
    }

    /// `FUSED` says that the processor multiplies and adds in one instruction.
    #[inline(always)]
    fn accumulate_with<const FUSED: bool>(&self, samples: &Samples, gradient: &mut Model) -> f64 {
        let (mut pass, mut squared_error) = (Pass::zeroed(), 0.0);
        for alike in samples.list.chunk_by(|a: &Sample, b: &Sample| a.head == b.head) {
            let head = usize::from(alike[0].head);
            let turned = Turned::new(&self.heads[head]);
            for block in alike.chunks(BLOCK) {
                for (row, sample) in block.iter().enumerate() {
                    self.enter(samples.inputs(sample), &mut pass, row);
                }
                forward::<FUSED>(&mut pass, &turned);
                // The rows that a short block leaves over get no slope, and so add nothing.
                let mut slopes = [[0.0; 2]; BLOCK];
                for (row, sample) in block.iter().enumerate() {
                    let error;
                    (slopes[row], error) = sample.target.slopes(pass.outputs[row]);
                    squared_error += f64::from(error * error);
                }
                let products = backward::<FUSED>(&pass, &slopes, &turned, &mut gradient.heads[head]);
                for (row, sample) in block.iter().enumerate() {
                    gradient.leave(samples.inputs(sample), &pass.clipped[row], &products[row]);
                }
            }
        }
        squared_error
    }

    /// Fills a row of the sums and of their products.
    #[inline(always)]
    fn enter(&self, inputs: &[u16], pass: &mut Pass, row: usize) {
        let (bias, clipped) = (&self.rows[self.rows.len() - 1].0, &mut pass.clipped[row]);
        // A part at a time, so that the running sums stay in registers.
        for (part, stored) in clipped.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            let mut sums = bias.as_chunks().0[part];
            for &input in inputs {
                add(&mut sums, &self.rows[usize::from(input)].0.as_chunks().0[part]);
            }
            clip_all(&mut sums);
            *stored = sums;
        }
        for (index, product) in pass.products[row].iter_mut().enumerate() {
            *product = clipped[index] * clipped[index + PRODUCTS];
        }
    }

    /// Adds a sample's slopes of the products to the gradient of its inputs.
    #[inline(always)]
    fn leave(&mut self, inputs: &[u16], clipped: &[f32; WIDTH], products: &[f32; PRODUCTS]) {
        let bias = self.rows.len() - 1;
        for part in 0..WIDTH / 64 {
            let mut sums = [0.0; 64];
            for (offset, sum) in sums.iter_mut().enumerate() {
                let index = part * 64 + offset;
                *sum = unless_clipped(
                    clipped[index],
                    products[index % PRODUCTS] * clipped[(index + PRODUCTS) % WIDTH],
                );
            }
            add(&mut self.rows[bias].0.as_chunks_mut().0[part], &sums);
            for &input in inputs {
                add(&mut self.rows[usize::from(input)].0.as_chunks_mut().0[part], &sums);
            }
        }
    }
}

#[inline(always)]
fn forward<const FUSED: bool>(pass: &mut Pass, turned: &Turned) {
    let (head, mut first) = (turned.head, [turned.head.first_bias; BLOCK]);
    add_product::<FUSED, _, _, _>(&mut first, |row, input| pass.products[row][input], &turned.first_by_input);
    for (values, sums) in pass.first.iter_mut().zip(&mut first) {
        clip_all(sums);
        for unit in 0..FIRST {
            (values[unit], values[unit + FIRST]) = (sums[unit], sums[unit] * sums[unit]);
        }
    }
    pass.second = [head.second_bias; BLOCK];
    add_product::<FUSED, _, _, _>(&mut pass.second, |row, input| pass.first[row][input], &head.second);
    for (values, outputs) in pass.second.iter_mut().zip(&mut pass.outputs) {
        clip_all(values);
        for (result, output) in outputs.iter_mut().enumerate() {
            *output = head.output_bias[result] + dot(&head.output[result], values);
        }
    }
}

/// Adds to a head's gradient, and gives the slopes of the products.
#[inline(always)]
fn backward<const FUSED: bool>(
    pass: &Pass,
    slopes: &Matrix<BLOCK, 2>,
    turned: &Turned,
    gradient: &mut FloatHead,
) -> Matrix<BLOCK, PRODUCTS> {
    let (head, mut second) = (turned.head, [[0.0; SECOND]; BLOCK]);
    for ((second, values), slopes) in second.iter_mut().zip(&pass.second).zip(slopes) {
        for (result, &slope) in slopes.iter().enumerate() {
            gradient.output_bias[result] += slope;
            add_scaled::<FUSED, _>(&mut gradient.output[result], values, slope);
        }
        for unit in 0..SECOND {
            second[unit] = unless_clipped(
                values[unit],
                slopes[0] * head.output[0][unit] + slopes[1] * head.output[1][unit],
            );
        }
        add(&mut gradient.second_bias, second);
    }
    add_product::<FUSED, _, _, _>(&mut gradient.second, |input, row| pass.first[row][input], &second);
    let (mut both, mut first) = ([[0.0; 2 * FIRST]; BLOCK], [[0.0; FIRST]; BLOCK]);
    add_product::<FUSED, _, _, _>(&mut both, |row, unit| second[row][unit], &turned.second_by_output);
    for ((first, values), both) in first.iter_mut().zip(&pass.first).zip(&both) {
        for unit in 0..FIRST {
            first[unit] = unless_clipped(values[unit], both[unit] + 2.0 * values[unit] * both[unit + FIRST]);
        }
        add(&mut gradient.first_bias, first);
    }
    add_product::<FUSED, _, _, _>(&mut gradient.first, |unit, row| first[row][unit], &pass.products);
    let mut products = [[0.0; PRODUCTS]; BLOCK];
    add_product::<FUSED, _, _, _>(&mut products, |row, unit| first[row][unit], &head.first);
    products
}

/// Adds the product of two matrices, of which the left is given by row and column.
#[inline(always)]
fn add_product<const FUSED: bool, const ROWS: usize, const INNER: usize, const COLUMNS: usize>(
    sums: &mut Matrix<ROWS, COLUMNS>,
    left: impl Fn(usize, usize) -> f32,
    right: &Matrix<INNER, COLUMNS>,
) {
    const { assert!(ROWS.is_multiple_of(TILE_ROWS) && COLUMNS.is_multiple_of(TILE_COLUMNS)) };
    for part in 0..COLUMNS / TILE_COLUMNS {
        for (band, rows) in sums.as_chunks_mut::<TILE_ROWS>().0.iter_mut().enumerate() {
            let mut tile = [[0.0; TILE_COLUMNS]; TILE_ROWS];
            for (inner, values) in right.iter().enumerate() {
                let values = &values.as_chunks().0[part];
                for (row, sums) in tile.iter_mut().enumerate() {
                    add_scaled::<FUSED, _>(sums, values, left(band * TILE_ROWS + row, inner));
                }
            }
            for (row, sums) in rows.iter_mut().zip(&tile) {
                add(&mut row.as_chunks_mut().0[part], sums);
            }
        }
    }
}

fn transposed<const ROWS: usize, const COLUMNS: usize>(
    matrix: &Matrix<ROWS, COLUMNS>,
) -> Matrix<COLUMNS, ROWS> {
    std::array::from_fn(|column| std::array::from_fn(|row| matrix[row][column]))
}

#[inline(always)]
fn unless_clipped(value: f32, slope: f32) -> f32 {
    if (value > 0.0) & (value < 1.0) { slope } else { 0.0 }
}

#[inline(always)]
fn clip_all<const N: usize>(values: &mut [f32; N]) {
    for value in values {
        *value = if *value > 0.0 { *value } else { 0.0 };
        *value = if *value < 1.0 { *value } else { 1.0 };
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
fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;

    use crate::eval::features;
    use crate::rules::{Board, Flat, movegen, rulesets::Russian};
    use crate::train::target::{Shares, Target};

    #[test]
    fn every_kernel_gives_the_portable_gradient() {
        let (mut random, mut samples) = (Rng::with_seed(1), Samples::default());
        let mut board = Flat::<Russian>::start();
        for _ in 0..200 {
            samples.add(&board, Target::new(&board, Shares::of_points(random.u8(..3)), 0));
            board = random.choice(movegen::legal_moves(&board)).map_or_else(Flat::start, |mv| board.play(mv));
        }
        let inputs = features::input_count(&Flat::<Russian>::SPEC);
        let model = Model::random(inputs, &mut random);
        let gradient = |kernel| {
            let mut gradient = Model::zeroed(inputs);
            model.accumulate(kernel, &samples, &mut gradient);
            gradient.parts_mut().concat()
        };
        let portable = gradient(Kernel::Portable);
        assert!(portable.iter().any(|slope| slope.abs() > 1.0));
        for kernel in Kernel::supported() {
            let gaps = gradient(kernel).into_iter().zip(&portable).map(|(a, b)| (a - b).abs());
            assert!(gaps.fold(0.0, f32::max) < 1e-3, "{kernel:?}");
        }
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let (mut random, board) = (Rng::with_seed(2), Flat::<Russian>::start());
        let inputs = features::input_count(&Flat::<Russian>::SPEC);
        let (model, mut gradient) = (Model::random(inputs, &mut random), Model::zeroed(inputs));
        let mut samples = Samples::default();
        samples.add(&board, Target { shares: Shares([0.7, 0.0]), size: 0.0, is_exact: false });
        let loss = |model: &Model| {
            let [win, loss] = model.outputs(samples.inputs(&samples.list[0]), samples.list[0].head.into());
            (2.0 + win.exp() + loss.exp()).ln() - 0.7 * win
        };
        model.accumulate(Kernel::detect(), &samples, &mut gradient);
        for part in 0..2 {
            let (mut moved, slopes) = (model.clone(), &gradient.parts_mut()[part].to_vec());
            let step = 1e-3 / slopes.iter().map(|slope| slope * slope).sum::<f32>();
            moved.parts_mut()[part]
                .iter_mut()
                .zip(slopes)
                .for_each(|(weight, slope)| *weight += step * slope);
            assert!(((loss(&moved) - loss(&model)) / 1e-3 - 1.0).abs() < 0.05, "part {part}");
        }
    }
}
