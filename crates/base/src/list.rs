//! Lists of any length that share one vector, so that a node needs no allocation of its own.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

/// A run of items in a [`ListPool`]: what a node holds in place of a `Vec` of its own.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct List<T> {
    start: u32,
    length: u32,
    item: PhantomData<fn(T)>,
}

impl<T> List<T> {
    pub const EMPTY: List<T> = List { start: 0, length: 0, item: PhantomData };

    #[inline]
    pub fn len(self) -> usize {
        self.length as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.length == 0
    }

    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> Default for List<T> {
    fn default() -> Self {
        List::EMPTY
    }
}

/// One vector that holds many short [`List`]s end to end.
#[derive(Clone, Debug, PartialEq)]
pub struct ListPool<T> {
    items: Vec<T>,
}

impl<T> Default for ListPool<T> {
    fn default() -> Self {
        ListPool { items: Vec::new() }
    }
}

impl<T> ListPool<T> {
    #[inline]
    pub fn add(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let start = self.items.len();
        self.items.extend(items);
        List { start: start as u32, length: (self.items.len() - start) as u32, item: PhantomData }
    }

    /// The items of all the lists together: a mark to [`truncate`](Self::truncate) back to.
    pub fn size(&self) -> usize {
        self.items.len()
    }

    pub fn truncate(&mut self, size: usize) {
        self.items.truncate(size);
    }

    /// Frees a list if nothing has been added after it, and says whether it did.
    #[inline]
    pub fn remove_if_last(&mut self, list: List<T>) -> bool {
        let is_last = list.range().end == self.items.len();
        if is_last {
            self.items.truncate(list.start as usize);
        }
        is_last
    }

    pub fn clear(&mut self) {
        self.items.clear();
    }
}

impl<T> Index<List<T>> for ListPool<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &self.items[list.range()]
    }
}

impl<T> IndexMut<List<T>> for ListPool<T> {
    #[inline]
    fn index_mut(&mut self, list: List<T>) -> &mut [T] {
        &mut self.items[list.range()]
    }
}
