//! How a C value is held while it is being worked on.

use crate::body::Body;
use crate::lvalue::Lvalue;
use ir::{Block, Edge, Hint, Type, Value};
use smallvec::smallvec;
use syntax::tree::{self, Shape};
use target::FloatFormat;

#[derive(Clone, Copy, Debug)]
pub enum Operand {
    Void,
    Scalar(Value),
    /// An integer of two words: the low one, then the high one.
    Pair(Value, Value),
    /// A struct, union, array, complex number or vector stays in memory.
    Memory(Lvalue),
}

impl Operand {
    #[inline]
    pub fn scalar(self) -> Value {
        let Operand::Scalar(value) = self else { unreachable!("the tree's types make this a scalar") };
        value
    }

    pub fn memory(self) -> Lvalue {
        let Operand::Memory(lvalue) = self else { unreachable!("the tree's types keep this in memory") };
        lvalue
    }

    /// An integer's lowest word.
    pub fn low(self) -> Value {
        if let Operand::Pair(low, _) = self { low } else { self.scalar() }
    }
}

impl From<Value> for Operand {
    #[inline]
    fn from(value: Value) -> Operand {
        Operand::Scalar(value)
    }
}

/// The fields of [`Shape::Integer`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Integer {
    pub size: u8,
    pub bits: u8,
    pub signed: bool,
}

impl Integer {
    pub const INT: Integer = Integer::of(4, true);

    pub const fn of(size: u8, signed: bool) -> Integer {
        Integer { size, bits: 8 * size, signed }
    }

    pub fn shape(self) -> Shape {
        Shape::Integer { size: self.size, bits: self.bits, signed: self.signed }
    }

    #[inline]
    fn from_shape(shape: Shape) -> Option<Integer> {
        if let Shape::Integer { size, bits, signed } = shape { Some(Integer { size, bits, signed }) } else { None }
    }
}

/// The formats that the machine cannot compute in are carried as plain bits.
pub fn float_type(format: FloatFormat) -> Type {
    match format {
        FloatFormat::Half => Type::I16,
        FloatFormat::Single => Type::F32,
        FloatFormat::Double => Type::F64,
        FloatFormat::Extended => Type::F80,
        FloatFormat::Quad => Type::V128,
    }
}

/// Where several paths meet, each bringing a value.
pub struct Join {
    block: Block,
    /// The first value brought, which shows what form they all have.
    sample: Operand,
}

impl Body<'_> {
    pub fn integer(&self, ty: tree::Type) -> Integer {
        Integer::from_shape(self.types.shape(ty)).expect("the tree's types make this an integer")
    }

    pub fn is_double_word(&self, size: u8) -> bool {
        u32::from(size) > self.word.size()
    }

    pub fn word_integer(&self) -> Integer {
        Integer::of(self.word.size() as u8, false)
    }

    pub fn word_constant(&mut self, number: i64) -> Value {
        self.builder.constant(self.word, number)
    }

    #[inline]
    pub fn integer_constant(&mut self, size: u8, number: i128) -> Operand {
        if self.is_double_word(size) {
            Operand::Pair(self.word_constant(number as i64), self.word_constant((number >> self.word.bits()) as i64))
        } else {
            self.builder.constant(Type::integer(size.into()), number as i64).into()
        }
    }

    /// A scalar with these bits.
    pub fn constant(&mut self, shape: Shape, bits: u128) -> Operand {
        match shape {
            Shape::Integer { size, .. } => self.integer_constant(size, bits as i128),
            Shape::Float(format) => self.builder.constant_bits(float_type(format), bits).into(),
            _ => Operand::Void,
        }
    }

    pub fn new_join(&mut self) -> Join {
        Join { block: self.builder.new_block(), sample: Operand::Void }
    }

    /// Ends the current path by bringing `operand` to `join`.
    pub fn bring(&mut self, join: &mut Join, operand: Operand) {
        let arguments = match operand {
            Operand::Void => smallvec![],
            Operand::Scalar(value) => smallvec![value],
            Operand::Pair(low, high) => smallvec![low, high],
            Operand::Memory(lvalue) => smallvec![self.address_of(lvalue)],
        };
        if matches!(std::mem::replace(&mut join.sample, operand), Operand::Void) {
            for &argument in &arguments {
                self.builder.function.add_parameter(join.block, self.builder.ty(argument));
            }
        }
        self.builder.jump(Edge { target: join.block, arguments });
    }

    /// Goes on from `join`, with the value that was brought there.
    pub fn meet(&mut self, join: Join) -> Operand {
        self.builder.start(join.block);
        let parameters = &self.builder.function.blocks[join.block].parameters;
        match join.sample {
            Operand::Void => Operand::Void,
            Operand::Scalar(_) => Operand::Scalar(parameters[0]),
            Operand::Pair(..) => Operand::Pair(parameters[0], parameters[1]),
            Operand::Memory(_) => Operand::Memory(Lvalue::untyped(parameters[0])),
        }
    }

    /// `condition ? then : otherwise`, evaluating only the one that is chosen.
    pub fn choose(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Operand,
        otherwise: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let (if_true, if_false) = (self.builder.new_block(), self.builder.new_block());
        self.builder.branch(condition, if_true, if_false, Hint::None);
        self.join_arms(if_true, then, if_false, otherwise)
    }

    pub fn join_arms(
        &mut self,
        first_block: Block,
        first: impl FnOnce(&mut Self) -> Operand,
        second_block: Block,
        second: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let mut join = self.new_join();
        self.builder.start(first_block);
        let operand = first(self);
        self.bring(&mut join, operand);
        self.builder.start(second_block);
        let operand = second(self);
        self.bring(&mut join, operand);
        self.meet(join)
    }
}
