//! Walks the capture sequences of one piece, for every rule set.
//!
//! Stored training games tell captures with the same ends apart by the order of this walk, so the
//! order must never change.

use super::board::Haul;
use super::geometry::Direction;
use super::variant::Crowning;
use super::{Board, BoardMove, bits};

/// Receives the captures that a walk finds.
pub(super) trait Sink<M> {
    /// Jump number `index` of the route being walked.
    #[inline(always)]
    fn jump(&mut self, _index: u32, _victim: u32, _landing: u32) {}

    /// The route ends after `jumps` jumps.
    fn finish(&mut self, mv: M, jumps: u32);
}

/// The board as a capturing piece sees it part of the way through its move.
#[derive(Clone, Copy)]
struct Trail<H> {
    targets: u64,
    empty: u64,
    haul: H,
    jumps: u32,
}

struct Walk<'a, B, S> {
    board: &'a B,
    from: u32,
    sink: &'a mut S,
}

/// Sends every complete capture by the piece on `from` to `sink`, once for each route.
#[inline(always)]
pub(super) fn walk<B: Board>(board: &B, from: u32, sink: &mut impl Sink<B::Move>) {
    let tops = board.tops();
    let empty = B::SPEC.geometry.squares & !tops.occupied() | 1 << from;
    let trail = Trail { targets: tops.other, empty, haul: B::Move::NO_HAUL, jumps: 0 };
    let mut walk = Walk { board, from, sink };
    if tops.kings >> from & 1 != 0 {
        // Most captures by kings are single jumps, which then need no call.
        walk.each_way_of_king(from, None, &trail);
    } else {
        walk.man(from, walk.man_victims(from, &trail), trail);
    }
}

impl<B: Board, S: Sink<B::Move>> Walk<'_, B, S> {
    #[inline(always)]
    fn take(&self, trail: &Trail<Haul<B>>, victim: u32) -> Trail<Haul<B>> {
        let (haul, uncovered) = self.board.take(trail.haul, victim);
        let mut after =
            Trail { targets: trail.targets ^ 1 << victim, haul, jumps: trail.jumps + 1, ..*trail };
        if B::SPEC.lifts_at_once {
            match uncovered {
                None => after.empty |= 1 << victim,
                Some(piece) if piece.color != self.board.side() => after.targets |= 1 << victim,
                Some(_) => {}
            }
        }
        after
    }

    /// The neighbours that a man on `at` can jump.
    #[inline(always)]
    fn man_victims(&self, at: u32, trail: &Trail<Haul<B>>) -> u64 {
        let geometry = &B::SPEC.geometry;
        let victim = |way: Direction| way.step(1 << at) & way.reversed().step(trail.empty);
        let [a, b] = geometry.forward(self.board.side());
        let [c, d, e, f] = geometry.directions();
        let open = if B::SPEC.men_capture_backwards {
            victim(c) | victim(d) | victim(e) | victim(f)
        } else {
            victim(a) | victim(b)
        };
        open & trail.targets
    }

    /// Most captures never branch, so a man is followed in a loop for as long as it has one way.
    #[inline(always)]
    fn man(&mut self, mut at: u32, mut victims: u64, mut trail: Trail<Haul<B>>) {
        while victims != 0 {
            if victims & (victims - 1) != 0 {
                return self.each_way_of_man(at, victims, trail);
            }
            (at, victims, trail) = self.jump_with_man(at, victims.trailing_zeros(), &trail);
        }
    }

    #[inline(never)]
    fn each_way_of_man(&mut self, at: u32, victims: u64, trail: Trail<Haul<B>>) {
        for victim in bits(victims) {
            self.man(at, 1 << victim, trail);
        }
    }

    /// Gives the landing square and the man's next victims, or none once the route is dealt with.
    #[inline(always)]
    fn jump_with_man(&mut self, at: u32, victim: u32, trail: &Trail<Haul<B>>) -> (u32, u64, Trail<Haul<B>>) {
        let landing = 2 * victim - at;
        let after = self.take(trail, victim);
        self.sink.jump(trail.jumps, victim, landing);
        let crowns = B::SPEC.geometry.crowning_rank(self.board.side()) >> landing & 1 != 0;
        let next = match B::SPEC.crowning {
            Crowning::Continues if crowns && self.king(landing, direction::<B>(landing, victim), after) => {
                return (landing, 0, after);
            }
            Crowning::Continues | Crowning::Stops if crowns => 0,
            _ => self.man_victims(landing, &after) & !(1 << victim),
        };
        if next == 0 {
            self.sink.finish(B::Move::new(self.from, landing, crowns, after.haul), after.jumps);
        }
        (landing, next, after)
    }

    /// Tries every way but `back`, and tells whether there was a jump.
    #[inline(never)]
    fn king(&mut self, at: u32, back: Option<Direction>, trail: Trail<Haul<B>>) -> bool {
        self.each_way_of_king(at, back, &trail)
    }

    #[inline(always)]
    fn each_way_of_king(&mut self, at: u32, back: Option<Direction>, trail: &Trail<Haul<B>>) -> bool {
        let ways = B::SPEC.geometry.directions();
        let first_landings = first_landings::<B>(1 << at, back, trail);
        // One loop over the ways that have a jump mispredicts less than a test of each way.
        let open = |index: usize| u64::from(first_landings[index] != 0) << index;
        let open = open(0) | open(1) | open(2) | open(3);
        for index in bits(open) {
            let (way, first) = (ways[index as usize & 3], first_landings[index as usize & 3]);
            self.land(
                way.origin(first.trailing_zeros()),
                king_reach::<B>(way, first, trail.empty),
                way,
                trail,
            );
        }
        open != 0
    }

    /// A king must land where it can go on; only if it nowhere can, it stops on any square.
    #[inline(always)]
    fn land(&mut self, victim: u32, landings: u64, way: Direction, trail: &Trail<Haul<B>>) {
        let (after, back) = (self.take(trail, victim), Some(way.reversed()));
        let [a, b, c, d] = first_landings::<B>(landings, back, &after);
        let goes_on = a | b | c | d != 0;
        let crowns = self.board.tops().kings >> self.from & 1 == 0;
        for landing in bits(landings) {
            self.sink.jump(trail.jumps, victim, landing);
            if goes_on {
                self.king(landing, back, after);
            } else {
                self.sink.finish(B::Move::new(self.from, landing, crowns, after.haul), after.jumps);
            }
        }
    }
}

/// `from`, and the squares that kings there can fly on to.
#[inline(always)]
fn king_reach<B: Board>(way: Direction, from: u64, empty: u64) -> u64 {
    if B::SPEC.flying_kings { way.slide(from, empty) } else { from }
}

/// The squares just behind the pieces that kings on `from` can jump, for each way but `back`.
#[inline(always)]
fn first_landings<B: Board>(from: u64, back: Option<Direction>, trail: &Trail<Haul<B>>) -> [u64; 4] {
    let behind = |way: Direction| {
        // Where victims stay until the move ends, the last one bars the way back by itself.
        let from = if B::SPEC.lifts_at_once && Some(way) == back { 0 } else { from };
        way.step(way.step(king_reach::<B>(way, from, trail.empty)) & trail.targets) & trail.empty
    };
    let [a, b, c, d] = B::SPEC.geometry.directions();
    [behind(a), behind(b), behind(c), behind(d)]
}

fn direction<B: Board>(from: u32, neighbour: u32) -> Option<Direction> {
    B::SPEC.geometry.directions().into_iter().find(|way| way.origin(neighbour) == from)
}
