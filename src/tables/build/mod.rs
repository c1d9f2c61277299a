//! Building and verifying a set of files, one pair of slices at a time.

mod cells;
mod check;
mod finished;
mod pack;
mod solve;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, bail};

use super::file::{self, TableFile};
use super::folder::{file_names, most_pieces};
use super::index::{FlatBoard, Layout};
use super::material::Material;
use super::score::{MATE_PIECES, Metric};
use super::slice::{CLASS_SECTION, Slice, section_of};
use crate::rules::{Board, Flat, Variant, with_variant};
use crate::support::files::write_atomically;
use cells::Pair;
use check::Checker;
use finished::Finished;

/// A pair of slices that a job is done with.
pub(crate) struct Tally {
    /// The material, as in the file names.
    pub name: String,
    pub pieces: u32,
    pub positions: u64,
    pub bytes: u64,
    /// Whether a build found the files already there.
    pub kept: bool,
}

/// The files of one variant in one folder. The work runs on the current thread pool.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub variant: Variant,
    pub pieces: u32,
    pub dir: &'a Path,
}

/// `with_flat_type!(variant, B => expression)` is an error for a game without tables.
macro_rules! with_flat_type {
    ($variant:expr, $alias:ident => $body:expr) => {
        with_variant!($variant, Any => if const { Any::SPEC.towers } {
            bail!("there are no endgame tables for {}", $variant)
        } else {
            type $alias = Flat<<Any as Board>::Rules>;
            $body
        })
    };
}

