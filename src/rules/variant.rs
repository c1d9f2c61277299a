//! The seven games by name.

use std::fmt;
use std::str::FromStr;

use super::{Board, Spec, with_variant};

/// One of the games that the engine plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Russian draughts.
    #[default]
    Russian,
    /// International rules on the 8×8 board.
    Brazilian,
    /// Russian moves, but the side with no move wins.
    Poddavki,
    /// Russian rules on 10 files by 8 ranks.
    Spantsiretti,
    /// Russian moves with towers.
    Bashni,
    /// Lasker's tower game on 7×7.
    Laska,
    /// Two Russian games at once, on the dark and on the light squares.
    Vigman,
}

impl Variant {
    /// Every variant.
    pub const ALL: &'static [Variant] = &[
        Variant::Russian,
        Variant::Brazilian,
        Variant::Poddavki,
        Variant::Spantsiretti,
        Variant::Bashni,
        Variant::Laska,
        Variant::Vigman,
    ];

    /// The name used on the command line and in the protocols.
    pub const fn name(self) -> &'static str {
        match self {
            Variant::Russian => "russian",
            Variant::Brazilian => "brazilian",
            Variant::Poddavki => "poddavki",
            Variant::Spantsiretti => "spantsiretti",
            Variant::Bashni => "bashni",
            Variant::Laska => "laska",
            Variant::Vigman => "vigman",
        }
    }

    /// The rule constants; for Vigman, those of each of its two games.
    pub(crate) const fn spec(self) -> &'static Spec {
        with_variant!(self, B => &B::SPEC)
    }

    /// How many games are played side by side.
    pub(crate) const fn lanes(self) -> usize {
        if matches!(self, Variant::Vigman) { 2 } else { 1 }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is not one of [`Variant::ALL`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown variant {name:?}; choose from {}", Variant::ALL.iter().map(|v| v.name()).collect::<Vec<_>>().join(", "))]
pub struct UnknownVariant {
    name: String,
}

impl FromStr for Variant {
    type Err = UnknownVariant;

    fn from_str(name: &str) -> Result<Self, UnknownVariant> {
        let name = name.trim();
        if name.eq_ignore_ascii_case("10x8") || name == "10×8" {
            return Ok(Variant::Spantsiretti);
        }
        let known = Variant::ALL.iter().find(|variant| variant.name().eq_ignore_ascii_case(name));
        known.copied().ok_or_else(|| UnknownVariant { name: name.chars().take(40).collect() })
    }
}
