//! `solve --certificate` and `solve --check`.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use shashki::{Color, Position, Tables, Variant, Wdl};

use crate::proofs::{CHASE, LEVEL, SHOT};
use crate::tools::{attempt, items, json_lines, random_game, text};

/// Solves with `words`, and gives the verdict and the certificate, if there is one.
fn certify(words: &str) -> Option<(Value, Vec<u8>)> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof");
    let (status, out, errors) =
        attempt(&format!("solve {words} --json --first --certificate"), &[path.to_str()?], "");
    let verdict = json_lines(&out)[0]["verdict"].clone();
    assert_eq!(
        (status, path.exists()),
        if verdict == "unknown" { (Some(1), false) } else { (Some(0), true) },
        "{errors}"
    );
    Some((verdict, fs::read(path).ok()?))
}

/// The JSON of a check that passes, or the error.
fn check(certificate: &[u8], words: &str) -> Result<Value, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, certificate).unwrap();
    match attempt(&format!("solve {words}--json --check"), &[file.path().to_str().unwrap()], "") {
        (Some(0), out, _) => Ok(json_lines(&out).remove(0)),
        (Some(1), out, errors) if out.is_empty() => Err(errors),
        other => panic!("{other:?}"),
    }
}

/// Certificates of positions near the ends of random games, without tables.
fn of_every_variant(count: usize) -> Vec<(Variant, Value, Vec<u8>)> {
    let (mut random, mut found) = (fastrand::Rng::with_seed(3), Vec::new());
    for &variant in Variant::ALL.iter().cycle().take(count * Variant::ALL.len()) {
        let mut game = random_game(&mut random, variant, 400);
        (0..random.usize(..8)).for_each(|_| _ = game.undo());
        let made = certify(&format!("{} --no-tables --nodes 10000 --variant {variant}", game.position()));
        found.extend(made.map(|(verdict, bytes)| (variant, verdict, bytes)));
    }
    found
}

#[test]
fn the_verdicts_of_every_variant_pass_the_check() {
    let found = of_every_variant(6);
    for (variant, verdict, bytes) in &found {
        assert_eq!(&check(bytes, "--no-tables ").unwrap()["verdict"], verdict, "{variant}");
    }
    assert!(Variant::ALL.iter().all(|variant| found.iter().any(|it| it.0 == *variant)));
    for (words, verdict) in [
        (LEVEL, "draw"),
        ("W:WKa1:BKh6 --no-tables", "draw"),
        ("W:WKa1:BKh6 --variant bashni", "draw"),
        ("W:Wc3,Kh1:Bd4,Ka6 --variant vigman", "win"),
        ("W:Wc3:Bd4,Ka6 --variant vigman", "draw"),
        ("W:Wa1,c1:Bh8 --last-piece-loses", "win"),
    ] {
        let (found, bytes) = certify(&format!("{words} --nodes 3000000")).unwrap();
        assert_eq!([&found, &check(&bytes, "").unwrap()["verdict"]], [verdict; 2], "{words}");
    }
}

#[test]
fn damage_and_missing_tables_are_named() {
    let (_, mut bytes) = certify(&format!("{SHOT} --nodes 50000")).unwrap();
    assert!(check(&bytes, "--no-tables ").unwrap_err().contains("needs all tables of up to"));
    assert!(check(&bytes[..bytes.len() - 1], "").unwrap_err().contains("damaged or cut short"));
    bytes[8] = 2;
    assert!(check(&bytes, "").unwrap_err().contains("format version 2"));
    assert!(check(b"[Event \"Club\"]", "").unwrap_err().contains("not a shashki certificate"));
}

#[test]
fn the_first_version_still_passes() {
    let checked = check(include_bytes!("../data/draw-v1.proof"), "").unwrap();
    assert_eq!([&checked["verdict"], &checked["fen"]], ["draw", LEVEL]);
}

/// A Russian certificate taken apart: what comes before the claims, and each claim with its numbers.
#[derive(Clone)]
struct Parts {
    head: Vec<u8>,
    position: Position,
    claims: Vec<([u8; 3], Vec<usize>)>,
}

