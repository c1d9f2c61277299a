//! `shashki tables build` and `shashki tables verify`.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, ensure};
use indicatif::{DecimalBytes, HumanCount};

use super::{variants_with_tables, with_tables};
use crate::cli::common::{Outcome, Usage, VariantArg, note, thread_count, thread_pool};
use crate::cli::endings::PRACTICAL_PIECES;
use crate::rules::Variant;
use crate::support::shard::Shard;
use crate::support::{memory, progress};
use crate::tables::stock::usual_folder;
use crate::tables::{Build, HavenJob, Job, MAX_PIECES, MOST_HAVEN_PIECES, Needs, Sample, Tally};

#[derive(clap::Args)]
struct Folder {
    /// The folder of the tables [default: the data folder's]
    #[arg(long, visible_alias = "dir", value_name = "DIR")]
    tables: Option<PathBuf>,
}

impl Folder {
    fn path(&self) -> Result<PathBuf> {
        self.tables.clone().map_or_else(usual_folder, Ok)
    }
}

#[derive(clap::Args)]
struct Means {
    /// Threads to work on [default: one for each core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    /// The most memory to use, in megabytes or with a unit as in 8G [default: what is free]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
}

impl Means {
    fn memory(&self) -> Result<u64> {
        self.memory.map_or_else(memory::budget, Ok)
    }
}

fn size(text: &str) -> Result<u64, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = match &*unit.to_ascii_uppercase() {
        "" | "M" | "MB" | "MIB" => Some(1e6),
        "G" | "GB" | "GIB" => Some(1e9),
        _ => None,
    };
    let bytes = number.trim().parse::<f64>().ok().zip(unit).map(|(number, unit)| number * unit);
    bytes.filter(|&bytes| bytes >= 1.0).map(|bytes| bytes as u64).ok_or("write a size such as 500M or 8G")
}

#[derive(clap::Args)]
pub(super) struct BuildArgs {
    /// The most pieces on the board
    #[arg(long, default_value_t = PRACTICAL_PIECES, value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_PIECES)))]
    pieces: u32,
    /// Also build the havens of up to this many pieces, which make proofs of draws much shorter
    #[arg(long, value_name = "PIECES", conflicts_with_all = ["list_ready", "only"], value_parser = clap::value_parser!(u32).range(3..=i64::from(MOST_HAVEN_PIECES)))]
    havens: Option<u32>,
    #[command(flatten)]
    folder: Folder,
    /// Build nothing, and print the materials that --only can build now, one a line
    #[arg(long, conflicts_with = "only")]
    list_ready: bool,
    /// Build just this material, such as KKmvK, with either side to move
    #[arg(long, value_name = "MATERIAL")]
    only: Option<String>,
    #[command(flatten)]
    means: Means,
    #[command(flatten)]
    game: VariantArg,
}

#[derive(clap::Args)]
pub(super) struct VerifyArgs {
    #[command(flatten)]
    folder: Folder,
    /// Check every checksum, but only about this many values, from random stretches of the files
    #[arg(long, value_name = "VALUES", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// Chooses the sample [default: a new one each time]
    #[arg(long, requires = "sample")]
    seed: Option<u64>,
    /// Check only part I of N; the set is verified once every part has passed
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE, conflicts_with = "sample")]
    shard: Shard,
    #[command(flatten)]
    means: Means,
    /// The game [default: every game that has files there]
    #[arg(long, value_enum, ignore_case = true)]
    variant: Option<Variant>,
}

pub(super) fn build(args: &BuildArgs) -> Outcome {
    let (variant, dir) = (with_tables(args.game.variant)?, args.folder.path()?);
    if args.havens.is_some_and(|havens| havens <= args.pieces) {
        let pieces = args.pieces;
        return Err(Usage(format!("--havens must be more than the {pieces} pieces of the tables")).into());
    }
    let job = Job { variant, pieces: args.pieces, dir: &dir };
    let (started, mut build) = (Instant::now(), Build::survey(job));
    if args.list_ready {
        build.ready().iter().try_for_each(|name| writeln!(io::stdout(), "{name}"))?;
        return Ok(ExitCode::SUCCESS);
    }
    if let Some(name) = &args.only {
        build.keep_only(name)?;
    }
    thread_pool(args.means.threads)?.install(|| {
        let (memory, mut havens) =
            (args.means.memory()?, args.havens.map(|pieces| HavenJob::new(job, pieces)));
        let haven_needs = havens.as_mut().map(HavenJob::survey).unwrap_or_default();
        haven_needs.check(memory, &dir)?;
        build_tables(job, build, memory)?;
        havens.map_or(Ok(()), |havens| build_havens(havens, haven_needs))
    })?;
    note(format_args!("built in {:.1} s", started.elapsed().as_secs_f64()));
    Ok(ExitCode::SUCCESS)
}

