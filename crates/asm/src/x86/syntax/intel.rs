//! Operands in Intel syntax, where an address is a sum in any order: `DWORD PTR fs:table[rbx + 4*rcx] + 8`.

use super::operands::{Draft, Written};
use crate::object::{Definition, MOST_STEPS, ObjectWriter, Operator};
use crate::parse::cursor::Cursor;
use crate::parse::{Parser, Precedence};
use base::{Result, bail, error};
use isa::Value;
use isa::x86::{Memory, Register, RegisterClass};

/// `fword` is a far pointer.
const SIZES: [(&str, u8); 12] = [
    ("byte", 1),
    ("word", 2),
    ("dword", 4),
    ("fword", 6),
    ("qword", 8),
    ("mmword", 8),
    ("tbyte", 10),
    ("xword", 10),
    ("oword", 16),
    ("xmmword", 16),
    ("ymmword", 32),
    ("zmmword", 64),
];

/// In an expression, the name of a size is that many bytes.
pub fn size_named(word: &[u8]) -> Option<u8> {
    SIZES.iter().find(|(name, _)| name.as_bytes().eq_ignore_ascii_case(word)).map(|&(_, size)| size)
}

/// What the terms of an operand have added up to.
#[derive(Default)]
struct Sum<'s> {
    memory: Memory,
    /// What follows `PTR`.
    sized: Option<Cursor<'s>>,
    has_brackets: bool,
    is_flat: bool,
    is_offset: bool,
    is_broadcast: bool,
}

impl Sum<'_> {
    fn add_register(&mut self, register: Register, scale: Option<u8>) -> Result<()> {
        let memory = &mut self.memory;
        let is_vector = register.size() == 0;
        match (memory.base, memory.index) {
            (None, _) if scale.is_none() && !is_vector => memory.base = Some(register),
            // The stack pointer cannot be an index, but an unscaled one can change places with the base.
            (Some(base), None) if scale.is_none() && !is_vector && register.number == 4 => {
                (memory.base, memory.index, memory.scale) = (Some(register), Some(base), 1);
            }
            (_, None) => (memory.index, memory.scale) = (Some(register), scale.unwrap_or(1)),
            _ => bail!("too many registers in an address"),
        }
        Ok(())
    }
}

/// Whether an operand with no brackets is in memory is settled as it is read. As in GNU as, a symbol that is not yet
/// known to be a number, with or without an offset, means what is stored there; a difference or a product of symbols
/// is an immediate.
impl ObjectWriter {
    fn is_address(&self, value: Value) -> bool {
        value.symbol.is_some() && (self.as_expression(value).is_none() || self.has_inner_address(value))
    }

    /// A symbol with an offset is an address even as an operand, as in `(later + 1) * 2`, unless it is only added to
    /// or subtracted from another symbol. So is an alias of an undefined symbol.
    fn has_inner_address(&self, value: Value) -> bool {
        let mut pending = Vec::from_iter(self.as_expression(value));
        for _ in 0..MOST_STEPS {
            let Some((operator, left, right)) = pending.pop().map(|(expression, _)| self.parts_of(expression)) else {
                break;
            };
            let is_symbol = |side: Value| side.symbol.is_some() && self.as_expression(side).is_none();
            let merges_offsets =
                matches!(operator, Operator::Add | Operator::Subtract) && is_symbol(left) && is_symbol(right);
            for side in [left, right] {
                let mut targets = self.symbols.aliases(side).skip(1).map(|(target, _)| self.symbols.definition(target));
                if is_symbol(side) && side.addend != 0 && !merges_offsets
                    || targets.any(|target| target == Definition::Undefined)
                {
                    return true;
                }
                pending.extend(self.as_expression(side));
            }
        }
        false
    }
}

