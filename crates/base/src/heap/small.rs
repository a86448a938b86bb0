//! Small blocks. Each thread carves them from chunks of the arena, and keeps a free list for each size.
//! A block freed on another thread simply moves to that thread's lists.

use super::arena;
use std::cell::Cell;
use std::ptr::{self, null_mut};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

pub const MAX_SIZE: usize = 16 << 10;
const CHUNK: usize = 8 * MAX_SIZE;
const GRAIN: usize = 16;
const CLASSES: usize = 2 * MAX_SIZE.ilog2() as usize + 1;

/// A size that is a power of two, or three quarters of one.
#[derive(Clone, Copy, PartialEq)]
pub struct Class {
    number: usize,
    size: usize,
}

impl Class {
    #[inline]
    pub fn of(size: usize) -> Class {
        let power = size.max(GRAIN).next_power_of_two();
        let number = 2 * power.ilog2() as usize;
        if power >= 4 * GRAIN && size <= power / 4 * 3 {
            Class { number: number - 1, size: power / 4 * 3 }
        } else {
            Class { number, size: power }
        }
    }
}

struct Local {
    next: Cell<*mut u8>,
    remaining: Cell<usize>,
    /// The first word of a free block points to the next one of its class.
    free: [Cell<*mut u8>; CLASSES],
}

thread_local! {
    static LOCAL: Local = const { Local::empty() };
}

/// What finished threads have left for later ones.
static BEQUESTS: [AtomicPtr<Local>; 64] = [const { AtomicPtr::new(null_mut()) }; 64];

/// A block, or null.
#[inline]
pub fn take(class: Class, align: usize) -> *mut u8 {
    LOCAL.with(|local| {
        let block = local.free[class.number].get();
        if block.is_null() || align > GRAIN && !block.addr().is_multiple_of(align) {
            return local.carve(class.size, align);
        }
        // SAFETY: `give_back` stored the link in the block's first word.
        local.free[class.number].set(unsafe { block.cast::<*mut u8>().read() });
        block
    })
}

/// # Safety
///
/// The block came from [`take`] with this class, and is not used again.
#[inline]
pub unsafe fn give_back(block: *mut u8, class: Class) {
    // SAFETY: every block has room and alignment for a link.
    LOCAL.with(|local| unsafe { block.cast::<*mut u8>().write(local.free[class.number].replace(block)) });
}

/// Leaves this thread's free memory to the next that starts. Call it just before the thread ends.
pub(crate) fn bequeath() {
    let bequest = Box::leak(Box::new(Local::empty()));
    LOCAL.with(|local| local.exchange(bequest));
    let _ = BEQUESTS.iter().any(|place| place.compare_exchange(null_mut(), bequest, Release, Relaxed).is_ok());
}

impl Local {
    const fn empty() -> Local {
        Local { next: Cell::new(null_mut()), remaining: Cell::new(0), free: [const { Cell::new(null_mut()) }; CLASSES] }
    }

    fn exchange(&self, other: &Local) {
        self.next.swap(&other.next);
        self.remaining.swap(&other.remaining);
        self.free.iter().zip(&other.free).for_each(|(ours, theirs)| ours.swap(theirs));
    }

    /// Finds room for `size` bytes, or says that there is none.
    #[cold]
    fn refill(&self, size: usize) -> bool {
        // SAFETY: a bequest is never freed, and the swap makes this thread its only user.
        let claim = |place: &AtomicPtr<Local>| unsafe { place.swap(null_mut(), Acquire).as_ref() };
        if self.next.get().is_null()
            && let Some(bequest) = BEQUESTS.iter().find_map(claim)
        {
            self.exchange(bequest);
        }
        if self.remaining.get() < size {
            self.next.set(ptr::with_exposed_provenance_mut(arena::lock().take(CHUNK).address));
            self.remaining.set(if self.next.get().is_null() { 0 } else { CHUNK });
        }
        self.remaining.get() >= size
    }

    #[inline]
    fn carve(&self, size: usize, align: usize) -> *mut u8 {
        if self.remaining.get() < size + align && !self.refill(size + align) {
            return null_mut();
        }
        let padding = self.next.get().addr().wrapping_neg() & (align - 1);
        let block = self.next.get().wrapping_add(padding);
        self.next.set(block.wrapping_add(size));
        self.remaining.set(self.remaining.get() - padding - size);
        block
    }
}
