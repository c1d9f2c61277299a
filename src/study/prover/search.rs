//! The proof itself: a depth-first search with thresholds, which can pause at any step.
//!
//! Endless play is a draw, so a move back to a position that is still being proved counts as held.
//! Whatever leans on such a position waits on the [`Trail`]. It becomes an answer when the lowest
//! position that it leans on is held, and is forgotten if one of them is given up.

use super::key::Key;
use super::knowledge::Knowledge;
use super::lookahead::Worker;
use super::scout::Node;
use super::size::{Entry, Size};
use super::trail::Trail;

/// The holder stays with a move until it looks this much larger than the next best.
const PATIENCE: f32 = 0.22;
/// A proof takes about e to the power of this and its size times [`WORK_PER_SIZE`] nodes, or fewer.
/// One that has taken more counts as that much larger, so that the search cannot sink into it.
const LEAST_WORK: f32 = 4.89;
const WORK_PER_SIZE: f32 = 0.85;
/// Threads keep out of each other's way in proofs of this size or more.
const SHARED_SIZE: f32 = 5.0;
/// Only so much of the path is kept as a plan.
const UPPER_PLIES: usize = 100;
/// The place on the trail that jobs lean on. Nothing there is ever an answer.
const UNPROVED: usize = 0;

/// A position on the path.
struct Frame {
    /// Its place among the nodes. Its children are those from `first` on.
    node: usize,
    first: usize,
    /// It is given up if its size passes the limit, or the clock the deadline.
    limit: f32,
    deadline: u64,
    entered: u64,
    /// Its place on the trail, and the lowest that it leans on.
    place: usize,
    leans_on: usize,
}

pub(super) struct Search {
    /// The root, and then the children of each position on the path.
    nodes: Vec<Node>,
    frames: Vec<Frame>,
    trail: Trail,
    /// Claims up to this size are taken on trust, as jobs.
    job_size: f32,
    is_shared: bool,
    /// Whether the root is searched even if its answer is known.
    is_anew: bool,
    /// The claim after the move that holds a root of the holder's.
    pub holding: Option<Key>,
    pub clock: u64,
}

impl Search {
    pub fn new(root: Node, is_shared: bool) -> Search {
        let (frames, trail) = (Vec::new(), Trail::default());
        let (nodes, job_size) = (vec![root], f32::NEG_INFINITY);
        Search { nodes, frames, trail, job_size, is_shared, is_anew: false, holding: None, clock: 0 }
    }

    /// For the move that holds, which an answer does not say. It must be run in one turn.
    pub fn anew(key: Key) -> Search {
        Search {
            is_anew: true,
            ..Search::new(Node { key, size: Size::guess(0.0), depth: 0, formation: 0 }, false)
        }
    }

    /// The positions at the top of a proof whose claims of up to `job_size` are left open, with those;
    /// or nothing if the turn ends first.
    pub fn plan(root: Node, job_size: f32, worker: &mut Worker) -> Option<Vec<(Key, Entry)>> {
        let mut search = Search { trail: Trail::finding_all(), job_size, ..Search::new(root, false) };
        search.trail.push(Key([0; 2]), Entry::new(root.size, 0, 0));
        search.run(worker, usize::MAX);
        let mut plan = Vec::new();
        search
            .trail
            .cut(UNPROVED + 1, |key, entry| plan.push((key, Entry { depth: Entry::PLANNED, ..entry })));
        (!search.nodes[0].size.is_open()).then_some(plan)
    }

    pub fn root(&self) -> &Node {
        &self.nodes[0]
    }

