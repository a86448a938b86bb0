//! Unwind tables, from the `.cfi_*` directives.
//!
//! Each function gets an FDE: a little program whose instructions either step forward through the code or change
//! the rule for finding a saved register. What functions have in common, such as the rules at their first
//! instruction, goes in a CIE that they share.

use crate::object::{Definition, ObjectWriter, Operator, Origin, Place, write_leb128};
use crate::stream::Frame;
use base::{Result, bail, error};
use gimli::constants::*;
use isa::{Symbol, Value};
use object::elf;
use smallvec::SmallVec;

/// The directives that only hand-written code needs.
#[derive(Clone, Copy)]
pub enum Rule {
    /// `.cfi_startproc simple`, with none of the usual first rules.
    StartBare,
    AdjustCfaOffset(i64),
    /// The register is saved at this offset from the register that the CFA is counted from.
    RelativeOffset {
        register: u16,
        offset: i64,
    },
    /// The register's value is the CFA plus this offset.
    ValueOffset {
        register: u16,
        offset: i64,
    },
    InRegister {
        register: u16,
        holder: u16,
    },
    Undefined(u16),
    SameValue(u16),
    ReturnColumn(u16),
    SignalFrame,
    /// A byte of the program, as it is.
    Escape(u8),
}

pub struct Frames {
    pub wants_eh_frame: bool,
    pub wants_debug_frame: bool,
    functions: Vec<Function>,
}

impl Default for Frames {
    fn default() -> Frames {
        Frames { wants_eh_frame: true, wants_debug_frame: false, functions: Vec::new() }
    }
}

type Program = SmallVec<[u8; 24]>;
/// A symbol, and the `DW_EH_PE_*` encoding of its address.
type Pointer = (u8, Symbol);

/// What a CIE holds.
struct Common {
    program: Program,
    return_address: u16,
    is_signal_frame: bool,
    personality: Option<Pointer>,
    language_data_encoding: Option<u8>,
}

/// How many earlier CIEs a function looks through before it gets one of its own.
const MOST_COMPARED: usize = 64;

impl Common {
    /// Whether a function that wants `other` can use this, and say the rest of its first rules itself.
    fn suits(&self, other: &Common) -> bool {
        let facts = |common: &Common| {
            (common.return_address, common.is_signal_frame, common.personality, common.language_data_encoding)
        };
        facts(self) == facts(other) && other.program.starts_with(&self.program)
    }
}

struct Function {
    common: Common,
    start: Place,
    end: Option<Place>,
    /// Without the steps forward, whose sizes are not known yet.
    program: Program,
    /// Where each step goes in the program, and where it leads.
    steps: SmallVec<[(u32, Place); 3]>,
    language_data: Option<Pointer>,
    cfa_offset: i64,
    remembered_offsets: Vec<i64>,
    origin: Origin,
}

impl Function {
    fn step_to(&mut self, place: Place) {
        if place != self.steps.last().map_or(self.start, |step| step.1) {
            self.steps.push((self.program.len() as u32, place));
        }
    }

    fn instruction(&mut self, opcode: DwCfa, unsigned: &[u64], signed: Option<i64>) {
        let is_initial = self.steps.is_empty() && self.program.is_empty() && opcode != DW_CFA_remember_state;
        let program = if is_initial { &mut self.common.program } else { &mut self.program };
        program.push(opcode.0);
        unsigned.iter().for_each(|&operand| write_leb128(program, false, operand as i64, 1));
        signed.into_iter().for_each(|operand| write_leb128(program, true, operand, 1));
    }

    /// The first 64 registers have short forms, with their number in the opcode.
    fn about_register(&mut self, short: DwCfa, long: DwCfa, register: u16, operands: &[u64]) {
        if register < 64 {
            self.instruction(DwCfa(short.0 | register as u8), operands, None);
        } else {
            self.instruction(long, &[&[register.into()], operands].concat(), None);
        }
    }

