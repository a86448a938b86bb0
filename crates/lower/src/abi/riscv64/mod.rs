//! RISC-V's LP64D calling convention.
//!
//! A float, or a struct that holds just two numbers of which one or both are floats, takes fa0 to fa7 and a0 to a7
//! while there are enough. All else, unnamed arguments included, is cut into words that go in a0 to a7 and then on
//! the stack; a value of more than two words is passed by the address of a copy.
//!
//! An `i32` is an integer of 32 bits or fewer, and the code generator passes it extended by its sign. A piece of a
//! struct has no such promise, so it is always an `i64`.

mod classify;

use super::{Abi, Allowed, Class, Cursor, Passing, Piece, contiguous, jump_statement};
use crate::body::Body;
use crate::lvalue::Lvalue;
use crate::operand::float_type;
use classify::{Numbers, flatten};
use ir::{Access, Place, Type, Value};
use smallvec::{SmallVec, smallvec};
use syntax::tree::{self, Shape, Types};

pub struct Lp64d;

// DWARF's register numbers.
const T2: u8 = 7;
const A0: u8 = 10;
const FA0: u8 = 42;
/// How many registers of each kind hold arguments.
const REGISTERS: u8 = 8;

/// The size of a value that is cut into words, and its alignment on the stack; or `None` if it is too large.
#[inline]
fn layout(types: &Types, class: Class) -> Option<(u32, u32)> {
    let (size, align) = match class {
        Class::Object(ty) => (types.size(ty), types.align(types.plain(ty))),
        Class::Scalar(Shape::Integer { size, .. }) => (size.into(), size.into()),
        Class::Scalar(Shape::Float(format)) => (float_type(format).size().into(), float_type(format).size()),
        Class::Scalar(_) => (0, 0),
    };
    (size <= 16).then_some((size as u32, if size == 0 { 8 } else { align.clamp(8, 16) }))
}

#[inline]
fn take_word(cursor: &mut Cursor, align: u32) -> Place {
    if cursor.integers == REGISTERS {
        return Place::Stack(cursor.take_stack(8, align));
    }
    cursor.integers += 1;
    Place::Register(A0 + cursor.integers - 1)
}

fn by_kind(numbers: &Numbers, cursor: &mut Cursor) -> Option<Passing> {
    let integers = numbers.iter().filter(|(_, ty)| ty.is_integer()).count() as u8;
    if cursor.integers + integers > REGISTERS || cursor.floats + numbers.len() as u8 - integers > REGISTERS {
        return None;
    }
    let piece = |&(offset, ty): &(i32, Type)| {
        if ty.is_integer() {
            return Piece { offset, size: ty.size() as u8, ty: Type::I64, place: take_word(cursor, 8) };
        }
        cursor.floats += 1;
        Piece::new(offset, ty, Place::Register(FA0 + cursor.floats - 1))
    };
    Some(Passing::Pieces(numbers.iter().map(piece).collect()))
}

fn both_kinds(count: u8) -> Vec<(Type, u8)> {
    (0..count).flat_map(|index| [(Type::I64, A0 + index), (Type::F64, FA0 + index)]).collect()
}

impl Abi for Lp64d {
    fn argument(&self, types: &Types, class: Class, cursor: &mut Cursor) -> Passing {
        if !cursor.is_unnamed
            && let Some(passing) = flatten(types, class).and_then(|numbers| by_kind(&numbers, cursor))
        {
            return passing;
        }
        let Some((size, align)) = layout(types, class) else { return Passing::Reference(take_word(cursor, 8)) };
        // `va_arg` will find the registers in memory, where the pair must be aligned.
        if cursor.is_unnamed && align == 16 {
            cursor.integers = cursor.integers.next_multiple_of(2);
        }
        let ty = if matches!(class, Class::Scalar(Shape::Integer { size: ..=4, .. })) { Type::I32 } else { Type::I64 };
        let word = |offset: u8| Piece::new(offset, ty, take_word(cursor, if offset == 0 { align } else { 8 }));
        Passing::Pieces((0..size as u8).step_by(8).map(word).collect())
    }

    fn result(&self, types: &Types, class: Class, cursor: &mut Cursor) -> Passing {
        let passing = self.argument(types, class, &mut Cursor::default());
        cursor.integers += u8::from(matches!(passing, Passing::Reference(_)));
        passing
    }

    fn save_variadic_arguments(&self, body: &mut Body, named: Cursor) -> SmallVec<[Value; 2]> {
        smallvec![contiguous::save_registers(body, named, A0..A0 + REGISTERS)]
    }

    fn argument_registers(&self) -> Vec<(Type, u8)> {
        both_kinds(REGISTERS)
    }

    fn result_registers(&self) -> Vec<(Type, u8)> {
        both_kinds(2)
    }

    fn va_list_size(&self) -> u8 {
        8
    }

    fn va_arg(&self, body: &mut Body, list: Value, ty: tree::Type) -> Lvalue {
        Lvalue::untyped(match layout(body.types, body.class(ty)) {
            Some((size, align)) => contiguous::next(body, list, size, align),
            None => {
                let pointer = contiguous::next(body, list, 8, 8);
                body.builder.load(Type::I64, pointer, 0, Access::ANY)
            }
        })
    }

    fn constraint(&self, letter: u8) -> Option<Allowed> {
        Allowed::by(letter, [b"f", b"A", b"IJKS"])
    }

    fn frame_record(&self, _: i32) -> [i32; 2] {
        [-16, -8]
    }

    fn static_chain(&self) -> Place {
        Place::Register(T2)
    }

    fn write_trampoline(&self, body: &mut Body, address: Value, function: Value, chain: Value) {
        // auipc t2, 0; ld t1, 16(t2); ld t2, 24(t2); jr t1
        body.write_code(address, &[0x0000_0397, 0x0103_b303, 0x0183_b383, 0x0003_0067], [function, chain]);
    }

    fn nonlocal_jump(&self, is_set: bool) -> ir::Assembly {
        let template = match is_set {
            true => "lla a0, 1f\n\tsd s0, 0(a1)\n\tsd a0, 8(a1)\n\tsd sp, 16(a1)\n\tli a0, 0\n1:",
            false => "ld s0, 0(a1)\n\tld a2, 8(a1)\n\tld sp, 16(a1)\n\tli a0, 1\n\tjr a2",
        };
        let others = [1, 7, 9].into_iter().chain(12..32).map(|number| format!("x{number}"));
        let clobbers = others.chain((0..32).map(|number| format!("f{number}"))).filter(|_| is_set);
        jump_statement(template, ["{a0}", "{a1}"], Type::I64, clobbers)
    }
}
