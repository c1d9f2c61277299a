//! Lines of text from files as editors save them: any encoding and any line ends.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::encoding::Encoding;
use crate::support::message::{Message, message};

/// In bytes.
pub(super) const MAX_LINE: usize = 4 << 20;
/// The bytes after the first line that is not UTF-8 from which the encoding is detected.
const SAMPLE: usize = 1 << 16;

/// How bytes become text.
#[derive(Clone, Default)]
pub(super) struct Decoding {
    /// A byte order mark prevails over it.
    pub named: Option<Encoding>,
    /// It is told an encoding other than UTF-8 that was not named.
    pub listener: Option<Arc<dyn Fn(Encoding) + Send + Sync>>,
    /// Whether the writer waits for an answer to each line, so that no later one may be waited for.
    pub live: bool,
}

impl Decoding {
    fn tell(&self, found: Encoding) -> Encoding {
        self.listener.iter().for_each(|listener| listener(found));
        found
    }
}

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

/// Reads lines in memory that does not grow with the input.
///
/// Whether text is UTF-8 is decided line by line, as collections are often joined from several files.
pub(super) struct TextLines<R> {
    source: Source<R>,
    named: Option<&'static encoding_rs::Encoding>,
    decoding: Decoding,
    detected: Option<Encoding>,
    /// Bytes that were read ahead to detect the encoding.
    sample: VecDeque<u8>,
    put_back: VecDeque<io::Result<String>>,
    bytes: Vec<u8>,
    number: u64,
    after_return: bool,
}

impl<R: Read> TextLines<R> {
    pub fn new(input: R, decoding: Decoding) -> io::Result<TextLines<R>> {
        let mut input = BufReader::with_capacity(1 << 16, input);
        let marked = encoding_rs::Encoding::for_bom(input.fill_buf()?).map(|(marked, _)| marked);
        let named = decoding.named.map(|named| marked.unwrap_or(named.0));
        let found =
            named.or_else(|| marked.filter(|&it| it != UTF_8).map(|it| decoding.tell(Encoding(it)).0));
        let (source, named) = if found == Some(UTF_16LE) || found == Some(UTF_16BE) {
            let decoder = DecodeReaderBytesBuilder::new().encoding(found).build(input);
            (Source::FromUtf16(BufReader::new(decoder)), Some(UTF_8))
        } else {
            (Source::AsSaved(input), named)
        };
        let (detected, sample, put_back, bytes, number, after_return) = Default::default();
        Ok(TextLines { source, named, decoding, detected, sample, put_back, bytes, number, after_return })
    }

    /// The encoding that chardetng chose, if any line so far was not UTF-8.
    pub fn detected(&self) -> Option<Encoding> {
        self.detected
    }

    /// The number of the line last read, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether more text has already arrived.
    pub fn has_more_at_hand(&self) -> bool {
        let mut bytes = self.sample.iter().chain(self.source.buffered());
        !self.put_back.is_empty() || bytes.any(|byte| !byte.is_ascii_whitespace())
    }

    /// The next line, to be given back with [`put_back`](Self::put_back) if it is not used.
    pub fn ahead(&mut self) -> Option<io::Result<String>> {
        let mut line = String::new();
        self.read(&mut line).map(|found| found.then_some(line)).transpose()
    }

    /// Goes back over the lines last read, or the failures to read them.
    pub fn put_back(
        &mut self,
        lines: impl IntoIterator<Item = io::Result<String>, IntoIter: DoubleEndedIterator>,
    ) {
        for line in lines.into_iter().rev() {
            self.put_back.push_front(line);
            self.number -= 1;
        }
    }

    /// Replaces `line` with the next line, without its end. Gives `false` at the end of input.
    /// After an error of the kind `InvalidData`, the next line can still be read.
    pub fn read(&mut self, line: &mut String) -> io::Result<bool> {
        line.clear();
        self.number += 1;
        if let Some(again) = self.put_back.pop_front() {
            *line = again?;
            return Ok(true);
        }
        if !self.read_bytes()? {
            self.number -= 1;
            return Ok(false);
        }
        let invalid = |cause: Message| io::Error::new(io::ErrorKind::InvalidData, cause);
        if self.bytes.contains(&0) {
            return Err(invalid(message!("zero_byte", "this is not a text file: it holds a zero byte")));
        }
        if self.named.is_none() && self.detected.is_none() && str::from_utf8(&self.bytes).is_err() {
            self.detect()?;
        }
        let bytes = self.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.bytes);
        // DOS editors end a file with Ctrl-Z.
        let bytes = bytes.strip_suffix(b"\x1a").unwrap_or(bytes);
        let encoding = self.named.unwrap_or(UTF_8);
        match (encoding.decode_without_bom_handling_and_without_replacement(bytes), self.detected) {
            (Some(text), _) => line.push_str(&text),
            (None, Some(detected)) => line.push_str(&detected.0.decode_without_bom_handling(bytes).0),
            (None, None) => {
                return Err(invalid(message!("wrong_encoding", "the text is not {}", encoding.name())));
            }
        }
        Ok(true)
    }

    fn detect(&mut self) -> io::Result<()> {
        let wanted = if self.decoding.live { self.source.buffered().len() } else { SAMPLE };
        let mut sample = Vec::new();
        self.source.reader().take(wanted as u64).read_to_end(&mut sample)?;
        // A line that is cut in the middle of a letter would not pass for UTF-8.
        let cut = (sample.len() == wanted).then(|| sample.iter().rposition(is_line_end).unwrap_or(0));
        let later = sample[..cut.unwrap_or(sample.len())].split(is_line_end);
        let lines = [&self.bytes[..]].into_iter().chain(later.filter(|line| str::from_utf8(line).is_err()));
        self.detected = Some(self.decoding.tell(Encoding::detect(lines)));
        self.sample = sample.into();
        Ok(())
    }

    fn read_bytes(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        loop {
            let input = if self.sample.is_empty() { self.source.reader() } else { &mut self.sample };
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
                return Err(io::Error::other(message!(
                    "long_line",
                    "the line is longer than {} bytes",
                    MAX_LINE
                )));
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
