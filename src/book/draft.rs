//! A grown book that is open for change: its graph, and the file that it is saved to.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

use super::entry::Entry;
use super::graph::{Graph, Id, Node, Proofs};
use super::key::Key;
use super::source::Source;
use super::store::{About, Snapshot, Writer};
use super::weighted::Weighted;
use crate::rules::Variant;
use crate::support::database::is_database;
use crate::support::files::{Kind, Output, write_atomically};

pub(crate) const DEFAULT_MARGIN: u8 = 6;
/// The positions of a file are linked this many at a time.
const BATCH: usize = 1 << 14;

pub(crate) struct Draft {
    path: PathBuf,
    writer: Writer,
    pub(super) graph: Graph,
}

impl Draft {
    /// Opens or creates the book of a game.
    pub fn open(path: &Path, variant: Variant) -> Result<Draft> {
        Output::claim(path, Kind::BOOK, &[])?;
        if !is_database(path) && path.metadata().is_ok_and(|found| found.len() > 0) {
            convert(path, &Source::load(path, true)?, variant).with_context(|| cannot_change(path))?;
        }
        let open = || -> Result<Draft> {
            let writer = Writer::open(path, About { variant, margin: DEFAULT_MARGIN })?;
            check_game(writer.about.variant, variant)?;
            let mut draft = Draft { path: path.into(), writer, graph: Graph::default() };
            draft.read(&draft.writer.snapshot()?, false)?;
            Ok(draft)
        };
        open().with_context(|| cannot_change(path))
    }

    pub fn about(&self) -> About {
        self.writer.about
    }

    pub fn set_margin(&mut self, margin: u8) -> Result<()> {
        self.writer.set_margin(margin).with_context(|| cannot_change(&self.path))
    }

    /// Those with a value for every move.
    pub fn positions(&self) -> usize {
        self.graph.nodes.len()
    }

    pub fn add(&mut self, node: Node) {
        self.graph.add(node);
    }

    fn read(&mut self, snapshot: &Snapshot, is_new: bool) -> Result<()> {
        let mut batch = Vec::new();
        snapshot.for_each(|key, entry| {
            batch.push((key.into(), entry));
            if batch.len() < BATCH { Ok(()) } else { self.add_entries(std::mem::take(&mut batch), is_new) }
        })?;
        self.add_entries(batch, is_new)
    }

    fn add_entries(&mut self, entries: Vec<(Key, Entry)>, is_new: bool) -> Result<()> {
        let variant = self.about().variant;
        let nodes = entries.into_par_iter().map(|(key, entry)| Node::read(variant, &key, entry, is_new));
        nodes.collect::<Result<Vec<_>>>()?.into_iter().for_each(|node| self.add(node));
        Ok(())
    }

    /// Takes in a book of any kind.
    pub fn merge(&mut self, other: &Path) -> Result<()> {
        let source = Source::load(other, true)?;
        let merge = || -> Result<()> {
            check_game(source.variant(), self.about().variant)?;
            match source {
                Source::Weighted(book) => self.writer.add_weighted(book.entries),
                Source::Packed(book) => self.add_entries(book.entries().collect(), true),
                Source::Grown(book) => {
                    let snapshot = book.snapshot()?;
                    self.read(&snapshot, true)?;
                    self.writer.add_weighted(snapshot.weighted()?)
                }
            }
        };
        merge().with_context(|| format!("cannot merge {}", other.display()))
    }

    pub fn learn(&mut self, proofs: Proofs) {
        let variant = self.about().variant;
        self.graph.nodes.par_iter_mut().for_each(|node| node.learn(variant, proofs));
    }

    /// Writes what has changed, as far as it has been backed up.
    pub fn save(&mut self) -> Result<()> {
        let mut unsaved: Vec<_> = self.graph.nodes.iter_mut().filter(|node| node.is_unsaved).collect();
        if !unsaved.is_empty() {
            unsaved.sort_unstable_by(|a, b| a.key.cmp(&b.key));
            let saved = self.writer.save(unsaved.iter().map(|node| (&*node.key, &node.entry)));
            saved.with_context(|| cannot_change(&self.path))?;
            unsaved.iter_mut().for_each(|node| node.is_unsaved = false);
        }
        Ok(())
    }

    /// Backs up the whole book, and saves it.
    pub fn finish(&mut self) -> Result<()> {
        self.graph.back_up(0..self.positions() as Id);
        self.save()
    }
}

fn cannot_change(path: &Path) -> String {
    format!("cannot change {}", path.display())
}

fn check_game(own: Variant, wanted: Variant) -> Result<()> {
    ensure!(own == wanted, "it is a book for {own}, not {wanted}");
    Ok(())
}

/// Earlier releases extended their searched books in place, so such a file becomes a grown one, with all
/// its moves. Any other would lose its use.
fn convert(path: &Path, source: &Source, variant: Variant) -> Result<()> {
    check_game(source.variant(), variant)?;
    let searched = |book: &Weighted| Some((book.searched_margin()?, book.entries.clone()));
    let Some((margin, lines)) = (if let Source::Weighted(book) = source { searched(book) } else { None })
    else {
        bail!(
            "it is packed or made from games; `shashki book merge NEW {}` makes one that grows",
            path.display()
        )
    };
    let scratch = tempfile::NamedTempFile::new()?.into_temp_path();
    Writer::open(&scratch, About { variant, margin })?.add_weighted(lines)?;
    write_atomically(path, &std::fs::read(&scratch)?)
}
