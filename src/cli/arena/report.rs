//! The result of a match, for people and for scripts.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use crate::arena::{Pairing, Sprt, Standings, Totals};

pub(super) fn print(standings: &Standings, as_json: bool) -> io::Result<()> {
    let mut out = io::stdout().lock();
    if as_json {
        return writeln!(out, "{}", to_json(standings));
    }
    for (players, results) in &standings.pairings {
        let [first, second] = players.map(|player| &standings.engines[player].name);
        let Pairing { wins, draws, losses, pairs } = results;
        writeln!(out, "{first} against {second}: {wins} wins, {draws} draws, {losses} losses")?;
        writeln!(out, "  {}, pairs {pairs:?}", elo(results))?;
    }
    write_table(&mut out, &standings.engines)?;
    match standings.sprt {
        Some(test) => writeln!(out, "\n{}\nSPRT: {}", llr(&test, standings), standings.verdict.name()),
        None => Ok(()),
    }
}

/// The first engine's results on one line.
pub(super) fn brief(standings: &Standings) -> String {
    let first = standings.first();
    let test = standings.sprt.map_or(String::new(), |test| format!("  {}", llr(&test, standings)));
    format!("+{} ={} -{}  {}{test}", first.wins, first.draws, first.losses, elo(first))
}

fn elo(results: &Pairing) -> String {
    let known =
        results.elo().map(|elo| format!("Elo {:+.1} (95%: {:+.1} to {:+.1})", elo.value, elo.low, elo.high));
    known.unwrap_or_else(|| "Elo unknown".into())
}

fn llr(test: &Sprt, standings: &Standings) -> String {
    let ((lower, upper), llr) = (test.bounds(), test.llr(&standings.first().pairs));
    format!("LLR {llr:.2} ({lower:.2}, {upper:.2}) for [{}, {}]", test.elo0, test.elo1)
}

fn write_table(out: &mut impl Write, engines: &[Totals]) -> io::Result<()> {
    let width = engines.iter().map(|engine| engine.name.chars().count()).fold(6, usize::max);
    let mut row = |name: &str, cells: [String; 6], forfeits: &str| {
        let cells: String = cells.iter().map(|cell| format!(" {cell:>9}")).collect();
        writeln!(out, "{name:width$}{cells}  {forfeits}")
    };
    row(
        &format!("\n{:width$}", "engine"),
        ["games", "score %", "time s", "moves", "depth", "nps"].map(String::from),
        "forfeits",
    )?;
    let mut ranked: Vec<_> = engines.iter().collect();
    ranked.sort_by(|a, b| b.results.score().unwrap_or(0.0).total_cmp(&a.results.score().unwrap_or(0.0)));
    let number =
        |value: Option<f64>, digits: usize| value.map_or("-".into(), |value| format!("{value:.digits$}"));
    for engine @ Totals { name, results, effort, .. } in ranked {
        let cells = [
            results.games().to_string(),
            number(results.score().map(|score| 100.0 * score), 1),
            number(Some(effort.micros as f64 / 1e6), 2),
            effort.moves.to_string(),
            number(effort.depth.value(), 1),
            number(effort.nps.value(), 0),
        ];
        let forfeits = engine.forfeits().filter(|&(_, count)| count > 0);
        let forfeits: Vec<_> =
            forfeits.map(|(kind, count)| format!("{count} {}", kind.replace('_', " "))).collect();
        row(name, cells, &if forfeits.is_empty() { "none".into() } else { forfeits.join(", ") })?;
    }
    Ok(())
}

fn to_json(standings: &Standings) -> Value {
    let name = |player: usize| &standings.engines[player].name;
    let pairings = standings.pairings.iter().map(|(&[first, second], results)| {
        with_results(results, json!({ "first": name(first), "second": name(second) }))
    });
    let sprt = standings.sprt.map(|test| {
        let ((lower, upper), llr) = (test.bounds(), test.llr(&standings.first().pairs));
        json!({
            "verdict": standings.verdict.name(), "llr": llr, "lower": lower, "upper": upper,
            "elo0": test.elo0, "elo1": test.elo1, "alpha": test.alpha, "beta": test.beta,
        })
    });
    let rest = json!({
        "total_games": standings.games,
        "sprt": sprt,
        "engines": standings.engines.iter().map(engine_json).collect::<Vec<_>>(),
        "pairings": pairings.collect::<Vec<_>>(),
    });
    with_results(standings.first(), rest)
}

fn engine_json(engine: &Totals) -> Value {
    let effort = &engine.effort;
    let fields = json!({
        "name": engine.name,
        "seconds": effort.micros as f64 / 1e6,
        "moves": effort.moves,
        "depth": effort.depth.value(),
        "nps": effort.nps.value().map(|nps| nps.round() as u64),
        "overruns": effort.overruns,
        "forfeits": engine.forfeits().map(|(kind, count)| (kind.into(), count.into())).collect::<Map<_, _>>(),
    });
    with_results(&engine.results, fields)
}

/// Adds the fields that every kind of result has. An infinite Elo becomes `null`.
fn with_results(results: &Pairing, mut object: Value) -> Value {
    let elo = results.elo();
    for (key, value) in [
        ("games", json!(results.games())),
        ("wins", json!(results.wins)),
        ("draws", json!(results.draws)),
        ("losses", json!(results.losses)),
        ("score", json!(results.score())),
        ("pentanomial", json!(results.pairs)),
        ("elo", json!(elo.map(|elo| elo.value))),
        ("elo_low", json!(elo.map(|elo| elo.low))),
        ("elo_high", json!(elo.map(|elo| elo.high))),
    ] {
        object[key] = value;
    }
    object
}
