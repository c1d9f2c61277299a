//! `shashki tables`.

mod measure;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::{DecimalBytes, HumanCount, HumanDuration};

use super::common::{EncodingArg, Outcome, Usage, VariantArg, note, thread_count, thread_pool};
use crate::notation::list::{self, Positions};
use crate::notation::pdn::Encoding;
use crate::rules::{DrawRules, Game, Position, Rules, Variant};
use crate::support::progress;
use crate::tables::{Job, MAX_PIECES, Tables, Tally};

/// Positions that one core solves in a second, for the first estimate of a build.
const POSITIONS_A_SECOND: u64 = 3_000_000;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Solve every ending up to a number of pieces; run it again to resume or to repair
    Build {
        /// The most pieces on the board
        #[arg(long, value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_PIECES)))]
        pieces: u32,
        /// The folder for the files
        #[arg(long)]
        dir: PathBuf,
        /// Threads to work on [default: one for each core]
        #[arg(long, value_parser = thread_count())]
        threads: Option<usize>,
        #[command(flatten)]
        game: VariantArg,
    },
    /// Check every value against those of its successors
    Verify {
        /// The folder with the files
        #[arg(long)]
        dir: PathBuf,
        /// Threads to work on [default: one for each core]
        #[arg(long, value_parser = thread_count())]
        threads: Option<usize>,
        /// The game [default: every game that has files there]
        #[arg(long, value_enum, ignore_case = true)]
        variant: Option<Variant>,
    },
    /// Print the value of a position and of each of its moves, move-count draws left aside
    Probe {
        /// The position, or - to read a list of them from standard input
        fen: String,
        /// A folder with more tables than the built-in ones
        #[arg(long)]
        dir: Option<PathBuf>,
        /// Print only win, draw, loss or unknown, which is much faster
        #[arg(long)]
        brief: bool,
        #[command(flatten)]
        text: EncodingArg,
        #[command(flatten)]
        game: VariantArg,
    },
    /// Measure the probes a second on one thread
    Bench(measure::BenchArgs),
    /// Let the engine play random won endings against itself, and count its wins
    Playout(measure::PlayoutArgs),
}

pub(super) fn run(args: Args) -> Outcome {
    match args.action {
        Action::Build { pieces, dir, threads, game } => {
            let job = Job { variant: with_tables(game.variant)?, pieces, dir: &dir };
            thread_pool(threads)?.install(|| build(job))
        }
        Action::Verify { dir, threads, variant } => {
            let variant = variant.map(with_tables).transpose()?;
            thread_pool(threads)?.install(|| verify(&dir, variant))
        }
        Action::Bench(args) => measure::bench(&args),
        Action::Playout(args) => measure::playout(&args),
        Action::Probe { fen, dir, brief, text, game } => {
            let (tables, errors) =
                dir.map_or_else(|| (Tables::built_in(), Vec::new()), |dir| Tables::open(&dir));
            let mut prober = Prober { tables, variant: game.variant, brief, failed: false };
            prober.complain(errors);
            prober.run(&fen, text.encoding)
        }
    }
}

fn variants_with_tables() -> impl Iterator<Item = Variant> {
    Variant::ALL.iter().copied().filter(|variant| variant.has_tables())
}

fn with_tables(variant: Variant) -> Result<Variant, Usage> {
    let known = variants_with_tables().map(Variant::name).collect::<Vec<_>>().join(", ");
    let refusal = || Usage(format!("there are no endgame tables for {variant}; choose from {known}"));
    variant.has_tables().then_some(variant).ok_or_else(refusal)
}

fn build(job: Job) -> Outcome {
    let speed = POSITIONS_A_SECOND * rayon::current_num_threads() as u64;
    note(format_args!(
        "{} positions; from scratch about {}, {} on disk and {} of memory",
        HumanCount(job.positions()),
        HumanDuration(Duration::from_secs(job.positions().div_ceil(speed))),
        DecimalBytes(job.disk_estimate()),
        DecimalBytes(job.memory_estimate()),
    ));
    follow(job, "built", Job::build)?;
    Ok(ExitCode::SUCCESS)
}

