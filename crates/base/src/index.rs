//! Typed `u32` indices and the vectors they address. Trees, types and IR are all stored this way.

use std::marker::PhantomData;
use std::ops::{Deref, Index, IndexMut};

/// An index that can only address one kind of thing. Declare one with [`define_id!`](crate::define_id).
pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares index types. An `Option` of one is still four bytes.
#[macro_export]
macro_rules! define_id {
    ($($(#[$attribute:meta])* $visibility:vis struct $name:ident;)*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(::std::num::NonZeroU32);

        impl $name {
            /// The id of the item at `index`, for use in constants.
            #[inline(always)]
            pub const fn at(index: usize) -> Self {
                match ::std::num::NonZeroU32::new((index as u32).wrapping_add(1)) {
                    Some(number) => Self(number),
                    None => panic!("more items than a 32-bit index can address"),
                }
            }
        }

        impl $crate::Id for $name {
            #[inline(always)]
            fn new(index: usize) -> Self {
                Self::at(index)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl ::std::fmt::Debug for $name {
            fn fmt(&self, formatter: &mut ::std::fmt::Formatter) -> ::std::fmt::Result {
                write!(formatter, "{}({})", stringify!($name), self.0.get() - 1)
            }
        }
    )*};
}

/// A vector indexed by one kind of [`Id`].
#[derive(Clone, Debug, PartialEq)]
pub struct IdVec<I, T> {
    items: Vec<T>,
    id: PhantomData<fn(I)>,
}

impl<I, T> Default for IdVec<I, T> {
    fn default() -> Self {
        IdVec { items: Vec::new(), id: PhantomData }
    }
}

impl<I: Id, T> IdVec<I, T> {
    pub fn with_capacity(capacity: usize) -> Self {
        IdVec { items: Vec::with_capacity(capacity), id: PhantomData }
    }

    /// A side table for `length` ids.
    pub fn filled(length: usize, value: T) -> Self
    where
        T: Clone,
    {
        IdVec { items: vec![value; length], id: PhantomData }
    }

    /// Keeps only some items, which get new ids, and gives back the room that the rest took.
    pub fn compact(&mut self, is_kept: impl Fn(I) -> bool) {
        let mut ids = self.ids();
        self.items.retain(|_| ids.next().is_some_and(&is_kept));
        self.items.shrink_to_fit();
    }

    #[inline]
    pub fn push(&mut self, item: T) -> I {
        let id = self.next_id();
        self.items.push(item);
        id
    }

    /// The id that the next [`push`](Self::push) will return.
    #[inline]
    pub fn next_id(&self) -> I {
        I::new(self.items.len())
    }

    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        self.items.get(id.index())
    }

    /// For side tables: the entry for `id`, after filling any gap before it with defaults.
    #[inline]
    pub fn entry(&mut self, id: I) -> &mut T
    where
        T: Default,
    {
        if id.index() >= self.items.len() {
            self.items.resize_with((id.index() + 1).next_multiple_of(64), T::default);
        }
        &mut self.items[id.index()]
    }

    /// For side tables: makes the vector `length` copies of `value`, keeping its buffer.
    pub fn reset(&mut self, length: usize, value: T)
    where
        T: Clone,
    {
        self.items.clear();
        self.items.resize(length, value);
    }

    pub fn truncate(&mut self, length: usize) {
        self.items.truncate(length);
    }

    pub fn clear(&mut self) {
        self.items.clear();
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + use<I, T> {
        (0..self.items.len()).map(I::new)
    }

    pub fn enumerate(&self) -> impl DoubleEndedIterator<Item = (I, &T)> {
        self.ids().zip(&self.items)
    }

    pub fn iter_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.items.iter_mut()
    }
}

impl<I, T> Deref for IdVec<I, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.items[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.index()]
    }
}

impl<I, T> FromIterator<T> for IdVec<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        IdVec { items: items.into_iter().collect(), id: PhantomData }
    }
}
