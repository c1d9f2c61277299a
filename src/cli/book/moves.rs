//! A position's book moves as a table and as JSON. `docs/books.md` lists the fields.

use serde_json::{Value, json};

use crate::book::value::shown;
use crate::book::{BookMove, Known};
use crate::search::Verdict;
use crate::tables::Wdl;

/// The columns of [`table`] that hold text.
pub(in crate::cli) const TEXT_COLUMNS: usize = 2;

pub(in crate::cli) fn verdict_name(result: Option<Wdl>) -> String {
    result.map_or_else(|| "unclear".to_owned(), |result| result.to_string())
}

pub(in crate::cli) fn verdict_word(result: Option<Wdl>) -> &'static str {
    match result {
        Some(Wdl::Win) => "wins",
        Some(Wdl::Draw) => "holds",
        Some(Wdl::Loss) => "loses",
        None => "unclear",
    }
}

pub(in crate::cli) fn score_json(score: Verdict) -> Value {
    match score {
        Verdict::Hundredths(value) => json!({ "cp": value }),
        Verdict::Ends(plies) => json!({ "mate": Verdict::moves_to_end(plies) }),
    }
}

/// A natural move that loses, where another does not.
pub(super) fn is_trap(known: &Known, entry: &BookMove) -> bool {
    entry.natural && entry.verdict == Some(Wdl::Loss) && known.moves[0].verdict != Some(Wdl::Loss)
}

pub(super) fn score_text(entry: &BookMove) -> String {
    entry.shown_score().map(|score| score.to_string()).unwrap_or_default()
}

/// Such as `holds` or `loses, a trap, proved`.
pub(super) fn verdict_text(known: &Known, entry: &BookMove) -> String {
    let words = [
        (known.grade.is_some(), verdict_word(entry.verdict)),
        (is_trap(known, entry), "a trap"),
        (entry.proved, "proved"),
    ];
    words.into_iter().filter_map(|(applies, word)| applies.then_some(word)).collect::<Vec<_>>().join(", ")
}

/// With its headings.
pub(in crate::cli) fn table(known: &Known) -> Vec<Vec<String>> {
    let row = |entry: &BookMove| {
        let is_set = entry.verdict != Some(Wdl::Loss) && entry.verdict != Some(Wdl::Win);
        let difficulty = entry.difficulty.filter(|_| is_set).map(|it| it.to_string()).unwrap_or_default();
        vec![entry.mv.to_string(), verdict_text(known, entry), score_text(entry), difficulty]
    };
    let headings = ["move", "verdict", "score", "reply's difficulty"].map(str::to_owned).to_vec();
    [headings].into_iter().chain(known.moves.iter().map(row)).collect()
}

pub(super) fn move_json(known: &Known, entry: &BookMove) -> Value {
    json!({
        "move": entry.mv.to_string(),
        "verdict": verdict_name(entry.verdict),
        "score": entry.shown_score().map(score_json),
        "proved": entry.proved,
        "natural": entry.natural,
        "trap": is_trap(known, entry),
        "difficulty": entry.difficulty,
        "weight": entry.weight,
    })
}

pub(in crate::cli) fn json(known: &Known) -> Value {
    let value = known.grade.map(|grade| grade.value);
    json!({
        "verdict": verdict_name(value.and_then(|value| value.verdict())),
        "score": value.map(|value| score_json(shown(value.score.into()))),
        "proved": value.is_some_and(|value| value.is_proved()),
        "moves": known.moves.iter().map(|entry| move_json(known, entry)).collect::<Value>(),
    })
}
