//! The bytes that an instruction reads or writes.

use super::split_address;
use ir::{Access, Function, Op, Value};

/// Some bytes of memory.
#[derive(Clone, Copy)]
pub struct Location {
    pub base: Value,
    pub offset: i64,
    pub size: u32,
    pub access: Access,
}

impl Location {
    pub fn new(function: &Function, address: Value, offset: i32, size: u32, access: Access) -> Location {
        let (base, offset) = split_address(function, address, offset.into());
        Location { base, offset, size, access }
    }

    /// What an ordinary instruction reads.
    pub fn read_by(function: &Function, value: Value) -> Option<Location> {
        match function.op(value) {
            Op::Load { address, offset, access } => {
                Some(Location::new(function, address, offset, function.ty(value).size(), access))
            }
            Op::Copy { from, size, .. } => Some(Location::new(function, from, 0, size, Access::ANY)),
            _ => None,
        }
    }

    /// What an ordinary instruction writes.
    pub fn written_by(function: &Function, value: Value) -> Option<Location> {
        match function.op(value) {
            Op::Store { address, offset, value, access } => {
                Some(Location::new(function, address, offset, function.ty(value).size(), access))
            }
            Op::Copy { to: address, size, .. } | Op::Clear { address, size, .. } => {
                Some(Location::new(function, address, 0, size, Access::ANY))
            }
            _ => None,
        }
    }

    /// What a load reads, or a store writes.
    pub fn touched_by(function: &Function, value: Value) -> Option<Location> {
        Location::read_by(function, value).or_else(|| Location::written_by(function, value))
    }

    /// The same bytes, of any type. A store may give memory a new type (C17 6.5p6), so types show only that a load does
    /// not see a store *before* it. Whether anything may change places with a *later* store must be asked without them.
    pub fn untyped(self) -> Location {
        Location { access: Access::ANY, ..self }
    }

    pub fn end(self) -> i64 {
        self.offset + i64::from(self.size)
    }

    pub fn covers(self, other: Location) -> bool {
        self.base == other.base && self.offset <= other.offset && other.end() <= self.end()
    }
}
