//! An adaptive binary arithmetic coder.

/// One direction of a code. A model written against this trait serves to count, write and read.
pub(super) trait Coder {
    /// Codes one decision and returns it. A reader ignores `bit`.
    fn code(&mut self, context: usize, bit: bool) -> bool;
}

/// Counts the decisions in each context, to give every block a good first guess.
pub(super) struct Census(Vec<[u64; 2]>);

impl Census {
    pub fn new(contexts: usize) -> Census {
        Census(vec![[0; 2]; contexts])
    }

    /// The chance of a 1 in each context, in 256ths.
    pub fn prior(&self) -> Vec<u8> {
        self.0.iter().map(|[zeros, ones]| (256 * (2 * ones + 1) / (2 * (zeros + ones) + 2)) as u8).collect()
    }
}

impl Coder for Census {
    #[inline(always)]
    fn code(&mut self, context: usize, bit: bool) -> bool {
        self.0[context][usize::from(bit)] += 1;
        bit
    }
}

/// The state that the writer and the reader keep in step.
struct Interval {
    low: u32,
    high: u32,
    /// The chance of a 1 in each context, in 65,536ths.
    chances: Vec<u16>,
}

impl Interval {
    /// A chance moves by one part in two to this power after each decision.
    const ADAPTATION: u32 = 5;

    fn new(prior: &[u8]) -> Interval {
        let chances = prior.iter().map(|&chance| u16::from(chance) << 8 | 128).collect();
        Interval { low: 0, high: u32::MAX, chances }
    }

    /// The highest number that stands for a 1.
    #[inline(always)]
    fn split(&self, context: usize) -> u32 {
        self.low + ((u64::from(self.high - self.low) * u64::from(self.chances[context])) >> 16) as u32
    }

    #[inline(always)]
    fn narrow(&mut self, context: usize, split: u32, bit: bool) {
        let chance = &mut self.chances[context];
        if bit {
            self.high = split;
            *chance += (u16::MAX - *chance) >> Interval::ADAPTATION;
        } else {
            self.low = split + 1;
            *chance -= *chance >> Interval::ADAPTATION;
        }
    }

    /// Shifts out the leading byte, once both ends agree on it.
    #[inline(always)]
    fn settled_byte(&mut self) -> Option<u8> {
        let byte = self.low >> 24;
        (byte == self.high >> 24).then(|| {
            (self.low, self.high) = (self.low << 8, self.high << 8 | 255);
            byte as u8
        })
    }
}

pub(super) struct Writer {
    interval: Interval,
    bytes: Vec<u8>,
}

impl Writer {
    pub fn new(prior: &[u8]) -> Writer {
        Writer { interval: Interval::new(prior), bytes: Vec::new() }
    }

    /// The reader supplies zeros after the end, so one more byte is enough.
    pub fn finish(mut self) -> Vec<u8> {
        if self.interval.low != 0 {
            self.bytes.push((self.interval.low >> 24) as u8 + 1);
        }
        self.bytes
    }
}

impl Coder for Writer {
    #[inline(always)]
    fn code(&mut self, context: usize, bit: bool) -> bool {
        self.interval.narrow(context, self.interval.split(context), bit);
        while let Some(byte) = self.interval.settled_byte() {
            self.bytes.push(byte);
        }
        bit
    }
}

pub(super) struct Reader<'a> {
    interval: Interval,
    window: u32,
    bytes: std::slice::Iter<'a, u8>,
}

impl<'a> Reader<'a> {
    pub fn new(prior: &[u8], bytes: &'a [u8]) -> Reader<'a> {
        let mut reader = Reader { interval: Interval::new(prior), window: 0, bytes: bytes.iter() };
        (0..4).for_each(|_| reader.shift_in());
        reader
    }

    #[inline(always)]
    fn shift_in(&mut self) {
        self.window = self.window << 8 | self.bytes.next().map_or(0, |&byte| u32::from(byte));
    }
}

impl Coder for Reader<'_> {
    #[inline(always)]
    fn code(&mut self, context: usize, _: bool) -> bool {
        let split = self.interval.split(context);
        let bit = self.window <= split;
        self.interval.narrow(context, split, bit);
        while self.interval.settled_byte().is_some() {
            self.shift_in();
        }
        bit
    }
}
