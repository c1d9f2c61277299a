//! What a position's moves are, found with no branch, so that many can be surveyed at once.
//!
//! The compiler turns loops over these functions into vector code. Each handles the common cases
//! exactly, and leaves the rest to the move generator.

use crate::rules::geometry::Direction;
use crate::rules::movegen::{king_reach, springboards};
use crate::rules::spec::Crowning;
use crate::rules::{Board, Tops};

/// In place of a count: the position needs a closer look.
pub(super) const UNKNOWN: u64 = 1 << 32;

type ByDirection = [u64; 4];

#[inline(always)]
fn by_direction(value: impl Fn(usize) -> u64) -> ByDirection {
    [value(0), value(1), value(2), value(3)]
}

#[inline(always)]
fn union([a, b, c, d]: ByDirection) -> u64 {
    a | b | c | d
}

/// Counts a set that avoids the first rank and one that avoids the last. AVX2 has no instruction
/// for it, so on the boards where both fit in a word they are counted as one.
#[inline(always)]
fn joint_population<B: Board>(upper: u64, lower: u64) -> u64 {
    let (lift, fits) = const {
        let geometry = &B::SPEC.geometry;
        let (lift, last_rank) = (63 - geometry.last_bit(), geometry.rank(geometry.ranks - 1));
        (lift, geometry.rank(1).trailing_zeros() + lift >= last_rank.trailing_zeros())
    };
    u64::from(if fits {
        (upper << lift | lower).count_ones()
    } else {
        upper.count_ones() + lower.count_ones()
    })
}

/// Counts the squares reached in each direction.
#[inline(always)]
fn population<B: Board>([a, b, c, d]: ByDirection) -> u64 {
    joint_population::<B>(a, c) + joint_population::<B>(b, d)
}

/// The squares of `landings` from which a piece jumps on, by the direction that it leaves in.
#[inline(always)]
fn onward(landings: ByDirection, near: ByDirection) -> ByDirection {
    by_direction(|way| (landings[way] | landings[way ^ 1] | landings[way ^ 3]) & near[way])
}

/// The men's steps and jumps in one position.
pub(super) struct Survey {
    ways: [Direction; 4],
    /// The place in `ways` of the first of the two forward directions.
    forward: usize,
    empty: u64,
    last_rank: u64,
    men: u64,
    kings: u64,
    /// The squares from which a man can jump, by direction.
    near: ByDirection,
    /// The pieces that the men's first jumps take, by direction.
    victims: ByDirection,
    /// Where the men's first jumps land, by direction.
    pub landings: ByDirection,
}

impl Survey {
    #[inline(always)]
    pub fn of<B: Board>(tops: &Tops) -> Survey {
        let geometry = &B::SPEC.geometry;
        let (ways, forward) = (geometry.directions(), 2 * tops.side as usize);
        let allowed = |way: usize| B::SPEC.men_capture_backwards || way & 2 == forward;
        let near = by_direction(|way| if allowed(way) { springboards::<B>(tops, ways[way]) } else { 0 });
        let men = tops.own & !tops.kings;
        let victims = by_direction(|way| ways[way].step(men & near[way]));
        Survey {
            ways,
            forward,
            empty: geometry.squares & !tops.occupied(),
            last_rank: geometry.crowning_rank(tops.side),
            men,
            kings: tops.own & tops.kings,
            near,
            victims,
            landings: by_direction(|way| ways[way].step(victims[way])),
        }
    }

    /// Where the men would step, were there no capture.
    #[inline(always)]
    pub fn steps(&self) -> [u64; 2] {
        let to = |way: usize| self.ways[self.forward + way].step(self.men) & self.empty;
        [to(0), to(1)]
    }

    #[inline(always)]
    pub fn has_jump(&self) -> bool {
        union(self.victims) != 0
    }

    #[inline(always)]
    fn departures(&self, landings: ByDirection) -> ByDirection {
        onward(landings, self.near)
    }

    #[inline(always)]
    fn after(&self, departures: ByDirection) -> ByDirection {
        by_direction(|way| self.ways[way].step(self.ways[way].step(departures[way])))
    }

    /// Whether every move is a man's step, or a single jump that does not crown.
    #[inline(always)]
    pub fn is_simple(&self) -> bool {
        union(self.departures(self.landings)) | union(self.landings) & self.last_rank | self.kings == 0
    }

    /// A set for each of the men's steps: White's right and Black's left are told by their origins,
    /// so that the first set avoids the first rank and the second the last.
    #[inline(always)]
    fn step_sets(&self) -> [u64; 2] {
        let [left, right] = self.steps();
        let origins = |way: usize, to| self.ways[way].reversed().step(to);
        if self.forward == 0 { [left, origins(1, right)] } else { [origins(2, left), right] }
    }

