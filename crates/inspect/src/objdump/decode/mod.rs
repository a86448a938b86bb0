//! Where an architecture plugs into the disassembler: it turns bytes into one instruction's text,
//! and reads the stubs of its procedure linkage table. It knows no symbols.

mod aarch64;
mod arm;
mod risc;
mod riscv;
mod x86;

use base::{Result, bail};
use binary::Text;
use binary::elf::*;
use risc::Risc;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Syntax {
    /// What GNU as reads by default.
    #[default]
    Gnu,
    Intel,
}

/// Where an instruction starts.
pub struct Site<'a> {
    /// Never empty.
    pub bytes: &'a [u8],
    pub address: u64,
    pub content: Content,
    /// The instruction's target counts from a relocation's symbol, and not from the instruction.
    pub is_relocated: bool,
}

/// What the mapping symbols say is at an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Code,
    Thumb,
    /// So many bytes of it, up to the next mapping symbol.
    Data {
        room: usize,
    },
}

pub struct Decoded {
    /// At least one byte, and no more than were offered.
    pub length: usize,
    /// An address that the instruction refers to, for the listing to name after its text.
    pub reference: Option<u64>,
    /// What follows that name.
    pub ending: &'static str,
    /// How many bytes are shown as one number.
    pub unit: usize,
}

impl Decoded {
    fn of(length: usize, unit: usize) -> Decoded {
        Decoded { length, reference: None, ending: "", unit }
    }
}

pub trait Decoder {
    fn decode(&mut self, site: &Site, text: &mut Text) -> Decoded;

    fn bytes_per_line(&self) -> usize;
}

pub fn decoder(elf: &Elf, symbols: &[Symbol], syntax: Syntax) -> Result<Box<dyn Decoder>> {
    let is_little_endian = elf.header.ident.data == ELFDATA2LSB;
    match elf.header.machine {
        EM_X86_64 => Ok(Box::new(x86::X86::new(64, syntax))),
        EM_386 => Ok(Box::new(x86::X86::new(32, syntax))),
        EM_AARCH64 if is_little_endian => Ok(Risc::boxed(aarch64::Aarch64)),
        EM_ARM if is_little_endian => Ok(Risc::boxed(arm::Arm::default())),
        EM_RISCV if elf.is_64 => {
            let global_pointer = symbols.iter().find(|symbol| symbol.name == b"__global_pointer$");
            Ok(Risc::boxed(riscv::Riscv::new(global_pointer.map(|symbol| symbol.value))))
        }
        _ => bail!("disassembling {} files is not supported", crate::view::format_names(elf).0),
    }
}

/// The address of each stub in a section of them, and of the GOT slot that it jumps through.
pub fn stubs(elf: &Elf, section: &Section) -> Result<Vec<(u64, u64)>> {
    match elf.header.machine {
        EM_X86_64 | EM_386 => x86::stubs(elf, section),
        EM_AARCH64 => Ok(aarch64::stubs(elf.contents(section)?, section.address)),
        EM_ARM => Ok(arm::stubs(elf.contents(section)?, section.address)),
        EM_RISCV => Ok(riscv::stubs(elf.contents(section)?, section.address)),
        _ => Ok(Vec::new()),
    }
}
