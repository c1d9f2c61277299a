//! The static evaluation: a small quantised network.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod calibration;
pub(crate) mod features;
mod header;
mod kernel;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
pub(crate) mod network;
mod odds;
mod planes;
mod portable;
pub(crate) mod row;
mod score_cache;
mod shape;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
mod towers;

pub(crate) use calibration::{Calibration, Curve};
pub(crate) use kernel::Kernel;
pub use network::Network;
pub(crate) use odds::Odds;
pub(crate) use score_cache::ScoreCache;

use crate::rules::{Board, Color};
use network::{MAX_STAGES, Stage};
use row::Row;
use towers::TowerRows;

/// Scores are the log-odds of the expected result, times this.
pub(crate) const UNITS_PER_LOGIT: i32 = 100;
/// No static score is larger.
pub(crate) const MAX_SCORE: i32 = 5000;

/// Scores positions one after another, paying only for the squares that differ.
///
/// It keeps the first layer's sums for the last position scored in each stage with each side to
/// move. A search scores near relatives in turn, so that is as cheap as a stack of sums and needs no undoing.
pub(crate) struct Evaluator<'a, B> {
    kernel: Kernel,
    /// The stage for each number of pieces.
    stage_for: [u8; 64],
    stages: [Running<'a, B>; MAX_STAGES],
}

/// A stage, and for each side the last position that it has scored, with the first layer's sums.
struct Running<'a, B> {
    stage: &'a Stage,
    towers: &'a TowerRows,
    sides: [(B, Row); 2],
}

impl<'a, B: Board> Evaluator<'a, B> {
    pub fn new(network: &'a Network, kernel: Kernel) -> Self {
        debug_assert_eq!(network.variant, B::SPEC.variant);
        let stages = std::array::from_fn(|number| {
            let number = number.min(network.stages().len() - 1);
            let (stage, towers) = (&network.stages()[number], network.towers(number));
            Running {
                stage,
                towers,
                sides: [Color::White, Color::Black].map(|side| (B::empty(side), stage.bias)),
            }
        });
        let mut stage_for = [0; 64];
        for (next, stage) in (1..).zip(network.stages()) {
            stage_for[..stage.fewest_pieces.min(64) as usize].fill(next);
        }
        Evaluator { kernel, stage_for, stages }
    }

    /// The score for the side to move, who should have no capture.
    #[inline(always)]
    pub fn evaluate(&mut self, board: &B) -> i32 {
        self.odds(board).score()
    }

    #[inline(always)]
    pub fn odds(&mut self, board: &B) -> Odds {
        let number = self.stage_for[board.tops().occupied().count_ones() as usize % 64];
        let Running { stage, towers, sides } = &mut self.stages[usize::from(number) % MAX_STAGES];
        let (last, sums) = &mut sides[board.side() as usize];
        let (stage, head) = (*stage, &stage.heads[features::head_of(board)]);
        let rows = move |[added, removed]: [usize; 2]| [stage.row(added), stage.row(removed)];
        let [win, loss] = if B::SPEC.towers {
            self.kernel.run(sums, towers.changes(last, board), head)
        } else {
            self.kernel.run(sums, features::flat_changes::<B>(*last.tops(), *board.tops()).map(rows), head)
        };
        *last = *board;
        let unit = network::OUTPUT_ONE / UNITS_PER_LOGIT;
        Odds { win: win / unit, loss: loss / unit }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Variant, movegen, with_variant};
    use crate::support::format::Format;

    fn compare_paths<B: Board>(network: &Network) {
        Kernel::supported().for_each(|kernel| compare_path::<B>(network, kernel));
    }

    fn compare_path<B: Board>(network: &Network, kernel: Kernel) {
        let mut random = fastrand::Rng::with_seed(1);
        let mut running = Evaluator::<B>::new(network, kernel);
        let mut scores = std::collections::BTreeSet::new();
        let mut board = B::start();
        for _ in 0..5000 {
            let fresh = Evaluator::<B>::new(network, Kernel::Portable).odds(&board);
            assert_eq!(running.odds(&board), fresh, "{kernel:?}, {board:?}");
            scores.insert(fresh.score());
            board = random.choice(movegen::legal_moves(&board)).map_or_else(B::start, |mv| board.play(mv));
        }
        assert!(scores.len() > 10, "the network is nearly constant");
    }

    #[test]
    fn updated_vector_scores_equal_fresh_portable_ones() {
        for &variant in Variant::ALL {
            with_variant!(variant, B => compare_paths::<B>(&Network::built_in(variant)));
        }
    }

