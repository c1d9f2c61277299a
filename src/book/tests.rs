use super::entry::{Entry, Rating};
use super::graph::{Graph, Id, Link, Node, fingerprint};
use super::key;
use super::value::{Bounds, Value};
use super::weighted::known;
use crate::eval::Curve;
use crate::rules::{Color, Position, Variant};
use crate::search::Chances;
use crate::tables::Wdl;

fn estimate(score: i32) -> Value {
    Value::estimated(
        score,
        Chances::estimated(Curve { even_odds: 30.0, spread: 6.0, root: 1.0 }, score).per_mille(),
    )
}

fn certain(result: Wdl) -> Value {
    Value::LEVEL.within(Bounds { least: result, most: result })
}

fn entry(nodes: u64, values: impl Iterator<Item = Value>) -> Entry {
    let moves = values.map(|value| Rating { searched: value, value, natural: true }).collect();
    Entry { nodes, least: Wdl::Loss, difficulty: 0, moves }
}

/// Each move has its searched value and the number of the position after it, which may be missing.
fn graph(positions: &[(u64, Vec<(Value, u8)>)]) -> Graph {
    let mut graph = Graph::default();
    for (number, (nodes, moves)) in (0..).zip(positions) {
        graph.add(Node {
            key: [number].into(),
            side: Color::White,
            entry: entry(*nodes, moves.iter().map(|&(value, _)| value)),
            links: moves.iter().map(|&(_, to)| Link { fingerprint: fingerprint(&[to]), to: None }).collect(),
            value: estimate(99),
            work: 0.0,
            risks: [0.0; 2],
            is_unsaved: false,
        });
    }
    graph.back_up(0..positions.len() as Id);
    graph
}

const OUT: u8 = 255;

#[test]
fn a_key_holds_the_whole_position() {
    for &variant in Variant::ALL {
        let (mut random, mut position) = (fastrand::Rng::with_seed(1), Position::start(variant));
        for _ in 0..1500 {
            assert_eq!(key::position(variant, &key::of(&position)), Some(position));
            let next = random.choice(position.moves()).map(|mv| position.play(&mv));
            position =
                next.filter(|it| super::examine::as_game(it).is_some()).unwrap_or(Position::start(variant));
        }
    }
}

#[test]
fn a_circle_is_a_draw_however_good_it_looked() {
    let circle = |way_out| {
        let positions = [(1, vec![(estimate(80), 1), (way_out, OUT)]), (1, vec![(estimate(-80), 0)])];
        graph(&positions).node(0).value
    };
    assert_eq!(circle(estimate(-50)), Value::LEVEL);
    assert_eq!(circle(estimate(50)), estimate(50));
    assert_eq!(circle(certain(Wdl::Win)), certain(Wdl::Win));
}

/// Play that is cut off after enough plies, as a draw, has the value of play that may go on for ever.
#[test]
fn values_are_those_of_a_long_search_of_the_graph() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..500 {
        let size = random.u8(1..12);
        let mut moves =
            || (0..random.u8(1..4)).map(|_| (random.i32(-60..60), random.u8(..size + 4))).collect();
        let scores: Vec<Vec<(i32, u8)>> = (0..size).map(|_| moves()).collect();
        let mut expected = vec![0; scores.len()];
        for _ in 0..100 {
            let worth =
                |&(score, to): &(i32, u8)| expected.get(usize::from(to)).map_or(score, |below: &i32| -below);
            expected = scores.iter().map(|moves| moves.iter().map(worth).max().unwrap()).collect();
        }
        let valued =
            |moves: &Vec<(i32, u8)>| (1, moves.iter().map(|&(score, to)| (estimate(score), to)).collect());
        let graph = graph(&scores.iter().map(valued).collect::<Vec<_>>());
        let found: Vec<_> = graph.nodes.iter().map(|node| i32::from(node.entry.value().score)).collect();
        assert_eq!(found, expected, "{scores:?}");
    }
}

#[test]
fn a_long_search_yields_only_to_as_much_work_or_to_a_proof() {
    let value =
        |nodes, reply| graph(&[(1000, vec![(estimate(3), 1)]), (nodes, vec![(reply, OUT)])]).node(0).value;
    assert_eq!(value(10, estimate(70)), estimate(3));
    assert_eq!(value(1000, estimate(70)), estimate(-70));
    assert_eq!(value(10, certain(Wdl::Win)), certain(Wdl::Loss));
}

#[test]
fn a_position_is_proved_drawn_only_when_no_move_might_win() {
    let value = |other| Value::of_choice([certain(Wdl::Draw), other].into_iter());
    assert!(!value(estimate(-200)).is_proved() && value(estimate(-200)).holds());
    assert_eq!(value(certain(Wdl::Loss)), certain(Wdl::Draw));
}

#[test]
fn the_narrowest_path_is_preferred_among_moves_that_hold() {
    let replies = |scores: &[i32]| (1, scores.iter().map(|&score| (estimate(score), OUT)).collect());
    let first = (1, vec![(estimate(0), 1), (estimate(0), 2), (estimate(0), 3)]);
    let graph =
        graph(&[first, replies(&[0, 0]), replies(&[2, -90, -90, -90]), replies(&[25, -90, -90, -90, -90])]);
    let difficulty = |place: usize| graph.nodes[place + 1].entry.difficulty;
    assert_eq!([0, 1].map(difficulty), [0, 75]);
    assert_eq!(graph.node(0).entry.weights(99, difficulty), [1, 100, 0]);
    assert_eq!(entry(1, [-90, -91].into_iter().map(estimate)).weights(99, |_| 0), [0, 0]);
}

#[test]
fn variety_runs_from_the_best_move_to_all_alike() {
    let (start, mut random) = (Position::start(Variant::Russian), fastrand::Rng::with_seed(1));
    let mut rare = |variety| {
        let mut choose = || known(&start, "a3-b4,10,-3 c3-d4,90,-3")?.choose(variety, &mut random);
        (0..1000).filter(|_| choose().unwrap().weight == 10).count()
    };
    assert_eq!(rare(0), 0);
    assert!((70..130).contains(&rare(50)));
    assert!((450..550).contains(&rare(100)));
}

#[test]
fn a_score_that_no_search_gives_is_no_score() {
    let known = known(&Position::start(Variant::Russian), "a3-b4,9,-777777777 c3-d4,9,10001 e3-d4,9,-10000");
    let scores: Vec<_> = known.unwrap().moves.iter().map(|entry| entry.score).collect();
    assert_eq!(scores, [None, None, Some(-10_000)]);
}
