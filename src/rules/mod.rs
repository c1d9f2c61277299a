//! Boards, move generation, results and draws. Nothing here does I/O.
//!
//! There are two levels. [`Board`] is the game trait: one type per rule set, compiled for speed,
//! which the search, the tables and the trainer are generic over. [`Position`], [`Move`] and
//! [`Game`] wrap those types for everything else, and are the only level that knows Vigman's
//! double board.

mod any_board;
mod board;
mod captures;
mod catalogue;
pub(crate) mod draws;
mod flat;
mod game;
mod geometry;
mod judge;
mod lane;
pub(crate) mod movegen;
mod outcome;
pub(crate) mod packed;
mod perft;
mod piece;
mod position;
mod route;
mod stacked;
mod variant;

pub(crate) use any_board::{AnyBoard, with_board, with_variant};
pub(crate) use board::{Board, BoardMove, Tops};
pub(crate) use catalogue::catalogue;
pub use draws::DrawRules;
pub(crate) use draws::MoveCounts;
pub(crate) use flat::{Flat, FlatMove};
pub use game::{Game, IllegalMove};
pub(crate) use geometry::{Direction, Geometry, bits};
pub use geometry::{InvalidSquare, Square};
pub use judge::Rules;
pub(crate) use lane::{Lane, Standing};
pub use outcome::{Outcome, Reason};
pub use piece::{Color, Piece, Tower};
pub use position::{Position, SetupError};
pub use route::{Move, Route};
pub(crate) use stacked::Stacked;
pub(crate) use variant::{Crowning, Ruleset, Spec, rulesets};
pub use variant::{UnknownVariant, Variant};
