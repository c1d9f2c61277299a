use shashki::Variant::{self, Bashni, Brazilian, Laska, Poddavki, Russian, Vigman};
use shashki::{Color, Game, Position, Reason, Rules};

use crate::{game, position};

fn moves(variant: Variant, fen: &str) -> Vec<String> {
    let mut moves: Vec<_> = position(variant, fen).moves().iter().map(ToString::to_string).collect();
    moves.sort();
    moves
}

fn after(variant: Variant, fen: &str, mv: &str) -> String {
    let mut game = game(variant, fen);
    game.play_text(mv).unwrap();
    game.position().to_string()
}

fn check_perft_counts(most: u64) {
    for line in include_str!("../data/perft.txt").lines().filter(|line| !line.starts_with('#')) {
        let (name, counts) = line.split_once(' ').unwrap();
        let start = Position::start(name.parse().unwrap());
        let counts =
            counts.split(' ').map(|count| count.parse::<u64>().unwrap()).take_while(|&count| count <= most);
        for (depth, count) in (1..).zip(counts) {
            assert_eq!(start.perft(depth), count, "{name} at depth {depth}");
        }
    }
}

#[test]
fn perft_counts() {
    check_perft_counts(25_000_000);
}

#[test]
#[ignore = "takes a minute"]
fn perft_counts_to_the_last_published_depth() {
    check_perft_counts(u64::MAX);
}

#[test]
fn a_man_crowned_in_a_capture_goes_on_as_a_king() {
    assert_eq!(moves(Russian, "W:Wh6:Bg7,c5,d2"), ["h6:f8:b4:e1"]);
    assert_eq!(after(Russian, "W:Wh6:Bg7,c5,d2", "h6:e1"), "B:WKe1:B");
    assert_eq!(moves(Russian, "W:Wb6:Bc7,e7"), ["b6:d8:f6", "b6:d8:g5", "b6:d8:h4"]);
}

#[test]
fn a_brazilian_man_passes_the_last_rank_and_takes_the_most() {
    assert_eq!(moves(Brazilian, "W:Wb6,g3:Bc7,e7,f4"), ["b6:d8:f6"]);
    assert_eq!(after(Brazilian, "W:Wb6:Bc7,e7", "b6:f6"), "B:Wf6:B");
}

#[test]
fn a_king_lands_where_it_can_go_on_and_never_turns_back() {
    assert_eq!(moves(Russian, "B:Wf2,e5:BKg1"), ["g1:d4:f6", "g1:d4:g7", "g1:d4:h8"]);
    assert_eq!(moves(Russian, "W:WKd4:Bb2,f6"), ["d4:a1", "d4:g7", "d4:h8"]);
    assert_eq!(moves(Russian, "W:WKd2:Bf6,c5,e5,e3").len(), 4);
}

#[test]
fn routes_with_one_result_are_one_move() {
    let fen = "W:Wc1:Bb2,d2,b4,d4";
    assert_eq!(moves(Russian, fen).len(), 1);
    for route in ["c1:a3:c5:e3:c1", "c1:e3:c5:a3:c1", "c1:c1"] {
        assert_eq!(after(Russian, fen, route), "B:Wc1:B");
    }
}

#[test]
fn towers_give_up_their_tops() {
    assert_eq!(moves(Bashni, "W:Wc1:Bb2(b),d2,b4,d4"), ["c1:a3:c5:e3:c1:a3", "c1:e3:c5:a3:c1"]);
    assert_eq!(after(Bashni, "W:Wc3(b):BKd4(w)", "c3:e5"), "B:Wd4,e5(bB):B");
    assert_eq!(after(Laska, "W:Wa5:Bb6,d6", "a5:c7"), "B:WKc7(b):Bd6");
    assert_eq!(moves(Laska, "W:Wc3:Bb2"), ["c3-b4", "c3-d4"]);
    let tallest = "W:Wc3(wwwwwwwwwwwbbbbbbbbbbb):Bd4";
    assert_eq!(after(Bashni, tallest, "c3:e5"), "B:We5(wwwwwwwwwwwbbbbbbbbbbbb):B");
}

#[test]
fn having_no_move_loses_except_in_poddavki() {
    let winner = |variant| game(variant, "B:Wc5:B").outcome().unwrap().winner();
    assert_eq!((winner(Russian), winner(Poddavki)), (Some(Color::White), Some(Color::Black)));
}

#[test]
fn the_last_piece_loses_only_on_request() {
    let start = position(Russian, "W:Wc3,a1:Bd4,h8");
    let mut rules = Rules::default();
    for (enabled, reason) in [(false, None), (true, Some(Reason::LastPiece))] {
        rules.last_piece_loses = enabled;
        let mut game = Game::new(start, rules);
        game.play_text("c3:e5").unwrap();
        assert_eq!(game.outcome().map(|outcome| outcome.reason()), reason);
    }
}

#[test]
fn vigman_sums_two_games_and_clears_a_finished_one() {
    let mut game = game(Vigman, "W:Wc3,d3:Bd4,e6");
    assert!(game.play_text("c3:e5").is_err());
    game.play_text("c3:e5+d3-c4").unwrap();
    assert_eq!((game.position().to_string().as_str(), game.outcome()), ("B:Wc4:Be6", None));
    for mv in ["e6-f5", "c4-d5", "f5-g4", "d5-e6", "g4-h3"] {
        game.play_text(mv).unwrap();
    }
    let mut split = crate::game(Vigman, "W:Wc3,d3:Bd4,d5");
    split.play_text("c3:e5+d3-c4").unwrap();
    split.play_text("d5:b3").unwrap();
    let outcome = split.outcome().unwrap();
    assert_eq!((outcome.points(Color::White), outcome.points(Color::Black), outcome.winner()), (2, 2, None));
}

#[test]
fn vigman_perft_counts_turns_after_one_game_has_ended() {
    fn turns(position: &Position, depth: u8) -> u64 {
        let below = |mv| turns(&position.try_play(mv).unwrap(), depth - 1);
        if depth == 0 { 1 } else { position.moves().iter().map(below).sum() }
    }
    let start = position(Vigman, "W:Wc3,d3,f3:Be5,e6");
    for depth in 0..8 {
        assert_eq!(start.perft(depth), turns(&start, depth), "depth {depth}");
    }
}
