//! Operands as text. They are read into a flat list, brackets and all, and the table is left to judge them. It is
//! consulted here only about names, since `a0` and `lsl` may be symbols too.

use crate::parse::cursor::{Cursor, is_in_name, show};
use crate::parse::{Parser, lowered};
use base::{Result, bail, error};
use isa::Value;
use isa::risc::{Brackets, Family, Instruction, Kind, MOST_OPERANDS, NEGATIVE_ZERO, Operand, Register, Word};
use smallvec::SmallVec;

/// What one piece of text between commas can come to.
type Pieces = SmallVec<[Operand; 4]>;

fn operand_of(register: Register) -> Operand {
    Operand::new(register.kind, register.number.into())
}

impl Parser<'_> {
    pub(crate) fn risc_operands(
        &mut self,
        family: Family,
        mut instruction: Instruction,
        cursor: &mut Cursor,
    ) -> Result<Instruction> {
        while !cursor.is_at_end() {
            let pieces = self.risc_operand(family, &instruction, cursor)?;
            if instruction.operands().len() + pieces.len() > MOST_OPERANDS {
                bail!("too many operands");
            }
            instruction = instruction.with(&pieces[..]);
            let last = pieces[pieces.len() - 1];
            let goes_on = matches!(last.kind, Kind::Open | Kind::Minus | Kind::Equals) || last.is_shift();
            if cursor.eat(b',') {
                if cursor.is_at_end() {
                    return Err(cursor.expected("an operand"));
                }
            } else if !goes_on && !matches!(cursor.peek(), b']' | b'!' | b'^' | b'(' | b':' | b'\n') {
                cursor.expect_end()?;
            }
        }
        Ok(instruction)
    }

    fn risc_operand(&mut self, family: Family, before: &Instruction, cursor: &mut Cursor) -> Result<Pieces> {
        let punctuation = match cursor.peek() {
            b'[' if family != Family::Riscv => Kind::Open,
            b']' if family != Family::Riscv => Kind::Close,
            b'!' if !before.operands().is_empty() && family != Family::Riscv => Kind::WriteBack,
            b'^' => Kind::Caret,
            b'=' => Kind::Equals,
            b'{' => return self.register_list(family, cursor),
            _ => match self.named_operand(family, before, cursor)? {
                Some(pieces) => return Ok(pieces),
                None => {
                    return self.numeric_operand(family, before, cursor).map(|operand| Pieces::from_elem(operand, 1));
                }
            },
        };
        cursor.take(1);
        Ok(Pieces::from_elem(Operand::new(punctuation, 0), 1))
    }

    /// A register, with whatever clings to it, or a keyword.
    fn named_operand(&mut self, family: Family, before: &Instruction, cursor: &mut Cursor) -> Result<Option<Pieces>> {
        let mut ahead = *cursor;
        let in_parentheses = family == Family::Riscv && ahead.eat(b'(');
        let is_negated = family == Family::Arm && !ahead.eat(b'+') && ahead.eat(b'-');
        let (word, mut pieces) = (ahead.word(), Pieces::new());
        let is_literal = before.operands().last().is_some_and(|last| last.kind == Kind::Equals);
        if word.first().is_none_or(u8::is_ascii_digit) || is_literal || before.operands().len() == MOST_OPERANDS {
            return Ok(None);
        }
        let register = self.register_named(family, word);
        if !in_parentheses && wants_symbol(family, before, register, ahead.is_at_end()) {
            return Ok(None);
        }
        match register.filter(|_| !b"+-*/@(".contains(&ahead.peek())) {
            Some(register) if in_parentheses && ahead.eat(b')') => {
                pieces.extend_from_slice(before.replacing(Brackets(register)).operands());
            }
            _ if in_parentheses => return Ok(None),
            Some(register) => {
                pieces.extend(is_negated.then_some(Operand::new(Kind::Minus, 0)));
                let lane = self.lane(&mut ahead)?;
                pieces.push(operand_of(if lane.is_some() { element_of(register) } else { register }));
                pieces.extend(lane);
            }
            None if is_negated => return Ok(None),
            None => match keyword(word).filter(|_| family.table().may_continue(before, Kind::Word)) {
                Some(keyword) => pieces.push(keyword),
                None => return Ok(None),
            },
        }
        *cursor = ahead;
        Ok(Some(pieces))
    }

    fn lane(&mut self, cursor: &mut Cursor) -> Result<Option<Operand>> {
        if !cursor.eat(b'[') {
            return Ok(None);
        } else if cursor.eat(b']') {
            return Ok(Some(Operand::new(Kind::Lanes, 0)));
        }
        cursor.eat(b'#');
        let number = self.constant(cursor)?;
        cursor.expect(b']').map(|()| Some(Operand::new(Kind::Lane, number)))
    }

    fn numeric_operand(&mut self, family: Family, before: &Instruction, cursor: &mut Cursor) -> Result<Operand> {
        let is_in_address = family == Family::Arm && before.operands().iter().any(|operand| operand.kind == Kind::Open);
        if is_in_address && cursor.eat(b':') {
            return Ok(Operand::new(Kind::Alignment, self.constant(cursor)?));
        }
        _ = cursor.eat(b'#') || family == Family::Arm && cursor.eat(b'$');
        if let Some(number) = cursor.attempt(float).filter(|_| family != Family::Riscv) {
            return Ok(Operand::new(Kind::Float, number.to_bits() as i64));
        } else if is_in_address
            && cursor
                .attempt(|cursor| {
                    (cursor.eat(b'-') && cursor.word() == b"0" && matches!(cursor.peek(), b']' | b'\n')).then_some(())
                })
                .is_some()
        {
            return Ok(Operand::new(Kind::Immediate, NEGATIVE_ZERO));
        }
        let mut value = self.modified_expression(family, cursor)?;
        // Except on AArch64, a number as a target is an address, which the linker must turn into a distance.
        if value.symbol.is_none() && family != Family::Aarch64 && cursor.is_at_end() && takes_target(family, before) {
            value = Value::symbol(self.out.symbol_for(value));
        }
        Ok(before.replacing(value).operands()[0])
    }

    /// `:lo12:expression` or `%lo(expression)`, or just an expression.
    pub(crate) fn modified_expression(&mut self, family: Family, cursor: &mut Cursor) -> Result<Value> {
        if !cursor.eat(if family == Family::Riscv { b'%' } else { b':' }) {
            return self.expression(cursor);
        }
        let name = cursor.word();
        let modifier = family.modifier_named(name).ok_or_else(|| error!("unknown relocation `{}'", show(name)))?;
        if family != Family::Riscv {
            cursor.expect(b':')?;
        }
        let value = self.expression(cursor)?;
        Ok(match value.as_number().filter(|_| crate::aarch64::group(modifier).is_none()) {
            Some(number) => Value::number(self.out.machine.apply_modifier(modifier, number)?),
            None => Value { modifier, ..value },
        })
    }

    /// list: '{' (register lane? ('-' register lane?)?)* '}' lane?, with commas between the items
    fn register_list(&mut self, family: Family, cursor: &mut Cursor) -> Result<Pieces> {
        cursor.take(1);
        // A coprocessor's option is in braces too.
        if cursor.peek().is_ascii_digit() {
            let option = Operand::new(Kind::Option, self.constant(cursor)?);
            return cursor.expect(b'}').map(|()| Pieces::from_elem(option, 1));
        }
        let (mut members, mut lane) = (SmallVec::<[Register; 16]>::new(), None);
        loop {
            let first = self.list_member(family, cursor, &mut lane)?;
            let last = if cursor.eat(b'-') { self.list_member(family, cursor, &mut lane)? } else { first };
            if first.kind != last.kind || last.number < first.number || members.len() > 32 {
                bail!("bad range in a list of registers");
            }
            members.extend((first.number..=last.number).map(|number| Register { number, ..first }));
            if !cursor.eat(b',') {
                break;
            }
        }
        cursor.expect(b'}')?;
        let lane = if family == Family::Aarch64 { self.lane(cursor)? } else { lane };
        list_operands(family, &members, lane)
            .ok_or_else(|| error!("the registers of a list must be alike and evenly spaced"))
    }

    fn list_member(&mut self, family: Family, cursor: &mut Cursor, lane: &mut Option<Operand>) -> Result<Register> {
        let register = self.risc_register(family, cursor).ok_or_else(|| cursor.expected("a register"))?;
        let own = self.lane(cursor)?;
        if lane.is_some() && own != *lane {
            bail!("the registers of a list must have the same lane");
        }
        *lane = own;
        Ok(register)
    }
}

