//! The runner's side of the engine protocol.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::played::Forfeit;
use super::player::Player;
use super::process::{Output, Process};
use crate::notation::quoted;
use crate::rules::{DrawRules, Rules, Variant};

/// How often a wait looks for Ctrl-C and for a dead engine.
const POLL: Duration = Duration::from_millis(50);
/// An answer may come after this many bytes, and a 64th as many more for each second that it takes.
const FLOOD_BYTES: f64 = (4 << 20) as f64;
/// So that a flood of short lines is noticed as soon as one of long lines.
const LINE_COST: usize = 32;

/// Why an engine gave no usable answer.
#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("{1}")]
    Engine(Forfeit, String),
    /// The match is stopping; the engine is not to blame.
    #[error("the match was stopped")]
    Stopped,
}

/// For the side that moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Score {
    Centi(i32),
    Mate(i32),
}

impl Score {
    /// In hundredths of a man, with a forced result beyond any threshold.
    pub fn centi(self) -> i32 {
        match self {
            Score::Centi(centi) => centi.max(-i32::MAX),
            Score::Mate(moves) if moves > 0 => i32::MAX,
            Score::Mate(_) => -i32::MAX,
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Score::Centi(centi) => write!(f, "{:+.2}", f64::from(centi) / 100.0),
            Score::Mate(moves) => write!(f, "{}M{}", if moves > 0 { '+' } else { '-' }, moves.unsigned_abs()),
        }
    }
}

/// The last that an engine said about its best line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Info {
    pub score: Option<Score>,
    pub depth: Option<u32>,
    pub nps: Option<u64>,
}

impl Info {
    fn update(&mut self, fields: &str) {
        let mut words = fields.split_whitespace().take_while(|word| !matches!(*word, "string" | "pv"));
        let mut new = *self;
        while let Some(word) = words.next() {
            match word {
                "multipv" if words.next() != Some("1") => return,
                "depth" => new.depth = words.next().and_then(|depth| depth.parse().ok()),
                "nps" => new.nps = words.next().and_then(|nps| nps.parse().ok()),
                "cp" => new.score = words.next().and_then(|centi| centi.parse().ok()).map(Score::Centi),
                "mate" => new.score = words.next().and_then(|moves| moves.parse().ok()).map(Score::Mate),
                _ => {}
            }
        }
        *self = new;
    }
}

pub(super) struct Answer {
    pub best_move: String,
    pub info: Info,
    pub used: Duration,
}

/// A running engine that has taken its options.
pub(super) struct Client<'a> {
    process: Process,
    stop: &'a AtomicBool,
    timeout: Duration,
    pub name: Option<String>,
    /// The options that were set although the engine does not list them.
    pub undeclared: Vec<String>,
}

impl<'a> Client<'a> {
    pub fn start(
        player: &Player,
        variant: Variant,
        rules: Rules,
        stop: &'a AtomicBool,
    ) -> Result<Self, Failure> {
        let process = Process::spawn(player).map_err(|why| {
            Failure::Engine(Forfeit::Crash, format!("cannot run {}: {why}", quoted(&player.command[0])))
        })?;
        let mut client =
            Client { process, stop, timeout: player.timeout(), name: None, undeclared: Vec::new() };
        let options = options(player, variant, rules);
        let mut undeclared: Vec<_> = options.iter().map(|(name, _)| name.clone()).collect();
        let mut name = None;
        client.ask("uci".into(), "uciok", client.timeout, |line| {
            if let Some(given) = line.strip_prefix("id name ") {
                name = Some(given.trim().chars().filter(|letter| !letter.is_control()).take(80).collect());
            } else if let Some((option, _)) =
                line.strip_prefix("option name ").and_then(|s| s.split_once(" type "))
            {
                undeclared.retain(|wanted| !wanted.eq_ignore_ascii_case(option.trim()));
            }
        })?;
        (client.name, client.undeclared) = (name, undeclared);
        client.set_options(&options)?;
        Ok(client)
    }

