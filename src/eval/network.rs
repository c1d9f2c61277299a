//! The network's weights and its file format.
//!
//! The inputs sum into [`WIDTH`] values. These are clipped and multiplied in pairs, which lets one
//! unit stand for "this pattern and that one". A head then takes the products through two small
//! layers to two numbers: the log-odds of a win and of a loss, each against half the chance of a draw.
//! All arithmetic is in integers, so every processor gives the same score.
//!
//! A network has a set of such weights for each stage of the game, told by the number of pieces.
//! A position uses only one, so more stages know more at no cost in time.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};

use super::calibration::Calibration;
use super::header::{Header, PLAIN_VERSION};
use super::row::{Row, WIDTH};
use super::towers::TowerRows;
use super::{features, planes};
use crate::rules::{Variant, catalogue};
use crate::support::format::{FileError, Format, load};
use crate::support::shipped::shipped;

pub(crate) const PRODUCTS: usize = WIDTH / 2;
/// The outputs of a head's first layer. Each goes on both clipped and squared.
pub(crate) const FIRST: usize = 16;
pub(crate) const SECOND: usize = 32;
pub(crate) const HEADS: usize = 8;
pub(crate) const MAX_STAGES: usize = 16;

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

pub(crate) const FORMAT: Format = Format { name: "network", magic: *b"SHASHNET", version: 6 };
const MAX_FILE_SIZE: u64 = 8 << 20;

// The weights are read as they lie in memory.
const _: () = assert!(cfg!(target_endian = "little"), "the network format is little-endian");

