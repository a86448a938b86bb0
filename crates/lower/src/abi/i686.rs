//! The i386 System V calling convention, and gcc's variations on it.
//!
//! Arguments go on the stack, a word at a time. Integers come back in eax and edx, floats on the x87's
//! stack, and every struct in memory, whose hidden address the callee pops. With SSE, three vectors can
//! travel in registers. `regparm`, `fastcall` and `thiscall` put the first words in registers as well,
//! and `stdcall` and the last two have the callee pop all that is on the stack.

use super::{
    Abi, Allowed, Class, Cursor, MAX_ARGUMENT_BYTES, Passing, Piece, contiguous, jump_statement, narrow, x86_64,
};
use crate::body::Body;
use crate::lvalue::Lvalue;
use crate::operand::float_type;
use ir::{Access, Binary, Place, Type, Value};
use smallvec::{SmallVec, smallvec};
use syntax::tree::{self, Convention, Shape, TypeKind, Types};
use target::FloatFormat;

pub struct SystemV;

// DWARF's register numbers.
const EAX: u8 = 0;
const ECX: u8 = 1;
const EDX: u8 = 2;
const ESP: u8 = 4;
const ST0: u8 = 11;
const XMM0: u8 = 21;
const VECTOR_ARGUMENTS: u8 = 3;

fn size_of(types: &Types, class: Class) -> u32 {
    match class {
        Class::Object(ty) => types.size(ty).min(MAX_ARGUMENT_BYTES.into()) as u32,
        Class::Scalar(Shape::Integer { size, .. }) => size.into(),
        Class::Scalar(Shape::Float(format)) => float_type(format).size(),
        Class::Scalar(_) => 0,
    }
}

/// Only what holds a vector or a `_Float128` keeps its alignment on the stack.
fn stack_align(types: &Types, class: Class) -> u32 {
    match class {
        Class::Object(ty) if holds_aligned_value(types, types.plain(ty)) => types.align(types.plain(ty)),
        Class::Scalar(Shape::Float(FloatFormat::Quad)) => 16,
        _ => 4,
    }
}

fn holds_aligned_value(types: &Types, ty: tree::Type) -> bool {
    types.align(ty) >= 16
        && match types.kind(ty) {
            TypeKind::Record(_) => {
                types.fields_of(ty).iter().any(|&id| holds_aligned_value(types, types.fields[id].ty))
            }
            TypeKind::Array { element, .. } => holds_aligned_value(types, element),
            _ => types.shape(ty) != Shape::Float(FloatFormat::Extended),
        }
}

/// The register type of a vector that the processor can hold.
fn vector_type(types: &Types, class: Class, cursor: &Cursor) -> Option<Type> {
    let size = size_of(types, class);
    let fits = size == 16 && cursor.has_vectors || size == 32 && cursor.has_wide_vectors;
    (fits && matches!(class, Class::Object(ty) if types.is_vector(ty))).then(|| Type::vector(size))
}

fn words(size: u32, place: impl Fn(u8) -> Place) -> Passing {
    Passing::Pieces(narrow::words(size.div_ceil(4) as u8, place))
}

/// Registers are used up even by what does not fit in them.
fn take_registers(types: &Types, class: Class, cursor: &mut Cursor) -> Option<Passing> {
    let (registers, takes_any): (&[u8], _) = match (cursor.convention, class) {
        _ if cursor.is_variadic => return None,
        (Convention::Usual { registers: 0, .. }, _) | (_, Class::Scalar(Shape::Float(_))) => return None,
        (_, Class::Object(ty)) if types.is_floating_inside(ty) => return None,
        (Convention::Usual { registers, .. }, _) => (&[EAX, EDX, ECX][..registers.into()], true),
        (Convention::Fast { registers }, _) => (&[ECX, EDX][..registers.into()], false),
    };
    let (size, free) = (size_of(types, class), &registers[cursor.integers.into()..]);
    let needed = size.div_ceil(4) as usize;
    cursor.integers += needed.min(free.len()) as u8;
    let is_suited = takes_any || size <= 4 && matches!(class, Class::Scalar(_));
    (is_suited && needed <= free.len()).then(|| words(size, |index| Place::Register(free[usize::from(index)])))
}

impl Abi for SystemV {
    fn argument(&self, types: &Types, class: Class, cursor: &mut Cursor) -> Passing {
        if let Some(ty) =
            vector_type(types, class, cursor).filter(|_| !cursor.is_variadic && cursor.floats < VECTOR_ARGUMENTS)
        {
            cursor.floats += 1;
            return Passing::Pieces(smallvec![Piece::new(0, ty, Place::Register(XMM0 + cursor.floats - 1))]);
        } else if let Some(passing) = take_registers(types, class, cursor) {
            return passing;
        }
        let size = size_of(types, class);
        let offset = cursor.take_stack(size.next_multiple_of(4), stack_align(types, class));
        narrow::on_stack(class, size, offset)
    }