impl<'a> Job<'a> {
    /// The job that covers the variant's files in `dir`, if there are any.
    pub fn found_in(dir: &'a Path, variant: Variant) -> Result<Option<Job<'a>>> {
        let pieces = most_pieces(&file_names(dir)?, variant);
        Ok((pieces > 0).then_some(Job { variant, pieces, dir }))
    }

    /// The positions of all the slices, with one side to move.
    pub fn positions(&self) -> u64 {
        self.positions_of(&Material::up_to(self.pieces))
    }

    fn positions_of(&self, materials: &[Material]) -> u64 {
        materials.iter().map(|material| material.positions(&self.variant.spec().geometry)).sum()
    }

    /// Roughly the bytes on disk, from the rates of the Russian set.
    pub fn disk_estimate(&self) -> u64 {
        let with_mates = Job { pieces: self.pieces.min(MATE_PIECES), ..*self }.positions();
        self.positions() / 16 + with_mates / 13
    }

    /// Roughly the most bytes in memory: the cells of a pair and the finished slices beside them.
    pub fn memory_estimate(&self) -> u64 {
        let len = |material: &Material| Layout::new(&self.variant.spec().geometry, *material).len as u64;
        let pairs = self.pairs();
        let at = |nth: usize| {
            let (done, to_come) = (pairs[..nth].concat(), pairs[nth..].concat());
            let held = done.iter().filter(|&&slice| to_come.iter().any(|material| material.leads_to(slice)));
            let width = if pairs[nth][0].pieces() <= MATE_PIECES { 3 } else { 1 };
            held.map(len).sum::<u64>() * width + pairs[nth].iter().map(len).sum::<u64>() * (width + 2)
        };
        // The agenda and the packed blocks add about a fifth.
        (0..pairs.len()).map(at).max().unwrap_or(0) / 5 * 6
    }

    /// Each material with its counterpart, in an order in which they can be solved.
    fn pairs(&self) -> Vec<Vec<Material>> {
        let pair = |material: Material| match material.slot().cmp(&material.passed().slot()) {
            std::cmp::Ordering::Less => None,
            std::cmp::Ordering::Equal => Some(vec![material]),
            std::cmp::Ordering::Greater => Some(vec![material, material.passed()]),
        };
        Material::up_to(self.pieces).into_iter().filter_map(pair).collect()
    }

    fn open(&self, materials: &[Material]) -> Result<Vec<Slice>> {
        let open = |&material| {
            let file = TableFile::open(self.dir, self.variant, material)?;
            file.check()?;
            Ok(Slice::new(file))
        };
        materials.iter().map(open).collect()
    }

    fn tally(&self, materials: &[Material], bytes: usize, kept: bool) -> Tally {
        let (name, pieces) = (materials[0].to_string(), materials[0].pieces());
        Tally { name, pieces, positions: self.positions_of(materials), bytes: bytes as u64, kept }
    }

    /// Writes every file that is missing or damaged, and keeps the others.
    pub fn build(&self, report: &mut dyn FnMut(Tally)) -> Result<()> {
        with_flat_type!(self.variant, B => self.build_as::<B>(report))
    }

    /// Checks every value of every file.
    pub fn verify(&self, report: &mut dyn FnMut(Tally)) -> Result<()> {
        with_flat_type!(self.variant, B => self.verify_as::<B>(report))
    }

    fn build_as<B: FlatBoard>(&self, report: &mut dyn FnMut(Tally)) -> Result<()> {
        std::fs::create_dir_all(self.dir)
            .with_context(|| format!("cannot create the folder {}", self.dir.display()))?;
        let pairs = self.pairs();
        let missing: Vec<bool> = pairs.iter().map(|pair| self.open(pair).is_err()).collect();
        let mut finished = Finished::new();
        for (nth, materials) in pairs.iter().enumerate() {
            let to_come = to_unpack_or_solve(&pairs[nth..], &missing[nth..]);
            let mates_to_come =
                (nth..pairs.len()).any(|nth| missing[nth] && pairs[nth][0].pieces() <= MATE_PIECES);
            finished.keep_for(&to_come, mates_to_come);
            let bytes = if missing[nth] {
                self.solve_pair::<B>(materials, &mut finished)?
            } else {
                let slices = self.open(materials)?;
                if mates_to_come && to_come.contains(&materials[0]) {
                    // Only a check works out the distances of the wins.
                    verify_pair::<B>(&slices, &mut finished)?;
                } else if to_come.contains(&materials[0]) {
                    unpack_classes::<B>(&slices, &mut finished)?;
                }
                slices.iter().map(|slice| slice.file.len()).sum()
            };
            report(self.tally(materials, bytes, !missing[nth]));
        }
        Ok(())
    }

    /// Gives the bytes written.
    fn solve_pair<B: FlatBoard>(&self, materials: &[Material], finished: &mut Finished) -> Result<usize> {
        let started = Instant::now();
        let pair = Pair::new::<B>(materials)?;
        let mut sections = vec![<[Vec<Vec<u8>>; 3]>::default(); materials.len()];
        for &metric in Metric::kept_for(materials[0].pieces()) {
            solve::solve::<B>(metric, &pair, finished)?;
            for (cells, sections) in pair.0.iter().zip(&mut sections) {
                finished.insert(metric, cells)?;
                if metric == Metric::Conversion {
                    sections[CLASS_SECTION] = pack::classes(cells);
                }
                sections[section_of(metric)] = pack::losses(cells, finished.classes(cells.layout.material));
            }
        }
        let mut written = 0;
        for (&material, sections) in materials.iter().zip(&sections) {
            let bytes = file::assemble(self.variant, material, sections)?;
            write_atomically(&self.dir.join(material.file_name(self.variant)), &bytes)?;
            log::info!("{material}: {} bytes after {:.1?}", bytes.len(), started.elapsed());
            written += bytes.len();
        }
        Ok(written)
    }

    fn verify_as<B: FlatBoard>(&self, report: &mut dyn FnMut(Tally)) -> Result<()> {
        let pairs = self.pairs();
        let opened: Vec<_> = pairs.iter().map(|pair| self.open(pair)).collect::<Result<_>>()?;
        let mut finished = Finished::new();
        for (nth, (materials, slices)) in pairs.iter().zip(opened).enumerate() {
            finished.keep_for(&pairs[nth..].concat(), materials[0].pieces() <= MATE_PIECES);
            let positions = verify_pair::<B>(&slices, &mut finished)?;
            let bytes = slices.iter().map(|slice| slice.file.len()).sum();
            report(Tally { positions, ..self.tally(materials, bytes, false) });
        }
        Ok(())
    }
}

/// The materials of the missing pairs, and of the pairs that those lead to in any number of moves.
fn to_unpack_or_solve(pairs: &[Vec<Material>], missing: &[bool]) -> Vec<Material> {
    let mut wanted: Vec<Material> = Vec::new();
    for (pair, &missing) in pairs.iter().zip(missing).rev() {
        if missing || wanted.iter().any(|later| pair.iter().any(|&material| later.leads_to(material))) {
            wanted.extend(pair);
        }
    }
    wanted
}

fn unpack_classes<B: FlatBoard>(slices: &[Slice], finished: &mut Finished) -> Result<()> {
    slices.iter().try_for_each(|slice| {
        let cells = cells::Cells::new::<B>(slice.layout.material)?;
        check::unpack::<B>(Metric::Conversion, slice, &cells, finished, false)?;
        finished.insert(Metric::Conversion, &cells)
    })
}

/// Gives the number of positions checked.
fn verify_pair<B: FlatBoard>(slices: &[Slice], finished: &mut Finished) -> Result<u64> {
    let materials: Vec<Material> = slices.iter().map(|slice| slice.layout.material).collect();
    let pair = Pair::new::<B>(&materials)?;
    let mut positions = 0;
    for &metric in Metric::kept_for(materials[0].pieces()) {
        for (slice, cells) in slices.iter().zip(&pair.0) {
            check::unpack::<B>(metric, slice, cells, finished, true)?;
        }
        positions = Checker { metric, pair: &pair, finished }.check::<B>(slices)?;
        pair.0.iter().try_for_each(|cells| finished.insert(metric, cells))?;
    }
    Ok(positions)
}
