//! The state file, from which a match resumes and shards merge, and the PDN file that follows it.
//!
//! The state is JSON, a header line and then a line a game, and is only ever added to. A game goes
//! there first, PDN text and all, so after a crash the PDN file can only be behind, and catches up.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Plan, Played, difference};
use crate::notation::pdn::Style;
use crate::support::shard::Shard;

const FORMAT: &str = "shashki match state";
const VERSION: u64 = 1;
/// In bytes.
const MAX_LINE: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    shard: Shard,
    names: Vec<String>,
    settings: Value,
}

impl Header {
    fn of(plan: &Plan) -> Header {
        let names = plan.players.iter().map(|player| player.name.clone()).collect();
        Header {
            format: FORMAT.into(),
            version: VERSION,
            shard: plan.shard,
            names,
            settings: plan.identity(),
        }
    }

    fn read(line: &[u8]) -> Result<Header> {
        let header: Value = serde_json::from_slice(line).unwrap_or_default();
        ensure!(header["format"] == FORMAT, "it is not the state file of a match");
        let version = &header["version"];
        ensure!(
            *version == VERSION,
            "it has format version {version}, and this release reads version {VERSION}"
        );
        let header: Header = serde_json::from_value(header).context("line 1 is damaged")?;
        let Shard { index, count } = header.shard;
        ensure!(header.names.len() >= 2 && (1..=count).contains(&index), "line 1 is damaged");
        Ok(header)
    }
}

/// A state file being read.
pub(crate) struct State {
    header: Header,
    input: BufReader<File>,
    /// Where the last whole line ends.
    length: u64,
    numbers: HashSet<u64>,
}

impl State {
    pub fn open(path: &Path) -> Result<State> {
        ensure!(path.metadata()?.is_file(), "it is not a regular file");
        State::read(File::open(path)?)
    }

    fn read(file: File) -> Result<State> {
        let mut input = BufReader::new(file);
        let line = whole_line(&mut input)?.unwrap_or_default();
        Ok(State { header: Header::read(&line)?, input, length: line.len() as u64, numbers: HashSet::new() })
    }

    pub fn names(&self) -> &[String] {
        &self.header.names
    }

    pub fn shard(&self) -> Shard {
        self.header.shard
    }

    /// Whether it tells a rebuilt engine from the one that played its games.
    pub fn knows_contents(&self) -> bool {
        self.header.settings["engines"][0]["contents"].is_object()
    }

    /// How this match differs from another, if it does.
    pub fn difference(&self, other: &State) -> Option<String> {
        difference::between(&self.header.settings, &other.header.settings)
    }

    pub fn next_game(&mut self) -> Result<Option<Played>> {
        let Some(line) = whole_line(&mut self.input)? else { return Ok(None) };
        let number = self.numbers.len() + 2;
        let game: Played =
            serde_json::from_slice(&line).with_context(|| format!("line {number} is damaged"))?;
        let [white, black] = game.players;
        let possible = white != black && white.max(black) < self.names().len() && game.white_points <= 2;
        ensure!(possible && self.shard().owns(game.number / 2), "line {number} is damaged");
        ensure!(self.numbers.insert(game.number), "line {number} repeats a game");
        self.length += line.len() as u64;
        Ok(Some(game))
    }
}

/// Whether there is more in it than the header of a match that was killed before its first game.
fn holds_work(path: &Path) -> bool {
    let is_bare =
        || State::open(path).and_then(|mut state| state.next_game()).is_ok_and(|game| game.is_none());
    path.metadata().is_ok_and(|found| found.len() > 0) && !is_bare()
}

/// A last line without its end was cut short by a crash, and does not count.
fn whole_line(input: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    input.take(MAX_LINE).read_until(b'\n', &mut line)?;
    ensure!((line.len() as u64) < MAX_LINE, "it has a line of more than {MAX_LINE} bytes");
    Ok(line.ends_with(b"\n").then_some(line))
}

/// A file that one match alone adds to.
struct Log {
    file: File,
    path: PathBuf,
    /// Not a device or a pipe, so it can be read back.
    regular: bool,
}

