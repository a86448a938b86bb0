//! Vectors of any length, in as many registers as they take.
//!
//! All the values of one plan have the same number of lanes, so a value with wide lanes takes several registers, and
//! one with narrow lanes may fill only the bottom of one.

use super::Attempt;
use ir::{Access, Builder, Op, Type, Value};
use smallvec::{SmallVec, smallvec};

/// The lowest lanes come first.
pub type Registers = SmallVec<[Value; 4]>;

/// A row of the table of intrinsics, apart from its width.
#[derive(Clone, Copy)]
pub struct Row {
    name: &'static str,
    /// `None` if the lanes make no difference.
    lane: Option<Type>,
    is_unsigned: bool,
}

impl Row {
    pub fn new(name: &'static str, lane: Type) -> Row {
        Row { name, lane: Some(lane), is_unsigned: false }
    }

    pub fn bits(name: &'static str) -> Row {
        Row { name, lane: None, is_unsigned: false }
    }

    pub fn signed_if(self, is_signed: bool) -> Row {
        Row { is_unsigned: !is_signed, ..self }
    }

    fn lanes(self) -> String {
        let letter = |lane: Type| {
            if !lane.is_integer() {
                'f'
            } else if self.is_unsigned {
                'u'
            } else {
                'i'
            }
        };
        self.lane.map_or("bits".into(), |lane| format!("{}{}", letter(lane), lane.bits()))
    }
}

#[derive(Clone, Copy)]
pub struct Packing {
    pub lanes: u32,
    /// The size of the widest register to use.
    pub width: u32,
}

impl Packing {
    pub fn bytes(self, lane: Type) -> u32 {
        self.lanes * lane.size()
    }

    pub fn register(self, lane: Type) -> Type {
        Type::vector(self.bytes(lane).clamp(16, self.width))
    }

    pub fn count(self, lane: Type) -> usize {
        self.bytes(lane).div_ceil(self.width) as usize
    }

    pub fn times(self, factor: u32) -> Packing {
        Packing { lanes: self.lanes * factor, ..self }
    }
}

pub struct Packer<'a> {
    pub builder: &'a mut Builder,
    pub packing: Packing,
}

impl Packer<'_> {
    /// The same builder, for vectors that are `factor` times as long.
    pub fn longer(&mut self, factor: u32) -> Packer<'_> {
        Packer { builder: self.builder, packing: self.packing.times(factor) }
    }

    pub fn follow(&mut self, row: Row, suffix: &str, register: Type, operands: &[Value]) -> Attempt<Value> {
        let name = format!("{}{suffix}{}.{}", row.name, if register == Type::V256 { "256" } else { "" }, row.lanes());
        let missing =
            || format!("the processor has no vector form of '{}' for {}", row.name.replace('_', " "), row.lanes());
        self.builder.follow(&name, operands).ok_or_else(|| missing().into())
    }

    pub fn follow_named(&mut self, name: &str, operands: &[Value]) -> Attempt<Value> {
        self.builder.follow(name, operands).ok_or("the processor cannot move lanes about".into())
    }

    /// Applies a row to each register in turn.
    pub fn each(&mut self, row: Row, operands: &[&Registers]) -> Attempt<Registers> {
        let register = self.builder.ty(operands[0][0]);
        let at = |index: usize| operands.iter().map(|operand| operand[index]).collect::<Registers>();
        (0..operands[0].len()).map(|index| self.follow(row, "", register, &at(index))).collect()
    }

    /// The same scalar for every register, as a shift's count is.
    pub fn each_with(&mut self, row: Row, vector: &Registers, scalar: Value) -> Attempt<Registers> {
        self.each(row, &[vector, &smallvec![scalar; vector.len()]])
    }

    pub fn constant(&mut self, lane: Type, bits: i64) -> Registers {
        let repeated = u128::MAX / u128::from(lane.unsigned(-1)) * u128::from(lane.unsigned(bits));
        smallvec![self.builder.vector_constant(self.packing.register(lane), [repeated; 2]); self.packing.count(lane)]
    }

    pub fn splat(&mut self, scalar: Value) -> Attempt<Registers> {
        let lane = self.builder.ty(scalar);
        if let Some(bits) = self.builder.function.constant(scalar) {
            return Ok(self.constant(lane, bits));
        }
        let register = self.follow(Row::new("splat", lane), "", self.packing.register(lane), &[scalar])?;
        Ok(smallvec![register; self.packing.count(lane)])
    }

    /// A vector of these scalars. Where they do not fill a register, they are repeated.
    pub fn gather(&mut self, scalars: &[Value]) -> Registers {
        let lane = self.builder.ty(scalars[0]);
        let room = (self.packing.register(lane).size() / lane.size()) as usize;
        let filled: Vec<Value> = scalars.iter().copied().cycle().take(room.max(scalars.len())).collect();
        filled.chunks(room).map(|lanes| self.builder.vector_of(lanes)).collect()
    }

    /// The offset of each register's part of a vector in memory, and the type of that part.
    fn parts(&self, lane: Type) -> impl Iterator<Item = (i32, Type)> + use<> {
        let (bytes, width) = (self.packing.bytes(lane), self.packing.width);
        (0..bytes as i32).step_by(width as usize).map(move |offset| (offset, Type::vector(bytes.min(width))))
    }

    pub fn load(&mut self, lane: Type, address: Value, offset: i32, access: Access) -> Registers {
        let parts = self.parts(lane);
        let load = |(start, ty)| {
            let part = self.builder.load(ty, address, offset + start, access);
            self.builder.cast(part, self.packing.register(lane))
        };
        parts.map(load).collect()
    }

    pub fn store(&mut self, lane: Type, address: Value, offset: i32, vector: &Registers, access: Access) {
        for ((start, ty), &register) in self.parts(lane).zip(vector) {
            let value = self.builder.cast(register, ty);
            self.builder.effect(Op::Store { address, offset: offset + start, value, access });
        }
    }

    /// Applies a row's `_low` and `_high` forms, to give lanes that are twice as wide as `lane`.
    pub fn grow(&mut self, row: Row, lane: Type, operands: &[&Registers]) -> Attempt<Registers> {
        let (doubled, mut result) = (self.packing.times(2), Registers::new());
        let halves = if doubled.count(lane) > operands[0].len() { &["_low", "_high"][..] } else { &["_low"] };
        for index in 0..operands[0].len() {
            let parts: Registers =
                operands.iter().map(|operand| self.builder.cast(operand[index], doubled.register(lane))).collect();
            for half in halves {
                result.push(self.follow(row, half, doubled.register(lane), &parts)?);
            }
        }
        Ok(result)
    }

    /// Applies a row that makes one register of two, to give half as many bytes.
    pub fn shrink(&mut self, row: Row, vector: &Registers) -> Attempt<Registers> {
        let mut vector = vector.clone();
        if let [only] = vector[..] {
            vector = if self.builder.ty(only) == Type::V256 { self.halves(only)? } else { smallvec![only; 2] };
        }
        let register = self.builder.ty(vector[0]);
        vector.chunks(2).map(|pair| self.follow(row, "", register, pair)).collect()
    }

    pub fn halves(&mut self, wide: Value) -> Attempt<Registers> {
        Ok(smallvec![self.builder.cast(wide, Type::V128), self.follow_named("upper.16", &[wide])?])
    }
}

pub fn half_of(lane: Type) -> Type {
    Type::integer(lane.size() / 2)
}

pub fn double_of(lane: Type) -> Type {
    Type::integer(lane.size() * 2)
}

/// The integer that has the same bits.
pub fn bits_of(lane: Type) -> Type {
    Type::integer(lane.size())
}
