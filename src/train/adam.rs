//! The Adam optimiser, with decoupled weight decay.

use super::model::Model;

const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;
/// Keeps the moments of an input that never occurs from becoming subnormal, which is slow.
const FLOOR: f32 = 1e-12;

pub(super) struct Adam {
    mean: Model,
    variance: Model,
    steps: i32,
}

impl Adam {
    pub fn new(inputs: usize) -> Adam {
        Adam { mean: Model::zeroed(inputs), variance: Model::zeroed(inputs), steps: 0 }
    }

    /// Takes one step down `gradient`, and zeroes it.
    #[inline(always)]
    pub fn step(&mut self, model: &mut Model, gradient: &mut Model, rate: f32, decay: f32) {
        self.steps = self.steps.saturating_add(1);
        let unbiased =
            rate * (1.0 - VARIANCE_MEMORY.powi(self.steps)).sqrt() / (1.0 - MOMENTUM.powi(self.steps));
        let moments = self.mean.parts_mut().into_iter().zip(self.variance.parts_mut());
        for ((weights, slopes), (means, variances)) in
            model.parts_mut().into_iter().zip(gradient.parts_mut()).zip(moments)
        {
            for ((weight, slope), (mean, variance)) in
                weights.iter_mut().zip(slopes).zip(means.iter_mut().zip(variances))
            {
                let slope = std::mem::take(slope) + FLOOR;
                *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope;
                *variance = VARIANCE_MEMORY * *variance + (1.0 - VARIANCE_MEMORY) * slope * slope;
                *weight = *weight * (1.0 - rate * decay) - unbiased * *mean / (variance.sqrt() + 1e-4);
            }
        }
        model.clip();
    }
}
