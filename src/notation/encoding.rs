//! Which encoding a file's bytes are in.

use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252};

use super::quoted;

/// The bytes of words after which the guess stands. Detection is far slower than reading.
const ENOUGH: usize = 4096;
/// chardetng takes its hint as a country's domain. This is the one for which it expects both
/// Western and Cyrillic text.
const WESTERN_OR_CYRILLIC: &[u8] = b"am";

/// A text encoding, by any label that browsers know.
///
/// ```
/// use shashki::pdn::Reader;
///
/// let file = b"[White \"\xeb\xcf\xc7\xc1\xce\"] *";
/// let mut games = Reader::new(&file[..], Default::default()).encoding(Some("koi8-r".parse()?));
/// assert_eq!(games.next().unwrap()?.tag("White"), Some("Коган"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

/// A label that names no [`Encoding`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown encoding {}; some are utf-8, windows-1251, windows-1252, koi8-r and cp866", quoted(.0))]
pub struct UnknownEncoding(String);

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(label: &str) -> Result<Encoding, UnknownEncoding> {
        let found = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        found.map(Encoding).ok_or_else(|| UnknownEncoding(label.into()))
    }
}

/// UTF-16 without a byte order mark, which chardetng does not detect, shows in its high bytes: 0 for
/// Latin and 4 for Cyrillic.
pub(super) fn unmarked_utf16(sample: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let sample = &sample[..sample.len().min(1024)];
    let mostly_high_bytes = |first| {
        let high = sample.iter().skip(first).step_by(2).filter(|byte| matches!(byte, 0 | 4));
        high.count() * 4 > sample.len()
    };
    [(1, UTF_16LE), (0, UTF_16BE)]
        .into_iter()
        .find(|&(first, _)| mostly_high_bytes(first))
        .map(|(_, own)| own)
}

/// Asks chardetng whether the lines that are not UTF-8 are Windows-1252 or Windows-1251.
pub(super) struct Guesser {
    detector: Box<EncodingDetector>,
    fed: usize,
    /// Whether any word had a Latin letter or a sign. Western words are never all accents.
    may_be_western: bool,
    pub guess: &'static encoding_rs::Encoding,
}

impl Guesser {
    pub fn new() -> Guesser {
        let detector = Box::new(EncodingDetector::new(Iso2022JpDetection::Deny));
        Guesser { detector, fed: 0, may_be_western: false, guess: WINDOWS_1251 }
    }

    pub fn learn(&mut self, line: &[u8]) {
        if self.fed >= ENOUGH || std::str::from_utf8(line).is_ok() {
            return;
        }
        let words: Vec<_> = line.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric()).collect();
        for (index, word) in words.iter().enumerate() {
            if self.fed < ENOUGH && shows_language(word, words.get(index + 1).copied().unwrap_or_default()) {
                self.detector.feed(&[word, &b" "[..]].concat(), false);
                self.fed += word.len();
                self.may_be_western |= word.len() < 4 || word.iter().any(u8::is_ascii);
                let guess = self.detector.guess(Some(WESTERN_OR_CYRILLIC), Utf8Detection::Deny);
                self.guess = if self.may_be_western && guess == WINDOWS_1252 { guess } else { WINDOWS_1251 };
            }
        }
    }
}

/// The detector knows prose. It takes initials, very short Russian words, and moves typed with Cyrillic
/// look-alikes for Western text, so it is not shown those.
fn shows_language(word: &[u8], next: &[u8]) -> bool {
    const TIMES: u8 = 0xd7;
    const HALF: u8 = 0xbd;
    if word.iter().any(u8::is_ascii_digit) || word == [HALF] {
        return word.contains(&TIMES) || word.contains(&HALF);
    }
    let latin = word.iter().filter(|byte| byte.is_ascii()).count();
    match word.iter().filter(|&&byte| byte >= 0xc0).count() {
        0 => false,
        1 if latin == 0 => next.len() >= 3 && next.iter().all(u8::is_ascii_lowercase),
        others => latin >= others || latin == 0 && others >= 4,
    }
}