    /// The size that is left, as it looks now.
    pub fn outlook(&self) -> Size {
        let Some(frame) = self.frames.first() else { return self.root().size };
        let last = self.frames.get(1).map_or(self.nodes.len(), |next| next.first);
        let sizes = self.nodes[frame.first..last].iter().map(|node| node.size);
        if self.root().key.holder_moves() { Size::of_any(sizes) } else { Size::of_all(sizes) }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.frames[..]) + self.trail.len() * Trail::BYTES_EACH
    }

    /// Works until the root is settled, the turn is over, or the search takes more than `room` bytes.
    pub fn run(&mut self, worker: &mut Worker, room: usize) {
        self.catch_up(worker);
        while self.root().size.is_open() && !worker.turn_is_over() && self.bytes() <= room {
            match self.frames.last() {
                None => self.enter(0, f32::INFINITY, worker),
                Some(frame) if self.nodes[frame.node].key.holder_moves() => self.hold(worker),
                Some(_) => self.attack(worker),
            }
        }
        self.clock = worker.clock;
    }

    /// Leaves what other searches have settled in the meantime.
    fn catch_up(&mut self, worker: &mut Worker) {
        let answer =
            |frame: &Frame| worker.known.recall(self.nodes[frame.node].key).filter(|it| !it.size.is_open());
        let mut upper = self.frames.iter().take(UPPER_PLIES).enumerate();
        let Some((ply, entry)) = upper.find_map(|(ply, frame)| Some((ply, answer(frame)?))) else { return };
        let Frame { node, first, place, .. } = self.frames[ply];
        for frame in self.frames.drain(ply..) {
            worker.known.busy.set(self.nodes[frame.node].key.scrambled() as u32, false);
        }
        self.trail.cut(place, |_, _| ());
        self.nodes.truncate(first);
        self.nodes[node].size = entry.size;
    }

    fn hold(&mut self, worker: &mut Worker) {
        let &Frame { first, limit, deadline, .. } = self.top();
        let pick = worker.choose(&mut self.nodes, first, limit);
        let least = Size::of_any(self.nodes[first..].iter().map(|node| node.size));
        if !least.is_open() || least.log() > limit || worker.clock > deadline {
            self.leave(least, worker);
        } else if !worker.turn_is_over() {
            self.enter(pick.place, limit.min(pick.rival + PATIENCE), worker);
        }
    }

    /// The hardest move comes first, since it is the likeliest to undo the holder's choice.
    fn attack(&mut self, worker: &mut Worker) {
        let &Frame { first, limit, deadline, .. } = self.top();
        let total = Size::of_all(self.nodes[first..].iter().map(|node| node.size));
        if !total.is_open() || total.log() > limit || worker.clock > deadline {
            return self.leave(total, worker);
        }
        let urgency = |&place: &usize| {
            let node = &self.nodes[place];
            let is_taken = self.is_shared && worker.known.busy.has(node.key.scrambled() as u32);
            node.size.log() - if is_taken { Size::MOST } else { 0.0 }
        };
        let hardest = (first..self.nodes.len()).max_by(|a, b| urgency(a).total_cmp(&urgency(b)));
        let hardest = hardest.expect("an open position has a move");
        let size = self.nodes[hardest].size;
        // What the other moves need is not for this one to spend. A line of king moves that leaves as
        // much behind at every step would otherwise go on for ever without looking any larger.
        let left = (limit.exp() - (total.positions() - size.positions())).ln();
        self.enter(hardest, left.max(size.log()).min(limit), worker);
    }

    fn top(&self) -> &Frame {
        self.frames.last().expect("a position is being worked on")
    }

    /// Counts a child of the last position as held, for as long as `place` on the trail is.
    fn lean(&mut self, child: usize, place: usize) {
        self.nodes[child].size = Size::HELD;
        self.trail.lean_on(place);
        self.pass_down(place);
    }

    /// Keeps the last position from becoming an answer before `place` on the trail is one.
    fn pass_down(&mut self, place: usize) {
        if let Some(frame) = self.frames.last_mut() {
            frame.leans_on = frame.leans_on.min(place);
        }
    }

    fn enter(&mut self, index: usize, limit: f32, worker: &mut Worker) {
        let (node, place, first) = (self.nodes[index], self.trail.len(), self.nodes.len());
        let known = worker.known.recall(node.key).filter(|_| index > 0 || !self.is_anew);
        if let Some(entry) = known.filter(|entry| !entry.size.is_open()) {
            self.nodes[index].size = entry.size;
            return;
        } else if let Some(earlier) = self.trail.place_of(node.key) {
            return self.lean(index, earlier);
        }
        self.trail.push(node.key, Entry::new(node.size, 0, 0));
        if node.size.log() <= self.job_size {
            return self.lean(index, UNPROVED);
        }
        let limit = if worker.known.needs_cycles(node.key) { f32::INFINITY } else { limit };
        let (entered, allowance) = (worker.clock, (LEAST_WORK + limit * WORK_PER_SIZE).exp() as u64);
        let latest = self.frames.last().map_or(u64::MAX, |frame| frame.deadline);
        let deadline = entered.saturating_add(allowance).min(latest);
        worker.expand(&node, &mut self.nodes);
        self.frames.push(Frame { node: index, first, limit, deadline, entered, place, leans_on: place });
        if self.is_shared && node.size.log() >= SHARED_SIZE {
            worker.known.busy.set(node.key.scrambled() as u32, true);
        }
        if !node.key.holder_moves() {
            worker.known.formations.set(node.formation, true);
        } else if self.nodes[first].size != Size::HELD {
            let on_trail = |child: usize| Some((self.trail.place_of(self.nodes[child].key)?, child));
            let open = (first..self.nodes.len()).filter(|&child| self.nodes[child].size.is_open());
            if let Some((earlier, child)) = open.filter_map(on_trail).min() {
                self.lean(child, earlier);
            }
        }
    }

    fn leave(&mut self, mut size: Size, worker: &mut Worker) {
        let frame = self.frames.pop().expect("a position is being worked on");
        let (key, spent, known) = (self.nodes[frame.node].key, worker.clock - frame.entered, worker.known);
        if self.frames.is_empty() {
            self.holding =
                self.nodes[frame.first..].iter().find(|node| node.size == Size::HELD).map(|node| node.key);
        }
        self.nodes.truncate(frame.first);
        if self.is_shared {
            known.busy.set(key.scrambled() as u32, false);
        }
        let (place, leans_lower) = (frame.place, frame.leans_on < frame.place);
        if size == Size::HELD {
            self.trail.set_work(place, Entry::new(size, 0, spent).work);
            if leans_lower {
                return self.lean(frame.node, frame.leans_on);
            } else if self.trail.is_spoilt(place) {
                // It stays open, and is searched again with what is now known to be lost.
                return self.trail.cut(place, |_, _| ());
            }
            self.trail.cut(place, |key, entry| known.note(key, Entry { size, ..entry }));
        } else {
            if size.is_open() {
                size = Size::guess(size.log().max(((spent as f32).ln() - LEAST_WORK) / WORK_PER_SIZE));
            }
            if !leans_lower {
                self.trail.cut(place, |_, _| ());
            } else if self.trail.give_up(place, size == Size::LOST) {
                self.pass_down(frame.leans_on);
            }
            known.note(key, Entry::new(size, Entry::TRIED, spent));
        }
        self.nodes[frame.node] = Node { size, depth: Entry::TRIED, ..self.nodes[frame.node] };
    }

    /// Notes the path, so that a later search takes it up again.
    pub fn keep_path(&self, known: &Knowledge) {
        for frame in self.frames.iter().take(UPPER_PLIES) {
            let node = &self.nodes[frame.node];
            known.note(node.key, Entry::new(node.size, Entry::PLANNED, self.clock - frame.entered));
        }
    }

    /// About how many nodes the rest of the proof will take: one for each position of the trees that
    /// branch off the path. That is about what large Russian proofs take.
    pub fn nodes_left(&self) -> f64 {
        let Some(last) = self.frames.last() else { return self.root().size.positions().into() };
        let branches = self.frames.iter().zip(&self.frames[1..]).flat_map(|(frame, next)| {
            let is_attacked = !self.nodes[frame.node].key.holder_moves();
            (frame.first..next.first).filter(move |&child| is_attacked && child != next.node)
        });
        branches.chain([last.node]).map(|place| f64::from(self.nodes[place].size.positions())).sum()
    }
}
