//! `shashki book report`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde_json::{Value, json};

use super::chapter::{BAD_MOVE, Chapter, Mistake, Refuter, best_line, keepers, node_at};
use super::moves::{self, is_trap, score_text, verdict_name, verdict_text};
use super::openings::{BadOpening, Opening, OpeningsArgs};
use super::page::OutputArgs;
use super::shelf::{self, Shelf};
use crate::book::value::shown;
use crate::book::{BookMove, Known, key};
use crate::cli::common::{Outcome, note, thread_count, thread_pool};
use crate::cli::endings::TablesArgs;
use crate::cli::ordered;
use crate::notation::pdn::Line;
use crate::rules::{Color, Game, Move, Position};
use crate::study::lines::{names, to_rest};
use crate::support::progress;
use crate::tables::Wdl;

/// Traps are looked for this many plies below an opening, in so many of the likeliest positions of each ply.
const TRAP_PLIES: usize = 10;
const TRAP_WIDTH: usize = 32;
/// A first move's line is shown for this many plies, and then until it is at rest.
const SHOWN_PLIES: usize = 8;
/// The difficulty of a side that has no way to hold.
const LOST: u32 = 100;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The book [default: your own, and then the built-in one]
    file: Option<PathBuf>,
    #[command(flatten)]
    openings: OpeningsArgs,
    /// Traps to give for each opening, the nearest first; all among its first moves are given anyway
    #[arg(long, value_name = "N", default_value_t = 4)]
    traps: u8,
    #[command(flatten)]
    output: OutputArgs,
    /// Openings to work on at a time [default: one a core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    #[command(flatten)]
    tables: TablesArgs,
}

pub(super) fn run(args: &Args) -> Outcome {
    let named = shelf::named(args.file.as_deref())?;
    let variant = args.openings.variant.or(named.as_ref().map(|book| book.variant())).unwrap_or_default();
    let (shelf, endings) = (Shelf::new(named, variant)?, args.tables.open()?);
    let inputs: Vec<_> = args.file.as_deref().into_iter().chain(args.openings.list()).collect();
    let (mut printer, openings) = (args.output.printer(&inputs)?, args.openings.read(variant, true)?);
    let (all_good, refuter) =
        (openings.iter().all(Result::is_ok), Refuter { shelf: &shelf, tables: endings.at_hand() });
    let work =
        |opening: Result<Opening, _>| opening.map(|opening| chapter(&refuter, opening, args.traps.into()));
    let mut verdicts = Vec::new();
    let deliver = |chapter: Result<Result<(Chapter, Standing)>, BadOpening>| match chapter {
        Ok(made) => made.and_then(|(chapter, standing)| {
            verdicts.push(standing);
            printer.add(&chapter)
        }),
        Err(BadOpening { name, line, error }) if printer.is_json() => {
            Ok(writeln!(io::stdout(), "{}", json!({ "name": name, "line": line, "error": error }))?)
        }
        Err(_) => Ok(()),
    };
    let bar = progress::bar(openings.len() as u64, "openings");
    ordered::map(&thread_pool(args.threads)?, &bar, openings.into_iter(), work, deliver)?;
    endings.report_damage();
    sum_up(&verdicts);
    printer.finish("Openings")?;
    Ok(ExitCode::from(u8::from(!all_good)))
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Won(Color),
    Drawn,
    Unclear,
    Missing,
}

impl Standing {
    fn of(side: Color, verdict: Option<Wdl>) -> Standing {
        match verdict {
            Some(Wdl::Win) => Standing::Won(side),
            Some(Wdl::Loss) => Standing::Won(!side),
            Some(Wdl::Draw) => Standing::Drawn,
            None => Standing::Unclear,
        }
    }

    fn words(self) -> String {
        match self {
            Standing::Won(side) => format!("won by {side}"),
            Standing::Drawn => "drawn".into(),
            Standing::Unclear => "unclear".into(),
            Standing::Missing => "not in the book".into(),
        }
    }
}

fn sum_up(verdicts: &[Standing]) {
    use Standing::{Drawn, Missing, Unclear, Won};
    let count = |standing: Standing| {
        let count = verdicts.iter().filter(|&&own| own == standing).count();
        (count > 0).then(|| format!("{count} {}", standing.words()))
    };
    let counts =
        [Drawn, Won(Color::White), Won(Color::Black), Unclear, Missing].into_iter().filter_map(count);
    if verdicts.len() > 1 {
        note(format_args!("Of {} openings: {}.", verdicts.len(), counts.collect::<Vec<_>>().join(", ")));
    }
    if verdicts.contains(&Missing) {
        note("`shashki book grow` with the same openings adds those that are not in the book.");
    }
}

