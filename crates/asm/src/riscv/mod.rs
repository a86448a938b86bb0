//! RISC-V: instructions into the object, pseudo-instructions, and the psABI's relocations.
//!
//! The linker may *relax* code: shorten a call or the making of an address, once it knows how near the target is.
//! So no distance across such an instruction is final here. A [`GapKind::Relaxable`] follows each one, and
//! whatever spans it is left to the linker: branches, alignment, and differences between labels.

mod extensions;
mod fixup;
mod relocation;
pub mod syntax;

use crate::machine::{Comments, FixupKind, Machine, Unwinding};
use crate::object::{Choice, Fill, GapKind, ObjectWriter};
use crate::risc::{Attribute, Form, InstructionSet, mismatch};
use crate::stream::{Frame, Setting};
use base::{Result, bail, error};
use extensions::Extensions;
use isa::risc::{Brackets, Context, Encoding, Family, Instruction, Kind, Operand, Reference, Register};
use isa::riscv::{self, Mnemonic, Mnemonic::*, RA, TABLE, ZERO};
use isa::{Modifier, Value};
use object::elf;

pub static MACHINE: Machine = Machine {
    elf: elf::EM_RISCV,
    family: Some(Family::Riscv),
    word_size: 8,
    has_addends: true,
    comments: Comments::Hash,
    relocation: relocation::choose,
    constant_part: relocation::constant_part,
    unwinding: Unwinding {
        code_alignment: 1,
        data_alignment: -4,
        return_address: 1,
        initial: &[Frame::DefineCfa { register: 2, offset: 0 }],
    },
};

const FLAG_COMPRESSED: u32 = 1;
const TAG_ARCHITECTURE: u32 = 5;
/// The tags and values that say 1.11.
const PRIVILEGED_VERSION: [(u32, u32); 2] = [(8, 1), (10, 11)];
const SYSTEM_OPCODE: u32 = 0x73;
/// What `tail` jumps through.
const T1: Register = riscv::x(6);

#[derive(Default)]
pub struct State {
    pub settings: Settings,
    pushed: Vec<(Settings, Extensions)>,
    extensions: Extensions,
    /// For the file's header.
    pub flags: u32,
    /// Whether any code may shrink.
    pub has_relaxable: bool,
}

/// What `.option` changes.
#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub relaxes: bool,
    compresses: bool,
    is_position_independent: bool,
    extensions: Context,
}

impl Settings {
    /// The size of the smallest instruction.
    pub fn unit(self) -> u64 {
        if self.compresses { 2 } else { 4 }
    }

    fn context(self) -> Context {
        self.extensions.with(Context::WIDE).with(if self.compresses { Context::NARROW } else { Context::WIDE })
    }
}

/// Whether the next operand of a pseudo-instruction is a symbol, whatever its name.
pub fn wants_symbol(before: &Instruction, is_last: bool) -> bool {
    let is_any = |mnemonics: &[Mnemonic]| mnemonics.iter().any(|&mnemonic| before.is(mnemonic));
    match before.operands().len() {
        0 => before.is(Jump) || is_last && is_any(&[Call, Tail]),
        1 => is_any(&[La, Lla, LaTlsIe, LaTlsGd, Call]) || is_access(before),
        _ => false,
    }
}

fn is_access(instruction: &Instruction) -> bool {
    [Ld, Sd, Lw, Sw, Lb, Lbu, Sb, Lh, Lhu, Sh, Lwu, Fld, Fsd, Flw, Fsw].iter().any(|&mnemonic| instruction.is(mnemonic))
}

impl ObjectWriter {
    pub(crate) fn start_riscv(&mut self) -> Result<()> {
        let options = self.options.risc.clone();
        self.risc.set = InstructionSet::Riscv;
        self.risc.riscv.flags = match options.abi.as_deref().unwrap_or("lp64d") {
            "lp64" => 0,
            "lp64f" => 2,
            "lp64d" => 4,
            other => bail!("the ABI `{other}' is not supported"),
        };
        let settings = &mut self.risc.riscv.settings;
        (settings.relaxes, settings.is_position_independent) =
            (!options.never_relaxes, options.is_position_independent);
        self.choose_riscv(options.architecture.as_deref().unwrap_or("rv64gc"))
    }

    pub(crate) fn choose_riscv(&mut self, architecture: &str) -> Result<()> {
        let state = &mut self.risc.riscv;
        state.extensions = Extensions::parse(architecture)?;
        (state.settings.extensions, state.settings.compresses) =
            (state.extensions.context(), state.extensions.has("c"));
        state.flags = state.flags & !FLAG_COMPRESSED | u32::from(state.settings.compresses);
        Ok(())
    }

