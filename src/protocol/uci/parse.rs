//! The arguments of UCI commands.

use std::num::IntErrorKind;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};

use crate::engine::{Request, Setting, options};
use crate::notation::quoted;
use crate::protocol::text::first_word;
use crate::rules::{Color, Position};
use crate::search::Clock;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Go<'a> {
    /// With the first word that was not understood, and so was skipped.
    Search(Request, Option<&'a str>),
    Perft(u8),
}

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
    match first_word(text).0 {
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

/// Nothing stops a bench, so its depth is limited to what takes seconds.
pub(super) fn bench_depth(text: &str) -> Result<u32> {
    let depth = text.parse().ok().filter(|depth| (1..=22).contains(depth));
    depth.ok_or_else(|| anyhow!("bench takes a depth from 1 to 22, not {}", quoted(text)))
}

pub(super) fn go<'a>(text: &'a str, position: &Position) -> Result<Go<'a>> {
    let mut words = text.split_whitespace().peekable();
    let (mut request, mut ignored) = (Request::default(), None);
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
                while let Some(text) = words.next_if(|word| looks_like_move(word, position)) {
                    let mv = position.parse_move(text)?;
                    if !limits.only.contains(&mv) {
                        limits.only.push(mv);
                    }
                }
                ensure!(!limits.only.is_empty(), "searchmoves needs a move");
            }
            "perft" => return perft(count(word, words.next())?),
            _ => ignored = ignored.or(Some(word)),
        }
    }
    let side = position.side();
    let clock = |remaining| Clock { remaining, increment: increments[side as usize], moves_to_go };
    request.limits.clock = times[side as usize].map(clock);
    let wanted = if side == Color::White { "wtime" } else { "btime" };
    let lacks_clock = times[!side as usize].is_some() && !request.limits.is_bounded() && !request.infinite;
    ensure!(!lacks_clock, "{side} is to move, but go has no {wanted}");
    Ok(Go::Search(request, ignored))
}

/// A mistyped move is refused; a word without a digit that names no move ends the list.
fn looks_like_move(word: &str, position: &Position) -> bool {
    word.contains(|letter: char| letter.is_ascii_digit()) || position.parse_move(word).is_ok()
}

fn perft(depth: u64) -> Result<Go<'static>> {
    let limit = Position::MAX_PERFT_DEPTH;
    ensure!(depth <= limit.into(), "perft takes a depth of at most {limit}");
    Ok(Go::Perft(depth as u8))
}
