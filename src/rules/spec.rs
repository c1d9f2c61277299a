//! The rule constants that tell the games apart.

use std::fmt::Debug;

use super::{Geometry, Variant};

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
    /// Men of each colour at the start.
    pub const fn men(&self) -> u32 {
        self.geometry.home_ranks().count_ones()
    }
}

/// A type that stands for a [`Spec`], so that the rules are constants in the compiled generator.
pub(crate) trait Ruleset: Copy + Debug + Eq + Send + Sync + 'static {
    const SPEC: Spec;
}

const RUSSIAN: Spec = Spec {
    variant: Variant::Russian,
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

/// Russian moves with only the draws that do not depend on material.
const PLAIN_DRAWS: Spec = Spec { material_draws: false, diagonal_draw: false, ..RUSSIAN };

macro_rules! ruleset {
    ($name:ident { $($field:ident: $value:expr,)* ..$base:ident }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct $name;

        impl Ruleset for $name {
            const SPEC: Spec = Spec { variant: Variant::$name, $($field: $value,)* ..$base };
        }
    };
}

ruleset!(Russian { ..RUSSIAN });
ruleset!(Brazilian { crowning: Crowning::Passes, most_captures: true, ..RUSSIAN });
ruleset!(Poddavki { giveaway: true, ..PLAIN_DRAWS });
ruleset!(Spantsiretti { geometry: Geometry::new(10, 8), diagonal_draw: false, ..RUSSIAN });
ruleset!(Bashni { towers: true, lifts_at_once: true, ..PLAIN_DRAWS });
ruleset!(Laska {
    geometry: Geometry::new(7, 7),
    flying_kings: false,
    men_capture_backwards: false,
    crowning: Crowning::Stops,
    towers: true,
    king_plies: 100,
    ..PLAIN_DRAWS
});
