//! Builtins that grow the stack, look along it, or jump back up it.

use crate::body::Body;
use crate::expression::Typed;
use crate::operand::Operand;
use ir::{Access, Exit, Op, Special, Type, Value};
use smallvec::SmallVec;
use syntax::tree::Builtin;

impl Body<'_> {
    pub(super) fn stack_builtin(&mut self, builtin: Builtin, operands: &[Typed]) -> Operand {
        let word = |index: usize| operands[index].0.low();
        match builtin {
            Builtin::Alloca => {
                let align = operands.get(1).map_or(1, |_| self.known(word(1)));
                let address = self.allocate(word(0), align as u32);
                self.keep_stack_until_return();
                address.into()
            }
            Builtin::StackSave => self.builder.push(self.word, Op::Special(Special::StackPointer)).into(),
            Builtin::StackRestore => {
                self.builder.effect(Op::RestoreStack(word(0)));
                Operand::Void
            }
            Builtin::FrameAddress => self.frame_address(self.known(word(0))).into(),
            Builtin::ReturnAddress => self.return_address(self.known(word(0))).into(),
            _ => self.nonlocal_jump(builtin == Builtin::SetJump, word(0)),
        }
    }

    /// Follows the chain of saved frame pointers.
    fn frame_address(&mut self, level: i64) -> Value {
        const MAX_LEVEL: i64 = 1 << 16;
        let own = self.builder.push(self.word, Op::Special(Special::FramePointer));
        let [saved, _] = self.abi.frame_record(self.word.size() as i32);
        (0..level.min(MAX_LEVEL)).fold(own, |frame, _| self.builder.load(self.word, frame, saved, Access::ANY))
    }

    pub fn return_address(&mut self, level: i64) -> Value {
        let (frame, [_, saved]) = (self.frame_address(level), self.abi.frame_record(self.word.size() as i32));
        self.builder.load(self.word, frame, saved, Access::ANY)
    }

    pub fn nonlocal_jump(&mut self, is_set: bool, buffer: Value) -> Operand {
        let unset = self.builder.function.add_value(Type::I32, Op::Undefined);
        self.emit_assembly(self.abi.nonlocal_jump(is_set), [unset, buffer]);
        if !is_set {
            self.builder.exit(Exit::Unreachable, SmallVec::new());
            return Operand::Void;
        }
        self.builder.function.traits.calls_returns_twice = true;
        self.builder.push(Type::I32, Op::Result(0)).into()
    }
}
