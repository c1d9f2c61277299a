//! The one rule for output files: a command replaces only what it can make again from the same
//! inputs, and a run that made nothing writes nothing. Files are whole or absent, and are written
//! through symbolic links.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

/// Links in a row; Linux gives up at the same number.
const MAX_LINKS: usize = 40;
/// Starts the last line of a web page, which goes on with a checksum of the page and its inputs' names.
const STAMP: &str = "<!-- shashki ";

/// A kind of file, known by how it starts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Kind {
    /// What to call such a file in an error.
    pub name: &'static str,
    /// Letter case, a byte order mark and leading white space do not count.
    pub starts: &'static [&'static str],
}

impl Kind {
    pub const HTML: Kind = Kind { name: "web page", starts: &["<!doctype html", "<html"] };
    pub const SVG: Kind = Kind { name: "picture in SVG", starts: &["<svg"] };
    pub const PDN: Kind =
        Kind { name: "PDN file", starts: &["[Event ", "[White ", "[Result ", "[GameType ", "[FEN "] };
    pub const BOOK: Kind = Kind { name: "book", starts: &["SHASHBOK", super::database::MAGIC] };
    pub const NETWORK: Kind = Kind { name: "network", starts: &["SHASHNET"] };
    pub const TABLE: Kind = Kind { name: "table", starts: &["SHASHTBL"] };
    pub const GAMES: Kind = Kind { name: "file of training games", starts: &["SHASHGAM"] };

    /// An empty file passes for any kind, since it has nothing to lose.
    fn covers(self, path: &Path) -> io::Result<bool> {
        let mut head = Vec::new();
        File::open(path)?.take(1024).read_to_end(&mut head)?;
        let text = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&head).trim_ascii_start();
        let opens = |start: &&str| {
            text.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start.as_bytes()))
        };
        Ok(head.is_empty() || self.starts.iter().any(opens))
    }
}

/// A file that the user named, and that may be written.
pub(crate) struct Output {
    path: PathBuf,
    kind: Kind,
    /// A checksum of the full names of a web page's inputs, unless one is a pipe.
    source: Option<crc32fast::Hasher>,
}

impl Output {
    /// Fails now, not after long work, if `path` must not or cannot be written. Among the `inputs`,
    /// `-` is standard input.
    pub fn claim(path: &Path, kind: Kind, inputs: &[&Path]) -> Result<Output> {
        let check = || -> Result<()> {
            ensure!(!path.is_dir(), "it is a folder");
            ensure!(!inputs.iter().any(|input| is_same(path, input)), "it is an input of this command");
            if path.is_file() {
                ensure!(
                    kind.covers(path)?,
                    "it exists and is not a {}; choose another name, or delete it first",
                    kind.name
                );
                File::options().write(true).open(path).map_err(explained)?;
            }
            if !is_device(path) {
                tempfile::tempfile_in(folder_of(&link_target(path)?))?;
            }
            Ok(())
        };
        check().with_context(|| cannot_write(path))?;
        Ok(Output { path: path.into(), kind, source: names_checksum(inputs).filter(|_| kind == Kind::HTML) })
    }

