//! The one binary. It picks a tool by its own name or its first argument; otherwise it is the
//! gcc-style driver, which turns a command line into a plan of stages and runs the plan.
//!
//! This crate must not know how any stage works.

mod tool;

use base::Error;
use std::process::ExitCode;

#[global_allocator]
static HEAP: base::heap::Heap = base::heap::Heap;

fn main() -> ExitCode {
    let invocation = tool::Invocation::from_arguments(std::env::args_os().collect());
    let name = invocation.name();
    match invocation.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::Reported) => ExitCode::FAILURE,
        Err(Error::Message(message)) => {
            eprintln!("{name}: error: {message}");
            ExitCode::FAILURE
        }
    }
}
