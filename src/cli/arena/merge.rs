//! `shashki merge`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use super::args::{ReportArgs, state_beside};
use super::report;
use crate::arena::{Played, Standings, State};
use crate::cli::common::{Outcome, note};
use crate::support::files::{Kind, Output};

#[derive(clap::Args)]
pub(in crate::cli) struct MergeArgs {
    /// The shards' state files, or the PDN files that they lie beside
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write all the games, in order, to this file
    #[arg(long, value_name = "FILE")]
    pdn: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

pub(in crate::cli) fn run_merge(args: MergeArgs) -> Outcome {
    let (names, mut games) = read_shards(&args.files, args.pdn.is_some())?;
    games.sort_by_key(|game| game.number);
    let sprt = args.report.sprt(names.len())?;
    let mut standings = Standings::new(names, sprt);
    games.iter().for_each(|game| standings.add(game));
    let missing = games.last().map_or(0, |last| (last.number | 1) - (games.len() as u64 - 1));
    if missing > 0 {
        note(format_args!("warning: {missing} games are missing before the last; is a shard unfinished?"));
    }
    if let Some(path) = &args.pdn {
        let inputs: Vec<_> = args.files.iter().map(PathBuf::as_path).collect();
        let text: Result<String> =
            games.iter().map(|game| game.pdn_in(args.report.style.pdn_style)).collect();
        Output::claim(path, Kind::PDN, &inputs)?.write(text?.as_bytes())?;
    }
    report::print(&standings, args.report.json)?;
    Ok(ExitCode::SUCCESS)
}

/// The engines' names and all the games.
fn read_shards(files: &[PathBuf], keep_text: bool) -> Result<(Vec<String>, Vec<Played>)> {
    let about = |path: &Path| format!("cannot merge {}", path.display());
    let open = |path: &Path| {
        let beside = state_beside(path);
        State::open(if beside.is_file() { &beside } else { path }).with_context(|| about(path))
    };
    let first = open(&files[0])?;
    let (mut shards, mut games) = (Vec::new(), Vec::new());
    for path in files {
        let mut state = open(path)?;
        check_belongs(&state, &first, &shards).with_context(|| about(path))?;
        shards.push(state.shard().index);
        while let Some(game) = state.next_game().with_context(|| about(path))? {
            games.push(if keep_text { game } else { game.without_text() });
        }
    }
    let count = first.shard().count;
    if let Some(absent) = (1..=count).find(|index| !shards.contains(index)) {
        note(format_args!(
            "warning: only {} of {count} shards are here; {absent}/{count} is not",
            shards.len()
        ));
    }
    Ok((first.names().to_vec(), games))
}

fn check_belongs(state: &State, first: &State, seen: &[u32]) -> Result<()> {
    if let Some(difference) = state.difference(first) {
        bail!("it is another match's than the first file: {difference}");
    }
    let (shard, count) = (state.shard(), first.shard().count);
    ensure!(state.names() == first.names(), "it names other engines than the first file");
    ensure!(shard.count == count, "it is shard {shard}, but the first file is one of {count}");
    ensure!(!seen.contains(&shard.index), "shard {shard} is given twice");
    Ok(())
}
