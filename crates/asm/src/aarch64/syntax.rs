//! What is particular to AArch64's assembly text.

use crate::parse::Parser;
use crate::parse::cursor::Cursor;
use crate::risc::syntax::{Readings, plain_reading};
use crate::stream::MachineDirective;
use base::Result;
use isa::aarch64::Mnemonic;
use isa::risc::{Condition, Family, Instruction};

/// A conditional branch is `b.ne` or `bne`.
pub fn readings(name: &[u8]) -> Readings {
    let mut readings = plain_reading(Family::Aarch64, name);
    if readings.is_empty() {
        let condition = name.strip_prefix(b"b.").or(name.strip_prefix(b"b")).and_then(Condition::named);
        readings.extend(condition.map(|condition| Instruction::new(Mnemonic::B, ()).when(condition)));
    }
    readings
}

impl Parser<'_> {
    pub(crate) fn aarch64_directive(&mut self, name: &[u8], cursor: &mut Cursor) -> Option<Result<()>> {
        Some(match name {
            b"tlsdesccall" => (self.named_symbol(cursor))
                .and_then(|symbol| self.out.machine_directive(MachineDirective::DescriptorCall(symbol))),
            // Every instruction is always available.
            b"arch" | b"arch_extension" | b"cpu" => {
                cursor.take_rest();
                Ok(())
            }
            _ => return None,
        })
    }
}
