//! Something for each index of a slice, in pages that are made when first wanted.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::tables::distances;

/// A page is a block of distances, so that one decoding fills it.
pub(super) const PAGE: usize = distances::BLOCK;

type Page<T> = OnceLock<Box<[T; PAGE]>>;

pub(super) struct Memo<T> {
    len: usize,
    pages: OnceLock<Box<[Page<T>]>>,
    bytes: AtomicU64,
}

impl<T: Default> Memo<T> {
    pub fn new(len: usize) -> Memo<T> {
        Memo { len, pages: OnceLock::new(), bytes: AtomicU64::new(0) }
    }

    pub fn clear(&mut self) {
        *self = Memo::new(self.len);
    }

    pub fn bytes(&self) -> u64 {
        self.bytes.load(Relaxed)
    }

    /// The cell of an index, if its page has been made.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<&T> {
        Some(&self.pages.get()?[index / PAGE].get()?[index % PAGE])
    }

    /// The cell of an index. A new page is passed to `fill`.
    pub fn get_or_fill(&self, index: usize, fill: impl FnOnce(&[T; PAGE])) -> &T {
        let pages =
            self.pages.get_or_init(|| (0..self.len.div_ceil(PAGE)).map(|_| OnceLock::new()).collect());
        let page = pages[index / PAGE].get_or_init(|| {
            self.bytes.fetch_add(size_of::<[T; PAGE]>() as u64, Relaxed);
            let page = Box::new(std::array::from_fn(|_| T::default()));
            fill(&page);
            page
        });
        &page[index % PAGE]
    }
}
