//! Loads and stores. A load is replaced by what was last stored or loaded there, if nothing on
//! the way can have changed it.

use super::Simplifier;
use crate::memory::{History, Location, Point};
use crate::module::Datum;
use base::HashMap;
use ir::{Access, AliasClass, Binary, Block, Op, Reach, Type, Unary, Value};
use smallvec::SmallVec;

/// How many writes back to look for a clear that covers a load.
const MAX_LOOK_BACK: usize = 16;

/// What a load or store showed to be in memory.
#[derive(Clone, Copy)]
struct Content {
    value: Value,
    point: Point,
    access: Access,
    is_stored: bool,
}

impl Content {
    /// Whether later loads can do without a store of the same bits, which could have given the memory a new type.
    fn has_type_of(self, store: Access) -> bool {
        let is_untyped = self.access.class() == AliasClass::Any && self.access.member() == 0;
        if is_untyped { self.is_stored } else { self.access == store }
    }
}

pub struct Known<'a> {
    history: History<'a>,
    /// What was at each base and offset, and when. Later entries are deeper in the dominator tree.
    contents: HashMap<(Value, i64), SmallVec<[Content; 1]>>,
}

impl<'a> Known<'a> {
    pub fn new(history: History<'a>) -> Known<'a> {
        Known { history, contents: HashMap::default() }
    }

    pub fn enter(&mut self, block: Block) {
        self.history.enter(block);
    }
}

impl Simplifier<'_> {
    /// Simplifies an instruction that is not a computation, and gives the value that stands for it.
    pub(super) fn act(&mut self, value: Value) -> Value {
        let ty = self.ty(value);
        match self.op(value) {
            Op::Load { address, offset, access } => return self.load(ty, address, offset, access, Some(value)),
            Op::Store { address, offset, value: stored, access } => {
                self.store(address, offset, stored, access, Some(value))
            }
            Op::Copy { to, from, size, is_volatile: false } => self.copy(to, from, size),
            Op::Clear { address, size, is_volatile: false } => self.clear(address, size),
            Op::Call { .. } => self.call(value),
            Op::Result(_) => return self.result(value),
            _ => {
                self.calls.forget_last();
                self.keep(value);
            }
        }
        value
    }

    pub(super) fn keep(&mut self, value: Value) {
        self.output.push(value);
        if History::is_write(self.op(value)) {
            self.memory.history.writes[self.block].push(value);
        }
    }

    /// Writes an instruction in the place of `original`, or as a new one.
    fn write(&mut self, ty: Type, op: Op, original: Option<Value>) -> Value {
        let value = original.unwrap_or_else(|| self.function.add_instruction(ty, op, self.line));
        self.function.values[value].op = op;
        self.keep(value);
        value
    }

    pub(super) fn now(&self) -> Point {
        Point { block: self.block, writes: self.memory.history.writes[self.block].len() as u32 }
    }

    pub(super) fn always_follows(&self, earlier: Point) -> bool {
        self.dominators.dominates(earlier.block, self.block)
    }

    pub(super) fn is_unchanged_since(&mut self, location: Option<Location>, earlier: Point) -> bool {
        let now = self.now();
        self.always_follows(earlier)
            && self.memory.history.is_unchanged(self.function, &self.predecessors, location, earlier, now)
    }

    /// The latest value known to start at `location`, if it is at least as large.
    fn contents(&mut self, location: Location) -> Option<Value> {
        let known = self.memory.contents.get_mut(&(location.base, location.offset))?;
        while !self.dominators.dominates(known.last()?.point.block, self.block) {
            known.pop();
        }
        let &Content { value, point, access, .. } = known.last()?;
        // Memory that is seen under two types, as a union's is, may be written under a third.
        let location = if access == location.access { location } else { location.untyped() };
        (self.ty(value).size() >= location.size && self.is_unchanged_since(Some(location), point)).then_some(value)
    }

    fn remember(&mut self, location: Location, value: Value, is_stored: bool) {
        let content = Content { value, point: self.now(), access: location.access, is_stored };
        self.memory.contents.entry((location.base, location.offset)).or_default().push(content);
    }

