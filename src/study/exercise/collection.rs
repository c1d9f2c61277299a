//! Which exercises are wanted, and those that have been gathered.

use std::collections::HashSet;

use super::{Exercise, Kind, LEVELS, Theme};
use crate::rules::{Color, Position, Square, Variant};

/// In a balanced collection no kind has more than this many in a hundred of a level.
const KIND_PERCENT: usize = 35;

type Cells<T> = [[T; Kind::ALL.len()]; LEVELS as usize];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Wanted {
    /// By level and kind.
    cells: Cells<bool>,
    theme: Option<Theme>,
}

impl Wanted {
    pub const ANY: Wanted = Wanted { cells: [[true; Kind::ALL.len()]; LEVELS as usize], theme: None };

    /// What is left out may be anything.
    pub fn new(level: Option<u8>, kind: Option<Kind>, theme: Option<Theme>) -> Wanted {
        let row = |own| {
            Kind::ALL.map(|it| level.is_none_or(|level| level == own) && kind.is_none_or(|kind| kind == it))
        };
        Wanted { cells: std::array::from_fn(|place| row(place as u8 + 1)), theme }
    }

    /// Whether any exercise of this level, and of one of these kinds, may be wanted.
    pub(super) fn has_room(&self, level: u8, kinds: &[Kind]) -> bool {
        kinds.iter().any(|&kind| self.cells[usize::from(level) - 1][kind as usize])
    }

    pub(super) fn takes(&self, exercise: &Exercise) -> bool {
        self.has_room(exercise.level, &[exercise.kind]) && self.theme.is_none_or(|it| it == exercise.theme)
    }
}

/// A position as its side to move sees it, so that it stays the same with the colours swapped.
#[derive(Clone, PartialEq, Eq, Hash)]
struct View(Variant, Vec<(u8, u8, bool, bool)>);

impl View {
    fn of(position: &Position) -> View {
        let (variant, side) = (position.variant(), position.side());
        let seen = |square: Square| match side {
            Color::White => (square.file(), square.rank()),
            Color::Black => (variant.files() - 1 - square.file(), variant.ranks() - 1 - square.rank()),
        };
        let pieces = position.towers().flat_map(|(square, tower)| {
            let (file, rank) = seen(square);
            tower.pieces().map(move |piece| (file, rank, piece.color == side, piece.king))
        });
        let mut pieces: Vec<_> = pieces.collect();
        pieces.sort_by_key(|&(file, rank, ..)| (file, rank));
        View(variant, pieces)
    }

    /// The position before each move of the solution.
    fn along(exercise: &Exercise) -> Vec<View> {
        let before = exercise
            .solution
            .iter()
            .scan(exercise.start, |position, mv| Some(std::mem::replace(position, position.play(mv))));
        before.map(|position| View::of(&position)).collect()
    }
}

/// Exercises of which none starts where another passes, or joins another after its key.
#[derive(Default)]
pub(crate) struct Collection {
    starts: HashSet<View>,
    passed: HashSet<View>,
    counts: Cells<usize>,
}

impl Collection {
    pub fn count(&self) -> usize {
        self.starts.len()
    }

    /// Whether an exercise that starts here would come twice.
    pub(super) fn has(&self, position: &Position) -> bool {
        self.passed.contains(&View::of(position))
    }

    /// Takes an exercise in, if it is wanted and new.
    pub fn admit(&mut self, exercise: &Exercise, wanted: &Wanted) -> bool {
        let views = View::along(exercise);
        let is_new = !views.iter().take(2).any(|view| self.passed.contains(view))
            && !views.iter().any(|view| self.starts.contains(view));
        let fits = is_new && wanted.takes(exercise);
        if fits {
            self.starts.insert(views[0].clone());
            self.passed.extend(views);
            self.counts[usize::from(exercise.level) - 1][exercise.kind as usize] += 1;
        }
        fits
    }

    /// What is still missing if `total` exercises are to be spread evenly over the levels that are
    /// `wanted`, and with `mixes_kinds` over the kinds too.
    pub fn missing(&self, wanted: &Wanted, total: usize, mixes_kinds: bool) -> Wanted {
        let mut missing = *wanted;
        let levels = wanted.cells.iter().filter(|row| row.contains(&true)).count();
        let rows = missing.cells.iter_mut().zip(&self.counts).filter(|(row, _)| row.contains(&true));
        for (nth, (row, counts)) in rows.enumerate() {
            let share = total / levels + usize::from(nth < total % levels);
            let is_mixed = mixes_kinds && wanted.theme.is_none() && !row.contains(&false);
            let most = if is_mixed { (share * KIND_PERCENT).div_ceil(100) } else { share };
            for (is_open, &count) in row.iter_mut().zip(counts) {
                *is_open &= count < most && counts.iter().sum::<usize>() < share;
            }
        }
        missing
    }
}
