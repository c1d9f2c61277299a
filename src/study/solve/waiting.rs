//! Waiting moves: king moves that keep a win but only lose time, and so are no other way to win.
//!
//! Where the defender has a king and the tables have distances, those tell. Elsewhere the defender must
//! be able to force the play back into the line, later than the line itself gets there.

use std::collections::HashMap;

use super::forest::{Forest, Place, Turn};
use crate::rules::{Move, with_board};
use crate::study::plain::army;
use crate::tables::Wdl;

/// A move whose way back takes more positions than this to show is taken for a real dual.
const MOST_POSITIONS: usize = 600;

/// A position that king moves lead to.
struct Stop {
    place: Place,
    /// The fewest plies from the start of the line.
    ply: usize,
    next: Vec<usize>,
    /// Whether the winner may be able to win from here without coming back.
    escapes: bool,
}

/// Whether `mv`, played instead of the move at `ply` of a winning line, only loses time.
pub(super) fn only_waits(forest: &mut Forest, line: &[(Place, Turn)], ply: usize, mv: &Move) -> bool {
    let (start, winner) = (&line[ply].0, line[ply].0.side());
    let may_wait = !start.game.variant().is_doubled() && is_reversible(start, mv);
    let Some(first) = forest.turn(start, mv).filter(|_| may_wait) else { return false };
    let defends_with_king = army(start.game.position(), !winner).1 > 0;
    let plies_after = |turn: &Turn| {
        let (after, tables) = (turn.from(start), forest.prover.tables().filter(|_| defends_with_king)?);
        with_board!(after.game.position().single_board()?, board => tables.plies_to_end(&[*board])[0])
    };
    match plies_after(&first).zip(plies_after(&line[ply].1)) {
        Some((own, usual)) => own > usual,
        None => is_forced_back(forest, line, ply, &first),
    }
}

fn is_forced_back(forest: &mut Forest, line: &[(Place, Turn)], ply: usize, first: &Turn) -> bool {
    let (start, winner) = (&line[ply].0, line[ply].0.side());
    let stop = |place: Place, ply| Stop { place: place.without_history(), ply, next: vec![], escapes: true };
    let mut stops = vec![stop(first.from(start), ply + 1)];
    let mut index = HashMap::from([(stops[0].place.identity(), 0)]);
    let mut done = 0;
    while done < stops.len() && stops.len() < MOST_POSITIONS {
        let (place, ply) = (stops[done].place.clone(), stops[done].ply);
        let is_back = line.iter().take(ply).any(|(own, _)| own.identity() == place.identity());
        let mut turns = if is_back { Vec::new() } else { forest.turns(&place) };
        if place.side() == winner {
            turns.retain(|turn| forest.reaches(&turn.from(&place), winner, Wdl::Win) != Some(false));
        } else {
            turns.retain(|turn| is_reversible(&place, &turn.mv));
        }
        if is_back || !turns.is_empty() && turns.iter().all(|turn| is_reversible(&place, &turn.mv)) {
            stops[done].escapes = false;
            for after in turns.iter().map(|turn| turn.from(&place)) {
                let nth = *index.entry(after.identity()).or_insert(stops.len());
                stops.extend((nth == stops.len()).then(|| stop(after, ply + 1)));
                stops[done].next.push(nth);
            }
        }
        done += 1;
    }
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for nth in (0..stops.len()).rev() {
            let Stop { place, next, escapes, .. } = &stops[nth];
            let ways = next.iter().filter(|&&after| stops[after].escapes).count();
            if !escapes && ways > 0 && (place.side() == winner || ways == next.len()) {
                (stops[nth].escapes, has_changed) = (true, true);
            }
        }
    }
    !stops[0].escapes
}

fn is_reversible(place: &Place, mv: &Move) -> bool {
    !mv.is_capture() && place.game.position().piece_at(mv.route().start()).is_some_and(|piece| piece.king)
}
