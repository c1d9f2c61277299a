//! Writes a certificate by guiding the checker through the proof, so what is written has passed it.

use anyhow::{Context, Result, ensure};

use super::check::{Checker, Ground, fen};
use super::file::{Certificate, Choices};
use super::statement::{Claim, Statement};
use crate::rules::{Board, with_board};
use crate::study::prover::{Key, Prover, Strategy};

/// Where the moves come from.
pub(in crate::study) struct Source<'a> {
    pub prover: &'a Prover<'a>,
    /// The winner's move on a board, from position to position. The keys name the winner as the holder.
    pub winning: &'a dyn Fn(usize, Key) -> Option<Key>,
    /// Once the positions take this many bytes, the rest of a draw is left out.
    pub room: usize,
    pub stop: &'a dyn Fn() -> bool,
}

impl Source<'_> {
    pub fn certify(&self, statement: Statement) -> Result<Certificate> {
        let choices =
            |&claim: &Claim| with_board!(super::board_of(&statement, claim)?, it => self.choices(*it, claim));
        let choices = statement.claims.iter().map(choices).collect::<Result<_>>()?;
        let havens = self.prover.havens().filter(|_| statement.claims.iter().any(|claim| !claim.wins));
        let (reach, haven_pieces) = (self.prover.reach(), havens.map_or(0, |havens| havens.pieces));
        Ok(Certificate { statement, reach, haven_pieces, choices })
    }

    fn choices<B: Board>(&self, start: B, claim: Claim) -> Result<Choices> {
        let (mut choices, mut strategy) = (Choices::default(), Strategy::new(self.prover));
        Checker::new(ground_of(self.prover), claim).check(start, &mut |checker, board, options| {
            ensure!(!(self.stop)(), "it was stopped");
            let key = Key::of(board, claim.side);
            let choice = if claim.wins {
                let next = (self.winning)(claim.board, key);
                let place = options.iter().position(|option| Some(Key::of(option, claim.side)) == next);
                Some(place.with_context(|| format!("no winning move is known in {}", fen(board)))?)
            } else if checker.bytes() > self.room || self.prover.is_lower_layer(key) {
                ending_move(self.prover, checker, options)
            } else {
                Some(holding_move(&mut strategy, checker, board, options, self.stop)?)
            };
            choices.push(choice);
            Ok(choice)
        })?;
        Ok(choices)
    }
}

pub(super) fn ground_of<'a>(prover: &Prover<'a>) -> Ground<'a> {
    let havens = prover.havens().map(|havens| (havens, havens.pieces));
    Ground { rules: prover.rules(), tables: prover.tables(), reach: prover.reach(), havens }
}

/// A move that holds and adds nothing to the proof.
fn ending_move<B: Board>(prover: &Prover, checker: &Checker<B>, options: &[B]) -> Option<usize> {
    let is_known = |next: &B| checker.has_seen(next) || checker.is_haven(next);
    let holds = |next: &B| prover.winner(next).map_or_else(|| is_known(next), |it| it != Some(next.side()));
    options.iter().position(holds)
}

pub(super) fn holding_move<B: Board>(
    strategy: &mut Strategy<B>,
    checker: &Checker<B>,
    board: &B,
    options: &[B],
    stop: &dyn Fn() -> bool,
) -> Result<usize> {
    let place = ending_move(strategy.prover, checker, options)
        .or_else(|| strategy.holding(board, options, u64::MAX, stop));
    ensure!(place.is_some() || !stop(), "it was stopped");
    place.with_context(|| format!("no move was found that holds for {} in {}", board.side(), fen(board)))
}
