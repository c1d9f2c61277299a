//! A conversation in either dialect, without threads.

use super::host::{Answer, Host, Interpreter, Job, Output, Urgency};
use super::hub::Hub;
use super::text::first_word;
use super::uci::Uci;
use crate::engine::{Controller, Engine};
use crate::rules::Variant;
use crate::search::Platform;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Uci,
    Hub,
}

/// The state of a conversation, whatever runs its searches.
pub(super) struct Conversation {
    pub host: Host,
    pub dialect: Option<Dialect>,
    interpreter: Option<Box<dyn Interpreter>>,
}

impl Conversation {
    /// Without a `dialect`, the first command picks one.
    pub fn new(engine: Engine, platform: Platform, out: Output, dialect: Option<Dialect>) -> Conversation {
        Conversation {
            host: Host { engine: Controller::new(engine, platform), out },
            dialect,
            interpreter: None,
        }
    }

    fn interpreter(&mut self, line: &str) -> (&mut dyn Interpreter, &mut Host) {
        let by_line = if first_word(line).0 == "hub" { Dialect::Hub } else { Dialect::Uci };
        let dialect = *self.dialect.get_or_insert(by_line);
        let interpreter = self.interpreter.get_or_insert_with(|| match dialect {
            Dialect::Uci => Box::new(Uci::default()),
            Dialect::Hub => Box::new(Hub::default()),
        });
        (&mut **interpreter, &mut self.host)
    }

    pub fn urgency(&mut self, line: &str) -> Urgency {
        let (interpreter, _) = self.interpreter(line);
        interpreter.urgency(interpreter.split(line).0)
    }

    pub fn execute(&mut self, line: &str) -> Option<Job> {
        let (interpreter, host) = self.interpreter(line);
        let (command, rest) = interpreter.split(line);
        interpreter.execute(command, rest, host)
    }

    #[cfg(feature = "cli")]
    pub fn refuse(&mut self, line: &str, cause: &str) {
        let (interpreter, host) = self.interpreter(line);
        interpreter.refuse(interpreter.split(line).0, cause, host);
    }
}

/// The engine's text protocol, UCI or Hub as `protocol.md` describes them, on the caller's thread.
///
/// A command that searches returns when its search has ended. So only [`Platform::poll`] can stop a
/// search that has no limit.
///
/// ```
/// # use shashki::{Engine, Platform, Session};
/// let (sender, answers) = std::sync::mpsc::channel();
/// let write = move |line: &str| sender.send(line.to_owned()).unwrap();
/// let mut session = Session::new(Engine::new()?, Platform::default(), write);
/// session.execute("position fen W:Wh6:Bg7,c5,d2");
/// session.execute("go depth 3");
/// assert_eq!(answers.try_iter().last().unwrap(), "bestmove h6:f8:b4:e1");
/// # Ok::<(), shashki::ResourceError>(())
/// ```
pub struct Session {
    conversation: Conversation,
    /// The move of a search that has ended, but waits for `stop` or a ponder hit.
    held: Option<Answer>,
}

impl Session {
    /// A session that gives each line of its answers to `write`, without a line end.
    pub fn new(engine: Engine, platform: Platform, mut write: impl FnMut(&str) + Send + 'static) -> Session {
        let out = Output::new(move |lines| lines.lines().for_each(&mut write));
        Session { conversation: Conversation::new(engine, platform, out, None), held: None }
    }

    /// The game that the next search will be of.
    pub fn variant(&self) -> Variant {
        self.conversation.host.engine.game().variant()
    }

    /// Acts on one line. Gives `false` if that was `quit`.
    pub fn execute(&mut self, line: &str) -> bool {
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            return true;
        }
        let urgency = self.conversation.urgency(line);
        match (&self.held, urgency) {
            (None, _) | (_, Urgency::Aside) => {}
            (Some(held), Urgency::PonderHit) => held.control.ponder_hit(),
            (Some(held), _) => held.control.stop(),
        }
        self.release();
        if matches!(urgency, Urgency::Aside | Urgency::Search | Urgency::InTurn)
            && let Some(job) = self.conversation.execute(line)
        {
            self.held = Some(job.run(&self.conversation.host.out));
            self.release();
        }
        urgency != Urgency::Quit
    }

    fn release(&mut self) {
        if let Some(answer) = self.held.take_if(|held| held.is_due()) {
            self.conversation.host.out.send(answer.line);
        }
    }
}
