//! The builtins that take their types from their arguments: overflow checks and vector shuffles here,
//! the floating and atomic ones in their own files.

use super::Call;
use super::intrinsic::Generic;
use crate::Parser;
use crate::tree::*;
use base::language::Standard;

impl Parser<'_> {
    /// `None` after an error.
    pub(super) fn generic_builtin(&mut self, generic: Generic, call: Call) -> Option<ExpressionId> {
        match generic {
            Generic::VaEnd => {
                let list = self.va_list_address(call, 0)?;
                Some(self.cast(list, Type::VOID, call.position))
            }
            Generic::VaCopy => {
                let lists = [self.va_list_address(call, 0)?, self.va_list_address(call, 1)?];
                Some(self.builtin_node(Builtin::VaCopy, &lists, Type::VOID, call.position))
            }
            Generic::ClearPadding => self.clear_padding(call),
            Generic::Classify(class) => self.classify(class, call),
            Generic::Compare(comparison) => self.quiet_comparison(comparison, call),
            Generic::Complex => self.complex_of_parts(call),
            Generic::Overflow(operator) => self.overflow(operator, call),
            Generic::OverflowTest(operator) => self.overflow_test(operator, call),
            Generic::Shuffle => self.shuffle(call),
            Generic::ShuffleVector => self.shuffle_by_indices(call),
            Generic::Identity => Some(self.rvalue(call.arguments[0])),
            Generic::Atomic(atomic) => self.atomic_builtin(atomic, call),
            Generic::Sync(sync) => self.sync_builtin(sync, call),
        }
    }

    fn clear_padding(&mut self, call: Call) -> Option<ExpressionId> {
        self.argument_type(call, 0, "a pointer to a complete and modifiable object", |types, pointer| {
            types.pointee(pointer).is_some_and(|ty| types.is_complete(ty) && !ty.is_const())
        })?;
        self.argument_type(call, 0, "a pointer to an object with no member of variable size", |types, pointer| {
            types.pointee(pointer).is_some_and(|ty| !types.has_variable_size(types.innermost(ty)))
        })?;
        // An array is cleared by a loop, but each byte of its element is looked at while compiling.
        self.argument_type(
            call,
            0,
            "a pointer to an object of at most 16 MiB, or to an array of them",
            |types, pointer| types.pointee(pointer).is_some_and(|ty| types.size(types.innermost(ty)) <= 16 << 20),
        )?;
        Some(self.builtin_node(Builtin::ClearPadding, call.arguments, Type::VOID, call.position))
    }

    /// The type of an argument, which has to pass a test.
    pub(super) fn argument_type(
        &mut self,
        call: Call,
        index: usize,
        requirement: &str,
        test: impl FnOnce(&Types, Type) -> bool,
    ) -> Option<Type> {
        let ty = self.type_of(call.arguments[index]);
        if test(self.types(), ty) { Some(ty) } else { self.bad_argument(call, index, requirement) }
    }

    fn complex_of_parts(&mut self, call: Call) -> Option<ExpressionId> {
        let part = self.argument_type(call, 0, "of a real floating type", Types::is_float)?;
        self.argument_type(call, 1, "of the first one's type", |types, ty| types.are_compatible(ty, part))?;
        self.since(Standard::C99, call.position, "complex types");
        let ty = self.unit.types.complex_of(part);
        Some(self.builtin_node(Builtin::Complex, call.arguments, ty, call.position))
    }

    fn overflow(&mut self, operator: BinaryOperator, call: Call) -> Option<ExpressionId> {
        self.argument_type(call, 0, "an integer", Types::is_integer)?;
        self.argument_type(call, 1, "an integer", Types::is_integer)?;
        self.argument_type(call, 2, "a pointer to a plain integer that is not const or atomic", |types, ty| {
            types.pointee(ty).is_some_and(|result| {
                !result.is_const()
                    && !result.is_atomic()
                    && matches!(types.kind(result), TypeKind::Integer(_) | TypeKind::BitInt { .. })
            })
        })?;
        Some(self.builtin_node(Builtin::Overflow(operator), call.arguments, Type::BOOL, call.position))
    }

    /// The third argument only lends its type, or its width if it is a bit-field.
    fn overflow_test(&mut self, operator: BinaryOperator, call: Call) -> Option<ExpressionId> {
        let (&[left, right, model], position) = (call.arguments.first_chunk()?, call.position);
        let mut ty = self.argument_type(call, 2, "an integer", Types::is_integer)?;
        if let Some(bits) = self.unit.bit_field(model) {
            ty = self.unit.types.bit_int(bits.width, self.types().is_signed(ty));
        }
        let result = match self.constant_overflows(operator, left, right, self.types().shape(ty)) {
            Some(overflows) => self.number(overflows.into(), Type::BOOL, position),
            None => {
                let result = self.temporary(ty, position);
                let result = self.local_node(result, position);
                let arguments = &[left, right, self.address_of(result, position)];
                self.overflow(operator, Call { arguments, ..call })?
            }
        };
        Some(self.after_ignoring(&[model], result))
    }

    /// `__builtin_shuffle(first, second?, mask)`
    fn shuffle(&mut self, call: Call) -> Option<ExpressionId> {
        let (arguments, last) = (call.arguments, call.arguments.len() - 1);
        let ty = self.argument_type(call, 0, "a vector", Types::is_vector)?;
        self.argument_type(call, last - 1, "of the first one's type", |types, other| types.are_compatible(ty, other))?;
        self.argument_type(call, last, "an integer vector with lanes like the first one's", |types, mask| {
            types.are_interchangeable_vectors(mask, mask)
                && (types.size(mask), types.known_length(mask)) == (types.size(ty), types.known_length(ty))
        })?;
        let (before, first) = if last == 1 { self.saved(arguments[0]) } else { (None, arguments[0]) };
        let second = if last == 1 { first } else { arguments[1] };
        let shuffle = self.builtin_node(Builtin::Shuffle, &[first, second, arguments[last]], ty, call.position);
        Some(self.sequence(before, shuffle))
    }

    /// `__builtin_shufflevector(first, second, indices...)` is a vector literal of the lanes that it names.
    fn shuffle_by_indices(&mut self, call: Call) -> Option<ExpressionId> {
        let (position, count) = (call.position, call.arguments.len() - 2);
        let ty = self.argument_type(call, 0, "a vector", Types::is_vector)?;
        let element = self.types().element(ty)?;
        let other = self.argument_type(call, 1, "a vector with the first one's elements", |types, other| {
            types.is_vector(other) && types.element(other) == Some(element)
        })?;
        let (length, other_length) =
            (i128::from(self.types().known_length(ty)?), i128::from(self.types().known_length(other)?));
        let [(before, first), (after, second)] = [0, 1].map(|index| self.saved(call.arguments[index]));
        let mut lanes = Vec::new();
        for (lane, &index) in call.arguments[2..].iter().enumerate() {
            let Some(index) = self
                .unit
                .integer(index)
                .filter(|index| (-1..length + other_length).contains(index) && count.is_power_of_two())
            else {
                return self.bad_argument(call, lane + 2, "a constant index, one of a power of two of them");
            };
            let (vector, index) = if index < length { (first, index.max(0)) } else { (second, index - length) };
            let index = self.int(index as i32, position);
            let value = self.subscript(vector, index, position);
            lanes.push(Initializer::at(lane as u64 * self.types().size(element), value));
        }
        let ty = self.unit.types.vector_of(element, count as u32);
        let (local, initializers) = (self.temporary(ty, position), self.unit.bodies.initializers.add(lanes));
        let result = self.add(ExpressionKind::CompoundLiteral { local, initializers }, ty, position);
        let result = self.sequence(after, result);
        Some(self.sequence(before, result))
    }
}
