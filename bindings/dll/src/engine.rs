//! Searches by the engine's process, which is started when needed and replaced when it fails.

use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread;
use std::time::{Duration, Instant};

use shashki::{Game, Move};

use crate::process::{Ended, POLL, Process};
use crate::report::Report;
use crate::settings::Settings;

/// How long an engine has to obey `stop`, unless the timeout is shorter.
const STOP_GRACE: Duration = Duration::from_secs(3);

pub const NAME: &str = concat!("shashki ", env!("CARGO_PKG_VERSION"));

/// Shows a message to the user, without waiting for them.
pub type Notify = Box<dyn Fn(&str) + Send + Sync>;

#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Clock {
        left: Duration,
        increment: Duration,
    },
    MoveTime(Duration),
    /// Until the search is stopped.
    None,
}

impl Limit {
    fn time(self) -> Option<Duration> {
        match self {
            Limit::Clock { left: time, .. } | Limit::MoveTime(time) => Some(time),
            Limit::None => None,
        }
    }

    /// `spent` has already gone, on starting the engine.
    fn go(self, spent: Duration) -> String {
        let time = self.time().unwrap_or_default().saturating_sub(spent).as_millis().max(1);
        match self {
            Limit::Clock { increment, .. } => {
                let increment = increment.as_millis();
                format!("go wtime {time} btime {time} winc {increment} binc {increment}")
            }
            Limit::MoveTime(_) => format!("go movetime {time}"),
            Limit::None => "go infinite".into(),
        }
    }
}

pub struct Search<'a> {
    /// It has a legal move.
    pub game: &'a Game,
    pub limit: Limit,
    pub is_stopped: &'a dyn Fn() -> bool,
    pub on_report: &'a dyn Fn(&Report),
}

pub struct Found {
    pub best: Move,
    /// The reply that the engine expects.
    pub guess: Option<Move>,
}

enum Fault {
    Ended,
    Other(String),
}

impl From<Ended> for Fault {
    fn from(_: Ended) -> Fault {
        Fault::Ended
    }
}

/// A process, and the options that it has been given.
struct Running {
    process: Process,
    options: Vec<(String, String)>,
}

/// Only searches wait for each other. The settings can be read and changed during one.
pub struct Engine {
    settings: Mutex<Settings>,
    running: Mutex<Option<Running>>,
    pub notify: Notify,
}

