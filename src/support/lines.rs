//! Reading lines from a source that may never end one.

use std::io::{self, BufRead, Read};

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Line {
    /// Without its line end.
    Bytes(Vec<u8>),
    /// The line passed the limit. Its first bytes are here; the rest is still unread.
    TooLong(Vec<u8>),
}

/// The next line of at most `limit` bytes, or `None` at the end of input.
pub(crate) fn read_line(input: &mut impl BufRead, limit: usize) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    if input.take(limit as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    if bytes.pop_if(|last| *last == b'\n').is_none() && bytes.len() > limit {
        return Ok(Some(Line::TooLong(bytes)));
    }
    bytes.pop_if(|last| *last == b'\r');
    Ok(Some(Line::Bytes(bytes)))
}
