//! The loop that reads commands and keeps them in order with the search.
//!
//! While a search runs, `stop` and its like are acted on at once. Any other command waits for
//! the search: so a script can pipe in several searches, and each runs to its end. A search that
//! has no end is stopped by the first command that would wait for it.

use std::collections::VecDeque;
use std::io::{BufRead, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread::{self, Thread};
use std::time::Duration;

use anyhow::Result;

use super::host::{Job, Urgency};
use super::outlet::Outlet;
use super::session::{Conversation, Dialect};
use super::text::first_word;
use crate::engine::Engine;
use crate::search::{Control, Platform};
use crate::support::lines::{Line, read_line};
use crate::tables::stock::usual_tables;

/// In bytes: room for a game of over 100,000 plies.
const MAX_LINE: usize = 1 << 20;
/// Commands that wait for a search may take this many bytes; more are refused.
const MAX_WAITING: usize = 8 << 20;
/// How often a silent search sends its held lines, and checks that someone still reads them.
const PATROL: Duration = Duration::from_millis(200);

/// Several times what the deepest line needs; untouched stack costs no memory.
const STACK_SIZE: usize = 16 << 20;

enum Message {
    Line(Input),
    EndOfInput,
    SearchOver,
}

struct Input {
    text: String,
    /// Why the line cannot be taken; `text` is then its first word alone.
    fault: Option<String>,
}

impl Input {
    fn refused(start: &str, fault: String) -> Input {
        Input { text: first_word(start).0.chars().take(20).collect(), fault: Some(fault) }
    }

    fn size(&self) -> usize {
        self.text.len() + 128
    }
}

struct Running {
    control: Arc<Control>,
    endless: bool,
}

/// Speaks a protocol until `quit` or the end of input. Without a `dialect`, the first command picks one.
pub(crate) fn serve(
    input: impl BufRead + Send + 'static,
    output: impl Write + Send + 'static,
    dialect: Option<Dialect>,
) -> Result<()> {
    let outlet = Outlet::new(output);
    let mut conversation = Conversation::new(Engine::new()?, Platform::default(), outlet.prompt(), dialect);
    conversation.host.engine.find_tables_with(usual_tables);
    let ((messages, inbox), (jobs, to_do)) = (mpsc::sync_channel(2), mpsc::channel());
    let (out, finished) = (outlet.clone(), messages.clone());
    let worker =
        thread::Builder::new().stack_size(STACK_SIZE).spawn(move || work(&to_do, &out, &finished))?;
    thread::Builder::new().spawn(move || read_lines(input, &messages))?;
    let (worker_thread, waiting) = (worker.thread().clone(), VecDeque::new());
    let mut server = Server {
        conversation,
        jobs,
        worker: worker_thread,
        running: None,
        waiting,
        waiting_size: 0,
        input_over: false,
    };
    while (server.running.is_some() || !server.input_over) && !worker.is_finished() {
        match inbox.recv_timeout(PATROL) {
            Ok(Message::Line(input)) if !server.input_over => server.receive(input),
            Ok(Message::EndOfInput) => server.end_input(),
            Ok(Message::SearchOver) => server.running = None,
            Ok(Message::Line(_)) => {}
            Err(RecvTimeoutError::Timeout) => outlet.flush(),
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if outlet.is_closed() {
            server.abandon();
        }
        server.advance();
    }
    anyhow::ensure!(!worker.is_finished(), "the search's thread has failed");
    Ok(())
}

/// Runs the jobs. Whoever stops a search or ends its pondering wakes this thread.
fn work(jobs: &Receiver<Job>, outlet: &Arc<Outlet>, messages: &SyncSender<Message>) {
    let prompt = outlet.prompt();
    for job in jobs {
        let answer = job.run(&outlet.for_search());
        while !answer.is_due() {
            outlet.flush();
            thread::park();
        }
        prompt.send(answer.line);
        let _ = messages.send(Message::SearchOver);
    }
}

fn read_lines(mut input: impl BufRead, messages: &SyncSender<Message>) {
    while let Ok(Some(line)) = read_line(&mut input, MAX_LINE) {
        let cut = matches!(line, Line::TooLong(_));
        let line = match line {
            Line::TooLong(start) => Input::refused(
                &String::from_utf8_lossy(&start),
                format!("the line is longer than {MAX_LINE} bytes"),
            ),
            Line::Bytes(bytes) => match String::from_utf8(bytes) {
                Ok(text) => {
                    Input { text: text.trim_start_matches('\u{feff}').trim().to_owned(), fault: None }
                }
                Err(error) => {
                    let fault = format!(
                        "the line is not valid UTF-8 at byte {}",
                        error.utf8_error().valid_up_to() + 1
                    );
                    Input::refused(&String::from_utf8_lossy(error.as_bytes()), fault)
                }
            },
        };
        let blank = line.text.is_empty() && line.fault.is_none();
        if !blank && messages.send(Message::Line(line)).is_err() || cut && input.skip_until(b'\n').is_err() {
            break;
        }
    }
    let _ = messages.send(Message::EndOfInput);
}

struct Server {
    conversation: Conversation,
    jobs: Sender<Job>,
    worker: Thread,
    running: Option<Running>,
    waiting: VecDeque<(Urgency, Input)>,
    waiting_size: usize,
    input_over: bool,
}

impl Server {
    fn receive(&mut self, input: Input) {
        log::debug!("< {}", input.text);
        let urgency = match self.conversation.urgency(&input.text) {
            Urgency::Stop | Urgency::PonderHit | Urgency::Quit if input.fault.is_some() => Urgency::Aside,
            urgency => urgency,
        };
        let search_waits = || self.waiting.iter().any(|(waiting, _)| *waiting == Urgency::Search);
        match urgency {
            Urgency::Quit => {
                self.input_over = true;
                self.act(Urgency::Stop, &input);
                self.waiting.push_back((urgency, input));
            }
            // A stop also ends the searches that are waiting: each of them owes a move, and no more.
            Urgency::Stop if search_waits() => {
                self.act(urgency, &input);
                self.wait(urgency, input);
            }
            Urgency::PonderHit if search_waits() => self.wait(urgency, input),
            Urgency::Stop | Urgency::PonderHit => self.act(urgency, &input),
            Urgency::Aside if self.waiting.is_empty() => self.act(urgency, &input),
            _ => self.wait(urgency, input),
        }
    }

    fn wait(&mut self, urgency: Urgency, input: Input) {
        if self.waiting_size > MAX_WAITING && !matches!(urgency, Urgency::Stop | Urgency::PonderHit) {
            let fault = format!("over {MAX_WAITING} bytes of commands are waiting for the search");
            return self.act(Urgency::Aside, &Input::refused(&input.text, fault));
        }
        self.waiting_size += input.size();
        self.waiting.push_back((urgency, input));
    }

    fn act(&mut self, urgency: Urgency, input: &Input) {
        match (urgency, &input.fault) {
            (Urgency::Stop | Urgency::Quit, _) => self.signal(Control::stop),
            (Urgency::PonderHit, _) => self.signal(Control::ponder_hit),
            (_, Some(fault)) => self.conversation.refuse(&input.text, fault),
            (_, None) => {
                if let Some(job) = self.conversation.execute(&input.text) {
                    self.running =
                        Some(Running { control: job.task.control.clone(), endless: job.task.is_endless() });
                    let _ = self.jobs.send(job);
                }
            }
        }
    }

    fn signal(&self, signal: fn(&Control)) {
        if let Some(running) = &self.running {
            signal(&running.control);
            self.worker.unpark();
        }
    }

    /// Acts on the waiting commands until one must wait for a search.
    fn advance(&mut self) {
        while let Some(&(urgency, _)) = self.waiting.front() {
            if self.running.is_some() && matches!(urgency, Urgency::Search | Urgency::InTurn) {
                break;
            }
            if let Some((_, input)) = self.waiting.pop_front() {
                self.waiting_size = self.waiting_size.saturating_sub(input.size());
                self.act(urgency, &input);
            }
        }
        if let Some(Running { control, endless }) = &self.running {
            let blocks =
                (*endless || control.is_pondering()) && (self.input_over || !self.waiting.is_empty());
            if blocks
                || self.waiting.iter().any(|(urgency, _)| matches!(urgency, Urgency::Stop | Urgency::Quit))
            {
                self.signal(Control::stop);
            }
        }
    }

    fn end_input(&mut self) {
        self.input_over = true;
        if self.conversation.dialect == Some(Dialect::Hub) {
            self.abandon();
        }
    }

    fn abandon(&mut self) {
        self.input_over = true;
        self.waiting.clear();
        self.signal(Control::stop);
    }
}
