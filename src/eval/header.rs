//! What a network's file holds before the weights.

use super::calibration::{Calibration, Numbers};
use super::network::PLAIN_VERSION;

/// The variant's name is padded with zeros to this many bytes.
const NAME_SIZE: usize = 16;

pub(super) struct Header {
    pub variant: String,
    pub calibration: Calibration,
}

/// The places in a [`Calibration`] of the numbers that a version stores. The old ones have one curve, with no root.
fn stored_places(version: u32) -> &'static [usize] {
    if version <= PLAIN_VERSION { &[0, 1, 2] } else { &[0, 1, 2, 3, 4, 5, 6] }
}

impl Header {
    /// Takes the header off the front of a payload.
    pub fn read(version: u32, payload: &mut &[u8]) -> Option<Header> {
        let variant = String::from_utf8_lossy(payload.split_off(..NAME_SIZE)?).trim_end_matches('\0').into();
        let mut calibration = Calibration::NEUTRAL;
        let numbers: &mut Numbers = bytemuck::cast_mut(&mut calibration);
        for &place in stored_places(version) {
            numbers[place] = bytemuck::pod_read_unaligned(payload.split_off(..size_of::<f32>())?);
        }
        if version <= PLAIN_VERSION {
            calibration.few = calibration.many;
        }
        Some(Header { variant, calibration })
    }

    #[cfg(any(test, feature = "cli"))]
    pub fn to_bytes(&self, version: u32) -> Vec<u8> {
        let mut bytes = self.variant.clone().into_bytes();
        bytes.resize(NAME_SIZE, 0);
        let numbers: Numbers = bytemuck::cast(self.calibration);
        bytes.extend(stored_places(version).iter().flat_map(|&place| numbers[place].to_le_bytes()));
        bytes
    }
}
