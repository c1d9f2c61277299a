//! Writes the files that a set lacks, one pair of slices at a time.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{DecimalBytes, HumanDuration, ProgressBar};

use super::finished::{Finished, LEAST_BUDGET};
use super::job::{Job, Tally, with_flat_type};
use super::pair::Pair;
use super::schedule::Schedule;
use super::{pack, solve};
use crate::support::files::write_atomically;
use crate::tables::file;
use crate::tables::index::{FlatBoard, Layout};
use crate::tables::score::{MATE_PIECES, Metric};

/// Positions that one core solves in a second, for the first estimate of a build.
const POSITIONS_A_SECOND: u64 = 12_000_000;

/// What the missing files need, roughly.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    pub positions: u64,
    /// The positions, counted once for each kind of distance.
    pub work: u64,
    pub disk: u64,
    pub memory: u64,
}

impl Needs {
    /// Refuses a build for which `memory`, or the disk of `dir`, is too small.
    pub fn check(self, memory: u64, dir: &Path) -> Result<()> {
        let (to_hold, to_write, allowed) =
            (DecimalBytes(self.memory), DecimalBytes(self.disk), DecimalBytes(memory));
        ensure!(self.memory <= memory, "the build needs {to_hold} of memory, and may use {allowed}");
        let existing =
            std::path::absolute(dir)?.ancestors().find(|folder| folder.exists()).map(Path::to_owned);
        if let Some(free) = existing.and_then(|folder| fs4::available_space(folder).ok()) {
            let (place, left) = (dir.display(), DecimalBytes(free));
            ensure!(self.disk <= free, "the build needs {to_write} of disk, and {place} has {left} free");
        }
        Ok(())
    }

    /// On the current thread pool.
    pub fn time(self) -> HumanDuration {
        let speed = POSITIONS_A_SECOND * rayon::current_num_threads() as u64;
        HumanDuration(Duration::from_secs(self.work.div_ceil(speed)))
    }
}

pub(crate) struct Build<'a> {
    job: Job<'a>,
    finished: Finished,
    tally: Tally,
    /// The pairs that are absent or damaged, in an order in which they can be solved.
    missing: Vec<Pair>,
}

impl<'a> Build<'a> {
    /// Looks at what the folder already holds.
    pub fn survey(job: Job<'a>) -> Build<'a> {
        let mut build =
            Build { job, finished: Finished::new(), tally: Tally::default(), missing: Vec::new() };
        for pair in Pair::up_to(job.pieces) {
            if build.take_in(&pair).is_err() {
                build.missing.push(pair);
            }
        }
        build
    }

    fn take_in(&mut self, pair: &Pair) -> Result<()> {
        let slices = self.job.open(pair)?;
        let bytes = slices.iter().map(|slice| slice.file.pages.len()).sum();
        self.tally.add(pair.pieces(), pair.positions(self.job.variant), bytes);
        slices.into_iter().for_each(|slice| self.finished.insert(slice));
        Ok(())
    }

    fn first_need(&self, pair: &Pair) -> Option<&Pair> {
        self.missing.iter().find(|other| pair.needs(other))
    }

    /// The names of the missing pairs that need no other missing one.
    pub fn ready(&self) -> Vec<String> {
        self.missing.iter().filter(|pair| self.first_need(pair).is_none()).map(Pair::to_string).collect()
    }

    /// Leaves all but one pair to other builds.
    pub fn keep_only(&mut self, name: &str) -> Result<()> {
        let Some(pair) = Pair::up_to(self.job.pieces).into_iter().find(|pair| pair.is_named(name)) else {
            bail!("{name:?} is no material of up to {} pieces; write one as in KKmvK", self.job.pieces);
        };
        if let Some(need) = self.first_need(&pair).filter(|_| !self.finished.has(pair.0[0])) {
            bail!("{name} is not ready: {need} must be built first");
        }
        self.missing.retain(|pair| pair.is_named(name));
        Ok(())
    }

    pub fn needs(&self) -> Result<Needs> {
        let mut needs = Needs::default();
        for pair in &self.missing {
            let positions = pair.positions(self.job.variant);
            let schedule = with_flat_type!(self.job.variant, B => schedule::<B>(pair));
            needs.positions += positions;
            needs.work += positions * Metric::kept_for(pair.pieces()).len() as u64;
            // These are the rates of the Russian set.
            needs.disk += positions / 15 + if pair.pieces() <= MATE_PIECES { positions / 13 } else { 0 };
            needs.memory = needs.memory.max(self.working_bytes(pair, &schedule) + LEAST_BUDGET);
        }
        Ok(needs)
    }

    /// The tiles, and a word of transcript for each loss: up to a third of the positions, for each metric.
    fn working_bytes(&self, pair: &Pair, schedule: &Schedule) -> u64 {
        let metrics = Metric::kept_for(pair.pieces()).len() as u64;
        schedule.peak_bytes() + pair.positions(self.job.variant) * 3 / 4 * metrics
    }

    /// Solves the missing pairs within about `memory` bytes, and gives the totals of the folder.
    /// It asks `stop` before each pair.
    pub fn run(
        mut self,
        needs: Needs,
        memory: u64,
        bar: &ProgressBar,
        stop: &dyn Fn() -> bool,
    ) -> Result<Tally> {
        let dir = self.job.dir;
        std::fs::create_dir_all(dir)
            .with_context(|| format!("cannot create the folder {}", dir.display()))?;
        // What the memos have once taken may not go back to the system, so the largest pair sets their share.
        let working = needs.memory.saturating_sub(LEAST_BUDGET);
        self.finished.allow(memory.saturating_sub(working));
        for pair in std::mem::take(&mut self.missing).into_iter().take_while(|_| !stop()) {
            self.finished.keep_for(&pair);
            bar.set_message(pair.to_string());
            with_flat_type!(self.job.variant, B => self.solve::<B>(&pair, bar))?;
            self.take_in(&pair)?;
        }
        Ok(self.tally)
    }

    fn solve<B: FlatBoard>(&mut self, pair: &Pair, bar: &ProgressBar) -> Result<()> {
        let (started, variant, schedule) = (Instant::now(), self.job.variant, schedule::<B>(pair));
        let metrics = Metric::kept_for(pair.pieces());
        let (first, share) = (bar.position(), pair.positions(variant) as f64 / metrics.len() as f64);
        let mut solved = Vec::new();
        for (nth, &metric) in metrics.iter().enumerate() {
            let show = |done: f64| bar.set_position(first + ((nth as f64 + done) * share) as u64);
            solved.push(solve::solve::<B>(metric, &pair.0, &schedule, &mut self.finished, &show)?);
        }
        for (side, &material) in pair.0.iter().enumerate() {
            let (layout, conversions) = (Layout::new(&B::SPEC.geometry, material), &solved[0][side]);
            let mates = solved.get(1).map(|mates| pack::losses(&layout, conversions, Some(&mates[side])));
            let sections = [
                pack::classes(&layout, conversions),
                pack::losses(&layout, conversions, None),
                mates.unwrap_or_default(),
            ];
            let path = self.job.dir.join(material.file_name(variant));
            write_atomically(&path, &file::assemble(variant, material, &sections)?)?;
        }
        log::info!("{pair}: {} positions in {:.1?}", pair.positions(variant), started.elapsed());
        Ok(())
    }
}

fn schedule<B: FlatBoard>(pair: &Pair) -> Schedule {
    Schedule::new::<B>(pair.0[0], rayon::current_num_threads())
}
