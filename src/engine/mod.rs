//! The engine as front ends see it: options, the current game, and one search at a time.
//! It knows no protocol.

pub(crate) mod options;
mod task;

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};

pub(crate) use options::Setting;
pub(crate) use task::{Event, Request};

use crate::book::Book;
use crate::eval::Network;
use crate::rules::{Game, Position, Rules, Variant};
use crate::search::{Control, HashTable, Line, Params, Report, Searcher, Setup, Skill, Verdict};
use crate::tables::Tables;

/// Several times what the deepest line needs; untouched stack costs no memory.
const STACK_SIZE: usize = 16 << 20;

/// Receives a search's events, on one of the search's threads.
pub(crate) type Listener = Box<dyn FnMut(Event) + Send>;

pub(crate) struct Engine {
    game: Game,
    searcher: Arc<Mutex<Searcher>>,
    /// Lives across searches; replaced only when the number of threads changes.
    pool: ThreadPool,
    lines: usize,
    overhead: Duration,
    skill: u32,
    /// Drawn for each game, so that a weak level does not repeat itself.
    skill_seed: u64,
    params: Option<Params>,
    network: Option<Arc<Network>>,
    tables: Arc<Tables>,
    use_tables: bool,
    book: BookOptions,
    pub show_chances: bool,
}

struct BookOptions {
    enabled: bool,
    file: Option<Arc<Book>>,
    variety: u32,
    plies: u32,
}

fn thread_pool(threads: usize) -> Result<ThreadPool> {
    let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE);
    builder.build().with_context(|| format!("cannot start {threads} threads"))
}

fn path_of(text: &str) -> Option<&Path> {
    (!text.is_empty()).then(|| Path::new(text))
}

impl Engine {
    pub fn new() -> Result<Engine> {
        Ok(Engine {
            game: Game::new(Position::start(Variant::Russian), Rules::default()),
            searcher: Arc::new(Mutex::new(Searcher::new(options::DEFAULT_HASH_MB)?)),
            pool: thread_pool(1)?,
            lines: 1,
            overhead: Duration::from_millis(options::DEFAULT_OVERHEAD_MS),
            skill: Skill::MAX_LEVEL,
            skill_seed: fastrand::u64(..),
            params: None,
            network: None,
            tables: Arc::new(Tables::built_in()),
            use_tables: true,
            book: BookOptions {
                enabled: false,
                file: None,
                variety: options::DEFAULT_VARIETY,
                plies: options::MAX_BOOK_PLY,
            },
            show_chances: false,
        })
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The tables, unless they are turned off.
    pub fn tables(&self) -> Option<&Arc<Tables>> {
        self.use_tables.then_some(&self.tables)
    }

    /// Takes over a game with its variant and rules, on an engine that has not searched yet.
    pub fn set_game(&mut self, game: Game) {
        self.game = game;
    }

    /// Sets up a game in the engine's variant and rules. On an error nothing changes.
    pub fn set_position<'a>(
        &mut self,
        start: Position,
        moves: impl Iterator<Item = &'a str>,
        mut play: impl FnMut(&mut Game, &str) -> Result<()>,
    ) -> Result<()> {
        let mut game = Game::new(start, self.game.rules());
        for (index, text) in moves.enumerate() {
            play(&mut game, text).with_context(|| format!("move {}", index + 1))?;
        }
        self.game = game;
        Ok(())
    }

    /// Forgets earlier searches. Like [`Engine::set`], it waits for a running one to end.
    pub fn new_game(&mut self) {
        self.searcher().hash.commit();
        self.searcher().clear();
        self.skill_seed = fastrand::u64(..);
    }