impl Parser<'_> {
    pub(super) fn intel_operand(&mut self, cursor: &mut Cursor, draft: &mut Draft) -> Result<Written> {
        if let Some(register) = cursor.attempt(|cursor| self.x86_register(cursor).filter(|_| cursor.peek() != b':')) {
            return Ok(Written::Register(register));
        }
        let mut sum = Sum::default();
        self.intel_sum(cursor, &mut sum)?;
        if sum.is_broadcast {
            draft.instruction.extras.broadcast = Some(0);
        }
        // A far jump's `segment:offset`.
        if draft.instruction.mnemonic.is_branch() && cursor.eat(b':') {
            draft.push(Written::Immediate(self.expression(cursor)?))?;
            return Ok(Written::Immediate(sum.memory.displacement));
        }
        let Sum { memory, sized, has_brackets, is_flat, is_offset, .. } = sum;
        let has_registers = memory.base.is_some() || memory.index.is_some();
        Ok(match () {
            _ if has_registers && !has_brackets => bail!("invalid use of a register"),
            _ if has_registers || memory.segment.is_some() => Written::Memory(memory),
            _ if is_offset => Written::Immediate(memory.displacement),
            _ if has_brackets || is_flat => Written::Memory(memory),
            _ if draft.instruction.mnemonic.is_branch() && memory.size == 0 => Written::Target(memory.displacement),
            _ if draft.instruction.mnemonic.is_branch() => Written::Memory(memory),
            _ if self.means_memory(memory.displacement, sized) => Written::Memory(memory),
            _ => {
                draft.instruction.extras.size = memory.size;
                Written::Immediate(memory.displacement)
            }
        })
    }

    /// `PTR` binds tighter than any operator, so it is what comes straight after it that counts.
    fn means_memory(&mut self, value: Value, sized: Option<Cursor>) -> bool {
        match sized.and_then(|mut sized| self.expression_above(Precedence::Product, &mut sized).ok()) {
            Some(first) => self.out.is_address(first) || self.out.has_inner_address(value),
            None => self.out.is_address(value),
        }
    }

    /// Brackets only say that the operand is in memory, so they are counted and otherwise passed over.
    fn intel_sum<'s>(&mut self, cursor: &mut Cursor<'s>, sum: &mut Sum<'s>) -> Result<()> {
        let (mut operator, mut depth) = (Operator::Add, 0u32);
        loop {
            while self.intel_qualifier(cursor, sum) {}
            if operator == Operator::Add && cursor.eat(b'[') {
                (sum.has_brackets, depth) = (true, depth + 1);
                continue;
            }
            self.intel_term(cursor, operator, sum)?;
            while depth > 0 && cursor.eat(b']') {
                depth -= 1;
            }
            operator = match cursor.peek() {
                b'[' => Operator::Add,
                _ if cursor.eat(b'+') => Operator::Add,
                _ if cursor.eat(b'-') => Operator::Subtract,
                _ if depth > 0 => return Err(cursor.expected("`]'")),
                _ => return Ok(()),
            };
        }
    }

    /// Takes a size, a segment or `OFFSET`, if one is here.
    fn intel_qualifier<'s>(&self, cursor: &mut Cursor<'s>, sum: &mut Sum<'s>) -> bool {
        let qualifier = cursor.attempt(|cursor| {
            if let Some(register) = self.x86_register(cursor) {
                return (register.class == RegisterClass::Segment && cursor.eat(b':'))
                    .then(|| sum.memory.segment = (!sum.is_offset).then_some(register).or(sum.memory.segment));
            }
            let word = cursor.word();
            let is = |keyword: &str| keyword.as_bytes().eq_ignore_ascii_case(word);
            // `near` and `short` describe a target, which takes whatever size it needs.
            if let Some(size) = size_named(word).or(is("far").then_some(6)).or(is("near").then_some(0)) {
                sum.is_broadcast |= cursor.eat_word("bcst");
                return (sum.is_broadcast || cursor.eat_word("ptr"))
                    .then(|| (sum.memory.size, sum.sized) = (size, Some(*cursor)));
            }
            let is_flat = is("flat") && cursor.eat(b':');
            sum.is_flat |= is_flat;
            sum.is_offset |= is("offset");
            (is("offset") || is("short") || is_flat).then_some(())
        });
        qualifier.is_some()
    }

    /// Whether a parenthesis opens here that holds more than an expression can: a register, a bracket or a qualifier.
    fn starts_inner_sum(&self, mut ahead: Cursor) -> bool {
        let mut depth = u32::from(ahead.eat(b'('));
        while depth > 0 && !ahead.is_at_end() {
            if ahead.peek() == b'[' || self.intel_qualifier(&mut ahead, &mut Sum::default()) {
                return true;
            } else if ahead.eat(b'(') {
                depth += 1;
            } else if ahead.eat(b')') {
                depth -= 1;
            } else if self.x86_register(&mut ahead).is_some() {
                return true;
            } else if ahead.word().is_empty() {
                ahead.take(1);
            }
        }
        false
    }

    /// term: register ('*' factor)? | '(' sum ')' | factor '*' register | expression
    fn intel_term<'s>(&mut self, cursor: &mut Cursor<'s>, operator: Operator, sum: &mut Sum<'s>) -> Result<()> {
        let (register, scale) = match self.x86_register(cursor) {
            Some(register) => {
                (register, cursor.eat(b'*').then(|| self.expression_above(Precedence::Sum, cursor)).transpose()?)
            }
            None if operator == Operator::Add && self.starts_inner_sum(*cursor) => {
                cursor.expect(b'(')?;
                self.nested(|parser| parser.intel_sum(cursor, sum))?;
                return cursor.expect(b')');
            }
            None => {
                let value = self.expression_above(Precedence::Sum, cursor)?;
                if !cursor.eat(b'*') {
                    sum.memory.displacement = self.out.combine(operator, sum.memory.displacement, value)?;
                    return Ok(());
                }
                (self.expect_register(cursor)?, Some(value))
            }
        };
        if operator != Operator::Add {
            bail!("a register cannot be subtracted");
        }
        let scale = scale.map(|scale| {
            scale
                .as_number()
                .and_then(|scale| u8::try_from(scale).ok())
                .ok_or_else(|| error!("the scale must be 1, 2, 4 or 8"))
        });
        sum.add_register(register, scale.transpose()?)
    }
}
