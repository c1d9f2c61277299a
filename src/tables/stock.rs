//! The tables that the program has without being told where: those in the data folder and beside
//! the executable, and those that it builds on first use.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::build::{Build, Job};
use super::material::{MAX_PIECES, Material};
use super::{FIRST_USE_PIECES, Tables};
use crate::rules::{Board, Game, Variant, with_board};
use crate::support::format::FileError;
use crate::support::lock::lock;
use crate::support::{home, memory, progress};

const FOLDER: &str = "tables";
/// The variable that sets the most pieces to build unasked.
const FIRST_USE: &str = "SHASHKI_BUILD_PIECES";
/// How often a program that waits for another one's build looks again.
const PATROL: Duration = Duration::from_millis(100);

/// Where tables are built unless another folder is named.
pub(crate) fn usual_folder() -> Result<PathBuf> {
    Ok(home::data_folder().context("this user has no data folder; name one in SHASHKI_HOME")?.join(FOLDER))
}

/// The built-in tables, those in the data folder, and those that a release archive brings. A folder
/// or a file that is not there is no fault, since it may not have been built yet.
pub(crate) fn usual_tables() -> (Tables, Vec<FileError>) {
    let program = std::env::current_exe().and_then(fs::canonicalize).ok();
    let folders = [usual_folder().ok(), program.map(|program| program.with_file_name(FOLDER))];
    let mut tables = Tables::built_in();
    let is_absence = |error: &FileError| match error {
        FileError::UnreadableFolder { cause, .. } => {
            matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
        }
        other => matches!(other, FileError::NoTables(_) | FileError::MissingTable(_)),
    };
    let errors = folders.iter().flatten().flat_map(|folder| tables.add_folder(folder));
    let faults = errors.filter(|error| !is_absence(error)).collect();
    (tables, faults)
}

/// A command's tables, which threads may share and ask for more of.
pub(crate) struct Stock {
    tables: Mutex<Arc<Tables>>,
    /// The folder that the user named, if any.
    pub folder: Option<PathBuf>,
    builds_up_to: u32,
    /// The builds that were begun, of which none is tried twice. It is locked during each.
    begun: Mutex<HashSet<(Variant, u32)>>,
    say: fn(String),
}

impl Stock {
    /// The usual tables, or the built-in ones and those in `folder`, which must hold some. Faults that
    /// it can work round go to `say`.
    pub fn open(folder: Option<&Path>, say: fn(String)) -> Result<Stock> {
        let (tables, errors) = folder.map_or_else(usual_tables, Tables::open);
        for error in errors {
            match error {
                FileError::UnreadableFolder { .. } | FileError::NoTables(_) if folder.is_some() => {
                    bail!(error)
                }
                _ => say(format!("error: {error}")),
            }
        }
        let builds_up_to = if folder.is_some() { 0 } else { first_use_pieces()? };
        let (tables, folder) = (Mutex::new(Arc::new(tables)), folder.map(Path::to_owned));
        Ok(Stock { tables, folder, builds_up_to, begun: Mutex::default(), say })
    }

    /// The tables that there are now. It never waits for a build.
    pub fn at_hand(&self) -> Arc<Tables> {
        lock(&self.tables).clone()
    }

    /// Whether [`Stock::for_game`] has something to build.
    pub fn lacks(&self, game: &Game) -> bool {
        !self.has(game.variant(), self.wanted_for(game))
    }

    /// The tables, once those that help in this game are built or `stop` has said not to wait.
    pub fn for_game(&self, game: &Game, stop: &(dyn Fn() -> bool + Sync)) -> Arc<Tables> {
        let (variant, pieces) = (game.variant().spec().variant, self.wanted_for(game));
        if self.has(variant, pieces) {
            return self.at_hand();
        }
        let mut begun = lock(&self.begun);
        if !self.has(variant, pieces) && begun.insert((variant, pieces)) {
            // A thread of a pool would take up other work while it waits, and that may need this lock.
            let built = std::thread::scope(|scope| scope.spawn(|| self.build(variant, pieces, stop)).join());
            if let Err(error) = built.unwrap_or_else(|_| Err(anyhow!("the build has failed"))) {
                (self.say)(format!("Going on without the {variant} tables of {pieces} pieces: {error:#}"));
            }
            *lock(&self.tables) = Arc::new(usual_tables().0);
        }
        self.at_hand()
    }

    fn wanted_for(&self, game: &Game) -> u32 {
        fn on_board<B: Board>(board: &B, game: &Game) -> u32 {
            let suits = !B::SPEC.towers && Tables::suit::<B>(game.rules());
            if suits { board.tops().occupied().count_ones() } else { 0 }
        }
        let boards =
            game.position().boards().map(|(_, any)| with_board!(any, board => on_board(board, game)));
        boards.max().unwrap_or(0).min(self.builds_up_to)
    }

    fn has(&self, variant: Variant, pieces: u32) -> bool {
        let tables = self.at_hand();
        Material::up_to(pieces).into_iter().all(|material| tables.set(variant).get(material).is_some())
    }

    fn build(&self, variant: Variant, pieces: u32, stop: &(dyn Fn() -> bool + Sync)) -> Result<()> {
        let dir = usual_folder()?;
        let _turn =
            self.take_turn(&dir, stop).with_context(|| format!("cannot write in {}", dir.display()))?;
        let build = Build::survey(Job { variant, pieces, dir: &dir });
        rayon::ThreadPoolBuilder::new().stack_size(8 << 20).build()?.install(|| {
            let (needs, memory) = (build.needs()?, memory::budget()?);
            if needs.positions == 0 || stop() {
                return Ok(());
            }
            needs.check(memory, &dir)?;
            let (time, place) = (needs.time(), dir.display());
            (self.say)(format!("Building the {variant} endgame tables of up to {pieces} pieces in {place}: about {time}, once."));
            let bar = progress::bar(needs.positions, "positions");
            let built = build.run(needs, memory, &bar, stop);
            bar.finish_and_clear();
            built.map(drop)
        })
    }

    /// Waits until no other program builds there. The system frees the lock of one that is killed.
    fn take_turn(&self, dir: &Path, stop: &dyn Fn() -> bool) -> Result<File> {
        fs::create_dir_all(dir)?;
        let file =
            File::options().create(true).write(true).truncate(false).open(dir.with_extension("lock"))?;
        let mut has_waited = false;
        // Where the file system has no locks, two programs write the same bytes, which is safe too.
        while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) && !stop() {
            if !std::mem::replace(&mut has_waited, true) {
                (self.say)("Waiting for the endgame tables that another shashki is building.".to_owned());
            }
            std::thread::sleep(PATROL);
        }
        Ok(file)
    }
}

fn first_use_pieces() -> Result<u32> {
    let Some(text) = std::env::var_os(FIRST_USE).filter(|text| !text.is_empty()) else {
        return Ok(FIRST_USE_PIECES);
    };
    let pieces =
        text.to_str().and_then(|text| text.trim().parse().ok()).filter(|&pieces| pieces <= MAX_PIECES);
    pieces.with_context(|| format!("{FIRST_USE} takes a number from 0 to {MAX_PIECES}, not {text:?}"))
}
