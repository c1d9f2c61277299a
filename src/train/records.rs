//! The training data format: whole games, at four bytes a position.
//!
//! The payload is the variant's name and the run's settings, each a line of text, and then the
//! games. A game is its length in plies (16 bits), White's points (8 bits, 0 to 2), and for each
//! ply from the start position a move (16 bits) and a score (16 bits, signed).

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::rules::{Board, BoardMove, Variant};
use crate::support::format::{Format, load};

const FORMAT: Format = Format { name: "file of training games", magic: *b"SHASHGAM", version: 1 };
const MAX_FILE_SIZE: u64 = 64 << 20;
pub(super) const EXTENSION: &str = "games";

/// A position's score for the side to move, and the move then played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ply {
    /// From the low end: the start and end bits (6 each), which of the moves with those ends it is
    /// in the generator's order (3), and whether it was picked at random (1).
    mv: u16,
    score: i16,
}

impl Ply {
    const UNSCORED: i16 = i16::MIN;
    const RANDOM: u16 = 1 << 15;

    /// `None` for the ninth move with the same ends, which the format cannot name.
    pub fn new<M: BoardMove>(legal: &[M], mv: M, random: bool, score: Option<i32>) -> Option<Ply> {
        let twin = twins(legal, mv.from(), mv.to()).take(8).position(|other| other == mv)? as u32;
        Some(Ply {
            mv: (mv.from() | mv.to() << 6 | twin << 12) as u16 | if random { Ply::RANDOM } else { 0 },
            score: score.map_or(Ply::UNSCORED, |score| score as i16),
        })
    }

    pub fn find_move<B: Board>(self, legal: &[B::Move]) -> Option<B::Move> {
        let code = u32::from(self.mv);
        twins(legal, code & 63, code >> 6 & 63).nth(code as usize >> 12 & 7)
    }

    /// Whether the move was not the search's, so that what follows says nothing of this position.
    pub fn is_random(self) -> bool {
        self.mv & Ply::RANDOM != 0
    }

    pub fn score(self) -> Option<i32> {
        (self.score != Ply::UNSCORED).then_some(self.score.into())
    }
}

fn twins<M: BoardMove>(legal: &[M], from: u32, to: u32) -> impl Iterator<Item = M> {
    legal.iter().copied().filter(move |mv| mv.from() == from && mv.to() == to)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Record {
    pub plies: Vec<Ply>,
    pub white_points: u8,
}

/// The contents of one file.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Chunk {
    pub variant: Variant,
    /// How the games were made, so that a resumed run can tell that it is the same one.
    pub settings: String,
    pub games: Vec<Record>,
}

impl Chunk {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = format!("{}\n{}\n", self.variant, self.settings).into_bytes();
        for game in &self.games {
            bytes.extend((game.plies.len() as u16).to_le_bytes());
            bytes.push(game.white_points);
            bytes.extend(
                game.plies.iter().flat_map(|ply| [ply.mv.to_le_bytes(), ply.score.to_le_bytes()]).flatten(),
            );
        }
        FORMAT.seal(&bytes)
    }

    pub fn load(path: &Path) -> Result<Chunk> {
        Ok(load(path, MAX_FILE_SIZE, Chunk::from_bytes)?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Chunk> {
        let mut parts = FORMAT.open(bytes)?.splitn(3, |&byte| byte == b'\n');
        let (Some(variant), Some(settings), Some(mut rest)) = (parts.next(), parts.next(), parts.next())
        else {
            bail!("the header is incomplete");
        };
        let mut games = Vec::new();
        while let Some((&[low, high, white_points], body)) = rest.split_first_chunk() {
            let size = 4 * usize::from(u16::from_le_bytes([low, high]));
            let Some((plies, after)) = body.split_at_checked(size).filter(|_| white_points <= 2) else {
                break;
            };
            let ply = |&[a, b, c, d]: &[u8; 4]| Ply {
                mv: u16::from_le_bytes([a, b]),
                score: i16::from_le_bytes([c, d]),
            };
            games.push(Record { plies: plies.as_chunks().0.iter().map(ply).collect(), white_points });
            rest = after;
        }
        ensure!(rest.is_empty(), "game {} is malformed", games.len() + 1);
        let text = String::from_utf8_lossy;
        Ok(Chunk { variant: text(variant).parse()?, settings: text(settings).into_owned(), games })
    }
}
