//! The UCI dialect.

mod parse;
mod write;

use anyhow::{Result, anyhow, bail, ensure};

use super::board_state;
use super::host::{Host, Interpreter, Job, Urgency};
use super::text::first_word;
use crate::engine::{Engine, Setting, bench};
use crate::notation::{diagram, quoted};
use crate::rules::Position;
use parse::Go;

const COMMANDS: [&str; 13] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "d",
    "state",
    "bench",
];

#[derive(Default)]
pub(super) struct Uci {
    /// The front end and the engine disagree on the position, so no move may be given.
    position_refused: bool,
    debug: bool,
}

impl Interpreter for Uci {
    /// UCI says to skip unknown words before a command. `d` is too short to be told from a typing slip.
    fn split<'a>(&self, line: &'a str) -> (&'a str, &'a str) {
        let mut splits = std::iter::successors(Some(first_word(line)), |(_, rest)| {
            (!rest.is_empty()).then(|| first_word(rest))
        });
        let is_command =
            |(nth, (word, _)): &(usize, (&str, &str))| COMMANDS.contains(word) && (*nth == 0 || *word != "d");
        splits.by_ref().enumerate().find(is_command).map_or(first_word(line), |(_, split)| split)
    }

    fn urgency(&self, command: &str) -> Urgency {
        match command {
            "stop" => Urgency::Stop,
            "ponderhit" => Urgency::PonderHit,
            "quit" => Urgency::Quit,
            "go" => Urgency::Search,
            "position" | "setoption" | "ucinewgame" | "bench" => Urgency::InTurn,
            _ => Urgency::Aside,
        }
    }

    fn execute(&mut self, command: &str, rest: &str, host: &mut Host) -> Option<Job> {
        let done = if command == "go" {
            self.go(rest, host).map(Some)
        } else {
            self.run(command, rest, host).map(|()| None)
        };
        done.unwrap_or_else(|error| {
            let counts_only = command == "go" && first_word(rest).0 == "perft";
            self.refuse(if counts_only { "" } else { command }, &format!("{error:#}"), host);
            None
        })
    }

    fn refuse(&mut self, command: &str, cause: &str, host: &mut Host) {
        host.out.send(write::error(cause));
        match command {
            "position" => self.position_refused = true,
            // The front end is waiting for a move.
            "go" => host.out.send(write::NO_MOVE),
            _ => {}
        }
    }
}

impl Uci {
    fn run(&mut self, command: &str, rest: &str, host: &mut Host) -> Result<()> {
        match command {
            "uci" => host.out.send(write::greeting()),
            "isready" => host.out.send("readyok"),
            "debug" => self.debug = parse::switch(rest)?,
            "setoption" => self.set_option(rest, host)?,
            "ucinewgame" => host.engine.new_game(),
            "position" => self.set_position(rest, host)?,
            "bench" => bench(rest, host)?,
            "d" => {
                let position = host.engine.game().position();
                host.out.send(format!("{}\nFen: {position}", diagram(position)));
            }
            "state" => {
                self.check_position()?;
                let tables = host.engine.tables();
                host.out
                    .send(format!("state {}", board_state::describe(host.engine.game(), tables.as_deref())));
            }
            _ => bail!("unknown command {}; protocol.md lists them", quoted(command)),
        }
        Ok(())
    }

    fn check_position(&self) -> Result<()> {
        ensure!(!self.position_refused, "the last position was refused; send a valid one");
        Ok(())
    }

    fn set_option(&mut self, rest: &str, host: &mut Host) -> Result<()> {
        let setting = parse::setting(rest).map_err(|cause| anyhow!(cause))?;
        self.position_refused &= !matches!(setting, Setting::Variant(_));
        host.engine.set(setting)?.iter().for_each(|fault| host.out.send(write::error(fault)));
        Ok(())
    }

    fn set_position(&mut self, rest: &str, host: &mut Host) -> Result<()> {
        let (fen, moves) = parse::position(rest)?;
        let start = Position::from_fen(host.engine.game().variant(), fen)?;
        host.engine.set_position(start, moves.split_whitespace(), |game, text| {
            Ok(game.play_text(text).map(drop)?)
        })?;
        self.position_refused = false;
        Ok(())
    }

    fn go(&self, rest: &str, host: &mut Host) -> Result<Job> {
        self.check_position()?;
        let position = host.engine.game().position();
        let task = match parse::go(rest, position)? {
            Go::Perft(depth) => host.engine.perft(depth),
            Go::Search(request, ignored) => {
                if let Some(word) = ignored {
                    host.out.send(format!("info string ignored {}, which go does not take", quoted(word)));
                }
                if self.debug {
                    host.out.send(format!("info string searching {position}"));
                }
                host.engine.search(request)?
            }
        };
        let show_chances = host.engine.show_chances;
        Ok(Job::new(task, move |event| write::event(event, show_chances)))
    }
}

/// Runs on an engine of its own, so that no option changes the count.
fn bench(rest: &str, host: &Host) -> Result<()> {
    let depth = if rest.is_empty() { bench::DEFAULT_DEPTH } else { parse::bench_depth(rest)? };
    host.engine.check_network()?;
    let totals =
        bench::run(Engine::new()?, host.engine.game().variant(), depth, host.engine.platform, |_, _| {});
    host.out.send(totals.to_string());
    Ok(())
}
