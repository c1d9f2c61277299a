//! The search's constants, as data, so that self-play can tune them.
//!
//! Margins are in the network's units, where 100 multiplies the odds by e.

use crate::rules::Variant;

/// A constant's name, its range, and the step by which tuning first varies it (0: not tuned).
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
            pub const KNOBS: &[Knob] = &[$(Knob { name: stringify!($name), min: $min, max: $max, step: $step },)*];

            /// The values, in the order of [`Params::KNOBS`].
            pub fn values_mut(&mut self) -> Vec<&mut i32> {
                vec![$(&mut self.$name,)*]
            }
        }
    };
}

params! {
    /// Half the width of the first aspiration window.
    aspiration = 25, 4..=200, step 6;
    /// A quiet node up to this depth is cut off by a static score well above beta.
    static_depth = 4, 0..=12, step 0;
    static_base = 40, 0..=1000, step 15;
    static_margin = 50, 0..=1000, step 12;
    static_threat = 1000, 0..=1000, step 0;
    lead_margin = 1000, 1..=1000, step 0;
    lead_base = 0, -200..=1000, step 0;
    order_depth = 99, 1..=99, step 0;
    capture_free = 0, 0..=1, step 0;
    /// From this depth a node is cut off by a reduced search that beats a raised beta.
    probe_depth = 99, 2..=99, step 0;
    probe_base = 20, 0..=500, step 10;
    probe_margin = 12, 0..=200, step 3;
    /// The reduced search's share of the depth, in percent.
    probe_share = 45, 10..=90, step 6;
    /// Late moves are reduced by `base + slope * ln(depth) * ln(rank)` hundredths of a ply.
    reduction_base = 100, 0..=300, step 20;
    reduction_slope = 50, 0..=200, step 10;
    /// Hundredths of a ply less reduction on the principal variation, and for a good history.
    reduction_pv = 100, 0..=300, step 25;
    reduction_history = 0, 0..=400, step 20;
    /// Hundredths of a ply more for a move that lets the opponent capture.
    reduction_offer = 0, -200..=300, step 30;
    /// Off the principal variation, only this many quiet moves and one more a ply are searched.
    late_moves = 99, 0..=99, step 0;
    /// From this depth a hash move that is far better than the rest is extended.
    singular_depth = 99, 4..=99, step 0;
    singular_margin = 60, 0..=500, step 12;
    /// Whether the only legal move costs no depth.
    single_reply = 1, 0..=1, step 0;
    /// Whether a leaf that is threatened with a capture gets one more ply.
    threat_ply = 0, 0..=1, step 0;
    /// A leaf within this of alpha tries the moves that offer a piece.
    sacrifice_margin = 0, 0..=2000, step 0;
    /// The weights of the histories by neighbourhood and by previous move, in sixteenths.
    pattern_weight = 0, 0..=64, step 4;
    reply_weight = 0, 0..=64, step 4;
    /// From this depth a node without a hash move is searched one ply less.
    unknown_depth = 99, 2..=99, step 0;
    /// The number of moves that the clock is shared among.
    moves_ahead = 20, 4..=60, step 0;
    /// How strongly the best move's share of the nodes shortens the time, in percent.
    effort_weight = 0, 0..=240, step 0;
}

impl Params {
    pub const fn of(_variant: Variant) -> Params {
        Params::RUSSIAN
    }

    /// Applies a list such as `aspiration=30,probe_base=10`.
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
