//! The arguments of attributes, which each [`Form`] spells in its own way.

use super::attribute_table::{self as table, Form, without_underscores};
use super::type_attribute::Mode;
use super::{Attribute, Optimization};
use crate::Parser;
use crate::report::{UNSUPPORTED, messages};
use crate::scope::{Meaning, Space};
use crate::tokens::Parsed;
use crate::tree::{Deprecation, ExpressionKind, Format, FormatStyle, ResultUse, StringId};
use base::language::Level;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;

messages! {
    BAD_ARGUMENT = error("invalid argument to the '{}' attribute");
    BAD_ALIGNMENT = error("requested alignment {} is not a power of 2 from 1 to {}");
}

/// The most that an ELF section can be trusted to get.
const ALIGNMENT_LIMIT: u32 = 1 << 28;

impl Parser<'_> {
    /// Reads what follows the name. `None` if it is not valid, or asks for nothing.
    pub(super) fn known_attribute(&mut self, form: Form, name: Name, position: Position) -> Parsed<Option<Attribute>> {
        let has_arguments = self.eat(Kind::LeftParenthesis) && !self.eat(Kind::RightParenthesis);
        let attribute = if has_arguments {
            let attribute = self.nested(|parser| parser.attribute_arguments(form, position))?;
            self.expect(Kind::RightParenthesis)?;
            attribute
        } else {
            self.bare_attribute(form)
        };
        if attribute.is_none() && !(has_arguments && matches!(form, Form::Format | Form::Aligned)) {
            self.report(position, BAD_ARGUMENT, &[&name]);
        }
        Ok(attribute)
    }

    fn bare_attribute(&self, form: Form) -> Option<Attribute> {
        Some(match form {
            Form::Plain(attribute) => attribute,
            Form::Aligned => Attribute::Aligned(self.target.max_align.into()),
            Form::WeakReference => Attribute::WeakReference(None),
            Form::Priority(make) => make(u16::MAX),
            Form::Deprecated { is_unavailable } => Attribute::Deprecated(Deprecation { reason: None, is_unavailable }),
            Form::Nodiscard => Attribute::ResultUse(ResultUse::Expected),
            Form::Nonnull => Attribute::Nonnull(u16::MAX),
            Form::Sentinel => Attribute::Sentinel(0),
            _ => return None,
        })
    }

    /// `None` if they are not valid, or ask for nothing.
    fn attribute_arguments(&mut self, form: Form, position: Position) -> Parsed<Option<Attribute>> {
        Ok(match form {
            Form::Aligned => self
                .number_argument()?
                .filter(|&value| value != 0)
                .and_then(|value| self.alignment(value, position))
                .map(Attribute::Aligned),
            Form::Registers => self.number_argument()?.filter(|&registers| registers <= 3).map(|registers| {
                Attribute::Convention(crate::tree::Convention::Usual { registers, callee_pops: false })
            }),
            Form::VectorSize => self.number_argument()?.map(Attribute::VectorSize),
            Form::Priority(make) => self.number_argument()?.map(make),
            Form::Sentinel => self.number_argument()?.map(Attribute::Sentinel),
            Form::Mode => self
                .word()
                .map(|word| Mode::named(without_underscores(self.bytes(word)), self.target))?
                .map(Attribute::Mode),
            Form::Named(make) => Some(make(self.name_argument()?)),
            Form::WeakReference => Some(Attribute::WeakReference(Some(self.name_argument()?))),
            Form::Visibility => self
                .narrow_string()
                .map(|text| table::visibility_named(self.unit.text(text)))?
                .map(Attribute::Visibility),
            Form::TlsModel => {
                self.narrow_string().map(|text| table::tls_model_named(self.unit.text(text)))?.map(Attribute::TlsModel)
            }
            Form::StorageOrder => match self.narrow_string().map(|text| self.unit.text(text))? {
                b"big-endian" => Some(Attribute::BigEndian(true)),
                b"little-endian" => Some(Attribute::BigEndian(false)),
                _ => None,
            },
            Form::Cleanup => self.cleanup_argument()?,
            Form::Copy => self.copy_argument()?,
            Form::Deprecated { is_unavailable } => {
                Some(Attribute::Deprecated(Deprecation { reason: Some(self.narrow_string()?), is_unavailable }))
            }
            Form::Nodiscard => self.narrow_string().map(|_| self.bare_attribute(form))?,
            Form::Format => self.format_arguments()?,
            Form::FormatArgument => self.argument_numbers()?.map(Attribute::FormatArgument),
            Form::Nonnull => self.argument_numbers()?.map(Attribute::Nonnull),
            Form::Target => self.target_arguments(position)?.map(Attribute::Target),
            Form::Optimize => Some(self.optimize_arguments(position)?),
            Form::Plain(_) | Form::Dropped | Form::Refused => return Err(self.expected("')'")),
        })
    }

    fn number_argument<T: TryFrom<i128>>(&mut self) -> Parsed<Option<T>> {
        Ok(self.integer_constant_expression("an attribute's argument")?.and_then(|value| T::try_from(value).ok()))
    }

    fn name_argument(&mut self) -> Parsed<Name> {
        self.narrow_string().map(|string| self.name_in(string))
    }

    pub(super) fn name_in(&mut self, string: StringId) -> Name {
        self.preprocessor.context_mut().names.intern(self.unit.text(string))
    }

    fn cleanup_argument(&mut self) -> Parsed<Option<Attribute>> {
        let (name, _) = self.identifier()?;
        Ok(match self.scopes.find(Space::Ordinary, name) {
            Some(Meaning::Symbol(symbol)) if self.types().is_function(self.unit.symbols[symbol].ty) => {
                Some(Attribute::Cleanup(symbol))
            }
            _ => None,
        })
    }

    /// A function or a variable, or its address.
    fn copy_argument(&mut self) -> Parsed<Option<Attribute>> {
        let source = self.alternative(false)?;
        Ok(match self.node(source).kind {
            ExpressionKind::Symbol(symbol) => Some(symbol),
            _ => self.unit.called_symbol(source),
        }
        .map(Attribute::Copy))
    }

    /// `None` for the styles that are not checked, such as `strftime`.
    fn format_arguments(&mut self) -> Parsed<Option<Attribute>> {
        let style = self.word().map(|word| match without_underscores(self.bytes(word)) {
            b"printf" | b"gnu_printf" => Some(FormatStyle::Printf),
            b"scanf" | b"gnu_scanf" => Some(FormatStyle::Scanf),
            _ => None,
        })?;
        let template = self.expect(Kind::Comma).and_then(|_| self.number_argument())?;
        let first_value = self.expect(Kind::Comma).and_then(|_| self.number_argument())?;
        let format = style.zip(template).zip(first_value);
        Ok(format.map(|((style, template), first_value)| Attribute::Format(Format { style, template, first_value })))
    }

    /// A list of a function's arguments, as a bit for each.
    fn argument_numbers(&mut self) -> Parsed<Option<u16>> {
        let mut mask = Some(0);
        loop {
            let index = self.number_argument::<u32>()?.and_then(|number| number.checked_sub(1));
            mask = mask.zip(index).map(|(mask, index)| mask | 1_u16.checked_shl(index).unwrap_or(0));
            if !self.eat(Kind::Comma) {
                return Ok(mask);
            }
        }
    }

    fn optimize_arguments(&mut self, position: Position) -> Parsed<Attribute> {
        let mut optimization = Optimization::default();
        loop {
            let argument = self.assignment_expression()?;
            if let Some(options) = self.string_of(argument).map(|string| self.unit.text(string).to_vec()) {
                optimization = optimization.and(self.optimization(&options, position));
            } else if let Some(number) = self.unit.integer(argument) {
                optimization.level = Level::named(number.to_string().as_bytes());
            }
            if !self.eat(Kind::Comma) {
                return Ok(Attribute::Optimize(optimization));
            }
        }
    }

    /// Reads options with commas between them. All but a few only tune gcc.
    pub(crate) fn optimization(&mut self, options: &[u8], position: Position) -> Optimization {
        let mut optimization = Optimization::default();
        for option in options.split(|&byte| byte == b',') {
            match option.strip_prefix(b"-f").unwrap_or(option) {
                [b'-', b'O', level @ ..] | [b'O', level @ ..] | level @ [b'0'..=b'9'] => {
                    optimization.level = Level::named(level)
                }
                b"wrapv" | b"no-strict-overflow" => optimization.wrapping = true,
                b"no-strict-aliasing" => optimization.no_strict_aliasing = true,
                b"trapv" | b"short-enums" | b"pack-struct" | b"stack-protector-all" => {
                    self.report(
                        position,
                        UNSUPPORTED,
                        &[&format!("'{}' for a single function is", option.escape_ascii())],
                    );
                }
                _ => {}
            }
        }
        optimization
    }

    pub(crate) fn alignment(&mut self, value: i128, position: Position) -> Option<u32> {
        let align = u32::try_from(value).ok().filter(|&align| align.is_power_of_two() && align <= ALIGNMENT_LIMIT);
        if align.is_none() {
            self.report(position, BAD_ALIGNMENT, &[&value, &ALIGNMENT_LIMIT]);
        }
        align
    }
}
