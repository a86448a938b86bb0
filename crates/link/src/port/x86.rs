//! What the two x86 ports share: instructions of any length, which end with their 32-bit field.

use super::{Origin, PropertyRule, Recipe, Rewrite};
use crate::elf::{Class, ProgramHeader, Writer};

pub const NOP: u8 = 0x90;
pub const PUSH: &[u8] = &[0x68];
pub const PUSH_MEMORY: &[u8] = &[0xff, 0x35];
const JUMP: &[u8] = &[0xe9];
pub const JUMP_MEMORY: &[u8] = &[0xff, 0x25];

/// It points just past the program's block of thread-local variables, so their offsets are negative.
pub fn thread_pointer(block: &ProgramHeader) -> u64 {
    block.address.wrapping_add(block.memory_size).next_multiple_of(block.align)
}

pub fn property_rule(property: u32) -> Option<PropertyRule> {
    match property {
        0xc000_0002..=0xc000_7fff => Some(PropertyRule::All),
        0xc000_8000..=0xc000_ffff => Some(PropertyRule::Any),
        0xc001_0000..=0xc001_7fff => Some(PropertyRule::AnyIfKnown),
        _ => None,
    }
}

/// Puts `code` at `start`, followed by a field for `recipe`, and then `nop`s up to `end`.
#[inline]
pub fn rewrite(start: u64, end: u64, code: &[u8], recipe: &'static Recipe) -> Rewrite {
    let mut padded = [NOP; 24];
    padded[..code.len()].copy_from_slice(code);
    let (offset, addend) = (start + code.len() as u64, if recipe.origin == Origin::Place { -4 } else { 0 });
    Rewrite { start, code: padded, length: (end - start) as u8, recipe, offset, addend, covers_next: false }
}

/// The same for a call that looks a thread-local variable up, with the relocation of the call.
pub fn replace_lookup(start: u64, end: u64, code: &[u8], recipe: &'static Recipe) -> Option<Rewrite> {
    (start + code.len() as u64 + 4 <= end).then(|| Rewrite { covers_next: true, ..rewrite(start, end, code, recipe) })
}

/// `call *(%rax)` → `xchg %ax, %ax`
pub fn remove_descriptor_call(at: u64, from_place: &[u8]) -> Option<Rewrite> {
    from_place.starts_with(&[0xff, 0x10]).then(|| rewrite(at, at + 2, &[0x66, NOP], &Recipe::REMOVED))
}

/// Writes instructions one after another.
pub struct Assembler<'a> {
    code: Writer<'a>,
    address: u64,
}

impl Assembler<'_> {
    pub fn new(code: &mut [u8], address: u64) -> Assembler<'_> {
        Assembler { code: Writer::new(code, Class::Elf64), address }
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.code.bytes(bytes);
        self.address = self.address.wrapping_add(bytes.len() as u64);
        self
    }

    /// An instruction that ends with `value`.
    pub fn absolute(&mut self, opcode: &[u8], value: u64) -> &mut Self {
        self.bytes(opcode).bytes(&(value as u32).to_le_bytes())
    }

    /// An instruction that ends with the distance to `destination`.
    pub fn relative(&mut self, opcode: &[u8], destination: u64) -> &mut Self {
        let end = self.address.wrapping_add(opcode.len() as u64 + 4);
        self.absolute(opcode, destination.wrapping_sub(end))
    }

    /// Asks the loader to bind an entry of the PLT.
    pub fn bind(&mut self, entry: u32, header: u64) -> &mut Self {
        self.absolute(PUSH, entry.into()).relative(JUMP, header)
    }
}