fn chapter(refuter: &Refuter, opening: Opening, traps: usize) -> Result<(Chapter, Standing)> {
    let (position, side) = (opening.position, opening.position.side());
    let ended = Game::from(position).outcome().map(|outcome| Wdl::of(outcome, side));
    let json = json!({
        "name": opening.name,
        "fen": position.to_string(),
        "in_book": false,
        "verdict": verdict_name(ended),
        "score": null,
        "proved": ended.is_some(),
        "difficulty": null,
        "moves": [],
        "traps": [],
    });
    let mut standing = ended.map_or(Standing::Missing, |result| Standing::of(side, Some(result)));
    let mut chapter = Chapter {
        opening,
        summary: format!("The position is {}.", standing.words()),
        table: Vec::new(),
        text_columns: moves::TEXT_COLUMNS,
        mistakes_heading: "Traps",
        mistakes: Vec::new(),
        tree: Line::default(),
        json,
    };
    if let Some(known @ Known { grade: Some(grade), .. }) = refuter.shelf.graded(&position)? {
        standing = Standing::of(side, grade.value.verdict());
        let [white, black] = [Color::White, Color::Black].map(|own| match standing {
            Standing::Won(winner) if winner != own => LOST,
            _ if own == side => grade.difficulty.into(),
            _ => keepers(&known).filter_map(|entry| entry.difficulty).max().unwrap_or(0),
        });
        chapter.summary = format!(
            "The position is {}{} ({} for {side}). Its difficulty is {white} for White and {black} for Black.",
            standing.words(),
            if grade.value.is_proved() { ", which is proved" } else { "" },
            shown(grade.value.score.into()),
        );
        chapter.mistakes = find_traps(refuter, position, traps)?;
        add_moves(&mut chapter, refuter.shelf, &known)?;
        (chapter.json["in_book"], chapter.json["difficulty"]) =
            (true.into(), json!({ "white": white, "black": black }));
        chapter.json["traps"] = chapter.mistakes.iter().map(Mistake::to_json).collect();
    }
    Ok((chapter, standing))
}

fn add_moves(chapter: &mut Chapter, shelf: &Shelf, known: &Known) -> Result<()> {
    chapter.table = moves::table(known);
    for (field, value) in moves::json(known).as_object().into_iter().flatten() {
        chapter.json[field] = value.clone();
    }
    for (place, entry) in known.moves.iter().enumerate() {
        let line = best_line(shelf, &chapter.opening.position, entry.mv)?;
        let line = to_rest(&line, SHOWN_PLIES);
        chapter.json["moves"][place]["pv"] = Value::from(names(line));
        node_at(&mut chapter.tree, line);
        let node = node_at(&mut chapter.tree, &[entry.mv]);
        node.comments.push(format!("{} ({})", verdict_text(known, entry), score_text(entry)));
        if entry.verdict == Some(Wdl::Loss) && known.moves[0].verdict != Some(Wdl::Loss) {
            node.nags.push(BAD_MOVE);
        }
    }
    Ok(())
}

/// A position that sound play reaches, and how likely that is.
struct Reached {
    path: Vec<Move>,
    position: Position,
    chance: f32,
}

/// All among the first moves, and then the nearest and likeliest, up to `count` in all.
fn find_traps(refuter: &Refuter, position: Position, count: usize) -> Result<Vec<Mistake>> {
    let (mut traps, mut seen) = (Vec::new(), HashSet::from([key::of(&position)]));
    let mut level = vec![Reached { path: Vec::new(), position, chance: 1.0 }];
    for _ in 0..=TRAP_PLIES {
        let mut next = Vec::new();
        for Reached { path, position, chance } in level {
            let Some(known) = refuter.shelf.graded(&position)? else { continue };
            let room = if path.is_empty() { usize::MAX } else { count.saturating_sub(traps.len()) };
            // The losing move with the best score is the hardest to see through.
            for trap in known.moves.iter().filter(|entry| is_trap(&known, entry)).take(room) {
                traps.push(refuter.mistake(path.clone(), position, &known, trap)?);
            }
            if traps.len() >= count {
                return Ok(traps);
            }
            let chance = chance / keepers(&known).count() as f32;
            let after = |entry: &BookMove| Reached {
                path: [&path[..], &[entry.mv]].concat(),
                position: position.play(&entry.mv),
                chance,
            };
            next.extend(keepers(&known).map(after).filter(|it| seen.insert(key::of(&it.position))));
        }
        next.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        next.truncate(TRAP_WIDTH);
        level = next;
    }
    Ok(traps)
}
