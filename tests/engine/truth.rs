//! The search's answers against the tables and the rules: near a move count, in a repetition, and
//! when it is cut off.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use shashki::{
    Color, Control, DrawRules, Engine, Game, Limits, Piece, Platform, Position, Rules, Square, Tables,
    Variant, Verdict, Wdl,
};

use crate::talk::{last_value, script};

fn without_tables() -> Engine {
    let mut engine = Engine::with_hash(1).unwrap();
    engine.set_tables(None);
    engine
}

fn under(draws: DrawRules, start: Position) -> Game {
    let mut rules = Rules::default();
    rules.draws = draws;
    Game::new(start, rules)
}

/// A position with these pieces and no capture due.
fn scattered(pieces: &[Piece], random: &mut fastrand::Rng) -> Position {
    loop {
        let square = |piece| Some((Square::at(random.u8(..8), random.u8(..8))?, piece));
        let found =
            Position::from_pieces(Variant::Russian, Color::White, pieces.iter().copied().filter_map(square));
        if let Some(position) =
            found.ok().filter(|position| !position.has_capture() && !position.moves().is_empty())
        {
            return position;
        }
    }
}

#[test]
fn past_a_move_count_the_move_still_holds() {
    let case = include_str!("../data/cases/expired-count.uci").replace("movetime 1000", "nodes 200000");
    let output = script(case);
    // By the five-piece tables, these draw and the other seven lose.
    let holding = ["e1-h4", "e1-a5", "a3-c1", "a3-b4", "a3-c5", "a3-e7", "a3-f8"];
    assert!(holding.contains(&last_value(&output, "bestmove")), "{output}");
    assert_eq!(last_value(&output, "cp"), "0");
}

/// Two kings a side wander until the count of king moves is about to run out, or has.
#[test]
fn near_a_move_count_no_move_is_played_that_loses_without_it() {
    let (tables, mut random) = (Arc::new(Tables::built_in()), fastrand::Rng::with_seed(1));
    let kings =
        [Color::White, Color::White, Color::Black, Color::Black].map(|color| Piece { color, king: true });
    let holds = |position: &Position, mv| tables.result(&position.try_play(&mv).unwrap()) != Some(Wdl::Win);
    let mut engines = [without_tables(), Engine::with_hash(1).unwrap()];
    let mut tested = 0;
    while tested < 60 {
        let mut game = Game::from(scattered(&kings, &mut random));
        for _ in 0..random.usize(26..34) {
            let position = *game.position();
            let is_quiet = |mv| holds(&position, mv) && !position.try_play(&mv).unwrap().has_capture();
            let Some(mv) =
                random.choice(position.moves().into_iter().filter(|&mv| is_quiet(mv)).collect::<Vec<_>>())
            else {
                break;
            };
            game.try_play(&mv).unwrap();
        }
        if game.moves().len() >= 26 && tables.result(game.position()) == Some(Wdl::Draw) {
            tested += 1;
            for engine in &mut engines {
                let best = engine.search(&game, &Limits::nodes(15_000)).best_move().unwrap();
                assert!(holds(game.position(), best), "{best} in {}", game.position());
            }
        }
    }
}

#[test]
fn a_repetition_through_captures_is_a_draw() {
    let mut case = include_str!("../data/cases/bashni-repetition.uci").lines();
    let set_up = case.by_ref().take(2).collect::<Vec<_>>().join("\n");
    let output = script(format!("{set_up}\ngo nodes 20000 searchmoves c3:e5"));
    assert_eq!((last_value(&output, "cp"), last_value(&output, "pv")), ("0", "c3:e5"));
    assert!(script(include_str!("../data/cases/bashni-repetition.uci")).contains("threefold repetition"));
}

#[test]
fn an_iteration_that_is_cut_off_does_not_change_a_good_move_for_a_worse_one() {
    let output = script(include_str!("../data/cases/cut-iteration.uci"));
    assert_eq!(last_value(&output, "bestmove"), "f4-g5", "{output}");
    assert!(!output.contains("mate -4"), "{output}");
}

/// A search may miss the quickest end, but may never promise one sooner than it can be forced.
#[test]
fn no_limit_makes_a_distance_false() {
    let (tables, mut engine, mut random) =
        (Tables::built_in(), without_tables(), fastrand::Rng::with_seed(2));
    let mut announced = 0;
    for _ in 0..1500 {
        let piece = |color| Piece { color, king: random.u8(..4) == 0 };
        let pieces = [Color::White, Color::White, Color::Black, Color::Black].map(piece);
        let game = under(DrawRules::Repetition, scattered(&pieces, &mut random));
        engine.set_lines(random.usize(1..3));
        engine.new_game();
        for line in engine.search(&game, &Limits::nodes(random.u64(20..3000))).lines.iter().take(1) {
            let Verdict::Ends(plies) = line.verdict else { continue };
            let (_, truth) = tables.move_values(&game).unwrap()[0];
            assert_eq!(line.result, Some(truth.wdl()), "{}", game.position());
            assert!(plies.abs() >= truth.plies().unwrap().into(), "{plies}, {truth} in {}", game.position());
            announced += 1;
        }
    }
    assert!(announced > 100, "{announced}");
}

