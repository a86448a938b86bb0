//! `asm` statements: places for their operands, and their text. An operand in memory always has its address in a
//! register, which suits every constraint for memory that these machines have.

use super::LoadStore;
use super::extension::{extended_number, is_signed_by_nature};
use super::operation::Operation;
use crate::assembly::{self, IMPOSSIBLE, Outcome, Pool, Template, tied_to};
use crate::emit::Emitter;
use crate::register::{Class, Register, Registers};
use crate::select::Selector;
use base::{Id, Result};
use ir::{Assembly, AssemblyId, AssemblyOperand, Op, Type, Value};

pub struct Statement {
    pub id: AssemblyId,
    operands: Vec<Bound>,
    /// Gets the number of the label that was jumped to, if there are labels.
    outcome: Option<Register>,
    /// Holds, outside the statement, a variable that asks for the scratch register, which any spill may change.
    stand_in: Option<Register>,
}

/// Where an operand is.
#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Register(Register),
    Fixed(Value),
}

/// An operand that is to be written into a template.
pub enum Spelt {
    Register(Register, Type),
    /// At the address in the register.
    Memory(Register),
    Number(i64),
}

fn general<M: LoadStore>() -> Registers {
    M::registers(Class::Integer) & !Registers::of(&[M::FRAME_POINTER])
}

/// Whether a register variable of this type can be in the register, or in it and the next.
fn can_hold<M: LoadStore>(register: Register, ty: Type) -> bool {
    match M::registers(Class::Float).contains(register) {
        true => ty.size() <= M::WIDEST.size(),
        false if is_pair::<M>(register, ty) => M::registers(Class::Integer).contains(Register(register.0 + 1)),
        false => ty.size() <= M::WORD.size(),
    }
}

fn allowed_registers<M: LoadStore>(operand: &AssemblyOperand) -> Registers {
    if let Some(name) = assembly::named_by(operand) {
        return Registers::of(M::register_named(name).filter(|&named| can_hold::<M>(named, operand.ty)).as_slice());
    } else if operand.in_memory || operand.letters.is_empty() || operand.letters.starts_with("@cc") {
        return general::<M>();
    }
    let fits_word = operand.ty.size() <= M::WORD.size();
    let of = |letter| match letter {
        _ if operand.ty.size() > M::WIDEST.size() => Registers::EMPTY,
        'r' | 'p' | 'g' | 'X' if fits_word => general::<M>(),
        'r' | 'g' | 'X' if !M::PAIRS.is_empty() => M::PAIRS,
        'g' | 'X' => M::registers(Class::of(operand.ty)),
        _ => M::allowed_by(letter),
    };
    let all = operand.letters.chars().map(of).fold(Registers::EMPTY, |all, one| all | one);
    Some(all & M::registers(Class::of(operand.ty))).filter(|own| !own.is_empty()).unwrap_or(all)
}

fn accepts_constant<M: LoadStore>(operand: &AssemblyOperand, op: Op) -> bool {
    let accepts = |letter| match (letter, op) {
        ('i' | 's' | 'S' | 'X', Op::Address { .. }) | ('i' | 'n' | 'g' | 'X', Op::Constant(_)) => true,
        (_, Op::Constant(number)) => M::accepts(letter, number),
        _ => false,
    };
    !operand.is_written
        && !operand.in_memory
        && assembly::named_by(operand).is_none()
        && operand.letters.chars().any(accepts)
}

/// An operand may be in a register of the other class: a float's bits as an integer, say.
fn is_crossed<M: LoadStore>(register: Register, ty: Type) -> bool {
    M::registers(Class::Float).contains(register) == ty.is_integer()
}

/// Whether the operand takes the next register too.
fn is_pair<M: LoadStore>(register: Register, ty: Type) -> bool {
    !M::PAIRS.is_empty() && ty.size() > M::WORD.size() && general::<M>().contains(register)
}

/// The quick allocator works in these alone, so they are the last to be filled and the first to be emptied.
fn is_volatile<M: LoadStore>(register: Register) -> bool {
    !M::PRESERVED.contains(register) && !M::registers(Class::Float).contains(register)
}

