//! CheckerBoard's interface, in which the GUI keeps the game and asks the engine about the rules.

mod layout;
mod options;

use std::cell::Cell;
use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::time::Duration;

use shashki::{Game, Position, Rules, Variant};

use crate::engine::{Engine, Limit, NAME, Search, lock};
use crate::report::{Report, Score};
use crate::squares::number;
pub use layout::{Cells, GuiMove, TEXT_SIZE};

/// What the GUI asks, to learn whether an engine lists moves.
const PROBE: &str = "B:W1:B";
/// The GUI's "infinite" is 100 days.
const ENDLESS_SECONDS: f64 = 86_400.0;

/// What `getmove` claims. Any but `Unknown` can end a game in a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Win = 1,
    Loss = 2,
    Unknown = 3,
}

/// The arguments of `getmove` other than the board.
pub struct Turn<'a> {
    pub side: i32,
    pub limit: Limit,
    pub is_stopped: &'a dyn Fn() -> bool,
    pub show_status: &'a dyn Fn(&str),
}

/// Bits 2 and 3 of `info` give the unit of a Fischer clock, whose two times are the halves of `more`.
pub fn limit(seconds: f64, info: i32, more: i32) -> Limit {
    let unit = Duration::from_millis([0, 1, 10, 100][(info >> 2 & 3) as usize]);
    if !unit.is_zero() {
        Limit::Clock { left: unit * (more as u32 >> 16), increment: unit * (more as u32 & 0xffff) }
    } else if seconds >= ENDLESS_SECONDS {
        Limit::None
    } else {
        Limit::MoveTime(Duration::try_from_secs_f64(seconds).unwrap_or_default())
    }
}

pub struct CheckerBoard {
    engine: Engine,
    /// The last `set gamehist`.
    history: Mutex<Option<Game>>,
    /// The thread that loads the DLL is the one that handles a person's clicks.
    window_thread: ThreadId,
}

impl CheckerBoard {
    pub fn new(engine: Engine) -> CheckerBoard {
        CheckerBoard { engine, history: Mutex::new(None), window_thread: thread::current().id() }
    }

    fn variant(&self) -> Variant {
        self.engine.settings().variant
    }

    /// Finds a move and plays it on `cells`. After a failure they stay, and the status has the cause.
    pub fn get_move(&self, cells: &mut Cells, turn: &Turn) -> (GuiMove, Claim) {
        self.play(cells, turn).unwrap_or_else(|cause| {
            (turn.show_status)(&cause);
            (self.engine.notify)(&cause);
            (GuiMove::null(cells), Claim::Unknown)
        })
    }

    fn play(&self, cells: &mut Cells, turn: &Turn) -> Result<(GuiMove, Claim), String> {
        let position = layout::read_position(cells, turn.side, self.variant())?;
        let limit = match (position.moves().len(), turn.limit) {
            (0, _) => return Ok((GuiMove::null(cells), Claim::Loss)),
            // Nobody likes to wait for a forced capture.
            (1, Limit::MoveTime(time)) => Limit::MoveTime(time.min(Duration::from_millis(100))),
            (_, limit) => limit,
        };
        let history = lock(&self.history).take().filter(|game| *game.position() == position);
        let game = &history.unwrap_or_else(|| Game::new(position, Rules::default()));
        let claim = Cell::new(Claim::Unknown);
        let on_report = |report: &Report| {
            claim.set(match report.score {
                Score::Mate(1..) => Claim::Win,
                Score::Mate(_) => Claim::Loss,
                _ => Claim::Unknown,
            });
            (turn.show_status)(&status(report));
        };
        let found = self.engine.search(&Search {
            game,
            limit,
            is_stopped: turn.is_stopped,
            on_report: &on_report,
        })?;
        layout::write_position(&position.try_play(&found.best).unwrap_or(position), cells);
        Ok((GuiMove::of(&position, &found.best), claim.get()))
    }

    /// The move between two numbered squares; of several, one that takes most.
    pub fn legal_move(&self, cells: &Cells, side: i32, from: i32, to: i32) -> Option<GuiMove> {
        let position = layout::read_position(cells, side, self.variant()).ok()?;
        let fitting = position
            .moves()
            .into_iter()
            .filter(|mv| (number(mv.route().start()), number(mv.route().end())) == (from, to));
        fitting.max_by_key(|mv| mv.route().victims().len()).map(|mv| GuiMove::of(&position, &mv))
    }

    /// The reply to a command, if it is one that the DLL answers.
    pub fn command(&self, command: &str) -> Option<String> {
        let mut words = command.trim().splitn(3, ' ');
        let [verb, name, value] = [(); 3].map(|()| words.next().unwrap_or_default().trim());
        match (verb, name) {
            ("name", _) => Some(NAME.into()),
            ("about", _) => Some(format!(
                "{NAME}\n\nAn open engine for Russian draughts.\nIts settings are in shashki.ini, beside the DLL."
            )),
            ("get", "protocolversion") => Some("2".into()),
            ("get", "gametype") => {
                Some(if self.variant() == Variant::Brazilian { "26" } else { "25" }.into())
            }
            ("get", "movelist") => self.move_list(value),
            ("set", "gamehist") => {
                *lock(&self.history) = read_history(value, self.variant());
                Some(String::new())
            }
            ("get", _) => options::get(&self.engine.settings(), name),
            ("set", _) => options::set(&mut self.engine.settings(), name, value),
            _ => None,
        }
    }

    /// With lists the GUI knows exactly when a side cannot move, and tells captures with the same
    /// ends apart. But three kings overflow them, and only its other threads survive a refusal: they
    /// fall back on the engine's own move. So by default its window is told that there are no lists,
    /// and uses `islegal`. A window that asks all the same gets as many moves as fit.
    fn move_list(&self, fen: &str) -> Option<String> {
        let is_window = thread::current().id() == self.window_thread;
        if fen == PROBE {
            return (!is_window || self.engine.settings().move_list).then(|| "movelist 0".into());
        }
        let position = Position::from_fen(self.variant(), fen);
        let (list, is_whole) =
            position.map_or(("movelist 0".into(), false), |position| layout::move_list(&position));
        (is_whole || is_window).then_some(list)
    }
}

/// A FEN, then moves.
fn read_history(text: &str, variant: Variant) -> Option<Game> {
    let mut words = text.split_whitespace();
    let mut game = Game::new(Position::from_fen(variant, words.next()?).ok()?, Rules::default());
    words.all(|word| game.play_text(word).is_ok()).then_some(game)
}

fn status(report: &Report) -> String {
    let score = match report.score {
        Score::Hundredths(score) => format!("{:+.2}", f64::from(score) / 100.0),
        Score::Mate(moves) => {
            format!("{} in {}", if moves > 0 { "win" } else { "loss" }, moves.unsigned_abs())
        }
        Score::Known { wins } => format!("table {}", if wins { "win" } else { "loss" }),
    };
    let line: String = report.line.iter().map(|mv| format!(" {mv}")).collect();
    format!("{score}, depth {}, {} kN/s, pv{line}", report.depth, report.kilonodes_per_second)
}
