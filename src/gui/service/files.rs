//! The games of a file. Each is written out as soon as it is read, so only one is ever in memory.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::tree::GameTree;
use crate::notation::list::Positions;
use crate::notation::pdn::{Reader, Record};
use crate::rules::Variant;
use crate::study::known_tag;

const MAX_TREES: usize = 2000;
const MAX_LISTED: usize = 100_000;
/// Further bad games are only counted.
const MAX_ERRORS: usize = 2000;

/// A game and whether its variant was assumed, or why it cannot be read.
type Found = Result<(Record, bool), String>;

/// Whole trees, for a few games.
pub(super) fn read(file: &[u8], default: Variant) -> Result<String> {
    games_as(pdn_games(file, default), MAX_TREES, GameTree::of)
}

/// What a list shows of each game, and its clean PDN to open it from.
pub(super) fn list(file: &[u8], default: Variant) -> Result<String> {
    let first = Positions::new(file, default).next();
    if first.is_some_and(|entry| entry.game.is_none() && entry.record.is_ok()) {
        games_as(positions(file, default), MAX_LISTED, row)
    } else {
        games_as(pdn_games(file, default), MAX_LISTED, row)
    }
}

fn pdn_games(file: &[u8], default: Variant) -> impl Iterator<Item = Found> {
    let mut reader = Reader::new(file, default);
    std::iter::from_fn(move || {
        let game = reader.next()?.map_err(|error| error.to_string());
        Some(game.map(|record| (record, reader.assumed_variant())))
    })
}

/// A list of FENs, each as a game without moves.
fn positions(file: &[u8], variant: Variant) -> impl Iterator<Item = Found> {
    Positions::new(file, variant).map(|entry| {
        let mut record = entry.record.map_err(|error| error.to_string())?;
        record.tags.extend((!entry.name.is_empty()).then(|| ("Event".to_owned(), entry.name)));
        Ok((record, true))
    })
}

fn row(record: Record) -> Value {
    let tag = |name| known_tag(&record, name).unwrap_or_default();
    json!({
        "white": tag("White"),
        "black": tag("Black"),
        "event": tag("Event"),
        "date": tag("Date"),
        "result": record.result.to_string(),
        "variant": record.start.variant().name(),
        "plies": record.main.nodes.len(),
        "pdn": record.to_string(),
    })
}

/// Beside `games` come `errors`, the number that `failed`, and whether a variant was `assumed` for any.
fn games_as<T: Serialize>(
    games: impl Iterator<Item = Found>,
    most: usize,
    form: impl Fn(Record) -> T,
) -> Result<String> {
    let mut out = br#"{"games":["#.to_vec();
    let (mut errors, mut read, mut failed, mut assumed) = (Vec::new(), 0, 0, false);
    for game in games {
        if read + failed == most {
            errors.insert(0, format!("only the first {most} games are listed"));
            break;
        }
        match game {
            Ok((record, unnamed)) => {
                out.extend((read > 0).then_some(b','));
                serde_json::to_writer(&mut out, &form(record))?;
                read += 1;
                assumed |= unnamed;
            }
            Err(error) => {
                errors.extend((failed < MAX_ERRORS).then_some(error));
                failed += 1;
            }
        }
    }
    out.extend(format!(r#"],"errors":{},"failed":{failed},"assumed":{assumed}}}"#, json!(errors)).bytes());
    Ok(String::from_utf8(out)?)
}
