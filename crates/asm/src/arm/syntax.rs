//! What is particular to ARM's assembly text: the parts of a mnemonic, and the directives.

use crate::parse::Parser;
use crate::parse::cursor::{Cursor, show};
use crate::risc::syntax::{Readings, plain_reading};
use crate::stream::Unwind;
use base::{Result, bail, error};
use isa::Modifier;
use isa::arm::{Mnemonic, TABLE};
use isa::risc::{Condition, Family, Instruction, Kind, Operand, Width};
use smallvec::SmallVec;

type Name = SmallVec<[u8; 32]>;

/// In the order of their numbers, from 4 on, and without `Tag_`.
const TAGS: &str = "CPU_raw_name CPU_name CPU_arch CPU_arch_profile ARM_ISA_use THUMB_ISA_use FP_arch WMMX_arch \
    Advanced_SIMD_arch PCS_config ABI_PCS_R9_use ABI_PCS_RW_data ABI_PCS_RO_data ABI_PCS_GOT_use ABI_PCS_wchar_t \
    ABI_FP_rounding ABI_FP_denormal ABI_FP_exceptions ABI_FP_user_exceptions ABI_FP_number_model ABI_align_needed \
    ABI_align_preserved ABI_enum_size ABI_HardFP_use ABI_VFP_args ABI_WMMX_args ABI_optimization_goals \
    ABI_FP_optimization_goals compatibility - CPU_unaligned_access - FP_HP_extension - ABI_FP_16bit_format - - - \
    MPextension_use - DIV_use";

/// mnemonic: stem condition? ('.w' | '.n')? ('.' type)*
pub fn readings(name: &[u8]) -> Readings {
    let (head, types) = name.split_at(memchr::memchr(b'.', name).unwrap_or(name.len()));
    let (width, types) = match types {
        [b'.', b'w', rest @ ..] => (Width::Wide, rest),
        [b'.', b'n', rest @ ..] => (Width::Narrow, rest),
        _ => (Width::Any, types),
    };
    let mut readings = if types.is_empty() { plain_reading(Family::Arm, head) } else { with_types(head, types) };
    // The divided syntax has the condition before a suffix, as in `addeqs` and `ldmneia`.
    for position in (1..head.len().saturating_sub(1)).rev().take(3) {
        if let Some(condition) = readings.is_empty().then(|| Condition::named(&head[position..position + 2])).flatten()
        {
            readings = with_types(&[&head[..position], &head[position + 2..]].concat(), types);
            readings.iter_mut().for_each(|reading| reading.condition = Some(condition));
        }
    }
    readings.iter_mut().for_each(|reading| reading.width = width);
    readings
}

/// A data type may say more than the instruction cares about: `.s32` will do for `.i32`, for `.32` or for none.
fn with_types(stem: &[u8], types: &[u8]) -> Readings {
    let vaguer: &[&[&[u8]]] = match types {
        [] => &[],
        [b'.', b's' | b'u', size @ ..] => &[&[b".i", size], &[b".", size], &[]],
        b".f" => &[&[b".f32"], &[]],
        [b'.', b'i' | b'f' | b'p', size @ ..] => &[&[b".", size], &[]],
        _ => &[&[]],
    };
    let spelled = |pieces: &[&[u8]]| stem.iter().chain(pieces.iter().copied().flatten()).copied().collect::<Name>();
    let names = std::iter::once(spelled(&[types]))
        .chain(vaguer.iter().filter(|_| stem.starts_with(b"v")).map(|pieces| spelled(pieces)));
    names.filter_map(|name| TABLE.mnemonic_named(&name)).map(|mnemonic| Instruction::new(mnemonic, ())).collect()
}

