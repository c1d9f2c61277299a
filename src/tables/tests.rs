//! The tables against slow and plain solvers that share only the rules with them.

use std::collections::HashMap;
use std::path::Path;

use indicatif::ProgressBar;

use super::file::{self, TableFile};
use super::index::{Address, FlatBoard, Layout};
use super::material::Material;
use super::score::{Class, Metric, Score};
use super::values::Ending;
use super::{Build, Distances, Job, Sample, Tables, Tally, Wdl, runs};
use crate::rules::rulesets::{Brazilian, Poddavki, Russian, Spantsiretti};
use crate::rules::{Board, DrawRules, Flat, Game, Lane, MoveCounts, Position, Rules, Variant, movegen};
use crate::support::shard::Shard;

type RussianBoard = Flat<Russian>;

const MEMORY: u64 = 1 << 30;

pub(super) fn built(variant: Variant, pieces: u32) -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    let build = Build::survey(Job { variant, pieces, dir: dir.path() });
    let needs = build.needs().unwrap();
    build.run(needs, MEMORY, &ProgressBar::hidden(), &|| false).unwrap();
    dir
}

fn verified(variant: Variant, pieces: u32, dir: &Path) -> anyhow::Result<Tally> {
    Job { variant, pieces, dir }.verify(Shard::WHOLE, MEMORY, &ProgressBar::hidden())
}

fn boards<B: FlatBoard>(material: Material) -> Vec<B> {
    let layout = Layout::new(&B::SPEC.geometry, material);
    let mut boards = Vec::new();
    layout.positions::<B>().for_each(0..layout.len, |_, tops| boards.push(B::of(tops)));
    boards
}

fn game(fen: &str, draws: DrawRules, moves: &str) -> Game {
    let start = Position::from_fen(Variant::Russian, fen).unwrap();
    let mut game = Game::new(start, Rules { draws, last_piece_loses: false });
    for text in moves.split_whitespace() {
        game.play_text(text).unwrap();
    }
    game
}

fn value_of(tables: &Tables, game: &Game, mv: &str) -> String {
    let values = tables.move_values(game).unwrap();
    values.iter().find(|(found, _)| found.to_string() == mv).unwrap().1.to_string()
}

#[test]
fn positions_are_counted_as_published() {
    let up_to = |pieces| Job { variant: Variant::Russian, pieces, dir: "".as_ref() }.positions();
    let counts = [4, 5, 6, 7].map(|pieces| up_to(pieces) - up_to(pieces - 1));
    assert_eq!(counts, [6_209_316, 139_450_808, 2_426_085_676, 34_243_113_624]);
}

#[test]
fn every_position_has_an_index_of_its_own() {
    fn check<B: FlatBoard>() {
        for material in Material::up_to(3).into_iter().chain([Material([1; 4])]) {
            let layout = Layout::new(&B::SPEC.geometry, material);
            let mut count = 0;
            layout.positions::<B>().for_each(0..layout.len, |index, tops| {
                let address = Address::of::<B>(&super::index::turned::<B>(&tops));
                assert_eq!((address.material, layout.index(&address)), (material, index));
                count += 1;
            });
            assert_eq!(count, material.positions(&B::SPEC.geometry));
        }
    }
    check::<RussianBoard>();
    check::<Flat<Spantsiretti>>();
}

#[test]
fn the_built_in_tables_are_what_the_builder_writes() {
    let dir = built(Variant::Russian, 4);
    let mut paths: Vec<_> = dir.path().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let bytes: Vec<u8> = paths.iter().flat_map(|path| std::fs::read(path).unwrap()).collect();
    assert!(
        bytes == include_bytes!("../../nets/russian.tables"),
        "nets/russian.tables is out of date; docs/tables.md says how to renew it"
    );
    verified(Variant::Russian, 4, dir.path()).unwrap();
}

