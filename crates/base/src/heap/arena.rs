//! Memory that all threads share out. What has been used before goes first, since it is already paid for.

use super::gaps::Gaps;
use super::pages::{self, HUGE_PAGE};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Sizes and addresses are multiples of this.
pub const GRAIN: usize = 128;
/// How much address space is mapped at a time.
const REGION: usize = 32 * HUGE_PAGE;

pub struct Arena {
    /// The end of the latest region, which is still all zeros.
    fresh: Range<usize>,
    gaps: Gaps,
}

pub struct Grant {
    /// 0 if the system has no more memory.
    pub address: usize,
    pub is_zeroed: bool,
}

pub fn lock() -> MutexGuard<'static, Arena> {
    static ARENA: Mutex<Arena> = Mutex::new(Arena { fresh: 0..0, gaps: Gaps::new() });
    ARENA.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Arena {
    pub fn take(&mut self, size: usize) -> Grant {
        if let Some(address) = self.gaps.take(size) {
            return Grant { address, is_zeroed: false };
        } else if self.fresh.len() < size {
            let start = pages::map(REGION).expose_provenance();
            if start == 0 {
                return Grant { address: 0, is_zeroed: false };
            }
            self.fresh = start..start + REGION;
        }
        self.fresh.start += size;
        Grant { address: self.fresh.start - size, is_zeroed: true }
    }

    /// Takes just these bytes, if they are free, so that the block before them can grow where it is.
    pub fn take_exactly(&mut self, wanted: Range<usize>) -> bool {
        let is_fresh = wanted.start == self.fresh.start && wanted.end <= self.fresh.end;
        if is_fresh {
            self.fresh.start = wanted.end;
        }
        is_fresh || self.gaps.take_exactly(wanted)
    }

    pub fn give_back(&mut self, range: Range<usize>) {
        if !range.is_empty() {
            self.gaps.add(range);
        }
    }
}
