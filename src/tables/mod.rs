//! Endgame tables: building, verifying and probing them. `docs/tables.md` describes the method.

mod build;
mod coder;
mod distances;
mod file;
mod index;
mod material;
mod runs;
mod score;
mod set;
mod slice;
#[cfg(test)]
mod tests;
mod values;

use std::collections::HashSet;
use std::ffi::OsString;
use std::fmt;
use std::path::Path;

use anyhow::{Context, Result};

use crate::rules::{AnyBoard, Board, Game, Lane, Move, Rules, Variant, movegen};
pub(crate) use build::{Job, Tally};
use file::TableFile;
pub(crate) use material::MAX_PIECES;
use material::Material;
use score::{Metric, Score};
use set::Set;
use slice::Slice;
use values::Ending;
pub(crate) use values::Value;

/// The games that have tables. A file names its game by its place here.
pub(crate) const VARIANTS: [Variant; 4] =
    [Variant::Russian, Variant::Brazilian, Variant::Poddavki, Variant::Spantsiretti];

/// The Russian files of up to four pieces, end to end.
static BUILT_IN: &[u8] = include_bytes!("../../nets/russian.tables");

/// `with_flat!(any, board => expression)` evaluates to `None` for a game with towers.
macro_rules! with_flat {
    ($any:expr, $board:ident => $body:expr) => {
        match $any {
            AnyBoard::Russian($board) => $body,
            AnyBoard::Brazilian($board) => $body,
            AnyBoard::Poddavki($board) => $body,
            AnyBoard::Spantsiretti($board) => $body,
            AnyBoard::Bashni(_) | AnyBoard::Laska(_) => None,
        }
    };
}

/// A result for the side to move, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wdl {
    Loss,
    Draw,
    Win,
}

impl fmt::Display for Wdl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Wdl::Loss => "loss",
            Wdl::Draw => "draw",
            Wdl::Win => "win",
        })
    }
}

/// The tables of every variant. Threads share one and probe it without locks.
pub(crate) struct Tables {
    sets: [Set; VARIANTS.len()],
}

impl Tables {
    /// Tables that know nothing.
    pub fn none() -> Tables {
        Tables { sets: Default::default() }
    }

    /// Russian up to four pieces. Only the headers are read.
    pub fn built_in() -> Tables {
        let mut tables = Tables::none();
        let mut rest = BUILT_IN;
        while let Ok(file) = TableFile::built_in(rest) {
            rest = &rest[file.len()..];
            tables.sets[0].insert(Slice::new(file));
        }
        tables
    }

    /// The built-in tables and those in `dir`, with an error for each file that is missing or unusable.
    pub fn open(dir: &Path) -> (Tables, Vec<String>) {
        let mut tables = Tables::built_in();
        let names = match file_names(dir) {
            Ok(names) => names,
            Err(error) => return (tables, vec![format!("{error:#}")]),
        };
        let mut errors = Vec::new();
        let mut found_any = false;
        for (variant, set) in VARIANTS.into_iter().zip(&mut tables.sets) {
            let pieces = most_pieces(&names, variant);
            found_any |= pieces > 0;
            for material in Material::up_to(pieces) {
                let name = material.file_name(variant);
                if names.contains(&OsString::from(&name)) {
                    match TableFile::open(dir, variant, material) {
                        Ok(file) if set.get(material).is_none() => set.insert(Slice::new(file)),
                        Ok(_) => {}
                        Err(error) => errors.push(format!("{error:#}")),
                    }
                } else if set.get(material).is_none() {
                    errors.push(format!("{} is missing", dir.join(name).display()));
                }
            }
        }
        if !found_any {
            errors.push(format!("there are no endgame tables in {}", dir.display()));
        }
        (tables, errors)
    }

    /// An error for each file in which a probe has met damage since the last call.
    pub fn take_errors(&self) -> Vec<String> {
        self.sets.iter().flat_map(Set::slices).filter_map(|slice| slice.file.take_error()).collect()
    }

