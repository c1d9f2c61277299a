//! Builds and verifies the files of havens.

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::closure::Closure;
use super::fill::fill;
use super::index::Layout;
use super::rows::{HOLDER, attackers, holders, position};
use super::{FORMAT, Havens, Label, whole_pieces};
use crate::rules::Position;
use crate::support::cpu::{Cpu, with_cpu};
use crate::support::files::write_atomically;
use crate::support::shard::Shard;
use crate::tables::build::{Job, Needs, with_flat_type};
use crate::tables::folder::file_names;
use crate::tables::index::FlatBoard;
use crate::tables::pages::assemble;
use crate::tables::set::Set;

/// A byte takes about as long to work out as this many positions of the tables.
const WORK_A_BYTE: u64 = 6;
/// For the lists of formations.
const WORKING_BYTES: u64 = 300_000_000;

/// The havens of up to some pieces on one set of tables. The work runs on the current thread pool.
pub(crate) struct HavenJob<'a> {
    pub tables: Job<'a>,
    pub pieces: u32,
    havens: Havens,
}

impl<'a> HavenJob<'a> {
    pub fn new(tables: Job<'a>, pieces: u32) -> HavenJob<'a> {
        HavenJob { tables, pieces, havens: Havens::empty(tables.variant, tables.pieces) }
    }

    /// The jobs that cover the havens which rest on these tables, or on fewer of them.
    pub fn found_with(tables: Job<'a>) -> Result<Vec<HavenJob<'a>>> {
        let names = file_names(tables.dir)?;
        let job = |pieces| {
            Some(HavenJob::new(Job { pieces, ..tables }, whole_pieces(&names, tables.variant, pieces)?))
        };
        Ok((2..=tables.pieces).filter_map(job).collect())
    }

    /// In an order in which they can be built.
    fn labels(&self) -> Vec<Label> {
        let Job { variant, pieces: reach, .. } = self.tables;
        (reach + 1..=self.pieces).flat_map(|pieces| Label::all_with(variant, reach, pieces)).collect()
    }

    fn layout(&self, label: Label) -> Layout {
        Layout::new(&self.havens.formations, label.sides)
    }

    /// Without headers and checksums.
    pub fn bytes(&self) -> u64 {
        self.labels().into_iter().map(|label| self.layout(label).bytes).sum()
    }

    /// Opens a file, if it passes every checksum.
    fn take_in(&mut self, label: Label) -> Result<()> {
        let haven = self.havens.open(self.tables.dir, label)?;
        haven.pages.check()?;
        self.havens.insert(label, haven);
        Ok(())
    }

    /// Takes in what the folder already holds, and says what the rest needs. Its work is counted in bytes.
    pub fn survey(&mut self) -> Needs {
        let mut needs = Needs::default();
        for label in self.labels() {
            if self.take_in(label).is_err() {
                let bytes = self.layout(label).bytes;
                needs.disk += bytes;
                needs.work += bytes * WORK_A_BYTE;
                needs.memory = needs.memory.max(2 * bytes + WORKING_BYTES);
            }
        }
        needs
    }

    /// Writes the files that the survey has not taken in.
    pub fn build(&mut self, bar: &ProgressBar) -> Result<()> {
        let tables = self.tables.set()?;
        for label in self.labels() {
            if self.havens.file(label.sides).is_none() {
                bar.set_message(label.file_name());
                let body = with_flat_type!(label.variant, B => {
                    with_cpu!(true, cpu => fill::<B>(label, &tables, &self.havens, cpu, bar))
                });
                tables.pages().find_map(|pages| pages.take_error()).map_or(Ok(()), Err)?;
                let path = self.tables.dir.join(label.file_name());
                write_atomically(&path, &assemble(&FORMAT, &label.fields(), &body))?;
                self.take_in(label)?;
            }
        }
        Ok(())
    }

    pub fn verify_checksums(&mut self) -> Result<()> {
        self.labels().into_iter().try_for_each(|label| self.take_in(label))
    }

    /// Checks that each position in a shard's rows follows from its successors, and counts them.
    pub fn verify(&mut self, shard: Shard, bar: &ProgressBar) -> Result<u64> {
        self.verify_checksums()?;
        let (tables, mut positions) = (self.tables.set()?, 0);
        for label in self.labels() {
            bar.set_message(label.file_name());
            positions += with_flat_type!(label.variant, B => {
                with_cpu!(true, cpu => self.verify_file::<B>(label, &tables, shard, cpu, bar))
            })?;
        }
        Ok(positions)
    }

    fn verify_file<B: FlatBoard>(
        &self,
        label: Label,
        tables: &Set,
        shard: Shard,
        cpu: impl Cpu,
        bar: &ProgressBar,
    ) -> Result<u64> {
        let (layout, mut positions) = (self.layout(label), 0);
        let attackers = attackers(label, &layout);
        for (steps, holders) in holders(label, &layout).iter().enumerate() {
            let rows = holders.par_iter().enumerate().filter(|&(nth, _)| shard.owns(nth as u64));
            let attackers = &attackers[..layout.width(steps)];
            let counts = rows.map_init(
                || Closure::new(cpu, tables, &self.havens),
                |closure, (_, &holder)| {
                    cpu.call(
                        #[inline(always)]
                        || self.verify_row::<B>(label, holder, attackers, closure),
                    )
                },
            );
            positions += counts.try_reduce(|| 0, |a, b| Ok(a + b))?;
            bar.inc(holders.len() as u64 * layout.row_bytes(steps));
        }
        Ok(positions)
    }

    /// It reads the file as a proof does, and so does not rely on how the builder fills it.
    #[inline(always)]
    fn verify_row<B: FlatBoard>(
        &self,
        label: Label,
        holder: u64,
        attackers: &[u64],
        closure: &mut Closure<impl Cpu>,
    ) -> Result<u64> {
        let mut positions = 0;
        for &attacker in attackers.iter().filter(|&&attacker| attacker & holder == 0) {
            let moving = position::<B>(holder, attacker);
            for board in [moving, B::of(moving.tops().passed())] {
                if self.havens.hold(&board, HOLDER) == Some(true) {
                    if !closure.follows(&board) {
                        let (path, fen) =
                            (self.tables.dir.join(label.file_name()), Position::from_board(board));
                        bail!("{} is wrong: no move shows that White holds {fen}", path.display());
                    }
                    positions += 1;
                }
            }
        }
        Ok(positions)
    }
}
