//! Proofs as files that anyone can check. `docs/proofs.md` describes them.
//!
//! A sceptic needs to read [`check`], which shares nothing with the solver or the prover but the rules
//! and the tables; [`statement`], which adds the claims up; and [`verify`], which runs the one on the other.

mod check;
mod file;
mod statement;
mod verify;
mod write;

use anyhow::{Context, Result};

use crate::rules::AnyBoard;
pub(crate) use file::Certificate;
pub(crate) use statement::{Claim, Conclusion, Statement};
pub(crate) use verify::Means;
pub(super) use write::Source;

fn board_of(statement: &Statement, claim: Claim) -> Result<&AnyBoard> {
    let found = statement.position.boards().find(|&(board, _)| board == claim.board);
    Ok(found.context("it makes a claim about a board that is not there")?.1)
}
