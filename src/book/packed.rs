//! Books of version 2: a grown book in about 13 bytes a position, to be read where it lies.
//! `docs/books.md` describes the format.

use std::borrow::Cow;
use std::ops::Range;

use anyhow::{Context, Result};

use super::entry::{Entry, Rating};
use super::key::Key;
use super::value::Value;
use crate::rules::Variant;
use crate::tables::Wdl;

/// A key takes fewer than this many bytes from the one before.
pub(super) const SHARED: usize = 16;
/// At least one key in this many stands whole, so that a look-up can start there.
pub(super) const BLOCK: usize = 32;

pub(crate) struct Packed {
    pub variant: Variant,
    pub margin: u8,
    /// The search of a typical position.
    nodes: u64,
    /// The ratings that moves have, the commonest first.
    palette: Vec<Rating>,
    payload: Cow<'static, [u8]>,
    /// The runs of positions that start with a whole key.
    blocks: Vec<Range<usize>>,
}

/// Reads positions one after another.
struct Cursor<'a> {
    rest: &'a [u8],
    key: Vec<u8>,
}

impl<'a> Cursor<'a> {
    fn new(rest: &'a [u8]) -> Cursor<'a> {
        Cursor { rest, key: Vec::new() }
    }

    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }

    /// Each byte adds its value, and the first below 255 is the last.
    fn number(&mut self) -> Option<usize> {
        let full = self.rest.iter().position(|&byte| byte < u8::MAX)?;
        full.checked_mul(u8::MAX.into())?.checked_add(self.bytes(full + 1)?[full].into())
    }

    /// Moves on to the next key, and gives the number of bytes that it shares with the last.
    fn next_key(&mut self) -> Option<usize> {
        let lengths = self.number()?;
        let (own, shared) = (self.bytes(lengths / SHARED)?, lengths % SHARED);
        self.key.get(..shared)?;
        self.key.truncate(shared);
        self.key.extend(own);
        Some(shared)
    }

    /// Reads what follows a key, and gives the difficulty. `visit` gets each move's place in the palette.
    fn moves(&mut self, mut visit: impl FnMut(usize) -> Option<()>) -> Option<u8> {
        let difficulty = self.bytes(1)?[0];
        let count = self.number().filter(|&count| count > 0)?;
        (0..count).try_for_each(|_| visit(self.number()?))?;
        (difficulty <= Entry::MOST_DIFFICULTY).then_some(difficulty)
    }

    fn rating(&mut self) -> Option<Rating> {
        let value = Value::from_bytes(self.bytes(Value::BYTES)?.try_into().ok()?)?;
        Some(Rating { searched: value, value, natural: self.bytes(1)?[0] != 0 })
    }
}

impl Packed {
    pub fn read(payload: Cow<'static, [u8]>) -> Result<Packed> {
        let mut cursor = Cursor::new(&payload);
        let name =
            cursor.number().and_then(|length| cursor.bytes(length)).context("the book has no header")?;
        let variant = std::str::from_utf8(name)?.parse()?;
        let mut header = || {
            let (margin, nodes) =
                (cursor.bytes(1)?[0], u64::from_le_bytes(cursor.bytes(8)?.try_into().ok()?));
            let palette = (0..cursor.number()?).map(|_| cursor.rating()).collect::<Option<Vec<_>>>()?;
            Some((margin, nodes, palette))
        };
        let (margin, nodes, palette) = header().context("the book's header is malformed")?;
        let blocks =
            blocks(cursor, payload.len(), palette.len()).context("the book's positions are malformed")?;
        Ok(Packed { variant, margin, nodes, palette, payload, blocks })
    }

    fn cursor(&self, block: &Range<usize>) -> Cursor<'_> {
        Cursor::new(&self.payload[block.clone()])
    }

    fn entry(&self, cursor: &mut Cursor) -> Option<Entry> {
        let mut moves = Vec::new();
        let difficulty = cursor.moves(|place| self.palette.get(place).map(|&rating| moves.push(rating)))?;
        Some(Entry { nodes: self.nodes, least: Wdl::Loss, difficulty, moves })
    }

    pub fn get(&self, key: &[u8]) -> Option<Entry> {
        let starts_by_then = |block: &Range<usize>| {
            let mut cursor = self.cursor(block);
            cursor.next_key().is_some_and(|_| *cursor.key <= *key)
        };
        let mut cursor = self.cursor(self.blocks[..self.blocks.partition_point(starts_by_then)].last()?);
        while cursor.next_key().map(|_| *cursor.key != *key)? {
            cursor.moves(|_| Some(()))?;
        }
        self.entry(&mut cursor)
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub fn entries(&self) -> impl Iterator<Item = (Key, Entry)> {
        self.blocks.iter().map(|block| self.cursor(block)).flat_map(move |mut cursor| {
            std::iter::from_fn(move || {
                cursor.next_key()?;
                Some((cursor.key.as_slice().into(), self.entry(&mut cursor)?))
            })
        })
    }
}

/// Checks every position up to `end`, so that no look-up can fail or take long.
fn blocks(mut cursor: Cursor, end: usize, palette: usize) -> Option<Vec<Range<usize>>> {
    let (mut blocks, mut last_key, mut in_block) = (Vec::<Range<usize>>::new(), Vec::new(), 0);
    while !cursor.rest.is_empty() {
        let start = end - cursor.rest.len();
        if cursor.next_key()? == 0 {
            blocks.push(start..start);
            in_block = 0;
        }
        cursor.moves(|place| (place < palette).then_some(()))?;
        in_block += 1;
        blocks.last_mut().filter(|_| last_key < cursor.key && in_block <= BLOCK)?.end =
            end - cursor.rest.len();
        last_key.clone_from(&cursor.key);
    }
    Some(blocks)
}
