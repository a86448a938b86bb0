//! Calls to the C library whose work can be done in line, or at compile time.

use super::Simplifier;
use crate::memory::split_address;
use ir::{Access, Binary, CallTraits, Callee, Condition, Op, Type, Unary, Value};

/// Longer blocks are left to the library, which knows the processor.
const MAX_INLINE_BLOCK: i64 = 128;

impl<'a> Simplifier<'a> {
    /// Does the work of a call, and gives its result.
    pub(super) fn fold_library_call(
        &mut self,
        callee: Value,
        traits: CallTraits,
        arguments: &[Value],
    ) -> Option<Value> {
        let (Op::Address { symbol, .. }, Callee::Library) = (self.op(callee), traits.callee) else { return None };
        let word = self.module.options.word;
        let types: Vec<Type> = arguments.iter().map(|&argument| self.ty(argument)).collect();
        let checked = self.module.name(symbol).strip_prefix(b"__").and_then(|name| name.strip_suffix(b"_chk"));
        // A check that the size is within the object's is passed already if both are known.
        let (name, arguments, types) = match (checked, arguments) {
            (Some(name), &[_, _, size, room]) if self.number(size)? as u64 <= self.number(room)? as u64 => {
                (name, &arguments[..3], &types[..3])
            }
            _ => (self.module.name(symbol), arguments, &types[..]),
        };
        match (name, arguments) {
            (b"memcpy", &[to, from, size]) if types == [word; 3] => {
                self.copy(to, from, self.small_size(size)?);
                Some(to)
            }
            (b"memmove", &[to, from, size]) if types == [word; 3] => self.move_block(to, from, self.small_size(size)?),
            (b"memset", &[to, byte, size]) if types == [word, Type::I32, word] => {
                self.fill(to, byte, self.small_size(size)?)
            }
            (b"memcmp", &[first, second, size]) if types == [word; 3] => {
                self.compare_blocks(first, second, self.small_size(size)?)
            }
            (b"strlen", &[text]) => Some(self.constant(word, self.text_at(text)?.len() as i64)),
            (b"strcmp", &[first, second]) => {
                Some(self.constant(Type::I32, self.text_at(first)?.cmp(self.text_at(second)?) as i64))
            }
            (b"strcpy", &[to, from]) if types == [word; 2] => {
                self.copy(
                    to,
                    from,
                    Some(self.text_at(from)?.len() as u32 + 1).filter(|&size| i64::from(size) <= MAX_INLINE_BLOCK)?,
                );
                Some(to)
            }
            (b"abs", &[value]) if types == [Type::I32] => Some(self.magnitude(value)),
            (b"labs" | b"llabs" | b"imaxabs", &[value]) if types == [word] => Some(self.magnitude(value)),
            (b"fabs", &[value]) if types == [Type::F64] => Some(self.unary(Unary::FloatAbsolute, Type::F64, value)),
            (b"fabsf", &[value]) if types == [Type::F32] => Some(self.unary(Unary::FloatAbsolute, Type::F32, value)),
            _ => None,
        }
    }

    fn small_size(&self, size: Value) -> Option<u32> {
        self.number(size).filter(|size| (0..=MAX_INLINE_BLOCK).contains(size)).map(|size| size as u32)
    }

    fn text_at(&self, address: Value) -> Option<&'a [u8]> {
        let (base, offset) = split_address(self.function, address, 0);
        let Op::Address { symbol, offset: own, .. } = self.op(base) else { return None };
        self.module.text(symbol, offset + i64::from(own))
    }

    /// The blocks may overlap, so everything is read before anything is written.
    fn move_block(&mut self, to: Value, from: Value, size: u32) -> Option<Value> {
        let word = self.module.options.word;
        let ty = self
            .integer_of_size(size)
            .or((size.is_multiple_of(word.size()) && size <= 4 * word.size()).then_some(word))?;
        let offsets = (0..size as i32).step_by(ty.size() as usize);
        let values: Vec<Value> = offsets.clone().map(|offset| self.load(ty, from, offset, Access::ANY, None)).collect();
        offsets.zip(values).for_each(|(offset, value)| self.store(to, offset, value, Access::ANY, None));
        Some(to)
    }

    fn fill(&mut self, to: Value, byte: Value, size: u32) -> Option<Value> {
        if self.number(byte) == Some(0) {
            self.clear(to, size);
            return Some(to);
        }
        let (ty, byte) = (self.integer_of_size(size)?, self.resize(byte, Type::I8));
        let wide = self.resize(byte, ty);
        let repeated = self.binary_with(Binary::Multiply, wide, 0x0101_0101_0101_0101);
        self.store(to, 0, repeated, Access::ANY, None);
        Some(to)
    }

    /// The first byte is the most significant.
    fn compare_blocks(&mut self, first: Value, second: Value, size: u32) -> Option<Value> {
        let ty = self.integer_of_size(size)?;
        let [first, second] = [first, second].map(|address| {
            let loaded = self.load(ty, address, 0, Access::ANY, None);
            self.unary(Unary::ByteSwap, ty, loaded)
        });
        let [above, below] =
            [Condition::Above, Condition::Below].map(|condition| self.compare(condition, first, second));
        Some(self.binary(Binary::Subtract, above, below))
    }

    fn magnitude(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        let (condition, then) = (self.compare_with(Condition::Less, value, 0), self.unary(Unary::Negate, ty, value));
        self.make(ty, Op::Select { condition, then, otherwise: value })
    }
}
