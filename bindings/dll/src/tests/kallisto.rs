use std::thread;

use shashki::{Game, Position, Rules, Variant};

use super::folder::{Folder, position, random_positions};
use crate::kallisto::{read_move, write_move};

#[test]
fn a_capture_names_its_victims_and_is_read_in_any_order() {
    let position = position("W:Wh6:Bg7,c5,d2");
    let mv = position.moves()[0];
    assert_eq!(write_move(&mv), "h6:g7:c5:d2:e1");
    for text in ["h6:d2:g7:c5:e1", "h6:f8:b4:e1"] {
        assert_eq!(read_move(&position, text), Ok(mv));
    }
    assert!(read_move(&position, "h6:g7:g7:d2:e1").is_err());
}

#[test]
fn every_move_reads_back_as_itself() {
    let circles = ["W:Wc1:Bb2,d2,b4,d4", "W:WKd2:Bf6,c5,e5,e3", "W:WKd4:Be5,g5,g3,e3,b6"].map(position);
    for position in random_positions().into_iter().chain(circles) {
        for mv in position.moves() {
            assert_eq!(read_move(&position, &write_move(&mv)), Ok(mv), "{position}");
        }
    }
}

#[test]
fn the_engine_plays_a_whole_game_against_itself() {
    let folder = Folder::real("");
    let (kallisto, messages, _) = folder.kallisto();
    kallisto.initialise(64);
    let mut game = Game::new(Position::start(Variant::Russian), Rules::default());
    while game.outcome().is_none() {
        kallisto.set_time(50);
        let mv = read_move(game.position(), &kallisto.think()).unwrap();
        game.try_play(&mv).unwrap();
    }
    assert_eq!(messages.try_recv().ok(), None);
}

#[test]
fn wins_are_counted_in_plies_and_a_finished_game_has_no_move() {
    let folder = Folder::real("");
    let (kallisto, _, reports) = folder.kallisto();
    kallisto.set_board(".................b...w..........w");
    assert_eq!(kallisto.think(), "c3:d4:e5");
    let last = reports.try_iter().last().unwrap();
    assert_eq!((last.score, last.line), (32_766, vec!["c3:d4:e5".into()]));
    assert_eq!(kallisto.think(), "");
}

#[test]
fn another_thread_stops_a_search_and_a_new_position_ends_an_analysis() {
    let folder = Folder::real("");
    let (kallisto, messages, reports) = folder.kallisto();
    kallisto.set_time_control(1000, 0);
    thread::scope(|scope| {
        let analysis = scope.spawn(|| kallisto.analyse());
        reports.recv().unwrap();
        kallisto.make_move("c3d4");
        analysis.join().unwrap();
        reports.try_iter().for_each(drop);

        let thought = scope.spawn(|| kallisto.think());
        reports.recv().unwrap();
        kallisto.interrupt();
        let after_white = position("B:W21,23-32,18:B1-12");
        assert!(read_move(&after_white, &thought.join().unwrap()).is_ok());
    });
    assert_eq!(messages.try_recv().ok(), None);
}

#[test]
fn pondering_is_on_the_guess_and_gives_way_to_the_real_move() {
    let on_go = "case $line in *infinite) echo info depth 9 score mate -2 pv g3-h4; read -r stop; echo bestmove g3-h4;;
                 *) [ -e once ] && echo bestmove d4:f6 || echo bestmove c3-d4 ponder b6-a5; : > once;; esac";
    let folder = Folder::mock(on_go, "");
    let (kallisto, messages, reports) = folder.kallisto();
    kallisto.initialise(32);
    kallisto.set_time_control(5, 2000);
    assert_eq!(kallisto.think(), "c3d4");
    thread::scope(|scope| {
        scope.spawn(|| kallisto.ponder());
        let report = reports.recv().unwrap();
        assert_eq!((report.score, report.line.join(" ")), (-32_763, "b6a5 g3h4".into()));
        kallisto.make_move("f6e5");
        assert_eq!(kallisto.think(), "d4:e5:f6");
    });
    for sent in [
        "name Hash value 32",
        " winc 2000 ",
        "moves c3-d4 b6-a5\ngo infinite",
        "moves c3-d4 f6-e5\ngo wtime 2",
    ] {
        assert!(
            folder.log().replace("wtime 300000", "wtime 2").contains(sent),
            "{sent} is not in {}",
            folder.log()
        );
    }
    assert_eq!(messages.try_recv().ok(), None);
}

#[test]
fn no_move_is_given_after_a_refused_move_or_position() {
    let folder = Folder::mock("echo bestmove c3-d4", "");
    let (kallisto, messages, _) = folder.kallisto();
    kallisto.make_move("a1h8");
    assert!(messages.recv().unwrap().contains("a move that cannot be played"));
    assert_eq!(kallisto.think(), "");
    for (board, cause) in [
        ("", "cannot be read"),
        ("ы", "cannot be read"),
        ("w..............................bw", "cannot be played"),
    ] {
        kallisto.set_board(board);
        assert_eq!(kallisto.think(), "");
        assert!(messages.try_iter().last().unwrap().contains(cause));
    }
    kallisto.new_game();
    assert_eq!(kallisto.think(), "c3d4");
}
