//! The stream's reader that writes assembly text, as gcc would.

mod risc;

use crate::machine::Machine;
use crate::parse::cursor::is_in_name;
use crate::stream::{Binding, Directive, Frame, PRIVATE_PREFIX, Section, SectionKind, Stream, SymbolType};
use base::name::{Name, Names};
use base::{Id, IdVec, Result};
use isa::risc::Family;
use isa::x86::{Instruction, Mode};
use isa::{Modifier, Symbol, Value};
use std::io::Write;
use target::{Target, Visibility};

/// How many bytes of a string go on one line.
const STRING_PIECE: usize = 256;

pub struct TextPrinter {
    text: Vec<u8>,
    symbols: SymbolNames,
    x86_mode: Mode,
    family: Option<Family>,
    /// `is_stmt` holds until a `.loc` changes it.
    is_statement: bool,
    pub notes: Option<crate::LineNotes>,
}

#[derive(Default)]
struct SymbolNames {
    names: Names,
    by_symbol: IdVec<Symbol, Option<Name>>,
    by_name: IdVec<Name, Symbol>,
}

/// A piece of a line.
trait Print {
    fn print(self, printer: &mut TextPrinter);
}

/// Bytes in quotes.
struct Quoted<'a>(&'a [u8]);

macro_rules! put {
    ($printer:expr, $($piece:expr),*) => {{ $(Print::print($piece, $printer);)* }};
}

use put;

impl Print for &str {
    fn print(self, printer: &mut TextPrinter) {
        printer.text.extend_from_slice(self.as_bytes());
    }
}

macro_rules! print_numbers {
    ($($number:ty),*) => {$(
        impl Print for $number {
            fn print(self, printer: &mut TextPrinter) {
                write_number(&mut printer.text, "", self);
            }
        }
    )*};
}

print_numbers!(u8, u16, u32, u64, i64);

impl Print for Symbol {
    fn print(self, printer: &mut TextPrinter) {
        printer.symbols.write_symbol(&mut printer.text, self);
    }
}

impl Print for (Value, Option<Symbol>) {
    fn print(self, printer: &mut TextPrinter) {
        printer.symbols.write_value(&mut printer.text, self.0);
        if let Some(minus) = self.1 {
            put!(printer, "-", minus);
        }
    }
}

impl Print for Quoted<'_> {
    fn print(self, printer: &mut TextPrinter) {
        let text = &mut printer.text;
        text.push(b'"');
        for &byte in self.0 {
            match byte {
                b'"' | b'\\' => text.extend([b'\\', byte]),
                b'\n' => text.extend(b"\\n"),
                b'\t' => text.extend(b"\\t"),
                b' '..=b'~' => text.push(byte),
                _ => text.extend([b'\\', b'0' + (byte >> 6), b'0' + (byte >> 3 & 7), b'0' + (byte & 7)]),
            }
        }
        text.push(b'"');
    }
}

fn write_number(text: &mut Vec<u8>, before: &str, number: impl std::fmt::Display) {
    write!(text, "{before}{number}").expect("a vector takes all that it is given");
}

/// Writes a symbol's or section's name, in quotes if it would not be read as a name without them.
fn write_name(text: &mut Vec<u8>, name: &[u8], also_plain: &[u8]) {
    let is_plain = |byte: &u8| is_in_name(*byte) || also_plain.contains(byte);
    if name.iter().all(is_plain) && name.first().is_some_and(|first| !first.is_ascii_digit()) {
        return text.extend_from_slice(name);
    }
    text.push(b'"');
    for &byte in name {
        text.extend(matches!(byte, b'"' | b'\\').then_some(b'\\').into_iter().chain([byte]));
    }
    text.push(b'"');
}

impl SymbolNames {
    fn write_symbol(&self, text: &mut Vec<u8>, symbol: Symbol) {
        match self.by_symbol[symbol] {
            Some(name) => write_name(text, self.names.bytes(name), b""),
            None => write_number(text, PRIVATE_PREFIX, symbol.index()),
        }
    }

    fn write_value(&self, text: &mut Vec<u8>, value: Value) {
        let Some(symbol) = value.symbol else { return write_number(text, "", value.addend) };
        // A name that starts with `$` would be taken for an immediate.
        let needs_parentheses = self.by_symbol[symbol].is_some_and(|name| self.names.bytes(name).starts_with(b"$"));
        text.extend(needs_parentheses.then_some(b'('));
        self.write_symbol(text, symbol);
        text.extend(needs_parentheses.then_some(b')'));
        if value.modifier != Modifier::None {
            text.push(b'@');
            text.extend(value.modifier.name().bytes());
        }
        if value.addend != 0 {
            write_number(text, if value.addend > 0 { "+" } else { "" }, value.addend);
        }
    }
}

