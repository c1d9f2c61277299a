//! What the runner needs of a protocol.

use crate::arena::search::{Info, Limits};
use crate::rules::{Game, Rules, Variant};

/// Commands, and the first word of the line that answers them.
pub(in crate::arena) type Exchange = (&'static str, &'static str);

/// The commands and answers that never vary.
pub(in crate::arena) struct Words {
    pub greeting: Exchange,
    /// Follows the options.
    pub start: Exchange,
    pub new_game: Exchange,
    pub ponder_option: &'static str,
    pub ponder_hit: &'static str,
    pub best_move: &'static str,
}

/// What an engine says in answer to the greeting.
#[derive(Default)]
pub(in crate::arena) struct Introduction {
    pub name: Option<String>,
    /// Each option's name, with its choices where the runner has a use for them.
    pub options: Vec<(String, String)>,
}

impl Introduction {
    /// The choices of an option, if the engine has it.
    pub fn option(&self, name: &str) -> Option<&str> {
        let found = self.options.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        found.map(|(_, choices)| choices.as_str())
    }
}

pub(in crate::arena) trait Dialect: Sync {
    fn words(&self) -> &'static Words;

    fn read_introduction(&self, line: &str, introduction: &mut Introduction);

    /// The options that tell the engine which game it plays.
    fn rule_options(
        &self,
        variant: Variant,
        rules: Rules,
        engine: &Introduction,
    ) -> Vec<(&'static str, &'static str)>;

    fn set_option(&self, name: &str, value: &str) -> String;

    /// The cause, if the line reports an error.
    fn read_error(&self, line: &str) -> Option<String>;

    /// The lines that start a search. To ponder, the game ends with the guess.
    fn search(&self, game: &Game, limits: &Limits, ponder: bool) -> String;

    fn read_info(&self, line: &str, info: &mut Info);

    /// The move and the expected reply, from what follows [`Words::best_move`].
    fn read_best_move(&self, fields: &str) -> (String, Option<String>);

    /// Plays a move that the engine has written.
    fn play(&self, game: &mut Game, text: &str) -> anyhow::Result<()>;
}
