//! The engine as a text protocol sees it: a current game, options by name, and one task at a time.

use std::cell::Cell;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::api::Engine;
use super::options::{self, Setting};
use crate::book::Book;
use crate::eval::Network;
use crate::rules::{Game, Move, Position, Rules, Variant};
use crate::search::{Control, Limits, Platform, Report};
use crate::support::format::FileError;
use crate::support::lock::lock;
use crate::tables::Tables;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Request {
    pub limits: Limits,
    /// The move is held back until a stop.
    pub infinite: bool,
    /// The clock does not run, and the move is held back, until a ponder hit or a stop.
    pub ponder: bool,
}

pub(crate) enum Event<'a> {
    /// The lines so far. The last of these shows the move that is played.
    Progress(&'a Report),
    /// Something that the search went on without, such as a damaged table.
    Fault(String),
    Finished(&'a Report),
    /// The leaves under one move.
    Subtotal(Move, u64),
    /// All the leaves, unless the count was stopped.
    Counted(Option<u64>),
}

/// Questions about the game are answered from here, so they need not wait for a search, which
/// holds the engine.
pub(crate) struct Controller {
    engine: Arc<Mutex<Engine>>,
    game: Game,
    overhead: Duration,
    /// The variant of `EvalFile`, if one is set.
    network_for: Option<Variant>,
    /// Nothing for the built-in ones.
    tables: Option<Arc<Tables>>,
    /// Finds the tables to use where `TablePath` is empty.
    usual_tables: Option<TableFinder>,
    /// Faults in those, which the next search reports.
    untold: Cell<Vec<String>>,
    use_tables: bool,
    book: BookOptions,
    pub platform: Platform,
    pub show_chances: bool,
}

type TableFinder = fn() -> (Tables, Vec<FileError>);

struct BookOptions {
    enabled: bool,
    file: Option<Arc<Book>>,
    variety: u32,
    plies: u32,
}

fn path_of(text: &str) -> Option<&Path> {
    (!text.is_empty()).then(|| Path::new(text))
}

impl Controller {
    pub fn new(engine: Engine, platform: Platform) -> Controller {
        Controller {
            engine: Arc::new(Mutex::new(engine)),
            game: Game::from(Variant::Russian),
            overhead: Duration::from_millis(options::DEFAULT_OVERHEAD_MS),
            network_for: None,
            tables: None,
            usual_tables: None,
            untold: Cell::default(),
            use_tables: true,
            book: BookOptions {
                enabled: false,
                file: None,
                variety: options::DEFAULT_VARIETY,
                plies: options::MAX_BOOK_PLY,
            },
            platform,
            show_chances: false,
        }
    }

    /// Opens the usual tables now, before any clock runs.
    #[cfg(feature = "cli")]
    pub fn find_tables_with(&mut self, finder: TableFinder) {
        self.usual_tables = Some(finder);
        self.untold = self.set(Setting::TablePath(String::new())).unwrap_or_default().into();
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The tables, unless they are turned off.
    pub fn tables(&self) -> Option<Arc<Tables>> {
        self.use_tables.then(|| self.tables.clone().unwrap_or_else(|| Arc::new(Tables::built_in())))
    }

    /// Sets up a game in the current variant and rules. On an error nothing changes.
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

    pub fn new_game(&mut self) {
        lock(&self.engine).new_game();
    }

    /// Changes an option, or fails and changes nothing. It gives the faults that it could work
    /// round, such as table files that it must do without.
    pub fn set(&mut self, setting: Setting) -> Result<Vec<String>> {
        let (rules, variant, shared) = (self.game.rules(), self.game.variant(), self.engine.clone());
        let mut engine = lock(&shared);
        match setting {
            Setting::Hash(megabytes) => engine.set_hash(megabytes)?,
            Setting::Threads(threads) => engine.set_threads(threads)?,
            Setting::Lines(lines) => engine.set_lines(lines),
            Setting::Ponder => {}
            Setting::Overhead(millis) => self.overhead = Duration::from_millis(millis),
            Setting::OwnBook(enabled) => self.book.enabled = enabled,
            Setting::BookVariety(variety) => self.book.variety = variety,
            Setting::BookPly(plies) => self.book.plies = plies,
            Setting::BookFile(path) => {
                self.book.file = path_of(&path).map(Book::load).transpose()?.map(Arc::new)
            }
            Setting::ShowChances(show) => self.show_chances = show,
            Setting::ClearHash => engine.clear(),
            Setting::Variant(variant) => return Ok(self.set_variant(&mut engine, variant)),
            Setting::DrawRules(draws) => self.set_rules(&mut engine, Rules { draws, ..rules }),
            Setting::LastPieceLoses(last_piece_loses) => {
                self.set_rules(&mut engine, Rules { last_piece_loses, ..rules })
            }
            Setting::EvalFile(path) => {
                let network = path_of(&path).map(|path| Network::load(path, variant)).transpose()?;
                self.network_for = network.as_ref().map(|network| network.variant);
                engine.set_network(network.map(Arc::new));
            }
            Setting::TablePath(path) => {
                let opened =
                    path_of(&path).map(Tables::open).or_else(|| self.usual_tables.map(|find| find()));
                let (tables, faults) = opened.unzip();
                self.untold.take();
                self.tables = tables.map(Arc::new);
                engine.set_tables(self.tables());
                return Ok(faults.iter().flatten().map(ToString::to_string).collect());
            }
            Setting::UseTables(enabled) if enabled == self.use_tables => {}
            Setting::UseTables(enabled) => {
                self.use_tables = enabled;
                engine.set_tables(self.tables());
            }
            Setting::Skill(level) => engine.set_skill(level),
            #[cfg(feature = "tune")]
            Setting::Params(list) => {
                engine.params =
                    Some(crate::search::Params::of(variant).with_changes(&list).map_err(anyhow::Error::msg)?);
            }
        }
        Ok(Vec::new())
    }

    /// The engine would clear its hash table by itself, but then on the clock of the next search.
    fn set_variant(&mut self, engine: &mut Engine, variant: Variant) -> Vec<String> {
        if variant != self.game.variant() {
            engine.params = None;
            engine.clear();
        }
        self.game = Game::new(Position::start(variant), self.game.rules());
        let Some(dropped) = self.network_for.take_if(|own| *own != variant.spec().variant) else {
            return Vec::new();
        };
        engine.set_network(None);
        vec![format!("EvalFile is for {dropped}; {variant} plays with its built-in network")]
    }

    fn set_rules(&mut self, engine: &mut Engine, rules: Rules) {
        if rules != self.game.rules() {
            engine.clear();
            self.game = self.game.under(rules);
        }
    }

    /// Fails where a search would have to do without the game's network.
    pub fn check_network(&self) -> Result<()> {
        let variant = self.game.variant();
        ensure!(
            self.network_for.is_some() || Network::is_supplied(variant),
            "the {variant} network is not loaded"
        );
        Ok(())
    }

    /// A search whose clock runs from now.
    pub fn search(&self, mut request: Request) -> Result<Task> {
        self.check_network()?;
        request.limits.overhead = self.overhead;
        let BookOptions { enabled, file, variety, plies } = &self.book;
        let in_book = *enabled && !request.infinite && self.game.moves().len() < *plies as usize;
        let book = in_book.then(|| file.clone().or_else(|| Book::built_in_for(self.game.variant())));
        lock(&self.engine).set_book(book.flatten(), *variety);
        let control = Control::on(self.platform);
        Ok(self.task(if request.ponder { control.pondering() } else { control }, Work::Search(request)))
    }

    pub fn perft(&self, depth: u8) -> Task {
        self.task(Control::on(self.platform), Work::Perft(depth))
    }

    fn task(&self, control: Control, work: Work) -> Task {
        let (game, faults) = (self.game.clone(), self.untold.take());
        Task { engine: self.engine.clone(), game, faults, control: Arc::new(control), work }
    }
}

enum Work {
    Search(Request),
    Perft(u8),
}

/// Work that takes long, ready to run on any thread.
pub(crate) struct Task {
    engine: Arc<Mutex<Engine>>,
    game: Game,
    /// To report before the work.
    faults: Vec<String>,
    pub control: Arc<Control>,
    work: Work,
}

impl Task {
    /// Whether the answer must wait for a stop even if the work ends.
    pub fn is_infinite(&self) -> bool {
        matches!(&self.work, Work::Search(request) if request.infinite)
    }

    /// Whether the work may never end by itself.
    #[cfg(feature = "cli")]
    pub fn is_endless(&self) -> bool {
        matches!(&self.work, Work::Search(request) if request.infinite || !request.limits.is_bounded())
    }

    /// The last event is always [`Event::Finished`] or [`Event::Counted`].
    pub fn run(&self, listener: &mut dyn FnMut(Event)) {
        self.faults.iter().for_each(|fault| listener(Event::Fault(fault.clone())));
        match &self.work {
            Work::Search(request) => self.search(&request.limits, listener),
            Work::Perft(depth) => self.perft(*depth, listener),
        }
    }

    fn search(&self, limits: &Limits, listener: &mut dyn FnMut(Event)) {
        let mut engine = lock(&self.engine);
        let report =
            engine.search_with(&self.game, limits, &self.control, |report| listener(Event::Progress(report)));
        log::debug!("searched {} nodes to depth {} in {:?}", report.nodes, report.depth, report.elapsed);
        for fault in engine.tables().iter().flat_map(|tables| tables.take_errors()) {
            listener(Event::Fault(fault.to_string()));
        }
        if let Some(fault) = engine.book_fault.take() {
            listener(Event::Fault(fault));
        }
        listener(Event::Progress(&report));
        listener(Event::Finished(&report));
    }

    fn perft(&self, depth: u8, listener: &mut dyn FnMut(Event)) {
        let (position, mut total) = (self.game.position(), u64::from(depth == 0));
        for mv in position.moves().into_iter().filter(|_| depth > 0) {
            let leaves = position.play(&mv).perft_until(depth - 1, &|| self.control.poll());
            if self.control.is_stopped() {
                return listener(Event::Counted(None));
            }
            total = total.saturating_add(leaves);
            listener(Event::Subtotal(mv, leaves));
        }
        listener(Event::Counted(Some(total)));
    }
}
