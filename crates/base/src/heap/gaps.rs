//! The free stretches of the heap's address space. Neighbours join, so that the tables that one stage
//! has freed make room for the next stage's, whatever their sizes.

use std::ops::Range;

const CAPACITY: usize = 4096;

pub struct Gaps {
    /// Starts and ends, in order of address. No two touch.
    list: [(usize, usize); CAPACITY],
    count: usize,
}

impl Gaps {
    pub const fn new() -> Gaps {
        Gaps { list: [(0, 0); CAPACITY], count: 0 }
    }

    /// Takes `size` bytes from the smallest gap that has them.
    pub fn take(&mut self, size: usize) -> Option<usize> {
        self.tightest(size).map(|index| self.shorten(index, size))
    }

    /// Takes just these bytes, if a gap starts with them.
    pub fn take_exactly(&mut self, wanted: Range<usize>) -> bool {
        let index = self.first_from(wanted.start);
        let is_free =
            self.list[..self.count].get(index).is_some_and(|&(start, end)| start == wanted.start && end >= wanted.end);
        if is_free {
            self.shorten(index, wanted.len());
        }
        is_free
    }

    /// When the list is full, its smallest gap is lost.
    pub fn add(&mut self, Range { mut start, mut end }: Range<usize>) {
        let mut index = self.first_from(start);
        if index < self.count && self.list[index].0 == end {
            end = self.remove(index).1;
        }
        if index > 0 && self.list[index - 1].1 == start {
            index -= 1;
            start = self.remove(index).0;
        }
        self.list.copy_within(index..self.count, index + 1);
        self.list[index] = (start, end);
        self.count += 1;
        if self.count == CAPACITY
            && let Some(smallest) = self.tightest(0)
        {
            self.remove(smallest);
        }
    }

    fn tightest(&self, size: usize) -> Option<usize> {
        let sizes = self.list[..self.count].iter().map(|(start, end)| end - start);
        sizes.zip(0..).filter(|&(room, _)| room >= size).min().map(|(_, index)| index)
    }

    fn first_from(&self, address: usize) -> usize {
        self.list[..self.count].partition_point(|&(start, _)| start < address)
    }

    fn shorten(&mut self, index: usize, size: usize) -> usize {
        let (start, end) = self.list[index];
        self.list[index].0 += size;
        if start + size == end {
            self.remove(index);
        }
        start
    }

    fn remove(&mut self, index: usize) -> (usize, usize) {
        let removed = self.list[index];
        self.list.copy_within(index + 1..self.count, index);
        self.count -= 1;
        removed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_join_and_the_tightest_gap_is_taken() {
        let mut gaps = Gaps::new();
        [100..110, 120..130, 200..205, 110..120].into_iter().for_each(|range| gaps.add(range));
        assert_eq!([gaps.take(31), gaps.take(5), gaps.take(25)], [None, Some(200), Some(100)]);
        assert_eq!([126..127, 125..131, 125..130].map(|range| gaps.take_exactly(range)), [false, false, true]);
        assert_eq!(gaps.take(1), None);
    }

    #[test]
    fn a_full_list_loses_its_smallest_gap() {
        let mut gaps = Gaps::new();
        (0..CAPACITY - 1).for_each(|index| gaps.add(4 * index..4 * index + 1 + usize::from(index != 7)));
        gaps.add(100_000..200_000);
        assert_eq!([gaps.take(100_000), gaps.take(1)], [Some(100_000), Some(0)]);
        assert!(!gaps.take_exactly(28..29));
    }
}
