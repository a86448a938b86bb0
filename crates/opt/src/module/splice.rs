//! Putting a copy of a callee's body in the place of a call.

use crate::debug::{self, Renaming};
use crate::uses::Replacements;
use base::IdVec;
use ir::{
    Argument, Block, BlockData, Edge, Exit, Function, Instruction, LineId, Op, Place, Room, Slot, SlotData, Type,
    Vacancies, Value,
};

/// Inlines each call in `blocks` for which `chosen` gives a callee. No two of them run at once, so they share their stack.
pub fn splice_calls<'a>(
    function: &mut Function,
    blocks: &[Block],
    word: Type,
    chosen: impl Fn(Value) -> Option<&'a Function>,
) {
    let (mut replacements, mut vacancies) = (Replacements::default(), Vacancies::default());
    for &first in blocks {
        let BlockData { parameters, instructions, exit, exit_line, edges } =
            std::mem::take(&mut function.blocks[first]);
        function.blocks[first].parameters = parameters;
        let (mut block, mut rest) = (first, &instructions[..]);
        while let Some(&value) = rest.split_off_first() {
            let Some(callee) = chosen(value) else {
                function.blocks[block].instructions.push(value);
                continue;
            };
            let results = rest
                .split_off(..rest.iter().take_while(|&&next| matches!(function.op(next), Op::Result(_))).count())
                .unwrap_or_default();
            block = Splice::new(function, callee, word, &mut vacancies).replace_call(
                block,
                value,
                results,
                &mut replacements,
            );
        }
        let last = &mut function.blocks[block];
        (last.exit, last.exit_line, last.edges) = (exit, exit_line, edges);
    }
    function.sort_blocks();
    replacements.apply(function);
}

struct Splice<'a> {
    caller: &'a mut Function,
    callee: &'a Function,
    word: Type,
    values: IdVec<Value, Option<Value>>,
    blocks: IdVec<Block, Option<Block>>,
    slots: IdVec<Slot, Option<Slot>>,
    lines: IdVec<LineId, Option<LineId>>,
    vacancies: &'a mut Vacancies,
    /// The caller's rooms that this copy has taken.
    rooms: Vec<Room>,
    /// Which of the caller's rooms each of the callee's has become.
    room_names: IdVec<Slot, Option<Slot>>,
}

