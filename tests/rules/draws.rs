//! Each draw rule at its limit, and one ply short of it.

use std::collections::HashSet;

use shashki::Variant::{Bashni, Laska, Poddavki, Russian, Spantsiretti};
use shashki::{DrawRules, Game, Move, Position, Reason, Rules, Variant};

use crate::{game, position};

/// Whether a move may be played at a ply, counted from 1.
type Script = fn(usize, &str, bool) -> bool;

fn kings_only(_: usize, _: &str, by_king: bool) -> bool {
    by_king
}

/// A man moves often enough that the count of king moves never runs out.
fn men_now_and_then(ply: usize, _: &str, by_king: bool) -> bool {
    by_king != ply.is_multiple_of(25)
}

fn on_long_diagonal(mv: &str) -> bool {
    let end = &mv.as_bytes()[3..];
    end[0] - b'a' == end[1] - b'1'
}

fn black_holds_the_diagonal(ply: usize, mv: &str, _: bool) -> bool {
    on_long_diagonal(mv) == ply.is_multiple_of(2)
}

fn off_the_diagonal(_: usize, mv: &str, by_king: bool) -> bool {
    by_king && !on_long_diagonal(mv)
}

/// Extends `line` to `plies` moves that follow the script, crown nothing, offer no capture and
/// repeat no position, and tells whether it could.
fn extend_quietly(
    line: &mut Vec<Move>,
    position: Position,
    plies: usize,
    script: Script,
    seen: &mut HashSet<String>,
) -> bool {
    let fen = position.to_string();
    let mut moves = position.moves();
    fastrand::Rng::with_seed(seen.len() as u64).shuffle(&mut moves);
    line.len() == plies
        || moves.into_iter().any(|mv| {
            let (text, next) = (mv.to_string(), position.try_play(&mv).unwrap());
            let fits = script(line.len() + 1, &text, fen.contains(&format!("K{}", &text[..2])))
                && next.moves().first().is_some_and(|reply| !reply.is_capture())
                && next.to_string().matches('K').count() == fen.matches('K').count()
                && seen.insert(next.to_string());
            line.push(mv);
            let found = fits && extend_quietly(line, next, plies, script, seen);
            if !found {
                line.pop();
            }
            found
        })
}

fn quiet_line(start: Position, plies: usize, script: Script) -> Vec<Move> {
    let mut line = Vec::new();
    assert!(extend_quietly(&mut line, start, plies, script, &mut HashSet::from([start.to_string()])));
    line
}

/// The first ply of such a line at which the game is over, and why.
fn first_ending(
    variant: Variant,
    fen: &str,
    plies: usize,
    script: Script,
    rules: Rules,
) -> Option<(usize, Reason)> {
    let mut game = Game::new(position(variant, fen), rules);
    quiet_line(*game.start(), plies, script).iter().find_map(|mv| {
        game.play_text(&mv.to_string()).unwrap();
        game.outcome()
            .inspect(|outcome| assert_eq!(outcome.winner(), None))
            .map(|end| (game.moves().len(), end.reason()))
    })
}

#[track_caller]
fn assert_drawn_at(variant: Variant, fen: &str, plies: usize, script: Script, reason: Reason) {
    let mut rules = Rules::default();
    assert_eq!(first_ending(variant, fen, plies, script, rules), Some((plies, reason)));
    rules.draws = DrawRules::Repetition;
    assert_eq!(first_ending(variant, fen, plies, script, rules), None);
}

#[test]
fn the_third_repetition() {
    for &variant in &[Russian, Poddavki, Spantsiretti, Bashni] {
        let mut game = game(variant, "W:WKe1,a1:BKd8,h8");
        for mv in "e1-d2 d8-e7 d2-e1 e7-d8 e1-d2 d8-e7 d2-e1 e7-d8".split(' ') {
            assert_eq!(game.outcome(), None);
            game.play_text(mv).unwrap();
        }
        assert_eq!(game.outcome().unwrap().reason(), Reason::Repetition);
        assert!(game.play_text("e1-d2").is_ok(), "a drawn game still takes moves");
    }
}

#[test]
fn three_kings_have_fifteen_moves() {
    assert_drawn_at(Russian, "W:WKa5,Kd8,Ke1:BKb8", 29, off_the_diagonal, Reason::ThreeKings);
    assert_drawn_at(Russian, "B:WKa5,Kd8,Ke1:BKb8", 30, off_the_diagonal, Reason::ThreeKings);
}

#[test]
fn king_moves_alone() {
    for variant in [Russian, Poddavki, Spantsiretti, Bashni] {
        assert_drawn_at(variant, "W:WKe1,a1:BKd8,h8", 30, kings_only, Reason::KingMoves);
    }
    assert_drawn_at(Laska, "W:WKa1,Kc1:BKg7,Ke7", 100, kings_only, Reason::KingMoves);
}