/// The layers after the products, with the inputs grouped as vector instructions take them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Head {
    pub first: [[[i8; 4]; FIRST]; PRODUCTS / 4],
    pub first_bias: [i32; FIRST],
    /// For each first-layer unit and each output: the weights of its clipped and its squared value.
    pub second: [[[i16; 2]; SECOND]; FIRST],
    pub second_bias: [i32; SECOND],
    /// For a win and for a loss.
    pub outputs: [Output; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Output {
    pub weights: [i32; SECOND],
    /// Only the first is used; the rest fill the cache line.
    pub bias: [i32; 16],
}

impl Output {
    /// A head whose second output is the opposite of its first scores just what the first says.
    pub fn opposite(self) -> Output {
        Output { weights: self.weights.map(i32::wrapping_neg), bias: self.bias.map(i32::wrapping_neg) }
    }
}

/// The weights that judge the quiet positions of one game.
pub struct Network {
    pub(crate) variant: Variant,
    pub(crate) calibration: Calibration,
    stages: Arc<[Stage]>,
    /// Worked out from each stage.
    towers: Arc<[TowerRows]>,
}

/// The weights for some numbers of pieces, or of towers.
#[derive(Clone)]
pub(crate) struct Stage {
    /// With fewer pieces a later stage takes over. The last has 0.
    pub fewest_pieces: u32,
    pub bias: Row,
    pub rows: Vec<Row>,
    pub heads: Vec<Head>,
}

impl Stage {
    pub fn zeroed(variant: Variant) -> Stage {
        let rows = vec![Row::zeroed(); features::input_count(variant.spec())];
        Stage { fewest_pieces: 0, bias: Row::zeroed(), rows, heads: vec![Head::zeroed(); HEADS] }
    }

    /// The row of an input, or zeros for a number past the last.
    #[inline(always)]
    pub(super) fn row(&self, input: usize) -> &Row {
        static ZEROS: Row = Row([0; WIDTH]);
        let row = self.rows.as_ptr().wrapping_add(input);
        // SAFETY: `row` is chosen only if it lies within `rows`. `get` would do the same with a
        // branch, which is mispredicted here.
        unsafe { &*std::hint::select_unpredictable(input < self.rows.len(), row, &raw const ZEROS) }
    }

    /// Makes each head's second output the opposite of its first.
    pub(crate) fn oppose_outputs(&mut self) {
        self.heads.iter_mut().for_each(|head| head.outputs[1] = head.outputs[0].opposite());
    }

    /// The stages of a file, if they take up just these bytes.
    fn read_all(variant: Variant, version: u32, mut weights: &[u8]) -> Option<Vec<Stage>> {
        let mut stages: Vec<Stage> = Vec::new();
        while stages.last().is_none_or(|stage| stage.fewest_pieces > 0) {
            let mut stage = Stage::zeroed(variant);
            for part in stage.parts_mut(version) {
                part.copy_from_slice(weights.split_off(..part.len())?);
            }
            if version <= PLAIN_VERSION {
                stage.oppose_outputs();
            }
            stages.push(stage);
        }
        weights.is_empty().then_some(stages)
    }

    /// The parts in the order of a file. Version 1 has a single stage, without the first part.
    fn parts_mut(&mut self, version: u32) -> impl Iterator<Item = &mut [u8]> {
        let head_size = size_of::<Head>() - if version <= PLAIN_VERSION { size_of::<Output>() } else { 0 };
        let heads = self.heads.iter_mut().map(move |head| &mut bytemuck::bytes_of_mut(head)[..head_size]);
        let first_layer = [
            bytemuck::bytes_of_mut(&mut self.fewest_pieces),
            bytemuck::bytes_of_mut(&mut self.bias),
            bytemuck::cast_slice_mut(&mut self.rows),
        ];
        first_layer.into_iter().skip(usize::from(version == 1)).chain(heads)
    }
}

macro_rules! define_shipped_networks {
    (
        ($_dollar:tt)
        single {$(
            $(#[$_doc:meta])* $game:ident = $_number:literal, $_name:literal, $_board:ident
            $(, network($file:literal))? { $($_spec:tt)* }
        )*}
        doubled $_pairs:tt
    ) => {
        /// Nothing for a game that has no network yet, and else its bytes if they are there.
        fn shipped_network(variant: Variant) -> Option<Option<&'static [u8]>> {
            match variant.spec().variant {
                $($(Variant::$game => Some(shipped!(concat!($file, ".net"))),)?)*
                _ => None,
            }
        }
    };
}

catalogue!(define_shipped_networks);

impl Network {
    pub(crate) fn new(variant: Variant, stages: Vec<Stage>) -> Network {
        let towers = stages.iter().map(|stage| TowerRows::new(&stage.rows, variant.spec())).collect();
        let stages = stages.into();
        Network { variant: variant.spec().variant, calibration: Calibration::NEUTRAL, stages, towers }
    }

    /// It shares the weights.
    #[cfg(feature = "cli")]
    pub(crate) fn with_calibration(&self, calibration: Calibration) -> Network {
        Network {
            variant: self.variant,
            calibration,
            stages: self.stages.clone(),
            towers: self.towers.clone(),
        }
    }

    /// From the opening to the ending.
    pub(crate) fn stages(&self) -> &[Stage] {
        &self.stages
    }

    pub(super) fn towers(&self, stage: usize) -> &TowerRows {
        &self.towers[stage]
    }

    /// The number of the stage that judges positions with this many pieces.
    #[cfg(feature = "cli")]
    pub(crate) fn stage_for(&self, pieces: u32) -> usize {
        self.stages.iter().filter(|stage| pieces < stage.fewest_pieces).count()
    }

    /// Whether [`Network::built_in`] gives the real thing. Only in WebAssembly can it be missing.
    pub(crate) fn is_supplied(variant: Variant) -> bool {
        shipped_network(variant) != Some(None)
    }

    /// The network in the binary, unpacked on first use. A game without one counts material.
    pub(crate) fn built_in(variant: Variant) -> Arc<Network> {
        static UNPACKED: [OnceLock<Arc<Network>>; Variant::ALL.len()] = [const { OnceLock::new() }; _];
        let Some(bytes) = shipped_network(variant).flatten() else {
            return Arc::new(Network::counting_material(variant));
        };
        let unpack = || Arc::new(Network::from_bytes(bytes).expect("the tests read every built-in network"));
        UNPACKED[variant.spec().variant as usize].get_or_init(unpack).clone()
    }

    /// One product carries the balance of material, around a half, through one unit of each layer.
    pub(super) fn counting_material(variant: Variant) -> Network {
        const MAN: f32 = 8.0;
        let (spec, mut stage) = (variant.spec(), Stage::zeroed(variant));
        (stage.bias.0[0], stage.bias.0[PRODUCTS]) = (SUM_ONE / 2 + 1, SUM_ONE);
        for (input, row) in stage.rows.iter_mut().enumerate() {
            row.0[0] = (features::material(spec, input) * if spec.giveaway { 0.0 } else { MAN }) as i16;
        }
        for head in &mut stage.heads {
            (head.first[0][0][0], head.second[0][0][0]) = (FIRST_WEIGHT_ONE as i8, WEIGHT_ONE as i16);
            let win = &mut head.outputs[0];
            win.weights[0] = 96 * WEIGHT_ONE;
            win.bias[0] = -win.weights[0] * ((64 * FIRST_WEIGHT_ONE) >> FIRST_SHIFT);
        }
        stage.oppose_outputs();
        Network::new(variant, vec![stage])
    }

    /// Reads a network file, which must be for `variant`.
    pub fn load(path: impl AsRef<Path>, variant: Variant) -> Result<Network, FileError> {
        load(path.as_ref(), MAX_FILE_SIZE, |bytes| {
            let network = Network::from_bytes(bytes)?;
            ensure!(network.plays(variant), "it is a network for {}, not {variant}", network.variant);
            Ok(network)
        })
    }

    /// Reads a network to train `variant` from. It may be another game's, if that has the same pieces
    /// on the same board.
    #[cfg(feature = "cli")]
    pub(crate) fn adopt(path: &Path, variant: Variant) -> Result<Network, FileError> {
        load(path, MAX_FILE_SIZE, |bytes| {
            let network = Network::from_bytes(bytes)?;
            let fits = features::input_count(network.variant.spec()) == features::input_count(variant.spec());
            ensure!(fits, "it is a network for {}, which has another board than {variant}", network.variant);
            Ok(Network { variant: variant.spec().variant, ..network })
        })
    }

    pub(crate) fn plays(&self, variant: Variant) -> bool {
        self.variant == variant.spec().variant
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Network> {
        let (version, mut weights) = FORMAT.open_any(bytes)?;
        ensure!(
            version <= PLAIN_VERSION || version == FORMAT.version,
            "the network has format version {version}, which no release has written"
        );
        let Header { variant, calibration } =
            Header::read(version, &mut weights).context("the network has no header")?;
        let variant = variant.parse()?;
        ensure!(calibration.is_valid(), "the network's calibration is out of range");
        let read = |weights: &[u8]| Stage::read_all(variant, version, weights);
        let stages = if version <= PLAIN_VERSION {
            read(weights)
        } else {
            planes::join(weights).and_then(|it| read(&it))
        };
        let stages = stages.context("the network has the wrong size")?;
        ensure!(stages.len() <= MAX_STAGES, "the network has more than {MAX_STAGES} stages");
        ensure!(
            stages.is_sorted_by(|a, b| a.fewest_pieces > b.fewest_pieces),
            "the network's stages are out of order"
        );
        Ok(Network { calibration, ..Network::new(variant, stages) })
    }

    #[cfg(any(test, feature = "cli"))]
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        self.stored(FORMAT.version)
    }

    #[cfg(any(test, feature = "cli"))]
    fn stored(&self, version: u32) -> Vec<u8> {
        let header = Header { variant: self.variant.name().into(), calibration: self.calibration };
        let mut weights = Vec::new();
        for stage in self.stages() {
            stage.clone().parts_mut(version).for_each(|part| weights.extend_from_slice(part));
        }
        let weights = if version <= PLAIN_VERSION { weights } else { planes::split(&weights) };
        Format { version, ..FORMAT }.seal(&[header.to_bytes(version), weights].concat())
    }

    /// Tells networks apart. The number is the checksum in the oldest format that holds the weights,
    /// which is what stored training games name a network by.
    #[cfg(feature = "cli")]
    pub(crate) fn fingerprint(&self) -> u32 {
        let mut heads = self.stages.iter().flat_map(|stage| &stage.heads);
        let has_one_output = heads.all(|head| head.outputs[1] == head.outputs[0].opposite());
        let bytes =
            self.stored(if has_one_output { self.stages.len().min(2) as u32 } else { FORMAT.version });
        crc32fast::hash(&bytes[..bytes.len() - 4])
    }
}
