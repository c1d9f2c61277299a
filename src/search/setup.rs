//! What a search knows and how it plays, apart from the position and the limits.

use std::sync::Arc;

use super::params::Params;
use super::skill::Skill;
use crate::eval::{Kernel, Network};
use crate::rules::{Board, Rules, Variant};
use crate::tables::Tables;

#[derive(Clone)]
pub(crate) struct Setup {
    pub network: Arc<Network>,
    pub kernel: Kernel,
    pub tables: Option<Arc<Tables>>,
    pub params: Params,
    pub skill: Skill,
    /// Whether to choose, among moves of one result, those that make the opponent's task hardest.
    /// Otherwise every table draw scores 0, and a table loss is only put off.
    pub presses: bool,
    /// How many best moves get a line of their own.
    pub lines: usize,
}

impl Setup {
    /// Full strength with the built-in network, one line and no tables.
    pub fn new(variant: Variant) -> Setup {
        Setup {
            network: Network::built_in(variant),
            kernel: Kernel::detect(),
            tables: None,
            params: Params::of(variant),
            skill: Skill::FULL,
            presses: false,
            lines: 1,
        }
    }

    /// The tables, if they hold under these rules. A weakened engine goes without, or its endings
    /// would be perfect.
    pub(super) fn tables_for<B: Board>(&self, rules: Rules) -> Option<&Tables> {
        self.tables.as_deref().filter(|_| self.skill.is_full() && Tables::suit::<B>(rules))
    }
}
