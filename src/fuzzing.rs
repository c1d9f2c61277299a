//! Ways in for the targets in `.ci/fuzz`, to the readers that are not public.

use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::arena::{Standings, State};
use crate::book::Book;
use crate::book::draft::Draft;
use crate::book::store::Reader;
use crate::notation::list::Positions;
use crate::notation::pdn::Record;
use crate::rules::{Color, Game, Position, Variant, with_variant};
use crate::study::certificate::{Certificate, Means};
use crate::study::{Campaign, Store};
use crate::tables::Tables;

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

/// Checks a certificate on the built-in tables, for a bounded number of steps.
pub fn check_certificate(bytes: &[u8]) {
    let Ok(certificate) = Certificate::from_bytes(bytes) else { return };
    let (tables, steps) = (Tables::built_in(), AtomicU32::new(0));
    let stop = || steps.fetch_add(1, Relaxed) > 2000;
    _ = certificate.verify(&Means { tables: Some(&tables), bytes: 16 << 20, stop: &stop, progress: &|_| () });
}

/// Merges a book into a new one and packs that, which must give a book that opens.
pub fn merge_and_pack(book: &Path, merged: &Path) -> anyhow::Result<()> {
    let mut draft = Draft::open(merged, Book::load(book)?.variant())?;
    draft.merge(book)?;
    draft.finish()?;
    let (packed, _) = crate::book::pack::pack(&Reader::open(merged, true)?)?;
    std::fs::write(book, packed)?;
    Book::load(book).expect("a packed book opens");
    Ok(())
}

/// Proves a small draw with the store at `path`, which must not change the answer.
pub fn prove_with_store(path: &Path) -> anyhow::Result<()> {
    let game = Game::from(Position::from_fen(Variant::Russian, "W:Wc3,e3,g3:Bb6,d6,f6")?);
    let store = Store::open(path, game.variant(), game.rules(), 1 << 20)?;
    Campaign::run(&game, Some(&Tables::built_in().into()), Some(&store), 16 << 20, |campaign| {
        let mut front = campaign.front(&game, Color::White)?;
        campaign.work(&mut front, u64::MAX, 1, &|| false);
        assert_eq!(front.attempt.answer(), Some(true));
        campaign.save(&front)
    })
}
