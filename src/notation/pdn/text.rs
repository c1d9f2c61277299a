//! Lines of text from files as editors save them: UTF-8, UTF-16 or Windows-1251, any line ends.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1251};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// In bytes.
pub(crate) const MAX_LINE: usize = 4 << 20;
/// The bytes that decide whether a file is UTF-16.
const SAMPLE: u64 = 1024;

type Transcoded<R> = DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>;

/// Reads lines in memory that does not grow with the input.
///
/// UTF-8 or Windows-1251 is decided line by line, as collections are often joined from both.
pub(crate) struct TextLines<R> {
    input: BufReader<Transcoded<R>>,
    bytes: Vec<u8>,
    number: u64,
    after_return: bool,
}

impl<R: Read> TextLines<R> {
    pub fn new(mut input: R) -> io::Result<TextLines<R>> {
        let mut sample = Vec::new();
        input.by_ref().take(SAMPLE).read_to_end(&mut sample)?;
        let transcoded = DecodeReaderBytesBuilder::new()
            .encoding(utf16_order(&sample))
            .bom_sniffing(false)
            .build(Cursor::new(sample).chain(input));
        let input = BufReader::with_capacity(1 << 16, transcoded);
        Ok(TextLines { input, bytes: Vec::new(), number: 0, after_return: false })
    }

    /// The number of the line last read, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Replaces `line` with the next line, without its end. Gives `false` at the end of input.
    pub fn read(&mut self, line: &mut String) -> io::Result<bool> {
        line.clear();
        self.number += 1;
        if !self.read_bytes()? {
            self.number -= 1;
            return Ok(false);
        }
        if self.bytes.contains(&0) {
            return Err(io::Error::other("this is not a text file: it holds a zero byte"));
        }
        let bytes = self.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.bytes);
        // DOS editors end a file with Ctrl-Z.
        let bytes = bytes.strip_suffix(b"\x1a").unwrap_or(bytes);
        match std::str::from_utf8(bytes) {
            Ok(text) => line.push_str(text),
            Err(_) => line.push_str(&WINDOWS_1251.decode_without_bom_handling(bytes).0),
        }
        Ok(true)
    }

    fn read_bytes(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                return Ok(!self.bytes.is_empty());
            }
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(buffer.len());
            self.bytes.extend_from_slice(&buffer[..length]);
            self.after_return = buffer.get(length) == Some(&b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if self.bytes.len() > MAX_LINE {
                return Err(io::Error::other(format!("the line is longer than {MAX_LINE} bytes")));
            }
            if end.is_some() {
                return Ok(true);
            }
        }
    }
}

/// Without a byte order mark, UTF-16 shows in its high bytes: 0 for Latin and 4 for Cyrillic.
fn utf16_order(sample: &[u8]) -> Option<&'static Encoding> {
    let mostly_high_bytes = |first| {
        let high = sample.iter().skip(first).step_by(2).filter(|byte| matches!(byte, 0 | 4));
        high.count() * 4 > sample.len()
    };
    match sample {
        [0xff, 0xfe, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] => Some(UTF_16BE),
        _ if mostly_high_bytes(1) => Some(UTF_16LE),
        _ if mostly_high_bytes(0) => Some(UTF_16BE),
        _ => None,
    }
}
