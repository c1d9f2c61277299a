//! The runner's side of a conversation with an engine.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::dialect::{Dialect, Introduction};
use super::played::Forfeit;
use super::player::Player;
use super::process::{Output, Process};
use super::search::{Answer, Info, Limits};
use crate::rules::{Game, Position, Rules, Variant};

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

/// A search on the opponent's time.
struct Pondering {
    /// Where the guess leads.
    position: Position,
    info: Info,
    /// The fields of an answer that came before it was due, as Hub allows.
    early_answer: Option<String>,
}

/// A running engine that has taken its options.
pub(super) struct Client<'a> {
    process: Process,
    dialect: &'static dyn Dialect,
    stop: &'a AtomicBool,
    timeout: Duration,
    pondering: Option<Pondering>,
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
            Failure::Engine(Forfeit::Crash, format!("cannot run \"{}\": {why}", player.command[0]))
        })?;
        let (dialect, timeout) = (player.protocol.dialect(), player.timeout());
        let mut client =
            Client { process, dialect, stop, timeout, pondering: None, name: None, undeclared: Vec::new() };
        let mut engine = Introduction::default();
        client.exchange(dialect.words().greeting, |line| dialect.read_introduction(line, &mut engine))?;
        let printable =
            |name: &String| name.trim().chars().filter(|letter| !letter.is_control()).take(80).collect();
        client.name = engine.name.as_ref().map(printable);

        // The rules go first, since other options may depend on the variant.
        let mut options: Vec<(&str, &str)> = dialect.rule_options(variant, rules, &engine);
        options.extend(player.ponders.then_some((dialect.words().ponder_option, "true")));
        options.retain(|(name, _)| !player.options.iter().any(|(own, _)| own.eq_ignore_ascii_case(name)));
        options.extend(player.options.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        client.set_options(&options, &engine)?;
        Ok(client)
    }

    fn set_options(&mut self, options: &[(&str, &str)], engine: &Introduction) -> Result<(), Failure> {
        let dialect = self.dialect;
        for &(name, value) in options {
            self.undeclared.extend(engine.option(name).is_none().then(|| name.into()));
            self.process.send(dialect.set_option(name, value));
        }
        let mut refusal = None;
        self.exchange(dialect.words().start, |line| {
            refusal = refusal.take().or_else(|| dialect.read_error(line))
        })?;
        refusal.map_or(Ok(()), |why| {
            Err(Failure::Engine(Forfeit::Crash, format!("it refused an option: {why}")))
        })
    }

    pub fn new_game(&mut self) -> Result<(), Failure> {
        self.exchange(self.dialect.words().new_game, |_| {})
    }

    /// Stops the engine's pondering, off the clock, unless the opponent has played its guess.
    pub fn settle_guess(&mut self, game: &Game) -> Result<(), Failure> {
        self.listen();
        let is_hit = self.pondering.as_ref().is_some_and(|pondering| pondering.position == *game.position());
        if is_hit { Ok(()) } else { self.stop_pondering() }
    }

    /// Asks for a move, once any guess is settled. The clock runs from the request, or the ponder hit,
    /// to the answer's arrival. The opponent is listened to meanwhile, so that a full pipe never holds
    /// up its pondering.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        wait: Duration,
        opponent: &mut Client,
    ) -> Result<Answer, Failure> {
        let (dialect, words) = (self.dialect, self.dialect.words());
        let (commands, mut info) = match self.pondering.take() {
            Some(Pondering { early_answer: Some(fields), info, .. }) => {
                let (best_move, guess) = dialect.read_best_move(&fields);
                return Ok(Answer { best_move, guess, info, used: Duration::ZERO });
            }
            Some(Pondering { info, .. }) => (words.ponder_hit.into(), info),
            None => {
                self.process.waiting_lines().for_each(drop);
                (dialect.search(game, limits, false), Info::default())
            }
        };
        let (fields, used) = self.ask(commands, words.best_move, wait, |line| {
            dialect.read_info(line, &mut info);
            opponent.listen();
        })?;
        let (best_move, guess) = dialect.read_best_move(&fields);
        Ok(Answer { best_move, guess, info, used })
    }

    /// Plays a move that this engine has written.
    pub fn play(&self, game: &mut Game, text: &str) -> Result<(), Failure> {
        self.dialect.play(game, text).map_err(|why| Failure::Engine(Forfeit::IllegalMove, why.to_string()))
    }

    /// Lets the engine think on its guess, unless that is illegal or would end the game.
    pub fn ponder(&mut self, mut game: Game, guess: &str, limits: &Limits) {
        if self.play(&mut game, guess).is_ok() && game.outcome().is_none() {
            self.process.waiting_lines().for_each(drop);
            self.process.send(self.dialect.search(&game, limits, true));
            self.pondering =
                Some(Pondering { position: *game.position(), info: Info::default(), early_answer: None });
        }
    }

    /// Takes in what a pondering engine has written so far.
    fn listen(&mut self) {
        let Some(pondering) = &mut self.pondering else { return };
        for line in self.process.waiting_lines() {
            match fields_after(self.dialect.words().best_move, line.trim()) {
                Some(fields) => pondering.early_answer = Some(fields.into()),
                None => self.dialect.read_info(line.trim(), &mut pondering.info),
            }
        }
    }

    /// Ends a search on a wrong guess, and drops its move.
    pub fn stop_pondering(&mut self) -> Result<(), Failure> {
        match self.pondering.take() {
            Some(Pondering { early_answer: None, .. }) => {
                self.exchange(("stop", self.dialect.words().best_move), |_| {})
            }
            _ => Ok(()),
        }
    }

    /// Lets the engine exit by itself, where dropping it would kill it.
    pub fn quit(mut self) {
        self.process.send("quit".into());
        self.process.await_exit();
    }

    fn exchange(
        &mut self,
        (commands, wanted): (&str, &str),
        other_line: impl FnMut(&str),
    ) -> Result<(), Failure> {
        self.ask(commands.into(), wanted, self.timeout, other_line).map(drop)
    }

    /// Gives the rest of the line that starts with `wanted`, and the time that it took to come.
    /// `other_line` gets the lines before it, and an empty one after each moment of silence.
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
            match fields_after(wanted, line) {
                Some(rest) => return Ok((rest.into(), waited)),
                None => other_line(line),
            }
        }
        Err(Failure::Stopped)
    }
}

fn fields_after<'a>(word: &str, line: &'a str) -> Option<&'a str> {
    line.strip_prefix(word).filter(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
}
