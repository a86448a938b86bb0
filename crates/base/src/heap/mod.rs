//! The memory allocator.
//!
//! A build lasts milliseconds, and the first touch of each 4 KiB page costs as much as compiling
//! several instructions. So memory comes from the kernel in huge pages, and is used again and again.
//! How a block is found depends on its [`Tier`].

#![allow(unsafe_code)]

#[deny(unsafe_code)]
mod arena;
#[deny(unsafe_code)]
mod gaps;
mod pages;
mod small;

pub(crate) use small::bequeath;

use pages::{HUGE_PAGE, PAGE};
use rustix::mm::{self, MremapFlags};
use std::alloc::{GlobalAlloc, Layout};
use std::ptr::{self, null_mut};

/// The arena never shrinks, so blocks of this size and more go back to the kernel instead.
const LARGE: usize = 2 * HUGE_PAGE;

/// Install with `#[global_allocator]`.
pub struct Heap;

/// Where a block comes from, and the size that it really has.
#[derive(Clone, Copy, PartialEq)]
enum Tier {
    /// From the thread's own free lists.
    Small(small::Class),
    /// From the arena.
    Medium(usize),
    /// A mapping of its own, which grows without being copied.
    Large(usize),
}

impl Tier {
    #[inline]
    fn of(size: usize, align: usize) -> Tier {
        if size <= small::MAX_SIZE && align <= PAGE {
            Tier::Small(small::Class::of(size))
        } else if size < LARGE && align <= arena::GRAIN {
            Tier::Medium(size.next_multiple_of(arena::GRAIN))
        } else {
            Tier::Large(size.next_multiple_of(HUGE_PAGE))
        }
    }
}

/// A block, or null, and whether it is known to hold zeros.
#[inline]
fn allocate(layout: Layout) -> (*mut u8, bool) {
    match Tier::of(layout.size(), layout.align()) {
        Tier::Small(class) => (small::take(class, layout.align()), false),
        Tier::Medium(size) => {
            let grant = arena::lock().take(size);
            (ptr::with_exposed_provenance_mut(grant.address), grant.is_zeroed)
        }
        Tier::Large(size) => (if layout.align() <= HUGE_PAGE { pages::map(size) } else { null_mut() }, true),
    }
}

/// Changes the size of a block in the arena without moving it, if that can be done.
fn resize_in_place(start: usize, old: usize, new: usize) -> bool {
    if new < old {
        arena::lock().give_back(start + new..start + old);
    }
    new <= old || arena::lock().take_exactly(start + old..start + new)
}

// SAFETY: a block is either a whole mapping or a piece of a region that is never unmapped. It is at
// least as large as its layout asks, aligned as asked, and on no free list while it is in use.
unsafe impl GlobalAlloc for Heap {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        allocate(layout).0
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let (block, is_zeroed) = allocate(layout);
        if !is_zeroed && !block.is_null() {
            // SAFETY: the block has room for the layout.
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match Tier::of(layout.size(), layout.align()) {
            // SAFETY: the caller gives the block up, and its layout leads to the class that it came from.
            Tier::Small(class) => unsafe { small::give_back(block, class) },
            Tier::Medium(size) => arena::lock().give_back(block.addr()..block.addr() + size),
            // SAFETY: the caller gives the block up, and it is the whole mapping.
            Tier::Large(size) => _ = unsafe { mm::munmap(block.cast(), size) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        let (size, align) = (layout.size(), layout.align());
        // SAFETY: the caller owns the block, and promises that `new_size` makes a valid layout. A
        // mapping that moves stays aligned to a small page.
        unsafe {
            match (Tier::of(size, align), Tier::of(new_size, align)) {
                (old, new) if old == new => block,
                (Tier::Medium(old), Tier::Medium(new)) if resize_in_place(block.addr(), old, new) => block,
                (Tier::Large(old), Tier::Large(new)) if align <= PAGE => {
                    mm::mremap(block.cast(), old, new, MremapFlags::MAYMOVE).map_or(null_mut(), |moved| moved.cast())
                }
                _ => {
                    let moved = self.alloc(Layout::from_size_align_unchecked(new_size, align));
                    if !moved.is_null() {
                        ptr::copy_nonoverlapping(block, moved, size.min(new_size));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each block is filled with its own byte, so that any two that overlap spoil each other.
    #[test]
    fn blocks_keep_their_contents_through_every_change_of_size() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut blocks: [Option<(*mut u8, Layout)>; 40] = [None; 40];
        let holds = |bytes: &[u8], byte: u8| bytes == vec![byte; bytes.len()];
        for _ in 0..3000 {
            let (mark, bits) = (random.u8(1..40), random.u32(1..=(2 * LARGE).ilog2()));
            let (place, size) = (&mut blocks[usize::from(mark)], random.usize(1..1 << bits));
            // SAFETY: each block is used within its layout, and not after it is freed or moved.
            unsafe {
                let (block, layout, kept, byte) = match place.take() {
                    None => {
                        let layout = Layout::from_size_align(size, 1 << random.u32(0..14)).unwrap();
                        (Heap.alloc_zeroed(layout), layout, size, 0)
                    }
                    Some((block, old)) if random.bool() => {
                        assert!(holds(std::slice::from_raw_parts(block, old.size()), mark));
                        Heap.dealloc(block, old);
                        continue;
                    }
                    Some((block, old)) => {
                        let layout = Layout::from_size_align(size, old.align()).unwrap();
                        (Heap.realloc(block, old, size), layout, size.min(old.size()), mark)
                    }
                };
                assert!(!block.is_null() && block.addr().is_multiple_of(layout.align()));
                assert!(holds(std::slice::from_raw_parts(block, kept), byte));
                block.write_bytes(mark, size);
                *place = Some((block, layout));
            }
        }
    }
}
