use crate::talk::{Talk, last_value, script};

fn best_moves(output: &str) -> Vec<&str> {
    output.lines().filter_map(|line| line.strip_prefix("bestmove ")?.split(' ').next()).collect()
}

#[test]
fn piped_searches_each_run_to_their_end() {
    let output = script("go depth 9\nposition fen W:Wc3:Bd4,h8\ngo depth 3\nd");
    assert!(output.contains("info depth 9 ") && output.contains("Fen: W:Wc3:Bd4,h8\n"), "{output}");
    assert_eq!(best_moves(&output)[1], "c3:e5");
}

#[test]
fn endless_searches_stop_at_the_end_of_input() {
    for go in [
        "go",
        "go infinite",
        "go ponder wtime 9999999 btime 9999999",
        "go depth 100\nquit",
        "go depth 100\nstop",
    ] {
        assert_eq!(best_moves(&script(go)).len(), 1, "{go}");
    }
    assert_eq!(best_moves(&script("go depth 99\ngo depth 99\ngo infinite\nstop")).len(), 3);
}

#[test]
fn a_finished_infinite_or_ponder_search_holds_its_move() {
    for (go, release) in [("go infinite depth 2", "stop"), ("go ponder depth 2", "ponderhit")] {
        let mut engine = Talk::start(&[]);
        engine.send(go);
        engine.until("info depth 2");
        engine.send("isready");
        assert_eq!(engine.line(), "readyok");
        engine.send(release);
        assert!(engine.line().starts_with("bestmove "));
    }
}

#[test]
fn a_ponder_hit_starts_the_clock() {
    let mut engine = Talk::start(&[]);
    engine.send("go ponder wtime 0 btime 0");
    engine.until("info depth 8");
    engine.send("ponderhit");
    assert_eq!(best_moves(&engine.until("bestmove")).len(), 1);
}

#[test]
fn an_empty_clock_still_gives_a_move() {
    for go in [
        "go wtime 0 btime 0",
        "go wtime -50 btime 1 winc 100000",
        "go movetime 0",
        "go nodes 0",
        "go depth 0",
    ] {
        let output = script(go);
        assert_eq!(
            (last_value(&output, "info depth"), last_value(&output, "bestmove").len()),
            ("1", 5),
            "{go}"
        );
    }
}

#[test]
fn a_refused_position_gets_no_move() {
    let long = format!("position startpos moves {}", "c3-d4 ".repeat(200_000));
    for bad in [
        &b"position startpos moves c3-c4"[..],
        b"position fen W:W",
        b"position",
        b"position fen \xff",
        long.as_bytes(),
    ] {
        let output = script([bad, b"\ngo depth 1\nposition startpos\ngo depth 1"].concat());
        assert_eq!(output.matches("info string error: ").count(), 2, "{output}");
        assert!(matches!(best_moves(&output)[..], ["(none)", mv] if mv != "(none)"));
    }
}

#[test]
fn a_bad_option_changes_nothing() {
    let plain = script("go depth 7");
    for bad in [
        "Hash value 0",
        "Hash value 99999999999999999999",
        "Threads value -1",
        "MultiPV value many",
        "UCI_Variant value chess",
        "UseTables value perhaps",
        "EvalFile value Cargo.toml",
        "EvalFile value src",
        "BookFile value nowhere",
        "Contempt value 1",
    ] {
        let output = script(format!("setoption name {bad}\ngo depth 7"));
        assert!(output.starts_with("info string error: "), "{bad}: {output}");
        assert_eq!(last_value(&output, "nodes"), last_value(&plain, "nodes"), "{bad}");
    }
}

#[test]
fn lines_are_distinct_and_in_order() {
    let output = script("setoption name MultiPV value 20\ngo depth 6");
    let lines: Vec<_> = output.lines().filter(|line| line.starts_with("info depth 6 ")).collect();
    let moves: std::collections::HashSet<_> = lines.iter().map(|line| last_value(line, " pv")).collect();
    assert_eq!((lines.len(), moves.len()), (7, 7));
    assert!(lines.iter().map(|line| -last_value(line, "cp").parse::<i32>().unwrap()).is_sorted());
}

#[test]
fn searchmoves_and_nodes_are_obeyed() {
    let output = script("go searchmoves a3-b4 gh4 nodes 30000");
    assert!(["a3-b4", "g3-h4"].contains(&last_value(&output, "bestmove")));
    assert_eq!(last_value(&output, "nodes"), "30000");
    let turns = ["a3-b4+h3-g4", "g3-h4+b3-a4"];
    let output = script(format!(
        "setoption name UCI_Variant value vigman\ngo depth 4 searchmoves {}",
        turns.join(" ")
    ));
    assert!(turns.contains(&last_value(&output, "bestmove")));
}

#[test]
fn the_book_plays_only_when_asked() {
    assert_eq!(last_value(&script("setoption name OwnBook value true\ngo depth 5"), "nodes"), "0");
    assert_ne!(last_value(&script("go depth 5"), "nodes"), "0");
}
