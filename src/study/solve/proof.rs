//! A proof written out: as a tree of moves, or as the winner's move in each position.

use std::collections::HashSet;

use serde::{Serialize, Serializer};

use super::forest::{Forest, Place, Turn};
use crate::rules::{Color, Move};

/// The longest line of a tree, in plies. Readers of JSON recurse, and so does this file.
const MAX_DEPTH: usize = 120;
/// A strategy prints only the winner's moves, so it may cover this many times as many as a tree.
const STRATEGY_REACH: usize = 4;

/// Each move with the proof below it: one or more for the winner, and all for the defender.
#[derive(Clone, Debug, Default)]
pub(crate) struct Proof(pub Vec<(Move, Proof)>);

impl Serialize for Proof {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(mv, below)| (mv.to_string(), below)))
    }
}

/// The moves that a proof needs at `place`.
fn needed_turns(forest: &mut Forest, place: &Place, winner: Color) -> Option<Vec<Turn>> {
    Some(if place.side() == winner { vec![forest.best_turn(place)?] } else { forest.turns(place) })
}

/// The tree from the root, with the other `keys` that fit, if it has at most `room` moves.
pub(super) fn tree(forest: &mut Forest, winner: Color, keys: &[Turn], mut room: usize) -> Option<Proof> {
    let root = forest.root.clone();
    if root.game.outcome().is_some() {
        return Some(Proof::default());
    }
    let needed = needed_turns(forest, &root, winner)?;
    let mut writer = Writer { forest, winner, room: &mut room };
    let mut proof = writer.branches(&root, &needed, 0)?;
    for key in keys.iter().filter(|key| needed.iter().all(|turn| turn.mv != key.mv)) {
        proof.0.extend(writer.branches(&root, &[*key], 0).unwrap_or_default().0);
    }
    Some(proof)
}

struct Writer<'w, 'f> {
    forest: &'w mut Forest<'f>,
    winner: Color,
    room: &'w mut usize,
}

impl Writer<'_, '_> {
    fn branches(&mut self, place: &Place, turns: &[Turn], depth: usize) -> Option<Proof> {
        let mut proof = Proof(Vec::with_capacity(turns.len()));
        for turn in turns {
            if depth >= MAX_DEPTH || self.forest.size_after(place, turn) >= *self.room as f32 {
                return None;
            }
            *self.room -= 1;
            let next = turn.from(place);
            let below = if self.forest.is_final(&next) {
                Proof::default()
            } else {
                let turns = needed_turns(self.forest, &next, self.winner)?;
                self.branches(&next, &turns, depth + 1)?
            };
            proof.0.push((turn.mv, below));
        }
        Some(proof)
    }
}

/// The winner's move in every position that the defender can bring about, by FEN, if that is not
/// too much for `room`. Each position comes once, so this is far smaller than the tree.
pub(super) fn strategy(forest: &mut Forest, winner: Color, room: usize) -> Option<Vec<(String, String)>> {
    let (mut moves, mut seen) = (Vec::new(), HashSet::new());
    let (mut pending, mut room) = (vec![forest.root.clone()], room.saturating_mul(STRATEGY_REACH));
    while let Some(place) = pending.pop() {
        let turns = needed_turns(forest, &place, winner)?;
        if place.side() == winner {
            moves.push((place.game.position().to_string(), turns[0].mv.to_string()));
        }
        room = room.checked_sub(turns.len())?;
        let places = turns.iter().map(|turn| turn.from(&place).without_history());
        pending.extend(places.filter(|next| !forest.is_final(next) && seen.insert(next.identity())));
    }
    Some(moves)
}
