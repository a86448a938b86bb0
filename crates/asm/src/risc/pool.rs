//! Literal pools. `ldr r0, =value` loads from a nearby place, and the values gather until `.ltorg`, or the end of
//! the section, gives them one.

use crate::object::{Fill, ObjectWriter};
use crate::stream::Stream;
use base::{HashMap, Result, bail};
use isa::risc::{Family, Instruction, Kind, Operand};
use isa::{Symbol, Value};

#[derive(Default)]
pub(super) struct Pool {
    entries: Vec<(u8, Value, Symbol)>,
    labels: HashMap<(u8, Value), Symbol>,
}

impl Pool {
    /// ARM's loads have a short reach, so the entries stay in the order of their first uses. Only a word that can
    /// fill the hole before a doubleword moves up.
    fn pair_words(&mut self) {
        let (mut ordered, mut hole) = (Vec::with_capacity(self.entries.len()), None);
        for entry @ (size, ..) in self.entries.drain(..) {
            match hole.take_if(|_| size == 4) {
                Some(index) => ordered[index] = Some(entry),
                None if size == 4 => {
                    ordered.extend([Some(entry), None]);
                    hole = Some(ordered.len() - 1);
                }
                None => ordered.push(Some(entry)),
            }
        }
        self.entries.extend(ordered.into_iter().flatten());
    }
}

impl ObjectWriter {
    /// The same load from a label in the pool, if it is of a `=value`.
    pub(crate) fn through_pool(&mut self, family: Family, instruction: &Instruction) -> Result<Option<Instruction>> {
        let &[register, Operand { kind: Kind::Equals, .. }, value] = instruction.operands() else { return Ok(None) };
        if !family.table().name(instruction.mnemonic).contains("ldr") {
            bail!("only a load can take a literal");
        } else if value.kind != Kind::Immediate {
            bail!("a literal must be an integer or an address; write a float as its bits");
        }
        let size = match register.kind {
            Kind::Q => 16,
            Kind::X | Kind::D => 8,
            _ => 4,
        };
        let (value, part) = (self.difference(value.value(), instruction.minus)?, self.sections.current);
        let known = self.risc.pools.entry(part).or_default().labels.get(&(size, value)).copied();
        let label = known.unwrap_or_else(|| {
            let (label, pool) = (self.temporary(), self.risc.pools.entry(part).or_default());
            pool.entries.push((size, value, label));
            pool.labels.insert((size, value), label);
            label
        });
        let mut load = instruction.replacing((register, label));
        load.minus = None;
        Ok(Some(load))
    }

    pub(crate) fn flush_pool(&mut self) -> Result<()> {
        let Some(mut pool) = self.risc.pools.remove(&self.sections.current) else { return Ok(()) };
        if self.machine.family == Some(Family::Arm) {
            pool.pair_words();
            self.align(pool.entries.iter().map(|&(size, ..)| size).fold(4, u8::max).into(), None, Some(Fill::ZEROS))?;
        } else {
            pool.entries.sort_by_key(|&(size, ..)| size);
        }
        for (size, value, label) in pool.entries {
            self.align(size.into(), None, Some(Fill::ZEROS))?;
            self.label(label)?;
            self.integer(size, value)?;
        }
        Ok(())
    }

    pub(super) fn flush_all_pools(&mut self) -> Result<()> {
        while let Some((&part, _)) = self.risc.pools.first_key_value() {
            self.sections.current = part;
            self.flush_pool()?;
        }
        Ok(())
    }
}
