//! The order of a network's bytes in a file.
//!
//! Most weights are small 16-bit numbers. With their low bytes apart from their high ones, gzip
//! makes a network a sixth smaller, which shortens the wait for a page's first move.

/// Gives the numbers from -128 to 127 the same high byte.
const OFFSET: u16 = 128;

/// The low byte of each 16-bit word, and then the high byte of each.
#[cfg(any(test, feature = "cli"))]
pub(super) fn split(bytes: &[u8]) -> Vec<u8> {
    let words = bytes.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word).wrapping_add(OFFSET));
    [0, 1].into_iter().flat_map(|byte| words.clone().map(move |word| word.to_le_bytes()[byte])).collect()
}

/// The inverse of [`split`]; nothing for an odd number of bytes.
pub(super) fn join(planes: &[u8]) -> Option<Vec<u8>> {
    let (lows, highs) = planes.split_at(planes.len() / 2);
    let word = |(&low, &high)| u16::from_le_bytes([low, high]).wrapping_sub(OFFSET).to_le_bytes();
    (lows.len() == highs.len()).then(|| lows.iter().zip(highs).flat_map(word).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_weights_share_their_high_byte_and_all_come_back() {
        let weights: &[u8] = bytemuck::cast_slice(&[-128i16, 0, 127, i16::MAX]);
        assert_eq!(split(weights), [0, 128, 255, 127, 0, 0, 0, 128]);
        assert_eq!(join(&split(weights)).unwrap(), weights);
        assert_eq!(join(&weights[1..]), None);
    }
}
