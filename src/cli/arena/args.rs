//! The arguments of `shashki match`, and the plan that they make.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::outputs;
use crate::arena::{Adjudication, DrawRule, Format, Openings, Plan, Player, ResignRule, Sprt, Suite};
use crate::cli::common::{BallotsArg, EncodingArg, RulesArgs, StyleArg, Usage, VariantArg, thread_count};
use crate::cli::pdn::open_input;
use crate::notation::list::Positions;
use crate::support::shard::Shard;
use crate::tables::Tables;
use crate::tables::stock::usual_tables;

const DEFAULT_ROUNDS: u64 = 50;
const DEFAULT_SPRT_ROUNDS: u64 = 100_000;

const ENGINE_HELP: &str = "\
An engine; give two or more. The keys:
  cmd=PROGRAM      split into words as a shell would, but a path keeps its backslashes
  name=NAME        by default the name that the engine gives
  dir=DIR          the folder to run it in
  proto=uci|hub    its protocol: uci
  ponder=true      let it think on its opponent's time
  tc=[MOVES/][MINUTES:]SECONDS[+SECONDS], or tc=inf for no clock
  st=SECONDS       a fixed time for each move; or movetime=MS
  depth=N nodes=N  limits for each move
  timemargin=MS    how far it may overstep its time: 0, or 100 with a fixed time
  timeout=SECONDS  the longest wait at start-up or for a move with no clock: 60
  stderr=FILE      where to append its standard error
  option.NAME=VALUE";

/// The words of each `--engine`. The derive macro would join them into one list.
struct Engines(Vec<Vec<String>>);

impl clap::Args for Engines {
    fn augment_args(command: Command) -> Command {
        let engine = Arg::new("engine").long("engine").value_name("KEY=VALUE").num_args(1..).required(true);
        let summary =
            "An engine, as cmd=PROGRAM [name=NAME] [tc=10+0.1] [option.NAME=VALUE]; give two or more";
        command.arg(engine.action(ArgAction::Append).help(summary).long_help(ENGINE_HELP))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Engines::augment_args(command)
    }
}

impl clap::FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Engines, clap::Error> {
        let groups = matches.get_occurrences::<String>("engine").into_iter().flatten();
        Ok(Engines(groups.map(|words| words.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Engines::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

#[derive(clap::Args)]
pub(in crate::cli) struct MatchArgs {
    #[command(flatten)]
    engines: Engines,
    /// Keys for every engine; an engine's own prevail
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    each: Vec<String>,
    /// The first engine meets each of the others, instead of all meeting all
    #[arg(long)]
    gauntlet: bool,
    /// Openings to play, each with both colours [default: 50, or 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    rounds: Option<u64>,
    /// Games to play at a time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    pub(super) concurrency: usize,
    /// PDN, or a FEN a line with an optional name after it; or builtin:NAME [default: the variant's built-in suite]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Use only the first N plies of openings in PDN
    #[arg(long, value_name = "N")]
    opening_plies: Option<usize>,
    #[command(flatten)]
    text: EncodingArg,
    #[command(flatten)]
    ballots: BallotsArg,
    /// Shuffle the openings with this seed, instead of playing them in order
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Adjudicate draws [defaults: movenumber=30 movecount=8 score=10]
    #[arg(long, value_name = "KEY=VALUE", num_args = 0..)]
    draw: Option<Vec<String>>,
    /// Adjudicate wins that both engines see [defaults: movecount=4 score=500]
    #[arg(long, value_name = "KEY=VALUE", num_args = 0..)]
    resign: Option<Vec<String>>,
    /// Draw a game after this many moves by each side
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u16).range(1..=20_000))]
    max_moves: u16,
    /// Adjudicate by the endgame tables in DIR, or without DIR by the usual ones
    #[arg(long, value_name = "DIR")]
    tables: Option<Option<PathBuf>>,
    /// Add each game to this file as it ends; the same command resumes the match
    #[arg(long, value_name = "FILE")]
    pub(super) pdn: Option<PathBuf>,
    /// The file to resume and merge from [default: the PDN file's name with .state added]
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Play only part I of N of the match, for `shashki merge` to combine
    #[arg(long, value_name = "I/N", conflicts_with = "sprt")]
    shard: Option<Shard>,
    #[command(flatten)]
    pub(super) report: ReportArgs,
    #[command(flatten)]
    game: VariantArg,
    #[command(flatten)]
    rules: RulesArgs,
}

#[derive(clap::Args)]
pub(super) struct ReportArgs {
    /// Test the first of two engines until there is a verdict [defaults: elo0=0 elo1=5 alpha=0.05 beta=0.05 model=logistic]
    #[arg(long, value_name = "KEY=VALUE", num_args = 0..)]
    sprt: Option<Vec<String>>,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub style: StyleArg,
}

impl ReportArgs {
    pub fn sprt(&self, engines: usize) -> Result<Option<Sprt>, Usage> {
        if self.sprt.is_some() && engines != 2 {
            return Err(Usage("--sprt compares exactly two engines".into()));
        }
        settings("--sprt", self.sprt.as_deref(), Sprt::read)
    }
}

fn settings<T>(
    flag: &str,
    words: Option<&[String]>,
    read: fn(&[String]) -> Result<T, String>,
) -> Result<Option<T>, Usage> {
    words.map(read).transpose().map_err(|cause| Usage(format!("{flag}: {cause}")))
}

/// The state file that goes with a PDN file.
pub(super) fn state_beside(pdn: &Path) -> PathBuf {
    let mut path = pdn.as_os_str().to_owned();
    path.push(".state");
    path.into()
}

impl MatchArgs {
    pub(super) fn plan(&self) -> Result<Plan> {
        let players = self.players()?;
        let adjudication = Adjudication {
            draw: settings("--draw", self.draw.as_deref(), DrawRule::read)?,
            resign: settings("--resign", self.resign.as_deref(), ResignRule::read)?,
            max_moves: self.max_moves.into(),
            tables: self.tables.as_ref().map(|dir| self.open_tables(dir.as_deref())).transpose()?,
        };
        let default_rounds = if self.report.sprt.is_some() { DEFAULT_SPRT_ROUNDS } else { DEFAULT_ROUNDS };
        let mut openings = self.openings()?;
        if let Some(seed) = self.seed {
            openings.shuffle(seed);
        }
        Ok(Plan {
            players,
            format: if self.gauntlet { Format::Gauntlet } else { Format::RoundRobin },
            variant: self.game.variant,
            rules: self.rules.rules(),
            openings,
            adjudication,
            rounds: self.rounds.unwrap_or(default_rounds),
            shard: self.shard.unwrap_or(Shard::WHOLE),
        })
    }