impl Log {
    fn open(path: &Path) -> Result<Log> {
        let regular = path.metadata().map_or(true, |found| found.is_file());
        match open_alone(path, regular).with_context(|| format!("cannot write {}", path.display()))? {
            Some(file) => Ok(Log { file, path: path.into(), regular }),
            None => bail!("another match is writing {}", path.display()),
        }
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn append_json(&mut self, value: &impl Serialize) -> Result<()> {
        self.append((serde_json::to_string(value)? + "\n").as_bytes())?;
        self.file.sync_data().with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// Checks that `text` comes next in the file, and adds what is missing of it at the end.
    fn catch_up(&mut self, text: &[u8]) -> Result<()> {
        let mut found = Vec::new();
        (&self.file).take(text.len() as u64).read_to_end(&mut found)?;
        let Some(missing) = text.strip_prefix(&found[..]) else { bail!(self.foreign()) };
        self.append(missing)
    }

    fn foreign(&self) -> String {
        format!(
            "{} holds text that this match did not write; move it away or name another file",
            self.path.display()
        )
    }
}

/// Opens a file to add to, unless another match has it.
#[cfg(not(windows))]
fn open_alone(path: &Path, regular: bool) -> io::Result<Option<File>> {
    let file = File::options().read(regular).append(true).create(true).open(path)?;
    // Some network file systems have no locks; only a lock that is held stops the match.
    let is_held = regular && matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
    Ok((!is_held).then_some(file))
}

/// A lock on Windows would keep out readers too, so the file is shared with them alone. A handle
/// that appends could not shorten the file; this one is at the end once the file has been read.
#[cfg(windows)]
fn open_alone(path: &Path, regular: bool) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    let mut options = File::options();
    match options
        .read(regular)
        .write(true)
        .create(true)
        .truncate(false)
        .share_mode(FILE_SHARE_READ)
        .open(path)
    {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}

/// Where a running match keeps its games.
pub(crate) struct Journal {
    state: Option<Log>,
    pdn: Option<Log>,
    style: Style,
    /// Declared last, so that the files are closed before they are removed.
    unused: Unused,
}

/// The files that this run has created and no game has gone into. They go with the run.
struct Unused(Vec<PathBuf>);

impl Unused {
    fn open(&mut self, path: &Path) -> Result<Log> {
        let is_new = path.symlink_metadata().is_err();
        let log = Log::open(path)?;
        self.0.extend(is_new.then(|| path.to_owned()));
        Ok(log)
    }
}

impl Drop for Unused {
    fn drop(&mut self) {
        self.0.iter().for_each(|path| _ = std::fs::remove_file(path));
    }
}

impl Journal {
    /// Opens or creates the files, and passes each game already played to `replay`.
    pub fn open(
        plan: &Plan,
        state: Option<&Path>,
        pdn: Option<&Path>,
        style: Style,
        replay: impl FnMut(&Played),
    ) -> Result<Journal> {
        let mut journal = Journal { pdn: None, state: None, style, unused: Unused(Vec::new()) };
        journal.pdn = pdn.map(|path| journal.unused.open(path)).transpose()?;
        let header = Header::of(plan);
        let begun = state.filter(|path| holds_work(path));
        if let Some(path) = begun {
            let resumed = journal.resume(Log::open(path)?, &header, replay);
            resumed.with_context(|| format!("cannot resume from {}", path.display()))?;
        }
        if let Some(pdn) = journal.pdn.as_mut().filter(|pdn| pdn.regular) {
            ensure!(pdn.file.read(&mut [0])? == 0, pdn.foreign());
        }
        if let (Some(path), None) = (state, begun) {
            let log = journal.state.insert(journal.unused.open(path)?);
            ensure!(log.regular, "the state must be a regular file, and {} is not", path.display());
            log.file.set_len(0)?;
            log.append_json(&header)?;
        }
        Ok(journal)
    }

    fn resume(&mut self, log: Log, wanted: &Header, mut replay: impl FnMut(&Played)) -> Result<()> {
        let mut state = State::read(log.file.try_clone()?)?;
        if let Some(difference) = difference::between(&state.header.settings, &wanted.settings) {
            bail!("it is another match's: {difference}; for a new match, delete its files or name others");
        }
        ensure!(state.shard() == wanted.shard, "it is shard {}, not {}", state.shard(), wanted.shard);
        while let Some(game) = state.next_game()? {
            if let Some(pdn) = self.pdn.as_mut().filter(|pdn| pdn.regular) {
                pdn.catch_up(game.pdn_in(self.style)?.as_bytes())?;
            }
            self.unused.0.clear();
            replay(&game);
        }
        log.file.set_len(state.length)?;
        (&log.file).seek(SeekFrom::End(0))?;
        self.state = Some(log);
        Ok(())
    }

    pub fn add(&mut self, game: &Played) -> Result<()> {
        self.unused.0.clear();
        self.state.iter_mut().try_for_each(|state| state.append_json(game))?;
        self.pdn.iter_mut().try_for_each(|pdn| pdn.append(game.pdn_in(self.style)?.as_bytes()))
    }
}
