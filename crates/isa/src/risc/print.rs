//! Instructions as text. The caller writes the numbers, since a compiler's have symbols and a disassembler's
//! have styles.

use super::{Family, Instruction, Kind, Operand, Register, Width, Word};

pub fn print_decimal(number: i64, text: &mut Vec<u8>) {
    text.extend((number < 0).then_some(b'-'));
    print_digits(number.unsigned_abs(), 10, text);
}

pub fn print_hex(number: u64, text: &mut Vec<u8>) {
    text.extend(b"0x");
    print_digits(number, 16, text);
}

#[inline]
fn print_digits(mut number: u64, radix: u64, text: &mut Vec<u8>) {
    let start = text.len();
    while number != 0 || text.len() == start {
        text.push(b"0123456789abcdef"[(number % radix) as usize]);
        number /= radix;
    }
    text[start..].reverse();
}

impl Family {
    /// `print_atom` is given the position of each immediate, floating number and keyword.
    pub fn print(self, instruction: &Instruction, text: &mut Vec<u8>, print_atom: impl FnMut(usize, &mut Vec<u8>)) {
        self.print_mnemonic(instruction, text);
        self.print_operands(instruction.operands(), text, print_atom);
    }

    pub fn print_operands(
        self,
        operands: &[Operand],
        text: &mut Vec<u8>,
        mut print_atom: impl FnMut(usize, &mut Vec<u8>),
    ) {
        let mut position = 0;
        while let [operand, rest @ ..] = &operands[position..] {
            text.extend(self.separator(position.checked_sub(1).map(|before| operands[before]), operand.kind).bytes());
            match operand.kind {
                Kind::Immediate | Kind::Float | Kind::Word => print_atom(position, text),
                _ if rest.first().is_some_and(|next| matches!(next.kind, Kind::Run | Kind::SpacedRun)) => {
                    position += self.print_run(operand.register(), rest, text);
                }
                _ => self.print_operand(*operand, text),
            }
            position += 1;
        }
    }

    /// On ARM the condition and the width come before the data types: `vaddeq.f32`.
    fn print_mnemonic(self, instruction: &Instruction, text: &mut Vec<u8>) {
        let name = self.table().name(instruction.mnemonic);
        let (stem, types) = name.split_at(name.find('.').unwrap_or(name.len()));
        text.extend(stem.bytes());
        if let Some(condition) = instruction.condition {
            text.extend((self == Family::Aarch64).then_some(b'.'));
            text.extend(condition.name().bytes());
        }
        match instruction.width {
            Width::Any => {}
            Width::Narrow => text.extend(b".n"),
            Width::Wide => text.extend(b".w"),
        }
        text.extend(types.bytes());
    }

    fn separator(self, previous: Option<Operand>, next: Kind) -> &'static str {
        let Some(previous) = previous else { return "\t" };
        match (previous.kind, next) {
            (Kind::Open | Kind::Minus | Kind::Equals, _) => "",
            (_, Kind::Close | Kind::WriteBack | Kind::Caret | Kind::Lane | Kind::Alignment) => "",
            (Kind::Immediate, Kind::Open) if self == Family::Riscv => "",
            _ if self == Family::Riscv => ",",
            _ if previous.is_shift() => " ",
            _ => ", ",
        }
    }

    /// A number that has no symbol is written in decimal.
    pub fn print_operand(self, operand: Operand, text: &mut Vec<u8>) {
        let mut enclosed = |before: &str, after: &str| {
            text.extend(before.bytes());
            print_decimal(operand.number, text);
            text.extend(after.bytes());
        };
        let is_riscv = self == Family::Riscv;
        match operand.kind {
            Kind::Immediate => enclosed(if is_riscv { "" } else { "#" }, ""),
            Kind::Lane => enclosed("[", "]"),
            Kind::Option => enclosed("{", "}"),
            Kind::Alignment => enclosed(" :", ""),
            Kind::Float => text.extend(format!("#{:?}", f64::from_bits(operand.number as u64)).bytes()),
            Kind::Word => text.extend(Word::name(operand.number).bytes()),
            Kind::Open => text.push(if is_riscv { b'(' } else { b'[' }),
            Kind::Close => text.push(if is_riscv { b')' } else { b']' }),
            Kind::WriteBack => text.push(b'!'),
            Kind::Caret => text.push(b'^'),
            Kind::Minus => text.push(b'-'),
            Kind::Equals => text.push(b'='),
            Kind::Lanes => text.extend(b"[]"),
            Kind::RegisterSet => {
                let members = (0..16).filter(|number| operand.number >> number & 1 != 0);
                self.print_list(members.map(|number| Register::new(Kind::R, number)), None, ", ", text);
            }
            _ => self.print_register(operand.register(), text),
        }
    }

    /// Prints a list that starts at `first`, and returns how many of the operands after it that took.
    fn print_run(self, first: Register, rest: &[Operand], text: &mut Vec<u8>) -> usize {
        let (count, step) = (rest[0].number as u16, if rest[0].kind == Kind::Run { 1 } else { 2 });
        let is_arm = self == Family::Arm;
        // AArch64 wraps around, and has its lane after the list. ARM repeats the lane.
        let member = |index| {
            let number = first.number + index * step;
            Register { number: if is_arm { number } else { number % 32 }, ..first }
        };
        let lane = rest.get(1).copied().filter(|lane| is_arm && matches!(lane.kind, Kind::Lane | Kind::Lanes));
        let is_range = match is_arm {
            true => count > 1 && step == 1 && lane.is_none_or(|lane| lane.kind == Kind::Lanes),
            false => count > 2 && first.number + count <= 32,
        };
        if is_range {
            self.print_list([first, member(count - 1)].into_iter(), lane, "-", text);
        } else {
            self.print_list((0..count).map(member), lane, if is_arm { "," } else { ", " }, text);
        }
        1 + usize::from(lane.is_some())
    }

    fn print_list(
        self,
        members: impl Iterator<Item = Register>,
        lane: Option<Operand>,
        between: &str,
        text: &mut Vec<u8>,
    ) {
        text.push(b'{');
        for (index, member) in members.enumerate() {
            text.extend(if index == 0 { "" } else { between }.bytes());
            self.print_register(member, text);
            lane.into_iter().for_each(|lane| self.print_operand(lane, text));
        }
        text.push(b'}');
    }
}
