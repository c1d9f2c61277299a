//! Between the trainer's floating-point weights and the engine's integers.

use std::ops::Range;

use super::model::{FloatHead, Model};
use crate::eval::network::{
    ACTIVATION_ONE, FIRST, FIRST_WEIGHT_ONE, Head, OUTPUT_ONE, PRODUCT_ONE, PRODUCTS, SECOND, SQUARE_SHIFT,
    SUM_ONE, Stage, WEIGHT_ONE,
};
use crate::eval::{Network, features};
use crate::rules::Variant;

/// An integer weight that a floating-point one corresponds to.
trait Quantised: Copy + Into<f64> {
    /// Saturates.
    fn rounded(value: f32) -> Self;
}

macro_rules! quantised {
    ($($integer:ty),*) => {$(
        impl Quantised for $integer {
            fn rounded(value: f32) -> Self {
                value.round() as $integer
            }
        }
    )*};
}

quantised!(i8, i16, i32);

#[derive(Clone, Copy)]
enum Towards {
    Integers,
    Floats,
}

impl Towards {
    /// Copies one weight; `one` is the integer that stands for 1.
    fn copy<Q: Quantised>(self, float: &mut f32, integer: &mut Q, one: f32) {
        match self {
            Towards::Integers => *integer = Q::rounded(*float * one),
            Towards::Floats => *float = (*integer).into() as f32 / one,
        }
    }

    fn copy_all(self, model: &mut Model, stage: &mut Stage) {
        for (floats, integers) in model.rows.iter_mut().zip(stage.rows.iter_mut().chain([&mut stage.bias])) {
            floats
                .0
                .iter_mut()
                .zip(&mut integers.0)
                .for_each(|(float, integer)| self.copy(float, integer, SUM_ONE.into()));
        }
        model
            .heads
            .iter_mut()
            .zip(&mut stage.heads)
            .for_each(|(floats, integers)| self.copy_head(floats, integers));
    }

    fn copy_head(self, floats: &mut FloatHead, head: &mut Head) {
        let (weight_one, output_one) = (WEIGHT_ONE as f32, OUTPUT_ONE as f32);
        // The square of a full activation falls a little short of one, which its weight makes up.
        let squared_one = weight_one * (1 << SQUARE_SHIFT) as f32 / ACTIVATION_ONE as f32;
        for unit in 0..FIRST {
            for input in 0..PRODUCTS {
                self.copy(
                    &mut floats.first[unit][input],
                    &mut head.first[input / 4][unit][input % 4],
                    FIRST_WEIGHT_ONE as f32,
                );
            }
            self.copy(
                &mut floats.first_bias[unit],
                &mut head.first_bias[unit],
                (PRODUCT_ONE * FIRST_WEIGHT_ONE) as f32,
            );
            for output in 0..SECOND {
                self.copy(&mut floats.second[unit][output], &mut head.second[unit][output][0], weight_one);
                self.copy(
                    &mut floats.second[unit + FIRST][output],
                    &mut head.second[unit][output][1],
                    squared_one,
                );
            }
        }
        for unit in 0..SECOND {
            self.copy(&mut floats.second_bias[unit], &mut head.second_bias[unit], output_one);
        }
        for (result, output) in head.outputs.iter_mut().enumerate() {
            for (float, integer) in floats.output[result].iter_mut().zip(&mut output.weights) {
                self.copy(float, integer, weight_one);
            }
            self.copy(&mut floats.output_bias[result], &mut output.bias[0], output_one);
        }
    }
}

pub(super) fn to_stage(model: &Model, variant: Variant) -> Stage {
    let mut stage = Stage::zeroed(variant);
    Towards::Integers.copy_all(&mut model.clone(), &mut stage);
    stage
}

/// The weights of the stage that judges the most of these numbers of `pieces`.
pub(super) fn model_for(network: &Network, pieces: &Range<u32>) -> Model {
    to_model(&network.stages()[network.stage_for(pieces.end - 1)])
}

fn to_model(stage: &Stage) -> Model {
    let mut model = Model::zeroed(stage.rows.len());
    Towards::Floats.copy_all(&mut model, &mut stage.clone());
    model
}

/// A network for the first games of a variant: it counts material, with some noise for variety.
/// In Poddavki, where material has no plain worth, the noise is all that there is.
pub(crate) fn untrained_network(variant: Variant, seed: u64) -> Network {
    const CARRIERS: usize = 4;
    let spec = variant.spec();
    let mut model = Model::random(features::input_count(spec), &mut fastrand::Rng::with_seed(seed));
    // One product carries the balance, around a half, through one unit of each layer after it.
    let bias = model.rows.len() - 1;
    for (input, row) in model.rows.iter_mut().enumerate() {
        let worth = if spec.giveaway { 0.0 } else { 0.04 * features::material(spec, input) };
        (row.0[0], row.0[PRODUCTS]) = if input == bias { (0.5, 1.0) } else { (worth, 0.0) };
    }
    for head in &mut model.heads {
        (head.first[0], head.first_bias[0]) = ([0.0; PRODUCTS], -0.25);
        head.first[0][0] = 1.5;
        for unit in 0..CARRIERS {
            head.second.iter_mut().for_each(|weights| weights[unit] = 0.0);
            (head.second[0][unit], head.second_bias[unit], head.output[0][unit]) = (1.0, 0.0, 8.0);
        }
    }
    let [empty_board, _] = model.outputs(&[], 0);
    model.heads.iter_mut().for_each(|head| head.output_bias[0] -= empty_board);
    let mut stage = to_stage(&model, variant);
    stage.oppose_outputs();
    Network::new(variant, vec![stage])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::{Evaluator, Kernel, Odds, UNITS_PER_LOGIT};
    use crate::rules::{Board, movegen, with_variant};

    #[test]
    fn the_integer_network_scores_as_the_float_one_does() {
        for variant in [Variant::Russian, Variant::Bashni] {
            with_variant!(variant, B => compare_with_floats::<B>());
        }
    }

    fn compare_with_floats<B: Board>() {
        let network = Network::built_in(B::SPEC.variant);
        let models: Vec<Model> = network.stages().iter().map(to_model).collect();
        let again = to_stage(&models[0], B::SPEC.variant);
        assert!(again.rows.iter().zip(&network.stages()[0].rows).all(|(a, b)| a.0 == b.0));
        let (mut board, mut random) = (B::start(), fastrand::Rng::with_seed(1));
        let mut evaluator = Evaluator::new(&network, Kernel::detect());
        let mut total_error = 0.0;
        for _ in 0..1000 {
            let model = &models[network.stage_for(board.tops().occupied().count_ones())];
            let mut inputs = Vec::new();
            features::add_active(&board, &mut inputs);
            let outputs = model.outputs(&inputs, features::head_of(&board));
            let [win, loss] = outputs.map(|output| (output * UNITS_PER_LOGIT as f32) as i32);
            total_error += (Odds { win, loss }.score() - evaluator.evaluate(&board)).abs() as f32;
            board = random.choice(movegen::legal_moves(&board)).map_or_else(B::start, |mv| board.play(mv));
        }
        assert!(total_error / 1000.0 < 8.0, "mean error {}", total_error / 1000.0);
    }
}