impl<'a> Splice<'a> {
    fn new(caller: &'a mut Function, callee: &'a Function, word: Type, vacancies: &'a mut Vacancies) -> Splice<'a> {
        Splice {
            caller,
            callee,
            word,
            values: IdVec::default(),
            blocks: IdVec::default(),
            slots: IdVec::default(),
            lines: IdVec::default(),
            vacancies,
            rooms: Vec::new(),
            room_names: IdVec::default(),
        }
    }

    /// Ends `block` by entering the body, and gives the block that the body returns to.
    fn replace_call(mut self, block: Block, call: Value, results: &[Value], replacements: &mut Replacements) -> Block {
        let (after, entry) = (self.caller.add_block(), self.block(self.callee.entry()));
        results
            .iter()
            .for_each(|&result| replacements.set(result, self.caller.add_parameter(after, self.caller.ty(result))));
        let passed = self.caller.arguments[self.caller.op(call).arguments()][..self.callee.parameters.len()].to_vec();
        let arguments = passed.into_iter().map(|argument| self.pass(block, argument)).collect();
        self.caller.set_jump(block, Edge { target: entry, arguments });
        self.callee.order.iter().for_each(|&original| self.copy_block(original, after, results));
        let renaming = Renaming { values: &self.values, slots: &self.slots, lines: &self.lines };
        debug::adopt_lines(self.caller, self.callee, self.caller.values[call].line, &renaming);
        self.vacancies.vacate(self.rooms.into_iter());
        self.caller.traits.has_strict_floats |= self.callee.traits.has_strict_floats;
        after
    }

    /// An object that is passed on the stack is the callee's own copy.
    fn pass(&mut self, block: Block, Argument { value, place }: Argument) -> Value {
        let Place::Object { size, .. } = place else { return value };
        let slot = self.caller.slots.push(SlotData { size: size.into(), align: 2 * self.word.size(), is_buffer: true });
        self.find_room(slot);
        let to = self.caller.add_value(self.word, Op::Slot(slot));
        let copy = self.caller.add_value(Type::Void, Op::Copy { to, from: value, size, is_volatile: false });
        self.caller.blocks[block].instructions.push(copy);
        to
    }

    fn copy_block(&mut self, original: Block, after: Block, results: &[Value]) {
        let (data, copy) = (&self.callee.blocks[original], self.block(original));
        let mut copied = BlockData {
            parameters: self.list(&data.parameters),
            instructions: self.list(&data.instructions),
            exit: data.exit,
            exit_line: self.line(data.exit_line),
            edges: Default::default(),
        };
        copied.edges.extend(
            data.edges
                .iter()
                .map(|edge| Edge { target: self.block(edge.target), arguments: self.list(&edge.arguments) }),
        );
        copied.exit.operand_mut().into_iter().for_each(|operand| *operand = self.value(*operand));
        match &mut copied.exit {
            Exit::Table { entries, .. } => {
                *entries = self.caller.tables.add(self.callee.tables[*entries].iter().copied())
            }
            &mut Exit::Return(returned) => {
                let arguments =
                    results.iter().map(|&result| self.returned_as(result, &self.callee.arguments[returned])).collect();
                copied.exit = Exit::Jump;
                copied.edges.push(Edge { target: after, arguments });
            }
            _ => {}
        }
        self.caller.blocks[copy] = copied;
    }

    fn returned_as(&mut self, result: Value, returned: &[Argument]) -> Value {
        let Instruction { op, ty, .. } = self.caller.values[result];
        let found = returned.iter().find(|argument| {
            matches!(argument.place, Place::Register(number) if op == Op::Result(number))
                && self.callee.ty(argument.value) == ty
        });
        match found {
            Some(argument) => self.value(argument.value),
            None => self.caller.add_value(ty, Op::Undefined),
        }
    }

    fn block(&mut self, original: Block) -> Block {
        *self.blocks.entry(original).get_or_insert_with(|| self.caller.add_block())
    }

    fn slot(&mut self, original: Slot) -> Slot {
        if let Some(copy) = *self.slots.entry(original) {
            return copy;
        }
        let (copy, room) = (self.caller.slots.push(self.callee.slots[original]), self.callee.room_of(original));
        match *self.room_names.entry(room) {
            Some(taken) => *self.caller.rooms.entry(copy) = Some(taken),
            None => self.room_names[room] = Some(self.find_room(copy)),
        }
        *self.slots[original].insert(copy)
    }

    fn find_room(&mut self, slot: Slot) -> Slot {
        let now = self.vacancies.now();
        self.rooms.push_mut(self.vacancies.occupy(self.caller, slot, now)).first
    }

    fn line(&mut self, line: Option<LineId>) -> Option<LineId> {
        line.map(|line| *self.lines.entry(line).get_or_insert_with(|| self.caller.lines.push(self.callee.lines[line])))
    }

    fn list<List: FromIterator<Value>>(&mut self, originals: &[Value]) -> List {
        originals.iter().map(|&original| self.value(original)).collect()
    }

    /// Operands come before their users, so this goes no deeper than a fixed value.
    fn value(&mut self, original: Value) -> Value {
        if let Some(copy) = *self.values.entry(original) {
            return copy;
        }
        let (callee, Instruction { mut op, ty, line }) = (self.callee, self.callee.values[original]);
        op.each_operand_mut(|operand| *operand = self.value(*operand));
        match &mut op {
            Op::Slot(slot) => *slot = self.slot(*slot),
            Op::WideConstant(id) => *id = self.caller.wide_constants.push(callee.wide_constants[*id]),
            Op::Assembly { id, .. } => *id = self.caller.assemblies.push(callee.assemblies[*id].clone()),
            _ => {}
        }
        if let Op::Call { arguments, .. } | Op::Assembly { arguments, .. } = &mut op {
            let copied: Vec<Argument> = callee.arguments[*arguments]
                .iter()
                .map(|&argument| Argument { value: self.value(argument.value), ..argument })
                .collect();
            *arguments = self.caller.arguments.add(copied);
        }
        let line = self.line(line);
        let copy = self.caller.add_instruction(ty, op, line);
        *self.values[original].insert(copy)
    }
}
