//! An exercise as a game of its own.

use super::review::Mark;
use super::words::Language;
use crate::notation::pdn::{GameResult, Line, Node, Record};
use crate::rules::{Color, Game};
use crate::study::exercise::Exercise;
use crate::study::known_tag;
use crate::study::lines::move_number;
use crate::tables::Wdl;

/// The first tag of an exercise. It holds the number of the move in the game, as `9...`.
pub(crate) const EXERCISE_TAG: &str = "Exercise";
pub(crate) const LEVEL_TAG: &str = "Level";
pub(crate) const KIND_TAG: &str = "Kind";
pub(crate) const THEME_TAG: &str = "Theme";
/// The opponent's last move, if that gave the win away.
pub(super) const MISTAKE_TAG: &str = "Mistake";

impl Exercise {
    /// The solution is the main line, and each move that is as good a variation. `source` is the game
    /// that it was found in, unless that was self-play.
    pub fn to_record(&self, language: Language, source: Option<&Record>) -> Record {
        let mut record = Record::from_game(&Game::new(self.start, self.rules));
        record.result = GameResult::of_winner((self.goal == Wdl::Win).then_some(self.start.side()));
        let first = source.map_or(Color::White.into(), Record::first_ply);
        record.set_tag(EXERCISE_TAG, move_number(first, self.origin.ply));
        for name in ["Event", "Site", "Date", "Round", "White", "Black"] {
            source.and_then(|game| known_tag(game, name)).into_iter().for_each(|it| record.set_tag(name, it));
        }
        record.set_tag(LEVEL_TAG, self.level.to_string());
        record.set_tag(KIND_TAG, self.kind.code());
        record.set_tag(THEME_TAG, self.theme.code());
        self.origin.mistake.into_iter().for_each(|mv| record.set_tag(MISTAKE_TAG, mv.to_string()));

        let alone = |&mv| Line { comments: Vec::new(), nodes: vec![Node::new(mv)] };
        for (&mv, accepted) in self.solution.iter().zip(&self.accepted) {
            record
                .main
                .nodes
                .push(Node { variations: accepted.iter().map(alone).collect(), ..Node::new(mv) });
        }
        record.annotate(0, Some(Mark::OnlyMove.glyph()), "");
        if source.is_some() {
            record.annotate(self.solution.len() - 1, None, &self.history(language));
        }
        record
    }

    fn history(&self, language: Language) -> String {
        let words = language.words();
        match self.origin.played {
            _ if self.origin.is_trap => words.avoided.to_owned(),
            _ if self.was_found() => words.found.to_owned(),
            Some(played) => format!("{} {played}", words.missed),
            None => String::new(),
        }
    }
}
