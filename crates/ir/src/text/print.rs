//! Functions as text. Blocks and values are numbered afresh, in order, so that the text depends only
//! on what the function is and not on how it was made.

use super::{Names, RowKind};
use crate::*;
use base::{Id, IdVec, List};

pub fn print(function: &Function, names: &Names) -> String {
    let line = |row: super::Row| match row.kind {
        RowKind::Heading | RowKind::Label(_) => format!("{}\n", row.text),
        RowKind::Instruction | RowKind::Exit(_) => format!("    {}\n", row.text),
    };
    super::rows(function, names, &mut Numbers::default()).into_iter().map(line).collect()
}

/// The numbers that a function's blocks and values go by in its text.
#[derive(Default)]
pub struct Numbers {
    blocks: IdVec<Block, Option<usize>>,
    values: IdVec<Value, Option<usize>>,
    block_count: usize,
    value_count: usize,
    /// The numbers of the blocks and values in the latest text, in the order of their definitions.
    latest: Vec<usize>,
}

impl Numbers {
    /// Numbers whatever has no number yet.
    pub(super) fn extend(&mut self, function: &Function) {
        let mut latest = Vec::new();
        self.each_entry(function, |entry, count| {
            latest.push(*entry.get_or_insert_with(|| std::mem::replace(count, *count + 1)));
        });
        self.latest = latest;
    }

    /// Gives the numbers of the latest text to the same function, after it has been [compacted](Function::compact).
    pub fn carry_over(&mut self, function: &Function) {
        let mut latest = std::mem::take(&mut self.latest).into_iter();
        (self.blocks, self.values) = Default::default();
        self.each_entry(function, |entry, _| *entry = latest.next());
        self.extend(function);
    }

    /// Visits the entry of each block and value, with the count of those of its kind.
    fn each_entry(&mut self, function: &Function, mut visit: impl FnMut(&mut Option<usize>, &mut usize)) {
        for &block in &function.order {
            visit(self.blocks.entry(block), &mut self.block_count);
            let data = &function.blocks[block];
            for &value in data.parameters.iter().chain(&data.instructions) {
                if function.ty(value) != Type::Void {
                    visit(self.values.entry(value), &mut self.value_count);
                }
            }
        }
    }

    pub(super) fn of_block(&self, block: Block) -> Option<usize> {
        *self.blocks.get(block)?
    }
}

pub(super) struct Printer<'a> {
    pub function: &'a Function,
    pub names: &'a Names,
    pub numbers: &'a Numbers,
}

