//! An independent check of the allocator, which builds with debug assertions run on every function.
//!
//! It knows nothing of ranges or pieces. It runs the allocated code symbolically, tracking which of the
//! original registers each place is known to hold, and requires every instruction to find its
//! operands where it looks for them.

use super::program::Program;
use super::rewrite::Rewritten;
use crate::code::{Action, Code, Instruction};
use crate::machine::Machine;
use crate::register::Register;
use ir::{Slot, Value};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Register(Register),
    Slot(Slot),
    /// A fixed value is a place that never changes.
    Fixed(Value),
}

/// Pairs of an original register and a place that holds its current value.
#[derive(Clone, PartialEq)]
struct State(BTreeSet<(Register, Place)>);

impl State {
    fn copy(&mut self, to: Place, from: Place) {
        let held: Vec<Register> =
            self.0.iter().filter(|(_, place)| *place == from).map(|&(register, _)| register).collect();
        self.0.retain(|(_, place)| *place != to);
        self.0.extend(held.into_iter().map(|register| (register, to)));
    }

    /// The register gets a new value, which is already in `places`.
    fn redefine(&mut self, register: Register, places: impl IntoIterator<Item = Place>) {
        self.0.retain(|(held, _)| *held != register);
        self.0.extend(places.into_iter().map(|place| (register, place)));
    }

    fn write(&mut self, register: Register, place: Place) {
        self.0.retain(|(_, held_in)| *held_in != place);
        self.redefine(register, [place]);
    }

    fn perform_move<Operation>(&mut self, instruction: &Instruction<Operation>) {
        let [first, second, ..] = instruction.registers.map(Place::Register);
        match instruction.action {
            Action::Copy(_) => self.copy(first, second),
            Action::Materialize { value, .. } => self.copy(first, Place::Fixed(value)),
            Action::Spill(slot, _) => self.copy(Place::Slot(slot), second),
            Action::Reload(slot, _) => self.copy(first, Place::Slot(slot)),
            Action::Marker | Action::Machine(_) => {}
        }
    }

    fn perform<M: Machine>(
        &mut self,
        code: &Code<M>,
        original: &Instruction<M::Operation>,
        actual: &Instruction<M::Operation>,
    ) -> Result<(), String> {
        let [first, second, ..] = original.registers;
        match original.action {
            Action::Copy(_) => self.redefine(
                first,
                self.0.iter().filter(|(held, _)| *held == second).map(|&(_, place)| place).collect::<Vec<_>>(),
            ),
            Action::Materialize { value, .. } => self.redefine(first, [Place::Fixed(value)]),
            _ => return self.perform_operation(code, original, actual),
        }
        self.perform_move(actual);
        Ok(())
    }

    fn perform_operation<M: Machine>(
        &mut self,
        code: &Code<M>,
        original: &Instruction<M::Operation>,
        actual: &Instruction<M::Operation>,
    ) -> Result<(), String> {
        let place = |index: usize| match M::slot_in(actual) {
            Some(slot) if actual.registers[index] == Register::NONE => Place::Slot(slot),
            _ => Place::Register(actual.registers[index]),
        };
        let (implicit, itself) = (code.implicit_of(original), |register| (register, Place::Register(register)));
        let named = |wanted: fn(crate::code::Role) -> bool| {
            (0..4)
                .filter(move |&index| wanted(original.roles[index]))
                .map(|index| (original.registers[index], place(index)))
        };
        let missing =
            named(|role| role.reads()).chain(implicit.reads.iter().map(itself)).find(|pair| !self.0.contains(pair));
        implicit
            .writes
            .iter()
            .map(itself)
            .chain(named(|role| role.writes()))
            .for_each(|(register, place)| self.write(register, place));
        missing.map_or(Ok(()), |(register, place)| Err(format!("{register:?} is not in {place:?}")))
    }
}

pub fn check<M: Machine>(
    program: &Program<M>,
    code: &Code<M>,
    original: &[Instruction<M::Operation>],
    rewritten: &[Rewritten<M::Operation>],
) -> Result<(), String> {
    let bodies: Vec<_> =
        rewritten.split_inclusive(|(index, _)| index.is_some_and(|index| program.is_last_in_block(index))).collect();
    let arrivals =
        State((0..Register::NONE.0).map(|number| (Register(number), Place::Register(Register(number)))).collect());
    let (mut exits, mut changed): (Vec<Option<State>>, _) = (vec![None; bodies.len()], true);
    while std::mem::take(&mut changed) {
        for (number, body) in bodies.iter().enumerate() {
            let known = program.blocks[number].predecessors.iter().filter_map(|&source| exits[source as usize].clone());
            let mut state =
                known.reduce(|first, second| State(&first.0 & &second.0)).unwrap_or_else(|| arrivals.clone());
            for (index, actual) in *body {
                match index {
                    Some(index) => state
                        .perform(code, &original[*index as usize], actual)
                        .map_err(|fault| format!("instruction {index}: {fault}"))?,
                    None => state.perform_move(actual),
                }
            }
            // What no other block reads would only slow the check down.
            state.0.retain(|(register, _)| !register.is_virtual() || code.registers[*register].is_global);
            changed |= exits[number].replace(state.clone()) != Some(state);
        }
    }
    Ok(())
}
