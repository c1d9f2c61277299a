//! The public face of the search.

use std::borrow::Cow;
use std::sync::Arc;

use super::options::DEFAULT_HASH_MB;
use crate::book::Book;
use crate::eval::{Kernel, Network};
use crate::rules::{Color, Game, Rules, Variant};
use crate::search::{Chances, Control, Limits, Line, Params, Report, ResourceError, Searcher, Setup, Skill};
use crate::tables::Tables;

/// Searches positions of any variant, and remembers what it can from one search to the next.
///
/// ```
/// use shashki::{Engine, Game, Limits, Position, Variant};
///
/// let game = Game::from(Position::from_fen(Variant::Russian, "W:Wa3,c3,e3:Bb6,d6,a5,h8")?);
/// let mut engine = Engine::new()?;
/// engine.set_lines(2);
/// let report = engine.search(&game, &Limits::depth(10));
/// for line in &report.lines {
///     println!("{} {}", line.verdict, line.text());
/// }
/// assert!(game.position().is_legal(&report.best_move().unwrap()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    searcher: Searcher,
    /// The game whose scores the hash table holds.
    scored_under: Option<(Variant, Rules)>,
    lines: usize,
    skill: u32,
    /// Drawn for each game, so that a weak level does not repeat itself.
    skill_seed: u64,
    network: Option<Arc<Network>>,
    tables: TableChoice,
    book: Option<(Arc<Book>, u32)>,
    /// Damage that a look-up has met, so that the search went on without the book.
    pub(crate) book_fault: Option<String>,
    pub(crate) kernel: Kernel,
    pub(crate) params: Option<Params>,
}

enum TableChoice {
    /// Opened when first needed.
    BuiltIn,
    Chosen(Option<Arc<Tables>>),
}

impl Engine {
    /// An engine at full strength on one thread, with 64 MB of hash, the built-in networks and
    /// tables, and no book.
    pub fn new() -> Result<Engine, ResourceError> {
        Engine::with_hash(DEFAULT_HASH_MB)
    }

    /// As [`Engine::new`], with a hash table of this many megabytes.
    pub fn with_hash(megabytes: usize) -> Result<Engine, ResourceError> {
        Ok(Engine {
            searcher: Searcher::new(megabytes)?,
            scored_under: None,
            lines: 1,
            skill: Skill::MAX_LEVEL,
            skill_seed: fastrand::u64(..),
            network: None,
            tables: TableChoice::BuiltIn,
            book: None,
            book_fault: None,
            kernel: Kernel::detect(),
            params: None,
        })
    }