impl Parser<'_> {
    /// `(GOT)` and its like, after a symbol.
    pub(crate) fn arm_modifier(cursor: &mut Cursor) -> Option<Modifier> {
        cursor.attempt(|cursor| {
            let modifier = cursor.eat(b'(').then(|| Family::Arm.modifier_named(cursor.word()))??;
            cursor.eat(b')').then_some(modifier)
        })
    }

    pub(crate) fn arm_directive(&mut self, name: &[u8], cursor: &mut Cursor) -> Option<Result<()>> {
        let processor = &mut self.out.risc.arm.processor;
        Some(match name {
            b"thumb" | b"force_thumb" => self.out.switch_set(true),
            b"arm" => self.out.switch_set(false),
            b"code" => match self.constant(cursor) {
                Ok(bits @ (16 | 32)) => self.out.switch_set(bits == 16),
                _ => Err(error!(".code needs 16 or 32")),
            },
            b"thumb_func" => self.out.expect_thumb_function(),
            b"thumb_set" => self.thumb_alias(cursor),
            b"syntax" => self.choose_syntax(cursor),
            b"arch" => processor.choose_architecture(&show(cursor.take_rest())),
            b"cpu" => processor.choose_processor(&show(cursor.take_rest())),
            b"fpu" => processor.choose_float_unit(&show(cursor.take_rest())),
            b"arch_extension" => {
                processor.extend(&show(cursor.take_rest()));
                Ok(())
            }
            b"object_arch" => processor.claim_architecture(&show(cursor.take_rest())),
            b"eabi_attribute" => self.arm_attribute(cursor),
            _ => return self.unwind_directive(name, cursor),
        })
    }

    fn choose_syntax(&mut self, cursor: &mut Cursor) -> Result<()> {
        self.out.risc.arm.is_unified = cursor.eat_word("unified");
        if self.out.risc.arm.is_unified || cursor.eat_word("divided") {
            Ok(())
        } else {
            Err(cursor.expected("`unified' or `divided'"))
        }
    }

    fn thumb_alias(&mut self, cursor: &mut Cursor) -> Result<()> {
        let name = { *cursor }.name()?;
        self.named_assignment(cursor, Self::set)?;
        let symbol = self.out.symbols.named(&name);
        self.out.symbols.entries[symbol].is_thumb = true;
        self.out.make_function(symbol);
        Ok(())
    }

    fn arm_attribute(&mut self, cursor: &mut Cursor) -> Result<()> {
        let named = cursor.attempt(|cursor| {
            let name =
                show(cursor.word().strip_prefix(b"Tag_")?).replace("align8", "align").replace("VFP_arch", "FP_arch");
            TAGS.split(' ').position(|known| known == name)
        });
        let tag = named.map_or_else(|| self.number(cursor), |position| Ok(position as u32 + 4))?;
        self.attribute_value(cursor).map(|attribute| self.out.risc.attributes.set(tag, attribute))
    }

    fn unwind_directive(&mut self, name: &[u8], cursor: &mut Cursor) -> Option<Result<()>> {
        let unwind = match name {
            b"fnstart" => Ok(Unwind::Start),
            b"fnend" => Ok(Unwind::End),
            b"cantunwind" => Ok(Unwind::Impossible),
            b"handlerdata" => Ok(Unwind::HandlerData),
            b"personality" => self.named_symbol(cursor).map(Unwind::Personality),
            b"save" | b"vsave" => match self.saved_registers(cursor) {
                Ok(Unwind::SaveDoubles { first, count }) if name == b"save" => {
                    return Some(self.out.save_padded_doubles(first, count));
                }
                saved => saved,
            },
            b"pad" => self.unwind_offset(cursor).map(Unwind::Pad),
            b"setfp" => self.frame_pointer_rule(cursor),
            b"movsp" => return Some(self.stack_pointer_copy(cursor)),
            b"unwind_raw" => return Some(self.raw_unwinding(cursor)),
            b"personalityindex" => match self.constant(cursor) {
                Ok(number @ 0..=2) => return Some(self.out.choose_standard_routine(number as u8)),
                _ => Err(error!("the personality routines are numbered from 0 to 2")),
            },
            _ => return None,
        };
        Some(unwind.and_then(|unwind| self.out.unwind(unwind)))
    }

    fn saved_registers(&mut self, cursor: &mut Cursor) -> Result<Unwind> {
        Ok(match *self.risc_operands(Family::Arm, Instruction::new(Mnemonic::Push, ()), cursor)?.operands() {
            [Operand { kind: Kind::RegisterSet, number, .. }] => Unwind::Save(number as u16),
            [first @ Operand { kind: Kind::D, .. }, run @ Operand { kind: Kind::Run, .. }] => {
                Unwind::SaveDoubles { first: first.number as u8, count: run.number as u8 }
            }
            _ => bail!("expected a list of general or of double registers"),
        })
    }

    fn unwind_offset(&mut self, cursor: &mut Cursor) -> Result<i64> {
        _ = cursor.eat(b'#') || cursor.eat(b'$');
        self.constant(cursor)
    }

    fn optional_offset(&mut self, cursor: &mut Cursor) -> Result<i64> {
        if cursor.eat(b',') { self.unwind_offset(cursor) } else { Ok(0) }
    }

    /// `.setfp register, base, #offset`
    fn frame_pointer_rule(&mut self, cursor: &mut Cursor) -> Result<Unwind> {
        let register = self.expect_risc_register(Family::Arm, Kind::R, cursor)?;
        cursor.expect(b',')?;
        let base = self.expect_risc_register(Family::Arm, Kind::R, cursor)?;
        Ok(Unwind::FramePointer { register, base, offset: self.optional_offset(cursor)? })
    }

    /// `.movsp register, #offset`
    fn stack_pointer_copy(&mut self, cursor: &mut Cursor) -> Result<()> {
        let register = self.expect_risc_register(Family::Arm, Kind::R, cursor)?;
        let offset = self.optional_offset(cursor)?;
        self.out.copy_stack_pointer(register, offset)
    }

    /// `.unwind_raw size, byte...`
    fn raw_unwinding(&mut self, cursor: &mut Cursor) -> Result<()> {
        let (pushed, mut bytes) = (self.number(cursor)?, Vec::new());
        while let Some(byte) = self.optional_number(cursor)? {
            bytes.push(byte);
        }
        self.out.unwind_raw(&bytes, pushed)
    }
}
