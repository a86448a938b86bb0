//! One stream gives one object, whether it is written directly or printed and then assembled.

use isa::x86::{Instruction, Memory, Mnemonic, Operand, Register, RegisterClass};
use isa::{Modifier, Value};
use quartet_asm::stream::{Binding, Directive, Frame, Section, SectionKind, Stream, SymbolType, temporary_name};
use quartet_asm::{ObjectWriter, Options, TextPrinter};
use std::path::Path;
use target::Target;

fn write_program(stream: &mut impl Stream) {
    let (main, odd) = (stream.symbol(b"main"), stream.symbol(b"$odd \"name\""));
    let (top, end) = (stream.temporary(), stream.temporary());
    let rax = Operand::Register(Register { class: RegisterClass::Quadword, number: 0 });
    let rip = Some(Register { class: RegisterClass::InstructionPointer, number: 0 });
    let displacement = Value { modifier: Modifier::GotPcRel, ..Value::symbol(odd) };
    let load = Instruction::new(Mnemonic::Mov, [rax, Operand::Memory, Operand::None, Operand::None]);
    let jump = Instruction::new(Mnemonic::Jne, [Operand::Target, Operand::None, Operand::None, Operand::None]);
    let inline = format!("1: jmp {}; .skip 200; loop 2f; 2: jmp 1b", temporary_name(end));
    let data = Section { name: b".data.x", flags: Some("aw"), kind: SectionKind::Contents, entry_size: 0, group: None };

    stream.directive(Directive::Binding(main, Binding::Global));
    stream.directive(Directive::Type(main, SymbolType::Function));
    stream.directive(Directive::Label(main));
    stream.directive(Directive::Frame(Frame::Start));
    stream.directive(Directive::Label(top));
    stream.x86(&Instruction { memory: Memory { size: 8, base: rip, displacement, ..Memory::default() }, ..load });
    stream.directive(Directive::Frame(Frame::CfaOffset(16)));
    stream.directive(Directive::InlineAssembly { text: inline.as_bytes(), origin: (b"a.c", 7) });
    stream.directive(Directive::Align { bytes: 16, most: Some(10) });
    stream.x86(&Instruction { immediate: Value::symbol(top), ..jump });
    stream.directive(Directive::Label(end));
    stream.directive(Directive::Frame(Frame::End));
    stream.directive(Directive::SizeToHere(main));
    stream.directive(Directive::Section(data));
    stream.directive(Directive::Bytes(&(0..=255).cycle().take(513).collect::<Vec<u8>>()));
    stream.directive(Directive::Integer { size: 8, value: Value::symbol(odd).plus(-3), minus: None });
    stream.directive(Directive::Leb128 { signed: false, value: Value::symbol(end), minus: Some(top) });
}

#[test]
fn text_assembles_to_the_same_object() {
    let (target, options) = (Target::native(), Options::default());
    let (mut writer, mut printer) = (ObjectWriter::new(target, &options), TextPrinter::new(target));
    write_program(&mut writer);
    write_program(&mut printer);
    let assembled = quartet_asm::assemble(target, &options, Path::new("a.s"), &printer.finish().unwrap());
    assert_eq!(assembled.unwrap(), writer.finish().unwrap());
}
