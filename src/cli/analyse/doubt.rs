//! The move count that puts a result of the tables in doubt.

use crate::rules::{Game, Reason};
use crate::search::Report;
use crate::tables::Tables;

/// Nothing unless the tables hold the position and cannot make its best line's result certain.
pub(super) fn count_in_doubt(game: &Game, report: &Report, tables: Option<&Tables>) -> Option<Reason> {
    let best = report.lines.first().filter(|line| line.result.is_none())?;
    tables?.result(game.position()).and_then(|_| tables?.count_in_doubt(game, &best.moves[0]))
}
