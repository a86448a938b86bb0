//! From the operands as written to an [`Instruction`]: their order, and the mnemonics that mean one thing or
//! another according to their operands.

use base::{Result, bail};
use isa::Value;
use isa::x86::{Instruction, Memory, Mnemonic, Mode, Operand, Prefixes, Register, RegisterClass, Spelling};

const DX: Register = Register { class: RegisterClass::Word, number: 2 };
const DI: u8 = 7;

/// The string instructions for bytes, words, doublewords and quadwords.
const STRINGS: [&[Mnemonic]; 8] = {
    use Mnemonic::*;
    [
        &[Movsb, Movsw, Movsd, Movsq],
        &[Cmpsb, Cmpsw, Cmpsd, Cmpsq],
        &[Stosb, Stosw, Stosd, Stosq],
        &[Lodsb, Lodsw, Lodsd, Lodsq],
        &[Scasb, Scasw, Scasd, Scasq],
        &[Insb, Insw, Insd],
        &[Outsb, Outsw, Outsd],
        &[Xlatb],
    ]
};

pub enum Written {
    Register(Register),
    Memory(Memory),
    Immediate(Value),
    Target(Value),
}

pub struct Draft {
    pub instruction: Instruction,
    /// In the order in which they were written. `vpermil2ps` has five.
    operands: [Operand; 5],
    count: usize,
    /// An immediate that was written before the one in `instruction`.
    earlier_immediate: Option<Value>,
    /// Likewise, for string instructions.
    earlier_memory: Option<Memory>,
    /// A segment that was written before the mnemonic.
    segment_prefix: Option<Register>,
    /// The mnemonic is a string instruction's with no letter for the size.
    is_sizeless: bool,
}

impl Draft {
    #[inline]
    pub fn new() -> Draft {
        let (operands, count, earlier_immediate, earlier_memory, segment_prefix, is_sizeless) = Default::default();
        let instruction = Instruction::new(Mnemonic::Nop, [Operand::None; 4]);
        Draft { instruction, operands, count, earlier_immediate, earlier_memory, segment_prefix, is_sizeless }
    }

    /// `movs`, `stos` and the rest, whose operands will give the size.
    pub fn sizeless_string(&mut self, word: &[u8]) -> Option<Spelling> {
        let spelling = Spelling::find(&[word, b"b"].concat())
            .filter(|spelling| STRINGS.iter().any(|sizes| sizes[0] == spelling.mnemonic));
        self.is_sizeless = spelling.is_some();
        spelling
    }

    #[inline]
    fn has(&self, operand: Operand) -> bool {
        self.operands[..self.count]
            .iter()
            .any(|other| std::mem::discriminant(other) == std::mem::discriminant(&operand))
    }

    fn registers(&self) -> impl Iterator<Item = Register> {
        self.operands.iter().filter_map(|operand| operand.register())
    }

    #[inline]
    pub fn push(&mut self, written: Written) -> Result<()> {
        let operand = match written {
            Written::Register(register) => Operand::Register(register),
            // `(%dx)` is a port.
            Written::Memory(Memory { base: Some(DX), index: None, .. }) => Operand::Register(DX),
            Written::Memory(memory) => {
                let earlier = std::mem::replace(&mut self.instruction.memory, memory);
                if self.has(Operand::Memory) {
                    self.earlier_memory = Some(earlier)
                } else {
                    self.segment_prefix = earlier.segment
                }
                Operand::Memory
            }
            Written::Immediate(value) => {
                let earlier = std::mem::replace(&mut self.instruction.immediate, value);
                self.earlier_immediate = self.has(Operand::Immediate).then_some(earlier);
                Operand::Immediate
            }
            Written::Target(value) => {
                self.instruction.immediate = value;
                Operand::Target
            }
        };
        let Some(slot) = self.operands.get_mut(self.count) else { bail!("too many operands") };
        (*slot, self.count) = (operand, self.count + 1);
        Ok(())
    }

    #[inline]
    pub fn finish(&mut self, spelling: Spelling, is_intel: bool, mode: Mode) -> Result<&mut Instruction> {
        let is_reversed = !is_intel && !spelling.mnemonic.keeps_operand_order();
        if is_reversed {
            self.operands[..self.count].reverse();
        }
        if spelling.size != 0 {
            self.instruction.extras.size = spelling.size;
        }
        if let Some(predicate) = spelling.immediate() {
            self.push(Written::Immediate(Value::number(predicate.into())))?;
        }
        self.settle_mnemonic(mode)?;
        self.settle_immediates(is_reversed)?;
        self.settle_memory()?;
        let [first, second, third, fourth, fifth] = self.operands;
        let has_fifth = matches!(self.instruction.mnemonic, Mnemonic::Vpermil2ps | Mnemonic::Vpermil2pd);
        if fifth != if has_fifth { Operand::Immediate } else { Operand::None } {
            bail!("wrong number of operands");
        } else if spelling.destination_size != 0
            && first.register().is_none_or(|register| register.size() != spelling.destination_size)
        {
            bail!("the suffix does not suit the register");
        }
        self.instruction.operands = [first, second, third, fourth];
        if !is_intel {
            self.instruction.mnemonic = self.instruction.exchanged_x87_mnemonic();
        }
        Ok(&mut self.instruction)
    }

