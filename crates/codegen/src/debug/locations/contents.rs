//! Which values the registers and the spill slots are sure to hold at one moment, and how that changes.

use super::definitions::{Definitions, Output};
use crate::code::{Action, Code, Instruction};
use crate::machine::Machine;
use crate::register::{Register, Registers};
use ir::{Edge, Function, Op, Slot, Type, Unary, Value};
use smallvec::SmallVec;

/// Beyond this many facts, those about the oldest values are dropped.
const MAX_FACTS: usize = 256;

/// Those that tend to last longest come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// Where the caller put an argument.
    Incoming(u32),
    Slot(Slot),
    Register(Register),
}

/// A place holds the low `size` bytes of a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fact {
    value: Value,
    place: Place,
    size: u8,
}

/// The facts are sorted.
#[derive(Clone, Default)]
pub struct Contents(Vec<Fact>);

fn size_of(function: &Function, value: Value) -> u8 {
    function.ty(value).size() as u8
}

impl Contents {
    pub fn on_arrival<M: Machine>(function: &Function) -> Contents {
        let mut contents = Contents::default();
        for (&value, &place) in function.blocks[function.entry()].parameters.iter().zip(&function.parameters) {
            let place = match place {
                ir::Place::Register(number) => M::register_numbered(number).map(Place::Register),
                ir::Place::Stack(offset) => Some(Place::Incoming(offset)),
                ir::Place::Object { .. } => None,
            };
            place.into_iter().for_each(|place| contents.add(Fact { value, place, size: size_of(function, value) }));
        }
        contents
    }

    /// The places that hold at least `size` bytes of the value.
    pub fn places(&self, value: Value, size: u8) -> impl Iterator<Item = Place> {
        let facts = self.0[self.0.partition_point(|fact| fact.value < value)..].iter();
        facts.take_while(move |fact| fact.value == value).filter(move |fact| fact.size >= size).map(|fact| fact.place)
    }

    fn add(&mut self, fact: Fact) {
        if let Err(index) = self.0.binary_search(&fact) {
            self.0.insert(index, fact);
        }
        if self.0.len() > MAX_FACTS {
            self.0.remove(0);
        }
    }

    fn forget(&mut self, place: Place) {
        self.0.retain(|fact| fact.place != place);
    }

    pub fn forget_registers(&mut self, registers: Registers) {
        if !registers.is_empty() {
            self.0.retain(|fact| !matches!(fact.place, Place::Register(register) if registers.contains(register)));
        }
    }

    /// Keeps what holds in `other` too, and says whether that is less.
    pub fn meet(&mut self, other: &Contents) -> bool {
        let before = self.0.len();
        self.0.retain(|fact| other.0.binary_search(fact).is_ok());
        self.0.len() < before
    }

    fn copy(&mut self, to: Place, from: Place, ty: Type) {
        let held = self.0.iter().filter(|fact| fact.place == from);
        let copied: SmallVec<[Fact; 4]> =
            held.map(|fact| Fact { place: to, size: fact.size.min(ty.size() as u8), ..*fact }).collect();
        self.forget(to);
        copied.into_iter().for_each(|fact| self.add(fact));
    }

    pub fn run<M: Machine>(
        &mut self,
        instruction: &Instruction<M::Operation>,
        function: &Function,
        code: &Code<M>,
        definitions: &Definitions,
    ) {
        let [first, second, ..] = instruction.registers.map(Place::Register);
        let slot = M::slot_written_by(instruction).map(Place::Slot);
        match instruction.action {
            Action::Copy(ty) => self.copy(first, second, ty),
            Action::Spill(slot, ty) => self.copy(Place::Slot(slot), second, ty),
            Action::Reload(slot, ty) => self.copy(first, Place::Slot(slot), ty),
            Action::Materialize { value, .. } => {
                self.forget(first);
                self.add(Fact { value, place: first, size: size_of(function, value) });
            }
            Action::Marker | Action::Machine(_) => {
                self.forget_registers(code.fixed_by(instruction).writes);
                slot.into_iter().for_each(|slot| self.forget(slot));
            }
        }
        for &(value, output) in definitions.outputs(instruction.line) {
            let place = match output {
                Output::Operand(index) => match instruction.registers[usize::from(index)] {
                    Register::NONE => slot,
                    register => Some(Place::Register(register)),
                },
                Output::Implicit(register) => Some(Place::Register(register)),
            };
            place.into_iter().for_each(|place| self.add(Fact { value, place, size: size_of(function, value) }));
        }
    }

    /// Each parameter of the edge's target is now wherever its argument is.
    pub fn across(&self, edge: &Edge, function: &Function) -> Contents {
        let parameters = &function.blocks[edge.target].parameters;
        let mut after = Vec::with_capacity(self.0.len() + parameters.len());
        after.extend(self.0.iter().filter(|fact| !parameters.contains(&fact.value)));
        for (value, mut argument) in function.passed_by(edge) {
            while let Op::Unary(Unary::Truncate, wider) = function.op(argument) {
                argument = wider;
            }
            let size = size_of(function, value);
            after.extend(self.places(argument, size).map(|place| Fact { value, place, size }));
        }
        after.sort_unstable();
        after.dedup();
        after.drain(..after.len().saturating_sub(MAX_FACTS));
        Contents(after)
    }
}
