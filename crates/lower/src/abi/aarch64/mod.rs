//! The AAPCS64 calling convention.
//!
//! A float, a short vector, or an aggregate of up to four that are alike takes one of v0 to v7 for each. Any other
//! value of up to 16 bytes takes one or two of x0 to x7, and a larger one is passed by the address of a copy. A
//! value is never divided: if its registers run out it goes on the stack, and so do all later ones of its kind.

mod classify;
mod variadic;

use super::{Abi, Allowed, Class, Cursor, Passing, Piece, jump_statement};
use crate::body::Body;
use crate::lvalue::Lvalue;
use classify::{Argument, classify};
use ir::{Place, Type, Value};
use smallvec::SmallVec;
use syntax::tree::{self, Types};

pub struct Aapcs64;

// DWARF's register numbers.
const X0: u8 = 0;
const X8: u8 = 8;
const X18: u8 = 18;
const V0: u8 = 64;
/// How many registers of each kind hold arguments.
const REGISTERS: u8 = 8;

/// The first of the registers that the argument takes, if there are enough.
#[inline]
fn take_registers(argument: Argument, cursor: &mut Cursor) -> Option<u8> {
    let (used, base) = if argument.is_float { (&mut cursor.floats, V0) } else { (&mut cursor.integers, X0) };
    let is_paired = !argument.is_float && argument.count == 2 && argument.align == 16;
    let first = if is_paired { used.next_multiple_of(2) } else { *used };
    *used = REGISTERS.min(first + argument.count);
    (first + argument.count <= REGISTERS).then_some(base + first)
}

#[inline]
fn pieces(Argument { count, stride, ty, .. }: Argument, place: impl Fn(u8) -> Place) -> Passing {
    let piece = |index: u8| Piece {
        offset: i32::from(index * stride),
        size: stride.min(ty.size() as u8),
        ty,
        place: place(index),
    };
    Passing::Pieces((0..count).map(piece).collect())
}

impl Abi for Aapcs64 {
    fn argument(&self, types: &Types, class: Class, cursor: &mut Cursor) -> Passing {
        let Some(argument) = classify(types, class) else {
            let register = take_registers(Argument::POINTER, cursor).map(Place::Register);
            return Passing::Reference(register.unwrap_or_else(|| Place::Stack(cursor.take_stack(8, 8))));
        };
        if let Some(first) = take_registers(argument, cursor) {
            return pieces(argument, |index| Place::Register(first + index));
        }
        let offset = cursor.take_stack(argument.size(), argument.align);
        match class {
            Class::Object(ty) => Passing::Copy(Place::Object { offset, size: types.size(ty) as u32 }),
            Class::Scalar(_) => pieces(argument, |index| Place::Stack(offset + 8 * u32::from(index))),
        }
    }

    fn result(&self, types: &Types, class: Class, _: &mut Cursor) -> Passing {
        match self.argument(types, class, &mut Cursor::default()) {
            Passing::Reference(_) => Passing::Reference(Place::Register(X8)),
            in_registers => in_registers,
        }
    }

    fn save_variadic_arguments(&self, body: &mut Body, named: Cursor) -> SmallVec<[Value; 2]> {
        variadic::save_registers(body, named)
    }

    fn argument_registers(&self) -> Vec<(Type, u8)> {
        let integers = (X0..=X8).map(|number| (Type::I64, number));
        integers.chain((V0..V0 + REGISTERS).map(|number| (Type::V128, number))).collect()
    }

    fn result_registers(&self) -> Vec<(Type, u8)> {
        let integers = (X0..X0 + 2).map(|number| (Type::I64, number));
        integers.chain((V0..V0 + 4).map(|number| (Type::V128, number))).collect()
    }

    fn va_list_size(&self) -> u8 {
        32
    }

    fn va_start(&self, body: &mut Body, list: Value, named: Cursor, areas: &[Value]) {
        variadic::start(body, list, named, areas);
    }

    fn va_arg(&self, body: &mut Body, list: Value, ty: tree::Type) -> Lvalue {
        variadic::next(body, list, ty)
    }

    fn shorten_constraints(&self, letters: String) -> String {
        ["Ump", "Umq", "Utv", "Utq"].into_iter().fold(letters, |letters, name| letters.replace(name, "Q"))
    }

    fn constraint(&self, letter: u8) -> Option<Allowed> {
        Allowed::by(letter, [b"kwxy", b"Q", b"IJKLMNSYZ"])
    }

    fn static_chain(&self) -> Place {
        Place::Register(X18)
    }

    fn write_trampoline(&self, body: &mut Body, address: Value, function: Value, chain: Value) {
        // bti c; ldr x17, function; ldr x18, chain; br x17
        body.write_code(address, &[0xd503_245f, 0x5800_0071, 0x5800_0092, 0xd61f_0220], [function, chain]);
    }

    fn nonlocal_jump(&self, is_set: bool) -> ir::Assembly {
        let template = match is_set {
            true => "adr x0, 1f\n\tstp x29, x0, [x1]\n\tmov x0, sp\n\tstr x0, [x1, 16]\n\tmov w0, 0\n1:\thint 36",
            false => "ldp x29, x2, [x1]\n\tldr x0, [x1, 16]\n\tmov sp, x0\n\tmov w0, 1\n\tbr x2",
        };
        let others = (2..29).chain([30]).map(|number| format!("x{number}"));
        let clobbers = others.chain((0..32).map(|number| format!("v{number}"))).filter(|_| is_set);
        jump_statement(template, ["{x0}", "{x1}"], Type::I64, clobbers)
    }
}
