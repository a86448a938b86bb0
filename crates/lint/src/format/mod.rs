//! Calls to the `printf` and `scanf` families: whether the arguments are what the template asks for.

mod directive;
mod expectation;

use crate::check::Check;
use crate::reading::HORIZON;
use base::diagnostic::Warning;
use base::messages;
use base::source::Position;
use directive::{Directive, Directives, Slot};
use expectation::Expectation;
use syntax::tree::ExpressionKind::*;
use syntax::tree::{Contents, ExpressionId, Format, FormatStyle, Type};

messages! {
    MISMATCH = warning(Format, "format '{}' expects an argument of type '{}', but argument {} has type '{}'");
    WRONG_SIGN = warning(FormatSignedness, "format '{}' expects an argument of type '{}', but argument {} has type '{}'");
    MISSING = warning(Format, "format '{}' expects a matching '{}' argument");
    MALFORMED = warning(Format, "{} in format '{}'");
    SURPLUS = warning(FormatExtraArgs, "too many arguments for format");
    EMPTY = warning(FormatZeroLength, "zero-length format string");
    EMBEDDED_NUL = warning(FormatContainsNul, "embedded '\\0' in format");
    INSECURE = warning(FormatSecurity, "format is not a string literal, and there are no format arguments");
    NOT_LITERAL = warning(FormatNonliteral, "format is not a string literal, so argument types are not checked");
}

/// One string that the template argument may be.
enum Template<'a> {
    Literal(&'a [u8], Position),
    /// Fixed when the program is compiled, but not at hand.
    Constant,
    Variable,
}

/// The arguments that a template's directives take their values from.
struct Values<'a> {
    /// `None` if they come as a `va_list`.
    arguments: Option<&'a [ExpressionId]>,
    first_number: usize,
    next: usize,
    /// One past the last that a directive has taken.
    taken: usize,
}

impl<'a> Check<'a> {
    pub fn formatted_call(&mut self, format: Format, arguments: &[ExpressionId]) {
        let Some(&template) = arguments.get(usize::from(format.template).wrapping_sub(1)) else { return };
        let first_number = usize::from(format.first_value);
        let values = arguments.get(first_number.wrapping_sub(1)..);
        let values = values.filter(|values| !values.last().is_some_and(|&last| self.is_argument_pack(last)));
        let (mut templates, mut taken) = (Vec::new(), 0);
        self.find_templates(template, HORIZON, &mut templates);
        if let [Template::Literal([], position)] = templates[..] {
            return self.report(position, EMPTY, &[]);
        }
        for found in &templates {
            let mut values = Values { arguments: values, first_number, next: 0, taken: 0 };
            let is_understood = matches!(*found, Template::Literal(text, position) if self.template(format.style, text, position, &mut values));
            taken = taken.max(if is_understood { values.taken } else { usize::MAX });
        }
        let Some(values) = values else { return };
        if templates.iter().any(|template| matches!(template, Template::Variable)) {
            let is_insecure = values.is_empty() && self.wants(Warning::FormatSecurity);
            self.report(self.node(template).position, if is_insecure { INSECURE } else { NOT_LITERAL }, &[]);
        } else if let Some(&surplus) = values.get(taken) {
            self.report(self.node(surplus).position, SURPLUS, &[]);
        }
    }

