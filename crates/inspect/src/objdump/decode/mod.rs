//! Where an architecture plugs into the disassembler: it turns bytes into one instruction's text,
//! and reads the stubs of its procedure linkage table. It knows no symbols.

mod x86;

use base::{Result, bail};
use binary::Text;
use binary::elf::*;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Syntax {
    /// What GNU as reads by default.
    #[default]
    Gnu,
    Intel,
}

pub struct Decoded {
    /// At least one byte, and no more than were offered.
    pub length: usize,
    /// An address that the instruction refers to, for the listing to name after its text.
    pub reference: Option<u64>,
}

pub trait Decoder {
    /// Writes the instruction that starts `bytes`, which lie at `address` and are not empty.
    fn decode(&mut self, bytes: &[u8], address: u64, text: &mut Text) -> Decoded;

    fn bytes_per_line(&self) -> usize;
}

pub fn decoder(elf: &Elf, syntax: Syntax) -> Result<Box<dyn Decoder>> {
    match elf.header.machine {
        EM_X86_64 => Ok(Box::new(x86::X86::new(64, syntax))),
        EM_386 => Ok(Box::new(x86::X86::new(32, syntax))),
        _ => bail!("disassembling {} files is not supported", crate::view::format_names(elf).0),
    }
}

/// The address of each stub in a section of them, and of the GOT slot that it jumps through.
pub fn stubs(elf: &Elf, section: &Section) -> Result<Vec<(u64, u64)>> {
    match elf.header.machine {
        EM_X86_64 | EM_386 => x86::stubs(elf, section),
        _ => Ok(Vec::new()),
    }
}