    pub(super) fn load(
        &mut self,
        ty: Type,
        address: Value,
        offset: i32,
        access: Access,
        original: Option<Value>,
    ) -> Value {
        let location = Location::new(self.function, address, offset, ty.size(), access);
        let op = Op::Load { address: location.base, offset: location.offset as i32, access };
        if access.is_volatile() {
            return self.write(ty, op, original);
        } else if let Some(known) = self.contents(location).and_then(|value| self.low_part(value, ty)) {
            return known;
        }
        let value = self
            .constant_data(location, ty)
            .or_else(|| self.cleared(location, ty))
            .unwrap_or_else(|| self.write(ty, op, original));
        self.remember(location, value, false);
        value
    }

    /// The first bytes of a value, as another type.
    fn low_part(&mut self, value: Value, ty: Type) -> Option<Value> {
        let from = self.ty(value);
        match (from.is_integer(), ty.is_integer()) {
            _ if from == ty => Some(value),
            (true, true) => Some(self.resize(value, ty)),
            (true, false) | (false, true) if from.size() == ty.size() => {
                Some(self.unary(Unary::Reinterpret, ty, value))
            }
            _ => None,
        }
    }

    fn constant_data(&mut self, location: Location, ty: Type) -> Option<Value> {
        let Op::Address { symbol, offset, .. } = self.op(location.base) else { return None };
        Some(match self.module.read(symbol, location.offset + i64::from(offset), ty)? {
            Datum::Bits(bits) => self.constant(ty, bits),
            Datum::Address(symbol, addend) => {
                self.has_progressed = true;
                let reach = if self.module.facts[symbol].is_final { Reach::Direct } else { Reach::Indirect };
                let address = self.fixed(ty, Op::Address { symbol, reach, offset: 0 });
                self.binary_with(Binary::Add, address, addend)
            }
        })
    }

    fn cleared(&mut self, location: Location, ty: Type) -> Option<Value> {
        let History { writes, aliases, .. } = &self.memory.history;
        let recent = || writes[self.block].iter().rev().take(MAX_LOOK_BACK).copied();
        let covers = |write| {
            matches!(self.op(write), Op::Clear { is_volatile: false, .. })
                && Location::written_by(self.function, write).is_some_and(|all| all.covers(location))
        };
        let is_cleared =
            !recent().take(recent().position(covers)?).any(|write| aliases.may_write(self.function, write, location));
        (is_cleared && ty.size() <= 8).then(|| self.constant(ty, 0))
    }

    pub(super) fn store(&mut self, address: Value, offset: i32, value: Value, access: Access, original: Option<Value>) {
        let location = Location::new(self.function, address, offset, self.ty(value).size(), access);
        if access.is_volatile() || self.op(value) != Op::Undefined && !self.holds(location, value) {
            self.write(
                Type::Void,
                Op::Store { address: location.base, offset: location.offset as i32, value, access },
                original,
            );
        }
        if !access.is_volatile() {
            self.remember(location, value, true);
        }
    }

    fn holds(&mut self, location: Location, value: Value) -> bool {
        let latest = self.memory.contents.get(&(location.base, location.offset)).and_then(|known| known.last());
        let is_private = || self.memory.history.aliases.is_private(self.function, location);
        latest.is_some_and(|known| {
            known.value == value
                && self.always_follows(known.point)
                && (known.has_type_of(location.access) || is_private())
        }) && self.contents(location.untyped()) == Some(value)
    }

    /// The integer that is exactly this many bytes, if there is one.
    pub(super) fn integer_of_size(&self, size: u32) -> Option<Type> {
        (size.is_power_of_two() && size <= self.module.options.word.size()).then(|| Type::integer(size))
    }

    pub(super) fn copy(&mut self, to: Value, from: Value, size: u32) {
        if let Some(ty) = self.integer_of_size(size) {
            let value = self.load(ty, from, 0, Access::ANY, None);
            self.store(to, 0, value, Access::ANY, None);
        } else if to != from && size > 0 {
            self.write(Type::Void, Op::Copy { to, from, size, is_volatile: false }, None);
        }
    }

    pub(super) fn clear(&mut self, address: Value, size: u32) {
        if let Some(ty) = self.integer_of_size(size) {
            let zero = self.constant(ty, 0);
            self.store(address, 0, zero, Access::ANY, None);
        } else if size > 0 {
            self.write(Type::Void, Op::Clear { address, size, is_volatile: false }, None);
        }
    }
}