/// A panic under a lock has been reported, and the next call deserves its try.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Engine {
    pub fn new(folder: &std::path::Path, notify: Notify) -> Engine {
        let (settings, faults) = Settings::load(folder);
        if !faults.is_empty() {
            notify(&faults[..faults.len().min(10)].join("\n"));
        }
        Engine { settings: Mutex::new(settings), running: Mutex::new(None), notify }
    }

    pub fn settings(&self) -> MutexGuard<'_, Settings> {
        lock(&self.settings)
    }

    /// Starts the engine if need be and clears its memory, so that no clock pays for either.
    pub fn new_game(&self) -> Result<(), String> {
        self.with_process(|process, timeout| self.synchronise(process, "ucinewgame", timeout))
    }

    pub fn search(&self, search: &Search) -> Result<Found, String> {
        let begun = Instant::now();
        self.with_process(|process, timeout| self.follow(process, search, begun, timeout))
    }

    /// Ends the process. Any search must have been told to stop.
    pub fn quit(&self) {
        let _ = self.claim(STOP_GRACE).map(|mut running| running.take());
    }

    /// A search on another thread may be stuck in the GUI's callback, so this wait has an end too.
    fn claim(&self, timeout: Duration) -> Result<MutexGuard<'_, Option<Running>>, String> {
        let begun = Instant::now();
        loop {
            match self.running.try_lock() {
                Ok(running) => return Ok(running),
                Err(TryLockError::Poisoned(running)) => return Ok(running.into_inner()),
                Err(TryLockError::WouldBlock) if begun.elapsed() < timeout => {
                    thread::sleep(Duration::from_millis(1))
                }
                Err(TryLockError::WouldBlock) => {
                    return Err("the engine is still busy with another search".into());
                }
            }
        }
    }

    /// Gives the work a second try on a new process if the first one ends.
    fn with_process<T>(&self, work: impl Fn(&Process, Duration) -> Result<T, Fault>) -> Result<T, String> {
        let settings = self.settings().clone();
        let mut slot = self.claim(settings.timeout + POLL)?;
        let mut attempt = || {
            // A process that fails, or is left by a panic, never gets back into the slot.
            let running = self.prepare(slot.take(), &settings)?;
            let result = work(&running.process, settings.timeout)?;
            *slot = Some(running);
            Ok(result)
        };
        let program = settings.program.display();
        let result = match attempt() {
            Err(Fault::Ended) => attempt()
                .inspect(|_| (self.notify)(&format!("{program} ended unexpectedly, and was started again."))),
            first => first,
        };
        result.map_err(|fault| match fault {
            Fault::Ended => format!("{program} ended unexpectedly, and again when it was restarted."),
            Fault::Other(cause) => format!("{program} {cause}"),
        })
    }

    fn prepare(&self, running: Option<Running>, settings: &Settings) -> Result<Running, Fault> {
        let mut running = match running {
            Some(running) => running,
            None => {
                let process = Process::spawn(&settings.program, &settings.folder).map_err(|why| {
                    Fault::Other(format!("cannot be started: {why}. Put it beside the DLL, or name it in shashki.ini as Engine = PATH."))
                })?;
                let greeting = format!("uci\nsetoption name UCI_Variant value {}", settings.variant);
                self.synchronise(&process, &greeting, settings.timeout)?;
                Running { process, options: Vec::new() }
            }
        };
        for (name, value) in settings.options.iter().filter(|option| !running.options.contains(option)) {
            self.synchronise(
                &running.process,
                &format!("setoption name {name} value {value}"),
                settings.timeout,
            )?;
        }
        running.options.clone_from(&settings.options);
        Ok(running)
    }

    /// Sends commands and waits until they are done. The first error among the answers is shown.
    fn synchronise(&self, process: &Process, commands: &str, timeout: Duration) -> Result<(), Fault> {
        process.send(&format!("{commands}\nisready"));
        let (begun, mut has_complained) = (Instant::now(), false);
        while begun.elapsed() < timeout {
            let line = process.receive()?.unwrap_or_default();
            if line == "readyok" {
                return Ok(());
            }
            if let Some(cause) = error_in(&line).filter(|_| !has_complained) {
                (self.notify)(&format!("A setting was refused: {cause}"));
                has_complained = true;
            }
        }
        Err(Fault::Other(format!(
            "did not get ready within {} s. Timeout in shashki.ini allows more.",
            timeout.as_secs()
        )))
    }

    fn follow(
        &self,
        process: &Process,
        search: &Search,
        begun: Instant,
        timeout: Duration,
    ) -> Result<Found, Fault> {
        let (game, root) = (search.game, search.game.position());
        let moves: String = game.moves().iter().map(|mv| format!(" {mv}")).collect();
        let moves = if moves.is_empty() { moves } else { format!(" moves{moves}") };
        process.send(&format!("position fen {}{moves}\n{}", game.start(), search.limit.go(begun.elapsed())));
        let (mut stopped_at, mut complaint) = (None, None);
        while stopped_at.is_none_or(|at: Instant| at.elapsed() < timeout.min(STOP_GRACE)) {
            let is_overdue = search.limit.time().is_some_and(|time| begun.elapsed() > time);
            if stopped_at.is_none() && (is_overdue || (search.is_stopped)()) {
                process.send("stop");
                stopped_at = Some(Instant::now());
            }
            let Some(line) = process.receive()? else { continue };
            if let Some(answer) = line.strip_prefix("bestmove ") {
                let cause = || complaint.unwrap_or_else(|| answer.chars().take(80).collect());
                return read_answer(answer, game)
                    .ok_or_else(|| Fault::Other(format!("gave no legal move: {}", cause())));
            } else if let Some(report) = Report::read(&line, root) {
                (search.on_report)(&report);
            } else if let Some(cause) = error_in(&line).filter(|_| complaint.is_none()) {
                (self.notify)(cause);
                complaint = Some(cause.to_owned());
            }
        }
        Err(Fault::Other("stopped answering and was ended. The next search starts it again.".into()))
    }
}

fn error_in(line: &str) -> Option<&str> {
    line.strip_prefix("info string error:").map(str::trim)
}

/// Reads `MOVE [ponder MOVE]`.
fn read_answer(answer: &str, game: &Game) -> Option<Found> {
    let mut words = answer.split_whitespace();
    let best = game.position().parse_move(words.next()?).ok()?;
    let guess = words.nth(1).and_then(|text| game.position().try_play(&best)?.parse_move(text).ok());
    Some(Found { best, guess })
}
