//! The arguments of UCI commands.

use std::num::IntErrorKind;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};

use crate::engine::{Request, Setting, options};
use crate::notation::quoted;
use crate::protocol::first_word;
use crate::rules::{Color, Position};
use crate::search::Clock;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Go {
    Search(Request),
    Perft(u8),
}

const GO_WORDS: [&str; 13] = [
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "movetime",
    "mate",
    "infinite",
    "ponder",
    "searchmoves",
    "perft",
];

/// The text before and after the first `keyword` that stands as a word of its own.
fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (word, after) = first_word(rest);
        if word == keyword {
            return (text[..text.trim_end().len() - rest.trim_end().len()].trim(), after);
        }
        rest = after;
    }
    (text.trim(), "")
}

pub(super) fn switch(text: &str) -> Result<bool> {
    match text {
        "on" => Ok(true),
        "off" => Ok(false),
        _ => bail!("debug takes on or off, not {}", quoted(text)),
    }
}

pub(super) fn setting(text: &str) -> Result<Setting, String> {
    let ("name", rest) = first_word(text) else { return Err("write setoption name NAME value VALUE".into()) };
    let (name, value) = split_at_word(rest, "value");
    let (name, kind) = options::find(name).ok_or_else(|| format!("there is no option {}", quoted(name)))?;
    kind.read(name, value)
}

/// The FEN, or `startpos`, and the moves.
pub(super) fn position(text: &str) -> Result<(&str, &str)> {
    let (start, moves) = split_at_word(text, "moves");
    match first_word(start) {
        ("startpos", "") => Ok((start, moves)),
        ("fen", fen) => Ok((fen, moves)),
        _ => bail!("write position startpos|fen FEN [moves …], not {}", quoted(text)),
    }
}

/// A number too large to hold is as good as the largest.
fn number(keyword: &str, word: Option<&str>) -> Result<i64> {
    let word = word.ok_or_else(|| anyhow!("{keyword} needs a number"))?;
    word.parse().or_else(|error: std::num::ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow => Ok(i64::MAX),
        IntErrorKind::NegOverflow => Ok(i64::MIN),
        _ => bail!("{keyword} takes a whole number, not {}", quoted(word)),
    })
}

fn count(keyword: &str, word: Option<&str>) -> Result<u64> {
    u64::try_from(number(keyword, word)?).map_err(|_| anyhow!("{keyword} cannot be negative"))
}

fn small_count(keyword: &str, word: Option<&str>) -> Result<u32> {
    Ok(u32::try_from(count(keyword, word)?).unwrap_or(u32::MAX))
}

/// A time of zero or less is no time.
fn millis(keyword: &str, word: Option<&str>) -> Result<Duration> {
    Ok(Duration::from_millis(number(keyword, word)?.max(0) as u64))
}

pub(super) fn go(text: &str, position: &Position) -> Result<Go> {
    let mut words = text.split_whitespace().peekable();
    let mut request = Request::default();
    let (mut times, mut increments, mut moves_to_go) = ([None; 2], [Duration::ZERO; 2], None);
    while let Some(word) = words.next() {
        let limits = &mut request.limits;
        match word {
            "wtime" | "btime" => times[usize::from(word == "btime")] = Some(millis(word, words.next())?),
            "winc" | "binc" => increments[usize::from(word == "binc")] = millis(word, words.next())?,
            "movestogo" => moves_to_go = Some(small_count(word, words.next())?).filter(|&moves| moves > 0),
            "depth" => limits.depth = Some(small_count(word, words.next())?),
            "nodes" => limits.nodes = Some(count(word, words.next())?),
            "mate" => limits.mate = Some(small_count(word, words.next())?),
            "movetime" => limits.move_time = Some(millis(word, words.next())?),
            "infinite" => request.infinite = true,
            "ponder" => request.ponder = true,
            "searchmoves" => {
                while let Some(text) = words.next_if(|word| !GO_WORDS.contains(word)) {
                    let mv = position.parse_move(text)?;
                    if !limits.only.contains(&mv) {
                        limits.only.push(mv);
                    }
                }
                ensure!(!limits.only.is_empty(), "searchmoves needs a move");
            }
            "perft" => return perft(count(word, words.next())?, words.next()),
            _ => bail!("go does not take {}", quoted(word)),
        }
    }
    let side = position.side();
    let clock = |remaining| Clock { remaining, increment: increments[side as usize], moves_to_go };
    request.limits.clock = times[side as usize].map(clock);
    let wanted = if side == Color::White { "wtime" } else { "btime" };
    let lacks_clock = times[!side as usize].is_some() && !request.limits.is_bounded() && !request.infinite;
    ensure!(!lacks_clock, "{side} is to move, but go has no {wanted}");
    Ok(Go::Search(request))
}

fn perft(depth: u64, extra: Option<&str>) -> Result<Go> {
    let limit = Position::MAX_PERFT_DEPTH;
    ensure!(depth <= limit.into() && extra.is_none(), "perft takes one depth, of at most {limit}");
    Ok(Go::Perft(depth as u8))
}