#[test]
fn unchanged_material() {
    assert_drawn_at(Russian, "W:WKc1,g1:BKf8,b8", 60, men_now_and_then, Reason::UnchangedMaterial);
    assert_drawn_at(Russian, "W:WKc1,g1,e1:BKf8,b8", 60, men_now_and_then, Reason::UnchangedMaterial);
    assert_drawn_at(Russian, "W:WKc1,g1,e1:BKf8,b8,d8", 120, men_now_and_then, Reason::UnchangedMaterial);
    assert_drawn_at(Russian, "W:WKc1,g1,e1,a1:BKf8,b8,d8", 120, men_now_and_then, Reason::UnchangedMaterial);
    let eight = "W:WKc1,g1,e1,a1:BKf8,b8,d8,h8";
    assert_eq!(first_ending(Russian, eight, 124, men_now_and_then, Rules::default()), None);
}

#[test]
fn the_long_diagonal() {
    let fen = "W:WKc1,Ka5,h2:BKh8";
    assert_drawn_at(Russian, fen, 10, black_holds_the_diagonal, Reason::LongDiagonal);
    assert_eq!(first_ending(Spantsiretti, fen, 12, black_holds_the_diagonal, Rules::default()), None);
    let shared = "W:WKc1,Ka5,a1:BKh8";
    let kings_hold: Script = |ply, mv, by_king| by_king && black_holds_the_diagonal(ply, mv, by_king);
    assert_eq!(first_ending(Russian, shared, 12, kings_hold, Rules::default()), None);
}

#[test]
fn one_or_two_pieces_against_a_king() {
    for fen in ["W:WKc1:BKb8", "W:WKc1,a3:BKb8", "B:WKc1,Ka3:BKb8"] {
        assert_drawn_at(Russian, fen, 10, |_, _, _| true, Reason::TwoAgainstKing);
    }
    assert_eq!(first_ending(Poddavki, "W:WKc1:BKb8", 12, kings_only, Rules::default()), None);
}

#[test]
fn no_count_ends_a_game_while_a_capture_is_due() {
    let mut game = game(Russian, "W:WKa3:BKb8");
    for mv in "a3-c1 b8-a7 c1-a3 a7-g1 a3-f8 g1-h2 f8-h6 h2-b8 h6-c1 b8-f4".split(' ') {
        game.play_text(mv).unwrap();
    }
    assert_eq!(game.outcome(), None);
    game.play_text("c1:g5").unwrap();
    assert_eq!(game.outcome().unwrap().reason(), Reason::NoMove);
}

#[test]
fn a_crowning_restarts_the_counts() {
    let mut game = game(Russian, "W:WKa3,g7:BKb8");
    for mv in "a3-c1 b8-a7 c1-a3 a7-g1 a3-b4 g1-h2 b4-a5 h2-b8 g7-f8 b8-a7".split(' ') {
        game.play_text(mv).unwrap();
    }
    assert_eq!(game.outcome(), None);
}

#[test]
fn lidraughts_applies_one_count_at_a_time() {
    let mut rules = Rules::default();
    rules.draws = DrawRules::Lidraughts;
    let ending = |fen, plies, script| first_ending(Russian, fen, plies, script, rules);
    assert_eq!(ending("W:WKe1,a1:BKd8,h8", 60, kings_only), Some((60, Reason::UnchangedMaterial)));
    assert_eq!(ending("W:WKc1,g1,e1:BKf8,b8,d8", 120, kings_only), Some((120, Reason::UnchangedMaterial)));
    assert_eq!(ending("W:WKc1,g1,e1,a1:BKf8,b8,d8,h8", 30, kings_only), Some((30, Reason::KingMoves)));
    assert_eq!(ending("W:WKa5,Kd8,Ke1:BKb8", 30, off_the_diagonal), Some((30, Reason::ThreeKings)));
    assert_eq!(ending("W:WKc1,Ka5,h2:BKh8", 10, black_holds_the_diagonal), Some((10, Reason::LongDiagonal)));
    assert_eq!(ending("W:WKc1,a3:BKb8", 10, |_, _, _| true), Some((10, Reason::TwoAgainstKing)));
}

fn on_lidraughts(start: Position) -> Game {
    let mut rules = Rules::default();
    rules.draws = DrawRules::Lidraughts;
    Game::new(start, rules)
}

