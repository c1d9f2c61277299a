//! The training data format: whole games, at four bytes a position.
//!
//! The payload is the variant's name and the run's settings, each a line of text, and then the
//! games. A game is its length in plies (16 bits), White's points (8 bits, 0 to 2), and for each
//! ply from the start position a move (16 bits) and a score (16 bits, signed).

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::rules::{Board, BoardMove, Move, Position, Variant, movegen, with_board};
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
    pub fn new(position: &Position, mv: &Move, random: bool, score: Option<i32>) -> Option<Ply> {
        with_board!(position.single_board()?, board => {
            Ply::among(&movegen::legal_moves(board), movegen::move_of(board, mv.route()), random, score)
        })
    }

    fn among<M: BoardMove>(legal: &[M], mv: M, random: bool, score: Option<i32>) -> Option<Ply> {
        let twin = twins(legal, mv.from(), mv.to()).take(8).position(|other| other == mv)? as u32;
        Some(Ply {
            mv: (mv.from() | mv.to() << 6 | twin << 12) as u16 | if random { Ply::RANDOM } else { 0 },
            score: score.map_or(Ply::UNSCORED, |score| score as i16),
        })
    }

    fn find_move<B: Board>(self, legal: &[B::Move]) -> Option<B::Move> {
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

impl Record {
    /// The position before each ply, or nothing if the rules forbid any of it.
    pub fn replay<B: Board>(&self) -> Option<Vec<B>> {
        let (mut board, mut legal) = (B::start(), Vec::new());
        let step = |ply: &Ply| {
            legal.clear();
            movegen::generate(&board, &mut legal);
            let next = board.play(ply.find_move::<B>(&legal)?);
            Some(std::mem::replace(&mut board, next))
        };
        self.plies.iter().map(step).collect()
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend((self.plies.len() as u16).to_le_bytes());
        bytes.push(self.white_points);
        bytes.extend(
            self.plies.iter().flat_map(|ply| [ply.mv.to_le_bytes(), ply.score.to_le_bytes()]).flatten(),
        );
    }

    /// Takes a game off the front of `rest`.
    fn read(rest: &mut &[u8]) -> Option<Record> {
        let [low, high, white_points] = take(rest).filter(|&[_, _, points]| points <= 2)?;
        let ply =
            |_| Some(Ply { mv: u16::from_le_bytes(take(rest)?), score: i16::from_le_bytes(take(rest)?) });
        let plies = (0..u16::from_le_bytes([low, high])).map(ply).collect::<Option<_>>()?;
        Some(Record { plies, white_points })
    }
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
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
        self.games.iter().for_each(|game| game.write(&mut bytes));
        FORMAT.seal(&bytes)
    }

    pub fn load(path: &Path) -> Result<Chunk> {
        Ok(load(path, MAX_FILE_SIZE, Chunk::from_bytes)?)
    }

    /// The games that a run has saved at `path`, which must be the same run.
    pub fn resume(path: &Path, variant: Variant, settings: &str) -> Result<Chunk> {
        if !path.exists() {
            return Ok(Chunk { variant, settings: settings.to_owned(), games: Vec::new() });
        }
        let chunk = Chunk::load(path)?;
        ensure!(
            chunk.settings == settings,
            "{} was played with {:?}, not {settings:?}; choose another folder or seed",
            path.display(),
            chunk.settings
        );
        Ok(chunk)
    }

    fn from_bytes(bytes: &[u8]) -> Result<Chunk> {
        let mut parts = FORMAT.open(bytes)?.splitn(3, |&byte| byte == b'\n');
        let (Some(variant), Some(settings), Some(mut rest)) = (parts.next(), parts.next(), parts.next())
        else {
            bail!("the header is incomplete");
        };
        let mut games = Vec::new();
        while !rest.is_empty() {
            games.push(
                Record::read(&mut rest).with_context(|| format!("game {} is malformed", games.len() + 1))?,
            );
        }
        let text = String::from_utf8_lossy;
        Ok(Chunk { variant: text(variant).parse()?, settings: text(settings).into_owned(), games })
    }
}