fn build_tables(job: Job, build: Build, memory: u64) -> Result<()> {
    let needs = build.needs()?;
    needs.check(memory, job.dir)?;
    announce(format_args!("{} positions to solve", HumanCount(needs.positions)), job, needs);
    let bar = progress::bar(needs.positions, "positions");
    let tally = build.run(needs, memory, &bar, &|| false);
    bar.finish_and_clear();
    print_totals(job, &tally?)
}

fn build_havens(mut job: HavenJob, needs: Needs) -> Result<()> {
    announce("Havens to build", job.tables, needs);
    let bar = progress::bar(needs.disk, "bytes");
    let built = job.build(&bar);
    bar.finish_and_clear();
    built?;
    print_havens(&job, format_args!("{} bytes", job.bytes()))
}

fn announce(work: impl Display, job: Job, needs: Needs) {
    let (place, time) = (job.dir.display(), needs.time());
    let (to_write, to_hold) = (DecimalBytes(needs.disk), DecimalBytes(needs.memory));
    note(format_args!(
        "{work} in {place}: about {time}, {to_write} on disk and at least {to_hold} of memory"
    ));
}

pub(super) fn verify(args: &VerifyArgs) -> Outcome {
    let (wanted, mut jobs) = (args.variant.map(with_tables).transpose()?, Vec::new());
    let dir = args.folder.path()?;
    for variant in variants_with_tables().filter(|&variant| wanted.is_none_or(|wanted| wanted == variant)) {
        jobs.extend(Job::found_in(&dir, variant)?);
    }
    let game = wanted.map_or("endgame", Variant::name);
    ensure!(!jobs.is_empty(), "there are no {game} tables in {}", dir.display());
    let sample = args
        .sample
        .map(|values| Sample { values, seed: args.seed.unwrap_or_else(|| fastrand::u32(..).into()) });
    let pool = thread_pool(args.means.threads)?;
    for job in jobs {
        let started = Instant::now();
        pool.install(|| verify_job(job, sample, args.shard, args.means.memory()?))?;
        for havens in HavenJob::found_with(job)? {
            pool.install(|| verify_havens(havens, sample.is_none().then_some(args.shard)))?;
        }
        note(format_args!("verified in {:.1} s", started.elapsed().as_secs_f64()));
    }
    Ok(ExitCode::SUCCESS)
}

fn verify_job(job: Job, sample: Option<Sample>, shard: Shard, memory: u64) -> Result<()> {
    let Some(sample) = sample else {
        let bar = progress::bar(0, "positions");
        let tally = job.verify(shard, memory, &bar);
        bar.finish_and_clear();
        return print_totals(job, &tally?);
    };
    let bar = progress::bar(sample.values, "values");
    let values = job.verify_sample(sample, memory, &bar);
    bar.finish_and_clear();
    let (Job { variant, pieces, .. }, seed) = (job, sample.seed);
    Ok(writeln!(
        io::stdout(),
        "{variant} up to {pieces} pieces: {} values passed, with seed {seed}",
        values?
    )?)
}

/// Without a shard it checks only the checksums.
fn verify_havens(mut job: HavenJob, shard: Option<Shard>) -> Result<()> {
    let Some(shard) = shard else {
        job.verify_checksums()?;
        return print_havens(&job, "checksums passed");
    };
    let bar = progress::bar(job.bytes(), "bytes");
    let positions = job.verify(shard, &bar);
    bar.finish_and_clear();
    print_havens(&job, format_args!("{} positions", positions?))
}

fn print_havens(job: &HavenJob, fact: impl Display) -> Result<()> {
    let Job { variant, pieces: reach, .. } = job.tables;
    Ok(writeln!(io::stdout(), "{variant} havens of up to {} pieces, on {reach}: {fact}", job.pieces)?)
}

fn print_totals(job: Job, tally: &Tally) -> Result<()> {
    for (pieces, (positions, bytes)) in &tally.0 {
        writeln!(io::stdout(), "{} {pieces} pieces: {positions} positions, {bytes} bytes", job.variant)?;
    }
    Ok(())
}
