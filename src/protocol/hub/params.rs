//! Hub's parameters, which are the engine's options under other names.

use crate::engine::Setting;
use crate::engine::options::{self, DEFAULT_HASH_MB, Kind, MAX_HASH_MB};

/// Each Hub name with its UCI name.
const ALIASES: [(&str, &str); 14] = [
    ("variant", "UCI_Variant"),
    ("threads", "Threads"),
    ("ponder", "Ponder"),
    ("move-overhead", "Move Overhead"),
    ("draw-rules", "DrawRules"),
    ("last-piece-loses", "LastPieceLoses"),
    ("eval-file", "EvalFile"),
    ("bb-path", "TablePath"),
    ("use-tables", "UseTables"),
    ("book", "OwnBook"),
    ("book-file", "BookFile"),
    ("book-variety", "BookVariety"),
    ("book-ply", "BookPly"),
    ("skill", "Skill Level"),
];

/// A megabyte holds 2^17 hash entries.
const ENTRIES_PER_MB_LOG2: u64 = 17;

const TT_SIZE: Kind = Kind::Spin {
    default: DEFAULT_HASH_MB.ilog2() as u64 + ENTRIES_PER_MB_LOG2,
    min: 0,
    max: MAX_HASH_MB.ilog2() as u64 + ENTRIES_PER_MB_LOG2,
    set: |size| Setting::Hash(1 << size.saturating_sub(ENTRIES_PER_MB_LOG2)),
};

fn all() -> impl Iterator<Item = (&'static str, Kind)> {
    let aliased = ALIASES.into_iter().filter_map(|(name, option)| Some((name, options::find(option)?.1)));
    aliased.chain([("tt-size", TT_SIZE)])
}

/// `bb-size` is listed for the clients that set it, and changes nothing: lidraughts-bot sends 0 unasked.
pub(super) fn greeting() -> String {
    let params: String =
        all().map(|(name, kind)| format!("param name={name} {}\n", declaration(kind))).collect();
    format!(
        "id name=shashki version={} author=\"the shashki developers\"\n{params}\
         param name=numbering value=auto type=enum values=\"auto b8 a1\"\n\
         param name=bb-size value=6 type=int min=0 max=16\n\
         param name=initial-time value=0 type=int min=0 max=1000000\nwait",
        env!("CARGO_PKG_VERSION")
    )
}

fn declaration(kind: Kind) -> String {
    match kind {
        Kind::Check { default, .. } => format!("value={default} type=bool"),
        Kind::Spin { default, min, max, .. } => format!("value={default} type=int min={min} max={max}"),
        Kind::Choice { choices, .. } => {
            format!("value={} type=enum values=\"{}\"", choices()[0], choices().join(" "))
        }
        Kind::Text { .. } | Kind::Button { .. } => "value=\"\" type=string".to_owned(),
    }
}

pub(super) fn is_path(name: &str) -> bool {
    all().any(|(known, kind)| known == name && matches!(kind, Kind::Text { .. }))
}

/// The setting for a parameter; none for an unknown one, which Hub says to ignore.
pub(super) fn setting(name: &str, value: &str) -> Result<Option<Setting>, String> {
    all().find(|&(known, _)| known == name).map(|(name, kind)| kind.read(name, value)).transpose()
}
