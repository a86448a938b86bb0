//! The process: how it starts and how it ends.
//!
//! A whole build can take two milliseconds, so Rust's own start-up is left out. It would read
//! `/proc/self/maps` to guard the stack, and would ignore `SIGPIPE`, which is how a tool should end
//! when nobody is reading it any more.

#![no_main]

use corosensei::stack::DefaultStack;
use std::ffi::c_int;
use std::io::Write;

#[global_allocator]
static HEAP: base::heap::Heap = base::heap::Heap;

#[allow(unsafe_code)]
// SAFETY: `no_main` leaves this the only symbol of its name.
#[unsafe(no_mangle)]
extern "C" fn main() -> c_int {
    std::panic::set_hook(Box::new(|panic| {
        let _ = std::io::stderr().write_all(&quartet::fault::report(panic, std::env::args_os()));
        base::threads::exit(quartet::fault::STATUS);
    }));
    let run = || quartet::run(std::env::args_os().collect());
    // Switching stacks costs far less than starting a thread that has a large one.
    let succeeded = match DefaultStack::new(base::threads::STACK_SIZE) {
        Ok(stack) => corosensei::on_stack(&mut *std::mem::ManuallyDrop::new(stack), run),
        Err(_) => run(),
    };
    c_int::from(!succeeded)
}
