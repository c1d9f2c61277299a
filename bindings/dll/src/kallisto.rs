//! Kallisto's interface, in which the engine keeps the game and any thread may call.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use shashki::{Color, Game, Move, Piece, Position, Rules, Square, Variant};

use crate::engine::{Engine, Found, Limit, Search, lock};
use crate::report::{Report, Score};
use crate::squares;

/// A win in N plies scores N less.
const WIN: i32 = 32_767;
/// The same for a win whose length is not known, N plies ahead.
const TABLE_WIN: i32 = 30_000;
/// For a GUI that has set no clock.
const DEFAULT_LIMIT: Limit = Limit::MoveTime(Duration::from_secs(1));

/// A report in the GUI's terms.
#[derive(Clone)]
pub struct Progress {
    pub score: i32,
    pub depth: i32,
    pub kilonodes_per_second: i32,
    pub line: Vec<String>,
}

struct Table {
    /// After a refused move or position this is the cause, so that no move is given for an earlier one.
    game: Result<Game, String>,
    /// The reply that the engine expects in this position.
    guess: Option<Move>,
    left: Option<Duration>,
    increment: Duration,
}

pub struct Kallisto {
    engine: Engine,
    table: Mutex<Table>,
    /// Counts the calls that end a search. Each search runs for as long as the count stands still.
    interruptions: AtomicU64,
    on_progress: Box<dyn Fn(&Progress) + Send + Sync>,
}

impl Kallisto {
    pub fn new(engine: Engine, on_progress: impl Fn(&Progress) + Send + Sync + 'static) -> Kallisto {
        let game = Ok(Game::new(Position::start(engine.settings().variant), Rules::default()));
        let table = Mutex::new(Table { game, guess: None, left: None, increment: Duration::ZERO });
        Kallisto { engine, table, interruptions: AtomicU64::new(0), on_progress: Box::new(on_progress) }
    }

    /// The GUI's memory limit is the hash size, unless the settings give one.
    pub fn initialise(&self, megabytes: i32) {
        let mut settings = self.engine.settings();
        if megabytes > 0 && settings.option("Hash").is_none() {
            let _ = settings.set_option("Hash", &megabytes.to_string());
        }
        drop(settings);
        self.new_game();
    }

    pub fn new_game(&self) {
        let start = Position::start(self.engine.settings().variant);
        self.change(|_| Ok(Game::new(start, Rules::default())));
        self.reported(self.engine.new_game());
    }

    pub fn set_board(&self, text: &str) {
        let variant = self.engine.settings().variant;
        let position = read_board(text.trim(), variant);
        self.change(|_| position.map(|position| Game::new(position, Rules::default())));
    }

    pub fn make_move(&self, text: &str) {
        self.change(|game| {
            let game = game?;
            let mv = read_move(game.position(), text.trim())?;
            after(game, &mv)
        });
    }

    pub fn set_time_control(&self, minutes: i32, increment: i32) {
        let mut table = lock(&self.table);
        table.increment = milliseconds(increment);
        table.left =
            [60_000 * milliseconds(minutes), table.increment].into_iter().find(|time| !time.is_zero());
    }

    pub fn set_time(&self, own: i32) {
        lock(&self.table).left = Some(milliseconds(own));
    }

    /// Finds a move and plays it. The text is empty if there is none to give.
    pub fn think(&self) -> String {
        let turn = self.interrupt();
        let (game, limit) = {
            let table = lock(&self.table);
            let clock = table.left.map(|left| Limit::Clock { left, increment: table.increment });
            (table.game.clone(), clock.unwrap_or(DEFAULT_LIMIT))
        };
        let Some(game) = self.reported(game) else { return String::new() };
        let Some(Found { best, guess }) = self.search(&game, limit, turn, None) else { return String::new() };
        let mut table = lock(&self.table);
        // The GUI may have gone on to another position meanwhile.
        let is_current = |now: &Game| now.start() == game.start() && now.moves() == game.moves();
        if table.game.as_ref().is_ok_and(is_current) {
            (table.game, table.guess) = (after(game.clone(), &best), guess);
        }
        write_move(&best)
    }

    /// Searches the position after the expected reply, which leaves the hash table ready for it.
    /// The search that follows is a new one, since only then is the clock known.
    pub fn ponder(&self) {
        let turn = self.interrupt();
        let (game, guess) = {
            let table = lock(&self.table);
            (table.game.clone(), table.guess)
        };
        let Ok(game) = game else { return };
        let guessed = guess.and_then(|mv| Some((after(game.clone(), &mv).ok()?, write_move(&mv))));
        match guessed {
            Some((game, text)) => self.search(&game, Limit::None, turn, Some(text)),
            None => self.search(&game, Limit::None, turn, None),
        };
    }

