//! Operands in AT&T syntax.
//!
//! ```text
//! %register    $immediate    *indirect    %segment:displacement(%base, %index, scale)
//! ```

use super::operands::{Draft, Written};
use crate::parse::Parser;
use crate::parse::cursor::Cursor;
use base::Result;
use isa::x86::{Memory, RegisterClass};

impl Parser<'_> {
    #[inline]
    pub(super) fn att_operand(&mut self, cursor: &mut Cursor, draft: &Draft) -> Result<Written> {
        if cursor.eat(b'$') {
            return self.expression(cursor).map(Written::Immediate);
        }
        let is_branch = draft.instruction.mnemonic.is_branch();
        let mut is_indirect = is_branch && cursor.eat(b'*');
        let mut memory = Memory::default();
        let register =
            if cursor.peek() == b'%' { Some(self.expect_register(cursor)?) } else { self.x86_register(cursor) };
        match register {
            Some(segment) if segment.class == RegisterClass::Segment && cursor.eat(b':') => {
                memory.segment = Some(segment);
                is_indirect |= is_branch && cursor.eat(b'*');
            }
            Some(register) => return Ok(Written::Register(register)),
            None => {}
        }
        if !self.starts_registers(*cursor) {
            memory.displacement = self.expression(cursor)?;
        }
        if cursor.eat(b'(') {
            self.att_registers(cursor, &mut memory)?;
        } else if is_branch && !is_indirect && memory.segment.is_none() {
            return Ok(Written::Target(memory.displacement));
        }
        Ok(Written::Memory(memory))
    }

    /// A parenthesis can open a displacement too.
    #[inline]
    fn starts_registers(&self, mut ahead: Cursor) -> bool {
        ahead.eat(b'(') && (matches!(ahead.peek(), b'%' | b',') || self.x86_register(&mut ahead).is_some())
    }

    #[inline]
    fn att_registers(&mut self, cursor: &mut Cursor, memory: &mut Memory) -> Result<()> {
        if cursor.peek() != b',' {
            memory.base = Some(self.expect_register(cursor)?);
        }
        // `address(,1)` has a scale and no index.
        if cursor.eat(b',') && !cursor.eat(b'1') {
            memory.index = Some(self.expect_register(cursor)?);
            memory.scale = if cursor.eat(b',') && cursor.peek() != b')' { self.number(cursor)? } else { 1 };
        }
        cursor.expect(b')')
    }
}
