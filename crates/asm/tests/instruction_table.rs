//! Every form in the x86 table, against GNU as. Each is made into instructions with several choices of operands,
//! which must give the same bytes when encoded directly, when printed and parsed, and when GNU as parses them; and
//! the same again from objdump's Intel syntax.

use isa::Value;
use isa::x86::form::{Addressing, Form, Immediate, Scheme, flag, kind};
use isa::x86::{self, Instruction, Memory, Mode, Operand, Preference, Register, RegisterClass, Rounding};
use object::{Object, ObjectSection};
use quartet_asm::Options;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use target::Target;

/// Each instruction is padded to this size.
const SLOT: usize = 16;

const CLASSES: [RegisterClass; 16] = {
    use RegisterClass::*;
    [Byte, HighByte, Word, Doubleword, Quadword, Segment, X87, Xmm, Ymm, Zmm, Mmx, Mask, Control, Debug, Bound, Tile]
};

fn register(form: &Form, position: usize, class: RegisterClass, variant: usize) -> Register {
    let count = match class {
        RegisterClass::Xmm | RegisterClass::Ymm | RegisterClass::Zmm if form.scheme == Scheme::Evex => 32,
        RegisterClass::Segment => 6,
        RegisterClass::Bound | RegisterClass::HighByte => 4,
        RegisterClass::X87 | RegisterClass::Mmx | RegisterClass::Mask | RegisterClass::Tile => 8,
        _ => 16,
    };
    let free = [[1, 2, 3, 0], [0, 13, 6, 7], [12, 7, 26, 9], [20, 29, 11, 18]][variant][position] % count;
    let (mask, fixed) = (form.fixed_mask.to_le_bytes()[position], form.fixed_numbers.to_le_bytes()[position]);
    Register { class, number: if class == RegisterClass::HighByte { 4 + free } else { free & !mask | fixed } }
}

fn memory(form: &Form, mode: Mode, variant: usize) -> Memory {
    let size = if form.address_size == 0 { mode as u8 } else { form.address_size };
    let class = [RegisterClass::Word, RegisterClass::Doubleword, RegisterClass::Quadword][size.ilog2() as usize - 1];
    let (base, index, displacement) =
        [(3, None, 0), (5, Some(6), 64), (12, Some(9), -0x1234), (13, None, 128)][variant];
    let index = match form.addressing {
        Addressing::Offset => return Memory { displacement: Value::number(0x1234), ..Memory::default() },
        Addressing::XmmIndex => Some(Register { class: RegisterClass::Xmm, number: 5 }),
        Addressing::YmmIndex => Some(Register { class: RegisterClass::Ymm, number: 5 }),
        Addressing::ZmmIndex => Some(Register { class: RegisterClass::Zmm, number: 21 }),
        _ => index.map(|number| Register { class, number }),
    };
    let (base, displacement) = (Some(Register { class, number: base }), Value::number(displacement));
    Memory { size: form.memory_size, segment: None, base, index, scale: [1, 1, 8, 2][variant], displacement }
}

fn instruction(form: &Form, mode: Mode, variant: usize) -> Option<Instruction> {
    let mut instruction = Instruction::new(form.mnemonic, [Operand::None; 4]);
    for (position, kind) in form.kinds.to_le_bytes().into_iter().enumerate() {
        instruction.operands[position] = match kind {
            kind::NONE => Operand::None,
            kind::MEMORY => Operand::Memory,
            kind::IMMEDIATE => Operand::Immediate,
            kind::TARGET => return None,
            class => Operand::Register(register(form, position, CLASSES[usize::from(class)], variant)),
        };
    }
    if instruction.operands.contains(&Operand::Memory) {
        instruction.memory = memory(form, mode, variant);
    }
    instruction.immediate = Value::number(match form.immediate {
        Immediate::None => 0,
        Immediate::One => 1,
        Immediate::Three | Immediate::Nibble => 3,
        Immediate::Byte | Immediate::SignedByte | Immediate::ByteByte => 0x47,
        Immediate::Quadword => 0x1234_5678_9abc,
        _ => 0x1234,
    });
    instruction.extras.second_immediate = 5;
    decorate(&mut instruction, form, mode, variant);
    let memory = instruction.memory;
    let mut registers =
        instruction.operands.iter().map(|operand| operand.register()).chain([memory.base, memory.index]).flatten();
    registers.all(|register| register.exists_in(mode)).then_some(instruction)
}

fn decorate(instruction: &mut Instruction, form: &Form, mode: Mode, variant: usize) {
    let (has, extras) = (|flag| form.flags & flag != 0, &mut instruction.extras);
    if form.default_modes & mode as u8 == 0 && form.address_size == 0 && form.scheme == Scheme::Legacy {
        extras.size = form.size;
    }
    extras.mask = u8::from(has(flag::NEEDS_MASK) || has(flag::MASKABLE) && variant >= 2) * 3;
    extras.zeroing = has(flag::ZEROING) && variant == 3;
    if variant == 1 && form.broadcast_size != 0 {
        (extras.broadcast, instruction.memory.size) = (Some(form.memory_size / form.broadcast_size), 0);
    } else if variant == 1 && has(flag::ROUNDING | flag::SUPPRESSES_EXCEPTIONS) {
        extras.rounding = Some(if has(flag::ROUNDING) { Rounding::Up } else { Rounding::Quiet });
    } else if variant == 0 && form.scheme == Scheme::Evex {
        extras.preference = Some(Preference::Evex);
    }
}

