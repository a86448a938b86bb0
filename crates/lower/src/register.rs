//! Global register variables. The code generator keeps out of their registers, and empty `asm` statements move
//! values in and out.

use crate::body::Body;
use crate::lines;
use crate::lvalue::Lvalue;
use crate::operand::Operand;
use ir::{Op, Type, Value};
use syntax::tree::{ExpressionId, ExpressionKind, SymbolId};

impl Body<'_> {
    #[cold]
    pub fn read_register(&mut self, variable: SymbolId) -> Operand {
        let ty = Type::integer(self.types.size(self.unit.symbols[variable].ty) as u32);
        let unset = self.builder.function.add_value(ty, Op::Undefined);
        self.touch_register(variable, unset, false);
        self.builder.push(ty, Op::Result(0)).into()
    }

    /// As an lvalue, such a variable is a copy in a temporary. If `target` is one, this puts the copy back.
    #[inline]
    pub fn write_back(&mut self, target: ExpressionId, copy: Lvalue) {
        if let ExpressionKind::Register(variable) = self.tree.expressions[target].kind {
            self.write_register(variable, copy);
        }
    }

    #[cold]
    fn write_register(&mut self, variable: SymbolId, copy: Lvalue) {
        let value = self.load(copy, self.unit.symbols[variable].ty).scalar();
        self.touch_register(variable, value, true);
    }

    fn touch_register(&mut self, variable: SymbolId, value: Value, is_read: bool) {
        let (letters, ty) = (self.register_constraint(variable), self.builder.ty(value));
        let operands =
            vec![ir::AssemblyOperand { letters, in_memory: false, is_read, is_written: !is_read, is_early: false, ty }];
        let origin = lines::origin(self.context, self.unit.symbols[variable].position);
        let (template, clobbers) = Default::default();
        self.emit_assembly(ir::Assembly { template, is_basic: false, operands, clobbers, labels: 0, origin }, [value]);
    }

    /// The register's name, in braces.
    pub fn register_constraint(&self, variable: SymbolId) -> String {
        let name = self.unit.symbols[variable].assembly_name.expect("such a variable names its register");
        format!("{{{}}}", self.context.names.show(name))
    }
}
