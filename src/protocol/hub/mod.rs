//! The Hub dialect, version 2.

mod numbering;
mod params;
mod syntax;

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use super::host::{Host, Interpreter, Job, Urgency};
use super::text::{first_word, one_line};
use crate::engine::{Event, Request};
use crate::rules::{Game, Move};
use crate::search::{Clock, Limits, Report};
pub(crate) use numbering::{Notation, Numbering};
pub(crate) use syntax::Arguments;
use syntax::quote;

#[derive(Default)]
pub(super) struct Hub {
    /// The `numbering` parameter; `None` is `auto`.
    chosen: Option<Numbering>,
    /// What the moves received have shown.
    observed: Option<Numbering>,
    /// Only lidraughts-bot sets `initial-time`, and its pydraughts counts from b8.
    is_bot: bool,
    level: Request,
    /// Why the next `go` cannot search.
    position_fault: Option<String>,
    level_fault: Option<String>,
}

impl Interpreter for Hub {
    fn split<'a>(&self, line: &'a str) -> (&'a str, &'a str) {
        first_word(line)
    }

    fn urgency(&self, command: &str) -> Urgency {
        match command {
            "stop" => Urgency::Stop,
            "ponder-hit" => Urgency::PonderHit,
            "quit" => Urgency::Quit,
            "go" => Urgency::Search,
            "pos" | "level" | "set-param" | "init" | "new-game" => Urgency::InTurn,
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
            self.refuse(command, &format!("{error:#}"), host);
            None
        })
    }

    /// Clients read only while they wait for a move, and wait for ever unless `done` follows an
    /// error. So a bad `pos` or `level` is reported by the `go` that needs it.
    fn refuse(&mut self, command: &str, cause: &str, host: &mut Host) {
        match command {
            "pos" => self.position_fault = Some(cause.to_owned()),
            "level" => self.level_fault = Some(cause.to_owned()),
            "go" => host.out.send(format!("{}\ndone", error(cause))),
            "set-param" => host.out.send(error(cause)),
            _ => log::warn!("ignored a line: {cause}"),
        }
    }
}

impl Hub {
    fn run(&mut self, command: &str, rest: &str, host: &mut Host) -> Result<()> {
        match command {
            "hub" => host.out.send(params::greeting()),
            "init" => host.out.send("ready"),
            "ping" => host.out.send("pong"),
            "new-game" => host.engine.new_game(),
            "set-param" => self.set_param(rest, host)?,
            "pos" => self.set_position(&Arguments::read(rest)?, host)?,
            "level" => (self.level, self.level_fault) = (level(&Arguments::read(rest)?)?, None),
            _ => log::debug!("ignored the unknown command {command:?}"),
        }
        Ok(())
    }

    fn set_param(&mut self, text: &str, host: &mut Host) -> Result<()> {
        let arguments = Arguments::read(text)?;
        let name = arguments.get("name").context("set-param needs a name")?;
        let path = syntax::bare_value(text).filter(|_| params::is_path(name));
        let value = path.or(arguments.get("value")).unwrap_or("");
        match name {
            "numbering" => self.chosen = Numbering::named(value)?,
            "initial-time" => self.is_bot = true,
            _ => {
                if let Some(setting) = params::setting(name, value).map_err(|cause| anyhow!(cause))? {
                    host.engine.set(setting)?.iter().for_each(|fault| host.out.send(error(fault)));
                }
            }
        }
        Ok(())
    }

    fn numbering(&self) -> Numbering {
        self.chosen.or(self.observed).unwrap_or(if self.is_bot {
            Numbering::FromB8
        } else {
            Numbering::FromA1
        })
    }

