//! Intrinsics: functions such as `_mm_add_epi32`, which stand for particular instructions.
//!
//! No header declares them. Each is a row of a table, with a signature for the parser to check and a
//! recipe for lowering to follow, so a program pays only for those that it calls. The rows are written
//! in `tables/`, which explains the notation; the build script turns them into arrays without pointers.
//!
//! This crate must not know of C's types, of the IR, or of how instructions are encoded.

mod kind;
mod recipe;

pub use kind::{ArmType, Class, Kind};
pub use recipe::{Action, Opcode, OperandKind, Primitive, Step};

use kind::Class::*;
use target::{Architecture, Cpu, Target};

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

impl ArmType {
    /// As the headers spell it.
    pub fn name(self) -> String {
        let (class, bits) = (["int", "uint", "float", "poly"][self.class as usize], 8 * self.lane);
        match (self.size / self.lane, self.members) {
            (lanes, _) if lanes == 0 || bits == 128 => format!("{class}{bits}_t"),
            (lanes, 1) => format!("{class}{bits}x{lanes}_t"),
            (lanes, members) => format!("{class}{bits}x{lanes}x{members}_t"),
        }
    }
}

/// A run of one of the arrays: its start, and then a byte for its length.
#[derive(Clone, Copy)]
struct Span(u32);

impl Span {
    fn range(self) -> std::ops::Range<usize> {
        let start = self.0 as usize >> 8;
        start..start + usize::from(self.0 as u8)
    }

    fn of<T>(self, array: &'static [T]) -> &'static [T] {
        &array[self.range()]
    }

    fn text(self) -> &'static str {
        &TEXT[self.range()]
    }
}

/// A target's rows are sorted by name. Those that share one run from the most basic recipe to the best.
struct Row {
    name: Span,
    /// The result, then the parameters.
    signature: Span,
    /// Empty if every processor can follow the recipe.
    feature: Span,
    recipe: u16,
}

/// One row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Intrinsic(u16);

impl Intrinsic {
    /// The first row of each name.
    pub fn all(target: &Target) -> impl Iterator<Item = Intrinsic> {
        let is_first = |&index: &usize| index == 0 || ROWS[index - 1].name.text() != ROWS[index].name.text();
        rows_of(target).filter(is_first).map(|index| Intrinsic(index as u16))
    }

    pub fn named(target: &Target, name: &[u8]) -> Option<Intrinsic> {
        let rows = rows_of(target);
        let index = rows.start + ROWS[rows.clone()].partition_point(|row| row.name.text().as_bytes() < name);
        (index < rows.end && ROWS[index].name.text().as_bytes() == name).then_some(Intrinsic(index as u16))
    }

    /// The best row of this name that `cpu` can follow.
    pub fn best_for(self, target: &Target, cpu: Cpu) -> Option<Intrinsic> {
        let alike = (self.0..rows_of(target).end as u16).map(Intrinsic).take_while(|row| row.name() == self.name());
        alike.filter(|row| row.feature().is_none_or(|feature| cpu.has(target, feature))).last()
    }

    fn row(self) -> &'static Row {
        &ROWS[usize::from(self.0)]
    }

    pub fn name(self) -> &'static str {
        self.row().name.text()
    }

    /// As `-m` names it.
    pub fn feature(self) -> Option<&'static str> {
        Some(self.row().feature.text()).filter(|feature| !feature.is_empty())
    }

    pub fn result(self) -> Kind {
        self.row().signature.of(&KINDS)[0]
    }

    pub fn parameters(self) -> &'static [Kind] {
        &self.row().signature.of(&KINDS)[1..]
    }

    pub fn recipe(self) -> &'static Step {
        &STEPS[usize::from(self.row().recipe)]
    }
}

fn rows_of(target: &Target) -> std::ops::Range<usize> {
    match target.architecture {
        Architecture::X86_64 | Architecture::I686 => X86,
        Architecture::Aarch64 => AARCH64,
        Architecture::Riscv64 => RISCV,
        Architecture::Arm => 0..0,
    }
}