/// The distance to the end for all that `starts` leads to, by sweeping until nothing changes.
fn sweep<B: Board>(starts: &[B]) -> Vec<Score> {
    let mut all = starts.to_vec();
    let mut places: HashMap<u64, usize> = all.iter().map(Board::key).zip(0..).collect();
    let mut successors: Vec<Vec<usize>> = Vec::new();
    while let Some(&board) = all.get(successors.len()) {
        let place = |mv| {
            let next = board.play(mv);
            *places.entry(next.key()).or_insert_with(|| {
                all.push(next);
                all.len() - 1
            })
        };
        successors.push(movegen::legal_moves(&board).into_iter().map(place).collect());
    }
    let mut scores = vec![Score::DRAW; all.len()];
    loop {
        let backed_up = |next: &Vec<usize>| match next.iter().map(|&place| -scores[place].0).max() {
            Some(best) => Score(best - best.signum()),
            None => Score::without_move::<B>(),
        };
        let better: Vec<Score> = successors.iter().map(backed_up).collect();
        if better == scores {
            return scores;
        }
        scores = better;
    }
}

#[test]
fn every_variant_agrees_with_a_plain_solver() {
    fn check<B: FlatBoard>() {
        let variant = B::SPEC.variant;
        let dir = built(variant, 3);
        verified(variant, 3, dir.path()).unwrap();
        let (tables, errors) = Tables::open(dir.path());
        assert!(errors.is_empty(), "{errors:?}");
        let starts: Vec<B> = Material::up_to(3).into_iter().flat_map(boards).collect();
        for (nth, (board, score)) in starts.iter().zip(sweep(&starts)).enumerate() {
            assert_eq!(tables.probe(board), Some(score.class().wdl()), "{board:?}");
            if nth % 199 == 0 {
                let distances = Distances::new(tables.set(variant), &|| false);
                assert_eq!(distances.score(Metric::Mate, board), Some(score), "{board:?}");
            }
        }
    }
    check::<RussianBoard>();
    check::<Flat<Brazilian>>();
    check::<Flat<Poddavki>>();
    check::<Flat<Spantsiretti>>();
}

/// Whether the winner, to move or not, wins under the move counts against every defence. The
/// tables only rule out the moves that let the win go.
fn wins_in_time(
    tables: &Tables,
    board: &RussianBoard,
    counts: MoveCounts,
    draws: DrawRules,
    seen: &mut HashMap<(u64, MoveCounts), bool>,
) -> bool {
    let key = (board.key(), counts);
    if let Some(&known) = seen.get(&key) {
        return known;
    }
    let mut moves = movegen::legal_moves(board);
    let winner_moves = tables.probe(board) == Some(Wdl::Win);
    if winner_moves {
        moves.retain(|&mv| tables.probe(&board.play(mv)) == Some(Wdl::Loss));
    }
    let wins = |mv| {
        let next = board.play(mv);
        wins_in_time(tables, &next, counts.after(board, mv, &next), draws, seen)
    };
    let mut moves = moves.into_iter();
    let won =
        counts.draw(board, draws).is_none() && if winner_moves { moves.any(wins) } else { moves.all(wins) };
    seen.insert(key, won);
    won
}

#[test]
fn a_win_against_a_lone_king_is_certain_only_if_it_beats_the_count() {
    [DrawRules::Fmjd, DrawRules::Lidraughts].into_iter().for_each(compare_with_the_count);
}

