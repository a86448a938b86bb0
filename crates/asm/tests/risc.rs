//! The tables of AArch64, RISC-V and ARM, row by row, and the stream's two readers on each.

use isa::arm::{self, Mode};
use isa::risc::{
    Brackets, Condition, Context, Family, Instruction, Kind, Literal, Operand, RegisterSet, Row, Width, Word, WriteBack,
};
use isa::{Modifier, Value, aarch64, riscv};
use object::{Object, ObjectSection};
use quartet_asm::stream::{Directive, MachineDirective, Setting, Stream, Unwind};
use quartet_asm::{ObjectWriter, Options, TextPrinter};
use std::path::Path;
use target::Target;

const SAMPLES_PER_ROW: usize = 3;

/// Checks that a stream gives one object, whether it is written directly or printed and then assembled. Returns the code.
fn assemble_both_ways(target: &Target, write: impl Fn(&mut dyn Stream)) -> Vec<u8> {
    let options = Options::default();
    let (mut writer, mut printer) = (ObjectWriter::new(target, &options), TextPrinter::new(target));
    write(&mut writer);
    write(&mut printer);
    let assembled = quartet_asm::assemble(target, &options, Path::new("a.s"), &printer.finish().unwrap()).unwrap();
    let written = writer.finish().unwrap();
    let contents = |bytes| {
        let file = object::File::<&[u8]>::parse(bytes).unwrap();
        let kinds = |section: &object::Section| {
            section.relocations().map(|(at, entry)| (at, entry.flags(), entry.addend())).collect::<Vec<_>>()
        };
        file.sections()
            .filter(|section| !section.name().unwrap().contains("tab") && !section.name().unwrap().starts_with(".rel"))
            .map(|section| (section.data().unwrap().to_vec(), kinds(&section)))
            .collect::<Vec<_>>()
    };
    assert!(contents(&assembled) == contents(&written), "the text gives another object");
    contents(&written).swap_remove(0).0
}