    #[inline]
    fn settle_mnemonic(&mut self, mode: Mode) -> Result<()> {
        use Mnemonic::*;
        let has_vector =
            || self.registers().any(|register| matches!(register.class, RegisterClass::Xmm | RegisterClass::Mmx));
        // In 64-bit mode, a four-byte pointer can only be a segment and a 16-bit offset.
        let is_short_far = mode == Mode::Bits64 && self.instruction.memory.size == 4;
        let is_far = is_short_far || self.earlier_immediate.is_some() || matches!(self.instruction.memory.size, 6 | 10);
        let far_size = if is_short_far { 2 } else { self.instruction.extras.size };
        let into_register = self.operands[0].register().is_some();
        let (mnemonic, size) = match self.instruction.mnemonic {
            Movq if !has_vector() => (Mov, 8),
            Jmp if is_far => (Ljmp, far_size),
            Call if is_far => (Lcall, far_size),
            Movsd | Cmpsd if has_vector() => return Ok(()),
            Movsb if into_register => (Movsx, 1),
            Movsw if into_register => (Movsx, 2),
            Movsd if into_register => (Movsx, 4),
            Fadd if self.count == 0 => (Faddp, 0),
            Fmul if self.count == 0 => (Fmulp, 0),
            Fsub if self.count == 0 => (Fsubp, 0),
            Fsubr if self.count == 0 => (Fsubrp, 0),
            Fdiv if self.count == 0 => (Fdivp, 0),
            Fdivr if self.count == 0 => (Fdivrp, 0),
            Mov | Add | Lea | Cmp => return Ok(()),
            other => {
                let sizes = STRINGS.iter().find(|sizes| sizes.contains(&other));
                return sizes.map_or(Ok(()), |sizes| self.settle_string(sizes, mode));
            }
        };
        (self.instruction.mnemonic, self.instruction.extras.size) = (mnemonic, size);
        Ok(())
    }

    /// A string instruction's operands are always the same. Written out, they can only give its size, the size of
    /// its addresses and the segment of its source.
    fn settle_string(&mut self, sizes: &[Mnemonic], mode: Mode) -> Result<()> {
        let memories = [self.has(Operand::Memory).then_some(self.instruction.memory), self.earlier_memory.take()];
        let mut memories = memories.iter().flatten();
        let register = self.registers().find(|&register| register != DX);
        let size = register.map(Register::size).or(memories.clone().map(|memory| memory.size).find(|&size| size != 0));
        let sized = size.map(|size| sizes.get(size.checked_ilog2().unwrap_or(u32::MAX) as usize).copied());
        self.instruction.mnemonic = match sized {
            Some(Some(mnemonic)) if self.is_sizeless || mnemonic == self.instruction.mnemonic => mnemonic,
            None if !self.is_sizeless => self.instruction.mnemonic,
            _ => bail!("the operand size is missing or wrong"),
        };
        if register.is_some_and(|register| register.number != 0) || self.has(Operand::Immediate) {
            bail!("operand type mismatch");
        }
        if memories.clone().any(|memory| memory.base.is_some_and(|base| base.size() != mode as u8)) {
            self.instruction.prefixes.0 |= Prefixes::ADDRESS_SIZE.0;
        }
        if self.has(Operand::Memory) {
            let source = memories.find(|memory| memory.base.is_none_or(|base| base.number != DI));
            self.instruction.memory = Memory { segment: source.and_then(needed_segment), ..Memory::default() };
        }
        (self.operands, self.count) = Default::default();
        Ok(())
    }

    #[inline]
    fn settle_immediates(&mut self, is_reversed: bool) -> Result<()> {
        let Some(mut second) = self.earlier_immediate else { return Ok(()) };
        if !is_reversed {
            std::mem::swap(&mut second, &mut self.instruction.immediate);
        }
        let is_far = matches!(self.instruction.mnemonic, Mnemonic::Ljmp | Mnemonic::Lcall);
        let most = if is_far { u16::MAX } else { u8::MAX.into() };
        match second.as_number() {
            Some(number) if number.unsigned_abs() <= most.into() => {
                self.instruction.extras.second_immediate = number as u16
            }
            _ => bail!("an immediate must be a small constant"),
        }
        Ok(())
    }

    #[inline]
    fn settle_memory(&mut self) -> Result<()> {
        let has_memory = self.has(Operand::Memory);
        let Instruction { memory, extras, .. } = &mut self.instruction;
        if self.earlier_memory.is_some() {
            bail!("too many memory references");
        } else if extras.broadcast.is_some() && !has_memory {
            bail!("only memory can be broadcast");
        }
        let own = if has_memory && memory.segment.is_some() { needed_segment(memory) } else { memory.segment };
        if own.zip(self.segment_prefix).is_some_and(|(own, prefix)| own != prefix) {
            bail!("same type of prefix used twice");
        }
        memory.segment = own.or(self.segment_prefix);
        Ok(())
    }
}

/// The operand's segment, unless it is the one that would be used anyway: ss for the stack, and otherwise ds.
fn needed_segment(memory: &Memory) -> Option<Register> {
    let is_stack = memory.base.is_some_and(|base| matches!(base.number, 4 | 5));
    memory.segment.filter(|segment| segment.number != if is_stack { 2 } else { 3 })
}
