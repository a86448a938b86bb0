//! A32 and Thumb, in objdump's manner.

use super::risc::{Architecture, halfword_at, put_decimal, word_at};
use super::{Content, Decoded, Site};
use isa::arm::{self, Block, Mnemonic, Mode, PC};
use isa::risc::{
    Codec, Context, Family, Instruction, Kind, NEGATIVE_ZERO, Operand, Reference, Row, Slot, Style, Width, Word,
};

#[derive(Default)]
pub struct Arm {
    block: Block,
}

/// One instruction, on its way to text.
struct Line<'a> {
    instruction: Instruction,
    row: &'static Row,
    bits: u32,
    is_thumb: bool,
    /// What distances count from.
    address: u64,
    decoded: &'a mut Decoded,
    /// What goes after the `@`.
    comment: String,
}

impl Architecture for Arm {
    fn instruction(&mut self, site: &Site, text: &mut Vec<u8>) -> Option<Decoded> {
        let is_thumb = site.content == Content::Thumb;
        let (bits, mut decoded) = match halfword_at(site.bytes)? {
            _ if !is_thumb => (word_at(site.bytes)?, Decoded::of(4, 4)),
            first @ ..0xe800 => (first, Decoded::of(2, 2)),
            first => (first << 16 | halfword_at(&site.bytes[2..])?, Decoded::of(4, 2)),
        };
        let condition = self.block.condition().filter(|_| is_thumb);
        self.block = if is_thumb { self.block.after(bits) } else { Block::default() };
        let mode = if condition.is_some() {
            Mode::ThumbInBlock
        } else if is_thumb {
            Mode::Thumb
        } else {
            Mode::Arm
        };
        let Some((mut instruction, row)) = arm::decode(bits, mode) else {
            text.extend(
                format!("\t\t@ <UNDEFINED> instruction: 0x{bits:0digits$x}", digits = 2 * decoded.length).bytes(),
            );
            return Some(decoded);
        };
        instruction.condition = instruction.condition.or(condition);
        if row.needs.has(Context::SUFFIX_W) {
            instruction.width = Width::Wide;
        } else if row.needs.has(Context::SUFFIX_N) {
            instruction.width = Width::Narrow;
        }
        let address = if site.is_relocated { 0 } else { site.address };
        Line { instruction, row, bits, is_thumb, address, decoded: &mut decoded, comment: String::new() }.print(text);
        Some(decoded)
    }
}

