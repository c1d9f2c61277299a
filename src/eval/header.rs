//! What a network's file holds before the weights.

use super::calibration::{Calibration, Numbers};

/// The last version with one output to a head, one curve, and its bytes in their plain order. No release wrote
/// those between it and the present one.
pub(super) const PLAIN_VERSION: u32 = 2;
/// The variant's name is padded with zeros to this many bytes.
const NAME_SIZE: usize = 16;

pub(super) struct Header {
    pub variant: String,
    pub calibration: Calibration,
}

/// How many of a [`Calibration`]'s first numbers a version stores. The old ones have one curve, with no root.
fn stored_numbers(version: u32) -> usize {
    if version <= PLAIN_VERSION { 3 } else { 7 }
}

impl Header {
    /// Takes the header off the front of a payload.
    pub fn read(version: u32, payload: &mut &[u8]) -> Option<Header> {
        let variant = String::from_utf8_lossy(payload.split_off(..NAME_SIZE)?).trim_end_matches('\0').into();
        let mut calibration = Calibration::NEUTRAL;
        let numbers: &mut Numbers = bytemuck::cast_mut(&mut calibration);
        for number in &mut numbers[..stored_numbers(version)] {
            *number = bytemuck::pod_read_unaligned(payload.split_off(..size_of::<f32>())?);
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
        bytes.extend(numbers[..stored_numbers(version)].iter().flat_map(|number| number.to_le_bytes()));
        bytes
    }
}
