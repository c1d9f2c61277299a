//! The network in floating point.

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;

use crate::eval::network::{FIRST, HEADS, PRODUCTS, SECOND};
use crate::eval::row::WIDTH;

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
    /// For a win and for a loss.
    pub output: [[f32; SECOND]; 2],
    /// Only the first two are used.
    pub output_bias: [f32; 16],
}

/// Weights, or anything of their shape: a gradient, or the optimiser's moments.
#[derive(Clone)]
pub(super) struct Model {
    /// A row for each input, then the bias.
    pub rows: Vec<FloatRow>,
    pub heads: Vec<FloatHead>,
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
        fill(&mut head.output[0], 0.6);
        head.output[1] = head.output[0].map(|weight| -weight);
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
            clamp(head.output.as_flattened_mut(), MAX_WEIGHT);
        }
    }
}