fn list_operands(family: Family, members: &[Register], lane: Option<Operand>) -> Option<Pieces> {
    let first = members[0];
    if members.iter().any(|member| member.kind != first.kind) {
        return None;
    } else if first.kind == Kind::R {
        let mask = members.iter().fold(0, |mask, member| mask | 1 << member.number);
        return Some(Pieces::from_elem(Operand::new(Kind::RegisterSet, mask), 1));
    }
    let steps_by = |step| members.windows(2).all(|pair| (pair[0].number + step) % 32 == pair[1].number);
    let kind = [(1, Kind::Run), (2, Kind::SpacedRun)].into_iter().find(|&(step, _)| steps_by(step))?.1;
    let (first, count) = match first.kind {
        // ARM's lists are of the halves.
        Kind::Q if family == Family::Arm && kind == Kind::Run => {
            (isa::arm::d(2 * first.number as u8), 2 * members.len())
        }
        _ if lane.is_some() => (element_of(first), members.len()),
        _ => (first, members.len()),
    };
    Some([operand_of(first), Operand::new(kind, count as i64)].into_iter().chain(lane).collect())
}

/// Before a lane, `v0.4s` is as good as `v0.s`.
fn element_of(register: Register) -> Register {
    let kind = match register.kind {
        Kind::V8b | Kind::V16b => Kind::Vb,
        Kind::V4h | Kind::V8h => Kind::Vh,
        Kind::V2s | Kind::V4s => Kind::Vs,
        Kind::V1d | Kind::V2d => Kind::Vd,
        other => other,
    };
    Register { kind, ..register }
}