/// Moves the operands that are in the scratch register to another, if there are any. Even an input changes the scratch
/// register, which may hold the return address.
fn stand_in_for_scratch<M: LoadStore>(operands: &mut [Bound], pool: &mut Pool) -> Outcome<Option<Register>> {
    let scratch = Bound::Register(M::SCRATCH);
    if !operands.contains(&scratch) {
        return Ok(None);
    }
    let stand_in = pool.take(general::<M>(), true, true)?;
    operands.iter_mut().filter(|bound| **bound == scratch).for_each(|bound| *bound = Bound::Register(stand_in));
    pool.after.insert(M::SCRATCH);
    Ok(Some(stand_in))
}

impl<M: LoadStore> Selector<'_, M> {
    pub(super) fn select_assembly(&mut self, id: AssemblyId, values: &[Value]) -> Outcome<()> {
        let assembly = &self.function.assemblies[id];
        let mut pool = Pool::new::<M>(self.function, assembly, M::clobbered_by, M::IDLE_CLOBBERS)?;
        let mut operands = self.bind_operands(assembly, values, &mut pool)?;
        let stand_in = stand_in_for_scratch::<M>(&mut operands, &mut pool)?;
        let outcome = (assembly.labels > 0).then(|| pool.take(general::<M>(), true, true)).transpose()?;
        let reads = self.load_inputs(assembly, values, &operands);
        self.push(Operation::Assembly(self.code.extra.statements.len() as u32).alone());
        self.statement_uses(id, reads, &pool);
        self.take_outputs(&operands, outcome);
        self.code.extra.statements.push(Statement { id, operands, outcome, stand_in });
        Ok(())
    }

    fn bind_operands(&self, assembly: &Assembly, values: &[Value], pool: &mut Pool) -> Outcome<Vec<Bound>> {
        let mut bound: Vec<Bound> = values.iter().copied().map(Bound::Fixed).collect();
        for index in assembly::serving_order(assembly, |operand| allowed_registers::<M>(operand).0.count_ones()) {
            let operand = &assembly.operands[index];
            if let Some(output) = tied_to(operand) {
                bound[index] = *bound.get(output).ok_or(IMPOSSIBLE)?;
            } else if !accepts_constant::<M>(operand, assembly::fixed_op(self.function, values[index])) {
                let reads = operand.in_memory || assembly::is_needed_early(assembly, index);
                let writes = operand.in_memory || operand.is_written;
                let allowed = allowed_registers::<M>(operand);
                let is_pair = allowed.first().is_some_and(|first| is_pair::<M>(first, operand.ty));
                bound[index] = Bound::Register(if is_pair {
                    pool.take_pair(allowed, reads, writes)
                } else {
                    pool.take(allowed, reads, writes)
                }?);
            }
        }
        Ok(bound)
    }

    fn load_inputs(&mut self, assembly: &Assembly, values: &[Value], bound: &[Bound]) -> Registers {
        let input = |(operand, (&bound, &value)): (&AssemblyOperand, _)| match bound {
            Bound::Register(register) if operand.is_read || operand.in_memory => Some((register, value)),
            _ => None,
        };
        let mut moves: Vec<(Register, Value)> =
            assembly.operands.iter().zip(bound.iter().zip(values)).filter_map(input).collect();
        moves.sort_by_key(|&(register, _)| is_volatile::<M>(register));
        let mut reads = Registers::EMPTY;
        for (register, value) in moves {
            let ty = self.ty(value);
            if is_pair::<M>(register, ty) {
                let (source, second) = (self.register(value), Register(register.0 + 1));
                M::split(self, [register, second], source);
                reads.insert(second);
            } else if is_crossed::<M>(register, ty) {
                let source = self.register(value);
                let other = if ty.is_integer() { Type::vector(ty.size()) } else { Type::integer(ty.size()) };
                self.push(Operation::Cross(other).writing(register, &[source]));
            } else if ty < Type::I32 || is_signed_by_nature::<M>(ty) {
                self.extend_into(register, value, is_signed_by_nature::<M>(ty));
            } else {
                self.copy_value(register, value);
            }
            reads.insert(register);
        }
        reads
    }

    fn take_outputs(&mut self, bound: &[Bound], outcome: Option<Register>) {
        let register = |number: u8| match bound.get(usize::from(number)) {
            Some(&Bound::Register(register)) => Some(register),
            _ => outcome,
        };
        self.results.sort_by_key(|&(number, _)| register(number).is_some_and(is_volatile::<M>));
        while let Some((number, value)) = self.results.pop() {
            let (Some(register), ty) = (register(number).filter(|_| self.is_wanted(value)), self.ty(value)) else {
                continue;
            };
            let result = self.result(value);
            match () {
                () if is_pair::<M>(register, ty) => M::join(self, result, [register, Register(register.0 + 1)]),
                () if is_crossed::<M>(register, ty) => self.push(Operation::Cross(ty).writing(result, &[register])),
                () if is_signed_by_nature::<M>(ty) => M::extend(self, result, register, ty, true),
                () => self.copy(ty, result, register),
            }
        }
    }
}

