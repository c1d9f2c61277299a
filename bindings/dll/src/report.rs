//! What the engine says of its best line.

use shashki::{Move, Position};

/// For the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// A man is about 100.
    Hundredths(i32),
    /// A win with the Nth move, or if negative a loss after that many.
    Mate(i16),
    /// A result that the tables know without its length.
    Known { wins: bool },
}

/// Scores beyond this come from the tables.
const KNOWN: u32 = 5000;

#[derive(Clone, Debug)]
pub struct Report {
    pub score: Score,
    pub depth: i32,
    pub kilonodes_per_second: i32,
    pub line: Vec<Move>,
}

impl Report {
    /// Reads an `info` line that has a score for the best move.
    pub fn read(line: &str, root: &Position) -> Option<Report> {
        let fields = line.strip_prefix("info ").filter(|fields| !fields.starts_with("string"))?;
        let after = |name| fields.split_whitespace().skip_while(move |&word| word != name).skip(1);
        let number = |name| after(name).next()?.parse::<i32>().ok();
        if number("multipv").is_some_and(|rank| rank > 1) {
            return None;
        }
        let score = match number("cp") {
            Some(score) if score.unsigned_abs() > KNOWN => Score::Known { wins: score > 0 },
            Some(score) => Score::Hundredths(score),
            None => Score::Mate(number("mate")?.try_into().ok()?),
        };
        let line = after("pv").scan(*root, |position, text| {
            let mv = position.parse_move(text).ok()?;
            *position = position.try_play(&mv)?;
            Some(mv)
        });
        Some(Report {
            score,
            depth: number("depth").unwrap_or(0),
            kilonodes_per_second: number("nps").unwrap_or(0) / 1000,
            line: line.collect(),
        })
    }
}