impl Parts {
    fn of(bytes: &[u8]) -> Parts {
        let fen_starts = 12 + 2 + "russian".len() + 2;
        let fen_ends = fen_starts + usize::from(bytes[fen_starts - 2]);
        let position =
            Position::from_fen(Variant::Russian, str::from_utf8(&bytes[fen_starts..fen_ends]).unwrap());
        let (head, mut rest) = bytes[..bytes.len() - 4].split_at(fen_ends + 4);
        let mut claims = Vec::new();
        while let Some(claim) = rest.split_off(..11) {
            let count = u64::from_le_bytes(claim[3..].try_into().unwrap()) as usize;
            let halves =
                rest.split_off(..count.div_ceil(2)).unwrap().iter().flat_map(|byte| [byte & 15, byte >> 4]);
            let halves: Vec<_> = halves.take(count).map(usize::from).collect();
            let numbers = halves.split_inclusive(|&half| half < 15).map(|number| number.iter().sum());
            claims.push((claim[..3].try_into().unwrap(), numbers.collect()));
        }
        Parts { head: head.into(), position: position.unwrap(), claims }
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.head.clone();
        for (claim, numbers) in &self.claims {
            let halves =
                numbers.iter().flat_map(|number| std::iter::repeat_n(15, number / 15).chain([number % 15]));
            let halves: Vec<_> = halves.collect();
            bytes.extend(claim.iter().chain(&(halves.len() as u64).to_le_bytes()));
            bytes.extend(halves.chunks(2).map(|pair| (pair[0] | pair.get(1).unwrap_or(&0) << 4) as u8));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// With a position removed, or its move changed.
    fn spoilt(&self, random: &mut fastrand::Rng) -> Parts {
        let mut parts = self.clone();
        let numbers = &mut parts.claims[random.usize(..self.claims.len())].1;
        let place = random.usize(..numbers.len());
        match (random.bool(), numbers[place]) {
            (true, _) => _ = numbers.remove(place),
            (false, 1) => numbers[place] = 2,
            (false, number) => numbers[place] = random.usize(1..number),
        }
        parts
    }

    /// Another move may hold as well as the one that it replaces, and only a replay can tell.
    fn is_sound(&self, tables: &Tables) -> bool {
        self.claims.iter().all(|([_, side, wins], numbers)| {
            let (side, wins) = ([Color::White, Color::Black][usize::from(*side)], *wins == 1);
            let mut replay = Replay { tables, side, wins, numbers: numbers.iter(), done: HashMap::new() };
            replay.holds(&self.position) && replay.numbers.len() == 0
        })
    }
}

struct Replay<'a> {
    tables: &'a Tables,
    side: Color,
    wins: bool,
    numbers: std::slice::Iter<'a, usize>,
    done: HashMap<String, bool>,
}

impl Replay<'_> {
    fn holds(&mut self, position: &Position) -> bool {
        let mut options: Vec<_> = position.moves().iter().filter_map(|mv| position.try_play(mv)).collect();
        options.sort_by_cached_key(|option| {
            let mut masks = [0u64; 3];
            for (square, top) in option.towers().map(|(square, tower)| (square, tower.top().unwrap())) {
                let bit = 1 << (square.rank() * 8 + square.file());
                masks[usize::from(top.color == Color::Black)] |= bit;
                masks[2] |= if top.king { bit } else { 0 };
            }
            masks
        });
        options.dedup();
        let is_ours = position.side() == self.side;
        match if options.is_empty() { Some(Wdl::Loss) } else { self.tables.result(position) } {
            Some(Wdl::Draw) => !self.wins,
            Some(result) => is_ours == (result == Wdl::Win),
            None if is_ours => {
                let number = if options.len() == 1 { Some(&1) } else { self.numbers.next() };
                number.and_then(|number| options.get(number - 1)).is_some_and(|next| self.holds(next))
            }
            None => {
                self.done.get(&position.to_string()).map(|&done| done || !self.wins).unwrap_or_else(|| {
                    self.done.insert(position.to_string(), false);
                    options.iter().all(|next| self.holds(next))
                        && self.done.insert(position.to_string(), true).is_some()
                })
            }
        }
    }
}

/// Small proofs on the built-in tables, each followed by `count` spoilt copies.
fn spoilt_certificates(count: usize) -> Vec<Parts> {
    let mut random = fastrand::Rng::with_seed(4);
    let family = |fen| {
        let parts = Parts::of(&certify(&format!("{fen} --nodes 3000000")).unwrap().1);
        let copies: Vec<_> = (0..count).map(|_| parts.spoilt(&mut random)).collect();
        [vec![parts], copies].concat()
    };
    [LEVEL, CHASE].into_iter().flat_map(family).collect()
}

#[test]
fn a_position_removed_or_a_move_changed_is_refused() {
    let (tables, mut refused) = (Tables::built_in(), 0);
    for parts in spoilt_certificates(40) {
        let checked = check(&parts.to_bytes(), "");
        assert_eq!(checked.is_ok(), parts.is_sound(&tables), "{checked:?}");
        refused += usize::from(checked.is_err());
    }
    assert!((50..=80).contains(&refused), "{refused}");
}

