//! The finished slices that captures and crownings lead to, held unpacked.

use anyhow::Result;

use super::cells::{Cell, Cells};
use crate::rules::{FlatMove, movegen};
use crate::tables::index::{Address, FlatBoard, Layout};
use crate::tables::material::Material;
use crate::tables::score::{Class, Metric, Score};

struct Unpacked {
    layout: Layout,
    classes: Vec<Class>,
    /// Empty where distances to the end are not kept.
    mates: Vec<Score>,
}

pub(super) struct Finished(Vec<Option<Box<Unpacked>>>);

impl Finished {
    pub fn new() -> Finished {
        Finished((0..Material::SLOTS).map(|_| None).collect())
    }

    pub fn insert(&mut self, metric: Metric, cells: &Cells) -> Result<()> {
        let layout = cells.layout;
        let empty = || Box::new(Unpacked { layout, classes: Vec::new(), mates: Vec::new() });
        let slice = self.0[layout.material.slot()].get_or_insert_with(empty);
        match metric {
            Metric::Conversion => slice.classes = cells.collect(Score::class)?,
            Metric::Mate => slice.mates = cells.collect(|score| score)?,
        }
        Ok(())
    }

    pub fn classes(&self, material: Material) -> &[Class] {
        self.0[material.slot()].as_ref().map_or(&[], |slice| &slice.classes)
    }

    /// Frees all that none of the materials still to come leads to.
    pub fn keep_for(&mut self, to_come: &[Material], mates_to_come: bool) {
        for slot in &mut self.0 {
            slot.take_if(|slice| !to_come.iter().any(|material| material.leads_to(slice.layout.material)));
            if let Some(slice) = slot.as_mut().filter(|_| !mates_to_come) {
                slice.mates = Vec::new();
            }
        }
    }

    /// What a capture or a crowning is worth to its player.
    #[inline(always)]
    pub fn move_score<B: FlatBoard>(&self, metric: Metric, board: &B, mv: FlatMove) -> Score {
        let next = board.play(mv);
        if next.tops().own == 0 {
            return -Score::without_move::<B>();
        }
        let address = Address::of::<B>(next.tops());
        let slice = self.0[address.material.slot()].as_ref().expect("slices come after all they lead to");
        let index = slice.layout.index(&address);
        -match metric {
            Metric::Conversion => slice.classes[index].score(),
            Metric::Mate => slice.mates[index],
        }
    }

    /// The cell of a position in which `pieces` can capture.
    #[inline]
    pub fn capture_cell<B: FlatBoard>(
        &self,
        metric: Metric,
        board: &B,
        pieces: u64,
        scratch: &mut Vec<FlatMove>,
    ) -> Cell {
        scratch.clear();
        movegen::generate_captures(board, pieces, scratch);
        let mut best = Score::loss(0);
        for &mv in scratch.iter() {
            best = best.max(self.move_score(metric, board, mv));
            if best == Score::win(0) {
                break;
            }
        }
        Cell::unstored(metric.after_capture(best))
    }
}
