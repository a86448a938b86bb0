//! The x86-64 System V calling convention (psABI 3.2.3 and 3.5.7).
//!
//! A value of up to 16 bytes is cut into eightbytes. One that holds only floats travels in the next
//! SSE register, and any other in the next integer register. If the registers run out, or the value
//! is larger or misaligned, the whole of it goes on the stack. `long double` goes on the stack, but
//! comes back in the x87's registers.

mod classify;
mod variadic;

use super::{Abi, Allowed, Class, Cursor, MAX_ARGUMENT_BYTES, Passing, Piece, jump_statement};
use crate::body::Body;
use crate::lvalue::Lvalue;
use classify::pieces;
use ir::{Access, Argument, Place, Type, Value};
use smallvec::SmallVec;
use syntax::tree::{self, Shape, TypeKind, Types};
use target::FloatFormat;

pub struct SystemV;

// DWARF's register numbers.
const RAX: u8 = 0;
const RDX: u8 = 1;
const R10: u8 = 10;
/// rdi, rsi, rdx, rcx, r8 and r9.
const INTEGER_ARGUMENTS: &[u8] = &[5, 4, 1, 2, 8, 9];
const XMM0: u8 = 17;
const FLOAT_ARGUMENTS: u8 = 8;
const ST0: u8 = 33;

/// The integer and SSE registers that these pieces take as arguments, if they may use registers.
#[inline]
fn registers_needed(pieces: &[(u8, Type)]) -> Option<(u8, u8)> {
    let integers = pieces.iter().filter(|(_, ty)| ty.is_integer()).count();
    pieces.iter().all(|&(_, ty)| ty != Type::F80).then_some((integers as u8, (pieces.len() - integers) as u8))
}

#[inline]
fn in_registers(pieces: &[(u8, Type)], integers: &[u8], cursor: &mut Cursor) -> Passing {
    let mut place = |&(offset, ty): &(u8, Type)| {
        let (number, taken) = match ty {
            Type::F80 => (ST0 + cursor.floats, &mut cursor.floats),
            _ if ty.is_integer() => (integers[usize::from(cursor.integers)], &mut cursor.integers),
            _ => (XMM0 + cursor.floats, &mut cursor.floats),
        };
        *taken += 1;
        Piece::new(offset, ty, Place::Register(number))
    };
    Passing::Pieces(pieces.iter().map(&mut place).collect())
}

/// The size and alignment of an argument on the stack. A typedef cannot raise a scalar's alignment.
fn stack_layout(types: &Types, class: Class) -> (u32, u32) {
    match class {
        Class::Object(ty) => {
            (types.size(ty).min(MAX_ARGUMENT_BYTES.into()) as u32, types.align(types.plain(ty)).max(8))
        }
        Class::Scalar(Shape::Integer { size: 16, .. } | Shape::Float(FloatFormat::Extended | FloatFormat::Quad)) => {
            (16, 16)
        }
        Class::Scalar(_) => (8, 8),
    }
}

impl Abi for SystemV {
    fn argument(&self, types: &Types, class: Class, cursor: &mut Cursor) -> Passing {
        let pieces = pieces(types, class, cursor);
        if let Some(pieces) = &pieces
            && let Some((integers, floats)) = registers_needed(pieces)
            && usize::from(cursor.integers + integers) <= INTEGER_ARGUMENTS.len()
            && cursor.floats + floats <= FLOAT_ARGUMENTS
        {
            return in_registers(pieces, INTEGER_ARGUMENTS, cursor);
        }
        let (size, align) = stack_layout(types, class);
        let start = cursor.take_stack(size.next_multiple_of(8), align);
        let on_stack = |&(offset, ty): &(u8, Type)| Piece::new(offset, ty, Place::Stack(start + u32::from(offset)));
        match (class, pieces) {
            (Class::Scalar(_), Some(pieces)) => Passing::Pieces(pieces.iter().map(on_stack).collect()),
            _ => Passing::Copy(Place::Object { offset: start, size }),
        }
    }