    /// Offsets are in units of `alignment`, apart from those of the CFA that are not negative.
    fn apply(&mut self, frame: Frame, alignment: i64) -> Result<()> {
        match frame {
            Frame::Start | Frame::End => {}
            Frame::DefineCfa { register, offset } => {
                self.cfa_offset = offset;
                match u64::try_from(offset) {
                    Ok(offset) => self.instruction(DW_CFA_def_cfa, &[register.into(), offset], None),
                    Err(_) => self.instruction(DW_CFA_def_cfa_sf, &[register.into()], Some(factor(offset, alignment)?)),
                }
            }
            Frame::CfaRegister(register) => self.instruction(DW_CFA_def_cfa_register, &[register.into()], None),
            Frame::CfaOffset(offset) => {
                self.cfa_offset = offset;
                match u64::try_from(offset) {
                    Ok(offset) => self.instruction(DW_CFA_def_cfa_offset, &[offset], None),
                    Err(_) => self.instruction(DW_CFA_def_cfa_offset_sf, &[], Some(factor(offset, alignment)?)),
                }
            }
            Frame::Offset { register, offset } => match factor(offset, alignment)? {
                units @ 0.. => self.about_register(DW_CFA_offset, DW_CFA_offset_extended, register, &[units as u64]),
                units => self.instruction(DW_CFA_offset_extended_sf, &[register.into()], Some(units)),
            },
            Frame::Restore(register) => self.about_register(DW_CFA_restore, DW_CFA_restore_extended, register, &[]),
            Frame::RememberState => {
                self.remembered_offsets.push(self.cfa_offset);
                self.instruction(DW_CFA_remember_state, &[], None);
            }
            Frame::RestoreState => {
                self.cfa_offset = self.remembered_offsets.pop().ok_or_else(|| error!("no CFI state was remembered"))?;
                self.instruction(DW_CFA_restore_state, &[], None);
            }
            Frame::Personality { encoding, symbol } => self.common.personality = pointer(encoding, symbol)?,
            Frame::LanguageData { encoding, symbol } => {
                self.language_data = pointer(encoding, symbol)?;
                self.common.language_data_encoding = self.language_data.map(|_| encoding);
            }
        }
        Ok(())
    }

    fn apply_rule(&mut self, rule: Rule, alignment: i64) -> Result<()> {
        match rule {
            Rule::StartBare => {}
            Rule::AdjustCfaOffset(change) => {
                self.apply(Frame::CfaOffset(self.cfa_offset.wrapping_add(change)), alignment)?
            }
            Rule::RelativeOffset { register, offset } => {
                self.apply(Frame::Offset { register, offset: offset.wrapping_sub(self.cfa_offset) }, alignment)?;
            }
            Rule::ValueOffset { register, offset } => match factor(offset, alignment)? {
                units @ 0.. => self.instruction(DW_CFA_val_offset, &[register.into(), units as u64], None),
                units => self.instruction(DW_CFA_val_offset_sf, &[register.into()], Some(units)),
            },
            Rule::InRegister { register, holder } => {
                self.instruction(DW_CFA_register, &[register.into(), holder.into()], None)
            }
            Rule::Undefined(register) => self.instruction(DW_CFA_undefined, &[register.into()], None),
            Rule::SameValue(register) => self.instruction(DW_CFA_same_value, &[register.into()], None),
            Rule::ReturnColumn(register) => self.common.return_address = register,
            Rule::SignalFrame => self.common.is_signal_frame = true,
            Rule::Escape(byte) => self.program.push(byte),
        }
        Ok(())
    }
}

fn factor(offset: i64, alignment: i64) -> Result<i64> {
    if offset % alignment != 0 {
        bail!("the offset {offset} is not a multiple of {}", alignment.abs());
    }
    Ok(offset / alignment)
}

fn pointer(encoding: u8, symbol: Symbol) -> Result<Option<Pointer>> {
    match encoding & 0x77 {
        _ if encoding == DW_EH_PE_omit.0 => Ok(None),
        0 | 2..=4 | 0x10 | 0x12..=0x14 => Ok(Some((encoding, symbol))),
        _ => bail!("unsupported pointer encoding {encoding:#x}"),
    }
}

/// The encoding of the addresses in `.eh_frame`, which needs no relocation at run time.
const RELATIVE: u8 = DW_EH_PE_pcrel.0 | DW_EH_PE_sdata4.0;