    /// Writes `bytes`, if there are any. Whether the file that is there can be made again is known
    /// only now, when the work is done. If it cannot, both are kept, and the error says where.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        let mut path = self.path.clone();
        for number in 2.. {
            if self.loses_nothing(&path, bytes).with_context(|| cannot_write(&path))? {
                break;
            }
            path = numbered(&self.path, number);
        }
        write_atomically(&path, &[bytes, self.stamp(bytes).as_bytes()].concat())?;
        ensure!(
            path == self.path,
            "{} holds other work than this run's, so it is left as it was; the new {} is {}",
            self.path.display(),
            self.kind.name,
            path.display()
        );
        Ok(())
    }

    /// A web page only shows its inputs, so one that nobody has edited follows them as they change.
    /// Any other file can be made again only if this run has just done so.
    fn loses_nothing(&self, path: &Path, new: &[u8]) -> io::Result<bool> {
        if !path.is_file() {
            return Ok(!path.is_dir());
        } else if !self.kind.covers(path)? {
            return Ok(false);
        }
        let old = fs::read(path)?;
        let last_line = old.split_inclusive(|&byte| byte == b'\n').next_back().unwrap_or_default();
        let is_stamp = last_line.starts_with(STAMP.as_bytes()) && last_line.ends_with(b" -->\n");
        let stamp = if is_stamp { last_line } else { &[] };
        let body = &old[..old.len() - stamp.len()];
        Ok(old.is_empty() || body == new || is_stamp && stamp == self.stamp(body).as_bytes())
    }

    fn stamp(&self, page: &[u8]) -> String {
        let Some(mut checksum) = self.source.clone() else { return String::new() };
        checksum.update(page);
        format!("{STAMP}{:08x} -->\n", checksum.finalize())
    }
}

fn names_checksum(inputs: &[&Path]) -> Option<crc32fast::Hasher> {
    let mut checksum = crc32fast::Hasher::new();
    for input in inputs {
        let name = input.canonicalize().ok().filter(|name| *input != Path::new("-") && name.is_file())?;
        checksum.update(name.as_os_str().as_encoded_bytes());
    }
    Some(checksum)
}

/// `shots.2.pdn` for `shots.pdn`.
fn numbered(path: &Path, number: u64) -> PathBuf {
    let mut ending = std::ffi::OsString::from(number.to_string());
    if let Some(extension) = path.extension() {
        ending.push(".");
        ending.push(extension);
    }
    path.with_extension(ending)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// The folder that holds `path`.
fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file())
}

/// Where symbolic links lead, even if nothing is there yet.
fn link_target(path: &Path) -> Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path = folder_of(&path).join(target);
    }
    bail!("its symbolic links go round in a circle")
}

/// Windows refuses to replace a file that a program has open or mapped, in words that do not say so.
fn explained(error: io::Error) -> anyhow::Error {
    // ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION and ERROR_USER_MAPPED_FILE.
    if cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33 | 1224)) {
        return anyhow::Error::new(error).context("it is read-only, or a running program is using it");
    }
    error.into()
}

/// Replaces `path` in one step, so that a crash leaves the old file or the new one. A path that the
/// user named goes through [`Output`].
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        // Renaming over a device such as /dev/null would replace the device.
        if is_device(path) {
            return Ok(fs::write(path, bytes)?);
        }
        let target = link_target(path)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(
            target
                .metadata()
                .map_or(std::os::unix::fs::PermissionsExt::from_mode(0o666), |old| old.permissions()),
        );
        let mut file = builder.prefix(".partial-").tempfile_in(folder_of(&target))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        let Err(refusal) = file.persist(&target) else { return Ok(()) };
        let (_, kept) = refusal.file.keep()?;
        Err(explained(refusal.error).context(format!("the new contents are kept in {}", kept.display())))
    };
    write().with_context(|| cannot_write(path))
}

/// The regular file at `path`, or behind standard input for `-`. Opening a pipe could block.
fn regular_file(path: &Path) -> Option<Handle> {
    let handle = if path == Path::new("-") {
        Handle::stdin()
    } else {
        path.is_file().then(|| Handle::from_path(path))?
    };
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|found| found.is_file()))
}

/// Whether two paths lead to one regular file, by any links.
pub(crate) fn is_same(a: &Path, b: &Path) -> bool {
    regular_file(a).is_some_and(|a| regular_file(b) == Some(a))
}

