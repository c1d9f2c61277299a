//! The work that the engine hands to its thread pool.

use std::sync::{Arc, Mutex, PoisonError};

use super::Listener;
use crate::rules::{Game, Move, Position};
use crate::search::{Control, Limits, Report, Searcher, Setup};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Request {
    pub limits: Limits,
    /// The move is held back until a stop.
    pub infinite: bool,
    /// The clock does not run, and the move is held back, until a ponder hit or a stop.
    pub ponder: bool,
}

pub(crate) enum Event {
    /// The lines so far. The last of these shows the move that is played.
    Progress(Report),
    /// Something that the search went on without, such as a damaged table.
    Fault(String),
    Finished(Report),
    /// The leaves under one move.
    Subtotal(Move, u64),
    /// All the leaves, unless the count was stopped.
    Counted(Option<u64>),
}

pub(super) struct Search {
    pub book_report: Option<Report>,
    pub setup: Setup,
    pub game: Game,
    pub request: Request,
    pub searcher: Arc<Mutex<Searcher>>,
    pub control: Arc<Control>,
}

impl Search {
    pub fn run(mut self, mut listener: Listener) {
        let report = self.book_report.take().unwrap_or_else(|| {
            let mut searcher = self.searcher.lock().unwrap_or_else(PoisonError::into_inner);
            let mut progress = |report: &Report| listener(Event::Progress(report.clone()));
            let threads = rayon::current_num_threads();
            searcher.run(
                &self.setup,
                &self.game,
                &self.request.limits,
                threads,
                &self.control,
                &mut Some(&mut progress),
            )
        });
        log::debug!("searched {} nodes to depth {} in {:?}", report.nodes, report.depth, report.elapsed);
        self.setup
            .tables
            .iter()
            .flat_map(|tables| tables.take_errors())
            .for_each(|fault| listener(Event::Fault(fault)));
        listener(Event::Progress(report.clone()));
        self.control.wait_for_release(self.request.infinite);
        listener(Event::Finished(report));
    }
}

pub(super) fn perft(position: &Position, depth: u8, control: &Control, mut listener: Listener) {
    let mut total = u64::from(depth == 0);
    for mv in position.moves().into_iter().filter(|_| depth > 0) {
        let leaves = position.play(&mv).perft_until(depth - 1, control.stop_flag());
        if control.is_stopped() {
            return listener(Event::Counted(None));
        }
        total = total.saturating_add(leaves);
        listener(Event::Subtotal(mv, leaves));
    }
    listener(Event::Counted(Some(total)));
}
