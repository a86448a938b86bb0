//! Letting someone see each function after each pass.

use ir::Function;
use std::fmt;
use std::sync::Arc;

/// It is called on whichever thread is working on the function.
#[derive(Clone)]
pub struct Watcher(pub Arc<Look>);

type Look = dyn Fn(&Function, Moment) + Send + Sync;

#[derive(Clone, Copy)]
pub enum Moment {
    /// With the name of the pass.
    After(&'static str),
    /// The function is the same, but its blocks and values have new ids.
    Compacted,
}

impl crate::Options {
    pub(crate) fn show(&self, function: &Function, moment: Moment) {
        if let Some(watcher) = &self.watcher {
            watcher.0(function, moment);
        }
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Watcher")
    }
}
