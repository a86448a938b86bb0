//! The `__atomic` builtins and the older `__sync` ones, in terms of the tree's four atomic operations.

use super::Call;
use super::intrinsic::{Atomic, Sync};
use crate::Parser;
use crate::expression::Purpose;
use crate::tree::*;

// The memory orders, as `<stdatomic.h>` numbers them.
const RELEASE: i32 = 3;
const SEQUENTIAL: i32 = 5;

const EXCHANGE: Builtin = Builtin::AtomicUpdate { operation: AtomicOperation::Exchange, returns_new: false };

impl Parser<'_> {
    /// The type that the first argument points to. Only the indirect forms take any type.
    fn atomic_type(&mut self, call: Call, indirect: bool) -> Option<Type> {
        let requirement =
            if indirect { "a pointer to a complete type" } else { "a pointer to an integer or a pointer" };
        let pointer = self.argument_type(call, 0, requirement, |types, ty| {
            types.pointee(ty).is_some_and(|object| {
                types.is_complete(object) && types.size(object) > 0 && (indirect || types.width(object) > 0)
            })
        })?;
        self.types().pointee(pointer).map(Type::unqualified)
    }

    fn forbid_boolean_arithmetic(&mut self, call: Call, builtin: Builtin, ty: Type) -> Option<()> {
        let is_arithmetic = matches!(builtin, Builtin::AtomicUpdate { .. }) && builtin != EXCHANGE;
        if is_arithmetic && self.types().is_bool(ty) {
            self.bad_argument(call, 0, "a pointer to something other than '_Bool'")
        } else {
            Some(())
        }
    }

    /// The object of type `ty` that an argument points to.
    fn pointed_value(&mut self, call: Call, index: usize, ty: Type) -> Option<ExpressionId> {
        self.argument_type(call, index, "a pointer to a value of the atomic object's size", |types, pointer| {
            types.pointee(pointer).is_some_and(|object| types.size(object) == types.size(ty) || types.is_void(object))
        })?;
        let pointer = self.unit.types.pointer_to(ty);
        let pointer = self.conversion(call.arguments[index], pointer);
        Some(self.dereference(pointer, call.position))
    }

    fn atomic_operand(&mut self, call: Call, index: usize, ty: Type, indirect: bool) -> Option<ExpressionId> {
        if indirect {
            return self.pointed_value(call, index, ty);
        }
        self.argument_type(call, index, "a scalar", Types::is_scalar)?;
        Some(self.convert(call.arguments[index], ty))
    }

    fn memory_order(&mut self, call: Call, index: usize) -> ExpressionId {
        self.assigned(
            call.arguments[index],
            Type::INT,
            Purpose::Argument { number: index as u32 + 1, callee: Some(call.name) },
        )
    }

    /// An indirect form leaves its result where the last argument but one points.
    fn atomic_result(&mut self, call: Call, result: ExpressionId, indirect: bool) -> Option<ExpressionId> {
        if !indirect {
            return Some(result);
        }
        let ty = self.type_of(result);
        let target = self.pointed_value(call, call.arguments.len() - 2, ty)?;
        let assignment = self.add(ExpressionKind::Assign { target, value: result }, ty, call.position);
        Some(self.conversion(assignment, Type::VOID))
    }

    pub(super) fn atomic_builtin(&mut self, atomic: Atomic, call: Call) -> Option<ExpressionId> {
        let (address, position, last) = (call.arguments[0], call.position, call.arguments.len() - 1);
        let (builtin, indirect) = match atomic {
            Atomic::IsLockFree { always } => return Some(self.is_lock_free(call, always)),
            Atomic::TestAndSet | Atomic::Clear => {
                return self.flag_operation(call, matches!(atomic, Atomic::TestAndSet));
            }
            Atomic::CompareExchange { indirect } => return self.compare_exchange(call, indirect),
            Atomic::Load { indirect } => (Builtin::AtomicLoad, indirect),
            Atomic::Store { indirect } => (Builtin::AtomicStore, indirect),
            Atomic::Exchange { indirect } => (EXCHANGE, indirect),
            Atomic::Update { operation, returns_new } => (Builtin::AtomicUpdate { operation, returns_new }, false),
        };
        let (ty, order) = (self.atomic_type(call, indirect)?, self.memory_order(call, last));
        self.forbid_boolean_arithmetic(call, builtin, ty)?;
        let result = if builtin == Builtin::AtomicLoad {
            self.builtin_node(builtin, &[address, order], ty, position)
        } else {
            let value = self.atomic_operand(call, 1, ty, indirect)?;
            self.builtin_node(
                builtin,
                &[address, value, order],
                if builtin == Builtin::AtomicStore { Type::VOID } else { ty },
                position,
            )
        };
        self.atomic_result(call, result, indirect && builtin != Builtin::AtomicStore)
    }

    /// `(address, expected, desired, is_weak, success order, failure order)`. A strong exchange serves
    /// for a weak one, and the stronger order for both.
    fn compare_exchange(&mut self, call: Call, indirect: bool) -> Option<ExpressionId> {
        let ty = self.atomic_type(call, indirect)?;
        let expected = self.pointed_value(call, 1, ty).map(|expected| self.address_of(expected, call.position))?;
        let (desired, order) = (self.atomic_operand(call, 2, ty, indirect)?, self.int(SEQUENTIAL, call.position));
        let exchange = self.builtin_node(
            Builtin::AtomicCompareExchange,
            &[call.arguments[0], expected, desired, order],
            Type::BOOL,
            call.position,
        );
        Some(self.after_ignoring(&call.arguments[3..], exchange))
    }

    /// Sets or clears the byte that the first argument points to.
    fn flag_operation(&mut self, call: Call, sets: bool) -> Option<ExpressionId> {
        self.argument_type(call, 0, "a pointer", Types::is_pointer)?;
        let byte = Type::integer(IntegerKind::UnsignedChar);
        let pointer = self.unit.types.pointer_to(byte);
        let arguments = [
            self.conversion(call.arguments[0], pointer),
            self.number(sets.into(), byte, call.position),
            self.memory_order(call, 1),
        ];
        if !sets {
            return Some(self.builtin_node(Builtin::AtomicStore, &arguments, Type::VOID, call.position));
        }
        let old = self.builtin_node(EXCHANGE, &arguments, byte, call.position);
        Some(self.convert(old, Type::BOOL))
    }

    /// Every target has instructions for the powers of two up to 8 bytes. libatomic knows about the rest.
    fn is_lock_free(&mut self, call: Call, always: bool) -> ExpressionId {
        let is_native = matches!(self.unit.integer(call.arguments[0]), Some(1 | 2 | 4 | 8));
        if is_native || always {
            return self.number(is_native.into(), Type::BOOL, call.position);
        }
        self.support_call("__atomic_is_lock_free", "bzV", FloatKind::Double, call.arguments, call.position)
    }

    pub(super) fn sync_builtin(&mut self, sync: Sync, call: Call) -> Option<ExpressionId> {
        let position = call.position;
        let order = self.int(if matches!(sync, Sync::Release) { RELEASE } else { SEQUENTIAL }, position);
        if let Sync::Synchronize = sync {
            return Some(self.builtin_node(Builtin::ThreadFence, &[order], Type::VOID, position));
        }
        let (ty, address) = (self.atomic_type(call, false)?, call.arguments[0]);
        Some(match sync {
            Sync::Update { operation, returns_new } => {
                let value = self.atomic_operand(call, 1, ty, false)?;
                let builtin = Builtin::AtomicUpdate { operation, returns_new };
                self.forbid_boolean_arithmetic(call, builtin, ty)?;
                self.builtin_node(builtin, &[address, value, order], ty, position)
            }
            Sync::CompareAndSwap { returns_old } => {
                let (old, new, local) = (
                    self.atomic_operand(call, 1, ty, false)?,
                    self.atomic_operand(call, 2, ty, false)?,
                    self.temporary(ty, position),
                );
                let (start, seen) = (self.set_temporary(local, old), self.local_node(local, position));
                let arguments = [address, self.address_of(seen, position), new, order];
                let exchange = self.builtin_node(Builtin::AtomicCompareExchange, &arguments, Type::BOOL, position);
                let result = if returns_old { self.sequence(Some(exchange), seen) } else { exchange };
                self.sequence(Some(start), result)
            }
            Sync::Release | Sync::Synchronize => {
                let zero = self.number(0, ty, position);
                self.builtin_node(Builtin::AtomicStore, &[address, zero, order], Type::VOID, position)
            }
        })
    }
}
