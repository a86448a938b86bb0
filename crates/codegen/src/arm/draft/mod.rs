//! A function's instructions are held back until it is whole, because much depends on how far apart things are.
//! A constant is loaded from a pool that must lie within a few thousand bytes, and Thumb's best branches reach only
//! a short way forwards.

mod pools;
mod thumb;

use super::is_thumb;
use crate::unit::Unit;
use asm::stream::{Directive, MachineDirective};
use ir::{Function, Level};
use isa::arm::Mnemonic::{Add, B, Bx, Mov, Nop, Pop, Tbh};
use isa::arm::{LR, PC};
use isa::risc::{self, Brackets, Instruction, Operand, Register, RegisterSet, Word};
use isa::{Symbol, Value};

#[derive(Default)]
pub struct Draft {
    items: Vec<Item>,
}

enum Item {
    /// With the most bytes that it can take.
    Instruction(Instruction, u8),
    Load(Register, Literal),
    /// A jump to the label with the number in the register.
    Switch(Register, Vec<Symbol>),
    Assembly(Vec<u8>, (Vec<u8>, u32)),
    Pool(Vec<(Symbol, Literal)>),
    /// A label, a line or an unwind rule. It takes no room, and has no say in what the code is.
    Note(Directive<'static>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Literal {
    /// With a label to subtract.
    Word(Value, Option<Symbol>),
    Double(u64),
}

/// The most bytes that an entry of a table takes, with the jump that it may need.
pub const ENTRY_BYTES: u32 = 6;
/// How far past its table a `tbh` can go.
pub const TABLE_REACH: u32 = 2 * u16::MAX as u32;
/// How the directives start that can take any amount of room.
const BULK_DIRECTIVES: [&str; 13] = [
    ".align", ".asci", ".balign", ".fill", ".inc", ".irp", ".ltorg", ".org", ".p2align", ".rept", ".skip", ".space",
    ".zero",
];
/// What an `asm` statement with one of them counts for: more than any load can reach across.
const BULK_BYTES: u32 = 4096;

/// Like gcc, this takes an `asm` statement for an instruction to a line.
fn assembly_size(text: &[u8]) -> u32 {
    let is_bulk = |index| BULK_DIRECTIVES.iter().any(|name| text[index..].starts_with(name.as_bytes()));
    let bulk = if (0..text.len()).any(|index| text[index] == b'.' && is_bulk(index)) { BULK_BYTES } else { 0 };
    bulk + 8 * text.split(|byte| b"\n;".contains(byte)).count() as u32
}

impl Literal {
    fn size(self) -> u32 {
        if matches!(self, Literal::Double(_)) { 8 } else { 4 }
    }
}

impl Item {
    fn wide(instruction: Instruction) -> Item {
        Item::Instruction(instruction, 4)
    }

    /// At most.
    fn size(&self) -> u32 {
        match self {
            Item::Instruction(_, size) => (*size).into(),
            Item::Load(..) => 4,
            Item::Switch(_, targets) => 8 + ENTRY_BYTES * targets.len() as u32,
            Item::Assembly(text, _) if text.trim_ascii().is_empty() => 0,
            Item::Assembly(text, _) => assembly_size(text),
            Item::Pool(literals) => 2 + literals.iter().map(|(_, literal)| literal.size()).sum::<u32>(),
            Item::Note(_) => 0,
        }
    }

    /// Whether control never goes on to what follows.
    fn is_barrier(&self) -> bool {
        let Item::Instruction(instruction, _) = self else { return matches!(self, Item::Switch(..)) };
        let first = instruction.operands().first().copied().unwrap_or_default();
        let sets_pc =
            instruction.is(Pop) && first.number & 1 << PC.number != 0 || instruction.is(Mov) && first.register() == PC;
        instruction.condition.is_none() && (instruction.is(B) || instruction.is(Bx) || sets_pc)
    }
}

impl Draft {
    pub fn instruction(&mut self, instruction: &Instruction) {
        if instruction.is(Bx) && instruction.operands()[0].register() == LR && self.return_by_popping().is_some() {
            return;
        }
        self.items.push(Item::wide(*instruction));
    }

    /// A `pop` that has just restored lr can put the address in the pc instead.
    fn return_by_popping(&mut self) -> Option<()> {
        let is_rule = |item: &&mut Item| matches!(item, Item::Note(Directive::Frame(_)));
        let Item::Instruction(last, _) = self.items.iter_mut().rev().find(|item| !is_rule(item))? else { return None };
        let &[Operand { number, .. }] = last.operands() else { return None };
        last.is(Pop).then(|| *last = last.replacing(RegisterSet(number as u16 & !(1 << LR.number) | 1 << PC.number)))
    }

