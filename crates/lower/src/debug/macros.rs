//! Macros, for `-g3`: their definitions, nested in the files that made them.

use super::spelling;
use crate::Lowerer;
use ir::debug::MacroEvent;
use preprocess::{Event, Preprocessor, Step};

impl Lowerer {
    /// Call this before [`finish`](Lowerer::finish).
    pub fn describe_macros(&mut self, preprocessor: &Preprocessor) {
        let context = preprocessor.context();
        // Whatever comes before the main file, such as the predefined macros, is put at its line 0.
        let mut events = vec![MacroEvent::Enter { line: 0, file: self.file_number(preprocessor.main_path()) }];
        let mut depth = 0;
        for event in preprocessor.history() {
            let line = |position| {
                let location = context.sources.locate(position);
                location.filter(|at| depth > 0 || at.path == preprocessor.main_path()).map_or(0, |at| at.line)
            };
            match *event {
                Event::Define { position, ref text } => {
                    events.push(MacroEvent::Define { line: line(position), text: text[..].into() })
                }
                Event::Undefine { position, name } => {
                    events.push(MacroEvent::Undefine { line: line(position), name: spelling(context, name) })
                }
                Event::Move { step: Step::Enter, from, to } => {
                    events.push(MacroEvent::Enter { line: line(from), file: self.origin(context, to).file });
                    depth += 1;
                }
                Event::Move { step: Step::Return, .. } if depth > 0 => {
                    events.push(MacroEvent::Leave);
                    depth -= 1;
                }
                Event::Move { .. } | Event::Verbatim { .. } => {}
            }
        }
        events.extend((0..=depth).map(|_| MacroEvent::Leave));
        self.notes.unit.macros = events;
    }
}