impl Line<'_> {
    fn print(mut self, text: &mut Vec<u8>) {
        let instruction = self.instruction;
        Family::Arm.print(&instruction, text, |position, text| {
            self.print_atom(instruction.operands()[position], self.row.slots[position].get(), text)
        });
        self.explain();
        if !self.comment.is_empty()
            || self.decoded.reference.is_some() && !self.row.slots().any(|slot| slot.reference.is_relative())
        {
            text.extend(b"\t@ ".iter().chain(self.comment.as_bytes()));
        }
    }

    fn refer(&mut self, reference: Reference, distance: i64) {
        let distance = if distance == NEGATIVE_ZERO { 0 } else { distance };
        let target = arm::origin(self.address, reference, self.is_thumb).wrapping_add_signed(distance);
        self.decoded.reference = Some(u64::from(target as u32));
    }

    fn print_atom(&mut self, operand: Operand, slot: &Slot, text: &mut Vec<u8>) {
        let number = operand.number;
        match (operand.kind, slot.style) {
            (Kind::Word, _) => text.extend(keyword(Word::name(number)).bytes()),
            (Kind::Float, _) if slot.codec == Codec::Float8 => {
                self.print_float(f64::from_bits(number as u64), slot, text)
            }
            (Kind::Float, _) => Family::Arm.print_operand(operand, text),
            _ if slot.reference.is_relative() => self.refer(slot.reference, number),
            _ if number == NEGATIVE_ZERO && slot.codec == Codec::Magnitude => text.extend(b"#-0"),
            (_, Style::Hex) if slot.codec == Codec::ByteMask => text.extend(format!("#{number:#018x}").bytes()),
            (_, Style::Hex) => {
                put_decimal("#", if slot.parameter == 32 { (number as i32).into() } else { number }, text);
                self.comment = format!("0x{number:0digits$x}", digits = usize::from(slot.parameter / 4));
            }
            (_, Style::Byte) => text.extend(format!("{number:#04x}").bytes()),
            (_, Style::Halfword) => text.extend(format!("{number:#06x}").bytes()),
            (_, Style::Word) => text.extend(format!("{number:#010x}").bytes()),
            (_, Style::Bare) => {
                put_decimal("", number, text);
                self.note(number);
            }
            (_, Style::Quiet) => put_decimal("#", number, text),
            (_, Style::Decimal) => self.print_decimal(number, slot, text),
        }
    }

    fn print_decimal(&mut self, number: i64, slot: &Slot, text: &mut Vec<u8>) {
        // A rotation that an assembler would not have chosen is spelled out.
        if slot.codec == Codec::Rotated && slot.encode(number, 0).is_some_and(|(bits, mask)| self.bits & mask != bits) {
            put_decimal("#", (self.bits & 0xff).into(), text);
            put_decimal(", ", (self.bits >> 7 & 30).into(), text);
        } else {
            put_decimal("#", number, text);
        }
        let is_thumb_offset = self.row.needs.has(Context::THUMB) && slot.codec == Codec::Magnitude;
        self.note(if is_thumb_offset { number.abs() } else { number });
    }

    fn note(&mut self, number: i64) {
        if !(-16..=32).contains(&number) {
            self.comment = format!("{:#x}", number as u32);
        }
    }

    /// VFP shows the eight bits themselves, and NEON the number.
    fn print_float(&mut self, number: f64, slot: &Slot, text: &mut Vec<u8>) {
        let single = (number as f32).to_bits();
        if self.row.condition_shift == Row::NO_CONDITION {
            text.extend(format!("#{number}").bytes());
            self.comment = format!("{single:#010x}");
        } else {
            put_decimal("#", slot.field.read(self.bits).into(), text);
            let digits =
                [1, 3].into_iter().find(|&digits| (number * 10f64.powi(digits)).fract() == 0.0).unwrap_or(7) as usize;
            self.comment = format!("{single:#010x} {}{number:.digits$}", if number < 0.0 { "" } else { " " });
        }
    }

    /// Says where an address that counts from the pc leads, or what an alias stands for.
    fn explain(&mut self) {
        let (instruction, is_narrow) = (self.instruction, self.row.size() == 2);
        let is_pc = |operand: &Operand| operand.register() == PC;
        match instruction.operands() {
            [.., Operand { kind: Kind::Open, .. }, base, offset, Operand { kind: Kind::Close, .. }]
                if is_pc(base) && offset.kind == Kind::Immediate =>
            {
                self.refer_to_literal(offset.number)
            }
            [_, Operand { kind: Kind::Open, .. }, base, Operand { kind: Kind::Close, .. }] if is_pc(base) => {
                self.refer_to_literal(0)
            }
            [register, base, offset] if is_narrow && is_pc(base) && offset.kind == Kind::Immediate => {
                self.refer_to_literal(offset.number);
                self.comment = format!("(adr r{}, ", register.number);
            }
            [] if instruction.is(Mnemonic::Nop) && self.bits == 0x46c0 => self.comment = "(mov r8, r8)".into(),
            [] if instruction.is(Mnemonic::Nop) && !self.is_thumb => self.comment = "(mov r0, r0)".into(),
            [set] if self.row.slots[0].get().codec == Codec::OneRegister => {
                let mut register = Vec::new();
                Family::Arm.print_operand(Operand::new(Kind::R, set.number.trailing_zeros().into()), &mut register);
                let (register, condition) =
                    (register.escape_ascii(), instruction.condition.map_or("", |condition| condition.name()));
                self.comment = match instruction.is(Mnemonic::Push) {
                    true => format!("(str{condition} {register}, [sp, #-4]!)"),
                    false => format!("(ldr{condition} {register}, [sp], #4)"),
                };
            }
            _ => {}
        }
    }

    fn refer_to_literal(&mut self, offset: i64) {
        self.refer(Reference::Literal, offset);
        let (opening, ending) = if self.row.size() == 2 { ("(", ")") } else { ("", "") };
        (self.comment, self.decoded.ending) = (opening.into(), ending);
    }
}

/// The status registers are in capitals, but not their fields.
fn keyword(name: &str) -> String {
    let is_status = ["apsr", "cpsr", "spsr"].iter().any(|register| name.starts_with(register));
    if is_status { name[..4].to_uppercase() + &name[4..] } else { name.into() }
}

/// Each stub adds to the pc in two or three steps, and then loads the pc. One for Thumb starts with `bx pc`.
pub fn stubs(code: &[u8], start: u64) -> Vec<(u64, u64)> {
    const BX_PC: u32 = 0x4778;
    let (mut stubs, mut open, mut previous) = (Vec::new(), None, 0);
    for (address, bits) in (0..).map(|index: u64| start.wrapping_add(4 * index)).zip(code.chunks(4).filter_map(word_at))
    {
        let instruction = arm::decode(bits, Mode::Arm).map(|(instruction, _)| instruction);
        let offset = instruction.and_then(|instruction| {
            instruction.operands().iter().find(|operand| operand.kind == Kind::Immediate).copied()
        });
        let add = |sum: u64| u64::from((sum as u32).wrapping_add(offset.map_or(0, |offset| offset.number as u32)));
        match (bits >> 12, open.take()) {
            (0xe28fc, _) => {
                open = Some((
                    address.wrapping_sub(if previous & 0xffff == BX_PC { 4 } else { 0 }),
                    add(address.wrapping_add(8)),
                ))
            }
            (0xe28cc, Some((stub, sum))) => open = Some((stub, add(sum))),
            (0xe5bcf, Some((stub, sum))) => stubs.push((stub, add(sum))),
            _ => {}
        }
        previous = bits;
    }
    stubs
}
