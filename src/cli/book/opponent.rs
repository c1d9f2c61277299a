//! `shashki book opponent`.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde_json::{Value, json};

use super::chapter::{Chapter, Mistake, Refuter, node_at};
use super::games;
use super::moves::{score_json, score_text, verdict_name, verdict_word};
use super::openings::Opening;
use super::page::OutputArgs;
use super::shelf::{self, Shelf};
use crate::book::{BookMove, Known};
use crate::cli::collection::ReadingArgs;
use crate::cli::common::{Outcome, Usage, note};
use crate::cli::endings::TablesArgs;
use crate::cli::filter::FilterArgs;
use crate::notation::pdn::{GameResult, Line, Record};
use crate::rules::{Color, Move, Position, Variant};
use crate::study::lines::numbered;
use crate::study::{known_tag, player};
use crate::tables::Wdl;

/// A row of the table has at most this many plies.
const ROW_PLIES: usize = 6;
/// The games that are named for one move.
const NAMED_GAMES: usize = 5;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The games, or - for standard input; --player names the opponent
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The book [default: your own, and then the built-in one]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Plies to take from each game
    #[arg(long, default_value_t = games::DEFAULT_PLIES, value_parser = games::plies())]
    plies: u8,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// The game [default: the book's, or russian]
    #[arg(long, value_enum, ignore_case = true)]
    variant: Option<Variant>,
    #[command(flatten)]
    tables: TablesArgs,
    #[command(flatten)]
    reading: ReadingArgs,
}

/// The games that have come one way, and the moves that they went on with.
#[derive(Default)]
struct Branch {
    games: u32,
    /// The player's wins, draws and losses.
    results: [u32; 3],
    named: Vec<String>,
    below: Vec<(Move, Branch)>,
}

impl Branch {
    fn add(&mut self, position: &Position, moves: &[Move], result: Option<Wdl>, name: &str) {
        self.games += 1;
        result.into_iter().for_each(|result| self.results[Wdl::Win as usize - result as usize] += 1);
        self.named.extend((self.named.len() < NAMED_GAMES).then(|| name.into()));
        let Some((played, rest)) = moves.split_first() else { return };
        // A capture may be written by another route than the book's.
        let mv = position.moves().into_iter().find(|own| position.same_move(own, played)).unwrap_or(*played);
        let place = self.below.iter().position(|(own, _)| *own == mv).unwrap_or_else(|| {
            self.below.push((mv, Branch::default()));
            self.below.len() - 1
        });
        self.below[place].1.add(&position.play(&mv), rest, result, name);
    }

    fn record(&self) -> String {
        let [wins, draws, losses] = self.results;
        format!("+{wins} ={draws} -{losses}")
    }
}

/// The player's games with one colour from one position.
struct Tree {
    side: Color,
    opening: Opening,
    root: Branch,
}

fn add_game(trees: &mut Vec<Tree>, record: &Record, side: Color, plies: u8, name: &str) {
    let is_own = |tree: &Tree| tree.side == side && tree.opening.position == record.start;
    let place = trees.iter().position(is_own).unwrap_or_else(|| {
        let opening = Opening {
            name: format!("{name} with {side}"),
            position: record.start,
            first: record.first_ply(),
        };
        trees.push(Tree { side, opening, root: Branch::default() });
        trees.len() - 1
    });
    let result = match record.result {
        GameResult::Win(winner) => Some(if winner == side { Wdl::Win } else { Wdl::Loss }),
        GameResult::Draw => Some(Wdl::Draw),
        GameResult::Unknown | GameResult::BothLost => None,
    };
    let players = [Color::White, Color::Black].map(|side| player(record, side).unwrap_or("?")).join(" – ");
    let occasion = ["Event", "Date"].into_iter().filter_map(|tag| known_tag(record, tag));
    let parts: Vec<_> =
        [&*players].into_iter().chain(occasion.map(|it| it.trim_end_matches(['.', '?']))).collect();
    let moves: Vec<_> = record.main.moves().take(plies.into()).collect();
    trees[place].root.add(&record.start, &moves, result, &parts.join(", "));
}

pub(super) fn run(args: &Args) -> Outcome {
    let named = shelf::named(args.book.as_deref())?;
    let variant = args.variant.or(named.as_ref().map(|book| book.variant())).unwrap_or_default();
    let filter = args.filter.filter(variant)?;
    let name = filter.player.as_deref().ok_or(Usage("name the opponent with --player".into()))?;
    let (shelf, endings) = (Shelf::new(named, variant)?, args.tables.open()?);
    let inputs: Vec<_> = args.files.iter().chain(&args.book).map(PathBuf::as_path).collect();
    let (mut printer, mut trees) = (args.output.printer(&inputs)?, Vec::new());
    let all_good = games::for_each(&args.files, &args.reading, (&filter, variant), |record| {
        for side in [Color::White, Color::Black].into_iter().filter(|&side| filter.fits(record, side)) {
            add_game(&mut trees, record, side, args.plies, name);
        }
        Ok(())
    })?;
    trees.sort_by_key(|tree| (tree.side as u8, Reverse(tree.root.games)));
    let (refuter, mut unjudged) = (Refuter { shelf: &shelf, tables: endings.at_hand() }, 0);
    for tree in trees {
        let (chapter, left) = chapter(&refuter, tree)?;
        unjudged += left;
        printer.add(&chapter)?;
    }
    endings.report_damage();
    if unjudged > 0 {
        note(format_args!("Moves without a verdict, as the book lacks their positions: {unjudged}."));
        note("`shashki book grow --games FILE --player NAME` adds them.");
    }
    printer.finish(&format!("The openings of {name}"))?;
    Ok(ExitCode::from(u8::from(!all_good)))
}

