//! What every check has to hand, and how its findings reach the user.

use crate::{enumeration, unused, walk};
use base::Context;
use base::diagnostic::{Kind, Message, Warning};
use base::name::Name;
use base::source::Position;
use std::borrow::Cow;
use std::fmt::Display;
use syntax::tree::{Bodies, ExpressionId, Type, Types, Unit};

/// The checks are methods of this, spread over the modules by topic.
pub struct Check<'a> {
    pub unit: &'a Unit,
    pub types: &'a Types,
    pub bodies: &'a Bodies,
    pub context: &'a Context,
    pub memory: &'a mut Memory,
    pub findings: Vec<Finding>,
}

/// Tables and buffers that last from one function to the next.
#[derive(Default)]
pub struct Memory {
    pub walk: walk::State,
    pub stores: unused::Stores,
    pub enumerations: enumeration::Index,
    pub operands: Vec<ExpressionId>,
}

pub struct Finding {
    position: Position,
    message: Message,
    arguments: Vec<String>,
    note: Option<(Position, Message)>,
}

impl Finding {
    /// Whether gcc finds it only while it generates code, and so never in an unused inline function.
    pub fn needs_use(&self) -> bool {
        let Kind::Warning(warning) = self.message.kind else { return false };
        warning == Warning::UnusedResult || crate::flow::WARNINGS.contains(&warning)
    }
}

impl<'a> Check<'a> {
    pub fn new(unit: &'a Unit, context: &'a Context, memory: &'a mut Memory) -> Check<'a> {
        Check { unit, types: &unit.types, bodies: &unit.bodies, context, memory, findings: Vec::new() }
    }

    pub fn into_findings(self) -> Vec<Finding> {
        self.findings
    }

    #[inline]
    pub fn wants(&self, warning: Warning) -> bool {
        self.context.diagnostics.is_enabled(warning)
    }

    pub fn wants_any(&self, warnings: &[Warning]) -> bool {
        warnings.iter().any(|&warning| self.wants(warning))
    }

    pub fn report(&mut self, position: Position, message: Message, arguments: &[&dyn Display]) {
        self.report_with_note(position, message, arguments, None);
    }

    /// The note takes the same arguments as the warning.
    #[cold]
    pub fn report_with_note(
        &mut self,
        position: Position,
        message: Message,
        arguments: &[&dyn Display],
        note: Option<(Position, Message)>,
    ) {
        if matches!(message.kind, Kind::Warning(warning) if self.wants(warning)) {
            let arguments = arguments.iter().map(ToString::to_string).collect();
            self.findings.push(Finding { position, message, arguments, note });
        }
    }

    pub fn show_type(&self, ty: Type) -> String {
        self.types.show(ty.unqualified(), &self.context.names)
    }

    pub fn show_name(&self, name: Option<Name>) -> Cow<'a, str> {
        name.map_or("(unnamed)".into(), |name| self.context.names.show(name))
    }
}

/// Reports the findings in the order of the source.
pub fn publish(mut findings: Vec<Finding>, context: &mut Context) {
    findings.sort_by_cached_key(|finding| context.sources.outermost(finding.position));
    for Finding { position, message, arguments, note } in findings {
        let arguments: Vec<&dyn Display> = arguments.iter().map(|argument| argument as &dyn Display).collect();
        for (position, message) in std::iter::once((position, message)).chain(note) {
            context.report(position, message, &arguments);
        }
    }
}
