//! An engine for Russian draughts and six related games.
//!
//! The `shashki` binary is the product: see the README and `protocol.md`. As a library the crate
//! offers the rules and the notation.
//!
//! ```
//! use shashki::{Color, Game, Position, Rules, Variant};
//!
//! let start = Position::from_fen(Variant::Russian, "W:Wh6:Bg7,c5,d2")?;
//! let mut game = Game::new(start, Rules::default());
//! assert_eq!(game.play_text("h6xe1")?.to_string(), "h6:f8:b4:e1");
//! assert_eq!(game.position().to_string(), "B:WKe1:B");
//! assert_eq!(game.outcome().and_then(|outcome| outcome.winner()), Some(Color::White));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod annotate;
mod arena;
mod book;
mod cli;
mod engine;
mod eval;
mod gui;
mod notation;
mod protocol;
mod rules;
mod search;
mod study;
mod support;
mod tables;
mod train;

#[doc(hidden)]
pub use cli::run as run_command_line;
pub use notation::*;
pub use rules::{
    Color, DrawRules, Game, Move, Outcome, Position, Reason, Rules, SetupError, Square, UnknownVariant,
    Variant,
};