fn compare_with_the_count(draws: DrawRules) {
    let rules = Rules { draws, last_piece_loses: false };
    let tables = Tables::built_in();
    let mut seen = HashMap::new();
    let (mut certain, mut drawn) = (0, 0);
    let materials = [[0, 0, 2, 1], [1, 0, 1, 1], [0, 0, 1, 2], [0, 1, 1, 1]].map(Material);
    let all = materials.into_iter().flat_map(boards::<RussianBoard>);
    let won = all.filter(|board| !movegen::has_capture(board) && tables.probe(board) == Some(Wdl::Win));
    for (board, material_plies) in won.step_by(3).zip((0..10).cycle()) {
        let mut lane = Lane::new(&board, rules);
        lane.now.counts = MoveCounts::with_material_plies(material_plies);
        let wins = wins_in_time(&tables, &board, lane.now.counts, draws, &mut seen);
        let distances = Distances::new(tables.set(Variant::Russian), &|| false);
        let verdict = Ending::new(distances, board, &lane, rules).unwrap().verdict();
        // A winner who gives up its king stops lidraughts' count, which the tables do not foresee.
        let is_cautious = draws == DrawRules::Lidraughts && verdict.is_none();
        assert!((verdict == Some(Wdl::Win)) == wins || is_cautious, "{board:?} after {material_plies} plies");
        certain += u32::from(verdict == Some(Wdl::Win));
        drawn += u32::from(!wins);
    }
    assert!(certain > 100 && drawn > 0, "{certain} certain wins, {drawn} wins that the counts draw");
}

#[test]
fn a_win_that_needs_the_thirtieth_ply_is_not_certain_on_lidraughts() {
    let verdict = |draws| Tables::built_in().adjudicate(&game("B:WKc1,a1,g1:BKe1", draws, ""));
    assert_eq!([verdict(DrawRules::Fmjd), verdict(DrawRules::Lidraughts)], [Some(Wdl::Loss), None]);
}

const THREE_KINGS: &str = "W:WKa5,Kd8,Ke1:BKb8";

#[test]
fn three_kings_beat_a_lone_king_in_time() {
    let tables = Tables::built_in();
    let mut game = game(THREE_KINGS, DrawRules::Fmjd, "");
    assert_eq!(tables.adjudicate(&game), Some(Wdl::Win));
    let promised = tables.move_values(&game).unwrap()[0].1.plies().unwrap();
    while game.outcome().is_none() {
        game.play(&tables.move_values(&game).unwrap()[0].0);
    }
    assert_eq!(game.outcome().unwrap().winner(), Some(game.start().side()));
    assert_eq!(game.moves().len(), usize::from(promised));
}

#[test]
fn three_kings_cannot_beat_a_king_that_holds_the_long_diagonal() {
    let tables = Tables::built_in();
    for fen in ["W:WKa5,Kd8,Ke1:BKh8", "B:WKa5,Kd8,Ke1:BKa1", "B:WKa5,Kd8,Ke1:BKb8"] {
        assert_eq!(tables.adjudicate(&game(fen, DrawRules::Repetition, "")), Some(Wdl::Draw), "{fen}");
    }
}

#[test]
fn wasted_moves_make_a_win_uncertain() {
    let tables = Tables::built_in();
    let wasted = "e1-c3 b8-a7 c3-b2 a7-g1 b2-a1 g1-h2 a1-h8 h2-b8 h8-g7 b8-a7 g7-h8 a7-g1 h8-b2 g1-h2";
    let counted = game(THREE_KINGS, DrawRules::Fmjd, wasted);
    assert_eq!(tables.adjudicate(&counted), None);
    let best = tables.move_values(&counted).unwrap()[0].1;
    assert_eq!((best.wdl(), best.to_string().as_str()), (Wdl::Draw, "win or draw"));
    assert_eq!(tables.adjudicate(&game(THREE_KINGS, DrawRules::Repetition, wasted)), Some(Wdl::Win));
}

#[test]
fn a_move_that_allows_a_third_repetition_is_a_draw() {
    let tables = Tables::built_in();
    let shuffle = "a1-b2 b8-a7 b2-a1 a7-b8 a1-b2 b8-a7";
    let game = game("W:WKa1,Ka5,Kd8:BKb8", DrawRules::Repetition, shuffle);
    assert_eq!(value_of(&tables, &game, "b2-a1"), "draw");
    assert!(value_of(&tables, &game, "b2-c3").starts_with("win in "));
    assert_eq!(tables.adjudicate(&game), None);
}

