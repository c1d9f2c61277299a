//! What a dialect acts on, and what it must offer the loop that feeds it lines.

use std::sync::{Arc, Mutex};

use crate::engine::{Controller, Event, Task};
use crate::search::Control;
use crate::support::lock::lock;

/// When a command is acted on, if a search is running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Urgency {
    /// At once, unless other commands are waiting. It leaves the search alone.
    Aside,
    Stop,
    PonderHit,
    Quit,
    /// After the search; it may start one.
    Search,
    /// After the search.
    InTurn,
}

/// One dialect's reading of the lines.
pub(super) trait Interpreter: Send {
    /// The command that a line holds, and its arguments.
    fn split<'a>(&self, line: &'a str) -> (&'a str, &'a str);
    fn urgency(&self, command: &str) -> Urgency;
    /// Acts on any command but those that the loop itself handles: stop, ponder hit and quit.
    fn execute(&mut self, command: &str, rest: &str, host: &mut Host) -> Option<Job>;
    /// Answers a line that could not be taken.
    fn refuse(&mut self, command: &str, cause: &str, host: &mut Host);
}

pub(super) struct Host {
    pub engine: Controller,
    pub out: Output,
}

type Writer = dyn FnMut(&str) + Send;

/// The front end's side of the conversation, shared with the search's thread.
#[derive(Clone)]
pub(super) struct Output(Arc<Mutex<Writer>>);

impl Output {
    pub fn new(writer: impl FnMut(&str) + Send + 'static) -> Output {
        Output(Arc::new(Mutex::new(writer)))
    }

    /// Sends one or more whole lines, which no other thread's lines can split.
    pub fn send(&self, lines: impl AsRef<str>) {
        log::debug!("> {}", lines.as_ref());
        lock(&self.0)(lines.as_ref());
    }
}

type Describer = dyn Fn(&Event) -> Option<String> + Send;

/// A task, with the dialect's words for its events.
pub(super) struct Job {
    pub task: Task,
    describe: Box<Describer>,
}

impl Job {
    pub fn new(task: Task, describe: impl Fn(&Event) -> Option<String> + Send + 'static) -> Job {
        Job { task, describe: Box::new(describe) }
    }

    /// Sends all that the task says but its last line.
    pub fn run(self, out: &Output) -> Answer {
        let mut last = String::new();
        self.task.run(&mut |event| match (self.describe)(&event) {
            Some(text) if matches!(event, Event::Finished(_) | Event::Counted(_)) => last = text,
            Some(text) => out.send(text),
            None => {}
        });
        Answer { line: last, is_infinite: self.task.is_infinite(), control: self.task.control }
    }
}

/// The last line of a job, which the front end may not be ready for.
pub(super) struct Answer {
    pub line: String,
    pub control: Arc<Control>,
    is_infinite: bool,
}

impl Answer {
    /// A move is given after a stop or, unless the search is infinite, once it does not ponder.
    pub fn is_due(&self) -> bool {
        self.control.is_stopped() || !self.is_infinite && !self.control.is_pondering()
    }
}
