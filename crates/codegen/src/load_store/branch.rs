//! Branches that test registers.
//!
//! A block's jumps are written last of all, and the allocator may put moves right before them. So during allocation
//! an [`Operation::Test`] stands for the branch, and afterwards it hands its registers over. In the rare case that a
//! move has overwritten one of them, the test is made where it stood.

use super::LoadStore;
use super::operation::{Anchor, Operation};
use crate::code::{Action, Code, Ending, Instruction};
use crate::emit::Emitter;
use crate::register::Register;
use asm::stream::Directive;
use ir::Function;

#[derive(Clone, Copy)]
pub struct Branch<Test> {
    pub test: Test,
    pub registers: [Register; 2],
}

impl<Test> Branch<Test> {
    pub fn negated<M: LoadStore<Test = Test>>(self) -> Branch<Test> {
        Branch { test: M::negated(self.test), ..self }
    }

    pub fn reads_registers(&self) -> bool {
        self.registers != [Register::NONE; 2]
    }
}

pub fn settle<M: LoadStore>(function: &Function, code: &mut Code<M>) {
    for block in &mut code.blocks {
        let Ending::Branch(branch) = &mut block.ending else { continue };
        if !branch.reads_registers() {
            continue;
        }
        let own = &mut code.instructions[block.instructions.start as usize..];
        let is_test = |instruction: &Instruction<_>| matches!(instruction.action, Action::Machine(Operation::Test));
        let position = own.iter().position(is_test).expect("selection has written one");
        branch.registers = [own[position].registers[0], own[position].registers[1]];
        let disturbs =
            |later: &Instruction<_>| later.roles[0].writes() && branch.registers.contains(&later.registers[0]);
        if own[..position].iter().any(disturbs) {
            let (test, later) = M::detach(*branch);
            (own[position], *branch) = (Instruction { line: own[position].line, ..test }, later);
        } else {
            own[..=position].rotate_right(1);
            block.instructions.start += 1;
        }
    }
    code.extra.most_bytes = most_bytes(function, code);
}

fn most_bytes<M: LoadStore>(function: &Function, code: &Code<M>) -> u32 {
    // In instructions.
    const PROLOGUE: usize = 48;
    const FAR_ACCESS: usize = 5;
    const SEQUENCE: usize = 8;
    /// Even with the saved registers, every offset in a frame of this many bytes is short.
    const SMALL_FRAME: u64 = 1800;
    let frame = code.slots.iter().map(|slot| slot.size + u64::from(slot.align)).sum::<u64>();
    let in_frame =
        if frame + u64::from(code.needs.outgoing) < SMALL_FRAME && !code.needs.moves_stack { 1 } else { FAR_ACCESS };
    let of_instruction =
        |instruction: &Instruction<Operation<M>>| match instruction.action {
            Action::Copy(_) | Action::Marker | Action::Machine(Operation::Plain(_)) => 1,
            Action::Machine(Operation::Access(access))
                if M::near_part(function, access.ty, access.offset) == access.offset =>
            {
                if access.anchor == Anchor::None { 1 } else { in_frame + 2 }
            }
            Action::Spill(..) | Action::Reload(..) => in_frame,
            Action::Machine(Operation::Call(_, traits)) if traits.is_tail() => PROLOGUE,
            _ => SEQUENCE,
        };
    let endings = code.blocks.iter().map(|block| if matches!(block.ending, Ending::Return) { PROLOGUE } else { 4 });
    // No statement of assembly is shorter than four bytes of text, unless it repeats itself.
    let text = |statement: &super::assembly::Statement| function.assemblies[statement.id].template.len() / 4;
    let inline = code.extra.statements.iter().map(text);
    let count = code.instructions.iter().map(of_instruction).chain(endings).chain(inline).sum::<usize>();
    (4 * (PROLOGUE + count)).try_into().unwrap_or(u32::MAX)
}

impl<M: LoadStore> Emitter<'_, '_, M> {
    pub(super) fn branch(&mut self, branch: Branch<M::Test>, target: isa::Symbol) {
        if self.code.extra.most_bytes < M::BRANCH_REACH {
            return M::branch(self, branch, target);
        }
        self.unless(branch.negated::<M>(), |emitter| M::jump(emitter, target));
    }

    /// Writes a few instructions, and a branch around them.
    pub(super) fn unless(&mut self, branch: Branch<M::Test>, write: impl FnOnce(&mut Self)) {
        let past = self.unit.stream.temporary();
        M::branch(self, branch, past);
        write(self);
        self.unit.directive(Directive::Label(past));
    }
}
