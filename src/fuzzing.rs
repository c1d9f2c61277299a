//! Ways in for the targets in `.ci/fuzz`, to the readers that are not public.

use std::path::Path;

use crate::arena::{Standings, State};
use crate::notation::list::Positions;
use crate::notation::pdn::Record;
use crate::rules::{Variant, with_variant};

/// The good entries of a list of positions.
pub fn read_list(bytes: &[u8], variant: Variant, live: bool) -> Vec<Record> {
    let list = Positions::new(bytes, variant);
    if live { list.live() } else { list }.filter_map(|entry| entry.record.ok()).collect()
}

/// Replays a file of training games.
pub fn read_training_games(path: &Path, variant: Variant) {
    with_variant!(variant, B => crate::train::can_learn_from::<B>(path));
}

/// Adds up the games in a match's state file.
pub fn read_match_state(path: &Path) {
    let Ok(mut state) = State::open(path) else { return };
    let mut standings = Standings::new(state.names().to_vec(), None);
    while let Ok(Some(game)) = state.next_game() {
        standings.add(&game);
    }
    standings.pairings.values().for_each(|pairing| _ = pairing.elo());
}
