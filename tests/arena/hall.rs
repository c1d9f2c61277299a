//! A scratch folder with mock engines in it.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// White takes Black's only man, so each pair is a win and a loss.
pub const WHITE_WINS: &str = "W:Wc3:Bd4";
pub const CAPTURE: &str = "echo info depth 3 score cp 42 nps 1000; echo bestmove c3xe5";
/// Kings that `shuffle` moves to and fro until the position stands for the third time.
pub const KINGS: &str = "W:WKc1,a3:BKf8,h6";

/// Up to 128 such openings, no two alike.
pub fn white_wins(count: usize) -> String {
    let men = |number: usize| -> String {
        let squares = [",a1", ",c1", ",e1", ",g1", ",h2", ",h4", ",h6"].into_iter().enumerate();
        squares.filter(|(bit, _)| number >> bit & 1 == 1).map(|(_, square)| square).collect()
    };
    (0..count).map(|number| format!("W:Wc3{}:Bd4\n", men(number))).collect()
}

/// An answer to `go` in [`KINGS`], with a score for each colour.
pub fn shuffle(white: i32, black: i32) -> String {
    format!(
        "case $last in *d2) m=f8-e7 s={black};; *e7) m=d2-c1 s={white};; *c1) m=e7-f8 s={black};;
         *) m=c1-d2 s={white};; esac; echo info depth 1 score cp $s; echo bestmove $m"
    )
}

pub struct Hall(TempDir);

impl Hall {
    /// It holds the opening and an engine `good` that plays [`CAPTURE`].
    pub fn new(opening: &str) -> Hall {
        let hall = Hall(TempDir::new().unwrap());
        hall.write("openings", opening);
        hall.engine("good", CAPTURE);
        hall
    }

    /// Writes an engine that runs `on_go` for each `go`, and logs its input to `NAME.log`.
    pub fn engine(&self, name: &str, on_go: &str) {
        let script = format!(
            "while read -r line; do echo \"$line\" >> {name}.log; case $line in
             uci) echo id name {name}; echo uciok;;
             isready) echo readyok;;
             *Wrong*) echo info string error: no such option;;
             position*) last=$line;;
             go*) {on_go};;
             quit) exit;;
             esac; done"
        );
        self.write(name, &script);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn bare_command(&self) -> Command {
        let mut command = crate::common::shashki();
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    /// `@NAME` stands for an `--engine` that runs that script.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.bare_command();
        for word in line.split_whitespace() {
            match word.strip_prefix('@') {
                Some(name) => command.arg("--engine").arg(format!("cmd=sh {name}")),
                None => command.arg(word),
            };
        }
        if line.starts_with("match") && !line.contains("--openings") {
            command.args(["--openings", "openings"]);
        }

        command
    }

    pub fn json(&self, line: &str) -> Value {
        let output = self.command(line).arg("--json").output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    pub fn assert_refused(&self, line: &str, status: i32, cause: &str) {
        let output = self.command(line).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && errors.contains(cause), "{line}: {errors}");
    }

    /// The values of one tag, game by game.
    pub fn tags(&self, file: &str, tag: &str) -> Vec<String> {
        let value = |line: &str| Some(line.strip_prefix(&format!("[{tag} \""))?.strip_suffix("\"]")?.into());
        self.read(file).lines().filter_map(value).collect()
    }
}

/// Wins, draws and losses.
pub fn tally(result: &Value) -> [u64; 3] {
    ["wins", "draws", "losses"].map(|key| result[key].as_u64().unwrap())
}

pub fn wait_until(what: &str, condition: impl Fn() -> bool) {
    for _ in 0..6000 {
        if condition() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("gave up waiting until {what}");
}
