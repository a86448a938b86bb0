//! `__builtin_apply` and its kin, which pass on arguments and results without knowing their types. They
//! keep every register that could hold one in a block of memory, sixteen bytes apart.

use crate::body::Body;
use crate::expression::Typed;
use crate::operand::Operand;
use base::diagnostic::Message;
use ir::{Access, Argument, CallTraits, Exit, Inlining, Op, Place, Type, Value};
use smallvec::SmallVec;
use syntax::tree::{Builtin, ExpressionId};

const UNKNOWN_SIZE: Message = Message::error("the size given to '__builtin_apply' must be a small constant");

const STRIDE: i32 = 16;

impl Body<'_> {
    pub(super) fn forwarding_builtin(&mut self, id: ExpressionId, builtin: Builtin, operands: &[Typed]) -> Operand {
        self.builder.function.traits.inlining = Inlining::Never;
        match operands.iter().map(|(operand, _)| operand.scalar()).collect::<Vec<_>>()[..] {
            [callee, block, size] => {
                let size = self.builder.function.constant(size).filter(|&size| (size as u64) < ir::MAX_OFFSET);
                if size.is_none() {
                    self.error(self.tree.expressions[id].position, UNKNOWN_SIZE, &[]);
                }
                self.apply(callee, block, size.unwrap_or(0) as u32).into()
            }
            [block] if builtin == Builtin::ReturnApplied => {
                self.return_applied(block);
                Operand::Void
            }
            _ => self.apply_arguments().into(),
        }
    }

    fn store_all(&mut self, values: &[Value]) -> Value {
        let block = self.scratch(values.len() as u64 * STRIDE as u64, STRIDE as u32).address;
        (0..).zip(values).for_each(|(index, &value)| self.builder.store(block, index * STRIDE, value, Access::ANY));
        block
    }

    fn load_all(&mut self, block: Value, places: impl Iterator<Item = (Type, Place)>) -> base::List<Argument> {
        let load =
            |(index, (ty, place))| Argument { value: self.builder.load(ty, block, index * STRIDE, Access::ANY), place };
        let arguments: Vec<Argument> = (0..).zip(places).map(load).collect();
        self.builder.function.arguments.add(arguments)
    }

    fn argument_places(&self, stack_size: u32) -> impl Iterator<Item = (Type, Place)> + use<> {
        in_registers(self.abi.argument_registers()).chain([(self.word, Place::Object { offset: 0, size: stack_size })])
    }

    fn apply_arguments(&mut self) -> Value {
        let values: Vec<Value> = self.argument_places(0).map(|(ty, place)| self.incoming(ty, place)).collect();
        self.store_all(&values)
    }

    fn apply(&mut self, callee: Value, block: Value, stack_size: u32) -> Value {
        let arguments = self.load_all(block, self.argument_places(stack_size));
        self.builder.effect(Op::Call { callee, arguments, traits: CallTraits::ORDINARY });
        let results: Vec<Value> = self
            .abi
            .result_registers()
            .into_iter()
            .map(|(ty, number)| self.builder.push(ty, Op::Result(number)))
            .collect();
        self.store_all(&results)
    }

    fn return_applied(&mut self, block: Value) {
        let results = self.load_all(block, in_registers(self.abi.result_registers()));
        self.builder.exit(Exit::Return(results), SmallVec::new());
    }
}

fn in_registers(registers: Vec<(Type, u8)>) -> impl Iterator<Item = (Type, Place)> {
    registers.into_iter().map(|(ty, number)| (ty, Place::Register(number)))
}