fn verify(dir: &Path, wanted: Option<Variant>) -> Outcome {
    let mut jobs = Vec::new();
    for variant in variants_with_tables().filter(|&variant| wanted.is_none_or(|wanted| wanted == variant)) {
        jobs.extend(Job::found_in(dir, variant)?);
    }
    ensure!(
        !jobs.is_empty(),
        "there are no {} tables in {}",
        wanted.map_or("endgame", Variant::name),
        dir.display()
    );
    jobs.into_iter().try_for_each(|job| follow(job, "verified", Job::verify))?;
    Ok(ExitCode::SUCCESS)
}

/// Runs a job under a progress bar, then prints its totals for each number of pieces.
fn follow<'a>(
    job: Job<'a>,
    verb: &str,
    work: fn(&Job<'a>, &mut dyn FnMut(Tally)) -> Result<()>,
) -> Result<()> {
    let (bar, started) = (progress::bar(job.positions(), "positions"), Instant::now());
    let mut totals = BTreeMap::<u32, (u64, u64)>::new();
    let result = work(&job, &mut |tally| {
        let (positions, bytes) = totals.entry(tally.pieces).or_default();
        (*positions, *bytes) = (*positions + tally.positions, *bytes + tally.bytes);
        bar.inc(tally.positions);
        if tally.kept {
            bar.reset_eta();
        }
        let on_disk = totals.values().map(|(_, bytes)| bytes).sum();
        bar.set_message(format!("{}, {}", tally.name, DecimalBytes(on_disk)));
    });
    bar.finish_and_clear();
    result?;
    let mut out = io::stdout().lock();
    for (pieces, (positions, bytes)) in totals {
        writeln!(out, "{} {pieces} pieces: {positions} positions, {bytes} bytes", job.variant)?;
    }
    note(format_args!("{verb} in {:.1} s", started.elapsed().as_secs_f64()));
    Ok(())
}

struct Prober {
    tables: Tables,
    variant: Variant,
    brief: bool,
    failed: bool,
}

impl Prober {
    fn run(&mut self, fen: &str, encoding: Option<Encoding>) -> Outcome {
        if fen == "-" {
            self.answer_input(encoding)?;
        } else {
            self.answer(list::read_line(self.variant, fen)?.position)?;
        }
        Ok(ExitCode::from(u8::from(self.failed)))
    }

    fn complain(&mut self, errors: impl IntoIterator<Item = impl std::fmt::Display>) {
        for error in errors {
            note(format_args!("error: {error}"));
            self.failed = true;
        }
    }

    /// A bad line is answered with `unknown`, so that the answers stay in step with the input.
    fn answer_input(&mut self, encoding: Option<Encoding>) -> Result<()> {
        let mut positions = Positions::new(io::stdin().lock(), self.variant).encoding(encoding).live();
        for entry in positions.by_ref() {
            match entry.record {
                Ok(record) => self.answer(record.final_position())?,
                Err(error) => {
                    self.complain([error]);
                    writeln!(io::stdout(), "unknown")?;
                }
            }
        }
        if let Some(line) = positions.title() {
            note(format_args!("line {line} was taken for a title, and has no answer"));
        }
        Ok(())
    }

    fn answer(&mut self, position: Position) -> Result<()> {
        let game = Game::new(position, Rules { draws: DrawRules::Repetition, last_piece_loses: false });
        let wdl = self.tables.adjudicate(&game);
        let values =
            wdl.filter(|_| !self.brief).and_then(|_| self.tables.move_values(&game)).unwrap_or_default();
        let head = values.first().map(|(_, value)| value.to_string()).or(wdl.map(|wdl| wdl.to_string()));
        let moves: String = values.iter().map(|(mv, value)| format!(" | {mv} {value}")).collect();
        writeln!(io::stdout(), "{}{moves}", head.as_deref().unwrap_or("unknown"))?;
        self.complain(self.tables.take_errors());
        Ok(())
    }
}
