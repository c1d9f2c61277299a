//! Writes a grown book as a packed one.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;

use super::entry::Rating;
use super::format::{FORMAT, sealed};
use super::packed::{BLOCK, SHARED};
use super::store::Reader;
use super::value::{Bounds, Value};
use crate::tables::Wdl;

/// The binary digits that a score keeps.
const DIGITS: u32 = 4;

/// Ratings that are alike in all of this share a place in the palette.
type Class = (i16, Option<Wdl>, bool, bool, bool);

fn rounded(value: Value) -> Value {
    if value.is_proved() {
        // The length of a win is dropped too.
        return Value::LEVEL.within(value.bounds);
    }
    let size = value.score.abs().min(5000);
    let step = 1 << (i16::BITS - size.leading_zeros()).saturating_sub(DIGITS);
    let mut value = value;
    value.score = value.score.signum() * ((size + step / 2) / step * step);
    value.bounds = Bounds::OPEN;
    value
}

fn class(rating: &Rating) -> Class {
    let value = rounded(rating.value);
    (value.score, value.verdict(), value.holds(), value.is_proved(), rating.natural)
}

fn put_number(bytes: &mut Vec<u8>, number: usize) {
    let full = usize::from(u8::MAX);
    bytes.extend(std::iter::repeat_n(u8::MAX, number / full).chain([(number % full) as u8]));
}

/// The file, and the number of positions in it.
pub(crate) fn pack(book: &Reader) -> Result<(Vec<u8>, usize)> {
    let snapshot = book.snapshot()?;
    // For each class, its count and the value that stands for it.
    let (mut classes, mut searches) = (BTreeMap::<Class, (u64, Value)>::new(), Vec::new());
    snapshot.for_each(|_, entry| {
        searches.push(entry.nodes);
        for rating in &entry.moves {
            let value = rounded(rating.value);
            let (count, kept) = classes.entry(class(rating)).or_insert((0, value));
            // The chances of one score differ with the pieces left, so the least decided are kept.
            (*count, *kept) = (*count + 1, std::cmp::min_by_key(*kept, value, |it| it.rank().0.abs()));
        }
        Ok(())
    })?;
    let mut palette: Vec<_> = classes.into_iter().collect();
    palette.sort_by_key(|&(_, (count, _))| Reverse(count));
    searches.sort_unstable();

    let (name, mut bytes) = (book.about.variant.name(), Vec::new());
    put_number(&mut bytes, name.len());
    bytes.extend(name.bytes().chain([book.about.margin]));
    bytes.extend(searches.get(searches.len() / 2).unwrap_or(&0).to_le_bytes());
    put_number(&mut bytes, palette.len());
    for ((.., natural), (_, value)) in &palette {
        bytes.extend(value.to_bytes().into_iter().chain([u8::from(*natural)]));
    }
    let places: BTreeMap<Class, usize> = palette.iter().map(|&(class, _)| class).zip(0..).collect();
    let (mut last, mut count) = (Vec::new(), 0);
    snapshot.for_each(|key, entry| {
        let most = if count % BLOCK == 0 { 0 } else { SHARED - 1 };
        let shared = key.iter().zip(&last).take(most).take_while(|(a, b)| a == b).count();
        put_number(&mut bytes, (key.len() - shared) * SHARED + shared);
        bytes.extend(key[shared..].iter().chain([&entry.difficulty]));
        put_number(&mut bytes, entry.moves.len());
        entry.moves.iter().for_each(|rating| put_number(&mut bytes, places[&class(rating)]));
        (last, count) = (key.to_vec(), count + 1);
        Ok(())
    })?;
    Ok((sealed(FORMAT, &bytes)?, count))
}