impl Printer<'_> {
    /// The function's first line, and one for each stack slot.
    pub fn headings(&self) -> impl Iterator<Item = String> {
        let places: Vec<_> = self.function.parameters.iter().map(|&place| self::place(place)).collect();
        let first = format!("function @{} ({})", self.symbol(self.function.definition.symbol), places.join(", "));
        let slot = |(index, slot): (usize, &SlotData)| format!("slot{index} size {} align {}", slot.size, slot.align);
        std::iter::once(first).chain(self.function.slots.iter().enumerate().map(slot))
    }

    pub fn block_heading(&self, block: Block) -> String {
        let parameters = self.function.blocks[block].parameters.iter();
        self.label(block, parameters.map(|&parameter| self.definition(parameter))) + ":"
    }

    pub fn statement(&self, value: Value) -> String {
        let has_value = self.function.ty(value) != Type::Void;
        let defined = if has_value { self.definition(value) + " = " } else { String::new() };
        defined + self.instruction(self.function.op(value)).trim_end()
    }

    fn label(&self, block: Block, values: impl Iterator<Item = String>) -> String {
        let (name, values) = (numbered('b', self.numbers.blocks.get(block)), values.collect::<Vec<_>>());
        if values.is_empty() { name } else { format!("{name}({})", values.join(", ")) }
    }

    fn definition(&self, value: Value) -> String {
        format!("{} {}", self.value(value), self.function.ty(value).name())
    }

    fn instruction(&self, op: Op) -> String {
        let mut operands = Vec::new();
        op.each_operand(|operand| operands.push(self.value(operand)));
        operands.extend(self.arguments(op.arguments()));
        if let Op::Load { offset, .. } | Op::Store { offset, .. } = op {
            operands.insert(1, offset.to_string());
        }
        let (name, details) = self.name_and_details(op);
        let parts = [name, &operands.join(", "), &details];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }

    fn name_and_details(&self, op: Op) -> (&'static str, String) {
        let flag = |is_set: bool, name: &str| if is_set { format!("{name} ") } else { String::new() };
        match op {
            Op::Unary(operator, _) => (operator.name(), String::new()),
            Op::Binary { operator, no_overflow, .. } => (operator.name(), flag(no_overflow, "no_overflow")),
            Op::Compare(condition, ..) => (condition.name(), String::new()),
            Op::Select { .. } => ("select", String::new()),
            Op::ThreadLocal { symbol, model } => ("thread_local", format!("@{} {model:?}", self.symbol(symbol))),
            Op::Load { access, .. } => ("load", self::access(access)),
            Op::Store { access, .. } => ("store", self::access(access)),
            Op::Copy { size, is_volatile, .. } => ("copy", format!("{size} {}", flag(is_volatile, "volatile"))),
            Op::Clear { size, is_volatile, .. } => ("clear", format!("{size} {}", flag(is_volatile, "volatile"))),
            Op::Prefetch { for_writing, locality, .. } => {
                ("prefetch", format!("{locality} {}", flag(for_writing, "for_writing")))
            }
            Op::AtomicLoad { order, .. } => ("atomic_load", order.name().into()),
            Op::AtomicStore { order, .. } => ("atomic_store", order.name().into()),
            Op::AtomicUpdate { operator, order, .. } => (operator.name(), order.name().into()),
            Op::CompareExchange { order, .. } => ("compare_exchange", order.name().into()),
            Op::Fence(order) => ("fence", order.name().into()),
            Op::Call { traits, .. } => {
                let words = [traits.returns.name(), traits.callee.name(), traits.effect.name()];
                ("call", words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
            }
            Op::Assembly { id, .. } => ("asm", format!("\"{}\"", self.function.assemblies[id].template.escape_ascii())),
            Op::Result(index) => ("result", index.to_string()),
            Op::Special(special) => (special.name(), String::new()),
            Op::Allocate(_) => ("allocate", String::new()),
            Op::RestoreStack(_) => ("restore_stack", String::new()),
            Op::Intrinsic { opcode, is_pure, .. } => (opcode.name(), flag(!is_pure, "volatile")),
            Op::Trap => ("trap", String::new()),
            misplaced => ("misplaced", format!("{misplaced:?}")),
        }
    }

    pub fn exit(&self, data: &BlockData) -> String {
        let edge = |edge: &Edge| self.label(edge.target, edge.arguments.iter().map(|&value| self.value(value)));
        let edges = data.edges.iter().map(edge).collect::<Vec<_>>().join(", ");
        match data.exit {
            Exit::Jump => format!("jump {edges}"),
            Exit::Branch { condition, hint } => {
                format!("{}, {edges}", format!("branch {} {}", self.value(condition), hint.name()).trim_end())
            }
            Exit::Table { index, entries } => {
                format!("table {} {:?}, {edges}", self.value(index), &self.function.tables[entries])
            }
            Exit::Indirect { address } => format!("indirect {}, {edges}", self.value(address)),
            Exit::Return(results) => format!("return {}", self.arguments(results).join(", ")),
            Exit::Unreachable => "unreachable".into(),
        }
    }

    fn arguments(&self, list: List<Argument>) -> Vec<String> {
        let show = |argument: &Argument| format!("{} {}", self.value(argument.value), place(argument.place));
        self.function.arguments[list].iter().map(show).collect()
    }

    fn value(&self, value: Value) -> String {
        let Instruction { op, ty, .. } = self.function.values[value];
        let fixed = match op {
            Op::Constant(bits) if ty == Type::F32 => format!("{:?}", f32::from_bits(bits as u32)),
            Op::Constant(bits) if ty == Type::F64 => format!("{:?}", f64::from_bits(bits as u64)),
            Op::Constant(number) => number.to_string(),
            Op::WideConstant(id) => match self.function.wide_constants[id] {
                [low, 0] => format!("{low:#x}"),
                [low, high] => format!("{high:#x}{low:032x}"),
            },
            Op::Undefined => "undefined".into(),
            Op::Slot(slot) => format!("slot{}", slot.index()),
            Op::Address { symbol, reach, offset } => {
                let sign = if reach == Reach::Direct { "@" } else { "@@" };
                format!(
                    "{sign}{}{}",
                    self.symbol(symbol),
                    if offset == 0 { String::new() } else { format!("+{offset}") }
                )
            }
            _ => return numbered('v', self.numbers.values.get(value)),
        };
        format!("{fixed}:{}", ty.name())
    }

    fn symbol(&self, symbol: Symbol) -> String {
        match self.names.get(symbol) {
            Some(Some(name)) => name.escape_ascii().to_string(),
            _ => format!(".{}", symbol.index()),
        }
    }
}

/// What is missing from a broken function is shown as a question mark.
fn numbered(letter: char, number: Option<&Option<usize>>) -> String {
    number.copied().flatten().map_or(format!("{letter}?"), |number| format!("{letter}{number}"))
}

fn place(place: Place) -> String {
    match place {
        Place::Register(number) => format!("r{number}"),
        Place::Stack(offset) => format!("stack+{offset}"),
        Place::Object { offset, size } => format!("object+{offset}+{size}"),
    }
}

fn access(access: Access) -> String {
    match (access.class(), access.member()) {
        _ if access.is_volatile() => "volatile".into(),
        (AliasClass::Any, 0) => String::new(),
        (class, 0) => class.name().into(),
        (class, member) => format!("{} {member}", class.name()),
    }
}
