//! The games of a file. Each is written out as soon as it is read, so only one is ever in memory.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::tree::{GameTree, set_up};
use crate::notation::list::Positions;
use crate::notation::pdn::{Encoding, Reader, Record};
use crate::rules::Variant;
use crate::study::known_tag;
use crate::support::message::{Argument, Message, message};

const MAX_TREES: usize = 2000;
const MAX_LISTED: usize = 100_000;
/// Further bad games are only counted.
const MAX_ERRORS: usize = 2000;

/// A game and whether its variant was assumed, or why it cannot be read.
type Found = Result<(Record, bool), Message>;
/// The encoding that was guessed for a file, once it is read.
type Detected = Arc<OnceLock<Encoding>>;

/// Whole trees, for a few games.
pub(super) fn read(file: &[u8], default: Variant) -> Result<String> {
    let detected = Detected::default();
    games_as(pdn_games(file, default, &detected), MAX_TREES, &detected, GameTree::of)
}

/// What a list shows of each game, and its clean PDN to open it from.
pub(in crate::gui) fn list(file: &[u8], default: Variant) -> Result<String> {
    let detected = Detected::default();
    let first = Positions::new(file, default).next();
    if first.is_some_and(|entry| entry.game.is_none() && entry.record.is_ok()) {
        games_as(positions(file, default, &detected), MAX_LISTED, &detected, listed)
    } else {
        games_as(pdn_games(file, default, &detected), MAX_LISTED, &detected, listed)
    }
}

fn noting(detected: &Detected) -> impl Fn(Encoding) + Send + Sync + use<> {
    let detected = detected.clone();
    move |encoding| _ = detected.set(encoding)
}

fn pdn_games(file: &[u8], default: Variant, detected: &Detected) -> impl Iterator<Item = Found> {
    let mut reader = Reader::new(file, default).on_detection(noting(detected));
    std::iter::from_fn(move || {
        let game = reader.next()?.map_err(|error| error.message());
        Some(game.map(|record| (record, reader.assumed_variant())))
    })
}

/// A list of FENs, each as a game without moves.
fn positions(file: &[u8], variant: Variant, detected: &Detected) -> impl Iterator<Item = Found> {
    Positions::new(file, variant).on_detection(noting(detected)).map(|entry| {
        let mut record = entry.record.map_err(|error| error.message())?;
        record.tags.extend((!entry.name.is_empty()).then(|| ("Event".to_owned(), entry.name)));
        Ok((record, true))
    })
}

/// What a list shows of a game. It has a `fen` if it starts from a set-up position.
pub(in crate::gui) fn row(record: &Record) -> Value {
    let tag = |name| known_tag(record, name).unwrap_or_default();
    json!({
        "white": tag("White"),
        "black": tag("Black"),
        "event": tag("Event"),
        "date": tag("Date"),
        "result": record.result.to_string(),
        "variant": record.start.variant().name(),
        "plies": record.main.nodes.len(),
        "fen": set_up(record).unwrap_or_default(),
    })
}

fn listed(record: Record) -> Value {
    let mut row = row(&record);
    row["pdn"] = record.to_string().into();
    row
}

/// Beside `games` come `errors`, the number that `failed`, whether a variant was `assumed` for any, and
/// the `encoding` if it was guessed.
fn games_as<T: Serialize>(
    games: impl Iterator<Item = Found>,
    most: usize,
    detected: &Detected,
    form: impl Fn(Record) -> T,
) -> Result<String> {
    let mut out = br#"{"games":["#.to_vec();
    let (mut errors, mut read, mut failed, mut assumed) = (Vec::new(), 0, 0, false);
    for game in games {
        if read + failed == most {
            errors.insert(0, message!("many_games", "only the first {} games are listed", most).to_json());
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
                errors.extend((failed < MAX_ERRORS).then(|| error.to_json()));
                failed += 1;
            }
        }
    }
    let (errors, encoding) = (json!(errors), json!(detected.get().map(Encoding::to_string)));
    out.extend(
        format!(r#"],"errors":{errors},"failed":{failed},"assumed":{assumed},"encoding":{encoding}}}"#)
            .bytes(),
    );
    Ok(String::from_utf8(out)?)
}
