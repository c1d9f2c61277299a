//! The run-length code of the classes: one byte a run, so that a probe is a short scan.

use super::score::Class;

/// Indices in a block.
pub(super) const BLOCK: usize = 2048;

const CLASSES: [Class; 5] = [Class::Loss, Class::Draw, Class::Win, Class::SlowLoss, Class::SlowWin];
/// Where the codes of each class begin. The slow classes are rare, and get fewer.
const FIRST_CODE: [usize; 6] = [0, 64, 128, 192, 224, 256];

/// The length of each code's run: every short length, then a choice of long ones.
const LENGTHS: [u16; 256] = {
    let common = [56, 64, 80, 96, 128, 160, 192, 256, 320, 384, 448, 512, 768, 1024, 1536, 2048];
    let rare = [32, 48, 64, 128, 256, 512, 1024, 2048];
    let mut lengths = [0; 256];
    let mut code = 0;
    while code < 256 {
        let (nth, short, long): (_, _, &[u16]) =
            if code < FIRST_CODE[3] { (code % 64, 48, &common) } else { (code % 32, 24, &rare) };
        lengths[code] = if nth < short { nth as u16 + 1 } else { long[nth - short] };
        code += 1;
    }
    lengths
};

#[inline(always)]
fn class_of(code: u8) -> Class {
    CLASSES[[0, 0, 1, 1, 2, 2, 3, 4][usize::from(code / 32)]]
}

/// Codes a block from the classes that matter, by rising offset. The others join whichever run
/// makes the code shorter.
pub(super) fn encode(entries: impl Iterator<Item = (usize, Class)>) -> Vec<u8> {
    let mut codes = Vec::new();
    let mut covered = 0;
    let mut cover = |class, at_least, at_most: usize| {
        let kind = CLASSES.iter().position(|&known| known == class).unwrap_or_default();
        let lengths = &LENGTHS[FIRST_CODE[kind]..FIRST_CODE[kind + 1]];
        while covered < at_least {
            let longest = lengths.partition_point(|&length| usize::from(length) <= at_most - covered) - 1;
            codes.push((FIRST_CODE[kind] + longest) as u8);
            covered += usize::from(lengths[longest]);
        }
    };
    let (mut current, mut end) = (Class::Draw, 0);
    for (offset, class) in entries {
        if class != current {
            cover(current, end, offset);
            current = class;
        }
        end = offset + 1;
    }
    cover(current, BLOCK, 2 * BLOCK);
    codes
}

#[inline(always)]
pub(super) fn class_at(codes: &[u8], offset: usize) -> Option<Class> {
    let mut end = 0;
    let covers = |code: &&u8| {
        end += usize::from(LENGTHS[usize::from(**code)]);
        end > offset
    };
    codes.iter().find(covers).map(|&code| class_of(code))
}

/// The length and the class of each run. The last may pass the end of the block.
pub(super) fn decode(codes: &[u8]) -> impl Iterator<Item = (usize, Class)> {
    codes.iter().map(|&code| (usize::from(LENGTHS[usize::from(code)]), class_of(code)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_in_which_nothing_matters_is_still_covered() {
        let covered: usize = decode(&encode(std::iter::empty())).map(|(length, _)| length).sum();
        assert_eq!(covered, BLOCK);
    }

    #[test]
    fn every_class_that_matters_is_read_back() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (gaps, changes) = (1 << random.usize(..10), 1 << random.usize(..11));
            let mut class = Class::Win;
            let mut entries = Vec::new();
            for offset in 0..BLOCK {
                if random.usize(..changes) == 0 {
                    class = CLASSES[random.usize(..5)];
                }
                if random.usize(..gaps) == 0 {
                    entries.push((offset, class));
                }
            }
            let codes = encode(entries.iter().copied());
            assert!(entries.iter().all(|&(offset, class)| class_at(&codes, offset) == Some(class)));
        }
    }
}
