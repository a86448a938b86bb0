//! The rules that every function keeps. Builds with debug assertions check them after each stage.

use crate::*;
use base::{Id, IdVec};

/// Returns the first broken rule.
pub fn verify(function: &Function) -> Result<(), String> {
    let reachable = function.reverse_postorder();
    let predecessors = Predecessors::of(function);
    let dominators = Dominators::of(function, &reachable, &predecessors);
    let mut verifier = Verifier { function, dominators, homes: function.values.iter().map(|_| None).collect() };
    let (mut listed, mut reached) = (function.order.clone(), reachable);
    listed.sort_unstable();
    reached.sort_unstable();
    require(listed == reached, "the blocks in the order are not the reachable ones")?;
    require(predecessors.edges(function.entry()).is_empty(), "an edge leads to the entry")?;
    require(
        function.parameters.len() == function.blocks[function.entry()].parameters.len(),
        "a parameter has no place",
    )?;
    function
        .order
        .iter()
        .try_for_each(|&block| verifier.block(block).map_err(|rule| format!("b{}: {rule}", block.index())))
}

fn require(holds: bool, rule: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(rule.to_owned()) }
}

struct Verifier<'a> {
    function: &'a Function,
    dominators: Dominators,
    /// The block of each value defined so far.
    homes: IdVec<Value, Option<Block>>,
}

impl Verifier<'_> {
    fn block(&mut self, block: Block) -> Result<(), String> {
        let data = &self.function.blocks[block];
        for &parameter in &data.parameters {
            require(self.function.op(parameter) == Op::Parameter, "a parameter is something else")?;
            require(self.homes[parameter].replace(block).is_none(), "a parameter is defined twice")?;
        }
        let mut previous = Op::Parameter;
        for &value in &data.instructions {
            self.instruction(value, previous, block).map_err(|rule| format!("v{}: {rule}", value.index()))?;
            previous = self.function.op(value);
        }
        let mut available = true;
        self.function.each_exit_operand(block, |operand| available &= self.is_available(operand, block));
        require(available, "the exit uses a value that is not defined on every path to it")?;
        self.exit(data)
    }

    fn instruction(&mut self, value: Value, previous: Op, block: Block) -> Result<(), String> {
        let Instruction { op, ty, .. } = self.function.values[value];
        require(!op.is_fixed() && op != Op::Parameter, "it cannot be an instruction")?;
        let mut available = true;
        self.function.each_operand(value, |operand| available &= self.is_available(operand, block));
        require(available, "an operand is not defined on every path to it")?;
        require(self.is_well_typed(op, ty), "the types are wrong")?;
        let follows_source = matches!(previous, Op::Call { .. } | Op::Assembly { .. } | Op::Result(_));
        require(follows_source || !matches!(op, Op::Result(_)), "a result has strayed from its source")?;
        require(self.homes[value].replace(block).is_none(), "it is defined twice")
    }

    fn is_available(&self, value: Value, block: Block) -> bool {
        let is_defined = self.homes[value].is_some_and(|home| self.dominators.dominates(home, block));
        self.function.ty(value) != Type::Void && (is_defined || self.function.op(value).is_fixed())
    }

    fn is_well_typed(&self, op: Op, ty: Type) -> bool {
        let of = |value| self.function.ty(value);
        match op {
            Op::Unary(operator, operand) => is_unary_well_typed(operator, of(operand), ty),
            Op::Binary { operator, left, right, .. } => {
                let right_fits = if operator.is_shift() { of(right).is_integer() } else { of(right) == ty };
                let is_wide_enough = ty >= Type::I32 || !operator.is_division();
                of(left) == ty && right_fits && is_wide_enough && ty.is_integer() != operator.is_float()
            }
            Op::Compare(condition, left, right) => {
                ty == Type::I32 && of(left) == of(right) && of(left).is_integer() != condition.is_float()
            }
            Op::Select { condition, then, otherwise } => {
                of(condition).is_integer() && of(then) == ty && of(otherwise) == ty
            }
            Op::Load { address, .. } | Op::AtomicLoad { address, .. } => of(address).is_integer() && ty != Type::Void,
            Op::Store { address, .. } | Op::AtomicStore { address, .. } => of(address).is_integer() && ty == Type::Void,
            Op::AtomicUpdate { value, .. } => of(value) == ty,
            Op::CompareExchange { expected, desired, .. } => of(expected) == ty && of(desired) == ty,
            Op::Assembly { id, arguments } => self.function.assemblies[id].operands.len() == arguments.len(),
            _ => true,
        }
    }

    fn exit(&self, data: &BlockData) -> Result<(), String> {
        let edges = data.edges.len();
        let has_right_edges = match data.exit {
            Exit::Jump => edges == 1,
            Exit::Branch { .. } => edges == 2,
            Exit::Table { entries, .. } => self.function.tables[entries].iter().all(|&edge| (edge as usize) < edges),
            Exit::Indirect { .. } => data.edges.iter().all(|edge| edge.arguments.is_empty()),
            Exit::Return(_) | Exit::Unreachable => edges == 0,
        };
        require(has_right_edges, "the edges do not suit the exit")?;
        require(
            data.exit.operand().is_none_or(|value| self.function.ty(value).is_integer()),
            "the exit tests a float",
        )?;
        let types = |values: &[Value]| values.iter().map(|&value| self.function.ty(value)).collect::<Vec<_>>();
        let matches = |edge: &Edge| types(&edge.arguments) == types(&self.function.blocks[edge.target].parameters);
        require(data.edges.iter().all(matches), "an edge's arguments do not match its target's parameters")
    }
}

fn is_unary_well_typed(operator: Unary, from: Type, to: Type) -> bool {
    use Unary::*;
    let is_register_sized = |ty| matches!(ty, Type::I32 | Type::I64);
    match operator {
        Keep => from == to,
        IsConstant | ObjectSize => to.is_integer(),
        Negate | Not | ByteSwap => from == to && to.is_integer(),
        LeadingZeros | TrailingZeros => from == to && is_register_sized(to),
        FloatNegate | FloatAbsolute | SquareRoot => from == to && !to.is_integer(),
        SignExtend | ZeroExtend => from < to && to.is_integer(),
        Truncate => to < from && from.is_integer(),
        IntegerToFloat => is_register_sized(from) && !to.is_integer(),
        FloatToInteger => !from.is_integer() && is_register_sized(to),
        LongToFloat => from == Type::F64 && !to.is_integer(),
        FloatToLong => !from.is_integer() && to == Type::F64,
        FloatToFloat => from != to && !from.is_integer() && !to.is_integer(),
        Reinterpret => from.size() == to.size() && from.is_integer() != to.is_integer(),
    }
}