/// Whether standard output goes into this file, as after `>> FILE`.
pub(crate) fn is_standard_output(path: &Path) -> bool {
    regular_file(path).is_some_and(|file| Handle::stdout().is_ok_and(|output| output == file))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: &[u8] = b"<!DOCTYPE html>new\n";

    fn refusal(path: &Path, inputs: &[&Path]) -> String {
        format!("{:#}", Output::claim(path, Kind::HTML, inputs).err().unwrap())
    }

    #[test]
    fn a_file_of_another_kind_is_refused_at_once_or_kept_if_it_comes_later() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        let claimed = Output::claim(&path, Kind::HTML, &[]).unwrap();
        fs::write(&path, "1. c3-d4 *").unwrap();
        assert!(refusal(&path, &[]).contains("is not a web page"));
        assert!(claimed.write(PAGE).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"1. c3-d4 *");
        assert!(fs::read(folder.path().join("out.2")).unwrap().starts_with(PAGE));
        assert!(refusal(folder.path(), &[]).contains("folder"));
    }

    #[test]
    fn only_what_the_run_has_made_again_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let named = |name| folder.path().join(name);
        let write =
            |text: &str| Output::claim(&named("a.book"), Kind::BOOK, &[]).unwrap().write(text.as_bytes());
        write("").unwrap();
        assert!(!named("a.book").exists());
        fs::write(named("a.book"), "").unwrap();
        for text in ["SHASHBOK 1", "SHASHBOK 1", ""] {
            write(text).unwrap();
        }
        for (text, name) in
            [("SHASHBOK 12", "a.2.book"), ("SHASHBOK", "a.3.book"), ("SHASHBOK 12", "a.2.book")]
        {
            assert!(write(text).unwrap_err().to_string().ends_with(name));
            assert_eq!(fs::read_to_string(named(name)).unwrap(), text);
        }
        assert_eq!(fs::read(named("a.book")).unwrap(), b"SHASHBOK 1");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    }

    #[test]
    fn a_page_follows_its_own_input_until_it_is_edited() {
        let folder = tempfile::tempdir().unwrap();
        let [page, own, other] = ["page", "own", "other"].map(|name| folder.path().join(name));
        [&own, &other].iter().for_each(|input| fs::write(input, "games").unwrap());
        let write = |input: &Path, text: &str| {
            Output::claim(&page, Kind::HTML, &[input]).unwrap().write(format!("<html>{text}\n").as_bytes())
        };
        write(&own, "first").unwrap();
        write(&own, "second").unwrap();
        assert!(write(&other, "third").is_err() && write(Path::new("-"), "third").is_err());
        let unedited = fs::read_to_string(&page).unwrap();
        assert!(unedited.starts_with("<html>second"));
        let edits =
            [unedited.replace("second", "mine"), unedited.clone() + "mine", "\u{feff}\n<HTML>".into()];
        for edited in edits {
            fs::write(&page, &edited).unwrap();
            assert!(write(&own, "second").is_err());
            assert_eq!(fs::read_to_string(&page).unwrap(), edited);
        }
    }

    #[test]
    fn an_input_is_not_replaced_under_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let (input, link) = (folder.path().join("in"), folder.path().join("link"));
        fs::write(&input, PAGE).unwrap();
        fs::hard_link(&input, &link).unwrap();
        for name in [&input, &link, &folder.path().join("./in")] {
            assert!(refusal(name, &[&input]).contains("an input"));
        }
    }

    #[cfg(unix)]
    #[test]
    fn links_and_privacy_survive() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [link, target, circle] = ["link", "target", "circle"].map(|name| folder.path().join(name));
        symlink("target", &link).unwrap();
        let output = Output::claim(&link, Kind::HTML, &[]).unwrap();
        output.write(b"<html>\n").unwrap();
        fs::set_permissions(&target, PermissionsExt::from_mode(0o600)).unwrap();
        output.write(PAGE).unwrap();
        assert!(link.is_symlink());
        assert!(fs::read(&target).unwrap().starts_with(PAGE));
        assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        symlink("circle", &circle).unwrap();
        assert!(refusal(&circle, &[]).contains("circle"));
    }
}
