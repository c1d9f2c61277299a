//! Endgame tables: building, verifying and probing them. `docs/tables.md` describes the method.

// The writing half of each code lies beside its reading half, and only the builder uses it.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

#[cfg(feature = "cli")]
mod build;
mod coder;
mod distances;
mod file;
mod folder;
mod havens;
mod index;
mod lengths;
mod material;
mod pages;
mod promise;
mod runs;
mod score;
mod set;
mod slice;
#[cfg(feature = "cli")]
pub(crate) mod stock;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod values;

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use crate::rules::{Board, Flat, Game, Lane, Move, Position, Reason, Rules, Variant, with_board};
use crate::support::format::FileError;
use crate::support::shipped::shipped;
#[cfg(feature = "cli")]
pub(crate) use build::{Build, Job, Needs, Sample, Tally};
#[cfg(target_family = "wasm")]
pub(crate) use file::FORMAT;
use file::TableFile;
pub(crate) use havens::Havens;
#[cfg(feature = "cli")]
pub(crate) use havens::{HavenJob, MOST_PIECES as MOST_HAVEN_PIECES};
use lengths::Distances;
#[cfg(feature = "cli")]
pub(crate) use material::MAX_PIECES;
use material::Material;
use pages::Pages;
pub use score::Wdl;
use score::{Metric, Score};
pub(crate) use set::Patience;
use set::Set;
use slice::Slice;
use values::Ending;
pub use values::Value;
pub(crate) use values::{Assurance, Ranked};

/// The program builds the tables of up to this many pieces without being asked.
pub(crate) const FIRST_USE_PIECES: u32 = 5;

/// The effort of [`Tables::rank_moves`] for someone who waits for the value of every move.
const LISTING_EFFORT: usize = 400;

/// Endgame tables, of any of the games that have them. Threads share one and probe it without locks.
///
/// ```
/// # use shashki::{Game, Position, Tables, Variant, Wdl};
/// let position = Position::from_fen(Variant::Russian, "W:WKa5,Kd8,Ke1:BKb8")?;
/// let tables = Tables::built_in();
/// assert_eq!(tables.result(&position), Some(Wdl::Win));
/// let (_best, value) = tables.move_values(&Game::from(position)).unwrap()[0];
/// assert_eq!(value.to_string(), "win in 13");
/// # Ok::<(), shashki::FenError>(())
/// ```
pub struct Tables {
    sets: [Set; Variant::ALL.len()],
}

/// `flat!(board: B, flat => expression)` evaluates to `None` for a game with towers.
macro_rules! flat {
    ($board:ident: $type:ident, $flat:ident => $body:expr) => {
        if const { $type::SPEC.towers } {
            None
        } else {
            let $flat = Flat::<$type::Rules>::new(*$board.tops());
            $body
        }
    };
}

impl Tables {
    /// Russian up to four pieces, which is part of the library.
    pub fn built_in() -> Tables {
        Tables::joined(shipped!("russian.tables").unwrap_or_default()).0
    }

    /// The files that lie end to end in `rest`, and what is left after them. Only headers are read.
    pub(crate) fn joined(mut rest: &'static [u8]) -> (Tables, &'static [u8]) {
        let mut tables = Tables { sets: std::array::from_fn(|_| Set::default()) };
        while let Ok(file) = TableFile::built_in(rest) {
            rest = &rest[file.pages.len()..];
            tables.sets[file.variant as usize].insert(Slice::new(file));
        }
        (tables, rest)
    }

    /// The built-in tables and those in `dir`, with an error for each file that is missing or
    /// unusable. The others are used all the same.
    pub fn open(dir: impl AsRef<Path>) -> (Tables, Vec<FileError>) {
        let mut tables = Tables::built_in();
        let errors = tables.add_folder(dir.as_ref());
        (tables, errors)
    }

    fn add_folder(&mut self, dir: &Path) -> Vec<FileError> {
        let names = match folder::file_names(dir) {
            Ok(names) => names,
            Err(error) => return vec![error],
        };
        let mut errors = Vec::new();
        let mut found_any = false;
        for &variant in Variant::ALL.iter().filter(|variant| variant.has_tables()) {
            let (set, pieces) = (&mut self.sets[variant as usize], folder::most_pieces(&names, variant));
            found_any |= pieces > 0;
            for material in Material::up_to(pieces) {
                let name = material.file_name(variant);
                if names.contains(&OsString::from(&name)) {
                    match TableFile::open(dir, variant, material) {
                        Ok(file) if set.get(material).is_none() => set.insert(Slice::new(file)),
                        Ok(_) => {}
                        Err(error) => errors.push(error),
                    }
                } else if set.get(material).is_none() {
                    errors.push(FileError::MissingTable(dir.join(name)));
                }
            }
            let found = (2..=set.max_pieces)
                .filter_map(|reach| Havens::found_in(dir, &names, variant, reach, &mut errors));
            set.havens.extend(found.map(Arc::new));
        }
        if !found_any {
            errors.push(FileError::NoTables(dir.into()));
        }
        errors
    }

    /// An error for each file in which a probe has met damage since the last call. Such a probe
    /// gives no answer, never a wrong one.
    pub fn take_errors(&self) -> Vec<FileError> {
        self.sets.iter().flat_map(Set::pages).filter_map(Pages::take_error).collect()
    }

    /// The same tables without those of more pieces.
    pub(crate) fn up_to(&self, pieces: u32) -> Tables {
        Tables { sets: self.sets.each_ref().map(|set| set.up_to(pieces)) }
    }

