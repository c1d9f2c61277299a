//! What the page asks beside the engine protocol: PDN, reviews and the study tools.

mod files;
mod study;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

use anyhow::{Result, anyhow};

use crate::tables::Tables;

/// Why a request of the board's page has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BoardError(String);

/// Answers a request of the board's page, for a back end other than `shashki gui`.
///
/// `name` is a route of that command's server, with its query. The requests serve the page of the same
/// version, and may change with it.
///
/// ```
/// let listing = shashki::answer_board("pdn/list?russian", b"[White \"Sokov\"] 1. cd4 *")?;
/// assert!(listing.contains(r#""white":"Sokov""#));
/// # Ok::<(), shashki::BoardError>(())
/// ```
pub fn answer_board(name: &str, body: &[u8]) -> Result<String, BoardError> {
    answer(name, body, Some(&Arc::new(Tables::built_in())), &|| false)
}

/// Long work asks `stop` now and then whether anyone still waits for it.
pub(super) fn answer(
    name: &str,
    body: &[u8],
    tables: Option<&Arc<Tables>>,
    stop: &dyn Fn() -> bool,
) -> Result<String, BoardError> {
    let (route, query) = name.split_once('?').unwrap_or((name, ""));
    let variant = || if query.is_empty() { "russian" } else { query }.parse();
    let work = || match route {
        "pdn/list" => files::list(body, variant()?),
        "pdn/read" => files::read(body, variant()?),
        "pdn/write" => Ok(tree::read_record(body)?.to_string()),
        "review" => study::review(tree::read_record(body)?, query, tables, stop),
        "solve" => study::solve(&tree::read_record(body)?, tables, stop),
        "explore" => study::explore(body, stop),
        _ => Err(anyhow!("there is no request {route:?}")),
    };
    work().map_err(|error| BoardError(error.to_string()))
}
