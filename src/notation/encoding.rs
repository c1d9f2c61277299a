//! Which encoding a file's bytes are in.

use std::fmt;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::quoted;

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

impl Encoding {
    /// What chardetng takes these lines for. They are not UTF-8.
    pub(super) fn detect<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Encoding {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let text: Vec<_> = lines.flat_map(|line| line.iter().chain(b"\n")).copied().collect();
        detector.feed(&text, true);
        Encoding(detector.guess(None, Utf8Detection::Deny))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name())
    }
}
