//! What a reader's caller says about the games, beside what their tags say.

use crate::rules::{DrawRules, Rules, Variant};

/// The rules that a user asked for. They prevail over a game's tags, which decide the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ChosenRules {
    pub draws: Option<DrawRules>,
    pub last_piece_loses: bool,
}

impl ChosenRules {
    pub fn over(self, recorded: Rules) -> Rules {
        Rules {
            draws: self.draws.unwrap_or(recorded.draws),
            last_piece_loses: self.last_piece_loses || recorded.last_piece_loses,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(in crate::notation) struct Options {
    /// For games whose tags name none.
    pub variant: Variant,
    pub rules: ChosenRules,
    pub flying_ballots: bool,
}
