//! The directives that only AArch64, RISC-V and ARM have.

use super::Attribute;
use crate::dwarf::Tables;
use crate::machine::FixupKind;
use crate::object::{ObjectWriter, Operator};
use crate::stream::MachineDirective;
use base::Result;
use isa::risc::Family;
use isa::{Modifier, Value};

impl ObjectWriter {
    pub(crate) fn machine_directive(&mut self, directive: MachineDirective) -> Result<()> {
        match directive {
            MachineDirective::Architecture(name) => match self.machine.family {
                Some(Family::Riscv) => self.choose_riscv(name)?,
                Some(Family::Arm) => self.risc.arm.processor.choose_architecture(name)?,
                _ => {}
            },
            MachineDirective::FloatUnit(name) => self.risc.arm.processor.choose_float_unit(name)?,
            MachineDirective::Attribute { tag, value } => self.risc.attributes.set(tag, Attribute::Number(value)),
            MachineDirective::Thumb | MachineDirective::Arm => {
                self.risc.arm.is_unified = true;
                self.switch_set(matches!(directive, MachineDirective::Thumb))?;
            }
            MachineDirective::ThumbFunction => self.expect_thumb_function()?,
            MachineDirective::LiteralPool => self.flush_pool()?,
            MachineDirective::Unwind(unwind) => self.unwind(unwind)?,
            MachineDirective::Setting(setting) => self.riscv_setting(setting)?,
            MachineDirective::DescriptorCall(symbol) => {
                let value = Value { modifier: Modifier::TlsCall, ..Value::symbol(symbol) };
                self.fixup(0, 0, FixupKind::Data, value);
            }
            MachineDirective::DebugFramesOnly => self.frames.chosen = Tables { eh_frame: false, debug_frame: true },
            MachineDirective::TableEntry { size, target, base, shift } => {
                let distance = self.difference(Value::symbol(target), Some(base))?;
                let entry = match shift {
                    0 => distance,
                    _ => self.combine(Operator::Divide, distance, Value::number(1 << shift))?,
                };
                self.integer(size, entry)?;
            }
        }
        Ok(())
    }
}