    /// Replaces the hash table with an empty one of this many megabytes.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), ResourceError> {
        self.searcher.set_hash(megabytes)
    }

    /// Sets the number of threads that search. The calling thread is one of them.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ResourceError> {
        self.searcher.set_threads(threads)
    }

    /// Sets how many best moves get a line of their own.
    pub fn set_lines(&mut self, lines: usize) {
        self.lines = lines.max(1);
    }

    /// Sets the level of play, from 0, a beginner's opponent, to 20, full strength.
    pub fn set_skill(&mut self, level: u32) {
        if std::mem::replace(&mut self.skill, level) != level {
            self.clear();
        }
    }

    /// Sets the endgame tables, or turns them all off.
    pub fn set_tables(&mut self, tables: Option<Arc<Tables>>) {
        self.tables = TableChoice::Chosen(tables);
        self.clear();
    }

    /// Sets a network for the game that it was trained for. Other games keep their built-in ones.
    pub fn set_network(&mut self, network: Option<Arc<Network>>) {
        self.network = network;
        self.clear();
    }

    /// Sets a book, from which a search with a limit then answers at once. At `variety` 0 it always
    /// plays the first move, at 50 it follows the weights, and at 100 it treats all moves alike.
    pub fn set_book(&mut self, book: Option<Arc<Book>>, variety: u32) {
        self.book = book.map(|book| (book, variety.min(100)));
    }

    /// Forgets earlier searches, and takes up the hash table's memory so that no search waits for it.
    pub fn new_game(&mut self) {
        self.searcher.commit();
        self.clear();
        self.skill_seed = fastrand::u64(..);
    }

    pub(crate) fn clear(&mut self) {
        self.searcher.clear();
    }

    /// Searches the game's current position until a limit is reached.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Report {
        self.run(game, limits, &Control::new(), None)
    }

    /// As [`Engine::search`], but `control` can stop it, and `progress` hears of each iteration
    /// before the one that is returned.
    ///
    /// ```
    /// # use shashki::{Control, Engine, Game, Limits, Variant};
    /// let control = Control::new();
    /// let game = Game::from(Variant::Bashni);
    /// let report = Engine::new()?.search_with(&game, &Limits::default(), &control, |so_far| {
    ///     if so_far.depth == 5 {
    ///         control.stop();
    ///     }
    /// });
    /// assert!(report.depth >= 5 && report.best_move().is_some());
    /// # Ok::<(), shashki::ResourceError>(())
    /// ```
    pub fn search_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut progress: impl FnMut(&Report),
    ) -> Report {
        self.run(game, limits, control, Some(&mut progress))
    }

    fn run(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        progress: Option<&mut dyn FnMut(&Report)>,
    ) -> Report {
        let Some(limits) = with_legal_moves(limits, game) else { return Report::default() };
        let now = (game.variant().spec().variant, game.rules());
        if self.scored_under.replace(now).is_some_and(|before| before != now) {
            self.clear();
        }
        let setup = self.setup(game.variant());
        self.book_report(game, &limits, &setup)
            .unwrap_or_else(|| self.searcher.run(&setup, game, &limits, control, progress))
    }

    /// The tables in use, whose [`Tables::take_errors`] names any damage that a search has met.
    pub fn tables(&mut self) -> Option<Arc<Tables>> {
        let tables = match &self.tables {
            TableChoice::BuiltIn => Some(Arc::new(Tables::built_in())),
            TableChoice::Chosen(tables) => return tables.clone(),
        };
        // In WebAssembly they may be supplied later.
        if tables.as_ref().is_some_and(|tables| tables.max_pieces(Variant::Russian) > 0) {
            self.tables = TableChoice::Chosen(tables.clone());
        }
        tables
    }

    fn setup(&mut self, variant: Variant) -> Setup {
        let standard = Setup::new(variant);
        Setup {
            network: self
                .network
                .clone()
                .filter(|network| network.plays(variant))
                .unwrap_or(standard.network),
            kernel: self.kernel,
            tables: self.tables(),
            params: self.params.unwrap_or(standard.params),
            skill: Skill::new(self.skill, self.skill_seed),
            presses: true,
            lines: self.lines,
        }
    }

    /// A book move as a finished search, if the limits are those of a move in a game.
    fn book_report(&mut self, game: &Game, limits: &Limits, setup: &Setup) -> Option<Report> {
        let is_playing = limits.is_bounded() && limits.only.is_empty() && limits.mate.is_none();
        let (book, variety) = self.book.as_ref().filter(|_| is_playing)?;
        let looked_up = book.look_up(game.position());
        let known = looked_up.map_err(|fault| self.book_fault = Some(format!("{fault:#}"))).ok()??;
        if known.grade.is_some() && depends_on_the_past(game) {
            return None;
        }
        let chosen = known.choose(*variety, &mut fastrand::Rng::new())?;
        let calibration = setup.network.calibration;
        let score = chosen.shown_score().map_or(0, |shown| shown.to_score(&calibration));
        let curve = calibration.curve(game.variant().spec(), game.position().towers().count() as u32);
        let line = Line::new(vec![chosen.mv], score, score, Chances::estimated(curve, score), &calibration);
        let line = match chosen.verdict.filter(|_| chosen.proved && !game.rules().last_piece_loses) {
            Some(result) => line.with_result(result),
            None => line,
        };
        Some(Report { lines: vec![line], ..Report::default() })
    }
}

/// Whether repetitions and move counts may matter. A book knows a position but not the way to it, so
/// its winning moves could go round in a circle.
fn depends_on_the_past(game: &Game) -> bool {
    let kings = || game.position().towers().filter_map(|(_, tower)| tower.top()).filter(|piece| piece.king);
    [Color::White, Color::Black].into_iter().all(|side| kings().any(|king| king.color == side))
}

/// The limits without the illegal ones of their moves, or nothing if that leaves none.
fn with_legal_moves<'a>(limits: &'a Limits, game: &Game) -> Option<Cow<'a, Limits>> {
    if limits.only.is_empty() {
        return Some(Cow::Borrowed(limits));
    }
    let only: Vec<_> = limits.only.iter().copied().filter(|mv| game.position().is_legal(mv)).collect();
    (!only.is_empty()).then(|| Cow::Owned(Limits { only, ..limits.clone() }))
}
