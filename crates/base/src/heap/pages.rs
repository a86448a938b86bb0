//! Memory from the kernel.

use rustix::mm::{self, Advice, MapFlags, ProtFlags};
use std::ptr::null_mut;

pub const PAGE: usize = 4096;
pub const HUGE_PAGE: usize = 2 << 20;

/// Fresh zeroed memory of `size` bytes, a multiple of the huge page size, or null.
pub fn map(size: usize) -> *mut u8 {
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