impl ObjectWriter {
    pub(crate) fn frame(&mut self, frame: Frame) -> Result<()> {
        let (unwinding, place) = (&self.machine.unwinding, self.place());
        match frame {
            Frame::Start => {
                self.start_function()?;
                let function = self.open_function()?;
                unwinding.initial.iter().try_for_each(|&rule| function.apply(rule, unwinding.data_alignment))
            }
            Frame::End => {
                self.open_function()?.end = Some(place);
                self.part().open_frame = None;
                Ok(())
            }
            _ => {
                let function = self.open_function()?;
                function.step_to(place);
                function.apply(frame, unwinding.data_alignment)
            }
        }
    }

    pub(crate) fn frame_rule(&mut self, rule: Rule) -> Result<()> {
        if let Rule::StartBare = rule {
            return self.start_function();
        }
        let (alignment, place) = (self.machine.unwinding.data_alignment, self.place());
        let function = self.open_function()?;
        function.step_to(place);
        function.apply_rule(rule, alignment)
    }

    fn start_function(&mut self) -> Result<()> {
        let index = self.frames.functions.len();
        if self.part().open_frame.is_some() {
            bail!("the previous .cfi_startproc has no .cfi_endproc");
        }
        self.part().open_frame = Some(index);
        let return_address = self.machine.unwinding.return_address;
        let common = Common {
            program: Program::new(),
            return_address,
            is_signal_frame: false,
            personality: None,
            language_data_encoding: None,
        };
        let (start, origin) = (self.place(), self.report.origin);
        let (end, program, steps, language_data, cfa_offset, remembered_offsets) = Default::default();
        self.frames.functions.push(Function {
            common,
            start,
            end,
            program,
            steps,
            language_data,
            cfa_offset,
            remembered_offsets,
            origin,
        });
        Ok(())
    }

    fn open_function(&mut self) -> Result<&mut Function> {
        let index = self.part().open_frame.ok_or_else(|| error!("a CFI directive needs a .cfi_startproc before it"))?;
        Ok(&mut self.frames.functions[index])
    }

    pub(crate) fn write_frames(&mut self) {
        let functions = std::mem::take(&mut self.frames.functions);
        for function in functions.iter().filter(|function| function.end.is_none()) {
            self.report.error_at(function.origin, ".cfi_startproc has no .cfi_endproc");
        }
        if self.frames.wants_eh_frame && !functions.is_empty() {
            self.start_table(".eh_frame", elf::SHF_ALLOC, self.machine.word_size);
            self.write_entries(&functions, Table::Exceptions);
        }
        if self.frames.wants_debug_frame && !functions.is_empty() {
            self.start_table(".debug_frame", elf::SectionFlags(0), self.machine.word_size);
            self.write_entries(&functions, Table::Debug);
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
        ];
        self.part()
            .data
            .extend(letters.iter().filter(|(present, _)| *present && is_exceptions).map(|(_, letter)| letter));
        self.put_string(if common.is_signal_frame { b"S" } else { b"" });
        self.put_unsigned(1);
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
        let start = self.address(function.start);
        let size = function.end.map_or(0, |end| self.address(end).wrapping_sub(start));
        if table == Table::Exceptions {
            self.put_integer(4, self.place().offset - common_place.offset);
            let label = self.symbols.unnamed(Definition::Label(function.start));
            self.put_pointer((RELATIVE, label));
            self.put_integer(4, size);
            self.put(&[function.language_data.map_or(0, |(encoding, _)| self.pointer_size(encoding))]);
            function.language_data.into_iter().for_each(|pointer| self.put_pointer(pointer));
        } else {
            self.put_place(4, common_place);
            self.put_place(self.machine.word_size, function.start);
            self.put_integer(self.machine.word_size, size);
        }
        self.put(&function.common.program[common.program.len()..]);
        let (mut written, mut address) = (0, start);
        for &(position, place) in &function.steps {
            self.put(&function.program[written..position as usize]);
            self.put_step(self.address(place).wrapping_sub(address));
            (written, address) = (position as usize, self.address(place));
        }
        self.put(&function.program[written..]);
    }

    fn put_step(&mut self, distance: u64) {
        let (opcode, size) = match distance {
            0 => return,
            1..0x40 => (DW_CFA_advance_loc.0 | distance as u8, 0),
            0x40..0x100 => (DW_CFA_advance_loc1.0, 1),
            0x100..0x1_0000 => (DW_CFA_advance_loc2.0, 2),
            _ => (DW_CFA_advance_loc4.0, 4),
        };
        self.put_integer(1 + size, distance << 8 | u64::from(opcode));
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