    fn searcher(&self) -> std::sync::MutexGuard<'_, Searcher> {
        self.searcher.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes an option, or fails and changes nothing. It gives the faults that it could work
    /// round, such as table files that it must do without.
    pub fn set(&mut self, setting: Setting) -> Result<Vec<String>> {
        let rules = self.game.rules();
        match setting {
            Setting::Hash(megabytes) => self.searcher().hash = HashTable::new(megabytes)?,
            Setting::Threads(threads) if threads == self.pool.current_num_threads() => {}
            Setting::Threads(threads) => self.pool = thread_pool(threads)?,
            Setting::Lines(lines) => self.lines = lines,
            Setting::Ponder => {}
            Setting::Overhead(millis) => self.overhead = Duration::from_millis(millis),
            Setting::OwnBook(enabled) => self.book.enabled = enabled,
            Setting::BookVariety(variety) => self.book.variety = variety,
            Setting::BookPly(plies) => self.book.plies = plies,
            Setting::BookFile(path) => {
                self.book.file = path_of(&path).map(Book::load).transpose()?.map(Arc::new)
            }
            Setting::ShowChances(show) => self.show_chances = show,
            Setting::ClearHash => self.searcher().clear(),
            Setting::Variant(variant) => return Ok(self.set_variant(variant)),
            Setting::DrawRules(draws) => self.set_rules(Rules { draws, ..rules }),
            Setting::LastPieceLoses(last_piece_loses) => self.set_rules(Rules { last_piece_loses, ..rules }),
            Setting::EvalFile(path) => {
                let network =
                    path_of(&path).map(|path| Network::load(path, self.game.variant())).transpose()?;
                self.rescoring().network = network.map(Arc::new);
            }
            Setting::TablePath(path) => {
                let (tables, faults) =
                    path_of(&path).map_or_else(|| (Tables::built_in(), Vec::new()), Tables::open);
                self.rescoring().tables = Arc::new(tables);
                return Ok(faults);
            }
            Setting::UseTables(enabled) if enabled == self.use_tables => {}
            Setting::UseTables(enabled) => self.rescoring().use_tables = enabled,
            Setting::Skill(level) if level == self.skill => {}
            Setting::Skill(level) => self.rescoring().skill = level,
            #[cfg(feature = "tune")]
            Setting::Params(list) => {
                self.params =
                    Some(Params::of(self.game.variant()).with_changes(&list).map_err(anyhow::Error::msg)?);
            }
        }
        Ok(Vec::new())
    }

    /// For a change after which the hash table's scores no longer hold.
    fn rescoring(&mut self) -> &mut Engine {
        self.searcher().clear();
        self
    }

    fn set_variant(&mut self, variant: Variant) -> Vec<String> {
        if variant != self.game.variant() {
            self.rescoring().params = None;
        }
        self.game = Game::new(Position::start(variant), self.game.rules());
        let dropped = self.network.take_if(|network| !network.plays(variant));
        let fault = |network: Arc<Network>| {
            format!("EvalFile is for {}; {variant} plays with its built-in network", network.variant)
        };
        dropped.map(fault).into_iter().collect()
    }

    fn set_rules(&mut self, rules: Rules) {
        if rules != self.game.rules() {
            self.rescoring().game = self.game.under(rules);
        }
    }

    fn setup(&self) -> Setup {
        let (standard, skill) = (Setup::new(self.game.variant()), Skill::new(self.skill, self.skill_seed));
        Setup {
            network: self.network.clone().unwrap_or(standard.network),
            tables: self.tables().filter(|_| skill.is_full()).cloned(),
            params: self.params.unwrap_or(standard.params),
            skill,
            lines: self.lines,
            ..standard
        }
    }

    /// A book move as a finished search, for a request that is part of a game.
    fn book_report(&self, request: &Request) -> Option<Report> {
        let playing = request.limits.is_bounded()
            && !request.infinite
            && request.limits.only.is_empty()
            && request.limits.mate.is_none();
        if !self.book.enabled || !playing || self.game.moves().len() >= self.book.plies as usize {
            return None;
        }
        let book = self.book.file.clone().unwrap_or_else(Book::built_in);
        let chosen = book.choose(self.game.position(), self.book.variety, &mut fastrand::Rng::new())?;
        let calibration = self.setup().network.calibration;
        let hundredths = chosen.score.unwrap_or(0);
        let score = (hundredths as f32 * calibration.man / 100.0) as i32;
        let line = Line {
            score,
            verdict: Verdict::Hundredths(hundredths),
            chances: calibration.per_mille(score),
            moves: vec![chosen.mv],
        };
        Some(Report { lines: vec![line], ..Report::default() })
    }

    /// Starts a search and returns at once. Its last event is always [`Event::Finished`].
    pub fn search(&self, mut request: Request, listener: Listener) -> Arc<Control> {
        request.limits.overhead = self.overhead;
        let control = Arc::new(Control::new(request.ponder));
        let task = task::Search {
            book_report: self.book_report(&request),
            setup: self.setup(),
            game: self.game.clone(),
            request,
            searcher: self.searcher.clone(),
            control: control.clone(),
        };
        self.pool.spawn(move || task.run(listener));
        control
    }

    /// Starts counting leaves and returns at once. Its last event is always [`Event::Counted`].
    pub fn perft(&self, depth: u8, listener: Listener) -> Arc<Control> {
        let (control, position) = (Arc::new(Control::new(false)), *self.game.position());
        let shared = control.clone();
        self.pool.spawn(move || task::perft(&position, depth, &shared, listener));
        control
    }
}
