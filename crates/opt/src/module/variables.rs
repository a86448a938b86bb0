//! What is known of static variables: which never change, and what those hold.

use super::{Module, graph};
use crate::memory::{Aliases, Location};
use base::HashSet;
use ir::{Function, Item, Op, Storage, Symbol, Type, Value, Variable};

pub enum Datum {
    Bits(i64),
    Address(Symbol, i64),
}

impl Module<'_> {
    /// Finds the variables whose addresses go nowhere, and those of them that are never written.
    pub fn study_variables(&mut self) {
        let (mut exposed, mut written, mut candidates) =
            (HashSet::<Symbol>::default(), HashSet::<Symbol>::default(), Vec::new());
        for item in self.items.iter().flatten() {
            match item {
                Item::Function(function) => self.note_treatment(function, &mut exposed, &mut written),
                Item::Variable(variable) => {
                    exposed.extend(variable.references.iter().map(|reference| reference.symbol));
                    let is_ordinary = !graph::is_root(item)
                        && variable.definition.section.is_none()
                        && variable.storage != Storage::ThreadLocal;
                    candidates.extend(is_ordinary.then_some(variable.definition.symbol));
                }
                _ => {}
            }
        }
        for symbol in candidates.into_iter().filter(|symbol| !exposed.contains(symbol)) {
            let facts = &mut self.facts[symbol];
            facts.is_unexposed = !facts.is_aliased;
            facts.is_constant |= facts.is_unexposed && !written.contains(&symbol);
        }
    }

    /// Notes the symbols whose addresses a function lets go of, and those that it may change.
    fn note_treatment(&self, function: &Function, exposed: &mut HashSet<Symbol>, written: &mut HashSet<Symbol>) {
        let aliases = Aliases::of(function, self);
        exposed.extend(aliases.escaping_symbols());
        for value in function.instructions() {
            let is_volatile = function.op(value).is_volatile();
            let changed =
                [Location::written_by(function, value), Location::read_by(function, value).filter(|_| is_volatile)];
            written.extend(changed.into_iter().flatten().filter_map(|location| aliases.symbol(function, location)));
        }
    }

    fn variable(&self, symbol: Symbol) -> Option<&Variable> {
        if let Item::Variable(variable) = self.item(symbol)? { Some(variable) } else { None }
    }

    /// The size of the slot or the variable that starts at `address`, or 0 if there is no telling.
    pub fn bytes_at(&self, function: &Function, address: Value) -> u64 {
        match function.op(address) {
            Op::Slot(slot) => function.slots[slot].size,
            Op::Address { symbol, offset: 0, .. } if self.facts[symbol].is_final => {
                self.variable(symbol).map_or(0, |variable| variable.size)
            }
            _ => 0,
        }
    }

    /// What a load from a constant gives.
    pub fn read(&self, symbol: Symbol, offset: i64, ty: Type) -> Option<Datum> {
        let variable = self.variable(symbol).filter(|_| self.facts[symbol].is_constant && ty.size() <= 8)?;
        let start = u64::try_from(offset).ok()?;
        let end = Some(start + u64::from(ty.size())).filter(|&end| end <= variable.size)?;
        let after =
            variable.references.partition_point(|reference| reference.offset + u64::from(reference.size) <= start);
        if let Some(reference) = variable.references.get(after).filter(|reference| reference.offset < end) {
            let is_whole = reference.offset == start
                && ty == self.options.word
                && u32::from(reference.size) == ty.size()
                && reference.minus.is_none();
            let is_label = self.names[reference.symbol].is_none() && self.facts[reference.symbol].item.is_none();
            return (is_whole && !is_label).then_some(Datum::Address(reference.symbol, reference.addend));
        }
        Some(Datum::Bits(
            (start..end).rev().fold(0, |bits, index| {
                bits << 8 | variable.bytes.get(index as usize).map_or(0, |&byte| i64::from(byte))
            }),
        ))
    }

    /// The string in a constant, without its terminator.
    pub fn text(&self, symbol: Symbol, offset: i64) -> Option<&[u8]> {
        let variable = self
            .variable(symbol)
            .filter(|variable| self.facts[symbol].is_constant && variable.references.is_empty())?;
        let bytes = variable.bytes.get(usize::try_from(offset).ok()?..)?;
        Some(&bytes[..bytes.iter().position(|&byte| byte == 0)?])
    }
}