    /// Whether the match is to end with its openings. A number of rounds that the user chose is
    /// played, unless it is only the limit of a test.
    pub(super) fn is_open_ended(&self) -> bool {
        self.rounds.is_none() || self.report.sprt.is_some()
    }

    pub(super) fn state(&self) -> Result<Option<PathBuf>, Usage> {
        if self.pdn.as_deref() == Some(Path::new("-")) {
            return Err(Usage("--pdn needs a file, since standard output carries the result".into()));
        }
        let is_file =
            |path: &&Path| !path.starts_with("/dev") && path.metadata().map_or(true, |it| it.is_file());
        match self.state.clone().or_else(|| self.pdn.as_deref().filter(is_file).map(state_beside)) {
            None if self.shard.is_some() => {
                Err(Usage("--shard needs --pdn or --state, to merge from".into()))
            }
            Some(state) if self.pdn.as_ref() == Some(&state) => {
                Err(Usage("--pdn and --state must differ".into()))
            }
            state => Ok(state),
        }
    }

    pub(super) fn check_outputs(&self, plan: &Plan, state: Option<&Path>) -> Result<()> {
        let records: Vec<_> = self.pdn.as_deref().into_iter().chain(state).collect();
        let logs: Vec<_> = plan.players.iter().filter_map(|player| player.stderr.as_deref()).collect();
        let commands: Vec<_> = plan.players.iter().flat_map(Player::files_named).collect();
        let inputs: Vec<_> = commands.iter().chain(&self.openings).map(PathBuf::as_path).collect();
        outputs::check(&records, &logs, &inputs)
    }

    fn players(&self) -> Result<Vec<Player>, Usage> {
        if self.engines.0.len() < 2 {
            return Err(Usage("a match needs two engines or more; give --engine for each".into()));
        }
        let read = |(words, number): (&Vec<String>, u32)| {
            Player::read(&self.each, words).map_err(|cause| Usage(format!("engine {number}: {cause}")))
        };
        self.engines.0.iter().zip(1..).map(read).collect()
    }

    /// A bad file is an error, since shards that adjudicate differently would not add up.
    fn open_tables(&self, dir: Option<&Path>) -> Result<Tables> {
        let (tables, errors) = dir.map_or_else(usual_tables, Tables::open);
        if let Some(error) = errors.first() {
            bail!("--tables: {error}");
        }
        let variant = self.game.variant;
        if tables.max_pieces(variant) == 0 || variant.is_doubled() {
            bail!("--tables: there are no tables here that adjudicate {variant}");
        }
        Ok(tables)
    }

    fn openings(&self) -> Result<Openings> {
        let (variant, rules) = (self.game.variant, self.rules.rules());
        let built_in = |name| {
            let suite = Suite::find(variant, name).map_err(Usage)?;
            Openings::read(suite.text.as_bytes(), variant, rules, None)
                .context("cannot use the built-in openings")
        };
        let Some(path) = &self.openings else { return built_in(None) };
        match path.to_str().and_then(|text| text.strip_prefix("builtin:")) {
            Some(name) => built_in(Some(name)),
            None => {
                let list = Positions::new(open_input(path)?, variant)
                    .encoding(self.text.encoding)
                    .on_detection(crate::cli::collection::note_encoding(path));
                Openings::from_list(
                    list.flying_ballots(self.ballots.flying_ballots).rules(self.rules.chosen()),
                    rules,
                    self.opening_plies,
                )
                .with_context(|| format!("cannot use the openings in {}", path.display()))
            }
        }
    }
}
