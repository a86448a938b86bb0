//! Letting someone see each function after each pass.

use ir::Function;
use std::fmt;
use std::sync::Arc;

/// It is given the function and the name of the pass, on whichever thread ran that.
#[derive(Clone)]
pub struct Watcher(pub Arc<Look>);

type Look = dyn Fn(&Function, &str) + Send + Sync;

impl fmt::Debug for Watcher {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Watcher")
    }
}
