use std::cell::RefCell;
use std::thread;

use shashki::{Color, Position};

use super::folder::{Folder, position, random_positions};
use crate::checkerboard::{Cells, CheckerBoard, Claim, GuiMove, Turn, limit};
use crate::engine::Limit;
use crate::squares::{self, number};

/// White has more than 28 moves.
const KINGS: &str = "W:WKd4,Kd6,Kf4,h2,Kc1:Ba5";

/// Written from the GUI's own formula for a square's place.
fn cells(position: &Position) -> Cells {
    let mut cells = Cells::default();
    for (index, square) in squares::all().enumerate() {
        let Some(piece) = position.piece_at(square) else { continue };
        cells[2 * (3 - index % 4) + index / 4 % 2][index / 4] =
            side(piece.color) | if piece.king { 8 } else { 4 };
    }
    cells
}

fn side(color: Color) -> i32 {
    if color == Color::White { 1 } else { 2 }
}

/// As the GUI plays a move.
fn played(mut cells: Cells, mv: &GuiMove) -> Cells {
    assert_eq!(cells[mv.from.x as usize][mv.from.y as usize], mv.old_piece);
    cells[mv.from.x as usize][mv.from.y as usize] = 0;
    cells[mv.to.x as usize][mv.to.y as usize] = mv.new_piece;
    for (at, piece) in mv.victims.iter().zip(mv.victim_pieces).take(mv.jumps as usize) {
        assert_eq!(std::mem::take(&mut cells[at.x as usize][at.y as usize]), piece);
    }
    cells
}

/// The board afterwards, the claim and the status line.
fn get_move(gui: &CheckerBoard, fen: &str, limit: Limit) -> (Cells, Claim, String) {
    let (start, status) = (position(fen), RefCell::new(String::new()));
    let mut board = cells(&start);
    let show_status = |text: &str| *status.borrow_mut() = text.into();
    let is_stopped = || matches!(limit, Limit::None) && !status.borrow().is_empty();
    let (mv, claim) = gui.get_move(
        &mut board,
        &Turn { side: side(start.side()), limit, is_stopped: &is_stopped, show_status: &show_status },
    );
    assert_eq!(played(cells(&start), &mv), board);
    (board, claim, status.take())
}

#[test]
fn islegal_gives_moves_that_lead_where_the_rules_do() {
    let gui = CheckerBoard::new(Folder::empty().engine().0);
    let crossing = ["W:WKd4:Be5,g5,g3,e3,b6", "W:Wc1:Bb2,d2,b4,d4", KINGS].map(position);
    for position in random_positions().into_iter().chain(crossing) {
        let (board, color) = (cells(&position), side(position.side()));
        let results: Vec<_> =
            position.moves().iter().map(|mv| cells(&position.try_play(mv).unwrap())).collect();
        for legal in position.moves() {
            let mv = gui
                .legal_move(&board, color, number(legal.route().start()), number(legal.route().end()))
                .unwrap();
            assert!(results.contains(&played(board, &mv)), "{position} {legal}");
        }
        assert_eq!([(1, 2), (0, -7)].map(|(from, to)| gui.legal_move(&board, color, from, to)), [None; 2]);
    }
}

#[test]
fn getmove_plays_on_the_board_and_claims_only_what_is_proved() {
    let folder = Folder::real("");
    let gui = CheckerBoard::new(folder.engine().0);
    let (board, claim, status) = get_move(&gui, "W:Wh6:Bg7,c5,d2", limit(900.0, 0, 0));
    assert_eq!((board, claim), (cells(&position("B:WKe1:B")), Claim::Win));
    assert!(status.starts_with("win in 1, ") && status.ends_with("pv h6:f8:b4:e1"), "{status}");
    assert_eq!(get_move(&gui, "W:W21-32:B1-12", limit(8_600_000.0, 0, 0)).1, Claim::Unknown);
    assert_eq!(get_move(&gui, "B:Wc5:B", limit(1.0, 0, 0)).1, Claim::Loss);
}

#[test]
fn without_an_engine_the_board_stays_and_the_status_says_why() {
    let (board, claim, status) =
        get_move(&CheckerBoard::new(Folder::empty().engine().0), KINGS, limit(1.0, 0, 0));
    assert_eq!((board, claim), (cells(&position(KINGS)), Claim::Unknown));
    assert!(status.contains("cannot be started"), "{status}");
}

#[test]
fn the_history_the_clock_and_the_dialogs_reach_the_engine() {
    let folder = Folder::mock("echo bestmove d2-c1", "");
    let gui = CheckerBoard::new(folder.engine().0);
    for (name, value) in [("hashsize", "8"), ("book", "3"), ("dbpath", r"C:\my tables"), ("enable_wld", "0")]
    {
        gui.command(&format!("set {name} {value}")).unwrap();
        assert_eq!(gui.command(&format!("get {name}")).unwrap(), value);
    }
    assert!(gui.command("set dbpath a\nquit").unwrap().contains("control character"));
    assert_eq!(gui.command("get allscores"), None);
    gui.command("set gamehist W:WK30,21:BK3,12 30-26 3-7").unwrap();
    get_move(&gui, "W:WKd2,a3:BKe7,h6", limit(1.0, 3 << 2, (40_000_u32 << 16 | 25) as i32));
    for sent in [
        "Hash value 8",
        "BookVariety value 0",
        "TablePath value C:\\my tables\n",
        "UseTables value false",
        "moves c1-d2 f8-e7\ngo wtime ",
        "winc 2500",
    ] {
        assert!(folder.log().contains(sent), "{sent} is not in {}", folder.log());
    }
    let Limit::Clock { left, .. } = limit(1.0, 3 << 2, (40_000_u32 << 16) as i32) else { panic!("no clock") };
    assert_eq!(left.as_secs(), 4000);
}

#[test]
fn lists_of_moves_never_overflow_the_gui() {
    let folder = Folder::empty();
    let gui = CheckerBoard::new(folder.engine().0);
    let ask = |fen: &str| gui.command(&format!("get movelist {fen}"));
    let ask_in_a_match = |fen| thread::scope(|scope| scope.spawn(|| ask(fen)).join().unwrap());
    assert_eq!((ask("B:W1:B"), ask_in_a_match("B:W1:B").unwrap().as_str()), (None, "movelist 0"));
    assert_eq!(ask_in_a_match("W:W12:B8,14,26").unwrap(), "movelist 1,3,5,9,12,31,3,8,6,17,14,6,31,26,6;");

    assert!(position(KINGS).moves().len() > 28);
    assert_eq!(ask_in_a_match(KINGS), None);
    let list = ask(KINGS).unwrap();
    assert!(list.starts_with("movelist 28,") && list.matches(';').count() == 28, "{list}");

    folder.write("shashki.ini", "MoveList = true");
    assert_eq!(CheckerBoard::new(folder.engine().0).command("get movelist B:W1:B").unwrap(), "movelist 0");
}
