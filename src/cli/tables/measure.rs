//! `shashki tables bench` and `shashki tables playout`.

use std::hint::black_box;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use crate::cli::common::{Outcome, VariantArg};
use crate::cli::endings::open_tables;
use crate::rules::{
    Board, Color, DrawRules, Game, Piece, Position, Rules, Tower, Variant, bits, movegen, with_variant,
};
use crate::search::score::CERTAIN_WIN;
use crate::search::{Limits, Searcher, Setup};
use crate::support::progress;
use crate::tables::{Patience, Tables, Wdl};

/// The trees that the probes come from start this many pieces above the tables, and are this deep.
const PIECES_ABOVE: u32 = 2;
const TREE_PLIES: u32 = 6;
/// Random placements in which a won position must turn up.
const ATTEMPTS: usize = 1_000_000;

#[derive(clap::Args)]
struct Source {
    /// A folder of tables [default: the data folder's]
    #[arg(long, visible_alias = "dir", value_name = "DIR")]
    tables: Option<PathBuf>,
    /// Chooses the positions
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    game: VariantArg,
}

impl Source {
    fn open(&self) -> Result<(Arc<Tables>, Variant, Rng)> {
        let variant = super::with_tables(self.game.variant)?;
        let tables = open_tables(self.tables.as_deref())?;
        ensure!(
            tables.max_pieces(variant) > 0,
            "there are no {variant} tables; run `shashki tables build --variant {variant}`"
        );
        Ok((tables, variant, Rng::with_seed(self.seed)))
    }
}

#[derive(clap::Args)]
pub(super) struct BenchArgs {
    /// Positions to probe
    #[arg(long, default_value_t = 2_000_000, value_parser = clap::value_parser!(u32).range(1..=20_000_000))]
    probes: u32,
    #[command(flatten)]
    source: Source,
}