impl<M: LoadStore> Emitter<'_, '_, M> {
    pub(super) fn assembly(&mut self, index: u32) -> Result<()> {
        let statement = &self.code.extra.statements[index as usize];
        let assembly = &self.function.assemblies[statement.id];
        let text = self.assembly_text(statement, assembly).map_err(|problem| assembly::error(assembly, problem))?;
        let inputs = || {
            assembly
                .operands
                .iter()
                .zip(&statement.operands)
                .filter(|(operand, _)| operand.is_read || operand.in_memory)
        };
        let input =
            statement.stand_in.filter(|&register| inputs().any(|(_, &bound)| bound == Bound::Register(register)));
        input.into_iter().for_each(|register| M::copy(self, M::SCRATCH, register, M::WORD));
        self.unit.inline_assembly(&text, &assembly.origin);
        statement.stand_in.into_iter().for_each(|register| M::copy(self, register, M::SCRATCH, M::WORD));
        Ok(())
    }

    fn assembly_text(&mut self, statement: &Statement, assembly: &Assembly) -> Outcome<Vec<u8>> {
        let template = Template { assembly, unique: self.unit.stream.temporary().index(), has_choices: false };
        let inside = |bound| match bound {
            Bound::Register(register) if Some(register) == statement.stand_in => Bound::Register(M::SCRATCH),
            other => other,
        };
        let mut text = template.fill(|index, modifier| {
            self.spell(&assembly.operands[index], inside(statement.operands[index]), modifier)
        })?;
        for (operand, bound) in assembly.operands.iter().zip(&statement.operands) {
            if let (Some(condition), &Bound::Register(register)) = (operand.letters.strip_prefix("@cc"), bound) {
                text.extend(format!("\n\t{}", M::read_flag(condition, register).ok_or(IMPOSSIBLE)?).bytes());
            }
        }
        if let Some(outcome) = statement.outcome.and_then(|register| M::spell(Spelt::Register(register, M::WORD), None))
        {
            let [set, jump] = M::SET_AND_JUMP;
            text.extend(template.landings(|number, end| format!("{set} {outcome}, {number}\n\t{jump} {end}")).bytes());
        }
        Ok(text)
    }

    fn spell(&mut self, operand: &AssemblyOperand, bound: Bound, modifier: Option<u8>) -> Option<Vec<u8>> {
        let spelt = match bound {
            Bound::Register(register) if operand.in_memory || modifier == Some(b'a') => Spelt::Memory(register),
            Bound::Register(register) => Spelt::Register(register, operand.ty),
            Bound::Fixed(value) => match self.function.constant(value) {
                Some(number) if !matches!(modifier, Some(b'c' | b'n')) => {
                    Spelt::Number(extended_number(operand.ty, number, true))
                }
                _ => return Some(assembly::fixed_text(self.function, value, modifier, self.unit)),
            },
        };
        M::spell(spelt, modifier).map(String::into_bytes)
    }
}
