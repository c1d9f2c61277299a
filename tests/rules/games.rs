//! Playing and taking back, and what a move says of itself.

use shashki::{Game, Move, Position, Square, Variant};

use crate::position;

#[test]
fn undoing_restores_the_position_and_the_verdict_of_the_draw_rules() {
    let mut random = fastrand::Rng::with_seed(1);
    for &variant in Variant::ALL {
        let mut game = Game::from(variant);
        let mut seen = Vec::new();
        for _ in 0..3000 {
            match random.choice(game.position().moves()).filter(|_| random.u8(..3) > 0) {
                Some(mv) => {
                    seen.push((*game.position(), game.outcome(), mv));
                    game.try_play(&mv).unwrap();
                }
                None => {
                    let undone = game.undo().map(|mv| (*game.position(), game.outcome(), mv));
                    assert_eq!(undone, seen.pop(), "{variant}");
                }
            }
        }
    }
}

#[test]
fn a_position_that_was_taken_back_has_not_stood() {
    let mut game = Game::from(position(Variant::Russian, "W:WKe1,a1:BKd8,h8"));
    for _ in 0..3 {
        game.play_text("e1-d2").unwrap();
        assert_eq!(game.outcome(), None);
        game.undo();
    }
}

#[test]
fn a_move_of_another_position_is_refused() {
    let mut game = Game::from(Variant::Russian);
    let foreign = Position::start(Variant::Spantsiretti).parse_move("i3-j4").unwrap();
    assert!(game.try_play(&foreign).is_err() && game.moves().is_empty());
}

#[test]
fn squares_are_read_by_name() {
    assert_eq!("J8".parse().ok(), Square::at(9, 7));
    assert!(["", "a", "a0", "a9", "k1", "a10", "é"].iter().all(|name| name.parse::<Square>().is_err()));
}

/// Stored training games name a capture by its ends and its place among those with the same ends.
#[test]
fn captures_come_in_the_released_order() {
    let listed = |fen| {
        position(Variant::Russian, fen).moves().iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(listed("W:WKd4:Bb2,f6,c5,f2"), "d4:b6 d4:a7 d4:g7 d4:h8 d4:g1 d4:a1");
    assert_eq!(listed("W:WKd2:Bf6,c5,e5,e3"), "d2:f4:d6:a3 d2:f4:d6:b4 d2:g5:e7:a3 d2:g5:e7:b4");
}
