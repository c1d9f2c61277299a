//! The engine's process as lines in and out. No call here waits for long.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::thread;
use std::time::Duration;

use crate::platform::{self, Leash};

/// In bytes. A longer line is taken in parts.
const MAX_LINE: u64 = 1 << 16;
/// Lines that may wait unread before the engine is held up.
const BACKLOG: usize = 256;
/// How soon a stop is noticed.
pub const POLL: Duration = Duration::from_millis(5);

pub struct Ended;

/// Dropping this kills the process.
pub struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<String>,
    _leash: Leash,
}

impl Process {
    pub fn spawn(program: &Path, folder: &Path) -> io::Result<Process> {
        let mut command = Command::new(program);
        command.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let (child, leash) = platform::spawn(&mut command)?;
        let ((input, unsent), (sink, output)) = (channel::<String>(), sync_channel(BACKLOG));
        let mut process = Process { child, input, output, _leash: leash };
        let pipes = process.child.stdin.take().zip(process.child.stdout.take());
        let (mut stdin, stdout) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        // Writing blocks when an engine stops reading.
        thread::Builder::new()
            .spawn(move || unsent.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        thread::Builder::new().spawn(move || read_lines(stdout, &sink))?;
        Ok(process)
    }

    pub fn send(&self, lines: &str) {
        let _ = self.input.send(format!("{lines}\n"));
    }

    /// The next line, if one comes within a moment.
    pub fn receive(&self) -> Result<Option<String>, Ended> {
        match self.output.recv_timeout(POLL) {
            Ok(line) => Ok(Some(line)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(Ended),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }
}

fn read_lines(stdout: ChildStdout, sink: &SyncSender<String>) {
    let (mut stdout, mut line) = (BufReader::new(stdout), Vec::new());
    while stdout.by_ref().take(MAX_LINE).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
        if sink.send(String::from_utf8_lossy(&line).trim().into()).is_err() {
            return;
        }
        line.clear();
    }
}