    #[test]
    fn a_game_without_a_network_counts_material() {
        let network = Network::counting_material(Variant::Russian);
        let score = |fen| {
            let position = crate::Position::from_fen(Variant::Russian, fen).unwrap();
            crate::rules::with_board!(position.single_board().unwrap(), board => {
                Evaluator::new(&network, Kernel::detect()).evaluate(board)
            })
        };
        assert_eq!(["W:Wa1:Bh8", "W:Wa1,c1:Bh8", "B:Wa1,c1:Bh8"].map(score), [0, 302, -302]);
    }

    fn extreme_network(variant: Variant) -> Network {
        let mut random = fastrand::Rng::with_seed(2);
        let mut stage = Stage::zeroed(variant);
        random.fill(bytemuck::cast_slice_mut(&mut stage.rows));
        random.fill(bytemuck::cast_slice_mut(&mut stage.heads));
        // Biases of any size would saturate every unit, and hide a difference.
        for head in &mut stage.heads {
            head.first_bias = head.first_bias.map(|bias| bias >> 16);
            head.second_bias = head.second_bias.map(|bias| bias >> 8);
            for output in &mut head.outputs {
                (output.weights, output.bias[0]) = (output.weights.map(|weight| weight >> 19), 0);
            }
        }
        Network::new(variant, vec![stage])
    }

    #[test]
    fn the_paths_agree_on_extreme_weights_for_every_input_too() {
        for variant in [Variant::Russian, Variant::Spantsiretti, Variant::Laska] {
            with_variant!(variant, B => compare_paths::<B>(&extreme_network(variant)));
        }
    }

    #[test]
    fn each_stage_judges_its_own_numbers_of_pieces_after_a_round_trip() {
        let stage = |(fewest_pieces, logits)| {
            let mut stage = Stage { fewest_pieces, ..Stage::zeroed(Variant::Russian) };
            stage.heads.iter_mut().for_each(|head| head.outputs[0].bias[0] = logits * network::OUTPUT_ONE);
            stage.oppose_outputs();
            stage
        };
        let stored = |stages: &[_]| {
            Network::new(Variant::Russian, stages.iter().copied().map(stage).collect()).to_bytes()
        };
        let network = Network::from_bytes(&stored(&[(5, 1), (3, 2), (0, 3)])).unwrap();
        let score = |fen| {
            let position = crate::Position::from_fen(Variant::Russian, fen).unwrap();
            crate::rules::with_board!(position.single_board().unwrap(), board => {
                Evaluator::new(&network, Kernel::detect()).evaluate(board)
            })
        };
        let fens = ["W:Wa1,c1,e1,g1:Bh8", "W:Wa1,c1,e1:Bh8", "W:Wa1,c1:Bh8", "W:Wa1:Bh8"];
        assert_eq!(fens.map(score), [100, 200, 200, 300]);
        assert!(Network::from_bytes(&stored(&[(3, 1), (5, 2), (0, 3)])).is_err());
        assert!(Network::from_bytes(&stored(&[(5, 1), (3, 2)])).is_err());
    }

    #[test]
    fn a_version_2_network_has_stages_of_version_1_and_no_later_one_was_released() {
        let old = include_bytes!("../../tests/data/russian-v1.net");
        let (header, weights) = old[12..old.len() - 4].split_at(28);
        let payload = [header, &9u32.to_le_bytes(), weights, &0u32.to_le_bytes(), weights].concat();
        let read = |version| Network::from_bytes(&Format { version, ..network::FORMAT }.seal(&payload));
        let old = Network::from_bytes(old).unwrap();
        let stages = [9, 0].map(|fewest_pieces| Stage { fewest_pieces, ..old.stages()[0].clone() });
        let mut expected = Network::new(Variant::Russian, stages.into());
        expected.calibration = old.calibration;
        assert!(read(2).unwrap().to_bytes() == expected.to_bytes());
        assert!(read(5).is_err_and(|error| error.to_string().contains("no release has written")));
    }

    #[cfg(feature = "cli")]
    #[test]
    fn a_version_1_network_keeps_the_number_that_its_games_name() {
        let bytes = include_bytes!("../../tests/data/russian-v1.net");
        assert_eq!(
            Network::from_bytes(bytes).unwrap().fingerprint(),
            crc32fast::hash(&bytes[..bytes.len() - 4])
        );
    }
}
