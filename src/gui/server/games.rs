//! The user's games and collections, as PDN files in a folder that other programs may write in too.
//!
//! A file of one game is a game, and any other a collection. What PDN has no place for, such as the
//! steps of undo, is in a [`Companion`], which counts only while the file is as the board wrote it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use xxhash_rust::xxh64::xxh64;

use super::MAX_UPLOAD;
use crate::gui::service::tree::{self, GameTree};
use crate::gui::service::{files, split_line};
use crate::notation::pdn::{Reader, Record};
use crate::notation::quoted;
use crate::rules::Variant;
use crate::support::files::write_atomically;
use crate::support::message::{Message, message};

const COMPANIONS: &str = ".board";
/// A file that the board did not write is copied here before it is changed or deleted.
const ORIGINALS: &str = "originals";
const VERSION: u32 = 1;

/// The first line of a request.
#[derive(Deserialize)]
struct Heading {
    /// The file's name.
    key: String,
    /// The revision that a write replaces; none for a new file.
    expected: Option<String>,
    #[serde(default)]
    revision: String,
    #[serde(default)]
    source: String,
}

/// The first line of a companion file. The second is the page's document.
#[derive(Default, Serialize, Deserialize)]
struct Companion {
    version: u32,
    /// The page's name for the game that this one began as.
    source: String,
    written: Revision,
    /// The companion is written first, so after a crash the file may still be this one.
    replaced: Option<Revision>,
}

#[derive(Default, Serialize, Deserialize)]
struct Revision {
    name: String,
    checksum: String,
}

impl Companion {
    fn has_written(&self, pdn: &[u8]) -> bool {
        self.written.checksum == checksum(pdn)
    }

    /// A file that was edited elsewhere is known by its checksum.
    fn revision_of(&self, pdn: &[u8]) -> Revision {
        let checksum = checksum(pdn);
        let known = [&self.written].into_iter().chain(&self.replaced).find(|it| it.checksum == checksum);
        Revision { name: known.map_or(&checksum, |it| &it.name).clone(), checksum }
    }
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", xxh64(bytes, 0))
}

pub(crate) struct Games {
    pub folder: PathBuf,
}

impl Games {
    /// The answer is JSON.
    pub(super) fn answer(&self, action: &str, body: &[u8]) -> Result<String> {
        if action == "list" {
            return Ok(
                json!({ "folder": self.folder.to_string_lossy(), "entries": self.list()? }).to_string()
            );
        }
        let (heading, rest) = split_line(body);
        let heading: Heading = serde_json::from_slice(heading)?;
        let key = heading.key.as_str();
        ensure!(is_name(key), "{} is not the name of a PDN file in the folder of games", quoted(key));
        match action {
            "read" => self.read(key),
            "collection" => files::list(&self.bytes(key)?.ok_or_else(|| gone(key))?, Variant::default()),
            "write" => {
                let (tree, document) = split_line(rest);
                self.write(&heading, tree::read_record(tree)?.to_string().as_bytes(), document)
            }
            "add" => self.write(&heading, rest, b""),
            "remove" => self.remove(key).map_err(|error| cannot_keep(&error)),
            _ => bail!("there is no request {action:?}"),
        }
    }

