//! Scalar replacement. A slot whose address goes nowhere is cut into scalars, and each becomes an SSA
//! variable. Lowering puts every local in a slot, so this is the pass that makes all the others useful.

use super::slots::{self, Accesses, Piece, slot_and_offset};
use super::ssa::{self, Variable};
use crate::module::Module;
use base::IdVec;
use ir::{Access, Binary, Function, LineId, Op, Slot, Type, Unary, Value};

/// The pieces of each slot that is being promoted, and the variable that each becomes.
pub type Layouts = IdVec<Slot, Option<Vec<(Piece, Variable)>>>;

pub fn promote(function: &mut Function, module: &Module) -> bool {
    // After a `longjmp`, a register may hold any older value; only memory holds the last.
    if !super::has_slots(function) || function.traits.calls_returns_twice {
        return false;
    }
    let (word, mut accesses) = (module.options.word, Accesses::of(function));
    for pieces in accesses.0.iter_mut() {
        pieces.take_if(|pieces| slots::partition(pieces, word).is_none());
    }
    let is_free = |(slot, pieces): (Slot, &Option<_>)| pieces.is_some() && function.slots[slot].size > 0;
    let Some(graph) = accesses.0.enumerate().any(is_free).then(|| ssa::Graph::of(function)).flatten() else {
        return false;
    };
    // A copy between two slots that show no structure waits, in case another copy reveals some.
    if [false, false, true].map(|is_last| split_blocks(function, &mut accesses, word, is_last)).contains(&true) {
        accesses = Accesses::of(function);
        forbid_remaining_blocks(function, &mut accesses);
    }
    let mut variables: IdVec<Variable, Type> = IdVec::default();
    let number = |accesses: &Option<Vec<Piece>>| {
        Some(
            slots::partition(accesses.as_ref()?, word)?
                .into_iter()
                .map(|piece| (piece, variables.push(piece.ty)))
                .collect(),
        )
    };
    let layouts: Layouts = accesses.0.iter().map(number).collect();
    layouts.enumerate().filter(|(_, layout)| layout.is_some()).for_each(|(slot, _)| function.slots[slot].size = 0);
    if variables.is_empty() {
        return false;
    }
    let mut actions = IdVec::default();
    rewrite_each(function, |writer, value| writer.access_variables(value, &layouts, &mut actions));
    ssa::construct(function, graph, &variables, &actions, &layouts);
    true
}

fn forbid_remaining_blocks(function: &Function, accesses: &mut Accesses) {
    for op in function
        .instructions()
        .map(|value| function.op(value))
        .filter(|op| matches!(op, Op::Copy { .. } | Op::Clear { .. }))
    {
        op.each_operand(|address| {
            slot_and_offset(function, address, 0).into_iter().for_each(|(slot, _)| accesses.0[slot] = None)
        });
    }
}

/// Writes the instructions that replace one.
struct Writer<'a> {
    function: &'a mut Function,
    output: Vec<Value>,
    line: Option<LineId>,
}

/// Lets `rewrite` replace any instruction. It returns `None` to keep one.
fn rewrite_each(function: &mut Function, mut rewrite: impl FnMut(&mut Writer, Value) -> Option<()>) -> bool {
    let (mut writer, mut changed) = (Writer { function, output: Vec::new(), line: None }, false);
    for index in 0..writer.function.order.len() {
        let block = writer.function.order[index];
        let mut old = std::mem::take(&mut writer.function.blocks[block].instructions);
        for value in old.drain(..) {
            writer.line = writer.function.values[value].line;
            match rewrite(&mut writer, value) {
                Some(()) => changed = true,
                None => writer.output.push(value),
            }
        }
        writer.function.blocks[block].instructions = std::mem::replace(&mut writer.output, old);
    }
    changed
}

/// Turns the copies and clears of promotable slots into loads and stores.
fn split_blocks(function: &mut Function, accesses: &mut Accesses, word: Type, is_last_chance: bool) -> bool {
    rewrite_each(function, |writer, value| {
        let (to, from, size) = match writer.function.op(value) {
            Op::Copy { to, from, size, is_volatile: false } => (to, Some(from), size),
            Op::Clear { address, size, is_volatile: false } => (address, None, size),
            _ => return None,
        };
        let sides = [Some(to), from].map(|address| {
            slot_and_offset(writer.function, address?, 0).filter(|&(slot, _)| accesses.0[slot].is_some())
        });
        let sides = || sides.into_iter().flatten().map(|(slot, start)| (slot, start as u32));
        let inside = |(slot, start): (Slot, u32)| {
            let within = accesses.0[slot]
                .iter()
                .flatten()
                .filter(move |piece| piece.offset >= start && piece.end() <= start + size);
            within.map(move |piece| Piece { offset: piece.offset - start, ..*piece })
        };
        let known: Vec<Piece> = sides().flat_map(inside).collect();
        if sides().next().is_none() || known.is_empty() && !is_last_chance {
            return None;
        }
        let pieces = covering(known, size, word);
        for (slot, start) in sides() {
            let list = accesses.0[slot].get_or_insert_default();
            list.extend(pieces.iter().map(|piece| Piece { offset: piece.offset + start, ..*piece }));
            list.sort_unstable();
            list.dedup();
        }
        writer.move_pieces(to, from, &pieces);
        Some(())
    })
}

