//! The one binary. It picks a tool by its own name or its first argument; otherwise it is the
//! gcc-style driver, which turns a command line into a plan of stages and runs the plan.
//!
//! This crate must not know how any stage works.

mod cache;
mod commands;
mod compile;
mod driver;
mod dumping;
mod explaining;
pub mod fault;
mod front_end;
mod linking;
mod options;
mod plan;
mod preprocessing;
mod queries;
mod running;
mod tool;
mod translate;

use base::{Error, Result};
use std::ffi::OsString;
use std::io::{self, Write};

/// Does what a command line says, its first word included. Returns whether that succeeded.
pub fn run(arguments: Vec<OsString>) -> bool {
    let invocation = tool::Invocation::from_arguments(arguments);
    let name = invocation.name();
    let result = invocation.run().and_then(|()| print(b""));
    result.map_err(|error| complain(name, &error)).is_ok()
}

fn complain(tool: &str, error: &Error) {
    if let Error::Message(message) = error {
        base::stderr::print(format!("{tool}: error: {message}\n"));
    }
}

fn print(text: &[u8]) -> Result<()> {
    let written = io::stdout().write_all(text).and_then(|()| io::stdout().flush());
    written.map_err(|cause| Error::io("write", "standard output".as_ref(), &cause))
}
