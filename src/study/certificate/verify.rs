//! Leads the checker through a certificate, and has the prover find again what that leaves out.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::check::{Checker, Ground, fen};
use super::file::{Certificate, Choices};
use super::statement::{Claim, Conclusion};
use super::write::{ground_of, holding_move};
use crate::eval::Network;
use crate::rules::{Board, with_board, with_variant};
use crate::study::prover::{Prover, Strategy};
use crate::tables::Tables;

/// The positions that are left out are checked so many at a time.
const BATCH: usize = 1 << 14;
/// A thread takes this many neighbours at once, since their proofs overlap.
const RUN: usize = 16;

/// What a check may use. It runs on the threads of the current pool.
pub(crate) struct Means<'a> {
    pub tables: Option<&'a Tables>,
    /// For the certificate's positions. As much again may go to the layers that it leaves out.
    pub bytes: usize,
    pub stop: &'a (dyn Fn() -> bool + Sync),
    /// Hears the share of the certificate that is done.
    pub progress: &'a (dyn Fn(f64) + Sync),
}

/// A certificate that has passed.
pub(crate) struct Checked {
    pub conclusion: Conclusion,
    /// Those of the certificate with the opponent to move.
    pub positions: u64,
    /// Those whose proofs were found again.
    pub left_out: u64,
}

impl Certificate {
    pub fn verify(&self, means: &Means) -> Result<Checked> {
        let statement = &self.statement;
        let conclusion = statement.conclusion().context("its claims say nothing about the game's result")?;
        let network = Network::built_in(statement.position.variant());
        let run = Run {
            means,
            ground: self.ground(means.tables)?,
            prover: Prover::new(statement.rules, means.tables, &network, means.bytes / 2),
            choices: self.choices.iter().map(|choices| choices.iter().count() as u64).sum(),
            read: AtomicU64::new(0),
        };
        let mut checked = Checked { conclusion, positions: 0, left_out: 0 };
        for (&claim, choices) in statement.claims.iter().zip(&self.choices) {
            with_board!(super::board_of(statement, claim)?, it => run.claim(*it, claim, choices, &mut checked))?;
        }
        Ok(checked)
    }

    fn ground<'a>(&self, tables: Option<&'a Tables>) -> Result<Ground<'a>> {
        let (reach, pieces, rules) = (self.reach, self.haven_pieces, self.statement.rules);
        let variant = self.statement.position.variant().spec().variant;
        let havens = tables
            .filter(|_| with_variant!(variant, B => Tables::suit::<B>(rules)))
            .and_then(|tables| tables.havens(variant, reach))
            .filter(|havens| havens.pieces >= pieces);
        ensure!(
            pieces == 0 || havens.is_some(),
            "the proof needs the havens of `shashki tables build --variant {variant} --pieces {reach} --havens {pieces}`"
        );
        Ok(Ground { rules, tables, reach, havens: havens.map(|havens| (havens, pieces)) })
    }
}

struct Run<'a> {
    means: &'a Means<'a>,
    ground: Ground<'a>,
    prover: Prover<'a>,
    choices: u64,
    read: AtomicU64,
}

impl Run<'_> {
    fn claim<B: Board>(
        &self,
        start: B,
        claim: Claim,
        choices: &Choices,
        checked: &mut Checked,
    ) -> Result<()> {
        let lower = || Checker::new(ground_of(&self.prover), claim);
        let mut lower: Vec<_> = std::iter::repeat_with(lower).take(rayon::current_num_threads()).collect();
        let (mut checker, mut choices, mut left_out) =
            (Checker::new(self.ground, claim), choices.iter(), Vec::new());
        checker.check(start, &mut |checker, board, _| {
            ensure!(!(self.means.stop)(), "the check was stopped");
            ensure!(checker.bytes() <= self.means.bytes, "its positions need more memory than is allowed");
            let choice = choices.next().with_context(|| format!("its moves run out in {}", fen(board)))?;
            if left_out.len() == BATCH {
                self.find_again(&mut left_out, &mut lower)?;
            }
            match choice {
                Some(_) => self.count(1),
                None => {
                    left_out.push(*board);
                    checked.left_out += 1;
                }
            }
            Ok(choice)
        })?;
        ensure!(choices.next().is_none(), "it has more moves for {} than its proof uses", claim.side);
        checked.positions += checker.positions() as u64;
        self.find_again(&mut left_out, &mut lower)
    }

    fn count(&self, choices: usize) {
        let before = self.read.fetch_add(choices as u64, Relaxed);
        if choices > 1 || before.is_multiple_of(1 << 12) {
            (self.means.progress)(before as f64 / self.choices as f64);
        }
    }

    /// Checks and takes off each position that is left out. The prover only suggests the moves.
    fn find_again<B: Board>(&self, left_out: &mut Vec<B>, checkers: &mut [Checker<B>]) -> Result<()> {
        let (next, room) = (AtomicUsize::new(0), self.means.bytes / 2 / checkers.len());
        let runs: Vec<_> = left_out.chunks(RUN).collect();
        let work = |checker: &mut Checker<B>| -> Result<()> {
            let mut strategy = Strategy::new(&self.prover);
            let mut guide = |checker: &mut Checker<B>, board: &B, options: &[B]| {
                ensure!(!(self.means.stop)(), "the check was stopped");
                if checker.bytes() > room {
                    checker.forget();
                    ensure!(
                        checker.bytes() <= room / 2,
                        "what it leaves out needs more memory than is allowed"
                    );
                }
                holding_move(&mut strategy, checker, board, options, self.means.stop).map(Some)
            };
            while let Some(run) = runs.get(next.fetch_add(1, Relaxed)) {
                let checked = run.iter().try_for_each(|&board| checker.check(board, &mut guide));
                checked.inspect_err(|_| next.store(runs.len(), Relaxed))?;
                self.count(run.len());
            }
            Ok(())
        };
        checkers.par_iter_mut().try_for_each(work)?;
        left_out.clear();
        Ok(())
    }
}