/// With the number of moves that the book cannot judge.
fn chapter(refuter: &Refuter, Tree { side, opening, root }: Tree) -> Result<(Chapter, u64)> {
    let (position, [wins, draws, losses]) = (opening.position, root.results);
    let json = json!({
        "name": opening.name,
        "side": side.to_string().to_lowercase(),
        "fen": position.to_string(),
        "games": root.games,
        "wins": wins,
        "draws": draws,
        "losses": losses,
    });
    let chapter = Chapter {
        opening,
        summary: format!(
            "Games: {} ({}). A verdict is for the last move of its row.",
            root.games,
            root.record()
        ),
        table: vec![["moves", "verdict", "score", "games", "results"].map(str::to_owned).to_vec()],
        text_columns: 2,
        mistakes_heading: "Where they have gone wrong",
        mistakes: Vec::new(),
        tree: Line::default(),
        json,
    };
    let mut walk = Walk { refuter, side, chapter, path: Vec::new(), unjudged: 0 };
    walk.chapter.json["moves"] =
        walk.below(&position, &root, Row { indent: 0, start: 0, is_continued: false })?;
    let Walk { mut chapter, unjudged, .. } = walk;
    chapter.mistakes.sort_by_key(|mistake| (Reverse(mistake.games.len()), mistake.path.len()));
    let with_games = |mistake: &Mistake| {
        let mut object = mistake.to_json();
        object["games"] = mistake.games.clone().into();
        object
    };
    chapter.json["mistakes"] = chapter.mistakes.iter().map(with_games).collect();
    Ok((chapter, unjudged))
}

/// The row of the table that a move belongs to.
#[derive(Clone, Copy)]
struct Row {
    indent: usize,
    /// The ply of its first move.
    start: usize,
    /// Whether it has the same games as the row above, so that a long line does not drift to the right.
    is_continued: bool,
}

struct Walk<'a> {
    refuter: &'a Refuter<'a>,
    side: Color,
    chapter: Chapter,
    path: Vec<Move>,
    unjudged: u64,
}

/// Whether a move loses where another does not, or draws where another wins.
fn spoils(known: &Known, played: &BookMove) -> bool {
    let best = known.moves[0].verdict;
    played.verdict != best
        && (played.verdict == Some(Wdl::Loss) || (best, played.verdict) == (Some(Wdl::Win), Some(Wdl::Draw)))
}

impl Walk<'_> {
    /// Adds all below a branch to the chapter, the most played first, and gives it as JSON.
    fn below(&mut self, position: &Position, branch: &Branch, row: Row) -> Result<Value> {
        let known = self.refuter.shelf.graded(position)?;
        let mut below: Vec<_> = branch.below.iter().collect();
        below.sort_by_key(|(_, next)| Reverse(next.games));
        let mut objects = Vec::new();
        for (mv, next) in below {
            let judged =
                known.as_ref().and_then(|known| Some((known, known.moves.iter().find(|it| it.mv == *mv)?)));
            let mistake =
                judged.filter(|&(known, played)| position.side() == self.side && spoils(known, played));
            if let Some((known, played)) = mistake {
                let mistake = self.refuter.mistake(self.path.clone(), *position, known, played)?;
                self.chapter.mistakes.push(Mistake { games: next.named.clone(), ..mistake });
            }
            let played = judged.map(|(_, played)| played);
            self.unjudged += u64::from(played.is_none());
            self.path.push(*mv);
            let row =
                self.show(next, played, row, judged.is_some_and(|(known, played)| spoils(known, played)));
            let [wins, draws, losses] = next.results;
            objects.push(json!({
                "move": mv.to_string(),
                "games": next.games,
                "wins": wins,
                "draws": draws,
                "losses": losses,
                "verdict": played.map(|played| verdict_name(played.verdict)),
                "score": played.and_then(BookMove::shown_score).map(score_json),
                "mistake": mistake.is_some(),
                "moves": self.below(&position.play(mv), next, row)?,
            }));
            self.path.pop();
        }
        Ok(objects.into())
    }

    /// Puts the last move of the path in the tree, and ends its row where the games part or the result
    /// turns. It gives the row of the moves below.
    fn show(&mut self, branch: &Branch, played: Option<&BookMove>, row: Row, turns: bool) -> Row {
        let (node, plies) = (node_at(&mut self.chapter.tree, &self.path), self.path.len());
        let goes_on = matches!(&branch.below[..], [(_, only)] if only.games == branch.games);
        if goes_on && !turns && plies - row.start < ROW_PLIES {
            return row;
        }
        let (verdict, score) =
            played.map(|it| (verdict_word(it.verdict), score_text(it))).unwrap_or_default();
        let judgement = played.map(|_| format!("{verdict} ({score}); ")).unwrap_or_default();
        node.comments.push(format!("{judgement}games: {} ({})", branch.games, branch.record()));
        let moves = numbered(self.chapter.opening.first, row.start, &self.path[row.start..]);
        let moves = format!("{}{moves}{}", "  ".repeat(row.indent), if turns { "?" } else { "" });
        self.chapter.table.push(vec![
            moves,
            verdict.into(),
            score,
            branch.games.to_string(),
            branch.record(),
        ]);
        let indent = row.indent + usize::from(!row.is_continued || !goes_on);
        Row { indent, start: plies, is_continued: goes_on }
    }
}
