//! The checker: all that a proof rests on, beside the rules, the tables and their havens.
//!
//! It plays every move of the opponent, and asks a guide for one move of the claimant. The guide is
//! not trusted: a bad move leads to a line that ends badly, and the claim is refused.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use anyhow::{Context, Result, bail, ensure};

use super::statement::Claim;
use crate::rules::{Board, Color, MoveCounts, Position, Rules, bits, movegen};
use crate::tables::{Havens, Tables, Wdl};

/// Gives the place of the claimant's move among the options. `None` says that the position is left
/// out, and it is then for the guide's owner to have it checked.
pub(super) type Guide<'g, B> = dyn FnMut(&mut Checker<B>, &B, &[B]) -> Result<Option<usize>> + 'g;

/// Where lines end.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub rules: Rules,
    pub tables: Option<&'a Tables>,
    /// The tables decide the positions of up to this many pieces.
    pub reach: u32,
    /// The havens on those tables, and the most pieces for which they count.
    pub havens: Option<(&'a Havens, u32)>,
}

pub(super) struct Checker<'a, B> {
    ground: Ground<'a>,
    claim: Claim,
    /// The positions met with the opponent to move, and whether all their moves are done.
    seen: HashMap<Whole<B>, bool>,
}

impl<'a, B: Board> Checker<'a, B> {
    pub fn new(ground: Ground<'a>, claim: Claim) -> Self {
        Checker { ground, claim, seen: HashMap::new() }
    }

    /// Checks the claim from `start`, depth first, and names the first gap.
    pub fn check(&mut self, start: B, guide: &mut Guide<B>) -> Result<()> {
        let Claim { side, wins, .. } = self.claim;
        let (mut pending, mut moves, mut options) = (vec![(start, false)], Vec::new(), Vec::new());
        while let Some((board, is_done)) = pending.pop() {
            if is_done {
                self.seen.insert(Whole(board), true);
            } else if let Some(winner) = self.ending(&board)? {
                ensure!(winner != Some(!side), "{side} loses in {}", fen(&board));
                ensure!(winner == Some(side) || !wins, "{side} only draws in {}", fen(&board));
            } else if !wins && self.is_haven(&board) {
                continue;
            } else if board.side() == side {
                list_options(&board, &mut moves, &mut options);
                let choice = if options.len() == 1 { Some(0) } else { guide(self, &board, &options)? };
                match choice.map(|place| options.get(place)) {
                    Some(Some(&next)) => pending.push((next, false)),
                    None if !wins => {}
                    _ => bail!("{side} is given no legal move in {}", fen(&board)),
                }
            } else if let Some(&is_done) = self.seen.get(&Whole(board)) {
                // Play that never ends is a draw.
                ensure!(is_done || !wins, "{} can repeat {}", !side, fen(&board));
            } else {
                self.seen.insert(Whole(board), false);
                pending.push((board, true));
                list_options(&board, &mut moves, &mut options);
                pending.extend(options.iter().rev().map(|&next| (next, false)));
            }
        }
        Ok(())
    }

    /// Who has won, or nobody, if the rules or the tables end the game here.
    fn ending(&self, board: &B) -> Result<Option<Option<Color>>> {
        let Ground { rules, tables, reach, .. } = self.ground;
        if let Some(outcome) = rules.judge(board, MoveCounts::default(), 1) {
            return Ok(Some(outcome.winner()));
        } else if board.tops().occupied().count_ones() > reach {
            return Ok(None);
        }
        let result = tables.filter(|_| Tables::suit::<B>(rules)).and_then(|tables| tables.probe(board));
        let missing =
            || format!("the proof needs all tables of up to {reach} pieces, and none holds {}", fen(board));
        Ok(Some(match result.with_context(missing)? {
            Wdl::Win => Some(board.side()),
            Wdl::Draw => None,
            Wdl::Loss => Some(!board.side()),
        }))
    }

    /// Whether the havens say that the claimant does not lose.
    pub fn is_haven(&self, board: &B) -> bool {
        let havens = self.ground.havens.filter(|&(_, pieces)| board.tops().occupied().count_ones() <= pieces);
        havens.is_some_and(|(havens, _)| havens.hold(board, self.claim.side) == Some(true))
    }

    pub fn has_seen(&self, board: &B) -> bool {
        self.seen.contains_key(&Whole(*board))
    }

    pub fn positions(&self) -> usize {
        self.seen.len()
    }

    /// With a map that has just doubled.
    pub fn bytes(&self) -> usize {
        self.seen.len() * 3 * size_of::<(B, bool)>()
    }

    /// Frees memory. What is forgotten is checked again when it is met.
    pub fn forget(&mut self) {
        self.seen.retain(|_, is_done| !*is_done);
    }
}

/// The different positions after each legal move, in the order that certificates count them in.
fn list_options<B: Board>(board: &B, moves: &mut Vec<B::Move>, options: &mut Vec<B>) {
    moves.clear();
    movegen::generate(board, moves);
    options.clear();
    options.extend(moves.iter().map(|&mv| board.play(mv)));
    options.sort_unstable_by(order);
    options.dedup();
}

fn order<B: Board>(a: &B, b: &B) -> Ordering {
    let tops = |it: &B| [it.tops().of(Color::White), it.tops().of(Color::Black), it.tops().kings];
    let towers = |it: B| bits(it.tops().occupied()).map(move |bit| it.tower(bit).packed());
    tops(a).cmp(&tops(b)).then_with(|| towers(*a).cmp(towers(*b)))
}

pub(super) fn fen<B: Board>(board: &B) -> Position {
    Position::from_board(*board)
}

/// A board that is compared piece by piece, and not by its hash.
#[derive(PartialEq, Eq)]
struct Whole<B>(B);

impl<B: Board> Hash for Whole<B> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.key());
    }
}
