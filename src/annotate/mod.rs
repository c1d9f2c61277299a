//! Game review: a score for every move, marks that a deeper search has checked, the lines that
//! explain them. Also the pages and the games that exercises are written as.
//!
//! Nothing here starts a thread or reads a clock, so it all runs as WebAssembly too.

pub(crate) mod answer;
mod comments;
mod exercises;
pub(crate) mod html;
mod json;
pub(crate) mod report;
mod review;
mod reviewer;
mod stretches;
mod summary;
mod words;
pub(crate) mod worksheet;

pub(crate) use exercises::{EXERCISE_TAG, KIND_TAG, LEVEL_TAG, THEME_TAG};
pub(crate) use review::Review;
pub(crate) use reviewer::{DEFAULT_NODES, Reviewer};
pub(crate) use summary::Players;
pub(crate) use words::Language;
