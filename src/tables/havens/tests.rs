//! Havens on small tables, against the larger tables that know the truth.

use std::collections::HashSet;
use std::path::Path;

use indicatif::ProgressBar;

use super::index::{Formations, Layout};
use super::rows::{attackers, holders};
use super::{FORMAT, HavenJob, Label};
use crate::rules::rulesets::{Brazilian, Poddavki, Russian, Spantsiretti};
use crate::rules::{Board, Color, Flat, Tops, Variant, bits};
use crate::support::shard::Shard;
use crate::tables::index::FlatBoard;
use crate::tables::pages::assemble;
use crate::tables::tests::built;
use crate::tables::{Job, Tables, Wdl};

fn job(variant: Variant, dir: &Path) -> HavenJob<'_> {
    HavenJob::new(Job { variant, pieces: 2, dir }, 4)
}

fn with_havens(variant: Variant, pieces: u32) -> tempfile::TempDir {
    let dir = built(variant, pieces);
    job(variant, dir.path()).build(&ProgressBar::hidden()).unwrap();
    dir
}

fn random_board<B: FlatBoard>(random: &mut fastrand::Rng) -> B {
    let geometry = &B::SPEC.geometry;
    let mut squares: Vec<u64> = bits(geometry.squares).map(|bit| 1 << bit).collect();
    random.shuffle(&mut squares);
    let (white, black) = squares[..random.usize(3..=4)].split_at(random.usize(1..=2));
    let (white, black): (u64, u64) = (white.iter().sum(), black.iter().sum());
    let crowned = white & geometry.crowning_rank(Color::White) | black & geometry.crowning_rank(Color::Black);
    let kings = crowned | if random.usize(..8) == 0 { squares[0] } else { 0 };
    let tops = Tops { own: white, other: black, kings, side: Color::White };
    B::of(if random.bool() { tops } else { tops.passed() })
}

/// Gives the share of the positions with a bit that are not lost, and are held.
fn never_holds_a_lost_position<B: FlatBoard>() -> f64 {
    let variant = B::SPEC.variant;
    let dir = with_havens(variant, 4);
    assert!(job(variant, dir.path()).verify(Shard::WHOLE, &ProgressBar::hidden()).unwrap() > 10_000);
    let (tables, mut random) = (Tables::open(dir.path()).0, fastrand::Rng::with_seed(1));
    let (havens, mut held, mut not_lost) = (tables.havens(variant, 2).unwrap(), 0, 0);
    for board in std::iter::repeat_with(|| random_board::<B>(&mut random)).take(100_000) {
        for holder in [Color::White, Color::Black] {
            let Some(holds) = havens.hold(&board, holder) else { continue };
            let is_lost =
                tables.probe(&board) == Some(if board.side() == holder { Wdl::Loss } else { Wdl::Win });
            assert!(!(holds && is_lost), "{holder} in {board:?}");
            (held, not_lost) = (held + u32::from(holds), not_lost + u32::from(!is_lost));
        }
    }
    f64::from(held) / f64::from(not_lost)
}

#[test]
fn what_a_haven_holds_is_not_lost_for_either_colour() {
    assert!(never_holds_a_lost_position::<Flat<Russian>>() > 0.1);
    assert!(never_holds_a_lost_position::<Flat<Brazilian>>() > 0.1);
    assert!(never_holds_a_lost_position::<Flat<Poddavki>>() > 0.1);
}

#[test]
fn formations_are_numbered_in_the_order_in_which_they_are_listed() {
    for variant in [Variant::Russian, Flat::<Spantsiretti>::SPEC.variant] {
        let (geometry, label) = (&variant.spec().geometry, Label { variant, reach: 7, sides: [5, 4] });
        let numbers = Formations::new(geometry);
        let layout = Layout::new(&numbers, label.sides);
        let mut end = 0;
        for holder in holders(label, &layout).concat() {
            let row = layout.row(numbers.place(holder));
            assert_eq!(std::mem::replace(&mut end, row.end), row.start);
        }
        assert_eq!(end as u64, layout.bytes);
        let attackers = attackers(label, &layout);
        let columns =
            attackers.iter().map(|&squares| layout.column(numbers.place(geometry.half_turn(squares))));
        assert!(columns.eq(0..layout.width(0)));
        // Four men have at most 24 steps, so these are all the ways to place them.
        let squares = u64::from(geometry.squares.count_ones() / 8 * 7);
        let ways = (0..4).map(|nth| squares - nth).product::<u64>() / 24;
        assert_eq!(attackers.into_iter().collect::<HashSet<_>>().len() as u64, ways);
    }
}

#[test]
fn verify_finds_a_wrong_bit_under_good_checksums_in_just_one_shard() {
    let (variant, bar) = (Variant::Russian, ProgressBar::hidden());
    let (dir, label) = (with_havens(variant, 2), Label { variant, reach: 2, sides: [2, 2] });
    let (numbers, path) = (Formations::new(&variant.spec().geometry), dir.path().join(label.file_name()));
    let (layout, bytes) = (Layout::new(&numbers, label.sides), std::fs::read(&path).unwrap());
    let mut body = bytes[bytes.len() - layout.bytes as usize..].to_vec();
    // White has a1 and c1, and every man of Black's that is far enough will crown.
    let row = layout.row(numbers.place(0b11));
    body[row].fill(u8::MAX);
    std::fs::write(&path, assemble(&FORMAT, &label.fields(), &body)).unwrap();
    let error = job(variant, dir.path()).verify(Shard { index: 1, count: 2 }, &bar).unwrap_err().to_string();
    assert!(error.contains("russian-2v2-on-2.haven is wrong") && error.contains(":Wa1,c1:"), "{error}");
    assert!(job(variant, dir.path()).verify(Shard { index: 2, count: 2 }, &bar).is_ok());
}

#[test]
fn a_damaged_file_gives_no_answer_and_is_built_again() {
    let (variant, bar) = (Variant::Russian, ProgressBar::hidden());
    let dir = with_havens(variant, 2);
    let path = dir.path().join("russian-2v1-on-2.haven");
    let whole = std::fs::read(&path).unwrap();
    std::fs::write(&path, [&whole[..whole.len() - 1], &[!whole[whole.len() - 1]]].concat()).unwrap();
    let board = Flat::<Russian>::of(Tops { own: 0b11, other: 1 << 30, kings: 0, side: Color::White });
    let tables = Tables::open(dir.path()).0;
    assert_eq!(tables.havens(variant, 2).unwrap().hold(&board, Color::White), None);
    assert!(tables.take_errors()[0].to_string().contains("russian-2v1-on-2.haven: its contents are damaged"));
    drop(tables);
    let mut job = job(variant, dir.path());
    assert!((1..whole.len() as u64).contains(&job.survey().disk));
    job.build(&bar).unwrap();
    assert_eq!(std::fs::read(&path).unwrap(), whole);
    assert!(Tables::open(dir.path()).0.havens(variant, 2).unwrap().hold(&board, Color::White).is_some());
}
