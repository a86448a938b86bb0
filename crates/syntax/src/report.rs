//! Saying what is wrong. Each module declares its messages at its top, and passes names and types
//! as they are: they become text only if the message is shown.

use crate::Parser;
use crate::tree::{Deprecation, ExpressionId, Type};
use base::diagnostic::{Kind, Message, Warning};
use base::language::Standard;
use base::name::Name;
use base::source::Position;
use std::fmt::Display;

pub(crate) use base::messages;

messages! {
    pub(crate) PREVIOUS = note("the earlier declaration of '{}' is here");
    pub(crate) UNSUPPORTED = error("{} not supported");
    NOT_ISO = violation(Pedantic, "ISO C forbids {}");
    TOO_NEW = violation(Pedantic, "ISO C before {} does not support {}");
    DEPRECATED = warning(DeprecatedDeclarations, "'{}' is deprecated{}");
    UNAVAILABLE = error("'{}' is unavailable{}");
}

/// Something that can fill a gap in a message.
pub(crate) trait Argument {
    /// `None` if it comes of an earlier error, which makes the message not worth showing.
    fn show(&self, parser: &Parser) -> Option<String>;
}

impl Argument for Name {
    fn show(&self, parser: &Parser) -> Option<String> {
        Some(parser.context().names.show(*self).into_owned())
    }
}

impl Argument for Option<Name> {
    fn show(&self, parser: &Parser) -> Option<String> {
        self.map_or(Some("<anonymous>".to_owned()), |name| name.show(parser))
    }
}

impl Argument for Type {
    fn show(&self, parser: &Parser) -> Option<String> {
        (!self.is_error()).then(|| parser.types().show(*self, &parser.context().names))
    }
}

macro_rules! displayed_arguments {
    ($($type:ty),*) => {$(
        impl Argument for $type {
            fn show(&self, _: &Parser) -> Option<String> {
                Some(self.to_string())
            }
        }
    )*};
}

displayed_arguments!(&str, String, u32, u64, usize, i128);

impl Parser<'_> {
    #[inline]
    pub(crate) fn warns(&self, warning: Warning) -> bool {
        self.context().diagnostics.is_enabled(warning)
    }

    /// Returns false if the message is certainly not shown, so that no note should follow. An argument
    /// beyond the last gap can only silence the message.
    #[cold]
    pub(crate) fn report(&mut self, position: Position, message: Message, arguments: &[&dyn Argument]) -> bool {
        if let Kind::Warning(warning) | Kind::Violation(warning) = message.kind {
            let is_pedantry = matches!(warning, Warning::Pedantic | Warning::LongLong | Warning::PointerArith);
            if !self.warns(warning) || is_pedantry && self.surroundings.extensions > 0 {
                return false;
            }
        }
        let texts: Option<Vec<String>> = arguments.iter().map(|argument| argument.show(self)).collect();
        let Some(texts) = texts else { return false };
        let gaps = message.text.matches("{}").count();
        let texts: Vec<&dyn Display> = texts.iter().take(gaps).map(|text| text as &dyn Display).collect();
        self.preprocessor.context_mut().report(position, message, &texts);
        true
    }

    /// Reports an error, and returns a node to stand for the wrong expression.
    #[cold]
    pub(crate) fn fail(&mut self, position: Position, message: Message, arguments: &[&dyn Argument]) -> ExpressionId {
        self.report(position, message, arguments);
        self.error_node(position)
    }

    /// Reports an error, and returns the type that draws no more of them.
    #[cold]
    pub(crate) fn fail_type(&mut self, position: Position, message: Message, arguments: &[&dyn Argument]) -> Type {
        self.report(position, message, arguments);
        Type::ERROR
    }

    /// Reports a clash over `name`, and points to the declaration that came first.
    #[cold]
    pub(crate) fn report_clash(&mut self, position: Position, message: Message, name: Name, earlier: Position) {
        if self.report(position, message, &[&name]) {
            self.note_earlier(name, earlier);
        }
    }

    #[cold]
    pub(crate) fn note_earlier(&mut self, name: Name, earlier: Position) {
        if earlier != Position::NOWHERE {
            self.report(earlier, PREVIOUS, &[&name]);
        }
    }

    /// Notes the use of a GNU extension, for `-pedantic`.
    #[inline]
    pub(crate) fn extension(&mut self, position: Position, what: &str) {
        if self.warns(Warning::Pedantic) {
            self.report(position, NOT_ISO, &[&what]);
        }
    }

    /// Notes the use of something that came with `standard`, for `-pedantic`.
    #[inline]
    pub(crate) fn since(&mut self, standard: Standard, position: Position, what: &str) {
        if self.standard < standard && self.warns(Warning::Pedantic) {
            self.report(position, TOO_NEW, &[&format!("{standard:?}"), &what]);
        }
    }

    /// Reports what C99 made a violation. Before then it is at most a warning.
    #[cold]
    pub(crate) fn report_since_c99(
        &mut self,
        position: Position,
        message: Message,
        arguments: &[&dyn Argument],
    ) -> bool {
        self.report(position, self.relaxed_before_c99(message), arguments)
    }

    pub(crate) fn relaxed_before_c99(&self, message: Message) -> Message {
        match message.kind {
            Kind::Violation(warning) if self.standard < Standard::C99 => Message::warning(warning, message.text),
            _ => message,
        }
    }

    /// Runs a rule after `__extension__`.
    pub(crate) fn excused<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        self.surroundings.extensions += 1;
        let result = rule(self);
        self.surroundings.extensions -= 1;
        result
    }

    #[cold]
    pub(crate) fn report_deprecated(&mut self, position: Position, name: Name, deprecation: Deprecation) {
        let reason = deprecation.reason.map(|reason| format!(": {}", String::from_utf8_lossy(self.unit.text(reason))));
        let message = if deprecation.is_unavailable { UNAVAILABLE } else { DEPRECATED };
        self.report(position, message, &[&name, &reason.unwrap_or_default()]);
    }
}
