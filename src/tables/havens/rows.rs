//! Lists the positions of a file, in which White is the holder.

use super::Label;
use super::index::Layout;
use crate::rules::{Color, Geometry, Tops, bits};
use crate::tables::index::FlatBoard;

pub(super) const HOLDER: Color = Color::White;

/// The holder's formations in a file, by their steps.
pub(super) fn holders(label: Label, layout: &Layout) -> Vec<Vec<u64>> {
    let geometry = &label.variant.spec().geometry;
    formations(geometry, geometry.squares, label.sides[0], layout.most_steps)
}

/// The attacker's formations by their columns, as they stand on the board.
pub(super) fn attackers(label: Label, layout: &Layout) -> Vec<u64> {
    let geometry = &label.variant.spec().geometry;
    let squares = geometry.squares & !geometry.crowning_rank(HOLDER);
    let formations = formations(geometry, squares, label.sides[1], layout.most_steps).into_iter().flatten();
    formations.map(|formation| geometry.half_turn(formation)).collect()
}

/// With the holder to move.
#[inline(always)]
pub(super) fn position<B: FlatBoard>(own: u64, other: u64) -> B {
    B::of(Tops { own, other, kings: own & B::SPEC.geometry.crowning_rank(HOLDER), side: HOLDER })
}

/// Every formation on `squares` of so many pieces and at most so many steps, by steps and in the order of their numbers.
fn formations(geometry: &Geometry, squares: u64, pieces: u32, most_steps: usize) -> Vec<Vec<u64>> {
    let mut by_steps = vec![Vec::new(); most_steps + 1];
    by_steps[0].push(0u64);
    for _ in 0..pieces {
        let mut larger = vec![Vec::new(); most_steps + 1];
        for top in bits(squares) {
            let rank = usize::from(geometry.square(top).rank());
            for (smaller, larger) in by_steps.iter().zip(&mut larger[rank..]) {
                larger
                    .extend(smaller.iter().take_while(|&&rest| rest < 1 << top).map(|rest| rest | 1 << top));
            }
        }
        by_steps = larger;
    }
    by_steps
}
