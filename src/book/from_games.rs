//! Builds a book from a collection of games.

use std::collections::HashMap;

use super::weighted::Weighted;
use crate::rules::{Color, Game, Move, Variant};

struct Tally {
    mv: Move,
    games: u32,
    /// Two for each win with the move, and one for each draw or unknown result.
    points: u32,
}

pub(crate) struct Collector {
    variant: Variant,
    plies: usize,
    /// By FEN, which is far smaller than a position.
    tallies: HashMap<String, Vec<Tally>>,
}

impl Collector {
    /// Counts the first `plies` of each game.
    pub fn new(variant: Variant, plies: usize) -> Collector {
        Collector { variant, plies, tallies: HashMap::new() }
    }

    pub fn add(&mut self, game: &Game, winner: Option<Color>) {
        let mut replay = Game::new(*game.start(), game.rules());
        for &mv in game.moves().iter().take(self.plies) {
            let position = replay.position();
            let points = winner.map_or(1, |winner| if winner == position.side() { 2 } else { 0 });
            let tallies = self.tallies.entry(position.to_string()).or_default();
            match tallies.iter_mut().find(|tally| position.same_move(&tally.mv, &mv)) {
                Some(tally) => (tally.games, tally.points) = (tally.games + 1, tally.points + points),
                None => tallies.push(Tally { mv, games: 1, points }),
            }
            replay.play(&mv);
        }
    }

    /// Keeps the moves of at least `min_games` games that did not always lose.
    pub fn finish(self, min_games: u32) -> Weighted {
        let mut book =
            Weighted::new(self.variant, format!("games to ply {}, at least {min_games} a move", self.plies));
        for (fen, tallies) in self.tallies {
            let kept = tallies.into_iter().filter(|tally| tally.games >= min_games && tally.points > 0);
            let moves: Vec<_> = kept.map(|tally| (tally.mv, tally.points)).collect();
            if !moves.is_empty() {
                book.insert(fen, moves);
            }
        }
        book
    }
}
