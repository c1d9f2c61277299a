//! A grown book in memory: each position once, with its moves as links to the others.

use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;

use anyhow::{Context, Result};

use super::entry::Entry;
use super::key::{self, Key};
use super::value::{Bounds, Value};
use crate::rules::{Color, Position, Variant};
use crate::tables::Wdl;

pub(super) type Id = u32;

/// Says what is proved of a position, for the side to move.
pub(crate) type Proofs<'a> = &'a (dyn Fn(&Position) -> Bounds + Sync);

/// Stands for a key in memory, where most positions that moves lead to are not in the book.
pub(super) fn fingerprint(key: &[u8]) -> u64 {
    xxhash_rust::xxh64::xxh64(key, 0)
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub fingerprint: u64,
    /// Filled in by the first walk that finds the position in the book.
    pub to: Option<Id>,
}

#[derive(Clone)]
pub(crate) struct Node {
    pub(super) key: Key,
    pub(super) side: Color,
    pub(super) entry: Entry,
    /// One for each of the entry's moves.
    pub(super) links: Box<[Link]>,
    /// These three are set by backing up.
    pub(super) value: Value,
    /// The nodes of all searches from here down.
    pub(super) work: f32,
    /// The difficulty of the side to move, and of the other, as a share of 1.
    pub(super) risks: [f32; 2],
    pub(super) is_unsaved: bool,
}

impl Node {
    /// Nothing if the entry does not fit the position.
    pub(super) fn new(position: &Position, entry: Entry, is_unsaved: bool) -> Option<Node> {
        let link = |(_, key): &(_, Key)| Link { fingerprint: fingerprint(key), to: None };
        let links: Box<[_]> = key::options(position).iter().map(link).collect();
        let (key, side, value) = (key::of(position), position.side(), entry.value());
        (links.len() == entry.moves.len()).then_some(Node {
            key,
            side,
            entry,
            links,
            value,
            work: 0.0,
            risks: [0.0; 2],
            is_unsaved,
        })
    }

    /// A position of a file.
    pub(super) fn read(variant: Variant, key: &[u8], entry: Entry, is_unsaved: bool) -> Result<Node> {
        let node = key::position(variant, key).and_then(|position| Node::new(&position, entry, is_unsaved));
        node.context("it is damaged: a position or its moves are not legal")
    }

    pub(super) fn position(&self, variant: Variant) -> Position {
        key::position(variant, &self.key).expect("a node's key was made from a position")
    }

    pub(super) fn learn(&mut self, variant: Variant, proofs: Proofs) {
        let (position, before) = (self.position(variant), self.entry.clone());
        let whole = proofs(&position);
        self.entry.least = self.entry.least.max(whole.least);
        for (rating, (mv, _)) in self.entry.moves.iter_mut().zip(key::options(&position)) {
            rating.learn((-proofs(&position.play(&mv))).and(Bounds { least: Wdl::Loss, ..whole }));
        }
        self.is_unsaved |= self.entry != before;
    }
}

#[derive(Default)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    ids: HashMap<u64, Id>,
}

impl Graph {
    pub fn find(&self, fingerprint: u64) -> Option<Id> {
        self.ids.get(&fingerprint).copied()
    }

    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[id as usize]
    }

    /// Adds a position, or what it says to the one that is there.
    pub fn add(&mut self, node: Node) {
        match self.ids.entry(fingerprint(&node.key)) {
            Slot::Vacant(slot) => {
                slot.insert(self.nodes.len() as Id);
                self.nodes.push(node);
            }
            Slot::Occupied(slot) => {
                let own = &mut self.nodes[*slot.get() as usize];
                let before = own.entry.clone();
                own.entry.absorb(node.entry);
                own.is_unsaved |= own.entry != before;
            }
        }
    }
}
