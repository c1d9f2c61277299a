//! Replays the solver's proofs. It shares the rules and the tables with the solver, and nothing else.

use std::collections::HashMap;

use serde_json::{Map, Value};
use shashki::{Color, DrawRules, Game, Position, Rules, Tables, Wdl};

use crate::tools::text;

pub struct Checker<'a> {
    tables: Option<&'a Tables>,
    winner: Color,
    game: Game,
}

impl Checker<'_> {
    /// Checks the proof, or else the strategy, in the JSON of a win or a loss.
    pub fn check(solution: &Value, tables: Option<&Tables>) -> Result<(), String> {
        let position =
            Position::from_fen(text(&solution["variant"]).parse().unwrap(), text(&solution["fen"])).unwrap();
        let mut rules = Rules::default();
        rules.draws = DrawRules::Repetition;
        let winner = if solution["verdict"] == "win" { position.side() } else { !position.side() };
        let mut checker = Checker { tables, winner, game: Game::new(position, rules) };
        match (solution["proof"].as_object(), solution["strategy"].as_object()) {
            (Some(tree), _) => checker.tree(tree),
            (None, Some(strategy)) => checker.strategy(strategy, &mut HashMap::new()),
            (None, None) => Err("there is no proof".into()),
        }
    }

    fn fault(&self, cause: &str) -> Result<(), String> {
        Err(format!("{cause} in {}", self.game.position()))
    }

    /// Whether the winner has won, if the rules or the tables end the game here.
    fn ending(&self) -> Option<bool> {
        let position = self.game.position();
        let wanted = if position.side() == self.winner { Wdl::Win } else { Wdl::Loss };
        let by_rules = self.game.outcome().map(|outcome| outcome.winner() == Some(self.winner));
        by_rules.or_else(|| Some(self.tables?.result(position)? == wanted))
    }

    fn tree(&mut self, tree: &Map<String, Value>) -> Result<(), String> {
        let position = *self.game.position();
        if tree.is_empty() {
            return if self.ending() == Some(true) {
                Ok(())
            } else {
                self.fault("a line stops without a win")
            };
        }
        if self.game.outcome().is_some() {
            return self.fault("a line goes on after the end");
        }
        let mut reached = Vec::new();
        for (mv, below) in tree {
            let mv = self.game.play_text(mv).map_err(|error| error.to_string())?;
            reached.push(position.try_play(&mv));
            self.tree(below.as_object().unwrap())?;
            self.game.undo();
        }
        let is_answered = |mv| reached.contains(&position.try_play(mv));
        if position.side() != self.winner && !position.moves().iter().all(is_answered) {
            return self.fault("a defence is missing");
        }
        Ok(())
    }

    /// `seen` says of each position met whether it is done, or still on the path.
    fn strategy(
        &mut self,
        moves: &Map<String, Value>,
        seen: &mut HashMap<String, bool>,
    ) -> Result<(), String> {
        if let Some(won) = self.ending() {
            return if won { Ok(()) } else { self.fault("a line ends without a win") };
        }
        let (position, fen) = (*self.game.position(), self.game.position().to_string());
        if let Some(&done) = seen.get(&fen) {
            return if done { Ok(()) } else { self.fault("the defender repeats the position") };
        }
        seen.insert(fen.clone(), false);
        let choices = match moves.get(&fen) {
            _ if position.side() != self.winner => position.moves(),
            Some(mv) => vec![position.parse_move(text(mv)).map_err(|error| error.to_string())?],
            None => return self.fault("the winner has no move"),
        };
        for mv in choices {
            self.game.try_play(&mv).unwrap();
            self.strategy(moves, seen)?;
            self.game.undo();
        }
        seen.insert(fen, true);
        Ok(())
    }
}
