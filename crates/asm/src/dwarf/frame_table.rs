//! `.eh_frame` and `.debug_frame`: each function's rules as an FDE, after the CIE that it shares with others.

use super::frame::{Common, Function, Pointer};
use crate::object::{ObjectWriter, Operator, Place};
use gimli::constants::*;
use isa::Value;
use object::elf;

/// The encoding of the addresses in `.eh_frame`, which needs no relocation at run time.
const RELATIVE: u8 = DW_EH_PE_pcrel.0 | DW_EH_PE_sdata4.0;

/// How many earlier CIEs a function looks through before it gets one of its own.
const MOST_COMPARED: usize = 64;

impl ObjectWriter {
    pub(crate) fn write_frames(&mut self) {
        let functions = std::mem::take(&mut self.frames.functions);
        for function in functions.iter().filter(|function| function.end.is_none()) {
            self.report.error_at(function.origin, ".cfi_startproc has no .cfi_endproc");
        }
        if let Some(first) = functions.iter().position(|function| function.tables.eh_frame) {
            self.start_table(".eh_frame", elf::SHF_ALLOC, self.machine.word_size);
            self.write_entries(&functions[first..], Table::Exceptions);
        }
        if let Some(first) = functions.iter().position(|function| function.tables.debug_frame) {
            self.start_table(".debug_frame", elf::SectionFlags(0), self.machine.word_size);
            self.write_entries(&functions[first..], Table::Debug);
        }
    }

    fn write_entries(&mut self, functions: &[Function], table: Table) {
        let mut written: Vec<(&Common, Place)> = Vec::new();
        let word_size = self.machine.word_size;
        let align = if table == Table::Debug { word_size } else { 4 };
        for (index, function) in functions.iter().enumerate() {
            self.report.origin = function.origin;
            let shared =
                written.iter().rev().take(MOST_COMPARED).find(|(common, _)| common.suits(&function.common)).copied();
            let common = shared.unwrap_or_else(|| {
                written.push((&function.common, self.place()));
                self.put_entry(align, |writer| writer.write_common(&function.common, table));
                written[written.len() - 1]
            });
            let align = if index + 1 == functions.len() { word_size } else { align };
            self.put_entry(align, |writer| writer.write_function(function, common, table));
        }
    }

    fn put_entry(&mut self, align: u8, write: impl FnOnce(&mut Self)) {
        self.put_with_length(|writer| {
            write(writer);
            let padding = writer.address(writer.place()).wrapping_neg() % u64::from(align);
            writer.put_integer(padding as u8, DW_CFA_nop.0.into());
        });
    }

    /// The letters of the augmentation say what extra fields there are; `z` says that their size comes first.
    fn write_common(&mut self, common: &Common, table: Table) {
        let is_exceptions = table == Table::Exceptions;
        self.put_integer(4, if is_exceptions { 0 } else { u32::MAX.into() });
        self.put(&[1]);
        let letters = [
            (true, b'z'),
            (common.personality.is_some(), b'P'),
            (common.language_data_encoding.is_some(), b'L'),
            (true, b'R'),
            (common.uses_b_key, b'B'),
        ];
        self.part()
            .data
            .extend(letters.iter().filter(|(present, _)| *present && is_exceptions).map(|(_, letter)| letter));
        self.put_string(if common.is_signal_frame { b"S" } else { b"" });
        self.put_unsigned(self.machine.unwinding.code_alignment.into());
        self.put_signed(self.machine.unwinding.data_alignment);
        self.put(&[common.return_address as u8]);
        if is_exceptions {
            let personality_size = common.personality.map_or(0, |(encoding, _)| 1 + self.pointer_size(encoding));
            self.put(&[personality_size + u8::from(common.language_data_encoding.is_some()) + 1]);
            if let Some(personality) = common.personality {
                self.put(&[personality.0]);
                self.put_pointer(personality);
            }
            self.put(common.language_data_encoding.as_slice());
            self.put(&[RELATIVE]);
        }
        self.put(&common.program);
    }

    fn write_function(&mut self, function: &Function, (common, common_place): (&Common, Place), table: Table) {
        let end = function.end.unwrap_or(function.start);
        if table == Table::Exceptions {
            self.put_integer(4, self.place().offset - common_place.offset);
            let label = self.label_for(function.start);
            self.put_pointer((RELATIVE, label));
            self.put_distance(4, function.start, end);
            self.put(&[function.language_data.map_or(0, |(encoding, _)| self.pointer_size(encoding))]);
            function.language_data.into_iter().for_each(|pointer| self.put_pointer(pointer));
        } else {
            self.put_place(4, common_place);
            self.put_place(self.machine.word_size, function.start);
            self.put_distance(self.machine.word_size, function.start, end);
        }
        self.put(&function.common.program[common.program.len()..]);
        let (mut written, mut previous) = (0, function.start);
        for &(position, place) in &function.steps {
            self.put(&function.program[written..position as usize]);
            self.put_step(previous, place);
            (written, previous) = (position as usize, place);
        }
        self.put(&function.program[written..]);
    }

    fn put_step(&mut self, from: Place, to: Place) {
        let distance =
            self.address(to).wrapping_sub(self.address(from)) / u64::from(self.machine.unwinding.code_alignment);
        let (opcode, size) = match distance {
            0 => return,
            1..0x40 => (DW_CFA_advance_loc.0 | distance as u8, 0),
            0x40..0x100 => (DW_CFA_advance_loc1.0, 1),
            0x100..0x1_0000 => (DW_CFA_advance_loc2.0, 2),
            _ => (DW_CFA_advance_loc4.0, 4),
        };
        self.put_integer(1 + size, distance << 8 | u64::from(opcode));
        if self.is_distance_open(from, to) {
            self.leave_distance_to_linker(size, from, to);
        }
    }

    fn pointer_size(&self, encoding: u8) -> u8 {
        if encoding & 7 == 0 { self.machine.word_size } else { 1 << ((encoding & 7) - 1) }
    }

    fn put_pointer(&mut self, (encoding, symbol): Pointer) {
        let mut value = Value::symbol(symbol);
        if encoding & DW_EH_PE_pcrel.0 != 0 {
            let here = Value::symbol(self.here());
            value = self.combine(Operator::Subtract, value, here).unwrap_or(value);
        }
        self.put_value(self.pointer_size(encoding), value);
    }
}

/// `.eh_frame` is loaded with the program, for exceptions and backtraces; `.debug_frame` is only for debuggers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Table {
    Exceptions,
    Debug,
}
