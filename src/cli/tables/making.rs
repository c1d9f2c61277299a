//! `shashki tables build` and `shashki tables verify`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::{DecimalBytes, HumanCount, HumanDuration};

use super::{variants_with_tables, with_tables};
use crate::cli::common::{Outcome, VariantArg, note, thread_count, thread_pool};
use crate::rules::Variant;
use crate::support::{memory, progress};
use crate::tables::{Build, Job, MAX_PIECES, Needs, Sample, Tally};

/// Positions that one core solves in a second, for the first estimate of a build.
const POSITIONS_A_SECOND: u64 = 12_000_000;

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
    #[arg(long, value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_PIECES)))]
    pieces: u32,
    /// The folder for the files
    #[arg(long)]
    dir: PathBuf,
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
    /// The folder with the files
    #[arg(long)]
    dir: PathBuf,
    /// Check every checksum, but only about this many values, from random stretches of the files
    #[arg(long, value_name = "VALUES", value_parser = clap::value_parser!(u64).range(1..))]
    sample: Option<u64>,
    /// Chooses the sample [default: a new one each time]
    #[arg(long, requires = "sample")]
    seed: Option<u64>,
    #[command(flatten)]
    means: Means,
    /// The game [default: every game that has files there]
    #[arg(long, value_enum, ignore_case = true)]
    variant: Option<Variant>,
}

pub(super) fn build(args: &BuildArgs) -> Outcome {
    let job = Job { variant: with_tables(args.game.variant)?, pieces: args.pieces, dir: &args.dir };
    let (started, mut build) = (Instant::now(), Build::survey(job));
    if args.list_ready {
        build.ready().iter().try_for_each(|name| writeln!(io::stdout(), "{name}"))?;
        return Ok(ExitCode::SUCCESS);
    }
    if let Some(name) = &args.only {
        build.keep_only(name)?;
    }
    thread_pool(args.means.threads)?.install(|| {
        let (needs, memory) = (build.needs()?, args.means.memory()?);
        announce(needs, memory, &args.dir)?;
        let bar = progress::bar(needs.positions, "positions");
        let tally = build.run(memory, &bar);
        bar.finish_and_clear();
        print_totals(job, &tally?)
    })?;
    note(format_args!("built in {:.1} s", started.elapsed().as_secs_f64()));
    Ok(ExitCode::SUCCESS)
}

/// Says what the build takes, or refuses it if the machine cannot give that.
fn announce(needs: Needs, memory: u64, dir: &Path) -> Result<()> {
    let (to_hold, to_write) = (DecimalBytes(needs.memory), DecimalBytes(needs.disk));
    ensure!(
        needs.memory <= memory,
        "the build needs {to_hold} of memory, and may use {}; see --memory",
        DecimalBytes(memory)
    );
    let existing = std::path::absolute(dir)?.ancestors().find(|folder| folder.exists()).map(Path::to_owned);
    if let Some(free) = existing.and_then(|folder| fs4::available_space(folder).ok()) {
        ensure!(
            needs.disk <= free,
            "the build needs {to_write} of disk, and {} has {} free",
            dir.display(),
            DecimalBytes(free)
        );
    }
    let speed = POSITIONS_A_SECOND * rayon::current_num_threads() as u64;
    let time = HumanDuration(Duration::from_secs(needs.positions.div_ceil(speed)));
    note(format_args!(
        "{} positions to solve: about {time}, {to_write} on disk and at least {to_hold} of memory",
        HumanCount(needs.positions)
    ));
    Ok(())
}

pub(super) fn verify(args: &VerifyArgs) -> Outcome {
    let (wanted, mut jobs) = (args.variant.map(with_tables).transpose()?, Vec::new());
    for variant in variants_with_tables().filter(|&variant| wanted.is_none_or(|wanted| wanted == variant)) {
        jobs.extend(Job::found_in(&args.dir, variant)?);
    }
    let game = wanted.map_or("endgame", Variant::name);
    ensure!(!jobs.is_empty(), "there are no {game} tables in {}", args.dir.display());
    let sample = args
        .sample
        .map(|values| Sample { values, seed: args.seed.unwrap_or_else(|| fastrand::u32(..).into()) });
    let pool = thread_pool(args.means.threads)?;
    for job in jobs {
        let started = Instant::now();
        pool.install(|| verify_job(job, sample, args.means.memory()?))?;
        note(format_args!("verified in {:.1} s", started.elapsed().as_secs_f64()));
    }
    Ok(ExitCode::SUCCESS)
}

fn verify_job(job: Job, sample: Option<Sample>, memory: u64) -> Result<()> {
    let Some(sample) = sample else {
        let bar = progress::bar(job.positions(), "positions");
        let tally = job.verify(memory, &bar);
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

fn print_totals(job: Job, tally: &Tally) -> Result<()> {
    for (pieces, (positions, bytes)) in &tally.0 {
        writeln!(io::stdout(), "{} {pieces} pieces: {positions} positions, {bytes} bytes", job.variant)?;
    }
    Ok(())
}