fn keyword(word: &[u8]) -> Option<Operand> {
    match lowered(word, &mut [0; 24]) {
        b"asl" => Word::named(b"lsl"),
        name => Word::named(name),
    }
}

/// Whether a last operand here is the target of a jump or of a load.
fn takes_target(family: Family, before: &Instruction) -> bool {
    before.operands().len() < 4
        && (family.table().candidates(&before.with(0)))
            .any(|row| row.slots().last().is_some_and(|slot| slot.reference.is_relative()))
}

/// Whether the next name is a symbol's, even if it is also this register's.
fn wants_symbol(family: Family, before: &Instruction, register: Option<Register>, is_last: bool) -> bool {
    let takes_register =
        || register.is_some_and(|register| family.table().candidates(&before.with(register)).next().is_some());
    family == Family::Riscv && crate::riscv::wants_symbol(before, is_last)
        || is_last && takes_target(family, before) && !takes_register()
}

/// A number with a point or an exponent.
fn float(cursor: &mut Cursor) -> Option<f64> {
    let text = cursor.take_while(|byte| is_in_name(byte) || matches!(byte, b'+' | b'-'));
    let starts_with_digit = matches!(text, [b'0'..=b'9', ..] | [b'+' | b'-', b'0'..=b'9', ..]);
    let is_float = starts_with_digit && text.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E'));
    is_float.then(|| str::from_utf8(text).ok()?.parse().ok())?
}