#[derive(clap::Args)]
pub(super) struct PlayoutArgs {
    /// Won positions to play: half with the most pieces that the tables hold, half with one fewer
    #[arg(long, default_value_t = 1000)]
    positions: u32,
    /// Nodes a move
    #[arg(long, default_value_t = 20_000)]
    nodes: u64,
    /// Which draws end a game
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    draw_rules: DrawRules,
    /// Take only positions with no capture due and sides that differ by at most a piece
    #[arg(long)]
    close: bool,
    /// Take only the wins that the move counts allow for certain, or only those that they put in doubt
    #[arg(long, value_enum, ignore_case = true)]
    wins: Option<Wins>,
    #[command(flatten)]
    source: Source,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Wins {
    Certain,
    InDoubt,
}

pub(super) fn bench(args: &BenchArgs) -> Outcome {
    let (tables, variant, mut random) = args.source.open()?;
    let (known, seconds) = with_variant!(variant, B => {
        let boards = leaves::<B>(tables.max_pieces(variant), args.probes as usize, &mut random);
        let started = Instant::now();
        let known = boards.iter().filter_map(|board| black_box(tables.probe(board))).count();
        (known, started.elapsed().as_secs_f64())
    });
    let rate = f64::from(args.probes) / seconds;
    writeln!(io::stdout(), "{} probes, {known} answered, {rate:.0} probes a second", args.probes)?;
    Ok(ExitCode::SUCCESS)
}

/// The positions at which depth-first searches from the endings of random games reach the tables.
fn leaves<B: Board>(pieces: u32, count: usize, random: &mut Rng) -> Vec<B> {
    let mut leaves = Vec::with_capacity(count);
    while leaves.len() < count {
        let mut board = B::start();
        // Kings may wander for ever, so a game gets only so many plies.
        for _ in 0..400 {
            if board.tops().occupied().count_ones() <= pieces + PIECES_ABOVE {
                // No one tree may stand for much of the sample.
                let limit = count.min(leaves.len() + 2000);
                collect_leaves(&board, pieces, TREE_PLIES, limit, &mut leaves);
                break;
            }
            let Some(mv) = random.choice(movegen::legal_moves(&board)) else { break };
            board = board.play(mv);
        }
    }
    leaves
}

fn collect_leaves<B: Board>(board: &B, pieces: u32, plies: u32, limit: usize, leaves: &mut Vec<B>) {
    if leaves.len() == limit {
        return;
    }
    if board.tops().occupied().count_ones() <= pieces {
        leaves.extend(movegen::has_move(board).then_some(*board));
    } else if plies > 0 {
        for mv in movegen::legal_moves(board) {
            collect_leaves(&board.play(mv), pieces, plies - 1, limit, leaves);
        }
    }
}

pub(super) fn playout(args: &PlayoutArgs) -> Outcome {
    let (tables, variant, mut random) = args.source.open()?;
    let setup = Setup { tables: Some(tables.clone()), ..Setup::new(variant) };
    let mut searcher = Searcher::new(1)?;
    let bar = progress::bar(args.positions.into(), "positions");
    let mut out = io::stdout().lock();
    let (mut won, mut announced, mut broken, mut longest) = (0, 0, 0, 0);
    for number in bar.wrap_iter(0..args.positions) {
        let pieces = (tables.max_pieces(variant) - number % 2).max(2);
        let start = with_variant!(variant, B => won_position::<B>(&tables, pieces, args, &mut random))?;
        let mut game = Game::new(start, Rules { draws: args.draw_rules, last_piece_loses: false });
        let promised = play_to_the_end(&mut searcher, &setup, &mut game, args.nodes);
        announced += u32::from(promised == Some(0));
        longest = longest.max(game.moves().len());
        match game.outcome().filter(|outcome| outcome.winner() != Some(start.side())) {
            None => won += 1,
            Some(outcome) => {
                broken += u32::from(promised.is_some());
                bar.suspend(|| writeln!(out, "not won: {start}, {}", outcome.reason()))?;
            }
        }
    }
    bar.finish_and_clear();
    writeln!(out, "won {won} of {}; the longest game took {longest} plies", args.positions)?;
    writeln!(out, "announced at the first move: {announced}; announced and not won: {broken}")?;
    Ok(ExitCode::SUCCESS)
}

/// Gives the ply at which the side that began first announced its win.
fn play_to_the_end(searcher: &mut Searcher, setup: &Setup, game: &mut Game, nodes: u64) -> Option<usize> {
    let mut announced = None;
    while game.outcome().is_none() {
        let report = searcher.think(setup, game, &Limits::nodes(nodes));
        let ply = game.moves().len();
        if ply.is_multiple_of(2) && report.lines[0].score >= CERTAIN_WIN {
            announced.get_or_insert(ply);
        }
        game.play(&report.lines[0].moves[0]);
    }
    announced
}

fn won_position<B: Board>(
    tables: &Tables,
    pieces: u32,
    args: &PlayoutArgs,
    random: &mut Rng,
) -> Result<Position> {
    let suits = |board: &B| {
        let (own, other) = (board.tops().own.count_ones(), board.tops().other.count_ones());
        own.min(other) > 0 && (!args.close || own.abs_diff(other) <= 1 && !movegen::has_capture(board))
    };
    let mut boards = (0..ATTEMPTS).filter_map(|_| random_board::<B>(pieces, random));
    let is_wanted =
        |(wdl, in_time)| wdl == Wdl::Win && args.wins.is_none_or(|wins| in_time == (wins == Wins::Certain));
    let won = boards
        .find(|board| suits(board) && tables.probe_fresh(board, Patience::Waits).is_some_and(is_wanted));
    won.map(Position::from_board).with_context(|| format!("the tables know no such win with {pieces} pieces"))
}

/// Every legal placement is as likely as any other; an illegal one gives `None`.
fn random_board<B: Board>(pieces: u32, random: &mut Rng) -> Option<B> {
    let geometry = &B::SPEC.geometry;
    let mut board = B::empty(if random.bool() { Color::White } else { Color::Black });
    for bit in random.choose_multiple(bits(geometry.squares), pieces as usize) {
        let piece = Piece::from_code(random.u64(..4));
        if !piece.king && geometry.crowning_rank(piece.color) >> bit & 1 != 0 {
            return None;
        }
        board.put(bit, Tower::single(piece));
    }
    Some(board)
}