    /// Looks through `?:`, and through functions such as `gettext` that return a template like their argument.
    fn find_templates(&self, pointer: ExpressionId, depth: u32, found: &mut Vec<Template<'a>>) {
        let node = self.node(self.uncast(pointer));
        let Some(depth) = depth.checked_sub(1) else { return found.push(Template::Constant) };
        match node.kind {
            Conditional { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|choice| self.find_templates(choice, depth, found))
            }
            Call { callee, arguments } if let Some(mask @ 1..) = self.called(callee).map(|it| it.advice.templates) => {
                let arguments = self.bodies.expression_lists[arguments].iter().zip(0..u16::BITS);
                let templates = arguments.filter(|(_, index)| mask >> index & 1 != 0);
                templates.for_each(|(&argument, _)| self.find_templates(argument, depth, found));
            }
            Comma(_, last) => self.find_templates(last, depth, found),
            PointerOffset { pointer, .. } if self.decayed_array(pointer).is_some() => found.push(Template::Constant),
            AddressOf(object) => found.push(self.template_in(object)),
            Local(local) if self.bodies.locals[local].constant.is_some() => found.push(Template::Constant),
            Symbol(_) | Member { .. } | Dereference(_) if self.is_static_constant(pointer) => {
                found.push(Template::Constant)
            }
            Integer(_) => found.push(Template::Constant),
            _ => found.push(Template::Variable),
        }
    }

    fn is_static_constant(&self, object: ExpressionId) -> bool {
        let whole = self.whole_object(self.uncast(object));
        whole.ty.is_const() && matches!(whole.kind, Symbol(symbol) if self.unit.symbols[symbol].is_defined())
    }

    fn template_in(&self, object: ExpressionId) -> Template<'a> {
        let node = self.node(object);
        let is_text = self.types.element(node.ty).is_some_and(|element| self.types.size(element) == 1);
        match node.kind {
            String(string) if is_text => Template::Literal(self.unit.text(string), node.position),
            Symbol(symbol) if is_text && node.ty.is_const() => match &self.unit.symbols[symbol].contents {
                Contents::Data(data) => {
                    Template::Literal(data.bytes.split(|&byte| byte == 0).next().unwrap_or_default(), node.position)
                }
                _ => Template::Variable,
            },
            _ if node.ty.is_const() || matches!(self.whole_object(object).kind, String(_)) => Template::Constant,
            _ => Template::Variable,
        }
    }

    /// Returns whether all of it made sense.
    fn template(&mut self, style: FormatStyle, text: &[u8], position: Position, values: &mut Values) -> bool {
        let end = memchr::memchr(0, text).unwrap_or(text.len());
        if end < text.len() {
            self.report(position, EMBEDDED_NUL, &[]);
        }
        for directive in Directives::new(style, &text[..end]) {
            let expectation = self.expectation(style, &directive);
            if let Some(fault) = expectation.as_ref().err().cloned().or_else(|| directive.idle_part(style)) {
                self.report(position, MALFORMED, &[&fault, &directive]);
            }
            let Ok(expectation) = expectation else { return false };
            for slot in directive.stars.into_iter().flatten() {
                self.take_value(&directive, slot, Expectation::Value(Type::INT), position, values);
            }
            if let Some(expectation) = expectation {
                self.take_value(&directive, directive.slot, expectation, position, values);
            }
        }
        true
    }

    fn take_value(
        &mut self,
        directive: &Directive,
        slot: Slot,
        wanted: Expectation,
        position: Position,
        values: &mut Values,
    ) {
        let Some(arguments) = values.arguments else { return };
        let index = if let Slot::Numbered(index) = slot { index } else { values.next };
        (values.next, values.taken) = (index.saturating_add(1), values.taken.max(index.saturating_add(1)));
        let Some(argument) = arguments.get(index).map(|&argument| self.node(argument)) else {
            return self.report(position, MISSING, &[directive, &self.show_expectation(wanted)]);
        };
        let message = match self.meets(argument.ty, wanted) {
            false => MISMATCH,
            true if self.has_other_sign(directive, arguments[index], wanted) => WRONG_SIGN,
            true => return,
        };
        // An argument from a system macro, such as `NULL`, is still the program's mistake.
        let position = if self.context.sources.is_system(argument.position) { position } else { argument.position };
        let (wanted, given) = (self.show_expectation(wanted), self.show_type(argument.ty));
        self.report(position, message, &[directive, &wanted, &(values.first_number + index), &given]);
    }
}
