//! An engine's process as lines in and out, where no wait is without an end.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use super::group::Group;
use super::player::Player;
use crate::support::lines::{Line, read_line};

/// In bytes.
const MAX_LINE: usize = 1 << 16;
/// Lines that may wait unread before the engine is held up.
const BACKLOG: usize = 256;
/// How long a process has to exit once it has been asked to, or has closed its output.
const EXIT_GRACE: Duration = Duration::from_millis(500);

pub(super) enum Output {
    /// With the time of its arrival, which a busy referee may see later.
    Line(String, Instant),
    LineTooLong,
    Nothing,
    /// With the way the process ended.
    Closed(String),
}

/// Dropping this kills the process and its group.
pub(super) struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<Output>,
    _group: Group,
}

impl Process {
    pub fn spawn(player: &Player) -> io::Result<Process> {
        let mut command = Command::new(program(player)?);
        command.args(&player.command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.stderr(match &player.stderr {
            Some(path) => File::options().create(true).append(true).open(path).map_err(about(path))?.into(),
            None => Stdio::null(),
        });
        if let Some(dir) = &player.dir {
            command.current_dir(dir);
        }
        let (child, group) = Group::spawn(&mut command)?;
        let (input, to_write) = channel();
        let (read, output) = sync_channel(BACKLOG);
        let mut process = Process { child, input, output, _group: group };
        let pipes = process.child.stdin.take().zip(process.child.stdout.take());
        let (stdin, stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        // Writing has a thread too, as it blocks when an engine stops reading.
        thread::Builder::new().spawn(move || write_all(stdin, &to_write))?;
        thread::Builder::new().spawn(move || read_all(stdout, &read))?;
        Ok(process)
    }

    /// Sends lines. A closed pipe shows later, as an answer that does not come.
    pub fn send(&self, mut lines: String) {
        log::debug!("{} < {lines}", self.child.id());
        lines.push('\n');
        let _ = self.input.send(lines);
    }

    pub fn receive(&mut self, wait: Duration) -> Output {
        match self.output.recv_timeout(wait) {
            Ok(output) => output,
            // A grandchild can hold the pipe open after the engine has died.
            Err(RecvTimeoutError::Timeout) if matches!(self.child.try_wait(), Ok(None)) => Output::Nothing,
            Err(_) => {
                self.output.recv_timeout(EXIT_GRACE).unwrap_or_else(|_| Output::Closed(self.await_exit()))
            }
        }
    }

    /// What the engine has written while nobody asked.
    pub fn waiting_lines(&self) -> impl Iterator<Item = String> {
        self.output.try_iter().take(BACKLOG).filter_map(|output| match output {
            Output::Line(line, _) => Some(line),
            _ => None,
        })
    }

    /// Gives the process a moment to exit, and says how it ended.
    pub fn await_exit(&mut self) -> String {
        let deadline = Instant::now() + EXIT_GRACE;
        while Instant::now() < deadline {
            if let Ok(Some(status)) = self.child.try_wait() {
                return status.to_string();
            }
            thread::sleep(Duration::from_millis(1));
        }
        "it closed its output".into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn about(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(format!("{}: {error}", path.display()))
}

/// Platforms disagree on where a relative program is sought when `dir` is set: here, in `dir`.
fn program(player: &Player) -> io::Result<PathBuf> {
    let program = Path::new(&player.command[0]);
    let Some(dir) = &player.dir else { return Ok(program.into()) };
    let dir = std::path::absolute(dir)?;
    dir.metadata().map_err(about(&dir))?;
    Ok(if program.components().count() > 1 { dir.join(program) } else { program.into() })
}

fn write_all(mut stdin: ChildStdin, texts: &Receiver<String>) {
    let _ = texts.iter().try_for_each(|text| stdin.write_all(text.as_bytes()));
}

fn read_all(stdout: ChildStdout, sink: &SyncSender<Output>) {
    let mut stdout = BufReader::new(stdout);
    while let Ok(Some(line)) = read_line(&mut stdout, MAX_LINE) {
        let output = match line {
            Line::Bytes(bytes) => Output::Line(String::from_utf8_lossy(&bytes).into(), Instant::now()),
            Line::TooLong(_) => Output::LineTooLong,
        };
        if sink.send(output).is_err() {
            return;
        }
    }
}
