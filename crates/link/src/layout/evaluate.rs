//! The values of a script's expressions.
//!
//! A value is a plain number, an absolute address, or an address in an output section. They differ
//! in one way: inside an output section, assigning a plain number means an offset from its start.
//!
//! To an expression, a Thumb function is the address of its code. A symbol that is assigned from one
//! function, and from no other symbol, is a function too, and gets the lowest bit back.

use super::addresses::Pass;
use super::{Location, align};
use crate::Bytes;
use crate::elf::STT_FUNC;
use crate::report::text;
use crate::script::{BinaryOperator, Expression, Function, OutputId, UnaryOperator};
use crate::symbols::{Definition, SymbolId};

#[derive(Clone, Copy)]
struct Value {
    number: u64,
    base: Base,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Base {
    Number,
    Absolute,
    Section(OutputId),
}

fn plain(number: u64) -> Value {
    Value { number, base: Base::Number }
}

fn absolute(number: u64) -> Value {
    Value { number, base: Base::Absolute }
}

impl From<Location> for Value {
    fn from(location: Location) -> Value {
        Value { number: location.address, base: location.output.map_or(Base::Absolute, Base::Section) }
    }
}

impl Pass<'_> {
    pub fn number(&mut self, expression: &Expression) -> u64 {
        self.evaluate(expression).number
    }

    /// The value that assigning `expression` gives.
    pub fn location(&mut self, expression: &Expression) -> Location {
        let Value { number, base } = self.evaluate(expression);
        match (base, self.inside) {
            (Base::Section(output), _) => Location { output: Some(output), address: number },
            (Base::Number, output @ Some(id)) => {
                Location { output, address: self.layout.outputs[id].header.address }.offset(number)
            }
            _ => Location { output: None, address: number },
        }
    }

    /// The mode bit of the function that the assignment being evaluated is made from, if it is made from one.
    pub fn inherited_mode(&self) -> Option<u64> {
        if let [mode] = self.modes_read[..] { mode } else { None }
    }

    pub fn assert(&mut self, test: &Expression, message: Bytes) {
        if self.number(test) == 0 {
            self.outcome.errors.push(text(message).into());
        }
    }

    fn fail(&mut self, message: String) -> Value {
        self.outcome.errors.push(message);
        plain(0)
    }

    fn common_page_size(&self) -> u64 {
        self.link.options.common_page_size.unwrap_or(crate::port::PAGE).min(self.link.page_size())
    }

    fn evaluate(&mut self, expression: &Expression) -> Value {
        match expression {
            Expression::Number(number) => plain(*number),
            Expression::Dot => self.dot.into(),
            Expression::Symbol(name) => self.symbol(name),
            Expression::Unary(operator, operand) => {
                let operand = self.evaluate(operand);
                self.unary(*operator, operand)
            }
            Expression::Binary(operator, operands) => {
                let (left, right) = (self.evaluate(&operands[0]), self.evaluate(&operands[1]));
                self.binary(*operator, left, right)
            }
            Expression::Conditional(operands) => {
                let already_read = self.modes_read.len();
                let chosen = if self.number(&operands[0]) != 0 { 1 } else { 2 };
                self.modes_read.truncate(already_read);
                self.evaluate(&operands[chosen])
            }
            Expression::Query(function, name) => self.query(*function, name),
            Expression::Assert(test, message) => {
                self.assert(test, message);
                self.dot.into()
            }
            Expression::SegmentStart(segment, default) => {
                self.segment_start(segment).map_or_else(|| self.evaluate(default), plain)
            }
            Expression::HeaderSize => plain(self.layout.header_size),
            Expression::MaxPageSize => plain(self.link.page_size()),
            Expression::CommonPageSize => plain(self.common_page_size()),
        }
    }

    /// What `-Ttext-segment`, `-Ttext`, `-Tdata` or `-Tbss` says of the segment that it names.
    fn segment_start(&self, segment: Bytes) -> Option<u64> {
        let options = &self.link.options;
        if segment == b"text-segment" {
            return options.image_base;
        }
        let given = options.section_addresses.iter().rfind(|(section, _)| section.strip_prefix(b".") == Some(segment));
        given.map(|(_, address)| *address)
    }

    /// Until this pass has assigned a symbol, it has the definition that an object gave it.
    fn definition_of(&self, id: SymbolId) -> Definition {
        match self.link.symbols[id].definition {
            Definition::Script if !self.assigned.contains(&id) => self.link.assigned[&id].overridden,
            definition => definition,
        }
    }

    fn symbol(&mut self, name: Bytes) -> Value {
        let found = self.link.symbols.find(name).and_then(|id| {
            let definition =
                [self.definition_of(id), self.link.symbols[id].definition].into_iter().find(|found| found.is_own())?;
            let location = self.layout.locate_definition(self.link, id, definition)?;
            Some(Location { address: self.set_mode_aside(id, definition, location.address), ..location })
        });
        match found {
            Some(Location { output: None, address }) if self.inside.is_some() => plain(address),
            Some(location) => location.into(),
            None => self.fail(format!("undefined symbol `{}' referenced in expression", text(name))),
        }
    }

