//! The order in which a pair's tiles are solved, and the memory that it takes.
//!
//! A tile needs the tiles of earlier squads on either side, so the work goes in slanting waves.
//! A solved tile is held only until the last step into it has been taken.

use super::army::Army;
use super::tile::Matrix;
use crate::tables::index::FlatBoard;
use crate::tables::material::Material;

/// A squad of each side.
pub(super) type Tile = [usize; 2];

pub(super) struct Schedule {
    pub armies: [Army; 2],
    last_visitors: [Vec<usize>; 2],
    /// The waves from one squad of each side to its next.
    slant: [usize; 2],
    threads: usize,
}

impl Schedule {
    /// Of the two ways to go through the tiles, takes the one that needs less memory.
    pub fn new<B: FlatBoard>(material: Material, threads: usize) -> Schedule {
        let armies = [material, material.passed()].map(Army::new::<B>);
        let last_visitors = [0, 1].map(|side| armies[side].last_visitors());
        // Tiles differ in their work, so a wave has some more than there are threads.
        let [first, second] = [0, 1].map(|side| armies[side].squads().div_ceil(2 * threads - 1));
        let mut schedule = Schedule { armies, last_visitors, slant: [second, 1], threads };
        let bytes = schedule.peak_bytes();
        schedule.slant = [1, first];
        if schedule.peak_bytes() > bytes {
            schedule.slant = [second, 1];
        }
        schedule
    }

    fn wave_of(&self, tile: Tile) -> usize {
        tile[0] * self.slant[0] + tile[1] * self.slant[1]
    }

    /// The tiles of a wave need only those of earlier waves.
    pub fn waves(&self) -> Vec<Vec<Tile>> {
        let [first, second] = [0, 1].map(|side| self.armies[side].squads());
        let mut waves = vec![Vec::new(); self.wave_of([first - 1, second - 1]) + 1];
        for tile in (0..first).flat_map(|squad| (0..second).map(move |other| [squad, other])) {
            waves[self.wave_of(tile)].push(tile);
        }
        waves
    }

    /// The last wave that reads the values of `side` in this tile.
    pub fn last_use(&self, mut tile: Tile, side: usize) -> usize {
        tile[1 - side] = self.last_visitors[1 - side][tile[1 - side]];
        self.wave_of(tile)
    }

    pub fn cells(&self, tile: Tile) -> u64 {
        self.armies[0].len(tile[0]) as u64 * self.armies[1].len(tile[1]) as u64
    }

    fn bytes(&self, tile: Tile, side: usize) -> u64 {
        Matrix::bytes(self.armies[1 - side].len(tile[1 - side]), self.armies[side].len(tile[side]))
    }

    /// The most that the tiles take at any time.
    pub fn peak_bytes(&self) -> u64 {
        let waves = self.waves();
        let (mut freed, mut held, mut peak) = (vec![0; waves.len()], 0, 0);
        for (number, wave) in waves.iter().enumerate() {
            let mut largest = 0;
            for &tile in wave {
                largest = largest.max(self.bytes(tile, 0) + self.bytes(tile, 1));
                for side in 0..2 {
                    held += self.bytes(tile, side);
                    freed[self.last_use(tile, side)] += self.bytes(tile, side);
                }
            }
            // A tile in hand has two more matrices for each side, and its lists of steps.
            peak = peak.max(held + largest * 5 / 2 * wave.len().min(2 * self.threads) as u64);
            held -= freed[number];
        }
        peak
    }
}