#[test]
fn lidraughts_counts_on_through_a_crowning_or_a_capture_and_waits_for_no_capture() {
    for (fen, moves) in [
        ("W:WKa3,g7:BKb8", "a3-c1 b8-a7 c1-a3 a7-g1 a3-b4 g1-h2 b4-a5 h2-b8 g7-f8 b8-a7"),
        ("W:WKa3,e3:BKb8", "e3-f4 b8:h2 a3-c1 h2-b8 c1-a3 b8-a7 a3-f8 a7-g1 f8-h6 g1-h2"),
        ("W:WKa3:BKb8", "a3-c1 b8-a7 c1-a3 a7-g1 a3-f8 g1-h2 f8-h6 h2-b8 h6-c1 b8-f4"),
        ("W:WKc1,Kh6,c7:BKh8", "c1-a3 h8-a1 a3-b4 a1-h8 c7-b8 h8-a1 b4-a5 a1-h8 a5-d8 h8-a1"),
    ] {
        let (mut site, mut federation) = (on_lidraughts(position(Russian, fen)), game(Russian, fen));
        for mv in moves.split(' ') {
            assert_eq!(site.outcome(), None, "{fen}");
            site.play_text(mv).unwrap();
            federation.play_text(mv).unwrap();
        }
        assert!(site.outcome().is_some() && federation.outcome().is_none(), "{fen}");
    }
}

/// lidraughts' counts for up to five pieces, kept plainly from the FEN.
#[derive(Default)]
struct Site {
    plies: usize,
    on_the_diagonal: usize,
}

impl Site {
    /// Takes in a move, and tells whether it draws.
    fn draws(&mut self, before: &str, after: &str) -> bool {
        let sides = |fen: &str| -> Vec<Vec<String>> {
            fen.split(':').skip(1).map(|side| side[1..].split(',').map(String::from).collect()).collect()
        };
        let is_king = |piece: &String| piece.starts_with('K');
        let have_kings = |sides: &[Vec<String>]| sides.iter().all(|side| side.iter().any(is_king));
        let (old, mut new) = (sides(before), sides(after));
        new.sort_by_key(Vec::len);
        let (had, pieces, is_lone) = (old.concat().len(), new.concat(), new[0].len() == 1);
        let on_it = |piece: &&String| on_long_diagonal(&format!("a1-{}", piece.trim_start_matches('K')));
        if !have_kings(&new) {
            self.plies = 0;
            return false;
        }
        let holds = is_lone && pieces.len() == 4 && pieces.iter().filter(on_it).eq(&new[0]);
        self.on_the_diagonal += usize::from(holds);
        let (captured, crowned) =
            (pieces.len() < had, after.matches('K').count() > before.matches('K').count());
        let (limit, restarts) = match pieces.len() {
            ..=3 => (10, had > 3),
            _ if holds => (if self.on_the_diagonal >= 10 { 10 } else { 30 }, captured),
            _ => (if is_lone && pieces.iter().all(is_king) { 30 } else { 60 }, captured || crowned),
        };
        self.plies = if restarts || !have_kings(&old) { 0 } else { self.plies + 1 };
        self.plies >= limit
    }
}

#[test]
fn random_endings_are_drawn_just_when_lidraughts_draws_them() {
    let (mut random, mut reasons) = (fastrand::Rng::with_seed(1), HashSet::new());
    let fens = [
        "W:WKc1,a5,h6:BKh8",
        "W:WKc1,Ke1,a5:BKh8,h4",
        "B:WKe1,Kg1,Ka3:Bd2",
        "W:Wb6,h6:Bg3",
        "W:WKc1,a5:BKh2",
    ];
    for round in 0..1500 {
        let variant = [Russian, Variant::Brazilian][round % 2];
        let (mut game, mut site) = (on_lidraughts(position(variant, fens[round % 5])), Site::default());
        while game.outcome().is_none() {
            let (before, moves) = (*game.position(), game.position().moves());
            // Most games would otherwise end at once by a blunder.
            let tries = [(); 3].map(|()| moves[random.usize(..moves.len())]);
            let is_safe = |mv: &Move| !before.try_play(mv).unwrap().moves().iter().any(Move::is_capture);
            game.try_play(&tries.into_iter().find(is_safe).unwrap_or(tries[0])).unwrap();
            let draws = site.draws(&before.to_string(), &game.position().to_string());
            let reason = game.outcome().map(|outcome| outcome.reason());
            if !matches!(reason, Some(Reason::NoMove | Reason::Repetition)) {
                assert_eq!(reason.is_some(), draws, "{} {:?}", game.start(), game.moves());
                reasons.extend(reason);
            }
        }
    }
    assert_eq!(reasons.len(), 4, "{reasons:?}");
}

#[test]
fn the_counts_hold_in_a_game_longer_than_they_can_count() {
    let mut game = game(Poddavki, "W:WKe1,a1:BKd8,h8");
    let shuffle = "e1-d2 d8-e7 d2-e1 e7-d8".split(' ').cycle();
    for mv in shuffle.take(70_000).chain(["e1-f2"]) {
        game.play_text(mv).unwrap();
    }
    assert_eq!(game.outcome().map(|outcome| outcome.reason()), Some(Reason::KingMoves));
}
