//! A certificate as bytes. `docs/proofs.md` describes the format.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::statement::{Claim, Statement};
use crate::rules::{Color, DrawRules, Position, Rules, Variant};
use crate::support::files::Kind;
use crate::support::format::{self, FileError, Format};

const FORMAT: Format = Format { name: "certificate", magic: *b"SHASHPRF", version: 1 };
const MAX_BYTES: u64 = 4 << 30;
/// Two sides on two boards.
const MAX_CLAIMS: u8 = 4;
/// A half-byte that adds this much, and leaves the rest of the number to the next.
const MORE: u8 = 15;

pub(crate) struct Certificate {
    pub statement: Statement,
    /// The most pieces of the tables that its lines end in.
    pub reach: u32,
    /// The same for the havens on those tables, or 0.
    pub haven_pieces: u32,
    /// For each claim.
    pub(super) choices: Vec<Choices>,
}

/// The claimant's moves in the order in which the checker asks for them, about half a byte each.
#[derive(Default)]
pub(super) struct Choices {
    bytes: Vec<u8>,
    halves: u64,
}

impl Choices {
    pub fn push(&mut self, choice: Option<usize>) {
        let (number, more) = (choice.map_or(0, |place| place + 1), usize::from(MORE));
        for half in std::iter::repeat_n(MORE, number / more).chain([(number % more) as u8]) {
            match self.bytes.last_mut() {
                Some(last) if self.halves % 2 == 1 => *last |= half << 4,
                _ => self.bytes.push(half),
            }
            self.halves += 1;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Option<usize>> {
        let mut halves = (0..self.halves).map(|nth| self.bytes[(nth / 2) as usize] >> (nth % 2 * 4) & 15);
        std::iter::from_fn(move || {
            let mut number = 0usize;
            loop {
                let half = halves.next()?;
                number = number.saturating_add(half.into());
                if half != MORE {
                    return Some(number.checked_sub(1));
                }
            }
        })
    }
}

impl Certificate {
    pub const KIND: Kind = Kind { name: FORMAT.name, starts: &["SHASHPRF"] };

    pub fn to_bytes(&self) -> Vec<u8> {
        let Statement { position, rules, lead, claims } = &self.statement;
        let mut bytes = Vec::new();
        for text in [position.variant().to_string(), position.to_string()] {
            bytes.extend((text.len() as u16).to_le_bytes());
            bytes.extend(text.bytes());
        }
        let ground = (self.haven_pieces << 4 | self.reach) as u8;
        bytes.extend([u8::from(rules.last_piece_loses), *lead as u8, ground, claims.len() as u8]);
        for (claim, choices) in claims.iter().zip(&self.choices) {
            bytes.extend([claim.board as u8, u8::from(claim.side == Color::Black), u8::from(claim.wins)]);
            bytes.extend(choices.halves.to_le_bytes());
            bytes.extend(&choices.bytes);
        }
        FORMAT.seal(&bytes)
    }

    pub fn load(path: &Path) -> Result<Certificate, FileError> {
        format::load(path, MAX_BYTES, Certificate::from_bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Certificate> {
        let mut reader = Reader(FORMAT.open(bytes)?);
        let variant: Variant = reader.text()?.parse()?;
        let position = Position::from_fen(variant, reader.text()?)?;
        let rules = Rules { draws: DrawRules::Repetition, last_piece_loses: reader.flag()? };
        let [lead, ground, count] = reader.array()?;
        let boards_over = variant.lanes() - position.boards().count();
        ensure!(
            usize::from((lead as i8).unsigned_abs()) <= boards_over,
            "it counts a board that is not over"
        );
        ensure!(count <= MAX_CLAIMS, "it has more than {MAX_CLAIMS} claims");
        let (claims, choices) = (0..count).map(|_| reader.claim()).collect::<Result<_>>()?;
        ensure!(reader.0.is_empty(), "it goes on after its last claim");
        let statement = Statement { position, rules, lead: lead as i8, claims };
        Ok(Certificate {
            statement,
            reach: (ground & 15).into(),
            haven_pieces: (ground >> 4).into(),
            choices,
        })
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: u64) -> Result<&'a [u8]> {
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        self.0.split_off(..count).context("it ends too early")
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.bytes(N as u64)?.try_into()?)
    }

    fn flag(&mut self) -> Result<bool> {
        let [flag] = self.array()?;
        ensure!(flag <= 1, "it has {flag} where only 0 or 1 may stand");
        Ok(flag == 1)
    }

    fn text(&mut self) -> Result<&'a str> {
        let length = u16::from_le_bytes(self.array()?);
        Ok(str::from_utf8(self.bytes(length.into())?)?)
    }

    fn claim(&mut self) -> Result<(Claim, Choices)> {
        let board = self.flag()?.into();
        let side = if self.flag()? { Color::Black } else { Color::White };
        let (wins, halves) = (self.flag()?, u64::from_le_bytes(self.array()?));
        Ok((Claim { board, side, wins }, Choices { bytes: self.bytes(halves.div_ceil(2))?.into(), halves }))
    }
}