impl TextPrinter {
    pub fn new(target: &Target) -> TextPrinter {
        let x86_mode = crate::x86::mode(target.word_size);
        let family = Machine::of(target, &crate::Options::default()).family;
        TextPrinter {
            family,
            text: Vec::new(),
            symbols: SymbolNames::default(),
            x86_mode,
            is_statement: true,
            notes: None,
        }
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        Ok(self.text)
    }

    fn section(&mut self, section: Section) {
        if let (b".text" | b".data" | b".bss", None) = (section.name, section.group) {
            return self.text.extend([b"\t", section.name].concat());
        }
        put!(self, "\t.section\t");
        write_name(&mut self.text, section.name, b"-");
        let Some(flags) = section.flags.or(section.group.map(|_| "")) else { return };
        let group_flag = if section.group.is_some() && !flags.contains('G') { "G" } else { "" };
        let kind = match section.kind {
            SectionKind::Contents => "progbits",
            SectionKind::Zeros => "nobits",
            SectionKind::Note => "note",
            SectionKind::InitArray => "init_array",
            SectionKind::FiniArray => "fini_array",
            SectionKind::PreinitArray => "preinit_array",
        };
        put!(self, ",\"", flags, group_flag, "\",", self.type_mark(), kind);
        if flags.contains('M') {
            put!(self, ",", section.entry_size);
        }
        if let Some(signature) = section.group {
            put!(self, ",");
            write_name(&mut self.text, signature, b"");
            put!(self, ",comdat");
        }
    }

    /// On ARM an `@` would start a comment.
    fn type_mark(&self) -> &'static str {
        if self.family == Some(Family::Arm) { "%" } else { "@" }
    }

    fn symbol_type(&mut self, symbol: Symbol, kind: SymbolType) {
        let name = match kind {
            SymbolType::Function => "function",
            SymbolType::Object => "object",
            SymbolType::IndirectFunction => "gnu_indirect_function",
        };
        put!(self, "\t.type\t", symbol, ", ", self.type_mark(), name);
    }

    fn integer_directive(&self, size: u8) -> &'static str {
        let half = if self.family.is_some() { "\t.short\t" } else { "\t.value\t" };
        ["\t.byte\t", half, "\t.long\t", "\t.quad\t", "\t.octa\t"][size.ilog2() as usize]
    }

    fn bytes(&mut self, bytes: &[u8]) {
        let (last_directive, text) =
            bytes.strip_suffix(b"\0").map_or(("\t.ascii\t", bytes), |text| ("\t.string\t", text));
        let (first, last) = text.split_at(text.len().saturating_sub(1) / STRING_PIECE * STRING_PIECE);
        first.chunks(STRING_PIECE).for_each(|piece| put!(self, "\t.ascii\t", Quoted(piece), "\n"));
        put!(self, last_directive, Quoted(last));
    }

    fn frame(&mut self, frame: Frame) {
        put!(self, "\t.cfi_");
        match frame {
            Frame::Start => put!(self, "startproc"),
            Frame::End => put!(self, "endproc"),
            Frame::DefineCfa { register, offset } => put!(self, "def_cfa ", register, ", ", offset),
            Frame::CfaRegister(register) => put!(self, "def_cfa_register ", register),
            Frame::CfaOffset(offset) => put!(self, "def_cfa_offset ", offset),
            Frame::Offset { register, offset } => put!(self, "offset ", register, ", ", offset),
            Frame::Restore(register) => put!(self, "restore ", register),
            Frame::RememberState => put!(self, "remember_state"),
            Frame::RestoreState => put!(self, "restore_state"),
            Frame::Personality { encoding, symbol } => put!(self, "personality ", encoding, ",", symbol),
            Frame::LanguageData { encoding, symbol } => put!(self, "lsda ", encoding, ",", symbol),
        }
    }

    /// The line markers make an assembler report errors at the `asm` statement.
    fn inline_assembly(&mut self, text: &[u8], file: &[u8], line: u32) {
        put!(self, "#APP\n# ", line, " ", Quoted(file), " 1\n\t");
        self.text.extend_from_slice(text);
        put!(self, "\n# 0 \"\" 2\n#NO_APP");
    }
}