/// The search polls before each distance that it reads, so the polls after a stop measure how soon it ends.
#[test]
fn a_stop_ends_the_reading_of_the_tables_and_keeps_the_win() {
    static POLLS: AtomicU32 = AtomicU32::new(0);
    let game = Game::from(Position::from_fen(Variant::Russian, "W:WKa5,Kd8,Ke1:BKb8").unwrap());
    let search = |poll| {
        POLLS.store(0, Relaxed);
        let control = Control::on(Platform { poll, ..Platform::default() });
        let report = Engine::with_hash(1).unwrap().search_with(&game, &Limits::depth(2), &control, |_| {});
        assert!(["e1-c3", "a5-c3", "d8-f6"].contains(&report.best_move().unwrap().to_string().as_str()));
        POLLS.load(Relaxed)
    };
    let unhurried = search(|_| {
        POLLS.fetch_add(1, Relaxed);
    });
    let stopped = search(|control| {
        POLLS.fetch_add(1, Relaxed);
        control.stop();
    });
    assert!(stopped < 12 && unhurried > 100, "{stopped} and {unhurried} polls");
}

#[test]
fn a_solved_position_is_reported_a_few_times_with_its_result() {
    for fen in ["W:WKa5,Kd8,Ke1:BKb8", "W:Wh6,a1,c1:Bg7,c5"] {
        let output = script(format!("position fen {fen}\ngo movetime 100000"));
        assert!(output.lines().count() < 40 && last_value(&output, "result") == "win", "{output}");
    }
}

#[test]
fn vigman_sends_the_result_of_the_whole_game_and_the_score_of_the_board() {
    let game =
        "setoption name UCI_Variant value vigman\nposition fen B:Wc3,Kb1,Kd1,Kf1:Bd4,g8 moves d4:b2+g8-h7";
    let output = script(format!("setoption name UCI_ShowWDL value true\n{game}\ngo depth 4"));
    assert!(
        output.contains("score mate 2 wdl 0 1000 0 ") && last_value(&output, "result") == "draw",
        "{output}"
    );
}

#[test]
fn every_line_of_a_table_position_is_played_out() {
    let output = script("setoption name MultiPV value 3\nposition fen W:WKa5,Kd8,Ke1:BKb8\ngo depth 2");
    let lines = output
        .lines()
        .filter(|line| line.starts_with("info depth 2 "))
        .filter_map(|line| line.split_once(" pv "));
    assert_eq!(lines.map(|(_, moves)| moves.split(' ').count()).collect::<Vec<_>>(), [24; 3], "{output}");
}

#[test]
fn unknown_words_are_skipped() {
    for command in
        ["go depth 2 foo", "go foo 7 depth 2", "joho go depth 2", "go searchmoves c3-d4 foo depth 2"]
    {
        let output = script(command);
        assert!(output.contains("info depth 2 ") && !output.contains("error"), "{output}");
        assert_ne!(last_value(&output, "bestmove"), "(none)");
    }
}

#[test]
fn a_session_without_threads_holds_a_pondered_move_until_the_hit() {
    let (sender, answers) = std::sync::mpsc::channel();
    let write = move |line: &str| sender.send(line.to_owned()).unwrap();
    let mut session = shashki::Session::new(without_tables(), Platform::default(), write);
    let mut moves_after = |line| {
        session.execute(line);
        answers.try_iter().filter(|answer| answer.starts_with("bestmove")).count()
    };
    let commands = ["go ponder depth 2", "isready", "ponderhit", "go infinite depth 2", "ponderhit", "stop"];
    assert_eq!(commands.map(&mut moves_after), [0, 0, 1, 0, 0, 1]);
}

/// The capture on d2 leads into a four-piece win that needs the thirtieth ply.
#[test]
fn a_win_that_leads_into_one_too_long_for_lidraughts_is_not_certain_there() {
    for fen in ["W:WKe3,a1,g1:BKe1,d2", "W:WKh6,a1,g1:BKe1,d2"] {
        let start = Position::from_fen(Variant::Russian, fen).unwrap();
        let result = |draws| {
            let report = Engine::with_hash(1).unwrap().search(&under(draws, start), &Limits::nodes(2000));
            report.lines[0].result
        };
        assert_eq!([DrawRules::Fmjd, DrawRules::Lidraughts].map(result), [Some(Wdl::Win), None], "{fen}");
    }
}

/// Five pieces are one more than the built-in tables hold, so it is the search that meets their losses.
#[test]
fn in_a_lost_position_the_move_is_that_of_an_engine_without_tables_and_the_line_is_true() {
    let (tables, mut random) = (Tables::built_in(), fastrand::Rng::with_seed(3));
    let mut engines = [Engine::with_hash(1).unwrap(), without_tables()];
    let (mut lost, mut alike) = (0, 0);
    while lost < 40 {
        let piece = |color| Piece { color, king: random.u8(..4) == 0 };
        let pieces = [Color::White, Color::White, Color::Black, Color::Black, Color::Black].map(piece);
        let game = under(DrawRules::Repetition, scattered(&pieces, &mut random));
        let [knowing, guessing] = engines.each_mut().map(|engine| {
            engine.new_game();
            engine.search(&game, &Limits::depth(12)).lines.remove(0)
        });
        if knowing.result != Some(Wdl::Loss) || guessing.result.is_some() {
            continue;
        }
        lost += 1;
        alike += u32::from(knowing.moves[0] == guessing.moves[0]);
        let mut position = *game.position();
        for mv in &knowing.moves {
            position = position.try_play(mv).unwrap();
            let truth = if position.side() == Color::White { Wdl::Loss } else { Wdl::Win };
            assert!(tables.result(&position).is_none_or(|found| found == truth), "{}", game.position());
        }
    }
    assert!(alike >= 30, "{alike}");
}
