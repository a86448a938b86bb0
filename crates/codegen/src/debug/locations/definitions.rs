//! Which machine instruction computes each of the IR's values.
//!
//! Selection and allocation both keep an instruction's line and never look it up. So each instruction gets a line
//! number of its own, which stands for a [`Site`], and neither needs to know why.

use crate::code::{Action, Code, Instruction};
use crate::machine::Machine;
use crate::register::Register;
use crate::survey::Survey;
use base::{Id, IdVec, List, ListPool};
use ir::{Block, Exit, Function, Line, LineId, Op, Value};
use smallvec::SmallVec;

/// Where an instruction leaves a value.
#[derive(Clone, Copy)]
pub enum Output {
    Operand(u8),
    Implicit(Register),
}

#[derive(Clone, Copy)]
struct Site {
    /// Among the function's own.
    line: LineId,
    is_call: bool,
    outputs: List<(Value, Output)>,
}

#[derive(Default)]
pub struct Names {
    sites: IdVec<LineId, Site>,
    /// The values of the IR's instruction at each site: its own, and the results that follow it.
    of_sites: IdVec<LineId, List<Value>>,
    values: ListPool<Value>,
}

pub struct Definitions {
    sites: IdVec<LineId, Site>,
    outputs: ListPool<(Value, Output)>,
}

impl Names {
    /// Before selection, gives each instruction a site. `None` if there are no variables to follow.
    pub fn give(function: &mut Function) -> Option<Names> {
        function.debug.as_ref().filter(|body| !body.locals.is_empty() && !function.lines.is_empty())?;
        let mut names = Names::default();
        names.add(LineId::new(0), false, &[]);
        for index in 0..function.order.len() {
            names.name_block(function, function.order[index]);
        }
        Some(names)
    }

    fn add(&mut self, line: LineId, is_call: bool, values: &[Value]) -> LineId {
        self.of_sites.push(self.values.add(values.iter().copied()));
        self.sites.push(Site { line, is_call, outputs: List::EMPTY })
    }

    fn name_block(&mut self, function: &mut Function, block: Block) {
        let Function { blocks, values, lines, .. } = function;
        let data = &mut blocks[block];
        let first_line = data.instructions.iter().find_map(|&value| values[value].line).or(data.exit_line);
        let mut line = first_line.unwrap_or(LineId::new(0));
        // Such a block is copied to the end of those that jump to it, where its parameters have no meaning.
        let is_dispatch = matches!(data.exit, Exit::Indirect { .. });
        let mut fitting =
            |line| if is_dispatch { lines.push(Line { bindings: List::EMPTY, ..lines[line] }) } else { line };
        let mut rest = &data.instructions[..];
        while let [first, later @ ..] = rest {
            let results = later.iter().take_while(|&&value| matches!(values[value].op, Op::Result(_))).count();
            let instruction = &mut values[*first];
            line = fitting(instruction.line.unwrap_or(line));
            instruction.line = Some(self.add(line, matches!(instruction.op, Op::Call { .. }), &rest[..=results]));
            rest = &later[results..];
        }
        data.exit_line = data.exit_line.map(|line| self.add(fitting(line), false, &[]));
    }
}

impl Definitions {
    /// After selection, gives a site of its own to each machine instruction that is the last to write a value.
    pub fn find<M: Machine>(names: Names, selection: &Survey, code: &mut Code<M>) -> Self {
        let mut found = Definitions { sites: names.sites, outputs: ListPool::default() };
        let (mut site, mut wanted) = (None, SmallVec::<[(Value, Register); 2]>::new());
        for index in 0..code.instructions.len() {
            let instruction = code.instructions[index];
            if std::mem::replace(&mut site, instruction.line) != site {
                let values = site.iter().flat_map(|&site| &names.values[names.of_sites[site]]);
                wanted = values.filter_map(|&value| Some((value, selection.register_of(value)?))).collect();
            }
            let outputs = take_outputs(&instruction, code, &mut wanted);
            if let Some(site) = site.filter(|_| !outputs.is_empty()) {
                let own = Site { outputs: found.outputs.add(outputs), ..found.sites[site] };
                code.instructions[index].line = Some(found.sites.push(own));
            }
        }
        found
    }

    /// The function's line that a site stands for.
    pub fn line_of(&self, site: Option<LineId>) -> Option<LineId> {
        site.map(|site| self.sites[site].line)
    }

    pub fn outputs(&self, site: Option<LineId>) -> &[(Value, Output)] {
        site.map_or(&[], |site| &self.outputs[self.sites[site].outputs])
    }

    pub fn is_call<Operation>(&self, instruction: &Instruction<Operation>) -> bool {
        instruction.implicit.is_some() && instruction.line.is_some_and(|site| self.sites[site].is_call)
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
            Some(index) => Output::Operand(index as u8),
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