    pub(crate) fn riscv_setting(&mut self, setting: Setting) -> Result<()> {
        let State { settings, pushed, extensions, flags, .. } = &mut self.risc.riscv;
        match setting {
            Setting::Pic | Setting::NoPic => settings.is_position_independent = setting == Setting::Pic,
            Setting::Relax | Setting::NoRelax => settings.relaxes = setting == Setting::Relax,
            Setting::Compress => (settings.compresses, *flags) = (true, *flags | FLAG_COMPRESSED),
            Setting::NoCompress => settings.compresses = false,
            Setting::Push => pushed.push((*settings, extensions.clone())),
            Setting::Pop => {
                (*settings, *extensions) = pushed.pop().ok_or_else(|| error!(".option pop with no .option push"))?
            }
        }
        Ok(())
    }

    pub(crate) fn finish_riscv(&mut self) -> Result<()> {
        self.risc.attributes.set(TAG_ARCHITECTURE, Attribute::Text(self.risc.riscv.extensions.spelling().into()));
        self.write_attributes(b".riscv.attributes", b"riscv")
    }

    #[inline]
    pub(crate) fn encode_riscv(&mut self, instruction: &Instruction) -> Result<()> {
        let Some(encoding) = TABLE.encode(instruction, self.risc.riscv.settings.context()) else {
            return self.expand(instruction);
        };
        if encoding.bits & 0x7f == SYSTEM_OPCODE {
            self.note_system_instruction(instruction);
        }
        let Some(position) = encoding.symbolic else { return self.put_encoding(instruction, encoding) };
        if let Reference::Branch | Reference::ShortBranch | Reference::ShortJump =
            Form::of(encoding).slot.get().reference
        {
            return self.branch(instruction, encoding);
        }
        self.put_encoding(instruction, encoding)?;
        if let Modifier::High | Modifier::PcRelHigh | Modifier::TpOffHigh =
            instruction.operands()[usize::from(position)].modifier
        {
            self.note_relaxable();
        }
        Ok(())
    }

    /// An object that names a control register, or has a privileged instruction, says which version of the
    /// privileged architecture it means.
    #[cold]
    fn note_system_instruction(&mut self, instruction: &Instruction) {
        if TABLE.name(instruction.mnemonic).starts_with("csr")
            || [Sret, Mret, Wfi, SfenceVma].iter().any(|&known| instruction.is(known))
        {
            PRIVILEGED_VERSION
                .into_iter()
                .for_each(|(tag, number)| self.risc.attributes.set_default(tag, Attribute::Number(number)));
        }
    }

    /// Says that the linker may shorten the code that ends here.
    fn note_relaxable(&mut self) {
        if self.risc.riscv.settings.relaxes {
            self.risc.riscv.has_relaxable = true;
            self.put_padding(InstructionSet::Riscv, GapKind::Relaxable);
        }
    }

    /// There is as much padding as could be needed, and the linker takes out what is not.
    pub(crate) fn align_for_linker(&mut self, bytes: u64) -> Result<()> {
        let unit = self.risc.riscv.settings.unit();
        let (padding, fill) = (Value::number((bytes - unit) as i64), Fill::Nops(InstructionSet::Riscv));
        self.align_code(unit, u32::MAX)?;
        self.fixup(0, 0, FixupKind::Explicit(elf::R_RISCV_ALIGN), padding);
        self.fill(padding, fill)?;
        self.part().code_end = Some((InstructionSet::Riscv, self.place()));
        self.note_relaxable();
        Ok(())
    }

    /// A conditional branch that does not reach becomes the opposite branch, over a jump.
    fn branch(&mut self, instruction: &Instruction, first: Encoding) -> Result<()> {
        let long = TABLE.encode(instruction, Context::WIDE).map(Form::of);
        let Some(long) = long else { return self.put_encoding(instruction, first) };
        let (target, first) = (self.symbolic_operand(instruction, first)?, Form::of(first));
        let detour = (long.slot.get().reference == Reference::Branch).then(|| {
            let opposite = first.bits ^ if first.size == 2 { 1 << 13 } else { 1 << 12 };
            let (over, _) = first.slot.get().encode(i64::from(first.size) + 4, 0).expect("the jump is near");
            let jump = TABLE.encode(&Instruction::new(J, target), Context::WIDE).expect("a jump takes any symbol");
            (Form { bits: opposite | over, ..first }, Form::of(jump))
        });
        self.put_choice(Choice { target, short: (first.size == 2).then_some(first), long, detour, is_thumb: false })
    }

    /// The pseudo-instructions that are more than one instruction, or may be.
    fn expand(&mut self, instruction: &Instruction) -> Result<()> {
        let operands = instruction.operands();
        let kinds: smallvec::SmallVec<[Kind; 4]> = operands.iter().map(|operand| operand.kind).collect();
        let (register, value) = (|at: usize| operands[at].register(), |at: usize| operands[at].value());
        match kinds[..] {
            [Kind::Immediate] if instruction.is(Call) => self.call(RA, RA, value(0)),
            [Kind::Immediate] if instruction.is(Tail) => self.call(ZERO, T1, value(0)),
            [Kind::X, Kind::Immediate] if instruction.is(Call) => self.call(register(0), T1, value(1)),
            [Kind::Immediate, Kind::X] if instruction.is(Jump) => self.call(ZERO, register(1), value(0)),
            [Kind::X, Kind::Immediate] => self.load(instruction, register(0), value(1)),
            [Kind::X | Kind::F, Kind::Immediate, Kind::X] if is_access(instruction) && value(1).symbol.is_some() => {
                let low = self.upper_part(register(2), value(1), Modifier::PcRelHigh)?;
                self.encode_riscv(&instruction.replacing((operands[0], low, Brackets(register(2)))))
            }
            [Kind::X, Kind::X, Kind::X, Kind::Immediate] if instruction.is(Add) => self.add_thread_pointer(instruction),
            [Kind::X, Kind::X] => self.extend(instruction, register(0), register(1)),
            _ => Err(mismatch(Family::Riscv, instruction)),
        }
    }

