//! A network's weights for each tower, added up beforehand.
//!
//! A tower sets several inputs. With one row for all of them, a square that changes costs one
//! addition and one subtraction, and no loop whose end is mispredicted.

use bytemuck::Zeroable;

use super::features;
use super::row::Row;
use super::shape::{SHAPES, Shape};
use crate::rules::{Board, Spec, bits};

/// One stage's sum of rows for each shape on each square: 6 MB in Bashni, and nothing without towers.
pub(super) struct TowerRows(Vec<Row>);

impl TowerRows {
    pub(super) fn new(inputs: &[Row], spec: &Spec) -> TowerRows {
        let (shapes, squares) = (if spec.towers { SHAPES } else { 0 }, features::squares(spec));
        let sum = |(shape, square)| {
            let mut sum = Row::zeroed();
            for kind in bits(Shape(shape).kinds()) {
                let weights = &inputs[features::number(spec, square, kind)].0;
                sum.0.iter_mut().zip(weights).for_each(|(sum, &weight)| *sum = sum.wrapping_add(weight));
            }
            sum
        };
        TowerRows((0..shapes * squares).map(|place| sum((place / squares, place % squares))).collect())
    }

    /// The rows to add and to subtract, for each square on which two boards with the same side to move differ.
    #[inline(always)]
    pub(super) fn changes<'a, B: Board>(&'a self, old: &B, new: &B) -> impl Iterator<Item = [&'a Row; 2]> {
        let (squares, side, mut changed) = (features::squares(&B::SPEC), new.side(), 0);
        for bit in 0..squares {
            changed |= u64::from(old.tower(bit) != new.tower(bit)) << bit;
        }
        bits(changed).map(
            #[inline(always)]
            move |bit| {
                let square = features::seen::<B>(side, bit);
                let (added, removed) = (Shape::of(new.tower(bit), side), Shape::of(old.tower(bit), side));
                [
                    &self.0[(added.0 * squares + square) as usize],
                    &self.0[(removed.0 * squares + square) as usize],
                ]
            },
        )
    }
}
