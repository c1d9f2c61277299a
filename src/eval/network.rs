//! The network's weights and its file format.
//!
//! The inputs sum into [`WIDTH`] values. These are clipped and multiplied in pairs, which lets one
//! unit stand for "this pattern and that one". A head then takes the products through two small
//! layers to one number. All arithmetic is in integers, so every processor gives the same score.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail, ensure};
use bytemuck::{Pod, Zeroable};

use super::{Calibration, features};
use crate::rules::Variant;
use crate::support::format::{Format, read_limited};

pub(crate) const WIDTH: usize = 256;
pub(crate) const PRODUCTS: usize = WIDTH / 2;
/// The outputs of a head's first layer. Each goes on both clipped and squared.
pub(crate) const FIRST: usize = 16;
pub(crate) const SECOND: usize = 32;
pub(crate) const HEADS: usize = 8;

/// The sum that stands for 1. A product of two is shifted down to at most 127.
pub(crate) const SUM_ONE: i16 = 255;
pub(super) const PRODUCT_SHIFT: u32 = 9;
pub(crate) const PRODUCT_ONE: i32 = 127;
pub(crate) const FIRST_WEIGHT_ONE: i32 = 64;
/// Takes a first-layer sum to an activation.
pub(super) const FIRST_SHIFT: i32 = 3;
pub(crate) const ACTIVATION_ONE: i32 = (PRODUCT_ONE * FIRST_WEIGHT_ONE) >> FIRST_SHIFT;
pub(crate) const SQUARE_SHIFT: i32 = 10;
pub(super) const SECOND_SHIFT: i32 = 10;
/// The weight that stands for 1 in the second and the output layer.
pub(crate) const WEIGHT_ONE: i32 = 1 << SECOND_SHIFT;
pub(crate) const OUTPUT_ONE: i32 = ACTIVATION_ONE * WEIGHT_ONE;

const FORMAT: Format = Format { name: "network", magic: *b"SHASHNET", version: 1 };
const MAX_FILE_SIZE: u64 = 4 << 20;

// The weights are stored as they lie in memory.
const _: () = assert!(cfg!(target_endian = "little"), "the network format is little-endian");

/// The first layer's weights for one input, or its sums.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Row(pub [i16; WIDTH]);

/// The layers after the products, with the inputs grouped as vector instructions take them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Head {
    pub first: [[[i8; 4]; FIRST]; PRODUCTS / 4],
    pub first_bias: [i32; FIRST],
    /// For each first-layer unit and each output: the weights of its clipped and its squared value.
    pub second: [[[i16; 2]; SECOND]; FIRST],
    pub second_bias: [i32; SECOND],
    pub output: [i32; SECOND],
    /// Only the first is used; the rest fill the cache line.
    pub output_bias: [i32; 16],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    /// The variant's name, padded with zeros.
    variant: [u8; 16],
    calibration: Calibration,
}

pub(crate) struct Network {
    pub variant: Variant,
    pub calibration: Calibration,
    pub bias: Row,
    pub rows: Vec<Row>,
    pub heads: Vec<Head>,
}

impl Network {
    pub fn zeroed(variant: Variant) -> Network {
        Network {
            variant: variant.spec().variant,
            calibration: Calibration::NEUTRAL,
            bias: Row::zeroed(),
            rows: vec![Row::zeroed(); features::input_count(variant.spec())],
            heads: vec![Head::zeroed(); HEADS],
        }
    }

    /// The network in the binary, unpacked on first use.
    pub fn built_in(variant: Variant) -> Arc<Network> {
        static UNPACKED: [OnceLock<Arc<Network>>; Variant::ALL.len()] = [const { OnceLock::new() }; _];
        let variant = variant.spec().variant;
        let bytes: &[u8] = match variant {
            Variant::Russian | Variant::Vigman => include_bytes!("../../nets/russian.net"),
            Variant::Brazilian => include_bytes!("../../nets/brazilian.net"),
            Variant::Poddavki => include_bytes!("../../nets/poddavki.net"),
            Variant::Spantsiretti => include_bytes!("../../nets/spantsiretti.net"),
            Variant::Bashni => include_bytes!("../../nets/bashni.net"),
            Variant::Laska => include_bytes!("../../nets/laska.net"),
        };
        let unpack = || Arc::new(Network::from_bytes(bytes).expect("the tests read every built-in network"));
        UNPACKED[variant as usize].get_or_init(unpack).clone()
    }

    /// Reads a network file, which must be for `variant`.
    pub fn load(path: &Path, variant: Variant) -> Result<Network> {
        let network = Network::read(path)?;
        ensure!(
            network.plays(variant),
            "{} is a network for {}, not {variant}",
            path.display(),
            network.variant
        );
        Ok(network)
    }

    /// Reads a network to train `variant` from. It may be another game's, if that has the same pieces
    /// on the same board.
    pub fn adopt(path: &Path, variant: Variant) -> Result<Network> {
        let network = Network::read(path)?;
        let fits = network.rows.len() == features::input_count(variant.spec());
        ensure!(
            fits,
            "{} is a network for {}, which has another board than {variant}",
            path.display(),
            network.variant
        );
        Ok(Network { variant: variant.spec().variant, ..network })
    }

    fn read(path: &Path) -> Result<Network> {
        Network::from_bytes(&read_limited(path, MAX_FILE_SIZE)?)
            .with_context(|| format!("cannot use {}", path.display()))
    }

    pub fn plays(&self, variant: Variant) -> bool {
        self.variant == variant.spec().variant
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Network> {
        let Some((header, weights)) = FORMAT.open(bytes)?.split_at_checked(size_of::<Header>()) else {
            bail!("the network has no header");
        };
        let header: Header = bytemuck::pod_read_unaligned(header);
        let mut network =
            Network::zeroed(String::from_utf8_lossy(&header.variant).trim_end_matches('\0').parse()?);
        ensure!(header.calibration.is_valid(), "the network's calibration is out of range");
        network.calibration = header.calibration;
        let parts: [&mut [u8]; 3] = [
            bytemuck::bytes_of_mut(&mut network.bias),
            bytemuck::cast_slice_mut(&mut network.rows),
            bytemuck::cast_slice_mut(&mut network.heads),
        ];
        ensure!(
            parts.iter().map(|part| part.len()).sum::<usize>() == weights.len(),
            "the network has the wrong size"
        );
        parts.into_iter().fold(weights, |rest, part| {
            part.copy_from_slice(&rest[..part.len()]);
            &rest[part.len()..]
        });
        Ok(network)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut header = Header { variant: [0; 16], calibration: self.calibration };
        let name = self.variant.name().as_bytes();
        header.variant[..name.len()].copy_from_slice(name);
        let parts = [
            bytemuck::bytes_of(&header),
            bytemuck::bytes_of(&self.bias),
            bytemuck::cast_slice(&self.rows),
            bytemuck::cast_slice(&self.heads),
        ];
        FORMAT.seal(&parts.concat())
    }
}
