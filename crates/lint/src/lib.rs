//! The typed tree in, warnings out: the ones about C that is valid but probably not what was meant.
//!
//! A function gets up to two walks. The first ([`walk`]) judges each construct by how it is written. The
//! second ([`flow`]) follows control through the body. A walk whose warnings are all off is not made.
//!
//! One false warning breaks a `-Werror` build, so every check errs towards silence: where gcc says
//! nothing, or where the tree does not settle the matter, neither do we.
//!
//! This crate must not know of IR, and never changes the tree.

mod call;
mod check;
mod comparison;
mod condition;
mod conversion;
mod discarded;
mod enumeration;
mod flow;
mod format;
mod layout;
mod precedence;
mod range;
mod reading;
mod sequence;
mod signature;
mod switch;
mod unused;
mod walk;

use base::Context;
use base::diagnostic::Warning;
use check::{Check, Finding, Memory};
use syntax::tree::{Definition, Function, SymbolId, Unit};

/// Checks the definitions of one translation unit.
#[derive(Default)]
pub struct Linter {
    /// gcc finds some faults only while it optimizes, and builds rely on its silence otherwise.
    is_optimizing: bool,
    /// How many errors the parser had found by the previous definition.
    rejections: usize,
    /// Findings in inline functions that count only if the function is used.
    postponed: Vec<(SymbolId, Finding)>,
    memory: Memory,
}

impl Linter {
    pub fn new(is_optimizing: bool) -> Linter {
        Linter { is_optimizing, ..Linter::default() }
    }

    /// Checks what the parser has just handed out.
    pub fn definition(&mut self, unit: &Unit, context: &mut Context, definition: Definition) {
        let rejections = context.diagnostics.rejections();
        // After an error, parts of the function are missing from the tree.
        let is_whole = std::mem::replace(&mut self.rejections, rejections) == rejections;
        if let (Definition::Function(function), true) = (definition, is_whole) {
            self.function(unit, context, &unit.functions[function]);
        }
    }

    fn function(&mut self, unit: &Unit, context: &mut Context, function: &Function) {
        if context.sources.is_system(function.end) && !context.diagnostics.is_enabled(Warning::SystemHeaders) {
            return;
        }
        let mut check = Check::new(unit, context, &mut self.memory);
        check.signature(function);
        for member in with_nested(unit, function) {
            check.walk(member);
            flow::follow(&mut check, member, self.is_optimizing);
        }
        check.unused_in(function);

        let mut findings = check.into_findings();
        if unit.symbols[function.symbol].is_inline {
            let postponed = findings.extract_if(.., |finding| finding.needs_use());
            self.postponed.extend(postponed.map(|finding| (function.symbol, finding)));
        }
        check::publish(findings, context);
    }

    /// Gives the warnings that had to wait for the end of the unit.
    pub fn finish(&mut self, unit: &Unit, context: &mut Context) {
        if context.diagnostics.rejections() > 0 {
            return;
        }
        let mut check = Check::new(unit, context, &mut self.memory);
        check.unused_symbols();
        check.unused_typedefs();
        let mut findings = check.into_findings();
        let used = self.postponed.drain(..).filter(|&(function, _)| unit.symbols[function].mentions > 0);
        findings.extend(used.map(|(_, finding)| finding));
        check::publish(findings, context);
    }
}

/// A function and those inside it, which were completed just before it.
fn with_nested<'a>(unit: &'a Unit, function: &'a Function) -> impl Iterator<Item = &'a Function> {
    let from_here = unit.functions.iter().rev().skip_while(|other| !std::ptr::eq(*other, function));
    let nested = from_here.skip(1).take_while(|other| unit.symbols[other.symbol].nesting.is_some());
    std::iter::once(function).chain(function.has_nested.then_some(nested).into_iter().flatten())
}
