//! The shots of a review, each as a game of its own.

use super::review::{Review, ReviewedMove};
use super::words::Language;
use crate::notation::pdn::{GameResult, Node, Record};
use crate::rules::Game;
use crate::study::known_tag;
use crate::study::lines::move_number;

/// The first tag of an exercise. It holds the number of the move in the game, as `9...`.
pub(crate) const EXERCISE_TAG: &str = "Exercise";

impl Review {
    /// For each shot, the position as the start, the solution as the main line, and the game's names.
    pub fn exercises(&self, language: Language, record: &Record) -> Vec<Record> {
        let words = language.words();
        let exercise = |(ply, reviewed): (usize, &ReviewedMove)| {
            let shot = reviewed.shot.as_ref()?;
            let mut exercise = Record::from_game(&Game::new(reviewed.before, record.rules));
            exercise.result = GameResult::Win(reviewed.before.side());
            exercise.set_tag(EXERCISE_TAG, move_number(record.first_ply(), ply));
            for name in ["Event", "Site", "Date", "Round", "White", "Black"] {
                known_tag(record, name).into_iter().for_each(|value| exercise.set_tag(name, value));
            }
            exercise.main.nodes = shot.iter().copied().map(Node::new).collect();
            exercise.main.nodes.last_mut()?.comments.push(if reviewed.starts(shot) {
                words.found.to_owned()
            } else {
                format!("{} {}", words.missed, reviewed.mv)
            });
            Some(exercise)
        };
        self.moves.iter().enumerate().filter_map(exercise).collect()
    }
}
