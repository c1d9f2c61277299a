//! The games by name, and the rule constants that tell them apart.

use std::fmt::{self, Debug};
use std::str::FromStr;

use super::catalogue::catalogue;
use super::geometry::Geometry;
use crate::support::message::{Argument, Message, message};

/// What a man does on reaching the last rank in the middle of a capture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Crowning {
    /// It goes on as a king.
    Continues,
    /// It goes on as a man, and is crowned only if the move ends there.
    Passes,
    /// It is crowned and the move ends.
    Stops,
}

/// The rules of one board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spec {
    pub variant: Variant,
    /// Other names that are read as this game's.
    pub aliases: &'static [&'static str],
    /// The game's number in the PDN standard.
    pub game_type: Option<u32>,
    pub geometry: Geometry,
    pub flying_kings: bool,
    pub men_capture_backwards: bool,
    pub crowning: Crowning,
    /// The capture that takes most pieces is compulsory.
    pub most_captures: bool,
    /// Jumped pieces go under the capturing tower instead of off the board.
    pub towers: bool,
    /// Each victim comes off as it is jumped, not when the move ends.
    pub lifts_at_once: bool,
    /// The side with no move wins.
    pub giveaway: bool,
    /// FMJD-64 article 7.2.5: this many plies of king moves without a capture draw.
    pub king_plies: u16,
    /// Whether articles 7.2.4, 7.2.6 and 7.2.8, which depend on the material, apply.
    pub material_draws: bool,
    /// Whether article 7.2.7, on the long diagonal, applies.
    pub diagonal_draw: bool,
}

impl Spec {
    /// Russian rules, under no name in other standards.
    const DEFAULT: Spec = Spec {
        variant: Variant::Russian,
        aliases: &[],
        game_type: None,
        geometry: Geometry::new(8, 8),
        flying_kings: true,
        men_capture_backwards: true,
        crowning: Crowning::Continues,
        most_captures: false,
        towers: false,
        lifts_at_once: false,
        giveaway: false,
        king_plies: 30,
        material_draws: true,
        diagonal_draw: true,
    };

    /// Men of each colour at the start.
    pub const fn men(&self) -> u32 {
        self.geometry.home_ranks().count_ones()
    }

    /// Whether a man has a steady worth. It has none where men are no asset, or never leave the board.
    #[cfg(feature = "cli")]
    pub const fn counts_material(&self) -> bool {
        !self.giveaway && !self.towers
    }
}

/// A type that stands for a [`Spec`], so that the rules are constants in the compiled generator.
pub(crate) trait Ruleset: Copy + Debug + Eq + Send + Sync + 'static {
    const SPEC: Spec;
}

macro_rules! define_variants {
    (
        ($_dollar:tt)
        single {$(
            $(#[$doc:meta])* $game:ident = $number:literal, $name:literal, $_board:ident
            $(, network($_file:literal))? { $($field:ident: $value:expr,)* }
        )*}
        doubled {$( $(#[$pair_doc:meta])* $pair:ident = $pair_number:literal, $pair_name:literal, $half:ident; )*}
    ) => {
        /// One of the games that the engine plays.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Variant {
            $($(#[$doc])* $game = $number,)*
            $($(#[$pair_doc])* $pair = $pair_number,)*
        }

        /// A [`Ruleset`] for each game on a single board.
        pub(crate) mod rulesets {
            use super::{Crowning, Geometry, Ruleset, Spec, Variant};

            $(
                #[derive(Clone, Copy, Debug, PartialEq, Eq)]
                pub(crate) struct $game;

                impl Ruleset for $game {
                    const SPEC: Spec = Spec { variant: Variant::$game, $($field: $value,)* ..Spec::DEFAULT };
                }
            )*
        }

        impl Variant {
            /// Every variant.
            pub const ALL: &'static [Variant] = &[$(Variant::$game,)* $(Variant::$pair,)*];

            /// The name used on the command line and in the protocols.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Variant::$game => $name,)*
                    $(Variant::$pair => $pair_name,)*
                }
            }

            /// The rule constants; for Vigman, those of each of its two games.
            pub(crate) const fn spec(self) -> &'static Spec {
                match self {
                    $(Variant::$game => &rulesets::$game::SPEC,)*
                    $(Variant::$pair => &rulesets::$half::SPEC,)*
                }
            }
        }
    };
}

catalogue!(define_variants);

impl Variant {
    /// The board's width in squares.
    pub const fn files(self) -> u8 {
        self.spec().geometry.files
    }

    /// The board's height in squares.
    pub const fn ranks(self) -> u8 {
        self.spec().geometry.ranks
    }

    /// Whether two games are played at once, one on each colour of square, as in Vigman.
    pub(crate) const fn is_doubled(self) -> bool {
        self.spec().variant as usize != self as usize
    }

    /// How many games are played side by side.
    pub(crate) const fn lanes(self) -> usize {
        1 + self.is_doubled() as usize
    }

    /// Other names that are read as this game's.
    pub(crate) const fn aliases(self) -> &'static [&'static str] {
        if self.is_doubled() { &[] } else { self.spec().aliases }
    }

    /// The game's number in the PDN standard, if it has one.
    pub(crate) const fn game_type(self) -> Option<u32> {
        if self.is_doubled() { None } else { self.spec().game_type }
    }

    /// Whether endgame tables can be built for the game.
    pub(crate) const fn has_tables(self) -> bool {
        !self.is_doubled() && !self.spec().towers
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is not one of [`Variant::ALL`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message())]
pub struct UnknownVariant {
    name: String,
}

impl UnknownVariant {
    pub(crate) fn message(&self) -> Message {
        let names = Variant::ALL.iter().map(|variant| variant.name()).collect::<Vec<_>>().join(", ");
        message!("unknown_variant", "unknown variant {}; choose from {}", format!("{:?}", self.name), names)
    }
}

impl Argument for Variant {}

impl FromStr for Variant {
    type Err = UnknownVariant;

    fn from_str(name: &str) -> Result<Self, UnknownVariant> {
        let name = name.trim();
        let is_named = |variant: &Variant| {
            variant.aliases().iter().chain(&[variant.name()]).any(|own| own.eq_ignore_ascii_case(name))
        };
        let known = Variant::ALL.iter().copied().find(is_named);
        known.ok_or_else(|| UnknownVariant { name: name.chars().take(40).collect() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_numbers_have_no_gaps_since_arrays_are_indexed_by_them() {
        assert!(Variant::ALL.iter().all(|&variant| (variant as usize) < Variant::ALL.len()));
    }
}
