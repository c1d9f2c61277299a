//! Lines of text from files as editors save them: any encoding and any line ends.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::encoding::{Encoding, Guesser, unmarked_utf16};

/// In bytes.
pub(super) const MAX_LINE: usize = 4 << 20;

/// Bytes in which a line end is one byte.
enum Source<R> {
    AsSaved(BufReader<R>),
    FromUtf16(BufReader<DecodeReaderBytes<BufReader<R>, Vec<u8>>>),
}

impl<R: Read> Source<R> {
    fn reader(&mut self) -> &mut dyn BufRead {
        match self {
            Source::AsSaved(reader) => reader,
            Source::FromUtf16(reader) => reader,
        }
    }

    fn buffered(&self) -> &[u8] {
        match self {
            Source::AsSaved(reader) => reader.buffer(),
            Source::FromUtf16(reader) => reader.buffer(),
        }
    }
}

/// Reads lines in memory that does not grow with the input, and never waits for a later line.
///
/// Whether text is UTF-8 is decided line by line, as collections are often joined from several files.
pub(super) struct TextLines<R> {
    source: Source<R>,
    named: Option<&'static encoding_rs::Encoding>,
    guesser: Option<Guesser>,
    put_back: VecDeque<String>,
    bytes: Vec<u8>,
    number: u64,
    after_return: bool,
}

impl<R: Read> TextLines<R> {
    /// A byte order mark prevails over `encoding`.
    pub fn new(input: R, encoding: Option<Encoding>) -> io::Result<TextLines<R>> {
        let mut input = BufReader::with_capacity(1 << 16, input);
        let start = input.fill_buf()?;
        let marked = encoding_rs::Encoding::for_bom(start).map(|(marked, _)| marked);
        let named = encoding.map(|named| marked.unwrap_or(named.0));
        let found = named.or(marked).or_else(|| unmarked_utf16(start));
        let (source, named) = if found == Some(UTF_16LE) || found == Some(UTF_16BE) {
            let decoder = DecodeReaderBytesBuilder::new().encoding(found).build(input);
            (Source::FromUtf16(BufReader::new(decoder)), Some(UTF_8))
        } else {
            (Source::AsSaved(input), named)
        };
        let (put_back, bytes) = Default::default();
        Ok(TextLines { source, named, guesser: None, put_back, bytes, number: 0, after_return: false })
    }

    /// The number of the line last read, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether more text has already arrived.
    pub fn has_more_at_hand(&self) -> bool {
        !self.source.buffered().trim_ascii_start().is_empty()
    }

    /// Goes back to the start, given all the lines read so far.
    pub fn rewind(&mut self, lines: Vec<String>) {
        (self.put_back, self.number) = (lines.into(), 0);
    }

    /// Replaces `line` with the next line, without its end. Gives `false` at the end of input.
    /// After an error of the kind `InvalidData`, the next line can still be read.
    pub fn read(&mut self, line: &mut String) -> io::Result<bool> {
        line.clear();
        self.number += 1;
        if let Some(again) = self.put_back.pop_front() {
            *line = again;
            return Ok(true);
        }
        if !self.read_bytes()? {
            self.number -= 1;
            return Ok(false);
        }
        let invalid = |cause: String| io::Error::new(io::ErrorKind::InvalidData, cause);
        if self.bytes.contains(&0) {
            return Err(invalid("this is not a text file: it holds a zero byte".into()));
        }
        let bytes = self.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.bytes);
        // DOS editors end a file with Ctrl-Z.
        let bytes = bytes.strip_suffix(b"\x1a").unwrap_or(bytes);
        let encoding = self.named.unwrap_or(UTF_8);
        match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
            Some(text) => line.push_str(&text),
            None if self.named.is_some() => {
                return Err(invalid(format!("the text is not {}", encoding.name())));
            }
            None => {
                let guesser = self.guesser.get_or_insert_with(|| primed(self.source.buffered()));
                guesser.learn(bytes);
                line.push_str(&guesser.guess.decode_without_bom_handling(bytes).0);
            }
        }
        Ok(true)
    }

    fn read_bytes(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        let input = self.source.reader();
        loop {
            let buffer = input.fill_buf()?;
            if buffer.is_empty() {
                return Ok(!self.bytes.is_empty());
            }
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                input.consume(1);
                continue;
            }
            let end = buffer.iter().position(is_line_end);
            let length = end.unwrap_or(buffer.len());
            self.bytes.extend_from_slice(&buffer[..length]);
            self.after_return = buffer.get(length) == Some(&b'\r');
            input.consume(length + usize::from(end.is_some()));
            if self.bytes.len() > MAX_LINE {
                return Err(io::Error::other(format!("the line is longer than {MAX_LINE} bytes")));
            }
            if end.is_some() {
                return Ok(true);
            }
        }
    }
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// One short name says little, so the guess starts from the whole lines that have arrived after it.
fn primed(ahead: &[u8]) -> Guesser {
    let mut guesser = Guesser::new();
    let whole = ahead.split_inclusive(is_line_end).filter(|line| line.last().is_some_and(is_line_end));
    whole.for_each(|line| guesser.learn(line));
    guesser
}
