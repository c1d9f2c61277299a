//! Long proofs that a side does not lose, which outlast a run and can be shared among machines.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::certificate::{Certificate, Claim, Source, Statement};
use super::prover::{Attempt, Key, Prover, Store};
use crate::eval::Network;
use crate::rules::{Color, Game, Position, with_board, with_variant};
use crate::tables::Tables;

/// A prover for one game, and perhaps its store.
pub(crate) struct Campaign<'a> {
    prover: Prover<'a>,
    store: Option<&'a Store>,
    game: &'a Game,
    bytes: usize,
}

/// One claim in progress.
pub(crate) struct Front {
    key: Key,
    pub attempt: Attempt,
    /// Those of earlier runs.
    earlier_nodes: u64,
}

impl Front {
    /// Of all runs together. A rough guess, from 0 to 1.
    pub fn share_done(&self) -> f64 {
        self.attempt.share_done(self.earlier_nodes)
    }
}

impl<'a> Campaign<'a> {
    /// Runs `work` with a campaign for the variant and the rules of `game`, within `bytes` of memory.
    pub fn run<T>(
        game: &Game,
        tables: Option<&Arc<Tables>>,
        store: Option<&Store>,
        bytes: usize,
        work: impl FnOnce(&Campaign) -> T,
    ) -> T {
        let network = Network::built_in(game.variant());
        let prover = Prover::new(game.rules(), tables.map(Arc::as_ref), &network, bytes).with_store(store);
        work(&Campaign { prover, store, game, bytes })
    }

    fn key(&self, game: &Game, holder: Color) -> Result<Key> {
        let kind = |game: &Game| (game.variant(), game.rules().last_piece_loses);
        ensure!(
            kind(game) == kind(self.game),
            "its variant or its rules are not those of the other arguments"
        );
        let board =
            game.position().single_board().context("prove each of Vigman's boards as a Russian position")?;
        Ok(with_board!(board, board => Key::of(board, holder)))
    }

    pub fn front(&self, game: &Game, holder: Color) -> Result<Front> {
        let key = self.key(game, holder)?;
        let earlier_nodes = self.store.map_or(Ok(0), |store| store.work_on(key))?;
        Ok(Front { key, attempt: Attempt::new(key), earlier_nodes })
    }

    /// Works for about `nodes` on each of the threads, or until `stop` says so.
    pub fn work(&self, front: &mut Front, nodes: u64, threads: usize, stop: &dyn Fn() -> bool) {
        self.prover.work(&mut front.attempt, nodes, threads, stop);
    }

    pub fn save(&self, front: &Front) -> Result<()> {
        let Some(store) = self.store else { return Ok(()) };
        self.prover.keep(&front.attempt);
        store.save(Some((front.key, front.earlier_nodes + front.attempt.nodes())))
    }

    /// The positions of at least `count` jobs, each with the logarithm of its guessed size.
    pub fn jobs(&self, holder: Color, count: usize, stop: &dyn Fn() -> bool) -> Result<Vec<(Position, f32)>> {
        let jobs = self.prover.jobs(self.key(self.game, holder)?, count, stop);
        self.store.map_or(Ok(()), |store| store.save(None))?;
        let position =
            |key: Key| with_variant!(self.game.variant(), B => Position::from_board(key.board::<B>()));
        let jobs = jobs.context("the listing of jobs was stopped")?;
        Ok(jobs.iter().map(|job| (position(job.key), job.size)).collect())
    }

    /// With a store, it leaves out the layers that are not in it.
    pub fn certify(&self, holders: &[Color], stop: &dyn Fn() -> bool) -> Result<Certificate> {
        let claims = holders.iter().map(|&side| Claim { board: 0, side, wins: false }).collect();
        let statement =
            Statement { position: *self.game.position(), rules: self.prover.rules(), lead: 0, claims };
        Source { prover: &self.prover, winning: &|_, _| None, room: self.bytes / 2, stop }.certify(statement)
    }
}
