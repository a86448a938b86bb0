//! The AAPCS calling convention, with floats in VFP registers.
//!
//! A float, a short vector, or an aggregate of up to four that are alike takes the lowest run of s0 to s15 that
//! suits it, so a `float` may fill a gap that a `double` has left. All else is cut into words that go in r0 to r3
//! and then on the stack, starting at an even word if it is aligned to eight bytes. A variadic function does
//! without the VFP registers altogether.

use super::{
    Abi, Allowed, Class, Cursor, MAX_ARGUMENT_BYTES, Passing, Piece, contiguous, homogeneous, jump_statement, narrow,
};
use crate::body::Body;
use crate::lvalue::Lvalue;
use crate::operand::float_type;
use ir::{Place, Type, Value};
use smallvec::{SmallVec, smallvec};
use syntax::tree::{self, Shape, Types};

pub struct Aapcs;

// DWARF's register numbers. A `double` goes by the first of the two single registers that it covers.
const R0: u8 = 0;
const R12: u8 = 12;
const S0: u8 = 64;
const CORE_REGISTERS: u8 = 4;
const SINGLE_REGISTERS: u8 = 16;

/// The size of a value, and its alignment on the stack.
#[inline]
fn layout(types: &Types, class: Class) -> (u32, u32) {
    let (size, align) = match class {
        Class::Object(ty) => {
            (types.size(ty).min(MAX_ARGUMENT_BYTES.into()) as u32, homogeneous::natural_align(types, ty))
        }
        Class::Scalar(Shape::Integer { size, .. }) => (size.into(), size.into()),
        Class::Scalar(Shape::Float(format)) => (float_type(format).size(), float_type(format).size()),
        Class::Scalar(_) => (0, 0),
    };
    (size, align.clamp(4, 8))
}

/// The size of each member and their number, if the value belongs in VFP registers.
#[inline]
fn floats(types: &Types, class: Class, cursor: &Cursor) -> Option<(u8, u8)> {
    match class {
        _ if cursor.is_variadic => None,
        Class::Scalar(Shape::Float(format)) => Some((float_type(format).size() as u8, 1)),
        Class::Scalar(_) => None,
        Class::Object(ty) => homogeneous::members(types, ty),
    }
}

/// Once one has missed the registers, so do all that follow.
fn take_floats((size, count): (u8, u8), cursor: &mut Cursor) -> Option<Passing> {
    let (singles, ty) = (size * count / 4, Type::vector(size.min(8).into()));
    let mask = |first: u8| (((1u32 << singles) - 1) << first) as u16;
    let first =
        (0..=SINGLE_REGISTERS - singles).step_by((size / 4).into()).find(|&first| cursor.singles & mask(first) == 0);
    cursor.singles |= first.map_or(u16::MAX, mask);
    let (first, offsets) = (first?, (0..size * count).step_by(ty.size() as usize));
    Some(Passing::Pieces(
        offsets.map(|offset| Piece::new(offset, ty, Place::Register(S0 + first + offset / 4))).collect(),
    ))
}

/// A value is divided between registers and the stack only if nothing is on the stack yet.
#[inline]
fn take_words(size: u32, align: u32, cursor: &mut Cursor) -> Option<Passing> {
    let first = cursor.integers.next_multiple_of(align as u8 / 4);
    let (needed, free) = (size.div_ceil(4), CORE_REGISTERS - first);
    let taken = needed.min(free.into()) as u8;
    let pieces = narrow::words(taken, |index| Place::Register(R0 + first + index));
    cursor.integers = first + taken;
    if needed == taken.into() {
        return Some(Passing::Pieces(pieces));
    }
    let size = size - 4 * u32::from(taken);
    (taken > 0 && cursor.stack == 0).then(|| {
        Passing::Divided(pieces, Place::Object { offset: cursor.take_stack(size.next_multiple_of(4), 4), size })
    })
}

fn all_registers(doubles: u8) -> Vec<(Type, u8)> {
    let core = (R0..R0 + CORE_REGISTERS).map(|number| (Type::I32, number));
    core.chain((0..doubles).map(|index| (Type::F64, S0 + 2 * index))).collect()
}

impl Abi for Aapcs {
    fn argument(&self, types: &Types, class: Class, cursor: &mut Cursor) -> Passing {
        let (size, align) = layout(types, class);
        let in_registers = match floats(types, class, cursor) {
            Some(members) => take_floats(members, cursor),
            None => take_words(size, align, cursor),
        };
        in_registers
            .unwrap_or_else(|| narrow::on_stack(class, size, cursor.take_stack(size.next_multiple_of(4), align)))
    }

    fn result(&self, types: &Types, class: Class, cursor: &mut Cursor) -> Passing {
        let is_large = |ty| types.size(ty) > if types.is_vector(ty) { 16 } else { 4 };
        if matches!(class, Class::Object(ty) if is_large(ty)) && floats(types, class, cursor).is_none() {
            cursor.integers += 1;
            return Passing::Reference(Place::Register(R0));
        }
        self.argument(types, class, &mut { *cursor })
    }

    fn save_variadic_arguments(&self, body: &mut Body, named: Cursor) -> SmallVec<[Value; 2]> {
        smallvec![contiguous::save_registers(body, named, R0..R0 + CORE_REGISTERS)]
    }

    fn argument_registers(&self) -> Vec<(Type, u8)> {
        all_registers(SINGLE_REGISTERS / 2)
    }

    fn result_registers(&self) -> Vec<(Type, u8)> {
        all_registers(4)
    }

    fn va_list_size(&self) -> u8 {
        4
    }

    fn va_arg(&self, body: &mut Body, list: Value, ty: tree::Type) -> Lvalue {
        let (size, align) = layout(body.types, body.class(ty));
        Lvalue::untyped(contiguous::next(body, list, size, align))
    }

    fn shorten_constraints(&self, letters: String) -> String {
        ["Um", "Un", "Uq", "Us", "Ut", "Uv", "Uy"].into_iter().fold(letters, |letters, name| letters.replace(name, "Q"))
    }

    fn constraint(&self, letter: u8) -> Option<Allowed> {
        Allowed::by(letter, [b"hklPtwx", b"Q", b"IJKLMNOGj"])
    }

    fn static_chain(&self) -> Place {
        Place::Register(R12)
    }

    fn write_trampoline(&self, body: &mut Body, address: Value, function: Value, chain: Value) {
        // In A32, as the even address says: ldr ip, chain; ldr pc, function
        body.write_code(address, &[0xe59f_c004, 0xe51f_f004], [function, chain]);
    }

    /// The address that `bl` leaves says which instruction set to come back to.
    fn nonlocal_jump(&self, is_set: bool) -> ir::Assembly {
        let template = match is_set {
            true => "bl 2f\n\tb 1f\n2:\tstr fp, [r1]\n\tstr lr, [r1, #4]\n\tstr sp, [r1, #8]\n\tmov r0, #0\n1:",
            false => "ldr fp, [r1]\n\tldr r2, [r1, #4]\n\tldr r0, [r1, #8]\n\tmov sp, r0\n\tmov r0, #1\n\tbx r2",
        };
        let others = (2..11).chain([12, 14]).map(|number| format!("r{number}"));
        let clobbers = others.chain((0..16).map(|number| format!("d{number}"))).filter(|_| is_set);
        jump_statement(template, ["{r0}", "{r1}"], Type::I32, clobbers)
    }
}
