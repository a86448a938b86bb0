//! `#pragma GCC target` changes which processor features there are, and so which of their macros.

use crate::Preprocessor;
use crate::macros::Form;
use crate::token::{Kind, Token};
use base::source::{PADDING, Position};
use target::Cpu;

#[derive(Default)]
pub(crate) struct TargetMacros {
    /// What the command line gave, once a pragma has departed from it.
    original: Option<Cpu>,
    pushed: Vec<Cpu>,
}

impl Preprocessor<'_> {
    /// Follows a pragma, given the tokens after its `GCC`. The parser reports whatever is wrong with it.
    pub(crate) fn follow_target_pragma(&mut self, position: Position, tokens: &[Token]) {
        let current = self.cpu_of_macros();
        let original = *self.target_macros.original.get_or_insert(current);
        let wanted = match self.spelling(tokens[0]) {
            b"push_options" => return self.target_macros.pushed.push(current),
            b"pop_options" => self.target_macros.pushed.pop().unwrap_or(current),
            b"reset_options" => original,
            _ => tokens.iter().filter(|token| token.kind == Kind::String).fold(current, |cpu, &literal| {
                let options = self.string_value(literal).unwrap_or_default();
                cpu.changed(self.target, &String::from_utf8_lossy(&options)).unwrap_or(cpu)
            }),
        };
        for feature in current.features(self.target).filter(|feature| !wanted.has(self.target, feature.name)) {
            let name = self.context.names.intern(feature.macro_name.as_bytes());
            self.macros.set(name, None);
        }
        for feature in wanted.features(self.target).filter(|feature| !current.has(self.target, feature.name)) {
            let name = self.context.names.intern(feature.macro_name.as_bytes());
            let text = self.store(position, &[b" 1\n", PADDING]);
            let id = self.macros.define(name, position, text.start..text.start + 2, Form::Unread);
            self.macros.all[id].is_used = true;
        }
    }

    /// Whether such pragmas have left something for a later one to undo.
    pub(crate) fn has_open_target_pragmas(&mut self) -> bool {
        !self.target_macros.pushed.is_empty()
            || self.target_macros.original.is_some_and(|cpu| cpu != self.cpu_of_macros())
    }

    fn cpu_of_macros(&mut self) -> Cpu {
        let target = self.target;
        target.features.iter().fold(Cpu::default(), |cpu, feature| {
            let name = self.context.names.intern(feature.macro_name.as_bytes());
            self.macros.named(name).and_then(|_| cpu.switched(target, feature.name)).unwrap_or(cpu)
        })
    }
}
