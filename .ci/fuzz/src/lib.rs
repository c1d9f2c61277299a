//! What the fuzz targets share.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use shashki::pdn::{Reader, Record, Style};
use shashki::{Engine, Platform, Session, Variant};

/// The variant that a byte picks.
pub fn variant(byte: u8) -> Variant {
    Variant::ALL[usize::from(byte) % Variant::ALL.len()]
}

/// A file of this process alone, which disappears when the value is dropped.
pub struct Scratch(pub PathBuf);

impl Scratch {
    pub fn new(name: &str, bytes: &[u8]) -> Scratch {
        static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| tempfile::tempdir().unwrap().keep());
        let path = FOLDER.join(name);
        std::fs::write(&path, bytes).unwrap();
        Scratch(path)
    }

    pub fn folder(&self) -> &Path {
        self.0.parent().unwrap()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        std::fs::remove_file(&self.0).unwrap();
    }
}

/// The bytes with the last four made their checksum, so that the fuzzer reaches what lies behind it.
pub fn resealed(bytes: &[u8]) -> Vec<u8> {
    let body = &bytes[..bytes.len().saturating_sub(4)];
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

/// The bytes with those changed that `changes` names: each an offset in three bytes, and a value.
pub fn changed(whole: &[u8], changes: &[u8]) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    for &[a, b, c, value] in changes.as_chunks().0 {
        bytes[u32::from_le_bytes([a, b, c, 0]) as usize % whole.len()] = value;
    }
    bytes
}

/// Whatever was read must be written so that it reads back as the same game.
pub fn check_round_trip(record: &Record) {
    for style in [Style::Standard, Style::Pydraughts] {
        let text = record.display(style).to_string();
        let games: Vec<_> = Reader::new(text.as_bytes(), Variant::Russian).collect();
        let [Ok(back)] = &games[..] else { panic!("{text}: {games:?}") };
        assert_eq!((back.final_position(), back.result), (record.final_position(), record.result), "{text}");
    }
}

/// Speaks the lines of `data` after `greeting`. Every search is stopped at its first poll.
pub fn converse(greeting: &str, data: &[u8]) {
    let platform = Platform { clock: || Duration::ZERO, poll: |control| control.stop() };
    let mut session = Session::new(Engine::with_hash(1).unwrap(), platform, |_| {});
    let text = String::from_utf8_lossy(data);
    let mut lines = [greeting].into_iter().chain(text.lines().filter(|line| is_harmless(line)));
    if lines.all(|line| session.execute(line)) {
        session.execute("stop");
    }
}

/// Leaves out what rightly takes much memory or time, or reads files.
fn is_harmless(line: &str) -> bool {
    let packed: String = line.split_whitespace().collect::<String>().to_lowercase();
    let costly = ["hash", "tt-size", "threads", "file", "path", "bench", "perft"];
    let cheap = ["goperft2", "setoptionnameclearhash", "setoptionnamehashvalue2"];
    cheap.contains(&packed.as_str()) || !costly.iter().any(|word| packed.contains(word))
}
