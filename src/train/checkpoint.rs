//! The file from which `train learn` resumes.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::eval::Network;
use crate::support::files::write_atomically;
use crate::support::format::{Format, load};

const FORMAT: Format = Format { name: "checkpoint of learning", magic: *b"SHASHLRN", version: 1 };
const MAX_FILE_SIZE: u64 = 16 << 20;

pub(super) struct Checkpoint {
    /// Tells runs apart.
    settings: String,
    /// Those learnt so far.
    pub positions: u64,
    pub network: Arc<Network>,
}

impl Checkpoint {
    /// What the same run has saved at `path`, or else its start.
    pub fn resume(path: &Path, settings: String, start: &Arc<Network>) -> Result<Checkpoint> {
        if !path.exists() {
            return Ok(Checkpoint { settings, positions: 0, network: start.clone() });
        }
        let saved = load(path, MAX_FILE_SIZE, Checkpoint::from_bytes)?;
        ensure!(
            saved.settings == settings && saved.network.variant == start.variant,
            "{} is from a run of {} with {:?}, not {settings:?}; choose another --out, or delete it",
            path.display(),
            saved.network.variant,
            saved.settings
        );
        Ok(saved)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let parts =
            [&self.positions.to_le_bytes(), self.settings.as_bytes(), b"\n", &self.network.to_bytes()];
        write_atomically(path, &FORMAT.seal(&parts.concat()))
    }

    fn from_bytes(bytes: &[u8]) -> Result<Checkpoint> {
        let (positions, rest) = FORMAT.open(bytes)?.split_first_chunk().context("it is empty")?;
        let end = rest.iter().position(|&byte| byte == b'\n').context("it has no settings")?;
        Ok(Checkpoint {
            settings: String::from_utf8_lossy(&rest[..end]).into_owned(),
            positions: u64::from_le_bytes(*positions),
            network: Arc::new(Network::from_bytes(&rest[end + 1..])?),
        })
    }
}
