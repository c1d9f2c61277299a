//! The result of a match, for people and for scripts.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use crate::arena::{Model, Pairing, Sprt, Standings, Totals};

pub(super) fn print(standings: &Standings, as_json: bool) -> io::Result<()> {
    let mut out = io::stdout().lock();
    if as_json {
        return writeln!(out, "{}", to_json(standings));
    }
    for (players, results) in &standings.pairings {
        let [first, second] = players.map(|player| &standings.engines[player].name);
        let Pairing { wins, draws, losses, pairs, .. } = results;
        writeln!(out, "{first} against {second}: {wins} wins, {draws} draws, {losses} losses")?;
        writeln!(out, "  {}, pairs {pairs:?}", elo(results))?;
    }
    write_table(&mut out, standings)?;
    if standings.repeated_games > 0 {
        writeln!(out, "\n{}", repeats(standings))?;
    }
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

fn repeats(standings: &Standings) -> String {
    format!(
        "Repeated games: {} of {} repeat an earlier game move for move; give more openings.\n\
         The pairs, the Elo and any SPRT count a repeated pair once.",
        standings.repeated_games, standings.games
    )
}

fn elo(results: &Pairing) -> String {
    let known =
        results.elo().map(|elo| format!("Elo {:+.1} (95%: {:+.1} to {:+.1})", elo.value, elo.low, elo.high));
    known.unwrap_or_else(|| "Elo unknown".into())
}

fn llr(test: &Sprt, standings: &Standings) -> String {
    let ((lower, upper), llr) = (test.bounds(), test.llr(&standings.first().pairs));
    let unit = if test.model == Model::Normalized { " in normalized Elo" } else { "" };
    format!("LLR {llr:.2} ({lower:.2}, {upper:.2}) for [{}, {}]{unit}", test.elo0, test.elo1)
}

/// A tournament's table also has each engine's rank, and its Elo against the opponents that it met.
fn write_table(out: &mut impl Write, standings: &Standings) -> io::Result<()> {
    let engines = &standings.engines;
    let width = engines.iter().map(|engine| engine.name.chars().count()).fold(6, usize::max);
    writeln!(out)?;
    let mut row = |name: &str, [rank, elo, low, high]: [String; 4], cells: [String; 6], forfeits: &str| {
        let cells: String = cells.iter().map(|cell| format!(" {cell:>9}")).collect();
        if engines.len() > 2 {
            writeln!(out, "{rank:>4}  {name:width$} {elo:>8} {low:>8} {high:>8}{cells}  {forfeits}")
        } else {
            writeln!(out, "{name:width$}{cells}  {forfeits}")
        }
    };
    row(
        "engine",
        ["rank", "Elo", "95% from", "to"].map(String::from),
        ["games", "score %", "time s", "moves", "depth", "nps"].map(String::from),
        "forfeits",
    )?;
    let mut ranked: Vec<_> = engines.iter().collect();
    ranked.sort_by_key(|engine| standings.rank(engine));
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
        let [elo, low, high] = results.elo().map_or(["-"; 3].map(String::from), |elo| {
            [elo.value, elo.low, elo.high].map(|value| format!("{value:+.1}"))
        });
        let standing = [standings.rank(engine).to_string(), elo, low, high];
        row(name, standing, cells, &if forfeits.is_empty() { "none".into() } else { forfeits.join(", ") })?;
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
            "model": test.model.name(),
        })
    });
    let rest = json!({
        "total_games": standings.games,
        "repeated_games": standings.repeated_games,
        "sprt": sprt,
        "engines": standings.engines.iter().map(|engine| engine_json(engine, standings.rank(engine))).collect::<Vec<_>>(),
        "pairings": pairings.collect::<Vec<_>>(),
    });
    with_results(standings.first(), rest)
}

fn engine_json(engine: &Totals, rank: usize) -> Value {
    let effort = &engine.effort;
    let fields = json!({
        "name": engine.name,
        "rank": rank,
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
