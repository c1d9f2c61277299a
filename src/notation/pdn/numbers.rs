//! Move numbers, which show where a move is missing or stands twice.

use std::fmt;

use super::Cause;
use super::error::Fault;
use crate::support::message::message;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Number {
    pub value: u32,
    pub dots: Dots,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dots {
    None,
    One,
    /// Before a move of Black's.
    Several,
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.value, if self.dots == Dots::Several { "..." } else { "." })
    }
}

/// The numbers of one line. They may count pairs of moves from either side's, or single moves.
#[derive(Default)]
pub(super) struct Numbering {
    /// The last number that fitted, and the plies before it.
    anchor: Option<(u32, usize)>,
    /// A number since then that did not fit. It is a slip of the pen if the next one does.
    doubt: Option<Fault>,
}

impl Numbering {
    pub fn is_empty(&self) -> bool {
        self.anchor.is_none()
    }

    pub fn fits(&self, value: u32, ply: usize) -> bool {
        self.anchor.is_none_or(|(last, then)| {
            let (plies, step) = (ply - then, value.checked_sub(last).map(|step| step as usize));
            plies == 0 || step == Some(plies / 2) || step == Some(plies.div_ceil(2))
        })
    }

    /// Takes the number that stands after `ply` plies, on this line of the text.
    pub fn take(&mut self, value: u32, ply: usize, line: u64) -> Result<(), Fault> {
        match self.anchor.filter(|_| !self.fits(value, ply)) {
            None => *self = Numbering { anchor: Some((value, ply)), doubt: None },
            Some((last, _)) => {
                self.finish()?;
                let cause = message!(
                    "number_skips",
                    "move {} follows move {}; is a move missing, or given twice?",
                    value,
                    last
                );
                self.doubt = Some((line, Cause::Syntax(cause)));
            }
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Result<(), Fault> {
        self.doubt.take().map_or(Ok(()), Err)
    }
}
