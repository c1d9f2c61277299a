//! `shashki solve --holder` and `--store`: long proofs that a side does not lose.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use serde_json::{Value, json};

use super::{Args, Format, Gauge, NO_CERTIFICATE};
use crate::cli::batch::{Answer, Task};
use crate::cli::columns::printable;
use crate::cli::common::{Outcome, Usage, note};
use crate::cli::endings::Endings;
use crate::cli::filter::colour;
use crate::rules::{Color, Game};
use crate::study::certificate::Conclusion;
use crate::study::{Campaign, Front, Store};
use crate::support::files::Output;

/// A run that is killed loses at most this much.
const SAVE_INTERVAL: Duration = Duration::from_secs(20);
/// The nodes between two looks at the progress: under a second.
const ROUND: u64 = 1_000_000;
/// The store gets this share of the memory.
const STORE_SHARE: usize = 8;
const MAX_JOBS: u64 = 1_000_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Long proofs")]
pub(super) struct CampaignArgs {
    /// Prove only that this side does not lose: white or black
    #[arg(long, value_name = "SIDE", value_parser = colour)]
    holder: Option<Color>,
    /// Keep the work on a draw in this file, and go on from it; there is then no usual limit on time
    #[arg(long, value_name = "FILE")]
    pub store: Option<PathBuf>,
    /// List at least N open positions that the proof needs, to be proved elsewhere
    #[arg(long, value_name = "N", requires = "holder", conflicts_with_all = ["batch", "certificate", "nodes"], value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_JOBS))]
    jobs: Option<usize>,
    /// Add what these stores know to --store, and do nothing else
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "store", conflicts_with_all = ["batch", "certificate", "jobs"])]
    merge: Vec<PathBuf>,
    /// Merge at most N positions of each store: those that took the most work
    #[arg(long, value_name = "N", requires = "merge")]
    top: Option<u64>,
}

impl CampaignArgs {
    pub fn is_wanted(&self) -> bool {
        self.holder.is_some() || self.store.is_some()
    }
}

pub(super) fn run(args: &Args, game: &Game, endings: &Endings, output: Option<&Output>) -> Outcome {
    let CampaignArgs { holder, store, jobs, merge, top } = &args.campaign;
    if args.format() == Format::Pdn {
        return Err(Usage("--holder and --store print text or JSON, not PDN".into()).into());
    } else if game.variant().is_doubled() {
        return Err(
            Usage("--holder and --store take one board: give each as a Russian position".into()).into()
        );
    }
    let store_bytes = if store.is_some() { args.bytes() / STORE_SHARE } else { 0 };
    let mut store = store
        .as_ref()
        .map(|path| Store::open(path, game.variant(), game.rules(), store_bytes))
        .transpose()?;
    if let Some(store) = store.take_if(|_| !merge.is_empty()) {
        for path in merge {
            let count = store.merge(path, *top, store_bytes)?;
            note(format_args!("{}: {count} positions merged", path.display()));
        }
        return store.compact().map(|()| ExitCode::SUCCESS);
    }
    let tables = endings.for_game(game);
    Campaign::run(game, tables.as_ref(), store.as_ref(), args.bytes() - store_bytes, |campaign| {
        if let (Some(count), Some(holder)) = (*jobs, *holder) {
            list_jobs(args, campaign, holder, count)
        } else if let Some(path) = &args.batch.batch {
            args.batch(1).run(path, |task| answer(args, campaign, task))
        } else {
            prove_one(args, campaign, game, output)
        }
    })
}

fn list_jobs(args: &Args, campaign: &Campaign, holder: Color, count: usize) -> Outcome {
    let (jobs, mut out) = (campaign.jobs(holder, count, &args.stop(args.time))?, io::stdout().lock());
    for (position, size) in &jobs {
        match args.format() {
            Format::Json => writeln!(out, "{}", json!({ "fen": position.to_string(), "size": size }))?,
            _ => writeln!(out, "{position}")?,
        }
    }
    if jobs.is_empty() {
        note("No jobs are open. Leave out --jobs to see the result.");
    }
    Ok(ExitCode::SUCCESS)
}

fn prove_one(args: &Args, campaign: &Campaign, game: &Game, output: Option<&Output>) -> Outcome {
    let report = Report::of(args, campaign, game)?;
    match args.format() {
        Format::Json => writeln!(io::stdout(), "{}", report.to_json(game))?,
        _ => write!(io::stdout(), "{}", report.in_full(game))?,
    }
    match (output, report.sides(true)) {
        (None, _) => {}
        (Some(_), holders) if holders.is_empty() => anyhow::bail!(NO_CERTIFICATE),
        (Some(output), holders) => output.write(&campaign.certify(&holders, &args.stop(None))?.to_bytes())?,
    }
    Ok(ExitCode::SUCCESS)
}

