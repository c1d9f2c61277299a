//! `shashki pdn`.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;

use super::collection::{ReadingArgs, complaint};
use super::common::{Outcome, RulesArgs, StyleArg, VariantArg, note};
use super::filter::{FilterArgs, note_players};
use crate::support::files;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The games, or - for standard input; --variant applies to games whose tags name none
    file: PathBuf,
    /// Print each game's last position, a FEN a line
    #[arg(long = "final")]
    final_positions: bool,
    /// Only check the games, and print how many are good and how many bad
    #[arg(long, conflicts_with = "final_positions")]
    check: bool,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    game: VariantArg,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    style: StyleArg,
}

/// A file, or standard input for `-`.
pub(super) fn open_input(path: &Path) -> anyhow::Result<Box<dyn Read>> {
    // With `>> FILE` a command would read its own output for ever.
    anyhow::ensure!(!files::is_standard_output(path), "{} is both the input and the output", path.display());
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin().lock()));
    }
    anyhow::ensure!(!path.is_dir(), "cannot read {}: it is a folder", path.display());
    Ok(Box::new(File::open(path).with_context(|| format!("cannot read {}", path.display()))?))
}

pub(super) fn run(args: Args) -> Outcome {
    let filter = args.filter.filter(args.game.variant)?;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let (mut good, mut bad, mut left_out) = (0u64, 0u64, 0u64);
    for game in args.reading.games(&args.file, args.game.variant)?.rules(args.rules.chosen()) {
        match &game {
            Ok(record) if !filter.accepts(record) => {
                left_out += 1;
                continue;
            }
            Ok(_) if args.check => {}
            Ok(record) if args.final_positions => writeln!(out, "{}", record.final_position())?,
            Ok(record) => write!(out, "{}", record.display(args.style.pdn_style))?,
            Err(error) => note(complaint(&args.file, error)),
        }
        *if game.is_ok() { &mut good } else { &mut bad } += 1;
    }
    note_players(&filter);
    if args.check {
        writeln!(out, "{good} good, {bad} bad")?;
    } else if good == 0 && left_out > 0 {
        note(format_args!("none of the {left_out} games is of the kind asked for"));
    } else if good + bad == 0 {
        note(format_args!("{} holds no games", args.file.display()));
    }
    out.flush()?;
    Ok(if bad == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
