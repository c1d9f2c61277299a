//! What is known of a claim: that it holds, that it fails, or a guess at the size of its proof.

/// The logarithm of the number of positions left in a proof, written out as a tree. A claim that is
/// settled has an infinite size, which no guess can have.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Size(f32);

impl Size {
    pub const HELD: Size = Size(f32::NEG_INFINITY);
    pub const LOST: Size = Size(f32::INFINITY);
    /// No guess is larger.
    pub const MOST: f32 = 80.0;

    /// The only way to make a size from a number.
    pub fn guess(log: f32) -> Size {
        Size(if log >= 0.0 { log.min(Size::MOST) } else { 0.0 })
    }

    pub fn of_answer(holds: bool) -> Size {
        if holds { Size::HELD } else { Size::LOST }
    }

    pub fn log(self) -> f32 {
        self.0
    }

    /// The number that this is the logarithm of, or 0 if the claim is settled.
    pub fn positions(self) -> f32 {
        if self.is_open() { self.0.exp() } else { 0.0 }
    }

    pub fn is_open(self) -> bool {
        self.0.is_finite()
    }

    /// The holder needs one move.
    pub fn of_any(sizes: impl Iterator<Item = Size>) -> Size {
        sizes.fold(Size::LOST, |least, size| if size < least { size } else { least })
    }

    /// All the attacker's moves need an answer.
    pub fn of_all(sizes: impl Iterator<Item = Size>) -> Size {
        let (mut sum, mut any_open) = (1.0, false);
        for size in sizes.filter(|&size| size != Size::HELD) {
            if size == Size::LOST {
                return size;
            }
            (sum, any_open) = (sum + size.0.exp(), true);
        }
        if any_open { Size::guess(sum.ln()) } else { Size::HELD }
    }
}

/// A size, and what stands behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entry {
    pub size: Size,
    /// How far the look-ahead went, or one of the two marks below.
    pub depth: u8,
    /// The number of binary digits in the count of nodes that it took.
    pub work: u8,
}

impl Entry {
    /// The proof is meant to go through this position, so a later run should keep to it.
    pub const PLANNED: u8 = 254;
    /// A proof was tried and given up, which says more than any look-ahead.
    pub const TRIED: u8 = 255;

    pub fn new(size: Size, depth: u8, nodes: u64) -> Entry {
        Entry { size, depth, work: (u64::BITS - nodes.leading_zeros()) as u8 }
    }

    pub fn to_word(self) -> u64 {
        u64::from(self.size.0.to_bits()) | u64::from(self.depth) << 32 | u64::from(self.work) << 40
    }

    #[inline(always)]
    pub fn from_word(word: u64) -> Entry {
        Entry { size: Size(f32::from_bits(word as u32)), depth: (word >> 32) as u8, work: (word >> 40) as u8 }
    }

    /// What is known once `newer` has come in. A guess never replaces an answer.
    pub fn updated(self, newer: Entry) -> Entry {
        Entry { work: self.work.max(newer.work), ..if self.size.is_open() { newer } else { self } }
    }
}