impl Stream for TextPrinter {
    fn symbol(&mut self, name: &[u8]) -> Symbol {
        let SymbolNames { names, by_symbol, by_name } = &mut self.symbols;
        let name = names.intern(name);
        if by_name.get(name).is_none() {
            by_name.push(by_symbol.push(Some(name)));
        }
        by_name[name]
    }

    fn temporary(&mut self) -> Symbol {
        self.symbols.by_symbol.push(None)
    }

    fn x86(&mut self, instruction: &Instruction) {
        self.text.push(b'\t');
        isa::x86::print(instruction, self.x86_mode, &mut self.text, |text, value| {
            self.symbols.write_value(text, value)
        });
        self.text.push(b'\n');
    }

    fn risc(&mut self, instruction: &isa::risc::Instruction) {
        self.risc_instruction(self.family.expect("the target is not x86"), instruction);
    }

    fn directive(&mut self, directive: Directive) {
        if self.notes.as_mut().is_some_and(|notes| notes.take(&directive, self.text.len())) {
            return;
        }
        match directive {
            Directive::Section(section) => self.section(section),
            Directive::Label(symbol) => put!(self, symbol, ":"),
            Directive::Align { bytes, most: None } => put!(self, "\t.balign ", bytes),
            Directive::Align { bytes, most: Some(most) } => put!(self, "\t.balign ", bytes, ",,", most),
            Directive::Binding(symbol, Binding::Local) => put!(self, "\t.local\t", symbol),
            Directive::Binding(symbol, Binding::Global) => put!(self, "\t.globl\t", symbol),
            Directive::Binding(symbol, Binding::Weak) => put!(self, "\t.weak\t", symbol),
            Directive::Visibility(_, Visibility::Default) => return,
            Directive::Visibility(symbol, Visibility::Internal) => put!(self, "\t.internal\t", symbol),
            Directive::Visibility(symbol, Visibility::Hidden) => put!(self, "\t.hidden\t", symbol),
            Directive::Visibility(symbol, Visibility::Protected) => put!(self, "\t.protected\t", symbol),
            Directive::Type(symbol, kind) => self.symbol_type(symbol, kind),
            Directive::Size(symbol, size) => put!(self, "\t.size\t", symbol, ", ", size),
            Directive::SizeToHere(symbol) => put!(self, "\t.size\t", symbol, ", .-", symbol),
            Directive::Set(symbol, value) => put!(self, "\t.set\t", symbol, ",", (value, None)),
            Directive::WeakReference { alias, target } => put!(self, "\t.weakref\t", alias, ",", target),
            Directive::Common { symbol, size, align } => put!(self, "\t.comm\t", symbol, ",", size, ",", align),
            Directive::Bytes(bytes) => self.bytes(bytes),
            Directive::Zeros(0) => return,
            Directive::Zeros(count) => put!(self, "\t.zero\t", count),
            Directive::Integer { size, value, minus } => match self.family {
                Some(family) if value.modifier != Modifier::None => self.modified_integer(family, size, value, minus),
                _ => put!(self, self.integer_directive(size), (value, minus)),
            },
            Directive::Machine(directive) => self.machine_directive(directive),
            Directive::Leb128 { signed: true, value, minus } => put!(self, "\t.sleb128 ", (value, minus)),
            Directive::Leb128 { signed: false, value: Value { symbol: None, addend, .. }, minus: None } => {
                put!(self, "\t.uleb128 ", addend as u64)
            }
            Directive::Leb128 { signed: false, value, minus } => put!(self, "\t.uleb128 ", (value, minus)),
            Directive::SourceFile(name) => put!(self, "\t.file\t", Quoted(name)),
            Directive::LineFile { number, folder: None, name } => put!(self, "\t.file ", number, " ", Quoted(name)),
            Directive::LineFile { number, folder: Some(folder), name } => {
                put!(self, "\t.file ", number, " ", Quoted(folder), " ", Quoted(name))
            }
            Directive::Line { file, line, column, is_statement, ends_prologue } => {
                put!(self, "\t.loc ", file, " ", line, " ", column, if ends_prologue { " prologue_end" } else { "" });
                if std::mem::replace(&mut self.is_statement, is_statement) != is_statement {
                    put!(self, " is_stmt ", u8::from(is_statement));
                }
            }
            Directive::Frame(frame) => self.frame(frame),
            Directive::Identification(text) => put!(self, "\t.ident\t", Quoted(text)),
            Directive::InlineAssembly { text, origin: (file, line) } => self.inline_assembly(text, file, line),
        }
        self.text.push(b'\n');
    }
}
