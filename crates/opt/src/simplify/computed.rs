//! The values that have been met so far, found by what they compute.
//!
//! The table holds ids alone and reads the rest from the function. Every look-up lands somewhere new in it, so it has
//! to stay small enough for the cache.

use base::IdVec;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use ir::{Block, Function, Op, Type, Value};

pub struct Computed {
    latest: HashTable<Value>,
    /// Where each value of the table was met.
    homes: IdVec<Value, Option<Block>>,
}

type Key = (Op, Type);

fn key_of(function: &Function, value: Value) -> Key {
    (without_promises(function.op(value)), function.ty(value))
}

pub fn without_promises(op: Op) -> Op {
    if let Op::Binary { operator, left, right, .. } = op { Op::binary(operator, left, right) } else { op }
}

impl Computed {
    pub fn new(function: &Function) -> Computed {
        let homes = IdVec::filled(function.values.len(), None);
        Computed { latest: HashTable::with_capacity(4 * function.order.len()), homes }
    }

    /// The latest value of a computation, and its block.
    #[inline]
    pub fn find(&self, function: &Function, op: Op, ty: Type) -> Option<(Value, Block)> {
        let key = (without_promises(op), ty);
        let &value = self.latest.find(base::hash_of(key), |&known| key_of(function, known) == key)?;
        Some((value, self.homes[value]?))
    }

    /// Makes `value` the latest of its computation.
    #[inline]
    pub fn note(&mut self, function: &Function, value: Value, block: Block) {
        self.entry(function, value).insert(value);
        *self.homes.entry(value) = Some(block);
    }

    /// The first value that was met with the same op as `value`, which may be itself.
    #[inline]
    pub fn first_like(&mut self, function: &Function, value: Value, block: Block) -> Value {
        if self.homes.entry(value).is_some() {
            return value;
        }
        let first = *self.entry(function, value).or_insert(value).get();
        self.homes[first] = Some(block);
        first
    }

    #[inline]
    fn entry(&mut self, function: &Function, value: Value) -> Entry<'_, Value> {
        let (key, hash) = (key_of(function, value), |&known: &Value| base::hash_of(key_of(function, known)));
        self.latest.entry(base::hash_of(key), |&known| key_of(function, known) == key, hash)
    }
}
