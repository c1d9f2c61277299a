//! Replays the exchanges in `protocol.md`.

use crate::talk::Talk;

/// `…` in a pattern stands for any text.
fn fits(pattern: &str, line: &str) -> bool {
    match pattern.split_once('…') {
        None => pattern == line,
        Some((start, rest)) => line.strip_prefix(start).is_some_and(|tail| {
            (0..=tail.len()).filter_map(|skip| tail.get(skip..)).any(|tail| fits(rest, tail))
        }),
    }
}

#[test]
fn the_documented_exchanges_happen() {
    let blocks: Vec<_> = include_str!("../../protocol.md").split("```exchange").skip(1).collect();
    assert!(blocks.len() >= 6);
    for block in blocks {
        let mut engine = Talk::start(&[]);
        let mut may_skip = false;
        for line in block.split("```").next().unwrap().trim().lines() {
            match line.split_at(2) {
                ("> ", command) => engine.send(command),
                ("< ", "…") => may_skip = true,
                ("< ", pattern) if std::mem::take(&mut may_skip) => while !fits(pattern, &engine.line()) {},
                ("< ", pattern) => {
                    let answer = engine.line();
                    assert!(fits(pattern, &answer), "expected {pattern:?}, got {answer:?}");
                }
                _ => panic!("{line:?} is neither sent nor received"),
            }
        }
    }
}

#[test]
fn every_option_is_documented() {
    let declared = crate::talk::script("uci");
    let names =
        declared.lines().filter_map(|line| Some(line.strip_prefix("option name ")?.split_once(" type")?.0));
    for name in names.filter(|&name| name != "SearchParams") {
        assert!(include_str!("../../protocol.md").contains(&format!("| `{name}` |")), "{name}");
    }
}
