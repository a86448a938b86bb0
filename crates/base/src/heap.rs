//! The memory allocator.
//!
//! A build lasts milliseconds, and the first touch of each 4 KiB page costs as much as compiling
//! several instructions. So memory comes from the kernel in huge pages, is handed out by bumping a
//! pointer, and is reused through a free list per size. Each thread has its own; a block freed on
//! another thread simply moves to that thread's lists.

#![allow(unsafe_code)]

use rustix::mm::{self, Advice, MapFlags, MremapFlags, ProtFlags};
use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::ptr::{self, null_mut};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

const PAGE: usize = 4096;
const HUGE_PAGE: usize = 2 << 20;
/// Blocks of this size and more are mappings of their own, which grow without being copied.
const LARGE: usize = HUGE_PAGE;
const CHUNK: usize = 4 * HUGE_PAGE;
/// A thread keeps a few freed mappings of up to this size, since passes ask for the same tables again and again.
const MAX_SPARE: usize = 8 * HUGE_PAGE;
const SPARES: usize = 4;
const GRAIN: usize = 16;
const CLASSES: usize = 2 * LARGE.ilog2() as usize + 1;

/// Install with `#[global_allocator]`.
pub struct Heap;

struct Local {
    next: Cell<*mut u8>,
    remaining: Cell<usize>,
    /// The first word of a free block points to the next one of its class.
    free: [Cell<*mut u8>; CLASSES],
    /// Each with its size, or 0 for none.
    spares: [Cell<(*mut u8, usize)>; SPARES],
}

thread_local! {
    static LOCAL: Local = const { Local::empty() };
}

/// What finished threads have left for later ones.
static BEQUESTS: [AtomicPtr<Local>; 64] = [const { AtomicPtr::new(null_mut()) }; 64];

/// Leaves this thread's free memory to the next that starts. Call it just before the thread ends.
pub(crate) fn bequeath() {
    let bequest = Box::leak(Box::new(Local::empty()));
    LOCAL.with(|local| local.exchange(bequest));
    let _ = BEQUESTS.iter().any(|place| place.compare_exchange(null_mut(), bequest, Release, Relaxed).is_ok());
}

/// Rounds a size up to a power of two or to three quarters of one, and numbers the result.
#[inline]
fn class_of(size: usize) -> (usize, usize) {
    let power = size.max(GRAIN).next_power_of_two();
    let class = 2 * power.ilog2() as usize;
    if power >= 4 * GRAIN && size <= power / 4 * 3 { (class - 1, power / 4 * 3) } else { (class, power) }
}

#[inline]
fn is_large(size: usize) -> bool {
    size >= LARGE
}

/// Fresh zeroed memory of `size` bytes, a multiple of the huge page size, or null.
fn map(size: usize) -> *mut u8 {
    let (access, flags) = (ProtFlags::READ | ProtFlags::WRITE, MapFlags::PRIVATE | MapFlags::NORESERVE);
    // SAFETY: a new anonymous mapping aliases nothing, and the parts unmapped lie inside it.
    unsafe {
        let Ok(start) = mm::mmap_anonymous(null_mut(), size + HUGE_PAGE, access, flags) else { return null_mut() };
        let before = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
        let aligned = start.add(before);
        // Failures here only cost address space or speed.
        if before > 0 {
            let _ = mm::munmap(start, before);
        }
        let _ = mm::munmap(aligned.add(size), HUGE_PAGE - before);
        let _ = mm::madvise(aligned, size, Advice::LinuxHugepage);
        aligned.cast()
    }
}

impl Local {
    const fn empty() -> Local {
        let (free, spares) =
            ([const { Cell::new(null_mut()) }; CLASSES], [const { Cell::new((null_mut(), 0)) }; SPARES]);
        Local { next: Cell::new(null_mut()), remaining: Cell::new(0), free, spares }
    }

    fn exchange(&self, other: &Local) {
        self.next.swap(&other.next);
        self.remaining.swap(&other.remaining);
        self.free.iter().zip(&other.free).for_each(|(ours, theirs)| ours.swap(theirs));
        self.spares.iter().zip(&other.spares).for_each(|(ours, theirs)| ours.swap(theirs));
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
            self.next.set(map(CHUNK));
            self.remaining.set(if self.next.get().is_null() { 0 } else { CHUNK });
        }
        self.remaining.get() >= size
    }

    fn take_mapping(&self, size: usize) -> *mut u8 {
        let spare = self.spares.iter().find(|spare| spare.get().1 == size);
        spare.map_or_else(|| map(size), |spare| spare.replace((null_mut(), 0)).0)
    }

    /// Gives back the mapping that there is no room for, if any: this one, or the oldest spare.
    fn keep_mapping(&self, block: *mut u8, size: usize) -> Option<(*mut u8, usize)> {
        if size > MAX_SPARE {
            return Some((block, size));
        }
        self.spares
            .iter()
            .try_fold((block, size), |moving, spare| Some(spare.replace(moving)).filter(|older| older.1 > 0))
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

// SAFETY: a block is either a whole mapping or a piece of a chunk that is never unmapped. It is at
// least as large as its layout asks, aligned as asked (at most to a huge page), and on no free list
// while it is in use.
unsafe impl GlobalAlloc for Heap {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.align() > HUGE_PAGE {
            return null_mut();
        } else if is_large(layout.size()) {
            let size = layout.size().next_multiple_of(HUGE_PAGE);
            // A spare may have been moved by `realloc`, and is then aligned only to a small page.
            return if layout.align() <= PAGE { LOCAL.with(|local| local.take_mapping(size)) } else { map(size) };
        }
        let (class, size) = class_of(layout.size());
        LOCAL.with(|local| {
            let block = local.free[class].get();
            if block.is_null() || layout.align() > GRAIN {
                return local.carve(size, layout.align());
            }
            // SAFETY: `dealloc` stored the link in the block's first word.
            local.free[class].set(unsafe { block.cast::<*mut u8>().read() });
            block
        })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if is_large(layout.size()) && layout.align() <= HUGE_PAGE {
            return map(layout.size().next_multiple_of(HUGE_PAGE));
        }
        // SAFETY: the block has room for the layout.
        unsafe {
            let block = self.alloc(layout);
            if !block.is_null() {
                block.write_bytes(0, layout.size());
            }
            block
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller gives the block up, and every block has room and alignment for a link.
        unsafe {
            if is_large(layout.size()) {
                let size = layout.size().next_multiple_of(HUGE_PAGE);
                if let Some((unwanted, size)) = LOCAL.with(|local| local.keep_mapping(block, size)) {
                    let _ = mm::munmap(unwanted.cast(), size);
                }
            } else {
                let (class, _) = class_of(layout.size());
                LOCAL.with(|local| block.cast::<*mut u8>().write(local.free[class].replace(block)));
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        let size = layout.size();
        // SAFETY: the caller owns the block, and promises that `new_size` makes a valid layout. A
        // mapping that moves stays aligned to a small page.
        unsafe {
            if is_large(size) && is_large(new_size) && layout.align() <= PAGE {
                let (old, new) = (size.next_multiple_of(HUGE_PAGE), new_size.next_multiple_of(HUGE_PAGE));
                return mm::mremap(block.cast(), old, new, MremapFlags::MAYMOVE)
                    .map_or(null_mut(), |moved| moved.cast());
            } else if !is_large(size.max(new_size)) && class_of(size) == class_of(new_size) {
                return block;
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            if !moved.is_null() {
                ptr::copy_nonoverlapping(block, moved, size.min(new_size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
