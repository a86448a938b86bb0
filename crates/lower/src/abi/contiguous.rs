//! Variadic arguments that all lie in one run of memory, so that a `va_list` is just a pointer. Where the first
//! of them arrive in registers, the callee stores those right below the ones that came on the stack.

use super::Cursor;
use crate::body::Body;
use ir::{Access, Binary, Place, Value};
use std::ops::Range;

/// Stores the `registers` that the named arguments have left, and gives the address of the first unnamed one.
pub fn save_registers(body: &mut Body, named: Cursor, registers: Range<u8>) -> Value {
    let (word, unnamed) = (body.word, registers.skip(named.integers.into()));
    let room = word.size() * unnamed.len() as u32;
    body.builder.function.traits.argument_room = room.next_multiple_of(body.lowerer.target.max_align.into()) as u8;
    let on_stack = body.incoming(word, Place::Object { offset: named.stack, size: 0 });
    let first = body.builder.binary_with(Binary::Add, on_stack, -i64::from(room));
    for (offset, number) in (0..).step_by(word.size() as usize).zip(unnamed) {
        let value = body.incoming(word, Place::Register(number));
        body.builder.store(first, offset, value, Access::ANY);
    }
    first
}

/// Steps the pointer that is at `list` past an argument, and gives that argument's address.
pub fn next(body: &mut Body, list: Value, size: u32, align: u32) -> Value {
    let word = body.word;
    let next = body.builder.load(word, list, 0, Access::ANY);
    let start = if align > word.size() { body.round_up(next, align) } else { next };
    let end = body.builder.binary_with(Binary::Add, start, size.next_multiple_of(word.size()).into());
    body.builder.store(list, 0, end, Access::ANY);
    start
}
