//! Boards, move generation, results and draws. Nothing here does I/O.
//!
//! There are two levels. [`Board`] is the game trait: one type per rule set, compiled for speed,
//! which the search, the tables and the trainer are generic over. [`Position`], [`Move`] and
//! [`Game`] wrap those types for everything else, and are the only level that knows Vigman's
//! double board.

mod any_board;
mod board;
mod captures;
pub(crate) mod draws;
mod flat;
mod game;
mod geometry;
pub(crate) mod movegen;
mod perft;
mod piece;
mod position;
mod route;
mod spec;
mod stacked;
mod variant;

pub(crate) use any_board::{AnyBoard, with_board, with_variant};
pub(crate) use board::{Board, BoardMove, Tops};
pub use draws::DrawRules;
pub(crate) use draws::MoveCounts;
pub(crate) use flat::{Flat, FlatMove};
pub(crate) use game::Lane;
pub use game::{Game, Outcome, Reason, Rules};
pub use geometry::Square;
pub(crate) use geometry::{Geometry, bits};
pub use piece::Color;
pub(crate) use piece::{Piece, Tower};
pub use position::{Position, SetupError};
pub use route::Move;
pub(crate) use route::Route;
pub(crate) use spec::{Bashni, Brazilian, Laska, Poddavki, Ruleset, Russian, Spantsiretti, Spec};
pub(crate) use stacked::Stacked;
pub use variant::{UnknownVariant, Variant};
