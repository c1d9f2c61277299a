//! `shashki tables`.

mod making;
mod measure;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::common::{EncodingArg, Outcome, Usage, VariantArg, note};
use crate::notation::list::{self, Positions};
use crate::notation::pdn::Encoding;
use crate::rules::{DrawRules, Game, Position, Rules, Variant};
use crate::tables::Tables;
use crate::tables::stock::usual_tables;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Solve every ending up to a number of pieces; run it again to resume or to repair
    Build(making::BuildArgs),
    /// Check every value, or a sample, against those of its successors
    Verify(making::VerifyArgs),
    /// Print the value of a position and of each of its moves, move-count draws left aside
    Probe {
        /// The position, or - to read a list of them from standard input
        fen: String,
        /// A folder of tables [default: the data folder's]
        #[arg(long, visible_alias = "dir", value_name = "DIR")]
        tables: Option<PathBuf>,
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
        Action::Build(args) => making::build(&args),
        Action::Verify(args) => making::verify(&args),
        Action::Bench(args) => measure::bench(&args),
        Action::Playout(args) => measure::playout(&args),
        Action::Probe { fen, tables, brief, text, game } => {
            let (tables, errors) = tables.map_or_else(usual_tables, Tables::open);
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
        let mut positions = Positions::new(io::stdin().lock(), self.variant)
            .encoding(encoding)
            .on_detection(super::collection::note_encoding("-".as_ref()))
            .live();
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
