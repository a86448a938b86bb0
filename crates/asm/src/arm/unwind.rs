//! The unwind tables of ARM's exception-handling ABI, from `.fnstart`, `.save` and the rest.
//!
//! `.ARM.exidx` has two words for each function: its address, and a program of a few bytes that undoes its
//! prologue. A longer program, or one with data for a language's handlers, goes in `.ARM.extab`.

use crate::machine::FixupKind;
use crate::object::{ObjectWriter, PartId, SectionSpecification, write_leb128};
use crate::stream::Unwind;
use base::{Result, bail, error};
use isa::{Modifier, Symbol, Value};
use object::elf;

const SP: u8 = 13;
const FINISH: u8 = 0xb0;
/// More than a table has room for.
const MOST_STEPS: usize = 1024;
const CANNOT_UNWIND: i64 = 1;

pub struct Function {
    start: Symbol,
    part: PartId,
    /// In the order of the prologue, which is the reverse of the program's.
    steps: Vec<Vec<u8>>,
    /// How far the stack pointer has gone down, and how much of that is in no step yet.
    depth: i64,
    pending: i64,
    /// The frame pointer, and the depth that it points at.
    frame: Option<(u8, i64)>,
    /// The same for the register that `.movsp` named.
    copy: Option<(u8, i64)>,
    routine: Option<Routine>,
    /// The entry in `.ARM.extab`, once it is written.
    entry: Option<Symbol>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Routine {
    Impossible,
    /// `__aeabi_unwind_cpp_pr0` and its two fellows.
    Standard(u8),
    Custom(Symbol),
}

impl Function {
    fn step(&mut self, bytes: &[u8], pushed: u32) {
        self.flush();
        self.steps.push(bytes.into());
        self.depth += i64::from(pushed);
    }

    /// Adds the steps that move the stack pointer back up.
    fn flush(&mut self) {
        let mut bytes = std::mem::take(&mut self.pending);
        if bytes > 0x200 {
            let mut step = vec![0xb2];
            write_leb128(&mut step, false, (bytes - 0x204) / 4, 1);
            return self.steps.push(step);
        }
        while bytes != 0 && self.steps.len() <= MOST_STEPS {
            let piece = bytes.abs().min(0x100);
            self.steps.push(vec![(piece / 4 - 1) as u8 | if bytes < 0 { 0x40 } else { 0 }]);
            bytes -= piece * bytes.signum();
        }
    }

    /// A run from r4, with or without lr, takes one byte.
    fn save(&mut self, mask: u16) {
        let (run, high, low) = ((mask >> 4).trailing_ones(), mask & !15, mask & 15);
        if (1..=8).contains(&run) && (high & !(1 << 14)).count_ones() == run {
            self.step(&[0xa0 | ((mask >> 14) as u8) << 3 | (run - 1) as u8], 4 * high.count_ones());
        } else if high != 0 {
            self.step(&(0x8000 | mask >> 4).to_be_bytes(), 4 * high.count_ones());
        }
        if low != 0 {
            self.step(&[0xb1, low as u8], 4 * low.count_ones());
        }
    }

    fn save_doubles(&mut self, first: u8, count: u8) {
        for (opcode, from, to) in [(0xc8, first.max(16), first + count), (0xc9, first, (first + count).min(16))] {
            if from < to {
                self.step(&[opcode, (from % 16) << 4 | (to - from - 1)], 8 * u32::from(to - from));
            }
        }
    }

    /// The depth that a register points at.
    fn depth_of(&self, register: u8) -> Result<i64> {
        let known =
            [Some((SP, self.depth)), self.frame, self.copy].into_iter().flatten().find(|known| known.0 == register);
        known.map(|(_, depth)| depth).ok_or_else(|| error!("the base must be sp, or be set by .movsp or .setfp"))
    }

    fn choose(&mut self, routine: Routine) -> Result<()> {
        if *self.routine.get_or_insert(routine) != routine {
            bail!("the function has a different .personality or a .cantunwind already");
        }
        Ok(())
    }

    fn program(&mut self) -> Vec<u8> {
        if let Some((register, depth)) = self.frame.take() {
            self.pending += depth - self.depth;
            self.step(&[0x90 | register], 0);
        }
        self.flush();
        self.steps.iter().rev().flatten().copied().collect()
    }
}

fn checked_offset(bytes: i64) -> Result<i64> {
    if bytes % 4 != 0 || bytes.unsigned_abs() >> 31 != 0 {
        bail!("the offset {bytes} is too large, or not a multiple of 4");
    }
    Ok(bytes)
}

/// The bytes go into words from the top down.
fn words(header: &[u8], program: &[u8]) -> Vec<u8> {
    let mut bytes = [header, program].concat();
    bytes.resize(bytes.len().next_multiple_of(4), FINISH);
    bytes.chunks_mut(4).for_each(<[u8]>::reverse);
    bytes
}

impl ObjectWriter {
    pub(crate) fn unwind(&mut self, directive: Unwind) -> Result<()> {
        if let Unwind::Start = directive {
            let (start, part) = (self.here(), self.sections.current);
            let function = Function {
                start,
                part,
                steps: Vec::new(),
                depth: 0,
                pending: 0,
                frame: None,
                copy: None,
                routine: None,
                entry: None,
            };
            return self
                .risc
                .arm
                .function
                .replace(function)
                .map_or(Ok(()), |_| Err(error!("the previous .fnstart has no .fnend")));
        }
        let function = self.unwound_function()?;
        match directive {
            Unwind::Start => {}
            Unwind::End => return self.end_function(),
            Unwind::Impossible => function.choose(Routine::Impossible)?,
            Unwind::Personality(symbol) => function.choose(Routine::Custom(symbol))?,
            Unwind::Save(mask) => function.save(mask),
            Unwind::SaveDoubles { first, count } => function.save_doubles(first, count),
            Unwind::Pad(bytes) => {
                function.depth += checked_offset(bytes)?;
                function.pending += bytes;
            }
            Unwind::FramePointer { register, base, offset } => {
                function.frame = Some((register, function.depth_of(base)? - checked_offset(offset)?));
            }
            Unwind::HandlerData => {
                let program = function.program();
                self.write_entry(&program)?;
            }
        }
        Ok(())
    }

