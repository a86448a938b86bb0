//! Calls to the mathematical library that optimized code can do better than make.

use crate::abi::Class;
use crate::body::Body;
use crate::operand::Operand;
use crate::symbols::is_library_function;
use base::List;
use intrinsics::Intrinsic;
use ir::{Condition, Effect, Hint, Unary};
use syntax::tree::{ExpressionId, ExpressionKind, Shape, SymbolId};
use target::FloatFormat::{Double, Single};

impl Body<'_> {
    pub fn mathematical_call(&mut self, callee: SymbolId, arguments: List<ExpressionId>) -> Option<Operand> {
        let symbol = Some(&self.unit.symbols[callee]).filter(|symbol| is_library_function(symbol))?;
        if let Some(result) = self.by_instruction(callee, arguments) {
            return Some(result);
        }
        let &[argument] = &self.tree.expression_lists[arguments] else { return None };
        let shape = self.types.shape(self.type_of(argument));
        match (self.context.names.bytes(symbol.name?), shape) {
            (b"sqrt", Shape::Float(Double)) => Some(self.square_root("sqrt", argument, shape)),
            (b"sqrtf", Shape::Float(Single)) => Some(self.square_root("sqrtf", argument, shape)),
            (name @ (b"floor" | b"ceil" | b"trunc" | b"round"), Shape::Float(Double)) => {
                self.round_narrowly(&format!("{}f", name.escape_ascii()), argument)
            }
            _ => None,
        }
    }

    /// The target's table of intrinsics lists the functions that its processors have an instruction for.
    fn by_instruction(&mut self, callee: SymbolId, arguments: List<ExpressionId>) -> Option<Operand> {
        let (symbol, arguments) = (&self.unit.symbols[callee], &self.tree.expression_lists[arguments]);
        let result = Some(self.types.shape(self.signature_of(symbol.ty).result))
            .filter(|shape| matches!(shape, Shape::Float(_)))?;
        let name = format!("library.{}", self.context.names.show(symbol.name?));
        let row = Intrinsic::named(self.lowerer.target, name.as_bytes())?;
        let are_alike = arguments.iter().all(|&argument| self.types.shape(self.type_of(argument)) == result);
        if !are_alike || row.parameters().len() != arguments.len() || self.builder.function.traits.has_strict_floats {
            return None;
        }
        let operands: Vec<_> = arguments.iter().map(|&argument| self.value(argument).scalar()).collect();
        self.builder.follow(&name, &operands).map(Operand::Scalar)
    }

    /// The library is needed only to set `errno`, for a negative argument.
    fn square_root(&mut self, name: &str, argument: ExpressionId, shape: Shape) -> Operand {
        let (value, zero) = (self.value(argument).scalar(), self.constant(shape, 0).scalar());
        let (is_negative, [negative, usual]) =
            (self.builder.compare(Condition::FloatLess, value, zero), [(); 2].map(|()| self.builder.new_block()));
        self.builder.branch(is_negative, negative, usual, Hint::Unlikely);
        let by_library = |body: &mut Self| {
            body.call_support(name, &[(value.into(), Class::Scalar(shape))], Class::Scalar(shape), Effect::Writes)
        };
        self.join_arms(negative, by_library, usual, |body| {
            body.builder.unary(Unary::SquareRoot, body.builder.ty(value), value).into()
        })
    }

    /// A `float` rounded to a whole number is still a `float`, so it need not be widened first.
    fn round_narrowly(&mut self, name: &str, argument: ExpressionId) -> Option<Operand> {
        let (ExpressionKind::Convert(narrow), shape) = (self.tree.expressions[argument].kind, Shape::Float(Single))
        else {
            return None;
        };
        let own_name = self.unit.symbols[self.function.symbol].name;
        if self.types.shape(self.type_of(narrow)) != shape
            || own_name.is_some_and(|own| self.context.names.bytes(own) == name.as_bytes())
        {
            return None;
        }
        let operand = self.value(narrow);
        let rounded = self.compute_with(name, &[(operand, shape)], shape).scalar();
        Some(self.float_to_float(rounded, Single, Double).into())
    }
}