    pub fn directive(&mut self, directive: Directive) {
        self.items.push(match directive {
            Directive::Label(label) => Item::Note(Directive::Label(label)),
            Directive::Frame(rule) => Item::Note(Directive::Frame(rule)),
            Directive::Line { file, line, column, is_statement, ends_prologue } => {
                Item::Note(Directive::Line { file, line, column, is_statement, ends_prologue })
            }
            Directive::InlineAssembly { text, origin } => Item::Assembly(text.into(), (origin.0.into(), origin.1)),
            _ => unreachable!("nothing else lies among a function's instructions"),
        });
    }

    pub(super) fn load(&mut self, register: Register, literal: Literal) {
        self.items.push(Item::Load(register, literal));
    }

    pub(super) fn switch(&mut self, index: Register, targets: Vec<Symbol>) {
        self.items.push(Item::Switch(index, targets));
    }
}

/// An upper bound on where each label is. Its differences bound the distances between them.
struct Offsets(base::HashMap<Symbol, u32>);

impl Offsets {
    fn of(items: &[Item]) -> Offsets {
        let (mut offsets, mut offset) = (base::HashMap::default(), 0);
        for item in items {
            if let Item::Note(Directive::Label(label)) = item {
                offsets.insert(*label, offset);
            }
            offset += item.size();
        }
        Offsets(offsets)
    }

    /// How far a label is past an offset, if it is not before it.
    fn ahead(&self, label: Symbol, from: u32) -> Option<u32> {
        self.0.get(&label)?.checked_sub(from)
    }
}

pub(super) fn finish(Draft { mut items }: Draft, function: &Function, unit: &mut Unit) {
    let (is_thumb, is_optimized) = (is_thumb(function), function.traits.level > Level::None);
    if is_thumb && is_optimized {
        thumb::narrow(&mut items);
    }
    if is_thumb {
        items = thumb::with_if_then(items);
    }
    items = pools::place(items, is_thumb, unit);
    let needs_offsets = is_thumb && (is_optimized || items.iter().any(|item| matches!(item, Item::Switch(..))));
    let offsets = needs_offsets.then(|| Offsets::of(&items));
    if let Some(offsets) = offsets.as_ref().filter(|_| is_optimized) {
        thumb::branch_on_zero(&mut items, offsets);
    }
    let mut offset = 0;
    for item in items {
        offset += item.size();
        write(item, offsets.as_ref(), offset, is_thumb, unit);
    }
}

fn write(item: Item, offsets: Option<&Offsets>, end: u32, is_thumb: bool, unit: &mut Unit) {
    let size = item.size();
    match item {
        Item::Instruction(instruction, _) if instruction.is(Nop) => {}
        Item::Instruction(instruction, _) => unit.risc(&instruction),
        Item::Note(directive) => unit.directive(directive),
        Item::Pool(literals) => pools::write(&literals, unit),
        Item::Switch(index, targets) => match offsets {
            Some(offsets) => {
                let is_near =
                    |target| offsets.ahead(target, end).is_some_and(|distance| distance + size <= TABLE_REACH);
                halfword_table(index, &targets, is_near, unit)
            }
            None => table_of_jumps(index, &targets, unit),
        },
        Item::Assembly(text, origin) => {
            unit.inline_assembly(&text, &origin);
            unit.directive(Directive::Machine(if is_thumb { MachineDirective::Thumb } else { MachineDirective::Arm }));
        }
        Item::Load(..) => unreachable!("each has been given a place in a pool"),
    }
}

/// The pc reads as the address of the first jump.
fn table_of_jumps(index: Register, targets: &[Symbol], unit: &mut Unit) {
    unit.risc(&risc::Instruction::new(Add, (PC, PC, index, Word::Lsl, 2)));
    unit.risc(&risc::Instruction::new(Nop, ()));
    targets.iter().for_each(|&target| unit.risc(&risc::Instruction::new(B, target)));
}

/// An entry counts halfwords forwards. Any other target is reached by a jump that follows the table.
fn halfword_table(index: Register, targets: &[Symbol], is_near: impl Fn(Symbol) -> bool, unit: &mut Unit) {
    unit.risc(&risc::Instruction::new(Tbh, Brackets((PC, index, Word::Lsl, 1))));
    let (base, mut jumps) = (unit.label_here(), std::collections::BTreeMap::new());
    for &target in targets {
        let target =
            if is_near(target) { target } else { *jumps.entry(target).or_insert_with(|| unit.stream.temporary()) };
        unit.directive(Directive::Machine(MachineDirective::TableEntry { size: 2, target, base, shift: 1 }));
    }
    for (target, label) in jumps {
        unit.directive(Directive::Label(label));
        unit.risc(&risc::Instruction::new(B, target));
    }
}
