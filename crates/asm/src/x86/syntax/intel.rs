//! Operands in Intel syntax, where an address is a sum in any order: `DWORD PTR fs:table[rbx + 4*rcx] + 8`.

use super::operands::{Draft, Written};
use crate::object::{Definition, Operator};
use crate::parse::cursor::Cursor;
use crate::parse::{Parser, Precedence};
use base::{Result, bail, error};
use isa::x86::{Memory, Register, RegisterClass};

/// `fword` is a far pointer. `near` and `short` describe a target, which takes whatever size it needs.
const SIZES: [(&str, u8); 14] = [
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
    ("far", 6),
    ("near", 0),
];

/// What the terms of an operand have added up to.
#[derive(Default)]
struct Sum {
    memory: Memory,
    has_brackets: bool,
    is_offset: bool,
    is_broadcast: bool,
}

impl Sum {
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
        let Sum { memory, has_brackets, is_offset, .. } = sum;
        let has_registers = memory.base.is_some() || memory.index.is_some();
        // A label by itself means what is stored there, but a difference of labels is a number.
        let is_address = memory
            .displacement
            .symbol
            .is_some_and(|symbol| !matches!(self.out.symbols.definition(symbol), Definition::Expression(_)));
        Ok(match () {
            _ if has_registers && (is_offset || !has_brackets) => bail!("invalid use of a register"),
            _ if is_offset => Written::Immediate(memory.displacement),
            _ if has_brackets || memory.segment.is_some() => Written::Memory(memory),
            _ if draft.instruction.mnemonic.is_branch() && memory.size == 0 => Written::Target(memory.displacement),
            _ if is_address => Written::Memory(memory),
            _ => {
                draft.instruction.extras.size = memory.size;
                Written::Immediate(memory.displacement)
            }
        })
    }

    /// Brackets only say that the operand is in memory, so they are counted and otherwise passed over.
    fn intel_sum(&mut self, cursor: &mut Cursor, sum: &mut Sum) -> Result<()> {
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
    fn intel_qualifier(&self, cursor: &mut Cursor, sum: &mut Sum) -> bool {
        let qualifier = cursor.attempt(|cursor| {
            if let Some(register) = self.x86_register(cursor) {
                return (register.class == RegisterClass::Segment && cursor.eat(b':'))
                    .then(|| sum.memory.segment = Some(register));
            }
            let word = cursor.word();
            let is = |keyword: &str| keyword.as_bytes().eq_ignore_ascii_case(word);
            if let Some(&(_, size)) = SIZES.iter().find(|(name, _)| is(name)) {
                sum.is_broadcast |= cursor.eat_word("bcst");
                return (sum.is_broadcast || cursor.eat_word("ptr")).then(|| sum.memory.size = size);
            }
            sum.is_offset |= is("offset");
            (is("offset") || is("short") || is("flat") && cursor.eat(b':')).then_some(())
        });
        qualifier.is_some()
    }

    /// term: register ('*' factor)? | factor '*' register | expression
    fn intel_term(&mut self, cursor: &mut Cursor, operator: Operator, sum: &mut Sum) -> Result<()> {
        let (register, scale) = match self.x86_register(cursor) {
            Some(register) => {
                (register, cursor.eat(b'*').then(|| self.expression_above(Precedence::Sum, cursor)).transpose()?)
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