    pub fn analyse(&self) {
        let turn = self.interrupt();
        let game = lock(&self.table).game.clone();
        if let Some(game) = self.reported(game) {
            self.search(&game, Limit::None, turn, None);
        }
    }

    /// Ends any search, and gives the count by which the next one runs.
    pub fn interrupt(&self) -> u64 {
        self.interruptions.fetch_add(1, SeqCst) + 1
    }

    pub fn exit(&self) {
        self.interrupt();
        self.engine.quit();
    }

    fn change(&self, change: impl FnOnce(Result<Game, String>) -> Result<Game, String>) {
        let mut table = lock(&self.table);
        let game = change(table.game.clone());
        (table.game, table.guess) = (game.clone(), None);
        self.interrupt();
        drop(table);
        self.reported(game);
    }

    fn search(&self, game: &Game, limit: Limit, turn: u64, guess: Option<String>) -> Option<Found> {
        if game.position().moves().is_empty() {
            return None;
        }
        let is_stopped = || self.interruptions.load(SeqCst) != turn;
        let on_report = |report: &Report| {
            // A GUI that has stopped a search may be waiting for it, deaf to its callback.
            if !is_stopped() {
                (self.on_progress)(&progress(report, guess.clone()));
            }
        };
        self.reported(self.engine.search(&Search {
            game,
            limit,
            is_stopped: &is_stopped,
            on_report: &on_report,
        }))
    }

    fn reported<T>(&self, result: Result<T, String>) -> Option<T> {
        result.inspect_err(|cause| (self.engine.notify)(cause)).ok()
    }
}

fn milliseconds(count: i32) -> Duration {
    Duration::from_millis(count.try_into().unwrap_or(0))
}

fn after(mut game: Game, mv: &Move) -> Result<Game, String> {
    game.try_play(mv).map_err(|why| why.to_string())?;
    Ok(game)
}

fn progress(report: &Report, guess: Option<String>) -> Progress {
    let score = match report.score {
        Score::Hundredths(score) => score,
        Score::Mate(moves) if moves > 0 => WIN - (2 * i32::from(moves) - 1),
        Score::Mate(moves) => -WIN - 2 * i32::from(moves),
        Score::Known { wins } => (TABLE_WIN - report.line.len() as i32) * if wins { 1 } else { -1 },
    };
    let line = guess.into_iter().chain(report.line.iter().map(write_move)).collect();
    Progress { score, depth: report.depth, kilonodes_per_second: report.kilonodes_per_second, line }
}

/// A letter for each square, then the side to move.
fn read_board(text: &str, variant: Variant) -> Result<Position, String> {
    let color = |letter: u8| if letter.eq_ignore_ascii_case(&b'w') { Color::White } else { Color::Black };
    match text.as_bytes() {
        [letters @ .., side @ (b'w' | b'b')]
            if letters.len() == 32 && letters.iter().all(|letter| b"wbWB.".contains(letter)) =>
        {
            let piece = |square: Square| {
                let letter = letters[squares::number(square) as usize - 1];
                (letter != b'.').then(|| Piece { color: color(letter), king: letter.is_ascii_uppercase() })
            };
            squares::position(variant, color(*side), piece)
        }
        _ => Err(format!("the GUI sent a position that cannot be read: {text:.80}")),
    }
}

/// `a3b4`, or the start, the captured squares and the end: `a3:b4:d6:e7`.
pub fn write_move(mv: &Move) -> String {
    let route = mv.route();
    let names: Vec<_> =
        [&[route.start()], route.victims(), &[route.end()]].concat().iter().map(Square::to_string).collect();
    names.join(if route.is_capture() { ":" } else { "" })
}

/// As written above with the captured squares in any order, or as people write moves.
pub fn read_move(position: &Position, text: &str) -> Result<Move, String> {
    let named: Vec<Square> = text.split(':').map(str::parse).collect::<Result<_, _>>().unwrap_or_default();
    let fits = |mv: &Move| {
        let ([from, victims @ .., to], route) = (&named[..], mv.route()) else { return false };
        (route.start(), route.end(), route.victims().len()) == (*from, *to, victims.len())
            && route.victims().iter().all(|victim| victims.contains(victim))
    };
    let exact = position.moves().into_iter().find(fits);
    exact
        .map_or_else(|| position.parse_move(text), Ok)
        .map_err(|why| format!("the GUI sent a move that cannot be played: {why}"))
}
