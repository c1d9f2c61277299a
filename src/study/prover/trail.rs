//! The claims that hold if those still being proved do, as on the stack of Tarjan's algorithm for
//! strongly connected components.

use super::key::{Key, KeyMap};
use super::size::Entry;

struct Link {
    key: Key,
    /// Nothing once the claim is given up.
    entry: Option<Entry>,
    is_leant_on: bool,
}

#[derive(Default)]
pub(super) struct Trail {
    links: Vec<Link>,
    places: KeyMap<usize>,
    /// Whether even the claims that no cycle can come back to are looked for.
    finds_all: bool,
}

impl Trail {
    /// The bytes for each claim, with a map that has just doubled.
    pub const BYTES_EACH: usize = 128;

    pub fn finding_all() -> Trail {
        Trail { finds_all: true, ..Trail::default() }
    }

    pub fn len(&self) -> usize {
        self.links.len()
    }

    pub fn place_of(&self, key: Key) -> Option<usize> {
        (self.finds_all || key.may_recur()).then(|| self.places.get(&key).copied())?
    }

    pub fn push(&mut self, key: Key, entry: Entry) {
        if self.finds_all || key.may_recur() {
            self.places.insert(key, self.links.len());
        }
        self.links.push(Link { key, entry: Some(entry), is_leant_on: false });
    }

    pub fn lean_on(&mut self, place: usize) {
        self.links[place].is_leant_on = true;
    }

    pub fn set_work(&mut self, place: usize, work: u8) {
        self.links[place].entry.iter_mut().for_each(|entry| entry.work = work);
    }

    /// Takes off the claims from `place` on.
    pub fn cut(&mut self, place: usize, mut visit: impl FnMut(Key, Entry)) {
        for link in self.links.drain(place..) {
            let Some(entry) = link.entry else { continue };
            if self.finds_all || link.key.may_recur() {
                self.places.remove(&link.key);
            }
            visit(link.key, entry);
        }
    }

    /// Takes off a claim that has failed, and says whether those after it stay. They do if none of them
    /// leans on it. If it is lost they stay even so, though [`Trail::is_spoilt`]: one more pass for all
    /// the losses of a component costs far less than one for each. A plan keeps only what it needs.
    pub fn give_up(&mut self, place: usize, is_lost: bool) -> bool {
        let spares = !self.finds_all && (is_lost || !self.links[place].is_leant_on);
        if spares {
            self.links[place].entry = None;
            self.places.remove(&self.links[place].key);
        } else {
            self.cut(place, |_, _| ());
        }
        spares
    }

    /// Whether any claim from `place` on leans on one that was given up.
    pub fn is_spoilt(&self, place: usize) -> bool {
        self.links[place..].iter().any(|link| link.entry.is_none() && link.is_leant_on)
    }
}
