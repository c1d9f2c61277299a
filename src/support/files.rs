//! The one rule for output files: they are whole or absent, they go through symbolic links, and
//! they never replace an input or a file of another kind.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

/// Links in a row; Linux gives up at the same number.
const MAX_LINKS: usize = 40;

/// A kind of file, known by how it starts.
#[derive(Clone, Copy)]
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
    pub const BOOK: Kind = Kind { name: "book", starts: &["SHASHBOK"] };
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
}

impl Output {
    /// Fails now, not after long work, if `path` must not or cannot be written. Among the `inputs`,
    /// `-` is standard input.
    pub fn claim(path: &Path, kind: Kind, inputs: &[&Path]) -> Result<Output> {
        let check = || -> Result<()> {
            ensure!(!path.is_dir(), "it is a folder");
            ensure!(!inputs.iter().any(|input| is_same(path, input)), "it is an input of this command");
            check_kind(path, kind)?;
            if path.is_file() {
                File::options().write(true).open(path).map_err(explained)?;
            }
            if !is_device(path) {
                tempfile::tempfile_in(folder_of(&link_target(path)?))?;
            }
            Ok(())
        };
        check().with_context(|| cannot_write(path))?;
        Ok(Output { path: path.into(), kind })
    }

    /// Checks the kind again, since another file may have taken the name during the work.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        check_kind(&self.path, self.kind).with_context(|| cannot_write(&self.path))?;
        write_atomically(&self.path, bytes)
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn check_kind(path: &Path, kind: Kind) -> Result<()> {
    ensure!(
        !path.is_file() || kind.covers(path)?,
        "it exists and is not a {}; choose another name, or delete it first",
        kind.name
    );
    Ok(())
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

    const PAGE: &[u8] = b"<!DOCTYPE html>new";

    fn refusal(path: &Path, inputs: &[&Path]) -> String {
        format!("{:#}", Output::claim(path, Kind::HTML, inputs).err().unwrap())
    }

    #[test]
    fn only_a_file_of_the_same_kind_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        for old in ["", "\u{feff}\n<HTML>old"] {
            fs::write(&path, old).unwrap();
            Output::claim(&path, Kind::HTML, &[]).unwrap().write(PAGE).unwrap();
            assert_eq!(fs::read(&path).unwrap(), PAGE);
        }
        let claimed = Output::claim(&path, Kind::HTML, &[]).unwrap();
        fs::write(&path, "1. c3-d4 *").unwrap();
        assert!(refusal(&path, &[]).contains("is not a web page"));
        assert!(claimed.write(PAGE).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"1. c3-d4 *");
        assert!(refusal(folder.path(), &[]).contains("folder"));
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
        output.write(b"<html>").unwrap();
        fs::set_permissions(&target, PermissionsExt::from_mode(0o600)).unwrap();
        output.write(PAGE).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&target).unwrap(), PAGE);
        assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        symlink("circle", &circle).unwrap();
        assert!(refusal(&circle, &[]).contains("circle"));
    }
}