    fn list(&self) -> Result<Vec<Value>> {
        let entries = match self.folder.read_dir() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.with_context(|| format!("cannot read {}", self.folder.display()))?,
        };
        let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        Ok(names.filter(|name| is_name(name)).filter_map(|name| self.summary(&name)).collect())
    }

    fn summary(&self, key: &str) -> Option<Value> {
        let path = self.folder.join(key);
        let facts = path.metadata().ok().filter(fs::Metadata::is_file)?;
        let changed =
            facts.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
        let game = File::open(&path)
            .ok()
            .and_then(only_game)
            .and_then(|record| Some((record, self.bytes(key).ok()??)));
        let Some((record, pdn)) = game else {
            let revision = format!("{} {changed}", facts.len());
            return Some(
                json!({ "kind": "collection", "key": key, "changed": changed, "revision": revision }),
            );
        };
        let (companion, mut row) = (self.companion(key).0, files::row(&record));
        let revision = companion.revision_of(&pdn).name;
        let own = json!({ "kind": "game", "key": key, "changed": changed, "revision": revision, "source": companion.source });
        row.as_object_mut()?.extend(own.as_object()?.clone());
        Some(row)
    }

    fn read(&self, key: &str) -> Result<String> {
        let pdn = self.bytes(key)?.ok_or_else(|| gone(key))?;
        let record = only_game(&pdn[..]).ok_or_else(|| gone(key))?;
        let (companion, rest) = self.companion(key);
        let document =
            rest.filter(|_| companion.has_written(&pdn)).and_then(|rest| io::read_to_string(rest).ok());
        let (revision, tree) = (companion.revision_of(&pdn).name, GameTree::of(record));
        Ok(json!({ "revision": revision, "source": companion.source, "tree": tree, "document": document })
            .to_string())
    }

    /// Writes only if the file is as expected, and gives the revision that it found.
    fn write(&self, heading: &Heading, pdn: &[u8], document: &[u8]) -> Result<String> {
        let key = heading.key.as_str();
        let write = || -> Result<Option<String>> {
            let _turn = self.take_turn()?;
            let (old, companion) = (self.bytes(key)?, self.companion(key).0);
            let replaced = old.as_ref().map(|old| companion.revision_of(old));
            let found = replaced.as_ref().map(|revision| revision.name.clone());
            if found != heading.expected {
                return Ok(found);
            }
            self.keep_original(key)?;
            let written = Revision { name: heading.revision.clone(), checksum: checksum(pdn) };
            let companion = Companion { version: VERSION, source: heading.source.clone(), written, replaced };
            let lines = [&serde_json::to_vec(&companion)?[..], b"\n", document].concat();
            write_atomically(&self.folder.join(COMPANIONS).join(key), &lines)?;
            if old.as_deref() != Some(pdn) {
                write_atomically(&self.folder.join(key), pdn)?;
            }
            Ok(found)
        };
        Ok(json!(write().map_err(|error| cannot_keep(&error))?).to_string())
    }

    fn remove(&self, key: &str) -> Result<String> {
        let _turn = self.take_turn()?;
        self.keep_original(key)?;
        for path in [self.folder.join(key), self.folder.join(COMPANIONS).join(key)] {
            unless_absent(fs::remove_file(path))?;
        }
        Ok(Value::Null.to_string())
    }

    fn keep_original(&self, key: &str) -> Result<()> {
        let Some(pdn) = self.bytes(key)?.filter(|pdn| !self.companion(key).0.has_written(pdn)) else {
            return Ok(());
        };
        let folder = self.folder.join(ORIGINALS).join(checksum(&pdn));
        fs::create_dir_all(&folder)?;
        write_atomically(&folder.join(key), &pdn)
    }

    /// Keeps other requests, and boards on other ports, from writing meanwhile.
    fn take_turn(&self) -> Result<File> {
        let folder = self.folder.join(COMPANIONS);
        let open = || fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
        let file = open().with_context(|| format!("cannot write in {}", self.folder.display()))?;
        // Where the file system has no locks, only two writes at one instant can miss each other.
        drop(file.lock());
        Ok(file)
    }

    fn bytes(&self, key: &str) -> Result<Option<Vec<u8>>> {
        let path = self.folder.join(key);
        let Some(facts) = unless_absent(path.metadata())? else { return Ok(None) };
        ensure!(facts.is_file(), gone(key));
        ensure!(
            facts.len() <= MAX_UPLOAD as u64,
            message!("large_file", "the file is larger than {} MB", MAX_UPLOAD >> 20)
        );
        Ok(unless_absent(fs::read(path))?)
    }

    /// With a reader of its second line. One that is absent or damaged says nothing.
    fn companion(&self, key: &str) -> (Companion, Option<impl BufRead + use<>>) {
        let read = || {
            let (mut file, mut line) =
                (BufReader::new(File::open(self.folder.join(COMPANIONS).join(key)).ok()?), String::new());
            file.read_line(&mut line).ok()?;
            let companion =
                serde_json::from_str(&line).ok().filter(|it: &Companion| it.version == VERSION)?;
            Some((companion, Some(file)))
        };
        read().unwrap_or_default()
    }
}

/// Whether this names a PDN file of the folder itself, on any system.
fn is_name(name: &str) -> bool {
    let is_pdn = Path::new(name).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pdn"));
    is_pdn
        && !name.starts_with('.')
        && !name.contains(|sign: char| sign.is_control() || "/\\:".contains(sign))
}

fn only_game(pdn: impl io::Read) -> Option<Record> {
    let mut games = Reader::new(pdn, Variant::default());
    games.next()?.ok().filter(|_| games.next().is_none())
}

fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    result.map(Some).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(None) } else { Err(error) })
}

fn gone(key: &str) -> Message {
    message!("file_gone", "the file {} has been deleted or changed elsewhere", quoted(key))
}

fn cannot_keep(error: &anyhow::Error) -> anyhow::Error {
    message!("cannot_keep", "the folder of games could not be changed: {}", format!("{error:#}")).into()
}
