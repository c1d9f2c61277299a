//! `--batch`: a file of positions, each answered in the file's order.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use serde_json::{Value, json};

use super::common::{Outcome, note, thread_pool};
use super::position::PositionArgs;
use super::{collection, ordered};
use crate::annotate::EXERCISE_TAG;
use crate::notation::list::{Entry, Expected};
use crate::notation::pdn::{ChosenRules, GameResult, Record};
use crate::rules::{Color, Game, Move, Position};
use crate::study::lines::names;
use crate::study::{Claim, player};
use crate::support::interrupt;

#[derive(clap::Args)]
pub(super) struct BatchArgs {
    /// Take every position of a list of FENs, or of a PDN file; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fen", "moves", "pdn"])]
    pub batch: Option<PathBuf>,
    /// Which position of each game in the batch; at the start, its solution and result are expected
    #[arg(long, value_enum, ignore_case = true, requires = "batch")]
    at: Option<At>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum At {
    Start,
    End,
}

/// One position to work on.
pub(super) struct Task {
    pub name: String,
    pub game: Game,
    /// The game that it came from; a FEN is one without moves.
    pub record: Record,
    pub claim: Claim,
}

impl Task {
    /// Whether the moves found and a result are those expected, if anything is.
    pub fn is_solved_by(&self, moves: &[Move], result: GameResult) -> Option<bool> {
        let Expected { moves: wanted, avoided, result: wanted_result } = &self.claim.expected;
        let is_found = |mv| moves.iter().any(|other| self.game.position().same_move(mv, other));
        let move_fits = (wanted.is_empty() || wanted.iter().any(is_found)) && !avoided.iter().any(is_found);
        (self.claim.expected != Expected::default())
            .then(|| move_fits && wanted_result.is_none_or(|it| it == result))
    }

    /// A command's JSON object as a line of the batch.
    pub fn labelled(&self, mut object: Value, solved: Option<bool>) -> String {
        object["name"] = self.name.as_str().into();
        if let Some(solved) = solved {
            let expected = &self.claim.expected;
            let result = expected.result.map(|result| result.to_string());
            object["expected"] = json!({ "moves": names(&expected.moves), "result": result });
            if !expected.avoided.is_empty() {
                object["expected"]["avoid"] = names(&expected.avoided).into();
            }
            object["solved"] = solved.into();
        }
        format!("{object}\n")
    }
}

/// What a command says about a task.
pub(super) struct Answer {
    pub text: String,
    pub solved: Option<bool>,
}

pub(super) struct Batch<'a> {
    pub args: &'a BatchArgs,
    pub position: &'a PositionArgs,
    pub rules: ChosenRules,
    pub threads: Option<usize>,
    /// Whether the output is JSON, where a bad entry gets a line too.
    pub json: bool,
    /// Whether any game that is set up is a task at its start, and not only an exercise.
    pub set_up_is_task: bool,
}

impl Batch<'_> {
    pub fn run(&self, path: &std::path::Path, answer: impl Fn(&Task) -> Result<Answer> + Sync) -> Outcome {
        let open = || self.position.entries(path).map(|entries| entries.rules(self.rules));
        let (mut entries, stop) = (open()?, interrupt::catch());
        let bar = ordered::bar_for(path, "positions", || Ok(open()?.count()))?;
        let work = |entry: Entry| {
            let (line, name) = (entry.line, entry.name.clone());
            let answer = (!stop.load(Relaxed)).then(|| answer(&self.task(entry)?));
            (line, name, answer.filter(|_| !stop.load(Relaxed)))
        };
        let (mut done, mut bad, mut expected, mut solved) = (0u64, 0u64, 0u64, 0u64);
        let deliver = |(line, name, answer): (u64, String, Option<Result<Answer>>)| {
            match answer {
                None => return Ok(()),
                Some(Ok(answer)) => {
                    expected += u64::from(answer.solved.is_some());
                    solved += u64::from(answer.solved == Some(true));
                    io::stdout().write_all(answer.text.as_bytes())?;
                }
                Some(Err(error)) => {
                    bad += 1;
                    note(format_args!("error: {}: {error:#}", path.display()));
                    if self.json {
                        let error = format!("{error:#}");
                        writeln!(io::stdout(), "{}", json!({ "name": name, "line": line, "error": error }))?;
                    }
                }
            }
            done += 1;
            Ok(())
        };
        let wanted = entries.by_ref().take_while(|_| !stop.load(Relaxed));
        ordered::map(&thread_pool(self.threads)?, &bar, wanted, work, deliver)?;
        collection::note_doubts(path, &entries);
        if expected > 0 {
            note(format_args!("solved {solved} of {expected}"));
        } else if done == 0 && !stop.load(Relaxed) {
            note(format_args!("{} holds no positions", path.display()));
        }
        Ok(ExitCode::from(if stop.load(Relaxed) { interrupt::EXIT_STATUS } else { u8::from(bad > 0) }))
    }

    fn task(&self, Entry { name, record, expected, game: number, .. }: Entry) -> Result<Task> {
        let record = record.map_err(|error| collection::advised(&error, &error.cause))?;
        let is_set_up = record.start != Position::start(record.start.variant());
        let is_task = record.tag(EXERCISE_TAG).is_some() || self.set_up_is_task && is_set_up;
        let at_start = self.args.at.map_or(is_task, |at| at == At::Start) || record.main.nodes.is_empty();
        let claim = if at_start && number.is_some() { Claim::of_record(&record) } else { expected.into() };
        let game = if at_start { Game::new(record.start, record.rules) } else { record.game() };
        let name = number.map_or_else(|| name.clone(), |number| game_name(&record, number, &name));
        Ok(Task { name, game, record, claim })
    }
}

/// The games of a tournament share its name, so their players tell them apart.
fn game_name(record: &Record, number: u64, event: &str) -> String {
    let players = [Color::White, Color::Black].map(|side| player(record, side));
    let players =
        players.iter().any(Option::is_some).then(|| players.map(|name| name.unwrap_or("?")).join(" – "));
    let parts: Vec<_> =
        players.as_deref().into_iter().chain(Some(event).filter(|it| !["", "?"].contains(it))).collect();
    if parts.is_empty() { format!("game {number}") } else { parts.join(", ") }
}
