//! `shashki solve --check`.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Context;
use serde_json::json;

use super::{Args, Format, Gauge};
use crate::cli::common::{Outcome, thread_pool};
use crate::rules::{Color, Game};
use crate::study::certificate::{Certificate, Means, Statement};
use crate::support::interrupt;

pub(super) fn run(args: &Args, path: &Path) -> Outcome {
    let certificate = Certificate::load(path)?;
    let Statement { position, rules, lead, .. } = certificate.statement;
    let endings = args.tables.open()?;
    let tables = endings.for_game(&Game::new(position, rules));
    let (interrupted, gauge) = (interrupt::catch(), Gauge::new("Checking".into()));
    let means = Means {
        tables: tables.as_deref(),
        bytes: args.bytes(),
        stop: &|| interrupted.load(Relaxed),
        progress: &|share| gauge.show(share, share),
    };
    let checked = thread_pool(args.threads)?.install(|| certificate.verify(&means));
    drop(gauge);
    endings.report_damage();
    let checked = checked.with_context(|| format!("{} has not passed", path.display()))?;
    let (verdict, mut out) = (checked.conclusion.verdict(position.side()), io::stdout().lock());
    if args.format() == Format::Json {
        let object = json!({
            "variant": position.variant().name(),
            "fen": position.to_string(),
            "last_piece_loses": rules.last_piece_loses,
            "lead": lead,
            "verdict": verdict,
            "table_pieces": certificate.reach,
            "haven_pieces": certificate.haven_pieces,
            "positions": checked.positions,
            "left_out": checked.left_out,
        });
        writeln!(out, "{object}")?;
        return Ok(ExitCode::SUCCESS);
    }
    writeln!(out, "Fen: {position}")?;
    write!(out, "Game: {}", position.variant())?;
    if rules.last_piece_loses {
        write!(out, ", where a side with one piece has lost")?;
    }
    if lead != 0 {
        let leader = if lead > 0 { Color::White } else { Color::Black };
        write!(out, ", where {leader} leads by {} on the boards that are over", lead.abs())?;
    }
    writeln!(out, "\nVerdict: {verdict}. It is checked that {}, move counts aside.", checked.conclusion)?;
    let ends = match (certificate.reach, certificate.haven_pieces) {
        (0, _) => "the rules alone".to_owned(),
        (pieces, 0) => format!("the rules and the tables of up to {pieces} pieces"),
        (pieces, more) => {
            format!("the rules, the tables of up to {pieces} pieces and their havens of up to {more}")
        }
    };
    writeln!(out, "{} positions were checked by {ends}.", checked.positions)?;
    if checked.left_out > 0 {
        writeln!(out, "Below {} more, the proofs were found again and checked too.", checked.left_out)?;
    }
    Ok(ExitCode::SUCCESS)
}
