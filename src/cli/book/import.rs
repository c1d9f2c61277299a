//! `shashki book import`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::book::from_games::Collector;
use crate::cli::collection::note_encoding;
use crate::cli::common::{EncodingArg, Outcome, note};
use crate::cli::pdn::open_input;
use crate::notation::pdn::{GameResult, Reader};
use crate::rules::Variant;
use crate::support::files::{Kind, Output};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The games, or - for standard input
    file: PathBuf,
    /// The book file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Plies to take from each game
    #[arg(long, default_value_t = 16)]
    plies: usize,
    /// Games that must have played a move
    #[arg(long, default_value_t = 2)]
    min_games: u32,
    /// The game [default: that of the file's first game, or russian if its tags name none]
    #[arg(long, value_enum, ignore_case = true)]
    variant: Option<Variant>,
    #[command(flatten)]
    text: EncodingArg,
}

pub(super) fn run(args: &Args) -> Outcome {
    let out = Output::claim(&args.out, Kind::BOOK, &[&args.file])?;
    let games = Reader::new(open_input(&args.file)?, args.variant.unwrap_or_default())
        .on_detection(note_encoding(&args.file));
    let (mut variant, mut collector, mut all_good) = (args.variant, None, true);
    for (index, game) in games.encoding(args.text.encoding).enumerate() {
        let fault = match game.map(|record| (*variant.get_or_insert(record.start.variant()), record)) {
            Ok((variant, record)) if record.start.variant() == variant => {
                let collector = collector.get_or_insert_with(|| Collector::new(variant, args.plies));
                collector.add(
                    &record.game(),
                    if let GameResult::Win(winner) = record.result { Some(winner) } else { None },
                );
                continue;
            }
            Ok((variant, record)) => {
                format!("game {} is {}, not {variant}; see --variant", index + 1, record.start.variant())
            }
            Err(error) => format!("{error}{}", error.cause.advice()),
        };
        note(format_args!("error: {}: {fault}", args.file.display()));
        all_good = false;
    }
    let Some(collector) = collector else { anyhow::bail!("{} holds no good game", args.file.display()) };
    let book = collector.finish(args.min_games);
    anyhow::ensure!(
        !book.entries.is_empty(),
        "no move of {} was played in {} games or more",
        args.file.display(),
        args.min_games
    );
    out.write(&book.to_bytes()?)?;
    writeln!(io::stdout(), "{} holds {} positions", args.out.display(), book.entries.len())?;
    Ok(ExitCode::from(u8::from(!all_good)))
}