    /// The most pieces of any table for the boards of this variant, or 0.
    #[inline]
    pub fn max_pieces(&self, variant: Variant) -> u32 {
        self.set(variant.spec().variant).map_or(0, |set| set.max_pieces)
    }

    #[inline(always)]
    fn set(&self, variant: Variant) -> Option<&Set> {
        VARIANTS.iter().position(|&known| known == variant).map(|nth| &self.sets[nth])
    }

    /// The result for the side to move, move counts aside.
    #[inline]
    pub fn probe<B: Board>(&self, board: &B) -> Option<Wdl> {
        self.probe_fresh(board).map(|(wdl, _)| wdl)
    }

    /// The result as from [`Tables::probe`], and whether it is certain under the move counts too
    /// when they stand at zero, as they do after a capture.
    #[inline]
    pub fn probe_fresh<B: Board>(&self, board: &B) -> Option<(Wdl, bool)> {
        let set = self.set(B::SPEC.variant)?;
        let class = with_flat!((*board).into(), board => set.class(&board))?;
        Some((class.wdl(), !class.is_slow()))
    }

    /// The plies that a won or lost position of up to five pieces lasts, move counts aside.
    pub fn plies_to_end<B: Board>(&self, board: &B) -> Option<u16> {
        let set = self.set(B::SPEC.variant)?;
        let score = with_flat!((*board).into(), board => set.score(Metric::Mate, &board))?;
        (score != Score::DRAW).then(|| score.distance())
    }

    /// The result for the side to move under the game's own rules and counts, if it is certain.
    pub fn adjudicate(&self, game: &Game) -> Option<Wdl> {
        let set = self.set(game.variant())?;
        let (_, &any) = game.position().boards().next()?;
        with_flat!(any, board => Ending::new(set, board, game.lane(0), game.rules())?.verdict())
    }

    /// Every legal move with its value under the game's own rules and counts, best first.
    pub fn move_values(&self, game: &Game) -> Option<Vec<(Move, Value)>> {
        self.set(game.variant())?;
        let (_, &any) = game.position().boards().next()?;
        with_flat!(any, board => {
            let values = self.lane_values(&board, game.lane(0), game.rules())?;
            let written = |mv| Move { lanes: [Some(movegen::route_of(&board, mv)), None] };
            Some(values.into_iter().map(|(mv, value)| (written(mv), value)).collect())
        })
    }

    /// [`Tables::move_values`] for a single board and its history.
    pub fn lane_values<B: Board>(
        &self,
        board: &B,
        lane: &Lane,
        rules: Rules,
    ) -> Option<Vec<(B::Move, Value)>> {
        self.lane_values_unless(board, lane, rules, &|| false)
    }

    /// As [`Tables::lane_values`], but nothing once `gives_up` says so.
    pub fn lane_values_unless<B: Board>(
        &self,
        board: &B,
        lane: &Lane,
        rules: Rules,
        gives_up: &dyn Fn() -> bool,
    ) -> Option<Vec<(B::Move, Value)>> {
        let set = self.set(B::SPEC.variant)?;
        let values = with_flat!((*board).into(), board => Ending::new(set, board, lane, rules)?.move_values(gives_up))?;
        let moves = movegen::legal_moves(board);
        Some(values.into_iter().map(|(place, value)| (moves[place], value)).collect())
    }

    /// Whether tables hold under these rules: they are those of a game played to the last piece.
    pub fn suit<B: Board>(rules: Rules) -> bool {
        !rules.last_piece_loses || B::SPEC.giveaway
    }
}

fn file_names(dir: &Path) -> Result<HashSet<OsString>> {
    let names = dir.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    names.with_context(|| format!("cannot read the table folder {}", dir.display()))
}

/// The most pieces of any of the variant's files among `names`, or 0.
fn most_pieces(names: &HashSet<OsString>, variant: Variant) -> u32 {
    let is_there = |material: &Material| names.contains(&OsString::from(material.file_name(variant)));
    Material::up_to(MAX_PIECES).into_iter().filter(is_there).map(Material::pieces).max().unwrap_or(0)
}
