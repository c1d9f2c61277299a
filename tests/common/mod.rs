//! What every test of the binary shares.

use std::process::Command;

/// Keeps a program away from the user's data folder: its own is never made, and it builds no tables.
pub const ISOLATED: [(&str, &str); 2] =
    [("SHASHKI_HOME", concat!(env!("CARGO_TARGET_TMPDIR"), "/no-data")), ("SHASHKI_BUILD_PIECES", "0")];

pub fn shashki() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shashki"));
    command.envs(ISOLATED);
    command
}