/// What the rows that need `context` decode to, when their fields are filled at random.
fn samples(
    family: Family,
    context: Context,
    decode: impl Fn(u32, &Row) -> Option<(Instruction, &'static Row)>,
) -> Vec<Instruction> {
    let mut random = fastrand::Rng::with_seed(1);
    let rows = family.table().rows().iter().filter(|row| !row.needs.has(context) && !row.needs.has(Context::PARSED));
    let decoded = rows
        .flat_map(|row| [row; SAMPLES_PER_ROW])
        .filter_map(|row| decode(row.bits | random.u32(..) & !row.mask, row));
    let has_target = |row: &Row| row.slots().any(|slot| slot.reference.is_relative());
    // A pair that starts at `s31` is shown, as by GNU objdump, but cannot be written.
    let is_past_last = |operand: &Operand| operand.kind == Kind::S && operand.number == 32;
    let is_wanted = |(instruction, row): &(Instruction, &Row)| {
        !has_target(row) && !row.needs.has(Context::SHOWN) && !instruction.operands().iter().any(is_past_last)
    };
    let instructions: Vec<_> = decoded.filter(is_wanted).map(|(instruction, _)| instruction).collect();
    assert!(instructions.len() > 500);
    instructions
}

fn assert_same(family: Family, written: &Instruction, read: Option<(Instruction, &Row)>) {
    let text = |instruction: &Instruction| {
        let mut text = Vec::new();
        family.print(instruction, &mut text, |at, text| family.print_operand(instruction.operands()[at], text));
        // A register that is both source and destination may be named once or twice.
        let mut pieces: Vec<String> =
            String::from_utf8(text).unwrap().split(['\t', ',']).map(|piece| piece.trim().into()).collect();
        pieces.dedup();
        pieces
    };
    assert_eq!(read.map(|(instruction, _)| text(&instruction)), Some(text(written)));
}

fn words(code: &[u8]) -> impl Iterator<Item = u32> {
    code.as_chunks().0.iter().copied().map(u32::from_le_bytes)
}

#[test]
fn aarch64_rows_survive_a_round_trip() {
    let decode = |bits| aarch64::TABLE.decode(bits, Context::WIDE);
    let instructions = samples(Family::Aarch64, Context::NARROW, |bits, _| decode(bits));
    let code = assemble_both_ways(&target::AARCH64, |stream| {
        instructions.iter().for_each(|instruction| stream.risc(instruction))
    });
    assert_eq!(code.len(), 4 * instructions.len());
    for (instruction, bits) in instructions.iter().zip(words(&code)) {
        // An immediate may have two encodings, of which only one is shown as `mov`.
        if !instruction.is(aarch64::Mnemonic::Orr) {
            assert_same(Family::Aarch64, instruction, decode(bits));
        }
    }
}

#[test]
fn riscv_rows_survive_a_round_trip() {
    let decode = |bits, size: Context| riscv::TABLE.decode(bits, size.with(riscv::EXTENSIONS));
    let instructions = samples(Family::Riscv, Context::NARROW, |bits, _| decode(bits, Context::WIDE));
    let code = assemble_both_ways(&target::RISCV64, |stream| {
        stream.directive(Directive::Machine(MachineDirective::Architecture("rv64g_zba_zbb_zbs")));
        instructions.iter().for_each(|instruction| stream.risc(instruction))
    });
    assert_eq!(code.len(), 4 * instructions.len());
    instructions
        .iter()
        .zip(words(&code))
        .for_each(|(instruction, bits)| assert_same(Family::Riscv, instruction, decode(bits, Context::WIDE)));
}

#[test]
fn every_compressed_instruction_stays_compressed() {
    let decode = |bits| riscv::TABLE.decode(bits, Context::NARROW);
    for (instruction, _) in (0..=0xffff).filter_map(decode) {
        let encoding = riscv::encode(&instruction).filter(|encoding| encoding.row.size() == 2);
        assert_same(Family::Riscv, &instruction, encoding.and_then(|encoding| decode(encoding.bits)));
    }
}

#[test]
fn arm_rows_survive_a_round_trip() {
    let instructions = samples(Family::Arm, Context::THUMB, |bits, _| arm::decode(bits, Mode::Arm));
    let code =
        assemble_both_ways(&target::ARM, |stream| instructions.iter().for_each(|instruction| stream.risc(instruction)));
    assert_eq!(code.len(), 4 * instructions.len());
    instructions
        .iter()
        .zip(words(&code))
        .for_each(|(instruction, bits)| assert_same(Family::Arm, instruction, arm::decode(bits, Mode::Arm)));
}

#[test]
fn thumb_rows_survive_a_round_trip() {
    for mode in [Mode::Thumb, Mode::ThumbInBlock] {
        let sized = |bits, _: &Row| {
            let (mut instruction, row) = arm::decode(bits, mode)?;
            instruction.width = if row.size() == 2 { Width::Narrow } else { Width::Wide };
            Some((instruction, row))
        };
        for instruction in samples(Family::Arm, Context::ARM, sized) {
            let encoding = arm::encode(&instruction, mode);
            assert_same(Family::Arm, &instruction, encoding.and_then(|encoding| sized(encoding.bits, encoding.row)));
        }
    }
}

#[test]
fn immediates_are_judged_rightly() {
    assert!(
        [1, -2, 0x5555_5555_5555_5555, 0x00ff_ff00_00ff_ff00]
            .iter()
            .all(|&mask| aarch64::is_logical_immediate(mask, 64))
    );
    assert!(![0, -1, 5, 0x1234].iter().any(|&mask| aarch64::is_logical_immediate(mask, 64)));
    assert!(aarch64::is_move_immediate(-0x1235, 32) && !aarch64::is_move_immediate(0x12345, 64));
    assert!(aarch64::is_float_immediate(-0.125) && !aarch64::is_float_immediate(0.0) && !arm::is_float_immediate(0.1));
    assert!(arm::is_arm_immediate(0xf000_000f) && !arm::is_arm_immediate(0x1fe));
    assert!(
        arm::is_thumb_immediate(0x1fe) && arm::is_thumb_immediate(0xab00_ab00) && !arm::is_thumb_immediate(0xf000_000f)
    );
    assert_eq!([0, 0x1000, 0x1234, 1 << 40].map(riscv::constant_steps), [1, 1, 2, 2]);
}

#[test]
fn aarch64_symbols_print_as_they_assemble() {
    use aarch64::{Mnemonic::*, SP, x};
    assemble_both_ways(&target::AARCH64, |stream| {
        let (far, near) = (stream.symbol(b"x1"), stream.temporary());
        let with = |modifier| Value { modifier, ..Value::symbol(far) };
        stream.directive(Directive::Label(near));
        stream.risc(&Instruction::new(Stp, (x(29), x(30), Brackets((SP, -16)), WriteBack)));
        stream.risc(&Instruction::new(Adrp, (x(0), with(Modifier::Got))));
        stream.risc(&Instruction::new(Ldr, (x(0), Brackets((x(0), with(Modifier::GotLow))))));
        stream.risc(&Instruction::new(Add, (x(0), x(0), with(Modifier::Low).plus(8))));
        stream.risc(&Instruction::new(Mrs, (x(0), Word::TpidrEl0)));
        stream.risc(&Instruction::new(B, near).when(Condition::Hi));
        stream.risc(&Instruction::new(Bl, far));
    });
}

#[test]
fn riscv_symbols_print_as_they_assemble() {
    use riscv::{Mnemonic::*, x};
    assemble_both_ways(&target::RISCV64, |stream| {
        let (far, start, end) = (stream.symbol(b"a1"), stream.temporary(), stream.temporary());
        stream.directive(Directive::Machine(MachineDirective::Setting(Setting::Pic)));
        stream.directive(Directive::Label(start));
        stream.risc(&Instruction::new(La, (x(10), far)));
        stream.risc(&Instruction::new(
            Sd,
            (x(10), Value { modifier: Modifier::Low, ..Value::symbol(far) }, Brackets(x(11))),
        ));
        stream.risc(&Instruction::new(Call, far));
        stream.risc(&Instruction::new(Bnez, (x(10), start)));
        stream.directive(Directive::Label(end));
        stream.directive(Directive::Integer { size: 4, value: Value::symbol(end), minus: Some(start) });
    });
}

#[test]
fn arm_symbols_print_as_they_assemble() {
    use arm::{Mnemonic::*, r};
    assemble_both_ways(&target::ARM, |stream| {
        let (far, base, end) = (stream.symbol(b"far"), stream.temporary(), stream.temporary());
        let with = |modifier| Value { modifier, ..Value::symbol(far).plus(-4) };
        let machine = |stream: &mut dyn Stream, directive| stream.directive(Directive::Machine(directive));
        machine(stream, MachineDirective::Thumb);
        machine(stream, MachineDirective::Unwind(Unwind::Start));
        stream.risc(&Instruction::new(Push, RegisterSet(0x40f0)));
        machine(stream, MachineDirective::Unwind(Unwind::Save(0x40f0)));
        machine(stream, MachineDirective::Unwind(Unwind::SaveDoubles { first: 8, count: 2 }));
        machine(stream, MachineDirective::Unwind(Unwind::FramePointer { register: 7, base: 13, offset: 4 }));
        stream.risc(&Instruction::new(Movw, (r(0), with(Modifier::Low))).minus(base));
        stream.risc(&Instruction::new(Ldr, (r(1), Literal(Value::number(0x1234_5678)))));
        stream.directive(Directive::Label(base));
        machine(stream, MachineDirective::TableEntry { size: 2, target: end, base, shift: 1 });
        stream.directive(Directive::Integer { size: 4, value: with(Modifier::GotPcRel), minus: Some(base) });
        machine(stream, MachineDirective::LiteralPool);
        stream.directive(Directive::Label(end));
        machine(stream, MachineDirective::Unwind(Unwind::End));
    });
}

#[test]
fn a_conditional_addition_of_twelve_bits_is_spelled_out() {
    let mut printer = TextPrinter::new(&target::ARM);
    printer.risc(&Instruction::new(arm::Mnemonic::Add, (arm::r(7), arm::r(4), 257)).when(Condition::Cc));
    assert_eq!(printer.finish().unwrap(), b"\taddwcc\tr7, r4, #257\n");
}