    /// The number of moves of a simple position, or else [`UNKNOWN`].
    #[inline(always)]
    pub fn quick_count<B: Board>(&self) -> u64 {
        // No piece can be jumped both ways along one diagonal, so two sets hold every jump.
        let [a, b, c, d] = self.victims;
        let [upper, lower] = if self.has_jump() { [a | c, b | d] } else { self.step_sets() };
        if self.is_simple() { joint_population::<B>(upper, lower) } else { UNKNOWN }
    }

    /// The number of moves, unless a king's captures are in doubt, a man jumps four times, or chains cross.
    ///
    /// Up to three jumps, no route comes back on itself or shares its result with another. So the
    /// moves are the leaves of the tree of jumps: its branches, less the points that branch on.
    #[inline(always)]
    pub fn careful_count<B: Board>(&self, tops: &Tops) -> u64 {
        let [a, b, c, d] = self.victims;
        let (mut landings, mut jumps, mut unclear, mut crowned) =
            (self.landings, joint_population::<B>(a | c, b | d), 0, [0; 2]);
        for _ in 0..2 {
            let departures = self.departures(landings);
            let [a, b, c, d] = landings;
            let crossings = (a | b) & (c | d) | a & b | c & d;
            unclear |= crossings & union(departures);
            crowned = [crowned[0] | landings[self.forward], crowned[1] | landings[self.forward + 1]];
            landings = self.after(departures);
            let longer = population::<B>(landings);
            jumps = match B::SPEC.most_captures {
                true if longer > 0 => longer,
                true => jumps,
                false => jumps + longer - u64::from(union(departures).count_ones()),
            };
        }
        // A fourth jump may end on the square that the man left, which `near` holds to be occupied.
        unclear |=
            union(self.departures(landings)) | union(landings) & (self.last_rank | self.near_start(tops));
        let (king_jumps, long_king_captures) = self.king_jumps::<B>(tops, crowned);
        (jumps, unclear) = (jumps + king_jumps, unclear | long_king_captures);
        let king_steps =
            population::<B>(by_direction(|way| king_reach::<B>(self.kings, self.empty, self.ways[way])));
        let [upper, lower] = self.step_sets();
        let count = if jumps > 0 { jumps } else { joint_population::<B>(upper, lower) + king_steps };
        if unclear == 0 { count } else { UNKNOWN }
    }

    /// The squares that the only legal move leaves, takes and ends on, if it is a man's double jump
    /// that does not crown.
    #[inline(always)]
    pub fn only_double_jump(&self) -> Option<[u64; 3]> {
        let first = self.departures(self.landings);
        let landings = self.after(first);
        let second_victim = union(by_direction(|way| self.ways[way].step(first[way])));
        let is_single =
            |[a, b, c, d]: ByDirection| (a + b + c + d).is_power_of_two() & (a + b + c + d == a | b | c | d);
        let more =
            union(self.departures(landings)) | (union(self.landings) | union(landings)) & self.last_rank;
        (is_single(self.victims) & is_single(first) & (more | self.kings == 0)).then_some([
            self.jumpers(),
            union(self.victims) | second_victim,
            union(landings),
        ])
    }

    /// The men that can make a first jump.
    #[inline(always)]
    fn jumpers(&self) -> u64 {
        self.men & union(self.near)
    }

    #[inline(always)]
    fn near_start(&self, tops: &Tops) -> u64 {
        union(by_direction(|way| self.ways[way].step(self.ways[way].step(self.jumpers()) & tops.other)))
    }

    /// The number of the kings' captures, and a set that is not empty if that number is in doubt.
    /// It is known where kings move one square and none of them can jump twice.
    #[inline(always)]
    fn king_jumps<B: Board>(&self, tops: &Tops, crowned: [u64; 2]) -> (u64, u64) {
        if B::SPEC.flying_kings || B::SPEC.most_captures || B::SPEC.crowning == Crowning::Continues {
            return (0, self.king_captures::<B>(tops, crowned));
        }
        let near = by_direction(|way| springboards::<B>(tops, self.ways[way]));
        let landings = self.after(by_direction(|way| self.kings & near[way]));
        (population::<B>(landings), union(onward(landings, near)))
    }

    /// Not empty if a king may capture, be it one that a jump forwards has just `crowned`.
    #[inline(always)]
    fn king_captures<B: Board>(&self, tops: &Tops, crowned: [u64; 2]) -> u64 {
        // The square that the man left is free for it as a king.
        let open = self.empty | self.jumpers();
        union(by_direction(|way| {
            let turns_here = way & 2 != self.forward && B::SPEC.crowning == Crowning::Continues;
            let new_kings = if turns_here { crowned[way & 1 ^ 1] & self.last_rank } else { 0 };
            let (kings, way) = (self.kings | new_kings, self.ways[way]);
            let reach = if B::SPEC.flying_kings { way.slide(kings, open) } else { kings };
            way.step(way.step(reach) & tops.other) & open
        }))
    }
}
