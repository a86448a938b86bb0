//! Whoever is watching one file go through the compiler. In an ordinary build that is nobody.

use crate::dump::Dump;
use crate::outline;
use crate::unit::Recorder;
use base::Context;
use ir::Item;
use syntax::tree::{Definition, Unit};

#[derive(Default)]
pub struct Audience {
    pub dumps: Vec<Dump>,
    pub recorder: Option<Recorder>,
}

impl Audience {
    /// The parser has finished a definition, and will soon reuse its nodes.
    #[inline]
    pub fn defined(&mut self, unit: &Unit, context: &Context, definition: Definition) {
        if self.recorder.is_some() || !self.dumps.is_empty() {
            let tree = outline::of_definition(unit, &context.names, definition);
            self.dumps.iter_mut().for_each(|dump| dump.add_tree(&tree));
            self.recorder.iter_mut().for_each(|recorder| recorder.add_tree(&tree));
        }
    }

    #[inline]
    pub fn lowered(&mut self, item: &Item) {
        if let Some(recorder) = &mut self.recorder {
            recorder.lowered(item);
        }
    }

    pub fn pass_watcher(&self) -> Option<opt::Watcher> {
        self.recorder.as_ref().map(Recorder::pass_watcher)
    }

    /// The items are on their way to the code generator.
    pub fn optimized(&mut self, items: &[Item]) {
        self.dumps.iter_mut().for_each(|dump| dump.add_items(items));
        self.recorder.iter_mut().for_each(|recorder| recorder.optimized(items));
    }
}
