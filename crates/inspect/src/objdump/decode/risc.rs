//! What AArch64, RISC-V and ARM share: the `isa` crate's tables decode their instructions, and all that is left
//! to each is objdump's way with numbers and comments.

use super::{Content, Decoded, Decoder, Site};
use binary::Text;
use isa::risc::print_decimal;

pub trait Architecture {
    const BYTES_PER_LINE: usize = 4;

    /// `None` if the bytes end too soon.
    fn instruction(&mut self, site: &Site, text: &mut Vec<u8>) -> Option<Decoded>;

    /// How many of so many bytes of data go on a line.
    fn data_size(address: u64, room: usize) -> usize {
        match room.min(4 - address as usize % 4) {
            3 => 2 - address as usize % 2,
            size => size,
        }
    }
}

pub struct Risc<A> {
    architecture: A,
    text: Vec<u8>,
}

impl<A: Architecture + 'static> Risc<A> {
    pub fn boxed(architecture: A) -> Box<dyn Decoder> {
        Box::new(Risc { architecture, text: Vec::new() })
    }
}

impl<A: Architecture> Decoder for Risc<A> {
    fn decode(&mut self, site: &Site, text: &mut Text) -> Decoded {
        self.text.clear();
        let room = match site.content {
            Content::Data { room } => room.min(site.bytes.len()),
            _ => match self.architecture.instruction(site, &mut self.text) {
                Some(decoded) => {
                    text.put(&self.text);
                    return decoded;
                }
                None => site.bytes.len(),
            },
        };
        let size = A::data_size(site.address, room);
        let value = site.bytes[..size].iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
        text.put([".byte\t0x", ".short\t0x", ".word\t0x"][size / 2]).hex(value, 2 * size);
        Decoded::of(size, size)
    }

    fn bytes_per_line(&self) -> usize {
        A::BYTES_PER_LINE
    }
}

pub fn word_at(bytes: &[u8]) -> Option<u32> {
    bytes.first_chunk().copied().map(u32::from_le_bytes)
}

pub fn halfword_at(bytes: &[u8]) -> Option<u32> {
    bytes.first_chunk().map(|&half| u16::from_le_bytes(half).into())
}

pub fn put_decimal(before: &str, number: i64, text: &mut Vec<u8>) {
    text.extend(before.bytes());
    print_decimal(number, text);
}
