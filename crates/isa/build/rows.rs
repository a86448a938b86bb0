//! Turns the templates of one mnemonic into forms, in the order in which the encoder is to try them.

use crate::Mnemonic;
use crate::form::{Addressing, Form, Mode, RegisterClass, Scheme, flag, kind};
use crate::template::{Role, Template};

/// The mnemonics that gcc writes with a suffix even when a register gives the size.
const SUFFIXED: &str = "Mov Movabs Lea Add Adc Sub Sbb And Or Xor Cmp Test Not Neg Inc Dec Mul Imul Div Idiv Shl Sal Shr \
    Sar Rol Ror Rcl Rcr Shld Shrd Push Pop Xchg Xadd Cmpxchg Bt Bts Btr Btc Bsf Bsr Popcnt Lzcnt Tzcnt Crc32 Cvtsi2ss \
    Cvtsi2sd Cvttss2si Cvttsd2si";

pub fn key(form: &Form) -> (Mnemonic, u32) {
    (form.mnemonic, form.kinds)
}

pub fn of(mnemonic: Mnemonic, family: &[Template]) -> Vec<Form> {
    let mut rows: Vec<(Form, &Template)> = Vec::new();
    for template in family {
        rows.extend(
            combinations(template).iter().map(|kinds| (Form { mnemonic, ..expand(template, kinds) }, template)),
        );
    }
    rows.sort_by_key(|(form, template)| {
        let rarity = [4, 8, 1, 2].iter().position(|&size| size == form.size).unwrap_or(4);
        let has_modrm = !matches!(form.addressing, Addressing::None | Addressing::Offset);
        // The accumulator's forms save the ModRM byte, but a one-byte immediate saves more.
        (form.kinds, template.rank, form.scheme, rarity, form.immediate, has_modrm)
    });
    rows.chunk_by_mut(|left, right| left.0.kinds == right.0.kinds).for_each(choose_defaults);
    rows.into_iter().map(|(form, _)| form).collect()
}

/// Every list of operand kinds that the template allows.
fn combinations(template: &Template) -> Vec<Vec<u8>> {
    template.operands.iter().fold(vec![Vec::new()], |lists, operand| {
        let extend =
            |list: &Vec<u8>| operand.kinds().into_iter().map(|kind| [&list[..], &[kind]].concat()).collect::<Vec<_>>();
        lists.iter().flat_map(extend).collect()
    })
}

fn expand(template: &Template, kinds: &[u8]) -> Form {
    let mut form = Form { size: suffix_size(template), ..template.form };
    place_operands(&mut form, template, kinds);
    let has_memory = kinds.contains(&kind::MEMORY);
    if has_memory {
        form.flags &= !(flag::ROUNDING | flag::SUPPRESSES_EXCEPTIONS);
        if form.addressing == Addressing::Register {
            form.addressing = Addressing::Memory;
        }
    } else {
        form.flags &= !flag::LOCKABLE;
        (form.memory_size, form.broadcast_size) = (0, 0);
        if form.addressing == Addressing::Register && !template.is("Aam Aad") {
            form.modrm |= 0xc0;
        }
    }
    let is_selector = has_memory && (template.is("Sldt Str Smsw") || kinds.contains(&(RegisterClass::Segment as u8)));
    form.data_prefix_modes = match template.operand_size {
        _ if form.scheme != Scheme::Legacy || is_selector => 0,
        _ if form.prefix == 1 => form.modes,
        2 => Mode::Bits32 as u8 | Mode::Bits64 as u8,
        4 => Mode::Bits16 as u8,
        _ => 0,
    };
    form.flags |= derived_flags(template, kinds);
    form
}

