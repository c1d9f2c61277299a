//! A batch of positions, as the network's inputs.

use super::piles::Example;
use super::target::Target;
use crate::eval::features;
use crate::rules::Board;
use crate::support::cpu::{Cpu, with_cpu};

/// The samples of one step of training.
pub(super) const BATCH: usize = 2048;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    start: u32,
    len: u8,
    pub head: u8,
    pub target: Target,
}

#[derive(Default)]
pub(super) struct Samples {
    pub list: Vec<Sample>,
    inputs: Vec<u16>,
}

impl Samples {
    pub fn of<B: Board>(examples: &[Example]) -> Samples {
        let count = examples.len();
        let mut samples = Samples { list: Vec::with_capacity(count), inputs: Vec::with_capacity(32 * count) };
        with_cpu!(true, cpu => cpu.call(
            #[inline(always)]
            || for example in examples {
                samples.add(&example.board::<B>(), example.target());
            }
        ));
        // They are learnt a head at a time.
        samples.list.sort_unstable_by_key(|sample| sample.head);
        samples
    }

    #[inline(always)]
    pub fn inputs(&self, sample: &Sample) -> &[u16] {
        &self.inputs[sample.start as usize..][..usize::from(sample.len)]
    }

    #[inline(always)]
    pub fn add<B: Board>(&mut self, board: &B, target: Target) {
        let start = self.inputs.len();
        features::add_active(board, &mut self.inputs);
        let (len, head) = ((self.inputs.len() - start) as u8, features::head_of(board) as u8);
        self.list.push(Sample { start: start as u32, len, head, target });
    }
}