/// Pieces that cover all of `size` bytes, and follow the known ones where they can.
fn covering(mut known: Vec<Piece>, size: u32, word: Type) -> Vec<Piece> {
    known.sort_unstable();
    known.dedup();
    let (mut pieces, mut end) = (Vec::new(), 0);
    for piece in slots::partition(&known, word).unwrap_or_default() {
        slots::fill(end, piece.offset, word, &mut pieces);
        pieces.push(piece);
        end = piece.end();
    }
    slots::fill(end, size, word, &mut pieces);
    pieces
}

impl Writer<'_> {
    fn push(&mut self, ty: Type, op: Op) -> Value {
        *self.output.push_mut(self.function.add_instruction(ty, op, self.line))
    }

    fn move_pieces(&mut self, to: Value, from: Option<Value>, pieces: &[Piece]) {
        for &Piece { offset, ty } in pieces {
            let (offset, access) = (offset as i32, Access::ANY.unaligned_if(true));
            let value = match from {
                Some(address) => self.push(ty, Op::Load { address, offset, access }),
                None if ty >= Type::V128 => {
                    let zero = self.function.wide_constants.push([0; 2]);
                    self.function.add_value(ty, Op::WideConstant(zero))
                }
                None => self.function.add_constant(ty, 0),
            };
            self.push(Type::Void, Op::Store { address: to, offset, value, access });
        }
    }

    /// Replaces a load or store of a promoted slot with reads and writes of the variables that it overlaps.
    fn access_variables(&mut self, value: Value, layouts: &Layouts, actions: &mut ssa::Actions) -> Option<()> {
        let (address, offset, stored) = match self.function.op(value) {
            Op::Load { address, offset, .. } => (address, offset, None),
            Op::Store { address, offset, value, .. } => (address, offset, Some(value)),
            _ => return None,
        };
        let (slot, offset) = slot_and_offset(self.function, address, offset)?;
        let (layout, access) =
            (layouts[slot].as_ref()?, Piece { offset: offset as u32, ty: self.function.ty(stored.unwrap_or(value)) });
        let overlapped = &layout[layout.partition_point(|(piece, _)| piece.end() <= access.offset)
            ..layout.partition_point(|(piece, _)| piece.offset < access.end())];
        match (overlapped, stored) {
            (&[(piece, variable)], _) if piece == access => {
                *actions.entry(value) = Some(variable);
                return None;
            }
            (_, Some(stored)) => overlapped
                .iter()
                .for_each(|&(piece, variable)| self.write_part(stored, access, piece, variable, actions)),
            (_, None) => self.read_parts(value, access, overlapped, actions),
        }
        Some(())
    }

    fn read(&mut self, piece: Piece, variable: Variable, actions: &mut ssa::Actions) -> Value {
        let address = self.function.add_value(Type::I64, Op::Undefined);
        let load = self.push(piece.ty, Op::Load { address, offset: 0, access: Access::ANY });
        *actions.entry(load) = Some(variable);
        load
    }

    fn read_parts(&mut self, load: Value, access: Piece, parts: &[(Piece, Variable)], actions: &mut ssa::Actions) {
        let bits = Type::integer(access.ty.size());
        let mut whole = self.function.add_constant(bits, 0);
        for &(piece, variable) in parts {
            let part = self.read(piece, variable, actions);
            let part = self.convert(part, bits);
            let placed = self.binary_with(Binary::ShiftLeft, part, 8 * i64::from(piece.offset - access.offset));
            whole = self.binary(Binary::Or, whole, placed);
        }
        // The load keeps its name, so that its users need no changing.
        self.function.values[load].op =
            if access.ty == bits { Op::same_as(whole) } else { Op::Unary(Unary::Reinterpret, whole) };
        self.output.push(load);
    }

    fn write_part(
        &mut self,
        stored: Value,
        access: Piece,
        piece: Piece,
        variable: Variable,
        actions: &mut ssa::Actions,
    ) {
        let bits = self.convert(stored, Type::integer(access.ty.size()));
        let shifted = self.binary_with(Binary::UnsignedShiftRight, bits, 8 * i64::from(piece.offset - access.offset));
        let mut part = self.convert(shifted, Type::integer(piece.ty.size()));
        if piece.end() > access.end() {
            let old = self.read(piece, variable, actions);
            let old = self.convert(old, Type::integer(piece.ty.size()));
            let kept = self.binary_with(Binary::And, old, -1 << access.ty.bits());
            part = self.binary(Binary::Or, kept, part);
        }
        let (value, address) = (self.convert(part, piece.ty), self.function.add_value(Type::I64, Op::Undefined));
        let store = self.push(Type::Void, Op::Store { address, offset: 0, value, access: Access::ANY });
        *actions.entry(store) = Some(variable);
    }

    /// The same low bits as another type, with zeros above them.
    fn convert(&mut self, value: Value, to: Type) -> Value {
        let from = self.function.ty(value);
        match () {
            () if from == to => value,
            () if from.size() == to.size() => self.push(to, Op::Unary(Unary::Reinterpret, value)),
            () if from.is_integer() => {
                self.push(to, Op::Unary(if to < from { Unary::Truncate } else { Unary::ZeroExtend }, value))
            }
            () => {
                let bits = self.convert(value, Type::integer(from.size()));
                self.convert(bits, to)
            }
        }
    }

    fn binary(&mut self, operator: Binary, left: Value, right: Value) -> Value {
        self.push(self.function.ty(left), Op::binary(operator, left, right))
    }

    fn binary_with(&mut self, operator: Binary, left: Value, number: i64) -> Value {
        let right = self.function.add_constant(self.function.ty(left), number);
        self.binary(operator, left, right)
    }
}