    fn result(&self, types: &Types, class: Class, cursor: &mut Cursor) -> Passing {
        let (size, only) = (size_of(types, class), |ty, number| {
            Passing::Pieces(smallvec![Piece::new(0, ty, Place::Register(number))])
        });
        let is_in_memory = match class {
            _ if let Some(ty) = vector_type(types, class, cursor) => return only(ty, XMM0),
            Class::Scalar(Shape::Float(FloatFormat::Quad)) => true,
            Class::Scalar(Shape::Float(_)) => return only(Type::F80, ST0),
            Class::Object(ty) => size > 8 || size == 8 && types.is_vector(ty) || types.shape(ty) == Shape::Aggregate,
            Class::Scalar(_) => false,
        };
        if !is_in_memory {
            return words(size, |index| Place::Register([EAX, EDX][usize::from(index)]));
        }
        let pointer = Class::Scalar(Shape::Integer { size: 4, bits: 32, signed: false });
        let Passing::Pieces(address) = self.argument(types, pointer, cursor) else {
            unreachable!("a scalar goes in pieces")
        };
        cursor.has_hidden_result = true;
        Passing::Reference(address[0].place)
    }

    fn returned_address(&self) -> Option<Place> {
        Some(Place::Register(EAX))
    }

    fn popped(&self, cursor: Cursor) -> Option<(Place, u32)> {
        let bytes = match cursor.convention {
            Convention::Usual { callee_pops: true, .. } | Convention::Fast { .. } if !cursor.is_variadic => {
                cursor.stack
            }
            Convention::Usual { registers: 0, .. } if cursor.has_hidden_result => 4,
            _ => 0,
        };
        (bytes > 0).then_some((Place::Register(ESP), bytes))
    }

    fn save_variadic_arguments(&self, body: &mut Body, named: Cursor) -> SmallVec<[Value; 2]> {
        smallvec![body.incoming(Type::I32, Place::Object { offset: named.stack, size: 0 })]
    }

    fn argument_registers(&self) -> Vec<(Type, u8)> {
        vec![(Type::I32, EAX), (Type::I32, EDX), (Type::I32, ECX)]
    }

    fn result_registers(&self) -> Vec<(Type, u8)> {
        vec![(Type::I32, EAX), (Type::I32, EDX), (Type::F80, ST0)]
    }

    fn va_list_size(&self) -> u8 {
        4
    }

    fn va_arg(&self, body: &mut Body, list: Value, ty: tree::Type) -> Lvalue {
        let class = body.class(ty);
        Lvalue::untyped(contiguous::next(body, list, size_of(body.types, class), stack_align(body.types, class)))
    }

    fn variable_align(&self, types: &Types, ty: tree::Type) -> u32 {
        types.preferred_align(ty)
    }

    fn constraint(&self, letter: u8) -> Option<Allowed> {
        x86_64::SystemV.constraint(letter)
    }

    fn static_chain(&self) -> Place {
        Place::Register(ECX)
    }

    fn write_trampoline(&self, body: &mut Body, address: Value, function: Value, chain: Value) {
        // endbr32; movl $chain, %ecx; jmp function
        let opcodes = [(0, Type::I32, 0xfb1e_0ff3), (4, Type::I8, 0xb9), (9, Type::I8, 0xe9)];
        let opcodes = opcodes.map(|(offset, ty, bytes)| (offset, body.builder.constant(ty, bytes)));
        let end = body.builder.binary_with(Binary::Add, address, 14);
        let distance = body.builder.binary(Binary::Subtract, function, end);
        for (offset, value) in opcodes.into_iter().chain([(5, chain), (10, distance)]) {
            body.builder.store(address, offset, value, Access::VOLATILE);
        }
    }

    fn nonlocal_jump(&self, is_set: bool) -> ir::Assembly {
        let template = match is_set {
            true => {
                "call 2f\n2:\tpopl %0\n\taddl $1f-2b, %0\n\tmovl %%ebp, (%1)\n\tmovl %0, 4(%1)\n\tmovl %%esp, 8(%1)\n\txorl %0, %0\n1:"
            }
            false => "movl $1, %0\n\tmovl 4(%1), %%ecx\n\tmovl (%1), %%ebp\n\tmovl 8(%1), %%esp\n\tjmp *%%ecx",
        };
        let others = ["ebx", "ecx", "esi", "edi"].map(String::from).into_iter();
        jump_statement(template, ["a", "d"], Type::I32, others.chain((0..8).map(|number| format!("xmm{number}"))))
    }
}
