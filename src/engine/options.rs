//! The engine's options: their names, their kinds, and reading their values.

use crate::notation::quoted;
use crate::rules::{DrawRules, Variant};
use crate::search::Skill;

pub(crate) const DEFAULT_HASH_MB: usize = 64;
pub(crate) const MAX_HASH_MB: usize = 1 << 20;
pub(crate) const MAX_THREADS: usize = 256;
pub(crate) const MAX_LINES: usize = 256;
pub(super) const DEFAULT_OVERHEAD_MS: u64 = 2;
pub(super) const DEFAULT_VARIETY: u32 = 50;
pub(crate) const MAX_BOOK_PLY: u32 = 1000;

/// A change to one option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    Variant(Variant),
    Hash(usize),
    Threads(usize),
    Lines(usize),
    /// Only tells front ends that `go ponder` works.
    Ponder,
    Overhead(u64),
    ClearHash,
    DrawRules(DrawRules),
    LastPieceLoses(bool),
    /// An empty path stands for the default, here and in the next two.
    EvalFile(String),
    TablePath(String),
    BookFile(String),
    UseTables(bool),
    OwnBook(bool),
    BookVariety(u32),
    BookPly(u32),
    Skill(u32),
    ShowChances(bool),
    #[cfg(feature = "tune")]
    Params(String),
}

/// What values an option takes, and the setting that each one makes.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Check {
        default: bool,
        set: fn(bool) -> Setting,
    },
    Spin {
        default: u64,
        min: u64,
        max: u64,
        set: fn(u64) -> Setting,
    },
    /// The first choice is the default.
    Choice {
        choices: fn() -> Vec<&'static str>,
        set: fn(&str) -> Option<Setting>,
    },
    Text {
        set: fn(String) -> Setting,
    },
    Button {
        set: fn() -> Setting,
    },
}

const fn check(default: bool, set: fn(bool) -> Setting) -> Kind {
    Kind::Check { default, set }
}

const fn spin(default: u64, min: u64, max: u64, set: fn(u64) -> Setting) -> Kind {
    Kind::Spin { default, min, max, set }
}

pub(crate) const VARIANT: Kind = Kind::Choice {
    choices: || Variant::ALL.iter().map(|variant| variant.name()).collect(),
    set: |name| name.parse().ok().map(Setting::Variant),
};

const DRAW_RULES: Kind = Kind::Choice {
    choices: || DrawRules::ALL.map(DrawRules::name).to_vec(),
    set: |name| {
        DrawRules::ALL
            .into_iter()
            .find(|rules| rules.name().eq_ignore_ascii_case(name))
            .map(Setting::DrawRules)
    },
};

pub(crate) const OPTIONS: &[(&str, Kind)] = &[
    ("UCI_Variant", VARIANT),
    ("Hash", spin(DEFAULT_HASH_MB as u64, 1, MAX_HASH_MB as u64, |n| Setting::Hash(n as usize))),
    ("Threads", spin(1, 1, MAX_THREADS as u64, |n| Setting::Threads(n as usize))),
    ("MultiPV", spin(1, 1, MAX_LINES as u64, |n| Setting::Lines(n as usize))),
    ("Ponder", check(false, |_| Setting::Ponder)),
    ("Move Overhead", spin(DEFAULT_OVERHEAD_MS, 0, 10_000, Setting::Overhead)),
    ("Clear Hash", Kind::Button { set: || Setting::ClearHash }),
    ("DrawRules", DRAW_RULES),
    ("LastPieceLoses", check(false, Setting::LastPieceLoses)),
    ("EvalFile", Kind::Text { set: Setting::EvalFile }),
    ("TablePath", Kind::Text { set: Setting::TablePath }),
    ("UseTables", check(true, Setting::UseTables)),
    ("OwnBook", check(false, Setting::OwnBook)),
    ("BookFile", Kind::Text { set: Setting::BookFile }),
    ("BookVariety", spin(DEFAULT_VARIETY as u64, 0, 100, |n| Setting::BookVariety(n as u32))),
    ("BookPly", spin(MAX_BOOK_PLY as u64, 0, MAX_BOOK_PLY as u64, |n| Setting::BookPly(n as u32))),
    ("Skill Level", spin(Skill::MAX_LEVEL as u64, 0, Skill::MAX_LEVEL as u64, |n| Setting::Skill(n as u32))),
    ("UCI_ShowWDL", check(false, Setting::ShowChances)),
    #[cfg(feature = "tune")]
    ("SearchParams", Kind::Text { set: Setting::Params }),
];

/// Finds an option, whatever the case and the spacing of its name.
pub(crate) fn find(name: &str) -> Option<(&'static str, Kind)> {
    let letters = |name: &str| name.split_whitespace().collect::<String>().to_ascii_lowercase();
    let wanted = letters(name);
    OPTIONS.iter().copied().find(|(known, _)| letters(known) == wanted)
}

impl Kind {
    /// The setting for a value, or the reason that `name` does not take it.
    pub fn read(self, name: &str, value: &str) -> Result<Setting, String> {
        let refuse = |wanted: String| format!("{name} takes {wanted}, not {}", quoted(value));
        match self {
            Kind::Check { set, .. } => {
                value.to_ascii_lowercase().parse().map(set).map_err(|_| refuse("true or false".into()))
            }
            Kind::Spin { min, max, set, .. } => {
                let number = value.parse().ok().filter(|number| (min..=max).contains(number));
                number.map(set).ok_or_else(|| refuse(format!("a whole number from {min} to {max}")))
            }
            Kind::Choice { choices, set } => {
                set(value).ok_or_else(|| refuse(format!("one of {}", choices().join(", "))))
            }
            Kind::Text { .. } if value.len() > 4096 => Err(refuse("at most 4096 bytes".into())),
            Kind::Text { set } => {
                // Windows puts quotes round a copied path.
                let path = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value);
                Ok(set(if path == "<empty>" { String::new() } else { path.to_owned() }))
            }
            Kind::Button { set } => Ok(set()),
        }
    }
}