    /// Under `auto`, the numbering is the one in which the moves are legal.
    fn set_position(&mut self, arguments: &Arguments, host: &mut Host) -> Result<()> {
        let variant = host.engine.game().variant();
        let start = numbering::position(variant, arguments.get("pos"))?;
        let moves = arguments.get("moves").unwrap_or("");
        let mut try_as = |numbering| {
            let notation = Notation { variant, numbering };
            host.engine
                .set_position(start, moves.split_whitespace(), |game, text| notation.play(game, text))
                .map(|()| numbering)
        };
        let likely = self.numbering();
        let found = try_as(likely).or_else(|first| match self.chosen {
            None => try_as(likely.other()).map_err(|_| first),
            Some(_) => Err(first),
        })?;
        if !moves.trim().is_empty() {
            self.observed = Some(found);
        }
        self.position_fault = None;
        Ok(())
    }

    fn go(&self, rest: &str, host: &mut Host) -> Result<Job> {
        let arguments = Arguments::read(rest)?;
        if let Some(fault) = self.position_fault.as_ref().or(self.level_fault.as_ref()) {
            return Err(anyhow!(fault.clone()));
        }
        ensure!(!host.engine.game().position().moves().is_empty(), "there is no legal move");
        let mut request = Request { ponder: arguments.has("ponder"), ..self.level.clone() };
        request.infinite |= arguments.has("analyze") && !request.limits.is_bounded();
        let notation = Notation { variant: host.engine.game().variant(), numbering: self.numbering() };
        let game = host.engine.game().clone();
        Ok(Job::new(host.engine.search(request)?, move |event| describe(event, &game, notation)))
    }
}

fn level(arguments: &Arguments) -> Result<Request> {
    let seconds = |value: f64| Duration::try_from_secs_f64(value.max(0.0)).unwrap_or(Duration::MAX);
    let increment = arguments.number("inc")?.unwrap_or(0.0).max(0.0);
    let moves_to_go = arguments.number("moves")?.map(|moves| moves as u32).filter(|&moves| moves > 0);
    // Hub adds the increment before the move, so clients send the clock without it.
    let clock = |time: f64| Clock {
        remaining: seconds(time + increment),
        increment: seconds(increment),
        moves_to_go,
    };
    let limits = Limits {
        depth: arguments.number("depth")?.map(|depth| depth as u32),
        nodes: arguments.number("nodes")?.map(|nodes| nodes as u64),
        move_time: arguments.number("move-time")?.map(seconds),
        clock: arguments.number("time")?.map(clock),
        ..Limits::default()
    };
    Ok(Request { limits, infinite: arguments.has("infinite"), ponder: false })
}

fn error(cause: &str) -> String {
    format!("error message={}", quote(&one_line(cause)))
}

/// The expected reply, unless the game would then be over: lidraughts-bot ponders even so, and dies.
fn ponder_move(report: &Report, game: &Game) -> Option<Move> {
    let (mut game, reply) = (game.clone(), report.expected_reply()?);
    let goes_on = [report.best_move()?, reply].iter().all(|mv| {
        game.play(mv);
        game.outcome().is_none()
    });
    goes_on.then_some(reply)
}

fn describe(event: &Event, game: &Game, notation: Notation) -> Option<String> {
    match event {
        Event::Progress(report) => info(report, notation),
        Event::Finished(report) => {
            let field = |name, mv| Some(format!(" {name}={}", notation.write(&mv?)));
            let fields = [field("move", report.best_move()), field("ponder", ponder_move(report, game))];
            Some(format!("done{}", fields.into_iter().flatten().collect::<String>()))
        }
        // An `error` here would make clients give up a search that is going well.
        Event::Fault(fault) => Some(format!("info message={}", quote(&one_line(fault)))),
        Event::Subtotal(..) | Event::Counted(_) => None,
    }
}

fn info(report: &Report, notation: Notation) -> Option<String> {
    let line = report.lines.first()?;
    let moves: Vec<_> = line.moves.iter().map(|mv| notation.write(mv)).collect();
    Some(format!(
        "info depth={} score={:.2} nodes={} time={:.3} nps={:.1} pv={}",
        report.depth,
        f64::from(line.on_the_board.as_hundredths()) / 100.0,
        report.nodes,
        report.elapsed.as_secs_f64(),
        report.nodes_per_second() as f64 / 1e6,
        quote(&moves.join(" ")),
    ))
}