    fn load(&mut self, instruction: &Instruction, register: Register, value: Value) -> Result<()> {
        let is_address = instruction.is(La) || instruction.is(Lla);
        let (modifier, second) = match value.as_number() {
            Some(number) if instruction.is(Li) || is_address => return self.load_constant(register, number),
            Some(_) => return Err(mismatch(Family::Riscv, instruction)),
            None if instruction.is(La) && self.risc.riscv.settings.is_position_independent => {
                (Modifier::GotPcRel, Ld.into())
            }
            None if is_address => (Modifier::PcRelHigh, Addi.into()),
            None if instruction.is(LaTlsIe) => (Modifier::GotTpOff, Ld.into()),
            None if instruction.is(LaTlsGd) => (Modifier::TlsGd, Addi.into()),
            None if [Ld, Lw, Lwu, Lh, Lhu, Lb, Lbu].iter().any(|&load| instruction.is(load)) => {
                (Modifier::PcRelHigh, instruction.mnemonic)
            }
            None => return Err(mismatch(Family::Riscv, instruction)),
        };
        let (low, second) = (self.upper_part(register, value, modifier)?, Instruction::new(second, register));
        self.encode_riscv(&if second.is(Addi) {
            second.with((register, low))
        } else {
            second.with((low, Brackets(register)))
        })
    }

    fn load_constant(&mut self, register: Register, number: i64) -> Result<()> {
        let mut steps = smallvec::SmallVec::<[Instruction; 2]>::new();
        riscv::build_constant(register, number, &mut |step| steps.push(*step));
        steps.iter().try_for_each(|step| self.encode_riscv(step))
    }

    /// Appends an `auipc`, and returns the operand that completes the address.
    fn upper_part(&mut self, register: Register, value: Value, modifier: Modifier) -> Result<Value> {
        let label = self.here();
        self.encode_riscv(&Instruction::new(Auipc, (register, Value { modifier, ..value })))?;
        Ok(Value { modifier: Modifier::PcRelLow, ..Value::symbol(label) })
    }

    /// One relocation covers both instructions, so the second is never compressed.
    fn call(&mut self, link: Register, scratch: Register, target: Value) -> Result<()> {
        let target = if target.symbol.is_some() { target } else { Value::symbol(self.symbol_for(target)) };
        self.encode_riscv(&Instruction::new(Auipc, (scratch, Value { modifier: Modifier::Plt, ..target })))?;
        self.encode_wide(&Instruction::new(Jalr, (link, scratch)))?;
        self.note_relaxable();
        Ok(())
    }

    fn encode_wide(&mut self, instruction: &Instruction) -> Result<()> {
        let encoding = TABLE.encode(instruction, Context::WIDE).ok_or_else(|| mismatch(Family::Riscv, instruction))?;
        self.put_encoding(instruction, encoding)
    }

    /// The last operand only marks the instruction, for the linker to take out if it can.
    fn add_thread_pointer(&mut self, instruction: &Instruction) -> Result<()> {
        let [registers @ .., mark @ Operand { modifier: Modifier::TpOffAdd, .. }] = instruction.operands() else {
            return Err(mismatch(Family::Riscv, instruction));
        };
        self.encode_wide(&instruction.replacing(registers))?;
        self.fixup(4, 0, FixupKind::Data, mark.value());
        if self.risc.riscv.settings.relaxes {
            self.fixup(4, 0, FixupKind::Explicit(elf::R_RISCV_RELAX), Value::number(0));
        }
        self.note_relaxable();
        Ok(())
    }

    /// Without the extensions for bit manipulation, these take two shifts.
    fn extend(&mut self, instruction: &Instruction, destination: Register, source: Register) -> Result<()> {
        let known = [(SextB, 56, Srai), (SextH, 48, Srai), (ZextH, 48, Srli), (ZextW, 32, Srli)];
        let found = known.into_iter().find(|&(mnemonic, ..)| instruction.is(mnemonic));
        let (_, shift, back) = found.ok_or_else(|| mismatch(Family::Riscv, instruction))?;
        self.encode_riscv(&Instruction::new(Slli, (destination, source, shift)))?;
        self.encode_riscv(&Instruction::new(back, (destination, destination, shift)))
    }
}
