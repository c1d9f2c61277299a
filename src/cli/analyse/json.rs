//! An analysis as JSON. `docs/study.md` lists the fields.

use serde_json::{Value, json};

use super::doubt::count_in_doubt;
use crate::cli::book::moves::{score_json, verdict_name};
use crate::protocol::outcome_json;
use crate::rules::Game;
use crate::search::{Line, Report};
use crate::study::lines::names;
use crate::tables::{Tables, Wdl};

pub(super) fn line(line: &Line) -> Value {
    json!({
        "score": score_json(line.verdict),
        "verdict": verdict_name(line.likely_result()),
        "result": line.result.map(|result| result.to_string()),
        "wdl": line.chances,
        "pressure": line.pressure,
        "pv": names(&line.moves),
    })
}

pub(super) fn analysis(game: &Game, report: &Report, tables: Option<&Tables>) -> Value {
    let numbered = |(own, place): (&Line, usize)| {
        let mut object = line(own);
        (object["multipv"], object["depth"]) = (place.into(), report.depth.into());
        object
    };
    let (best, ended) = (report.lines.first(), game.outcome().map(|it| Wdl::of(it, game.position().side())));
    let values = tables.and_then(|tables| tables.move_values(game)).unwrap_or_default().into_iter();
    let mut object = json!({
        "variant": game.variant().name(),
        "fen": game.position().to_string(),
        "bestmove": report.best_move().map(|mv| mv.to_string()),
        "verdict": verdict_name(ended.or(best.and_then(Line::likely_result))),
        "result": ended.or(best.and_then(|line| line.result)).map(|result| result.to_string()),
        "depth": report.depth,
        "nodes": report.nodes,
        "time_ms": report.elapsed.as_millis() as u64,
        "lines": report.lines.iter().zip(1..).map(numbered).collect::<Value>(),
        "tables": values.map(|(mv, value)| json!({ "move": mv.to_string(), "value": value.to_string() })).collect::<Value>(),
    });
    if let Some(outcome) = game.outcome() {
        object["outcome"] = outcome_json(outcome);
    }
    if let Some(count) = count_in_doubt(game, report, tables) {
        object["doubt"] = json!({ "code": count.code(), "reason": count.to_string() });
    }
    object
}
