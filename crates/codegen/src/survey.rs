//! What selection needs to know of each value and block before it starts: uses, effects between them, and loops.

use crate::register::Register;
use base::IdVec;
use ir::{Block, Function, Op, Slot, Value};

#[derive(Default)]
pub struct Survey {
    pub facts: IdVec<Value, Facts>,
    pub blocks: IdVec<Block, BlockFacts>,
}

#[derive(Clone, Copy)]
pub struct Facts {
    /// Counts the blocks and the effects before the value. A load can move to any instruction of the
    /// same epoch, because nothing between the two writes memory.
    pub epoch: u32,
    pub home: Home,
    pub uses: u8,
    /// It is on the way from a loop's parameter to that parameter's next value.
    pub goes_round: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Unwanted,
    Register(Register),
    Slot(Slot),
}

#[derive(Clone, Copy, Default)]
pub struct BlockFacts {
    pub first_epoch: u32,
    pub last_epoch: u32,
    pub entries: u32,
}

impl Survey {
    /// The register that selection computed the value in.
    pub fn register_of(&self, value: Value) -> Option<Register> {
        if let Home::Register(register) = self.facts[value].home { Some(register) } else { None }
    }

    pub fn take(&mut self, function: &Function) {
        let Survey { facts, blocks } = self;
        facts.reset(function.values.len(), Facts { epoch: 0, home: Home::Unwanted, uses: 0, goes_round: false });
        blocks.reset(function.blocks.len(), BlockFacts::default());
        let count =
            |facts: &mut IdVec<Value, Facts>, value: Value| facts[value].uses = facts[value].uses.saturating_add(1);
        let mut epoch = 0;
        for &block in &function.order {
            let data = &function.blocks[block];
            epoch += 1;
            blocks[block].first_epoch = epoch;
            data.parameters.iter().for_each(|&parameter| facts[parameter].epoch = epoch);
            for &value in &data.instructions {
                function.each_operand(value, |operand| count(facts, operand));
                facts[value].epoch = epoch;
                epoch += u32::from(function.values[value].op.has_effect());
            }
            function.each_exit_operand(block, |operand| count(facts, operand));
            data.successors().for_each(|next| blocks[next].entries += 1);
            blocks[block].last_epoch = epoch;
        }
        if function.traits.level > ir::Level::None {
            self.find_cycles(function);
        }
    }

    fn find_cycles(&mut self, function: &Function) {
        for &block in &function.order {
            for edge in &function.blocks[block].edges {
                if self.blocks[edge.target].first_epoch <= self.blocks[block].first_epoch {
                    for (parameter, next) in function.passed_by(edge) {
                        self.mark_cycle(function, parameter, next, &mut 24);
                    }
                }
            }
        }
    }

    /// Looks back from `value`, through no more than `budget` values, for the parameter.
    fn mark_cycle(&mut self, function: &Function, parameter: Value, value: Value, budget: &mut u8) -> bool {
        let (op, mut is_found) = (function.op(value), value == parameter);
        if matches!(op, Op::Binary { .. } | Op::Select { .. } | Op::Intrinsic { .. }) && *budget > 0 {
            *budget -= 1;
            op.each_operand(|operand| is_found |= operand == parameter);
            op.each_operand(|operand| is_found = is_found || self.mark_cycle(function, parameter, operand, budget));
        }
        self.facts[parameter].goes_round |= is_found;
        self.facts[value].goes_round |= is_found;
        is_found
    }
}
