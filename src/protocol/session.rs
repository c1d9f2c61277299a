//! The loop that reads commands and keeps them in order with the search.
//!
//! While a search runs, `stop` and its like are acted on at once. Any other command waits for
//! the search: so a script can pipe in several searches, and each runs to its end. A search that
//! has no end is stopped by the first command that would wait for it.

use std::collections::VecDeque;
use std::io::{BufRead, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::Duration;

use anyhow::Result;

use super::hub::Hub;
use super::uci::Uci;
use super::{Dialect, Output, first_word};
use crate::engine::{Engine, Event, Listener, Request};
use crate::search::Control;
use crate::support::lines::{Line, read_line};

/// In bytes: room for a game of over 100,000 plies.
const MAX_LINE: usize = 1 << 20;
/// Commands that wait for a search may take this many bytes; more are refused.
const MAX_WAITING: usize = 8 << 20;
/// How often a silent search checks that someone still reads its output.
const PATROL: Duration = Duration::from_millis(200);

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
pub(super) trait Interpreter {
    fn urgency(&self, command: &str) -> Urgency;
    /// Acts on any line but those that the session itself handles: stop, ponder hit and quit.
    fn execute(&mut self, line: &str, host: &mut Host);
    /// Answers a line that could not be taken; `command` is its first word.
    fn refuse(&mut self, command: &str, cause: &str, host: &mut Host);
    fn quits_at_end_of_input(&self) -> bool;
}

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

/// What an interpreter acts on.
pub(super) struct Host {
    pub engine: Engine,
    pub out: Output,
    running: Option<Running>,
    messages: SyncSender<Message>,
}

impl Host {
    pub fn start_search(
        &mut self,
        request: Request,
        describe: impl FnMut(&Event) -> Option<String> + Send + 'static,
    ) {
        let endless = request.infinite || !request.limits.is_bounded();
        self.running =
            Some(Running { control: self.engine.search(request, self.listener(describe)), endless });
    }

    pub fn start_perft(
        &mut self,
        depth: u8,
        describe: impl FnMut(&Event) -> Option<String> + Send + 'static,
    ) {
        self.running =
            Some(Running { control: self.engine.perft(depth, self.listener(describe)), endless: false });
    }

    fn listener(&self, mut describe: impl FnMut(&Event) -> Option<String> + Send + 'static) -> Listener {
        let (out, messages) = (self.out.clone(), self.messages.clone());
        Box::new(move |event| {
            describe(&event).into_iter().for_each(|text| out.send(text));
            if matches!(event, Event::Finished(_) | Event::Counted(_)) {
                let _ = messages.send(Message::SearchOver);
            }
        })
    }
}

/// Speaks a protocol until `quit` or the end of input. Without a `dialect`, the first command picks one.
pub(crate) fn serve(
    input: impl BufRead + Send + 'static,
    output: impl Write + Send + 'static,
    dialect: Option<Dialect>,
) -> Result<()> {
    let (messages, inbox) = mpsc::sync_channel(2);
    let host =
        Host { engine: Engine::new()?, out: Output::new(output), running: None, messages: messages.clone() };
    std::thread::Builder::new().spawn(move || read_lines(input, &messages))?;
    let mut session = Session {
        host,
        interpreter: dialect.map(interpreter),
        waiting: VecDeque::new(),
        waiting_size: 0,
        input_over: false,
    };
    while session.host.running.is_some() || !session.input_over {
        match inbox.recv_timeout(PATROL) {
            Ok(Message::Line(input)) if !session.input_over => session.receive(input),
            Ok(Message::EndOfInput) => session.end_input(),
            Ok(Message::SearchOver) => session.host.running = None,
            Ok(Message::Line(_)) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if session.host.out.is_closed() {
            session.abandon();
        }
        session.advance();
    }
    Ok(())
}

fn interpreter(dialect: Dialect) -> Box<dyn Interpreter> {
    match dialect {
        Dialect::Uci => Box::new(Uci::default()),
        Dialect::Hub => Box::new(Hub::default()),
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

struct Session {
    host: Host,
    interpreter: Option<Box<dyn Interpreter>>,
    waiting: VecDeque<(Urgency, Input)>,
    waiting_size: usize,
    input_over: bool,
}

impl Session {
    fn receive(&mut self, input: Input) {
        log::debug!("< {}", input.text);
        let command = first_word(&input.text).0;
        let dialect = if command == "hub" { Dialect::Hub } else { Dialect::Uci };
        let urgency = match self.interpreter.get_or_insert_with(|| interpreter(dialect)).urgency(command) {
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
        let control = self.host.running.as_ref().map(|running| &running.control);
        match (urgency, &mut self.interpreter, &input.fault) {
            (Urgency::Stop | Urgency::Quit, ..) => control.into_iter().for_each(|control| control.stop()),
            (Urgency::PonderHit, ..) => control.into_iter().for_each(|control| control.ponder_hit()),
            (_, Some(interpreter), Some(fault)) => interpreter.refuse(&input.text, fault, &mut self.host),
            (_, Some(interpreter), None) => interpreter.execute(&input.text, &mut self.host),
            (_, None, _) => {}
        }
    }

    /// Acts on the waiting commands until one must wait for a search.
    fn advance(&mut self) {
        while let Some(&(urgency, _)) = self.waiting.front() {
            if self.host.running.is_some() && matches!(urgency, Urgency::Search | Urgency::InTurn) {
                break;
            }
            if let Some((_, input)) = self.waiting.pop_front() {
                self.waiting_size = self.waiting_size.saturating_sub(input.size());
                self.act(urgency, &input);
            }
        }
        if let Some(Running { control, endless }) = &self.host.running {
            let blocks =
                (*endless || control.is_pondering()) && (self.input_over || !self.waiting.is_empty());
            if blocks
                || self.waiting.iter().any(|(urgency, _)| matches!(urgency, Urgency::Stop | Urgency::Quit))
            {
                control.stop();
            }
        }
    }

    fn end_input(&mut self) {
        self.input_over = true;
        if self.interpreter.as_ref().is_some_and(|interpreter| interpreter.quits_at_end_of_input()) {
            self.abandon();
        }
    }

    fn abandon(&mut self) {
        self.input_over = true;
        self.waiting.clear();
        self.host.running.iter().for_each(|running| running.control.stop());
    }
}
