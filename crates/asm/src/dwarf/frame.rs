//! Unwind tables, from the `.cfi_*` directives.
//!
//! Each function gets an FDE: a little program whose instructions either step forward through the code or change
//! the rule for finding a saved register. What functions have in common, such as the rules at their first
//! instruction, goes in a CIE that they share.

use crate::object::{ObjectWriter, Origin, Place, write_leb128};
use crate::stream::Frame;
use base::{Result, bail, error};
use gimli::constants::*;
use isa::Symbol;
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
    /// On AArch64, the return address is signed with the B key.
    BKey,
    /// A byte of the program, as it is.
    Escape(u8),
}

/// What `.cfi_sections` asks for.
#[derive(Clone, Copy, Default)]
pub struct Tables {
    pub eh_frame: bool,
    pub debug_frame: bool,
}

pub struct Frames {
    pub chosen: Tables,
    pub(super) functions: Vec<Function>,
}

impl Default for Frames {
    fn default() -> Frames {
        Frames { chosen: Tables { eh_frame: true, debug_frame: false }, functions: Vec::new() }
    }
}

type Program = SmallVec<[u8; 24]>;
/// A symbol, and the `DW_EH_PE_*` encoding of its address.
pub(super) type Pointer = (u8, Symbol);

/// What a CIE holds.
pub(super) struct Common {
    pub program: Program,
    pub return_address: u16,
    pub is_signal_frame: bool,
    pub uses_b_key: bool,
    pub personality: Option<Pointer>,
    pub language_data_encoding: Option<u8>,
}

impl Common {
    /// Whether a function that wants `other` can use this, and say the rest of its first rules itself.
    pub fn suits(&self, other: &Common) -> bool {
        let facts = |common: &Common| {
            (
                common.return_address,
                common.is_signal_frame,
                common.uses_b_key,
                common.personality,
                common.language_data_encoding,
            )
        };
        facts(self) == facts(other) && other.program.starts_with(&self.program)
    }
}

pub(super) struct Function {
    pub common: Common,
    /// As in GNU as, a table that has one function has all the later ones.
    pub tables: Tables,
    pub start: Place,
    pub end: Option<Place>,
    /// Without the steps forward, whose sizes are not known yet.
    pub program: Program,
    /// Where each step goes in the program, and where it leads.
    pub steps: SmallVec<[(u32, Place); 3]>,
    pub language_data: Option<Pointer>,
    cfa_offset: i64,
    remembered_offsets: Vec<i64>,
    pub origin: Origin,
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
            Rule::ReturnColumn(register @ 256..) => bail!("return column {register} does not fit in a byte"),
            Rule::ReturnColumn(register) => self.common.return_address = register,
            Rule::SignalFrame => self.common.is_signal_frame = true,
            Rule::BKey => self.common.uses_b_key = true,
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
            uses_b_key: false,
            personality: None,
            language_data_encoding: None,
        };
        let (start, origin) = (self.place(), self.report.origin);
        let (end, program, steps, language_data, cfa_offset, remembered_offsets) = Default::default();
        let Frames { chosen, functions } = &mut self.frames;
        let begun = functions.last().map_or(*chosen, |previous| previous.tables);
        let tables = Tables {
            eh_frame: chosen.eh_frame || begun.eh_frame,
            debug_frame: chosen.debug_frame || begun.debug_frame,
        };
        functions.push(Function {
            common,
            tables,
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
}
