//! `shashki annotate`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use rayon::prelude::*;

use super::common::{Outcome, Usage, VariantArg, note, open_tables, thread_count, thread_pool};
use super::pdn::open_input;
use crate::annotate::{DEFAULT_NODES, Reviewer, html};
use crate::notation::pdn::{Reader, Record};
use crate::support::{files, interrupt, progress};

/// Games held in memory at a time, for each thread.
const BATCH: usize = 128;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The games, or - for standard input; --variant applies to games whose tags name none
    file: PathBuf,
    /// Also write a report with graphs and diagrams
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Nodes to search in each position
    #[arg(long, default_value_t = DEFAULT_NODES, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Games to review at a time [default: one a core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    /// A folder of endgame tables, beside the built-in ones
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    #[command(flatten)]
    game: VariantArg,
}

pub(super) fn run(args: &Args) -> Outcome {
    let mut games = Reader::new(open_input(&args.file)?, args.game.variant).peekable();
    if let Some(report) = &args.html {
        if files::is_same(report, &args.file) {
            return Err(Usage("--html names the file of games; the report would replace it".into()).into());
        }
        files::check_writable(report)?;
    }
    let reviewer = Reviewer { nodes: args.nodes, tables: open_tables(args.tables.as_deref()) };
    let (pool, bar, stop) = (thread_pool(args.threads)?, progress::bar(0, "games"), interrupt::catch());
    let (mut sections, mut all_good) = (String::new(), true);
    while games.peek().is_some() && !stop.load(Relaxed) {
        let mut batch = Vec::new();
        for game in games.by_ref().take(BATCH * pool.current_num_threads()) {
            all_good &= game.is_ok();
            game.map_or_else(
                |error| bar.suspend(|| note(format_args!("error: {}: {error}", args.file.display()))),
                |record| batch.push(record),
            );
        }
        bar.inc_length(batch.len() as u64);
        let review = |record: &mut Record| -> Result<Option<String>> {
            let Some(review) = reviewer.review(record, stop)? else { return Ok(None) };
            review.write_into(record);
            bar.inc(1);
            Ok(args.html.is_some().then(|| html::section(record, &review)))
        };
        let reviewed: Vec<_> =
            pool.install(|| batch.par_iter_mut().with_max_len(1).map(review).collect::<Result<_>>())?;
        sections.extend(reviewed.into_iter().flatten());
        bar.suspend(|| batch.iter().try_for_each(|record| write!(io::stdout(), "{record}")))?;
    }
    bar.finish_and_clear();
    reviewer.tables.take_errors().iter().for_each(|error| note(format_args!("error: {error}")));
    if let Some(report) = &args.html {
        files::write_atomically(report, html::page(&sections).as_bytes())?;
    }
    Ok(ExitCode::from(if stop.load(Relaxed) { interrupt::EXIT_STATUS } else { u8::from(!all_good) }))
}
