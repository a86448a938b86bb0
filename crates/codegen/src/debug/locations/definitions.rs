//! Which machine instruction computes each of the IR's values.
//!
//! Selection and allocation both keep an instruction's line, so a line of its own can serve as its name, and
//! neither needs to know why.

use crate::code::{Action, Code, Instruction};
use crate::machine::Machine;
use crate::register::Register;
use crate::survey::Survey;
use base::{Id, IdVec, List, ListPool};
use ir::{Block, Exit, Function, LineId, Op, Value};
use smallvec::SmallVec;

/// Where an instruction leaves a value.
#[derive(Clone, Copy)]
pub enum Output {
    Operand(usize),
    Implicit(Register),
}

/// The values of the IR's instruction that has each line: its own, and the results that follow it.
#[derive(Default)]
pub struct Names(IdVec<LineId, SmallVec<[Value; 2]>>);

#[derive(Default)]
pub struct Definitions {
    outputs: ListPool<(Value, Output)>,
    of_lines: IdVec<LineId, List<(Value, Output)>>,
    is_call: IdVec<LineId, bool>,
}

impl Names {
    /// Before selection, gives each instruction a line of its own. `None` if there are no variables to follow.
    pub fn give(function: &mut Function) -> Option<Names> {
        function.debug.as_ref().filter(|body| !body.locals.is_empty() && !function.lines.is_empty())?;
        let mut names = Names::default();
        for index in 0..function.order.len() {
            names.name_block(function, function.order[index]);
        }
        Some(names)
    }

    fn name_block(&mut self, function: &mut Function, block: Block) {
        let data = &mut function.blocks[block];
        let first_line = data.instructions.iter().find_map(|&value| function.values[value].line).or(data.exit_line);
        let mut line = first_line.unwrap_or(LineId::new(0));
        // Such a block is copied to the end of those that jump to it, where its parameters have no meaning.
        let is_dispatch = matches!(data.exit, Exit::Indirect { .. });
        let mut copy = |line: LineId| {
            let original = function.lines[line];
            function.lines.push(if is_dispatch {
                ir::Line { bindings: Default::default(), ..original }
            } else {
                original
            })
        };
        for &value in &data.instructions {
            let instruction = &mut function.values[value];
            if !matches!(instruction.op, Op::Result(_)) {
                line = copy(instruction.line.unwrap_or(line));
                instruction.line = Some(line);
            }
            self.0.entry(line).push(value);
        }
        data.exit_line = data.exit_line.map(copy);
    }
}

impl Definitions {
    /// After selection, gives a line of its own to each machine instruction that is the last to write a value.
    pub fn find<M: Machine>(names: &Names, function: &mut Function, selection: &Survey, code: &mut Code<M>) -> Self {
        let is_call = |values: &[Value]| values.iter().any(|&value| matches!(function.op(value), Op::Call { .. }));
        let mut found =
            Definitions { is_call: names.0.iter().map(|values| is_call(values)).collect(), ..Default::default() };
        let (mut line, mut wanted) = (None, SmallVec::<[(Value, Register); 2]>::new());
        for index in 0..code.instructions.len() {
            let instruction = code.instructions[index];
            if std::mem::replace(&mut line, instruction.line) != line {
                let values = line.and_then(|line| names.0.get(line)).into_iter().flatten();
                wanted = values.filter_map(|&value| Some((value, selection.register_of(value)?))).collect();
            }
            let outputs = take_outputs(&instruction, code, &mut wanted);
            if let Some(line) = line.filter(|_| !outputs.is_empty()) {
                let own = function.lines.push(function.lines[line]);
                *found.of_lines.entry(own) = found.outputs.add(outputs);
                *found.is_call.entry(own) = found.is_call[line];
                code.instructions[index].line = Some(own);
            }
        }
        found
    }

    pub fn outputs(&self, line: Option<LineId>) -> &[(Value, Output)] {
        line.and_then(|line| self.of_lines.get(line)).map_or(&[], |&list| &self.outputs[list])
    }

    pub fn is_call<Operation>(&self, instruction: &Instruction<Operation>) -> bool {
        instruction.implicit.is_some() && instruction.line.is_some_and(|line| self.is_call.get(line) == Some(&true))
    }
}

/// Instructions are met from last to first. The allocator may remove a copy, so the search goes on to its source.
fn take_outputs<M: Machine>(
    instruction: &Instruction<M::Operation>,
    code: &Code<M>,
    wanted: &mut SmallVec<[(Value, Register); 2]>,
) -> SmallVec<[(Value, Output); 1]> {
    let (Instruction { registers, roles, .. }, mut outputs) = (instruction, SmallVec::new());
    wanted.retain(|(value, register)| {
        let output = match (0..roles.len()).find(|&index| registers[index] == *register && roles[index].writes()) {
            Some(_) if matches!(instruction.action, Action::Copy(_)) => {
                *register = registers[1];
                return true;
            }
            Some(index) => Output::Operand(index),
            None if code.implicit_of(instruction).writes.iter().any(|own| own == *register) => {
                Output::Implicit(*register)
            }
            None => return true,
        };
        outputs.push((*value, output));
        false
    });
    outputs
}
