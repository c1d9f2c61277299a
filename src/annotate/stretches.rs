//! A game as it was really played. Players go on past a draw that nobody claims, and sites count in
//! their own ways, so a review must not take such a draw for the result.

use crate::notation::pdn::Record;
use crate::rules::{DrawRules, Game, Reason, Rules};

/// The main line as games that follow each other, none of which goes on past a draw by rule. With
/// `keeps_rules` it is one game under the record's own rules.
pub(super) fn as_played(record: &Record, keeps_rules: bool) -> Vec<Game> {
    if keeps_rules {
        return vec![record.game()];
    }
    let under = |draws| stretches(record, Rules { draws, ..record.rules });
    let looser = [record.rules.draws, DrawRules::Lidraughts, DrawRules::Repetition];
    looser.into_iter().find_map(under).unwrap_or_else(|| vec![record.game()])
}

/// A repetition that was passed over is forgotten, by starting a new game just before it. Nothing if
/// the game goes on past a move count.
fn stretches(record: &Record, rules: Rules) -> Option<Vec<Game>> {
    let (mut earlier, mut game) = (Vec::new(), Game::new(record.start, rules));
    for node in &record.main.nodes {
        match game.outcome().filter(|outcome| outcome.winner().is_none()).map(|outcome| outcome.reason()) {
            Some(Reason::Repetition) => {
                let repeating = game.undo()?;
                let fresh = Game::new(*game.position(), rules);
                earlier.push(std::mem::replace(&mut game, fresh));
                game.play(&repeating);
            }
            Some(_) => return None,
            None => {}
        }
        game.try_play(&node.mv).ok()?;
    }
    earlier.push(game);
    Some(earlier)
}