#[test]
fn other_rules_and_games_get_no_answer() {
    let tables = Tables::built_in();
    let start = |variant| Position::from_fen(variant, THREE_KINGS).unwrap();
    let last_piece = Rules { last_piece_loses: true, ..Rules::default() };
    let others = [Variant::Brazilian, Variant::Bashni, Variant::Vigman];
    let games = others.map(|variant| Game::new(start(variant), Rules::default()));
    for game in games.iter().chain([&Game::new(start(Variant::Russian), last_piece)]) {
        assert_eq!((tables.adjudicate(game), tables.move_values(game)), (None, None));
    }
}

#[test]
fn no_damaged_byte_becomes_a_value() {
    let (variant, material) = (Variant::Brazilian, Material([1, 0, 0, 1]));
    let dir = built(variant, 2);
    let path = dir.path().join(material.file_name(variant));
    let whole = std::fs::read(&path).unwrap();
    let board =
        boards::<Flat<Brazilian>>(material).into_iter().find(|board| !movegen::has_capture(board)).unwrap();
    assert!(Tables::open(dir.path()).0.probe(&board).is_some());
    for place in (0..64).chain((64..whole.len()).step_by(101)) {
        let mut flipped = whole.clone();
        flipped[place] ^= 4;
        for bytes in [&flipped[..], &whole[..place]] {
            std::fs::write(&path, bytes).unwrap();
            let (tables, mut errors) = Tables::open(dir.path());
            assert_eq!(tables.probe(&board), None);
            errors.extend(tables.take_errors());
            assert!(
                matches!(&errors[..], [error] if error.to_string().contains("brazilian-mvK.table")),
                "{errors:?}"
            );
            assert!(tables.take_errors().is_empty());
        }
    }
}

#[test]
fn verify_finds_a_wrong_value_under_good_checksums() {
    let (variant, material) = (Variant::Russian, Material([0, 0, 2, 1]));
    let dir = built(variant, 3);
    let len = Layout::new(&variant.spec().geometry, material).len;
    let table = TableFile::open(dir.path(), variant, material).unwrap();
    let counts = [len.div_ceil(runs::BLOCK), 1 + len.div_ceil(super::distances::BLOCK)];
    let mut sections = [0, 1, 2].map(|section| {
        (0..counts[section.min(1)])
            .map(|block| table.block(section, block).unwrap().to_vec())
            .collect::<Vec<_>>()
    });
    drop(table);
    sections[0][3] = runs::encode([(0, Class::Win)].into_iter());
    let forged = file::assemble(variant, material, &sections).unwrap();
    std::fs::write(dir.path().join(material.file_name(variant)), forged).unwrap();
    let error = verified(variant, 3, dir.path()).unwrap_err();
    assert!(format!("{error:#}").contains("russian-KKvK.table is wrong: W:W"), "{error:#}");
    let (job, all) = (Job { variant, pieces: 3, dir: dir.path() }, Sample { values: u64::MAX, seed: 1 });
    assert!(job.verify_sample(all, MEMORY, &ProgressBar::hidden()).is_err());
}

#[test]
fn where_the_longest_capture_is_compulsory_four_pieces_pass_the_check() {
    let dir = built(Variant::Brazilian, 4);
    assert_eq!(verified(Variant::Brazilian, 4, dir.path()).unwrap().0[&4].0, 6_209_316);
}

#[test]
fn a_hurried_probe_has_its_page_read_for_the_next_one() {
    let (variant, material) = (Variant::Poddavki, Material([1, 0, 0, 1]));
    let dir = built(variant, 2);
    let slice =
        std::sync::Arc::new(super::Slice::new(TableFile::open(dir.path(), variant, material).unwrap()));
    for _ in 0..2 {
        assert_eq!(slice.class_at_hand(40), None);
        let mut later =
            std::iter::repeat_with(|| slice.class_at_hand(40)).inspect(|_| std::thread::yield_now());
        assert_eq!(later.find_map(|class| class), slice.class(40));
        slice.file.pages.forget();
    }
}
