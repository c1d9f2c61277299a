//! The UCI dialect.

mod parse;
mod write;

use anyhow::{Result, anyhow, bail, ensure};

use super::session::{Host, Interpreter, Urgency};
use super::{board_state, first_word};
use crate::engine::Setting;
use crate::notation::{diagram, quoted};
use crate::rules::Position;
use parse::Go;

#[derive(Default)]
pub(super) struct Uci {
    /// The front end and the engine disagree on the position, so no move may be given.
    position_refused: bool,
    debug: bool,
}

impl Interpreter for Uci {
    fn urgency(&self, command: &str) -> Urgency {
        match command {
            "stop" => Urgency::Stop,
            "ponderhit" => Urgency::PonderHit,
            "quit" => Urgency::Quit,
            "go" => Urgency::Search,
            "position" | "setoption" | "ucinewgame" => Urgency::InTurn,
            _ => Urgency::Aside,
        }
    }

    fn execute(&mut self, line: &str, host: &mut Host) {
        let (command, rest) = first_word(line);
        if let Err(error) = self.run(command, rest, host) {
            let counts_only = first_word(rest).0 == "perft";
            self.refuse(
                if counts_only && command == "go" { "" } else { command },
                &format!("{error:#}"),
                host,
            );
        }
    }

    fn refuse(&mut self, command: &str, cause: &str, host: &mut Host) {
        host.out.send(write::error(cause));
        match command {
            "position" => self.position_refused = true,
            // The front end is waiting for a move.
            "go" => host.out.send(write::NO_MOVE),
            _ => {}
        }
    }

    fn quits_at_end_of_input(&self) -> bool {
        false
    }
}

impl Uci {
    fn run(&mut self, command: &str, rest: &str, host: &mut Host) -> Result<()> {
        match command {
            "uci" => host.out.send(write::greeting()),
            "isready" => host.out.send("readyok"),
            "debug" => self.debug = parse::switch(rest)?,
            "setoption" => self.set_option(rest, host)?,
            "ucinewgame" => host.engine.new_game(),
            "position" => self.set_position(rest, host)?,
            "go" => self.go(rest, host)?,
            "d" => {
                let position = host.engine.game().position();
                host.out.send(format!("{}\nFen: {position}", diagram(position)));
            }
            "state" => {
                self.check_position()?;
                let tables = host.engine.tables().map(AsRef::as_ref);
                host.out.send(format!("state {}", board_state::describe(host.engine.game(), tables)));
            }
            _ => bail!("unknown command {}; protocol.md lists them", quoted(command)),
        }
        Ok(())
    }

    fn check_position(&self) -> Result<()> {
        ensure!(!self.position_refused, "the last position was refused; send a valid one");
        Ok(())
    }

    fn set_option(&mut self, rest: &str, host: &mut Host) -> Result<()> {
        let setting = parse::setting(rest).map_err(|cause| anyhow!(cause))?;
        self.position_refused &= !matches!(setting, Setting::Variant(_));
        host.engine.set(setting)?.iter().for_each(|fault| host.out.send(write::error(fault)));
        Ok(())
    }

    fn set_position(&mut self, rest: &str, host: &mut Host) -> Result<()> {
        let (fen, moves) = parse::position(rest)?;
        let start = Position::from_fen(host.engine.game().variant(), fen)?;
        host.engine.set_position(start, moves.split_whitespace(), |game, text| {
            Ok(game.play_text(text).map(drop)?)
        })?;
        self.position_refused = false;
        Ok(())
    }

    fn go(&self, rest: &str, host: &mut Host) -> Result<()> {
        self.check_position()?;
        let position = *host.engine.game().position();
        let show_chances = host.engine.show_chances;
        let describe = move |event: &_| write::event(event, show_chances);
        match parse::go(rest, &position)? {
            Go::Perft(depth) => host.start_perft(depth, describe),
            Go::Search(request) => {
                if self.debug {
                    host.out.send(format!("info string searching {position}"));
                }
                host.start_search(request, describe);
            }
        }
        Ok(())
    }
}