    fn unwound_function(&mut self) -> Result<&mut Function> {
        self.risc.arm.function.as_mut().ok_or_else(|| error!("an unwinding directive needs a .fnstart before it"))
    }

    pub(super) fn unwind_raw(&mut self, bytes: &[u8], pushed: u32) -> Result<()> {
        self.unwound_function().map(|function| function.step(bytes, pushed))
    }

    /// `.movsp`: `register` is the stack pointer plus `offset`, and the unwinder is to go by it.
    pub(super) fn copy_stack_pointer(&mut self, register: u8, offset: i64) -> Result<()> {
        let function = self.unwound_function()?;
        if matches!(register, 13 | 15) {
            bail!(".movsp cannot name sp or pc");
        } else if function.copy.or(function.frame).is_some_and(|(holder, _)| holder != SP) {
            bail!("the function has a .movsp or a .setfp already");
        }
        function.pending -= checked_offset(offset)?;
        function.step(&[0x90 | register], 0);
        function.copy = Some((register, function.depth - offset));
        Ok(())
    }

    /// `.save` of double registers stands for `fstmx`, which stores a word of padding too.
    pub(super) fn save_padded_doubles(&mut self, first: u8, count: u8) -> Result<()> {
        let pushed = 8 * u32::from(count) + 4;
        match first {
            _ if first + count > 16 => bail!("only .vsave can name the registers from d16 on"),
            8 => self.unwind_raw(&[0xb8 | (count - 1)], pushed),
            _ => self.unwind_raw(&[0xb3, first << 4 | (count - 1)], pushed),
        }
    }

    pub(super) fn choose_standard_routine(&mut self, number: u8) -> Result<()> {
        self.unwound_function()?.choose(Routine::Standard(number))
    }

    /// A table's section is named after the code's, and shares its group.
    fn enter_table(&mut self, stem: &[u8], is_index: bool) -> Result<()> {
        let part = self.unwound_function()?.part;
        let code = self.sections.parts[part].section;
        let name = self.sections.names.bytes(self.sections[code].name);
        let name = [stem, if name == b".text" { b"" } else { name }].concat();
        let (kind, order) =
            if is_index { (elf::SHT_ARM_EXIDX, elf::SHF_LINK_ORDER) } else { (elf::SHT_PROGBITS, Default::default()) };
        let (flags, group) = (elf::SHF_ALLOC | order, self.sections[code].group);
        let table =
            self.switch_to(&SectionSpecification { name: &name, flags, kind: Some(kind), group, ..Default::default() });
        if is_index {
            self.sections[table].linked_to = Some(self.unwound_function()?.start);
        }
        self.align(4, None, None)
    }

    fn put_offset_to(&mut self, symbol: Symbol) -> Result<()> {
        self.integer(4, Value { modifier: Modifier::Relative31, ..Value::symbol(symbol) })
    }

    fn write_entry(&mut self, program: &[u8]) -> Result<()> {
        self.enter_table(b".ARM.extab", false)?;
        let entry = self.here();
        let function = self.unwound_function()?;
        function.entry = Some(entry);
        let more_words = |header: usize| {
            u8::try_from((header + program.len() - 1) / 4).map_err(|_| error!("too many unwinding steps"))
        };
        let header = match *function.routine.get_or_insert(Routine::Standard((program.len() > 3).into())) {
            Routine::Impossible => bail!("a function that cannot be unwound has no handlers"),
            Routine::Standard(0) if program.len() > 3 => bail!("too many unwinding steps for personality routine 0"),
            Routine::Standard(0) => vec![0x80],
            Routine::Standard(number) => vec![0x80 | number, more_words(2)?],
            Routine::Custom(routine) => {
                self.put_offset_to(routine)?;
                vec![more_words(1)?]
            }
        };
        self.bytes(&words(&header, program))
    }

    fn end_function(&mut self) -> Result<()> {
        let function = self.unwound_function()?;
        let program = function.program();
        let routine = *function.routine.get_or_insert(Routine::Standard((program.len() > 3).into()));
        let is_inline = matches!((routine, program.len()), (Routine::Impossible, _) | (Routine::Standard(0), ..=3));
        if function.entry.is_none() && !is_inline {
            self.write_entry(&program)?;
            self.bytes(&[0; 4])?;
        }
        self.enter_table(b".ARM.exidx", true)?;
        let Function { start, part, entry, .. } = self.risc.arm.function.take().expect("the function is open");
        self.put_offset_to(start)?;
        // Nothing else names the routine, and yet the linker must bring it in.
        if let Routine::Standard(number) = routine {
            let name = self.symbols.named(format!("__aeabi_unwind_cpp_pr{number}").as_bytes());
            self.fixup(4, 0, FixupKind::Explicit(elf::R_ARM_NONE), Value::symbol(name));
        }
        match (entry, routine) {
            (Some(entry), _) => self.put_offset_to(entry)?,
            (None, Routine::Impossible) => self.integer(4, Value::number(CANNOT_UNWIND))?,
            (None, _) => self.bytes(&words(&[0x80], &program))?,
        }
        self.sections.current = part;
        Ok(())
    }
}
