//! Arguments and habits that the commands share.
//!
//! Commands write results with `writeln!(…)?` and notes with [`note`]: `println!` and `eprintln!`
//! panic when the reader has gone.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::builder::{PossibleValue, RangedU64ValueParser};

use crate::notation::pdn::{ChosenRules, Encoding, Style};
use crate::rules::{DrawRules, Rules, Variant};

/// An error ends the process with status 1, or 2 if it is a [`Usage`].
pub(super) type Outcome = anyhow::Result<ExitCode>;

/// A mistake in the arguments that the parser cannot see.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Usage(pub String);

/// Writes a line to standard error, if anyone is listening.
pub(super) fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

impl clap::ValueEnum for Variant {
    fn value_variants<'a>() -> &'a [Variant] {
        Variant::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).aliases(self.aliases()))
    }
}

impl clap::ValueEnum for DrawRules {
    fn value_variants<'a>() -> &'a [DrawRules] {
        &DrawRules::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

#[derive(clap::Args, Clone, Copy)]
pub(super) struct VariantArg {
    /// The game
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    pub variant: Variant,
}

#[derive(clap::Args, Clone, Copy)]
pub(super) struct EncodingArg {
    /// The encoding of text files, such as koi8-r [default: detected]
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<Encoding>,
}

#[derive(clap::Args, Clone, Copy)]
pub(super) struct BallotsArg {
    /// Read a first move such as 1. a1-a5 h8-h4 as the federations' ballots mean it: put those men there
    #[arg(long)]
    pub flying_ballots: bool,
}

impl clap::ValueEnum for Style {
    fn value_variants<'a>() -> &'a [Style] {
        &[Style::Standard, Style::Pydraughts]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Style::Standard => PossibleValue::new("standard").help("PDN 3.0"),
            Style::Pydraughts => PossibleValue::new("pydraughts").help("What that Python library can read"),
        })
    }
}

#[derive(clap::Args, Clone, Copy)]
pub(super) struct StyleArg {
    /// How to write PDN
    #[arg(long, value_name = "STYLE", value_enum, ignore_case = true, default_value_t)]
    pub pdn_style: Style,
}

#[derive(clap::Args, Clone, Copy)]
pub(super) struct RulesArgs {
    /// Which draws end a game, whatever its tags say [default: as its tags say, or fmjd]
    #[arg(long, value_enum, ignore_case = true)]
    draw_rules: Option<DrawRules>,
    /// A side that is down to one piece has lost
    #[arg(long)]
    last_piece_loses: bool,
}

impl RulesArgs {
    /// What the flags say, and no more. Games are read under it with `reader.rules(args.chosen())`.
    pub fn chosen(self) -> ChosenRules {
        ChosenRules { draws: self.draw_rules, last_piece_loses: self.last_piece_loses }
    }

    /// The rules of a game that comes from no file.
    pub fn rules(self) -> Rules {
        self.chosen().over(Rules::default())
    }
}

/// Reads a number of threads.
pub(super) fn thread_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=256)
}

/// A pool of this many threads, or of one for each core.
pub(super) fn thread_pool(threads: Option<usize>) -> anyhow::Result<rayon::ThreadPool> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).stack_size(8 << 20).build()?)
}

/// Reads a time in seconds, which must be more than zero.
pub(super) fn seconds(text: &str) -> Result<std::time::Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| std::time::Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("it must be a number of seconds above zero, such as 2.5")
}
