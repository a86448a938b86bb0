//! The arguments of attributes, which each [`Form`] spells in its own way.

use super::attribute::{IGNORED, Positions};
use super::attribute_table::{Form, without_underscores};
use super::type_attribute::Mode;
use super::{Attribute, Optimization};
use crate::Parser;
use crate::report::{UNSUPPORTED, messages};
use crate::scope::{Meaning, Space};
use crate::tokens::Parsed;
use crate::tree::{Deprecation, Flags, Format, FormatStyle, Objection, ResultUse, StringId, SymbolId};
use base::language::Level;
use base::name::Name;
use base::source::Position;
use preprocess::Kind;
use smallvec::SmallVec;
use target::{TlsModel, Visibility};

messages! {
    BAD_ARGUMENT = error("invalid argument to the '{}' attribute");
    BAD_ALIGNMENT = error("requested alignment {} is not a power of 2 from 1 to {}");
    BAD_POSITION = warning(Attributes, "the '{}' attribute is ignored, as an argument is not the number of a parameter");
}

/// The most that an ELF section can be trusted to get.
const ALIGNMENT_LIMIT: u32 = 1 << 28;

impl Parser<'_> {
    /// Reads what follows the name. `None` if it is not valid, or asks for nothing.
    pub(super) fn known_attribute(&mut self, form: Form, name: Name, position: Position) -> Parsed<Option<Attribute>> {
        let has_arguments = self.eat(Kind::LeftParenthesis) && !self.eat(Kind::RightParenthesis);
        let attribute = if has_arguments {
            let attribute = self.nested(|parser| parser.attribute_arguments(form, name, position))?;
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
            Form::Nonnull => Attribute::Nonnull(Positions::ALL),
            Form::Deallocator => Attribute::Hint,
            Form::Sentinel => Attribute::Sentinel(0),
            _ => return None,
        })
    }

    /// `None` if they are not valid, or ask for nothing.
    fn attribute_arguments(&mut self, form: Form, name: Name, position: Position) -> Parsed<Option<Attribute>> {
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
            Form::Visibility => {
                self.narrow_string().map(|text| Visibility::named(self.unit.text(text)))?.map(Attribute::Visibility)
            }
            Form::TlsModel => {
                self.narrow_string().map(|text| TlsModel::named(self.unit.text(text)))?.map(Attribute::TlsModel)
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
            Form::FormatArgument => self.positions(1, Attribute::FormatArgument, name, position)?,
            Form::Nonnull => self.positions(usize::MAX, Attribute::Nonnull, name, position)?,
            Form::Allocation(most) => self.positions(most, Attribute::Allocation, name, position)?,
            Form::AssumedAlignment => (self.numbers()?.len() <= 2).then_some(Attribute::Hint),
            Form::Access => self.access_arguments()?,
            Form::Deallocator => self.deallocator_arguments()?,
            Form::Objection { .. } if self.at(Kind::Number) => {
                self.report(position, IGNORED, &[&name]);
                self.numbers().map(|_| Some(Attribute::Hint))?
            }
            Form::Objection { is_error } => {
                Some(Attribute::Objection(Objection { text: self.narrow_string()?, is_error }))
            }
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
        self.identifier().map(|(name, _)| self.function_named(name).map(Attribute::Cleanup))
    }

    fn function_named(&self, name: Name) -> Option<SymbolId> {
        let Some(Meaning::Symbol(symbol)) = self.scopes.find(Space::Ordinary, name) else { return None };
        self.types().is_function(self.unit.symbols[symbol].ty).then_some(symbol)
    }

    /// Anything but a constant. A pointer stands for what it points to, unless it is a variable.
    fn copy_argument(&mut self) -> Parsed<Option<Attribute>> {
        let mut source = self.alternative(false)?;
        let node = *self.node(source);
        if self.string_of(source).is_some() || self.unit.integer(source).is_some() {
            return Ok(None);
        } else if self.types().is_pointer(node.ty) && !node.flags.has(Flags::LVALUE) {
            source = self.unevaluated_if(true, |parser| parser.dereference(source, node.position));
        }
        Ok(Some(Attribute::Copy(self.attributes_of(source))))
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

    /// A list of expressions, with the value of each that could number a parameter.
    fn numbers(&mut self) -> Parsed<SmallVec<[Option<u16>; 8]>> {
        let mut numbers = SmallVec::new();
        loop {
            let argument = self.assignment_expression()?;
            let number = self.unit.integer(argument).and_then(|number| u16::try_from(number).ok());
            numbers.push(number.filter(|&number| number > 0));
            if !self.eat(Kind::Comma) {
                return Ok(numbers);
            }
        }
    }

    /// The numbers of at `most` so many parameters.
    fn positions(
        &mut self,
        most: usize,
        make: fn(Positions) -> Attribute,
        name: Name,
        position: Position,
    ) -> Parsed<Option<Attribute>> {
        let numbers = self.numbers()?;
        let positions = numbers.iter().try_fold(Positions { mask: 0, last: 0 }, |Positions { mask, last }, &number| {
            Some(Positions { mask: mask | 1_u16.unbounded_shl(u32::from(number? - 1)), last: last.max(number?) })
        });
        if positions.is_none() {
            self.report(position, BAD_POSITION, &[&name]);
        }
        Ok((numbers.len() <= most).then(|| positions.map_or(Attribute::Hint, make)))
    }

    /// mode "," pointer ("," size)?
    fn access_arguments(&mut self) -> Parsed<Option<Attribute>> {
        let writes = self.word().map(|mode| match without_underscores(self.bytes(mode)) {
            b"none" | b"read_only" => Some(false),
            b"write_only" | b"read_write" => Some(true),
            _ => None,
        })?;
        let numbers = if self.eat(Kind::Comma) { self.numbers()? } else { SmallVec::new() };
        Ok(match (writes, &numbers[..]) {
            (Some(writes), &[Some(pointer)]) => Some(Attribute::Access { writes, pointer, size: None }),
            (Some(writes), &[Some(pointer), size @ Some(_)]) => Some(Attribute::Access { writes, pointer, size }),
            _ => None,
        })
    }

    /// function ("," position)?
    ///
    /// The name is not read as an expression, since it is no use of the function.
    fn deallocator_arguments(&mut self) -> Parsed<Option<Attribute>> {
        let (name, _) = self.identifier()?;
        let is_function = self.function_named(name).is_some() || crate::builtin::exists(self.bytes(name));
        let count = if self.eat(Kind::Comma) { self.numbers()?.len() } else { 0 };
        Ok((is_function && count <= 1).then_some(Attribute::Hint))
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
                b"rounding-math" | b"signaling-nans" => optimization.strict_floats = true,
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
