//! The prover's eyes: the moves of a position, and what is known or guessed after each.

use super::guess::{Reach, guess};
use super::key::Key;
use super::knowledge::Knowledge;
use super::size::Size;
use crate::eval::{Evaluator, Kernel, ScoreCache};
use crate::rules::{Board, Color, movegen};
use crate::support::cpu::{Baseline, Cpu};

/// The most captures that one look plays out. Towers can go on capturing for ever.
const MAX_CAPTURES: u32 = 48;

/// A claim, with what is known of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub key: Key,
    pub size: Size,
    /// As in an [`Entry`](super::size::Entry).
    pub depth: u8,
    /// A hash of where the holder's pieces stand.
    pub formation: u32,
}

/// A [`Scout`] with the type of its boards hidden, so that the search is compiled once.
pub(super) trait Scouting {
    /// Appends the claims after each move, or only one that settles `key`. Says how many positions
    /// that looked at. The position must be one that neither the rules nor the tables decide.
    fn expand(&mut self, key: Key, nodes: &mut Vec<Node>) -> u64;
    /// What is known of a claim, which may come back as that after some forced captures.
    fn node(&mut self, key: Key) -> Node;
}

pub(super) struct Scout<'a, B: Board, C = Baseline> {
    cpu: C,
    known: &'a Knowledge<'a>,
    evaluator: Evaluator<'a, B>,
    scores: Box<ScoreCache>,
    moves: Vec<B::Move>,
    /// The positions that are still open, with their places among the nodes.
    open: Vec<(usize, B)>,
    captures_left: u32,
    looked_at: u64,
}

impl<'a, B: Board, C: Cpu> Scout<'a, B, C> {
    pub fn new(known: &'a Knowledge<'a>, cpu: C) -> Self {
        let evaluator = Evaluator::new(known.network, Kernel::detect());
        Scout {
            cpu,
            known,
            evaluator,
            scores: bytemuck::zeroed_box(),
            moves: Vec::new(),
            open: Vec::new(),
            captures_left: 0,
            looked_at: 0,
        }
    }

    #[inline(always)]
    fn guess(&mut self, board: &B, holder: Color) -> Size {
        let key = board.key();
        let score = if let Some(score) = self.scores.get(key) {
            score
        } else {
            let score = self.evaluator.evaluate(board);
            self.scores.set(key, score);
            score
        };
        let (tables, havens) = (self.known.reach, self.known.havens.map(|havens| havens.pieces));
        guess::<B>(board.tops(), holder, score, Reach { tables, havens })
    }

    pub fn look(&mut self, board: B, holder: Color) -> Node {
        self.captures_left = MAX_CAPTURES;
        self.look_on(board, holder)
    }

    fn look_on(&mut self, mut board: B, holder: Color) -> Node {
        self.cpu.call(
            #[inline(always)]
            || {
                let mut node = self.glance(&mut board, holder);
                if node.size.is_open() && !self.recall(&mut node) {
                    node.size = self.estimate(&board, holder);
                }
                node
            },
        )
    }

    /// Plays forced captures on `board`. The size is open unless the rules or the tables decide.
    #[inline(always)]
    fn glance(&mut self, board: &mut B, holder: Color) -> Node {
        let winner = loop {
            self.looked_at += 1;
            let winner = self.known.winner(board);
            if winner.is_some() {
                break winner;
            }
            let Some(capture) = self.forced_capture(board) else { break None };
            board.make(capture);
        };
        let (key, tops) = (Key::of(board, holder), board.tops());
        let formation = Key([tops.of(holder), tops.of(holder) & tops.kings]).scrambled() as u32;
        let size = match winner {
            Some(winner) => Size::of_answer(winner != Some(!holder)),
            None if self.known.is_haven(board, holder) => Size::HELD,
            None => Size::guess(0.0),
        };
        Node { key, size, depth: 0, formation }
    }

