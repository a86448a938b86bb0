//! Leaving the kernel's clean-up to another process.
//!
//! Unmapping hundreds of megabytes, and freeing the pages of a large file that has been replaced,
//! are done by whichever process lets go of them last, and a build waits while it exits. So a small
//! child shares our memory, holds the file open, and lets go only after we have gone.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::os::fd::{AsRawFd, BorrowedFd, IntoRawFd, OwnedFd};

const STACK_SIZE: usize = 64 << 10;

/// The descriptors that the child keeps.
struct Estate {
    /// The end of a pipe that gives end-of-file when we have exited.
    signal: c_int,
    file: c_int,
}

/// Call this last, once no output is open for writing. If it fails, the exit is only slower.
pub fn defer(replaced_file: Option<OwnedFd>) {
    let Ok((signal, life)) = std::io::pipe() else { return };
    let file = replaced_file.as_ref().map_or(signal.as_raw_fd(), AsRawFd::as_raw_fd);
    let estate = Box::into_raw(Box::new(Estate { signal: signal.as_raw_fd(), file }));
    let stack = Vec::<u128>::with_capacity(STACK_SIZE / 16).leak().as_mut_ptr().wrapping_add(STACK_SIZE / 16);
    // SAFETY: the child has a stack and an argument of its own, which are never freed, and a copy
    // of the descriptor table. It only makes system calls.
    unsafe { libc::clone(outlive_parent, stack.cast(), libc::CLONE_VM, estate.cast()) };
    let _open_until_exit = life.into_raw_fd();
}

extern "C" fn outlive_parent(estate: *mut c_void) -> c_int {
    // SAFETY: `defer` passes an `Estate` that nothing else uses.
    let Estate { signal, file } = unsafe { estate.cast::<Estate>().read() };
    // Whoever reads our output must see it end when the parent exits.
    let (low, high) = (signal.min(file), signal.max(file));
    for (first, last) in [(0, low - 1), (low + 1, high - 1), (high + 1, c_int::MAX)] {
        // SAFETY: these are the child's own copies, and it will not use them.
        if first <= last && unsafe { libc::syscall(libc::SYS_close_range, first, last, 0) } != 0 {
            return 0;
        }
    }
    // SAFETY: `signal` was left open above.
    let _ = rustix::io::read(unsafe { BorrowedFd::borrow_raw(signal) }, &mut [0u8]);
    0
}
