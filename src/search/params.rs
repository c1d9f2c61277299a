//! The search's constants, as data, so that self-play can tune them.
//!
//! Margins are in the network's units, where 100 multiplies the odds by e.

use super::limits::Limits;
use crate::rules::Variant;

/// A constant's name, its range, and the step by which tuning first varies it (0: not tuned).
#[cfg(any(feature = "cli", feature = "tune"))]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Knob {
    pub name: &'static str,
    pub min: i32,
    pub max: i32,
    pub step: i32,
}

macro_rules! params {
    ($($(#[$doc:meta])* $name:ident = $value:expr, $min:literal..=$max:literal, step $step:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) struct Params {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl Params {
            const RUSSIAN: Params = Params { $($name: $value,)* };
            #[cfg(any(feature = "cli", feature = "tune"))]
            pub const KNOBS: &[Knob] = &[$(Knob { name: stringify!($name), min: $min, max: $max, step: $step },)*];

            /// The values, in the order of [`Params::KNOBS`].
            #[cfg(any(feature = "cli", feature = "tune"))]
            pub fn values_mut(&mut self) -> Vec<&mut i32> {
                vec![$(&mut self.$name,)*]
            }
        }
    };
}

params! {
    /// Half the width of the first aspiration window.
    aspiration = 14, 4..=200, step 3;
    /// Up to this depth a quiet node's static score is heeded.
    static_depth = 12, 0..=30, step 0;
    /// One that is `base + margin * depth` above beta cuts the node off.
    static_base = 60, 0..=1000, step 15;
    static_margin = 34, 0..=1000, step 8;
    /// It takes this much more if a piece hangs.
    threat_margin = 100, 0..=9999, step 15;
    /// Up to this depth, a static score that is `margin * (depth + 1)` below beta cuts a node off too.
    razor_depth = 3, 0..=12, step 0;
    razor_margin = 65, 0..=1000, step 8;
    /// Up to this depth, at `base + margin * depth` below beta, only steps that offer a capture are searched.
    futility_depth = 0, 0..=12, step 0;
    futility_base = 40, 0..=1000, step 10;
    futility_margin = 25, 0..=1000, step 6;
    /// Below beta in the last plies, this many other steps are searched for each ply of depth. With 0, all are.
    early_steps = 0, 0..=40, step 0;
    /// A shallower search that fell short of beta by this for each ply that it lacks, and one more, is believed.
    shortfall_margin = 30, 0..=9999, step 6;
    /// The plies that a first, shallower search goes without, for each 1,024 of static score above beta.
    spare_rate = 38, 0..=200, step 6;
    /// Late moves are reduced by `base + slope * ln(depth) * ln(rank)` hundredths of a ply.
    reduction_base = 68, 0..=300, step 20;
    reduction_slope = 34, 0..=200, step 10;
    /// Hundredths of a ply less reduction on the principal variation.
    reduction_pv = 100, 0..=300, step 25;
    /// Hundredths of a ply more at a node without a hash move.
    reduction_unguided = 50, 0..=300, step 20;
    /// Hundredths of a ply more at a node that is expected to cut off, which an early move would have done.
    reduction_cut = 100, 0..=300, step 25;
    /// Hundredths of a ply more for a move that lets the opponent capture.
    reduction_offer = 0, -400..=300, step 30;
    /// From this depth a hash move that is far better than the rest is extended.
    singular_depth = 6, 4..=99, step 0;
    singular_margin = 34, 0..=500, step 12;
    /// If they fall short by this much more, it is extended by two plies.
    double_margin = 20, 0..=9999, step 8;
    /// At this many plies of the principal variation, a sacrifice is followed to its end.
    sacrifice_plies = 2, 0..=128, step 0;
    /// Only from this depth: in a shallower search, the sacrifices would be most of the tree.
    sacrifice_depth = 8, 0..=128, step 0;
    /// The same on a game's clock, where a shallow search loses more by them than it finds.
    clocked_sacrifice_depth = 18, 0..=128, step 0;
    /// Whether the only legal move costs no depth.
    single_reply = 1, 0..=1, step 0;
    /// Whether a choice of captures beyond the last ply is hashed. Only towers' exchanges are long enough.
    hashed_exchanges = 0, 0..=1, step 0;
    /// To the side that searches, a table draw is worth its static score, from 0 up to this.
    draw_limit = 50, 0..=100, step 0;
    /// The number of moves that the clock is shared among.
    moves_ahead = 12, 4..=60, step 0;
    /// The per cent more time for a best move that has just changed, and less for one that has long stayed.
    time_doubt = 55, 0..=90, step 0;
    /// The per cent more time when the score has swung by 40 or more.
    time_swing = 100, 0..=300, step 0;
    /// The per cent more time for each hundred per cent of the nodes that went to the best move's rivals.
    time_rivals = 140, 0..=300, step 0;
}

impl Params {
    /// Where fewer games are drawn, depth is worth more than breadth.
    const SHARP: Params = Params {
        razor_margin: 75,
        reduction_base: 90,
        reduction_slope: 50,
        singular_depth: 8,
        ..Params::RUSSIAN
    };

    const PODDAVKI: Params = Params {
        static_margin: 48,
        reduction_slope: 44,
        reduction_cut: 60,
        sacrifice_plies: 128,
        clocked_sacrifice_depth: 8,
        ..Params::SHARP
    };

    const SPANTSIRETTI: Params = Params {
        threat_margin: 60,
        futility_depth: 5,
        early_steps: 3,
        spare_rate: 55,
        reduction_base: 105,
        reduction_unguided: 10,
        reduction_cut: 70,
        reduction_offer: -100,
        moves_ahead: 23,
        ..Params::SHARP
    };

    /// A piece that is taken stays on the board, so an offer is often the point of a move.
    const TOWERS: Params = Params {
        threat_margin: 50,
        futility_depth: 6,
        shortfall_margin: 40,
        reduction_unguided: 20,
        reduction_cut: 0,
        double_margin: 9999,
        time_rivals: 180,
        moves_ahead: 19,
        ..Params::SHARP
    };

    const BASHNI: Params = Params {
        static_depth: 25,
        static_base: 45,
        spare_rate: 48,
        reduction_slope: 70,
        reduction_pv: 80,
        reduction_offer: -260,
        hashed_exchanges: 1,
        ..Params::TOWERS
    };

    const LASKA: Params = Params {
        static_base: 85,
        static_margin: 50,
        razor_depth: 5,
        spare_rate: 29,
        reduction_offer: -200,
        ..Params::TOWERS
    };

    pub const fn of(variant: Variant) -> Params {
        match variant.spec().variant {
            Variant::Bashni => Params::BASHNI,
            Variant::Laska => Params::LASKA,
            Variant::Poddavki => Params::PODDAVKI,
            Variant::Spantsiretti => Params::SPANTSIRETTI,
            _ => Params::RUSSIAN,
        }
    }

    /// The constants for a search with these limits.
    pub(super) fn within(self, limits: &Limits) -> Params {
        let sacrifice_depth = limits.clock.map_or(self.sacrifice_depth, |_| self.clocked_sacrifice_depth);
        Params { sacrifice_depth, ..self }
    }

    /// Applies a list such as `aspiration=30,static_base=50`.
    #[cfg(any(feature = "cli", feature = "tune"))]
    pub fn with_changes(mut self, list: &str) -> Result<Params, String> {
        for change in list.split([',', ' ']).filter(|change| !change.is_empty()) {
            let (name, value) = change.split_once('=').unwrap_or((change, ""));
            let mut knobs = Params::KNOBS.iter().zip(self.values_mut());
            let (knob, slot) =
                knobs.find(|(knob, _)| knob.name == name).ok_or(format!("no constant is named {name:?}"))?;
            let value = value.parse().ok().filter(|value| (knob.min..=knob.max).contains(value));
            *slot = value.ok_or(format!("{name} takes a number from {} to {}", knob.min, knob.max))?;
        }
        Ok(self)
    }
}