    /// Towers can go on capturing for ever, so theirs are left to the search.
    #[inline(always)]
    fn forced_capture(&mut self, board: &B) -> Option<B::Move> {
        let (capturers, first) = (movegen::capturers::<B>(board.tops()), self.moves.len());
        if B::SPEC.towers || capturers == 0 {
            return None;
        }
        if let Some(jump) = movegen::lone_jump(board, capturers) {
            return Some(jump);
        }
        movegen::generate_captures(board, capturers, &mut self.moves);
        let only = (self.moves.len() == first + 1).then(|| self.moves[first]);
        self.moves.truncate(first);
        only
    }

    /// Says whether anything is known of the claim.
    #[inline(always)]
    fn recall(&self, node: &mut Node) -> bool {
        let entry = self.known.recall(node.key);
        entry.inspect(|entry| (node.size, node.depth) = (entry.size, entry.depth)).is_some()
    }

    #[inline(always)]
    fn estimate(&mut self, board: &B, holder: Color) -> Size {
        let (capturers, first) = (movegen::capturers::<B>(board.tops()), self.moves.len());
        if capturers == 0 || self.captures_left == 0 {
            return self.guess(board, holder);
        }
        movegen::generate_captures(board, capturers, &mut self.moves);
        let size = self.after_captures(board, holder, first);
        self.moves.truncate(first);
        size
    }

    /// Quiescence search over the captures from `first` on.
    fn after_captures(&mut self, board: &B, holder: Color, first: usize) -> Size {
        let (last, holder_moves) = (self.moves.len(), board.side() == holder);
        let mut is_settled = false;
        let sizes = (first..last).map_while(|place| {
            self.captures_left = self.captures_left.saturating_sub(1);
            let size = (!is_settled).then(|| self.look_on(board.play(self.moves[place]), holder).size)?;
            is_settled = holder_moves && size == Size::HELD;
            Some(size)
        });
        if holder_moves { Size::of_any(sizes) } else { Size::of_all(sizes) }
    }
}

impl<B: Board, C: Cpu> Scout<'_, B, C> {
    /// Appends a node for each move, unless one settles `key`. The cheapest ways to find that come first.
    #[inline(always)]
    fn list(&mut self, key: Key, nodes: &mut Vec<Node>) -> Option<Node> {
        let (board, holder) = (key.board::<B>(), key.holder());
        let settling = if key.holder_moves() { Size::HELD } else { Size::LOST };
        self.moves.clear();
        self.open.clear();
        movegen::generate(&board, &mut self.moves);
        for place in 0..self.moves.len() {
            let mut next = board.play(self.moves[place]);
            let node = self.glance(&mut next, holder);
            if node.size == settling {
                return Some(node);
            } else if node.size.is_open() {
                self.scores.prefetch(next.key());
                self.open.push((nodes.len(), next));
            }
            nodes.push(node);
        }
        // A processor waits while it translates an address, but does several at once if they come together.
        self.open.iter().for_each(|&(place, _)| self.known.prefetch(nodes[place].key));
        let mut unknown = 0;
        for nth in 0..self.open.len() {
            let node = &mut nodes[self.open[nth].0];
            if !self.recall(node) {
                self.open[unknown] = self.open[nth];
                unknown += 1;
            } else if node.size == settling {
                return Some(*node);
            }
        }
        for has_capture in [true, false] {
            for nth in 0..unknown {
                let (place, next) = self.open[nth];
                if movegen::has_capture(&next) == has_capture {
                    self.captures_left = MAX_CAPTURES;
                    nodes[place].size = self.estimate(&next, holder);
                    if nodes[place].size == settling {
                        return Some(nodes[place]);
                    }
                }
            }
        }
        None
    }
}

impl<B: Board, C: Cpu> Scouting for Scout<'_, B, C> {
    fn expand(&mut self, key: Key, nodes: &mut Vec<Node>) -> u64 {
        let first = nodes.len();
        let settling = self.cpu.call(
            #[inline(always)]
            || self.list(key, nodes),
        );
        if let Some(node) = settling {
            nodes.truncate(first);
            nodes.push(node);
        }
        std::mem::take(&mut self.looked_at)
    }

    fn node(&mut self, key: Key) -> Node {
        self.look(key.board(), key.holder())
    }
}