/// Lines of AT&T syntax, and their bytes.
fn samples(mode: Mode) -> Vec<(String, Vec<u8>)> {
    let forms = x86::forms().iter().filter(|form| form.modes & mode as u8 != 0);
    let instructions = forms.flat_map(|form| (0..4).filter_map(move |variant| instruction(form, mode, variant)));
    let sample = |instruction: Instruction| {
        let (mut bytes, mut text) = ([0; x86::BUFFER_SIZE], Vec::new());
        let length = x86::encode(&instruction, mode, &mut bytes).ok()?.length;
        x86::print(&instruction, mode, &mut text, |text, value| text.extend(value.addend.to_string().bytes()));
        Some((String::from_utf8(text).unwrap(), bytes[..length.into()].to_vec()))
    };
    instructions.filter_map(sample).collect::<BTreeSet<_>>().into_iter().collect()
}

fn source(heading: &str, lines: &[&str]) -> String {
    lines.iter().fold(format!("{heading};"), |text, line| text + line + &format!("; .balign {SLOT}, 0xcc\n"))
}

fn slots(object: &[u8]) -> Vec<Vec<u8>> {
    let file = object::File::parse(object).unwrap();
    file.section_by_name(".text").unwrap().data().unwrap().chunks(SLOT).map(Vec::from).collect()
}

/// Compares the two assemblers on the lines that GNU as accepts, which must be nearly all: it is older than some
/// instructions. Returns those lines' positions and bytes.
fn compare(folder: &Path, heading: &str, lines: &[&str]) -> Vec<(usize, Vec<u8>)> {
    let gnu = |text: &str| {
        std::fs::write(folder.join("t.s"), text).unwrap();
        Command::new("as").args(["-W", "t.s", "-o", "t.o"]).current_dir(folder).output().unwrap()
    };
    let complaints = String::from_utf8(gnu(&source(heading, lines)).stderr).unwrap();
    let refused: BTreeSet<usize> = complaints.lines().filter_map(|line| line.split(':').nth(1)?.parse().ok()).collect();
    let (positions, accepted): (Vec<usize>, Vec<&str>) =
        (0..).zip(lines).filter(|(index, _)| !refused.contains(&(index + 1))).unzip();
    refused.iter().for_each(|line| println!("GNU as refuses: {}", lines[line - 1]));
    assert!(refused.len() * 25 < lines.len());

    let text = source(heading, &accepted);
    assert!(gnu(&text).status.success());
    let theirs = slots(&std::fs::read(folder.join("t.o")).unwrap());
    let ours = slots(
        &quartet_asm::assemble(Target::native(), &Options::default(), Path::new("t.s"), text.as_bytes()).unwrap(),
    );
    let differences = accepted.iter().zip(ours.iter().zip(&theirs)).filter(|(_, (ours, theirs))| ours != theirs);
    let differences: Vec<_> =
        differences.map(|(line, (ours, theirs))| format!("{line}: {ours:02x?}, not {theirs:02x?}")).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    positions.into_iter().zip(theirs).collect()
}

fn check(mode: Mode, directive: &str, machine: &str) {
    let (folder, samples) = (tempfile::tempdir().unwrap(), samples(mode));
    let lines: Vec<&str> = samples.iter().map(|(line, _)| line.as_str()).collect();
    let assembled = compare(folder.path(), directive, &lines);
    let changed = assembled.iter().filter(|(position, bytes)| !bytes.starts_with(&samples[*position].1));
    assert_eq!(changed.map(|(position, _)| lines[*position]).collect::<Vec<_>>(), [""; 0], "printing changed these");

    let arguments = ["-d", "--no-show-raw-insn", "-M", &format!("intel,{machine}"), "t.o"];
    let listing =
        String::from_utf8(Command::new("objdump").args(arguments).current_dir(&folder).output().unwrap().stdout)
            .unwrap();
    // objdump spells VIA's instructions with a dash, which we do not take.
    let lines = listing.lines().filter_map(|line| Some(line.split_once("0:\t")?.1));
    let lines: BTreeSet<&str> = lines.filter(|line| !line.contains("xcrypt-") && !line.contains("xstore-")).collect();
    compare(folder.path(), &format!("{directive}; .intel_syntax noprefix"), &lines.into_iter().collect::<Vec<_>>());
}

#[test]
fn in_64_bit_mode() {
    check(Mode::Bits64, ".code64", "x86-64");
}

#[test]
fn in_32_bit_mode() {
    check(Mode::Bits32, ".code32", "i386");
}
