//! The files that make an engine what it is, known by their contents.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
// Not a CRC-32: that is the same for all files that end with their own, as networks and books do.
use xxhash_rust::xxh64::Xxh64;

#[derive(Clone, Debug, Default)]
pub(super) struct Contents(Vec<Known>);

#[derive(Clone, Debug)]
struct Known {
    /// As the user wrote it.
    name: String,
    path: PathBuf,
    modified: Option<SystemTime>,
    checksum: u64,
}

impl Contents {
    /// Of the programs and files in a command, and the files and folders that options name. What is
    /// called a log is left out, since the engine writes it.
    pub fn read(command: &[String], options: &[(String, String)], dir: Option<&Path>) -> Result<Contents> {
        let dir = std::env::current_dir()?.join(dir.unwrap_or(Path::new("")));
        let file = |name: &str| Some(dir.join(name)).filter(|path| path.is_file());
        let program = |name: &str| which::which_in(name, std::env::var_os("PATH"), &dir).ok();
        let mut found = vec![(command[0].as_str(), program(&command[0]).or_else(|| file(&command[0])))];
        for (before, word) in command.iter().zip(&command[1..]) {
            let flag = if before.starts_with('-') && !before.contains('=') { before } else { "" };
            let (flag, name) = word.split_once('=').filter(|_| file(word).is_none()).unwrap_or((flag, word));
            found.push((name, file(name).or_else(|| program(name)).filter(|_| !is_log(flag))));
        }
        for (option, name) in options {
            // The working folder takes the match's own files.
            let is_own = |path: &Path| same_file::is_same_file(path, ".").unwrap_or(true);
            let folder =
                Some(dir.join(name)).filter(|path| !name.is_empty() && path.is_dir() && !is_own(path));
            found.push((name, file(name).or(folder).filter(|_| !is_log(option))));
        }
        let known = found.into_iter().filter_map(|(name, path)| Some(Known::read(name, path?)));
        known.collect::<Result<_>>().map(Contents)
    }

    /// Fails if an engine that started now would be another than the match began with.
    pub fn check(&self) -> Result<()> {
        for known in self.0.iter().filter(|known| modified(&known.path) != known.modified) {
            let is_same = checksum(&known.path).is_ok_and(|now| now == known.checksum);
            ensure!(is_same, "{} has changed during the match", known.name);
        }
        Ok(())
    }

    /// From each name to its checksum.
    pub fn identity(&self) -> Value {
        self.0.iter().map(|known| (known.name.clone(), format!("{:016x}", known.checksum))).collect()
    }
}

impl Known {
    fn read(name: &str, path: PathBuf) -> Result<Known> {
        let modified = modified(&path);
        let checksum = checksum(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Known { name: name.into(), path, modified, checksum })
    }
}

fn is_log(flag: &str) -> bool {
    flag.to_lowercase()
        .split(|letter: char| !letter.is_alphabetic())
        .any(|word| word.starts_with("log") || word.ends_with("log") || word.ends_with("logfile"))
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|found| found.modified()).ok()
}

/// A folder of tables may hold gigabytes, so a folder is known by the names and sizes of its files.
fn checksum(path: &Path) -> io::Result<u64> {
    let mut hasher = Xxh64::new(0);
    if path.is_dir() {
        let mut files: Vec<_> =
            fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
        files.sort();
        for file in files.iter().filter(|file| file.is_file()) {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            hasher.update(format!("{name} {}\n", file.metadata()?.len()).as_bytes());
        }
    } else {
        let mut input = BufReader::new(File::open(path)?);
        while let bytes @ [_, ..] = input.fill_buf()? {
            let length = bytes.len();
            hasher.update(bytes);
            input.consume(length);
        }
    }
    Ok(hasher.digest())
}