fn answer(args: &Args, campaign: &Campaign, task: &Task) -> Result<Answer> {
    let (report, game) = (Report::of(args, campaign, &task.game)?, &task.game);
    let name = if task.name.is_empty() { game.position().to_string() } else { printable(&task.name) };
    let text = match args.format() {
        Format::Json => task.labelled(report.to_json(game), None),
        _ => format!("{name}: {} ({:.2} s)\n", report.verdict(game), report.time.as_secs_f64()),
    };
    Ok(Answer { text, solved: None })
}

struct Report {
    fronts: Vec<(Color, Front)>,
    time: Duration,
}

impl Report {
    /// Works on one side after the other.
    fn of(args: &Args, campaign: &Campaign, game: &Game) -> Result<Report> {
        let (started, stop) = (Instant::now(), args.stop(args.time()));
        let mut report = Report { fronts: Vec::new(), time: Duration::ZERO };
        for holder in args.campaign.holder.map_or(vec![Color::White, Color::Black], |side| vec![side]) {
            if report.sides(false).is_empty() {
                let mut front = campaign.front(game, holder)?;
                let nodes = args.nodes.unwrap_or(u64::MAX).saturating_sub(report.nodes());
                advance(campaign, &mut front, &Gauge::new(holder.to_string()), nodes, args.threads(), &stop)?;
                report.fronts.push((holder, front));
            }
        }
        Ok(Report { time: started.elapsed(), ..report })
    }

    fn nodes(&self) -> u64 {
        self.fronts.iter().map(|(_, front)| front.attempt.nodes()).sum()
    }

    /// Those that are proved to hold, or to lose.
    fn sides(&self, hold: bool) -> Vec<Color> {
        self.fronts.iter().filter(|(_, front)| front.attempt.answer() == Some(hold)).map(|it| it.0).collect()
    }

    fn verdict(&self, game: &Game) -> &'static str {
        let conclusion = match (&self.sides(false)[..], &self.sides(true)[..]) {
            ([loser, ..], _) => Conclusion::Wins(!*loser),
            (_, [holder]) => Conclusion::DoesNotLose(*holder),
            (_, []) => return "unknown",
            _ => Conclusion::Draw,
        };
        conclusion.verdict(game.position().side())
    }

    fn to_json(&self, game: &Game) -> Value {
        let claim = |(holder, front): &(Color, Front)| {
            let (holder, attempt) = (holder.to_string().to_lowercase(), &front.attempt);
            json!({ "holder": holder, "holds": attempt.answer(), "nodes": attempt.nodes(), "done": front.share_done() })
        };
        json!({
            "variant": game.variant().name(),
            "fen": game.position().to_string(),
            "verdict": self.verdict(game),
            "claims": self.fronts.iter().map(claim).collect::<Value>(),
            "nodes": self.nodes(),
            "time_ms": self.time.as_millis() as u64,
        })
    }

    fn in_full(&self, game: &Game) -> String {
        let claim = |(holder, front): &(Color, Front)| match front.attempt.answer() {
            Some(true) => format!("It is proved that {holder} does not lose, move counts aside.\n"),
            Some(false) => format!("It is proved that {holder} loses, move counts aside.\n"),
            None if front.attempt.is_full() => {
                format!("The proof for {holder} needs more memory (--memory).\n")
            }
            None => {
                format!("Nothing is proved for {holder}; about {:.3}% is done.\n", 100.0 * front.share_done())
            }
        };
        let (claims, seconds): (String, _) =
            (self.fronts.iter().map(claim).collect(), self.time.as_secs_f64());
        let (position, verdict) = (game.position(), self.verdict(game));
        format!("Fen: {position}\nVerdict: {verdict}.\n{claims}\n{} nodes in {seconds:.2} s.\n", self.nodes())
    }
}

/// Works on a claim until it is settled or a limit is met, and saves as it goes.
fn advance(
    campaign: &Campaign,
    front: &mut Front,
    gauge: &Gauge,
    nodes: u64,
    threads: usize,
    stop: &dyn Fn() -> bool,
) -> Result<()> {
    let mut saved = Instant::now();
    loop {
        let left = nodes.saturating_sub(front.attempt.nodes()).div_ceil(threads as u64);
        campaign.work(front, left.min(ROUND), threads, stop);
        let attempt = &front.attempt;
        if attempt.answer().is_some() || attempt.is_full() || attempt.nodes() >= nodes || stop() {
            return campaign.save(front);
        } else if saved.elapsed() >= SAVE_INTERVAL {
            campaign.save(front)?;
            saved = Instant::now();
        }
        gauge.show(front.share_done(), attempt.share_done(0));
    }
}