    fn result(&self, types: &Types, class: Class, cursor: &mut Cursor) -> Passing {
        let Some(pieces) = pieces(types, class, cursor) else {
            cursor.integers += 1;
            return Passing::Reference(Place::Register(INTEGER_ARGUMENTS[0]));
        };
        in_registers(&pieces, &[RAX, RDX], &mut Cursor::default())
    }

    fn returned_address(&self) -> Option<Place> {
        Some(Place::Register(RAX))
    }

    /// al says how many SSE registers hold arguments.
    fn variadic_marker(&self, body: &mut Body, cursor: Cursor) -> Option<Argument> {
        Some(Argument { value: body.builder.constant(Type::I32, cursor.floats.into()), place: Place::Register(RAX) })
    }

    fn save_variadic_arguments(&self, body: &mut Body, named: Cursor) -> SmallVec<[Value; 2]> {
        variadic::save_registers(body, named)
    }

    fn argument_registers(&self) -> Vec<(Type, u8)> {
        let integers = INTEGER_ARGUMENTS.iter().chain(&[RAX]).map(|&number| (Type::I64, number));
        integers.chain((XMM0..XMM0 + FLOAT_ARGUMENTS).map(|number| (Type::V128, number))).collect()
    }

    fn result_registers(&self) -> Vec<(Type, u8)> {
        vec![(Type::I64, RAX), (Type::I64, RDX), (Type::V128, XMM0), (Type::V128, XMM0 + 1)]
    }

    fn va_list_size(&self) -> u8 {
        24
    }

    fn va_start(&self, body: &mut Body, list: Value, named: Cursor, areas: &[Value]) {
        variadic::start(body, list, named, areas);
    }

    fn va_arg(&self, body: &mut Body, list: Value, ty: tree::Type) -> Lvalue {
        variadic::next(body, list, ty)
    }

    /// An array of 16 bytes or more is aligned for SSE (psABI 3.1.2).
    fn variable_align(&self, types: &Types, ty: tree::Type) -> u32 {
        if types.size(ty) >= 16 && matches!(types.kind(ty), TypeKind::Array { .. }) { 16 } else { 1 }
    }

    fn constraint(&self, letter: u8) -> Option<Allowed> {
        Allowed::by(letter, [b"abcdSDAqQRlUxvYzftuyk", b"", b"IJKLMNOeZGC"])
    }

    fn static_chain(&self) -> Place {
        Place::Register(R10)
    }

    fn write_trampoline(&self, body: &mut Body, address: Value, function: Value, chain: Value) {
        // endbr64; movabs $function, %r11; movabs $chain, %r10; jmp *%r11
        let opcodes =
            [(0, Type::I32, 0xfa1e_0ff3), (4, Type::I16, 0xbb49), (14, Type::I16, 0xba49), (24, Type::I32, 0xe3_ff41)];
        let opcodes = opcodes.map(|(offset, ty, bytes)| (offset, body.builder.constant(ty, bytes)));
        for (offset, value) in opcodes.into_iter().chain([(6, function), (16, chain)]) {
            body.builder.store(address, offset, value, Access::VOLATILE);
        }
    }

    fn nonlocal_jump(&self, is_set: bool) -> ir::Assembly {
        let (template, clobbers) = match is_set {
            true => (
                "leaq 1f(%%rip), %q0\n\tmovq %%rbp, (%1)\n\tmovq %q0, 8(%1)\n\tmovq %%rsp, 16(%1)\n\txorl %0, %0\n1:",
                "rbx rcx rdx rsi r8 r9 r10 r11 r12 r13 r14 r15",
            ),
            false => {
                ("movl $1, %0\n\tmovq 8(%1), %%rcx\n\tmovq (%1), %%rbp\n\tmovq 16(%1), %%rsp\n\tjmp *%%rcx", "rcx")
            }
        };
        let clobbers = clobbers.split(' ').map(String::from).chain((0..16).map(|number| format!("xmm{number}")));
        jump_statement(template, ["a", "D"], Type::I64, clobbers)
    }
}
