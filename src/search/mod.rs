//! The search, written once for every [`Board`](crate::rules::Board).
//!
//! [`Searcher::run`] is the way in. Every thread deepens the same position (`deepen`); an iteration
//! searches the root moves (`root`), the best line under them (`principal`), the rest of the tree
//! (`scout` for a node, `sweep` for its moves), and the captures at its leaves (`quiescence`).

mod chances;
mod clock;
mod control;
mod deepen;
mod endgame;
mod forecast;
mod hash;
mod history;
mod job;
mod limits;
mod memory;
mod node;
mod ordering;
mod params;
mod path;
mod principal;
#[cfg(feature = "cli")]
mod quick;
mod quiescence;
mod reductions;
mod report;
mod root;
pub(crate) mod score;
mod scout;
mod searcher;
mod setup;
mod skill;
mod sweep;
mod turns;
mod worker;

pub(crate) use chances::Chances;
pub use control::{Control, Platform};
#[cfg(feature = "cli")]
pub(crate) use limits::MAX_DEPTH;
pub use limits::{Clock, Limits};
#[cfg(feature = "cli")]
pub(crate) use params::Knob;
pub(crate) use params::Params;
#[cfg(feature = "cli")]
pub(crate) use quick::{Prospect, Quick};
pub use report::{Line, Report};
pub use score::Verdict;
pub use searcher::ResourceError;
pub(crate) use searcher::Searcher;
pub(crate) use setup::Setup;
pub(crate) use skill::Skill;
