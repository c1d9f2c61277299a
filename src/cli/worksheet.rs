//! `shashki worksheet`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;

use super::collection;
use super::common::{EncodingArg, Outcome, VariantArg, note};
use super::filter::FilterArgs;
use super::pdn::open_input;
use crate::annotate::Language;
use crate::annotate::worksheet::Worksheet;
use crate::notation::list::{Entry, Positions};
use crate::notation::pdn::{Node, Record};
use crate::rules::Position;
use crate::support::files::{Kind, Output};

/// A page is built in memory, and no class needs more.
const MAX_EXERCISES: usize = 10_000;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The exercises, or - for standard input: PDN with each task as a FEN tag, or a FEN a line
    file: PathBuf,
    /// Write the page here [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The page's heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The page's language: en or ru
    #[arg(long, alias = "lang", default_value = "en")]
    language: Language,
    /// Take only the first N exercises
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_EXERCISES as i64))]
    limit: Option<u16>,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    game: VariantArg,
    #[command(flatten)]
    text: EncodingArg,
}

pub(super) fn run(args: &Args) -> Outcome {
    let (filter, name) = (args.filter.filter(args.game.variant)?, args.file.display());
    let mut entries = Positions::new(open_input(&args.file)?, args.game.variant)
        .encoding(args.text.encoding)
        .on_detection(collection::note_encoding(&args.file));
    let out = args.out.as_ref().map(|path| Output::claim(path, Kind::HTML, &[&args.file])).transpose()?;
    let (mut sheet, mut all_good) = (Worksheet::new(args.language), true);
    for entry in entries.by_ref() {
        let line = entry.line;
        match exercise(entry) {
            Ok(record) if filter.accepts(&record) => {
                ensure!(
                    record.start != Position::start(record.start.variant()),
                    "{name}: line {line} begins a whole game, not an exercise; `annotate --exercises` finds those"
                );
                sheet.add(&record);
            }
            Ok(_) => {}
            Err(error) => {
                all_good = false;
                note(format_args!("error: {name}: {error}"));
            }
        }
        ensure!(
            sheet.count() <= MAX_EXERCISES,
            "{name} has more than {MAX_EXERCISES} exercises; use --limit"
        );
        if args.limit.is_some_and(|limit| sheet.count() == usize::from(limit)) {
            break;
        }
    }
    collection::note_doubts(&args.file, &entries);
    super::filter::note_players(&filter);
    ensure!(sheet.count() > 0, "{name} holds no exercises to print");
    let page = sheet.page(args.title.as_deref());
    match out {
        Some(out) => out.write(page.as_bytes())?,
        None => io::stdout().write_all(page.as_bytes())?,
    }
    Ok(ExitCode::from(u8::from(!all_good)))
}

/// A line of a list has its answer in `bm`, and its task in `result`.
fn exercise(entry: Entry) -> anyhow::Result<Record> {
    let mut record = entry.record?;
    if entry.game.is_none() {
        record.main.nodes.extend(entry.expected.moves.first().copied().map(Node::new));
        record.result = entry.expected.result.unwrap_or_default();
        record.set_tag("Event", entry.name);
    }
    Ok(record)
}
