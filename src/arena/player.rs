//! One entrant of a match, as `--engine` describes it.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::clock::TimeControl;
use super::command_line;
use super::contents::Contents;
use super::dialect::Protocol;
use super::settings::Setting;

const KEYS: &str =
    "cmd, name, dir, proto, ponder, tc, st, movetime, depth, nodes, timemargin, timeout, stderr, option.NAME";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// An engine given a fixed time uses all of it, so its answer always comes a little later.
const FIXED_TIME_MARGIN: Duration = Duration::from_millis(100);

#[derive(Clone, Debug, Default)]
pub(crate) struct Player {
    /// Empty until the engine has given its own, unless the user chose one.
    pub name: String,
    /// The program and its arguments.
    pub(super) command: Vec<String>,
    pub(super) dir: Option<PathBuf>,
    pub stderr: Option<PathBuf>,
    pub(super) protocol: Protocol,
    pub(super) ponders: bool,
    pub(super) options: Vec<(String, String)>,
    pub(super) control: Option<TimeControl>,
    pub(super) move_time: Option<Duration>,
    pub(super) depth: Option<u32>,
    pub(super) nodes: Option<u64>,
    /// Empty until the engine has been introduced.
    pub(super) contents: Contents,
    margin: Option<Duration>,
    timeout: Option<Duration>,
}

impl Player {
    /// Reads the words of `--each`, then the engine's own, which prevail.
    pub fn read(shared: &[String], own: &[String]) -> Result<Player, String> {
        let mut player = Player::default();
        shared.iter().try_for_each(|word| player.set(word))?;
        // An engine with a limit of its own is not also held to the others' limit.
        if own.iter().any(|word| Setting::read(word).is_ok_and(is_limit)) {
            (player.control, player.move_time, player.depth, player.nodes) = (None, None, None, None);
        }
        own.iter().try_for_each(|word| player.set(word))?;
        let command = shared.iter().chain(own).rev().find_map(|word| word.strip_prefix("cmd="));
        player.command = command_line::words(command.unwrap_or_default(), player.dir.as_deref())?;
        let has_quote = |(name, value): &(String, String)| name.contains('"') || value.contains('"');
        if player.protocol == Protocol::Hub && player.options.iter().any(has_quote) {
            return Err("Hub cannot send an option that holds a double quote".into());
        }
        if player.command.is_empty() {
            return Err("cmd=PROGRAM is missing".into());
        }
        match (player.control, player.move_time, player.depth, player.nodes) {
            (None, None, None, None) => {
                Err("a limit is missing: give a finite tc, or st, movetime, depth or nodes".into())
            }
            (Some(_), Some(_), ..) => Err("tc cannot go with st or movetime".into()),
            _ => Ok(player),
        }
    }

    fn set(&mut self, word: &str) -> Result<(), String> {
        let setting @ Setting { key, value } =
            Setting::read(if word == "ponder" { "ponder=true" } else { word })?;
        match key {
            // It is read last, since it depends on `dir`.
            "cmd" => {}
            "proto" => self.protocol = Protocol::named(value).ok_or_else(|| setting.must_be("uci or hub"))?,
            "ponder" => self.ponders = setting.switch()?,
            "name" => self.name = value.into(),
            "dir" => self.dir = Some(value.into()),
            "stderr" => self.stderr = Some(value.into()),
            "tc" if is_endless(value) => self.control = None,
            "tc" => {
                let wrong = || {
                    setting
                        .must_be("inf, or [MOVES/][MINUTES:]SECONDS[+SECONDS] with some time, as in 10+0.1")
                };
                self.control = Some(TimeControl::read(value).ok_or_else(wrong)?);
            }
            "st" => self.move_time = Some(setting.seconds()?),
            "movetime" => self.move_time = Some(Duration::from_millis(setting.number(1..=1_000_000_000)?)),
            "depth" => self.depth = Some(setting.number(1..=1000)?),
            "nodes" => self.nodes = Some(setting.number(1..=u64::MAX)?),
            "timemargin" => self.margin = Some(Duration::from_millis(setting.number(0..=1_000_000_000)?)),
            "timeout" => self.timeout = Some(setting.seconds()?),
            _ => match key.strip_prefix("option.").filter(|name| !name.is_empty()) {
                Some(name) => self.set_option(name, value)?,
                None => return Err(setting.unknown(KEYS)),
            },
        }
        Ok(())
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), String> {
        if [name, value].iter().any(|text| text.contains(['\n', '\r'])) {
            return Err("an option cannot hold a line end".into());
        }
        let flags = [
            ("UCI_Variant", "--variant"),
            ("DrawRules", "--draw-rules"),
            ("LastPieceLoses", "--last-piece-loses"),
        ];
        if let Some((option, flag)) = flags.iter().find(|(option, _)| option.eq_ignore_ascii_case(name)) {
            return Err(format!("use {flag} instead of option.{option}, so that the referee knows too"));
        }
        self.options.retain(|(old, _)| !old.eq_ignore_ascii_case(name));
        self.options.push((name.into(), value.into()));
        Ok(())
    }

    /// How far the engine may overstep its time without losing.
    pub(super) fn margin(&self) -> Duration {
        self.margin.unwrap_or(if self.move_time.is_some() { FIXED_TIME_MARGIN } else { Duration::ZERO })
    }

    /// The longest wait for an answer that no clock limits.
    pub(super) fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    /// The files that the engine may read: any word of its command, and any option's value.
    pub fn files_named(&self) -> impl Iterator<Item = PathBuf> {
        let words = self.command.iter().chain(self.options.iter().map(|(_, value)| value));
        words.filter(|word| *word != "-").map(|word| self.dir.clone().unwrap_or_default().join(word))
    }

    /// Whether its games from one opening can differ: by time, by threads, or by chance.
    pub(super) fn may_vary(&self) -> bool {
        let varies = |(name, value): &(String, String)| match &*name.to_lowercase().replace(' ', "") {
            "threads" => value != "1",
            "ownbook" | "book" => !value.eq_ignore_ascii_case("false"),
            name => name.starts_with("skill"),
        };
        self.control.is_some() || self.move_time.is_some() || self.ponders || self.options.iter().any(varies)
    }

    /// All that bears on the engine's results.
    pub(super) fn identity(&self) -> Value {
        let mut identity = json!({
            "name": self.name,
            "cmd": self.command,
            "dir": self.dir.as_ref().map(|dir| dir.to_string_lossy()),
            "options": self.options,
            "tc": self.control.map(|control| control.to_string()),
            "movetime": self.move_time.map(|time| time.as_millis() as u64),
            "depth": self.depth,
            "nodes": self.nodes,
            "timemargin": self.margin().as_millis() as u64,
            "contents": self.contents.identity(),
        });
        // Their defaults are left out, as in the state files from before these keys.
        if self.protocol == Protocol::Hub {
            identity["proto"] = "hub".into();
        }
        if self.ponders {
            identity["ponder"] = true.into();
        }
        identity
    }
}

fn is_limit(Setting { key, value }: Setting) -> bool {
    ["st", "movetime", "depth", "nodes"].contains(&key) || key == "tc" && !is_endless(value)
}

fn is_endless(control: &str) -> bool {
    ["inf", "infinite"].iter().any(|word| word.eq_ignore_ascii_case(control))
}
