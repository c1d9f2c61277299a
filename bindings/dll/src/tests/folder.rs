//! A GUI's folder of engines.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};

use shashki::{Game, Position, Rules, Variant};
use tempfile::TempDir;

use crate::engine::Engine;
use crate::kallisto::{Kallisto, Progress};

pub struct Folder(TempDir);

impl Folder {
    pub fn empty() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    /// With the program that `cargo build` has left above the tests, or that `SHASHKI` names.
    pub fn real(settings: &str) -> Folder {
        // How deep a test's binary lies below the programs depends on Cargo's layout.
        let tests = std::env::current_exe().unwrap();
        let built = || tests.ancestors().map(|folder| folder.join("shashki")).find(|path| path.is_file());
        let program = std::env::var_os("SHASHKI").map(PathBuf::from).or_else(built);
        let program = program.expect("run cargo build first, or name the program in SHASHKI");
        let folder = Folder::empty();
        std::os::unix::fs::symlink(program, folder.path().join("shashki")).unwrap();
        folder.write("shashki.ini", format!("Hash = 4\n{settings}"));
        folder
    }

    /// With an engine that runs `on_go` for each `go`, and logs its input.
    pub fn mock(on_go: &str, settings: &str) -> Folder {
        let folder = Folder::empty();
        let script = format!(
            "#!/bin/sh\nwhile read -r line; do echo \"$line\" >> log; case $line in
             isready) echo readyok;; go*) {on_go};; esac; done"
        );
        folder.install(&script);
        folder.write("shashki.ini", settings);
        folder
    }

    /// Another process writes the program, as one that a thread of ours had open could not be run.
    pub fn install(&self, script: &str) {
        self.write("script", script);
        let mut copy = std::process::Command::new("install");
        assert!(copy.args(["script", "shashki"]).current_dir(self.path()).status().unwrap().success());
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path().join(name), bytes).unwrap();
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.path().join("log")).unwrap_or_default()
    }

    /// With the messages that the user would see.
    pub fn engine(&self) -> (Engine, Receiver<String>) {
        let (sender, messages) = channel();
        (Engine::new(self.path(), Box::new(move |message| drop(sender.send(message.into())))), messages)
    }

    pub fn kallisto(&self) -> (Kallisto, Receiver<String>, Receiver<Progress>) {
        let ((engine, messages), (sender, reports)) = (self.engine(), channel());
        (Kallisto::new(engine, move |progress| drop(sender.send(progress.clone()))), messages, reports)
    }
}

pub fn position(fen: &str) -> Position {
    Position::from_fen(Variant::Russian, fen).unwrap()
}

/// The positions of some games of random moves.
pub fn random_positions() -> Vec<Position> {
    let (mut random, mut positions) = (fastrand::Rng::with_seed(1), Vec::new());
    for _ in 0..60 {
        let mut game = Game::new(Position::start(Variant::Russian), Rules::default());
        while game.outcome().is_none() {
            positions.push(*game.position());
            game.try_play(&random.choice(game.position().moves()).unwrap()).unwrap();
        }
    }
    positions
}