    /// The most pieces of any table for the boards of this variant, or 0.
    #[inline]
    pub fn max_pieces(&self, variant: Variant) -> u32 {
        self.set(variant).max_pieces
    }

    /// The havens that rest on the tables of up to `reach` pieces.
    pub(crate) fn havens(&self, variant: Variant, reach: u32) -> Option<&Havens> {
        self.set(variant)
            .havens
            .iter()
            .map(Arc::as_ref)
            .filter(|it| it.reach == reach)
            .max_by_key(|it| it.pieces)
    }

    #[inline(always)]
    fn set(&self, variant: Variant) -> &Set {
        &self.sets[variant.spec().variant as usize]
    }

    /// The result for the side to move with best play, move counts left aside.
    pub fn result(&self, position: &Position) -> Option<Wdl> {
        with_board!(position.single_board()?, board => self.probe(board))
    }

    /// As [`Tables::result`], for a typed board.
    #[inline]
    pub(crate) fn probe<B: Board>(&self, board: &B) -> Option<Wdl> {
        flat!(board: B, flat => self.set(B::SPEC.variant).class(&flat)).map(|class| class.wdl())
    }

    /// The result as from [`Tables::probe`], and whether it is certain under the move counts too
    /// when they stand at zero, as they do after a capture. It is for the tree of a search, which in a
    /// hurry gets no answer where it would have to wait for a large file.
    #[inline(always)]
    pub(crate) fn probe_fresh<B: Board>(&self, board: &B, patience: Patience) -> Option<(Wdl, bool)> {
        let class = flat!(board: B, flat => self.set(B::SPEC.variant).class_with(&flat, patience))?;
        Some((class.wdl(), !class.is_slow()))
    }

    /// Lets the tables keep count of the searches that probe them.
    pub(crate) fn start_search(&self, variant: Variant) {
        self.set(variant).start_search();
    }

    /// The plies that won or lost positions of up to five pieces last, move counts aside. Many at once
    /// cost little more than a few, since they share the blocks that are decoded.
    pub(crate) fn plies_to_end<B: Board>(&self, boards: &[B]) -> Vec<Option<u16>> {
        let distances = Distances::new(self.set(B::SPEC.variant), &|| false);
        let plies = |board: &B| {
            let score = flat!(board: B, flat => distances.score(Metric::Mate, &flat))?;
            (score != Score::DRAW).then(|| score.distance())
        };
        boards.iter().map(plies).collect()
    }

    /// The result for the side to move under the game's own rules and counts, if it is certain.
    pub fn adjudicate(&self, game: &Game) -> Option<Wdl> {
        fn verdict<B: Board>(tables: &Tables, board: &B, game: &Game) -> Option<Wdl> {
            let distances = Distances::new(tables.set(B::SPEC.variant), &|| false);
            flat!(board: B, flat => Ending::new(distances, flat, game.lane(0), game.rules())?.verdict())
        }
        with_board!(game.position().single_board()?, board => verdict(self, board, game))
    }

    /// Every legal move with its value under the game's own rules and counts, best first.
    pub fn move_values(&self, game: &Game) -> Option<Vec<(Move, Value)>> {
        let position = game.position();
        let ranked = with_board!(position.single_board()?, board => {
            self.rank_moves(board, game.lane(0), game.rules(), usize::MAX, LISTING_EFFORT, &|| false)
        })?;
        let moves = position.moves();
        Some(ranked.into_iter().map(|ranked| (moves[ranked.place], ranked.value)).collect())
    }

    /// The legal moves of one board, best first. Distances are read only as far as the order of the
    /// best `wanted` moves needs them, and only until `gives_up` says so. Showing that no move count
    /// lengthens a win may decode `effort` more blocks of them, at under a millisecond each.
    pub(crate) fn rank_moves<B: Board>(
        &self,
        board: &B,
        lane: &Lane,
        rules: Rules,
        wanted: usize,
        effort: usize,
        gives_up: &dyn Fn() -> bool,
    ) -> Option<Vec<Ranked>> {
        let distances = Distances::new(self.set(B::SPEC.variant), gives_up);
        flat!(board: B, flat => Ending::new(distances, flat, lane, rules)?.rank_moves(wanted, effort))
    }

    /// The move count that may draw the game after `first`, a move whose win or loss is not certain.
    /// It is the one that best play runs into, or else the nearest one for as long as there is doubt.
    pub(crate) fn count_in_doubt(&self, game: &Game, first: &Move) -> Option<Reason> {
        let (mut game, mut nearest, mut mv) = (game.clone(), None, *first);
        loop {
            game.play(&mv);
            if let Some(outcome) = game.outcome() {
                return outcome.winner().map_or(Some(outcome.reason()), |_| nearest);
            }
            let (lane, rules) = (game.lane(0), game.rules());
            let (ranked, count) = with_board!(game.position().single_board()?, board => {
                (self.rank_moves(board, lane, rules, 1, 0, &|| false)?, lane.now.counts.nearest(board, rules.draws))
            });
            let best = ranked.first()?;
            if best.value.wdl() != Wdl::Draw {
                return nearest.or(count);
            }
            (nearest, mv) = (count.or(nearest), game.position().moves()[best.place]);
        }
    }

    /// Whether tables hold under these rules: they are those of a game played to the last piece.
    pub(crate) fn suit<B: Board>(rules: Rules) -> bool {
        values::suit::<B>(rules)
    }
}