#[test]
fn a_claim_that_is_too_strong_is_refused() {
    let mut draw = Parts::of(&certify(&format!("{LEVEL} --nodes 3000000")).unwrap().1);
    draw.claims[0].0[2] = 1;
    assert!(check(&draw.to_bytes(), "").unwrap_err().contains("White only draws in"));

    let mut endless = Parts::of(&certify("W:WKa1:BKh6 --no-tables --nodes 3000000").unwrap().1);
    endless.claims[0].0[2] = 1;
    assert!(check(&endless.to_bytes(), "").unwrap_err().contains("Black can repeat"));

    // What is left out is not taken on trust.
    let mut lost = Parts::of(&certify(&format!("{CHASE} --nodes 3000000")).unwrap().1);
    lost.claims[0].1 = vec![0];
    assert!(check(&lost.to_bytes(), "").unwrap_err().contains("White is given no legal move"));
    let mut lost = Parts::of(&certify("B:WKa5,Kd8,Ke1,c1:Bh8,f8 --nodes 3000000").unwrap().1);
    lost.claims[0] = ([0, 1, 0], vec![0]);
    assert!(check(&lost.to_bytes(), "").unwrap_err().contains("no move was found that holds for Black"));
}

#[test]
#[ignore = "needs ../shared"]
fn the_reference_model_agrees_on_small_certificates() {
    let flat = of_every_variant(6).into_iter().filter(|it| it.0 != Variant::Vigman).map(|it| it.2);
    let endless = ["russian", "bashni"]
        .map(|it| certify(&format!("W:WKa1:BKh6 --no-tables --variant {it}")).unwrap().1);
    let certificates: Vec<_> =
        flat.chain(endless).chain(spoilt_certificates(6).iter().map(Parts::to_bytes)).collect();
    let (folder, root) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let mut python = Command::new("python3");
    python
        .arg("-B")
        .arg(root.join("tests/study/certificate.py"))
        .env("PYTHONPATH", root.join("../shared/reference"));
    for (number, bytes) in certificates.iter().enumerate() {
        let path = folder.path().join(number.to_string());
        fs::write(&path, bytes).unwrap();
        python.arg(path);
    }
    let (ended, tables) = (python.output().unwrap(), Tables::built_in());
    let answers = json_lines(str::from_utf8(&ended.stdout).unwrap());
    assert_eq!(answers.len(), certificates.len(), "{}", String::from_utf8_lossy(&ended.stderr));
    for (bytes, answer) in certificates.iter().zip(answers) {
        let will_do = |ending: &Value| {
            let result = tables.result(&Position::from_fen(Variant::Russian, text(&ending[0])).unwrap());
            items(&ending[1]).contains(&result.unwrap().to_string().into())
        };
        let is_sound = answer["gap"].is_null() && items(&answer["endings"]).iter().all(will_do);
        assert_eq!(check(bytes, "").is_ok(), is_sound, "{}", answer["gap"]);
    }
}

#[test]
fn havens_shorten_a_draw_and_its_check_needs_them() {
    let folder = tempfile::tempdir().unwrap();
    let (dir, words) = (folder.path().to_str().unwrap(), "--threads 1 --nodes 3000000 --tables");
    let tables = |words: &str| attempt(&format!("tables {words} --tables"), &[dir], "");
    let (status, _, errors) = tables("build --pieces 4 --havens 4");
    assert!(status == Some(2) && errors.contains("--havens must be more than the 4 pieces"), "{errors}");
    let prove = |fen: &str| certify(&format!("{fen} {words} {dir}")).unwrap().1;
    let checked = |certificate: &[u8]| check(certificate, &format!("--tables {dir} "));
    assert_eq!(tables("build --pieces 4").0, Some(0));
    let without = prove(LEVEL);
    assert!(tables("build --pieces 4 --havens 5").1.contains("russian havens of up to 5 pieces, on 4: "));
    assert!(tables("verify --shard 1/50").1.lines().last().unwrap().starts_with("russian havens of up to 5"));
    let with = prove(LEVEL);
    let [without, with_havens, win] = [&without, &with, &prove(SHOT)].map(|it| checked(it).unwrap());
    assert_eq!([&without["haven_pieces"], &with_havens["haven_pieces"], &win["haven_pieces"]], [0, 5, 0]);
    assert_eq!([&without["verdict"], &with_havens["verdict"]], ["draw"; 2]);
    assert!(with_havens["positions"].as_u64() < without["positions"].as_u64());
    fs::remove_file(folder.path().join("russian-3v2-on-4.haven")).unwrap();
    let error = checked(&with).unwrap_err();
    assert!(error.contains("`shashki tables build --variant russian --pieces 4 --havens 5`"), "{error}");
}

#[test]
fn the_proofs_of_the_start_position_are_whole_and_name_what_they_need() {
    let paths = fs::read_dir("nets").unwrap().map(|entry| entry.unwrap().path());
    let proofs: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == "proof")).collect();
    assert!(!proofs.is_empty());
    for path in proofs {
        let error = check(&fs::read(path).unwrap(), "").unwrap_err();
        assert!(error.contains("`shashki tables build --variant russian --pieces 7 --havens 11`"), "{error}");
    }
}