fn place_operands(form: &mut Form, template: &Template, kinds: &[u8]) {
    form.kinds = u32::from_le_bytes(std::array::from_fn(|index| kinds.get(index).copied().unwrap_or(kind::NONE)));
    for (position, (operand, &kind)) in (0..).zip(template.operands.iter().zip(kinds)) {
        match operand.role {
            Role::Reg => form.reg = position,
            Role::Rm => form.rm = position,
            Role::Both => (form.reg, form.rm) = (position, position),
            Role::Vvvv => form.vvvv = position,
            Role::Is4 => form.is4 = position,
            Role::Implied | Role::Immediate | Role::Target => {}
        }
        let beyond_reach = if form.scheme == Scheme::Evex { 0 } else { 16 };
        form.fixed_mask |= u32::from(operand.fixed.0 | beyond_reach) << (8 * position);
        form.fixed_numbers |= u32::from(operand.fixed.1) << (8 * position);
        if kind == RegisterClass::Byte as u8 {
            form.byte_registers |= 4 << (8 * position);
        }
    }
}

fn derived_flags(template: &Template, kinds: &[u8]) -> u16 {
    let form = &template.form;
    let has_memory = kinds.contains(&kind::MEMORY);
    let loads = form.opcode == 0x8b || form.opcode == 0x85 || form.opcode & 0xc7 == 3;
    let is_relaxable = form.map == 0 && (loads || template.is("Call Jmp"));
    let moves_segment = kinds.contains(&(RegisterClass::Segment as u8));
    let flags = [
        (kinds.contains(&(RegisterClass::HighByte as u8)), flag::NO_REX),
        (has_memory && is_relaxable, flag::GOT_RELAXABLE),
        (template.is(SUFFIXED) && !moves_segment, flag::SUFFIXED),
    ];
    flags.iter().map(|&(present, flag)| u16::from(present) * flag).sum()
}

/// The size that an AT&T suffix names: the operation's as a rule, but the source's where the two differ.
fn suffix_size(template: &Template) -> u8 {
    let form = &template.form;
    let mut integers = template.operands.iter().filter(|operand| operand.fixed.1 == 0);
    if template.is("Movzx Movsx Movsxd Crc32") {
        form.memory_size
    } else if template.operand_size != 0 {
        template.operand_size
    } else if let Some(size) = integers.find_map(|operand| operand.integer_size()) {
        size
    } else if template.wide_by_default {
        8
    } else if form.scheme >= Scheme::Vex {
        16 << form.length
    } else if template.is("Sysret Sysexit") {
        4
    } else if template.is("In Out") {
        1
    } else {
        form.memory_size
    }
}

/// Among forms that differ only in size, marks those that are meant when no size is given.
fn choose_defaults(group: &mut [(Form, &Template)]) {
    for mode in [Mode::Bits16, Mode::Bits32, Mode::Bits64] {
        let mut rivals: Vec<_> = group.iter_mut().filter(|(form, _)| form.modes & mode as u8 != 0).collect();
        let Some((first, _)) = rivals.first() else { continue };
        let sizes_differ = rivals.iter().any(|(form, _)| form.size != first.size);
        let addresses_differ = rivals.iter().any(|(form, _)| form.address_size != first.address_size);
        let memories_differ = rivals.iter().any(|(form, _)| form.memory_size != first.memory_size);
        let is_stack = rivals.iter().any(|(_, template)| template.wide_by_default);
        for (form, template) in &mut rivals {
            let is_told_by_registers = form.scheme >= Scheme::Vex && !memories_differ;
            let right_size = !sizes_differ
                || is_told_by_registers
                || Some(form.size) == default_size(form, template, mode, is_stack);
            if right_size && (!addresses_differ || form.address_size == mode as u8) {
                form.default_modes |= mode as u8;
            }
            let is_port = template.is("In Out");
            if sizes_differ && (memories_differ || is_port) && !template.is("Push Pop Call Jmp") {
                form.flags |= flag::AMBIGUOUS;
            }
        }
    }
}

fn default_size(form: &Form, template: &Template, mode: Mode, is_stack: bool) -> Option<u8> {
    Some(match mode {
        _ if form.size >= 16 => return None,
        _ if template.mnemonic.starts_with("Fi") => 2,
        _ if template.is("Movzx Movsx") => 1,
        Mode::Bits16 if template.operand_size != 0 => 2,
        Mode::Bits64 if is_stack => 8,
        _ => 4,
    })
}