    /// Notes that a symbol is read, and returns its `address` as an expression sees it.
    fn set_mode_aside(&mut self, id: SymbolId, definition: Definition, address: u64) -> u64 {
        let link = &*self.link;
        let entry = definition.in_object().map(|(object, index)| link.objects[object].symbol(index));
        let is_function = entry.map_or(link.symbols[id].kind, |entry| entry.kind) == STT_FUNC;
        let mode = is_function.then_some(address & link.port.extras.mode_bit);
        self.modes_read.push(mode);
        let added = if definition == Definition::Script { self.layout.added_modes.get(&id).copied() } else { mode };
        address & !added.unwrap_or(0)
    }

    fn query(&mut self, function: Function, name: Bytes) -> Value {
        if function == Function::Defined {
            return plain(self.link.symbols.find(name).is_some_and(|id| self.definition_of(id).is_own()).into());
        } else if matches!(function, Function::Origin | Function::Length) {
            let Some(region) = self.region_named(name).map(|index| self.layout.regions[index]) else { return plain(0) };
            return if function == Function::Origin { absolute(region.origin) } else { plain(region.length) };
        }
        let Some(id) = self.layout.output_named(name) else {
            return match function {
                Function::Size | Function::Alignment => plain(0),
                _ => self.fail(format!("undefined section `{}' referenced in expression", text(name))),
            };
        };
        let output = &self.layout.outputs[id];
        match function {
            Function::Address => Value { number: output.header.address, base: Base::Section(id) },
            Function::LoadAddress => absolute(output.load_address),
            Function::Size => plain(output.header.size),
            _ => plain(output.header.alignment),
        }
    }

    fn unary(&mut self, operator: UnaryOperator, operand: Value) -> Value {
        let Value { number, base } = operand;
        match operator {
            UnaryOperator::Negate => Value { number: number.wrapping_neg(), base },
            UnaryOperator::Complement => Value { number: !number, base },
            UnaryOperator::Not => plain((number == 0).into()),
            UnaryOperator::Absolute => absolute(number),
            UnaryOperator::Log2Ceiling => plain((u64::BITS - number.saturating_sub(1).leading_zeros()).into()),
            UnaryOperator::DataSegmentStart => {
                // The same place in the next page, so that the file needs no padding.
                let start = align(self.dot.address, number).wrapping_add(self.dot.address & number.wrapping_sub(1));
                (self.layout.relro.start, self.data_alignment) = (start, 1);
                absolute(start.wrapping_add(self.layout.relro.shift))
            }
        }
    }

    fn end_relro(&mut self, offset: u64, address: u64) -> Value {
        if self.link.options.no_relro || self.link.options.unpaged {
            return absolute(address);
        }
        let (page, relro) = (self.link.page_size(), &mut self.layout.relro);
        let unshifted_end = address.wrapping_add(offset).wrapping_sub(relro.shift);
        relro.shift = unshifted_end.wrapping_neg() & (page - 1) & !(self.data_alignment - 1);
        relro.end = align(address.wrapping_add(offset), page);
        absolute(relro.end.wrapping_sub(offset))
    }

    fn binary(&mut self, operator: BinaryOperator, left: Value, right: Value) -> Value {
        use BinaryOperator::*;
        let (first, second) = (left.number, right.number);
        let truth = |condition: bool| plain(condition.into());
        let number = match operator {
            Divide | Remainder if second == 0 => return self.fail("division by zero in expression".into()),
            Subtract
                if left.base != Base::Number
                    && right.base != Base::Number
                    && left.base.max(right.base) != Base::Absolute =>
            {
                return if left.base == right.base {
                    plain(first.wrapping_sub(second))
                } else {
                    absolute(first.wrapping_sub(second))
                };
            }
            Multiply => first.wrapping_mul(second),
            Divide => (first as i64).wrapping_div(second as i64) as u64,
            Remainder => (first as i64).wrapping_rem(second as i64) as u64,
            Add => first.wrapping_add(second),
            Subtract => first.wrapping_sub(second),
            ShiftLeft => first.wrapping_shl(second as u32),
            ShiftRight => first.wrapping_shr(second as u32),
            And => first & second,
            Xor => first ^ second,
            Or => first | second,
            Align => align(first, second),
            Maximum => first.max(second),
            Minimum => first.min(second),
            Less => return truth(first < second),
            Greater => return truth(first > second),
            LessOrEqual => return truth(first <= second),
            GreaterOrEqual => return truth(first >= second),
            Equal => return truth(first == second),
            NotEqual => return truth(first != second),
            LogicalAnd => return truth(first != 0 && second != 0),
            LogicalOr => return truth(first != 0 || second != 0),
            RelroEnd => return self.end_relro(first, second),
        };
        Value { number, base: left.base.max(right.base) }
    }
}
