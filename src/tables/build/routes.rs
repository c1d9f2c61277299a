//! The captures of a lone piece against many placements of the other side.
//!
//! The mover's other pieces can only stand in the way, so the generator's routes for one piece
//! serve every placement of the rest.

use std::sync::OnceLock;

use super::army::Pieces;
use super::finished::{Finished, Known};
use crate::rules::{BoardMove, Color, FlatMove, Geometry, Route, Square, Tops, movegen};
use crate::tables::index::{Address, FlatBoard};
use crate::tables::material::{Material, OTHER_KINGS, OTHER_MEN, OWN_KINGS, OWN_MEN};

/// The squares that the mover's other pieces must keep off.
#[derive(Clone, Copy)]
pub(super) struct Clearance {
    /// For the route to be legal.
    pub whole: u64,
    /// For any part of it to be. If only these are clear, a shorter route may take its place.
    pub start: u64,
}

/// Where a route leads.
#[derive(Clone, Copy)]
pub(super) struct Arrival<'a> {
    pub mv: FlatMove,
    /// Nothing if the other side has no piece left.
    pub slice: Option<&'a Known>,
    /// The index there is this, plus `scale` times the number of the mover's new placement.
    pub base: usize,
    pub scale: u32,
}

/// The routes of one piece. Each column's first route comes before all second ones, which are
/// seldom needed.
#[derive(Default)]
pub(super) struct Routes<'a> {
    pub columns: Vec<u16>,
    pub clearances: Vec<Clearance>,
    pub arrivals: Vec<Arrival<'a>>,
    pub firsts: usize,
}

/// The routes of Black's pieces against some columns, listed when first wanted.
pub(super) struct Atlas<'a> {
    finished: &'a Finished,
    material: Material,
    columns: &'a [Pieces],
    /// For a man and for a king, on each bit.
    routes: [[OnceLock<Routes<'a>>; 64]; 2],
}

impl<'a> Atlas<'a> {
    pub fn new(finished: &'a Finished, material: Material, columns: &'a [Pieces]) -> Self {
        Atlas { finished, material, columns, routes: [const { [const { OnceLock::new() }; _] }; _] }
    }

    pub fn routes<B: FlatBoard>(&self, from: u32, is_king: bool) -> &Routes<'a> {
        self.routes[usize::from(is_king)][from as usize].get_or_init(|| self.list::<B>(from, is_king))
    }

    fn list<B: FlatBoard>(&self, from: u32, is_king: bool) -> Routes<'a> {
        let (mut routes, mut later) = (Routes::default(), Routes::default());
        for (number, column) in (0..).zip(self.columns).filter(|(_, column)| column.all >> from & 1 == 0) {
            let kings = column.kings | u64::from(is_king) << from;
            let board = B::of(Tops { own: 1 << from, other: column.all, kings, side: Color::Black });
            if movegen::has_capture(&board) {
                movegen::for_each_route(&board, |route, mv| {
                    let list = if routes.columns.last() == Some(&number) { &mut later } else { &mut routes };
                    list.columns.push(number);
                    list.clearances.push(clearance::<B>(route, column.all));
                    list.arrivals.push(self.arrival(&board, mv));
                });
            }
        }
        routes.firsts = routes.columns.len();
        routes.columns.extend(later.columns);
        routes.clearances.extend(later.clearances);
        routes.arrivals.extend(later.arrivals);
        routes
    }

    fn arrival<B: FlatBoard>(&self, board: &B, mv: FlatMove) -> Arrival<'a> {
        let after = *board.play(mv).tops();
        let mut address = Address::of::<B>(&Tops { other: 0, ..after });
        address.material.0[OTHER_MEN] = self.material.0[OWN_MEN] - u8::from(mv.crowns());
        address.material.0[OTHER_KINGS] = self.material.0[OWN_KINGS] + u8::from(mv.crowns());
        let slice = (after.own != 0).then(|| self.finished.get(address.material));
        let place = |known: &Known| (known.slice.layout.index(&address), known.slice.layout.own_kings as u32);
        let (base, scale) = slice.map_or((0, 0), place);
        Arrival { mv, slice, base, scale }
    }
}

fn clearance<B: FlatBoard>(route: &Route, others: u64) -> Clearance {
    let (geometry, squares) = (&B::SPEC.geometry, route.path());
    let whole = squares.windows(2).fold(others, |all, leg| all | diagonal(geometry, leg[0], leg[1], 0));
    let start = match route.victims() {
        // The shorter routes that the longest ones have ruled out may start any way.
        _ if B::SPEC.most_captures => others,
        &[first, _, ..] => others | diagonal(geometry, squares[0], first, 1),
        _ => whole,
    };
    Clearance { whole, start }
}

/// The squares after `from` up to `to`, and `beyond` more.
#[inline(always)]
fn diagonal(geometry: &Geometry, from: Square, to: Square, beyond: u8) -> u64 {
    let (start, steps) = (geometry.bit(from) as i32, from.rank().abs_diff(to.rank()));
    let step = (geometry.bit(to) as i32 - start) / i32::from(steps);
    (1..=i32::from(steps + beyond)).fold(0, |all, nth| all | 1 << (start + nth * step))
}
