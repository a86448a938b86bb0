//! Padding that can be executed.

use super::InstructionSet;
use crate::object::{Fill, GapKind, ObjectWriter};
use base::Result;

impl InstructionSet {
    /// Appends zeros as far as an instruction can start, then at most one narrow no-op, then wide ones.
    pub fn write_nops(self, code: &mut Vec<u8>, size: usize) {
        let (narrow, wide): (&[u8], [u8; 4]) = match self {
            InstructionSet::Aarch64 => (&[0, 0], [0x1f, 0x20, 0x03, 0xd5]),
            InstructionSet::Riscv => (&[0x01, 0], [0x13, 0, 0, 0]),
            InstructionSet::Arm => (&[0, 0], [0, 0xf0, 0x20, 0xe3]),
            InstructionSet::Thumb => (&[0, 0xbf], [0xaf, 0xf3, 0, 0x80]),
        };
        code.extend(&[0][..size & 1]);
        code.extend(&narrow[..size & 2]);
        code.extend(std::iter::repeat_n(wide, size / 4).flatten());
    }
}

impl ObjectWriter {
    pub(crate) fn align_code(&mut self, bytes: u64, most: u32) -> Result<()> {
        let set = self.risc.set;
        if self.risc.riscv.settings.relaxes && bytes > self.risc.riscv.settings.unit() {
            return self.align_for_linker(bytes);
        }
        self.put_padding(set, GapKind::Align { power: bytes.ilog2() as u8, most, fill: Fill::Nops(set) });
        Ok(())
    }
}