    fn set_options(&mut self, options: &[(String, String)]) -> Result<(), Failure> {
        for (name, value) in options {
            let value = if value.is_empty() { String::new() } else { format!(" value {value}") };
            self.process.send(format!("setoption name {name}{value}"));
        }
        let mut refusal = None;
        self.ask("isready".into(), "readyok", self.timeout, |line| {
            refusal = refusal.take().or_else(|| line.strip_prefix("info string error:").map(String::from));
        })?;
        refusal
            .map_or(Ok(()), |why| Err(Failure::Engine(Forfeit::Crash, format!("it refused an option:{why}"))))
    }

    pub fn new_game(&mut self) -> Result<(), Failure> {
        self.ask("ucinewgame\nisready".into(), "readyok", self.timeout, |_| {}).map(drop)
    }

    /// Sends `position` and `go`. The clock runs from here to the arrival of `bestmove`.
    pub fn search(&mut self, commands: String, limit: Duration) -> Result<Answer, Failure> {
        self.process.discard_output();
        let mut info = Info::default();
        let (rest, used) = self.ask(commands, "bestmove", limit, |line| {
            if let Some(fields) = line.strip_prefix("info ") {
                info.update(fields);
            }
        })?;
        Ok(Answer { best_move: rest.split_whitespace().next().unwrap_or_default().into(), info, used })
    }

    /// Lets the engine exit by itself, where dropping it would kill it.
    pub fn quit(mut self) {
        self.process.send("quit".into());
        self.process.await_exit();
    }

    /// Gives the rest of the line that starts with `wanted`, and the time that it took to come.
    fn ask(
        &mut self,
        commands: String,
        wanted: &str,
        limit: Duration,
        mut other_line: impl FnMut(&str),
    ) -> Result<(String, Duration), Failure> {
        let fail = |forfeit, cause| Err(Failure::Engine(forfeit, cause));
        let asked = Instant::now();
        self.process.send(commands);
        let mut bytes = 0;
        while !self.stop.load(Ordering::Relaxed) {
            let (line, waited) = match self.process.receive(limit.saturating_sub(asked.elapsed()).min(POLL)) {
                Output::Line(line, arrived) => (line, arrived.saturating_duration_since(asked)),
                Output::Nothing => (String::new(), asked.elapsed()),
                Output::LineTooLong => return fail(Forfeit::Flood, "it wrote an endless line".into()),
                Output::Closed(how) => {
                    return fail(Forfeit::Crash, format!("it ended before {wanted} ({how})"));
                }
            };
            if waited > limit {
                return fail(Forfeit::Hang, format!("no {wanted} within {:.3} s", limit.as_secs_f64()));
            }
            bytes += line.len() + LINE_COST;
            if bytes as f64 > FLOOD_BYTES + waited.as_secs_f64() * FLOOD_BYTES / 64.0 {
                return fail(Forfeit::Flood, format!("it flooded its output without {wanted}"));
            }
            let line = line.trim();
            if !line.is_empty() {
                log::debug!("> {line}");
            }
            match line.strip_prefix(wanted).filter(|rest| rest.is_empty() || rest.starts_with([' ', '\t'])) {
                Some(rest) => return Ok((rest.into(), waited)),
                None => other_line(line),
            }
        }
        Err(Failure::Stopped)
    }
}

/// The rules go first, since other options may depend on the variant.
fn options(player: &Player, variant: Variant, rules: Rules) -> Vec<(String, String)> {
    let of_the_match = [
        (variant != Variant::default()).then_some(("UCI_Variant", variant.name())),
        (rules.draws != DrawRules::default()).then_some(("DrawRules", rules.draws.name())),
        rules.last_piece_loses.then_some(("LastPieceLoses", "true")),
    ];
    let of_the_match = of_the_match.into_iter().flatten().map(|(name, value)| (name.into(), value.into()));
    of_the_match.chain(player.options.iter().cloned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_best_line_counts() {
        let mut info = Info::default();
        info.update("depth 7 seldepth 9 multipv 1 score cp -12 nps 5000 pv c3-d4");
        info.update("depth 8 multipv 2 score mate -3");
        info.update("string depth 99");
        assert_eq!(info, Info { score: Some(Score::Centi(-12)), depth: Some(7), nps: Some(5000) });
    }
}
