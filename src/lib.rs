//! An engine for Russian draughts and six related games.
//!
//! The crate is both the `shashki` program and the library that it is made of. For the library alone,
//! depend on it with `default-features = false`. It then needs no threads, memory maps or system
//! clock, and builds for WebAssembly. The features `threads` and `mmap` bring the first two back.
//!
//! ```
//! use shashki::{Color, Engine, Game, Limits, Position, Variant};
//!
//! let mut game = Game::from(Position::from_fen(Variant::Russian, "B:Wh6:Bf8,c5,d2")?);
//! game.play_text("fg7")?;
//!
//! let report = Engine::new()?.search(&game, &Limits::depth(8));
//! let best = report.best_move().expect("White has a move");
//! assert_eq!(best.to_string(), "h6:f8:b4:e1");
//! assert_eq!(report.lines[0].verdict.to_string(), "win in 1");
//!
//! game.try_play(&best)?;
//! assert_eq!(game.outcome().and_then(|outcome| outcome.winner()), Some(Color::White));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | for | start at |
//! | --- | --- |
//! | pieces, squares and legal moves | [`Position`], [`Move`] |
//! | playing, taking back, and how a game ends | [`Game`] |
//! | the best move, with limits, progress and stop | [`Engine`] |
//! | endgame tables and opening books | [`Tables`], [`Book`] |
//! | UCI or Hub inside another program | [`Session`] |

#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
mod annotate;
#[cfg(feature = "cli")]
mod arena;
mod book;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod eval;
#[cfg(all(fuzzing, feature = "cli"))]
#[doc(hidden)]
pub mod fuzzing;
mod gui;
mod notation;
mod protocol;
mod rules;
mod search;
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
mod study;
mod support;
mod tables;
#[cfg(feature = "cli")]
mod train;

pub use book::{Book, BookMove};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use engine::*;
pub use eval::Network;
pub use gui::*;
pub use notation::*;
pub use protocol::Session;
pub use rules::{
    Color, DrawRules, Game, IllegalMove, InvalidSquare, Move, Outcome, Piece, Position, Reason, Route, Rules,
    SetupError, Square, Tower, UnknownVariant, Variant,
};
pub use search::{Clock, Control, Limits, Line, Platform, Report, ResourceError, Verdict};
pub use support::format::FileError;
pub use support::message::Message;
pub use tables::{Tables, Value, Wdl};
