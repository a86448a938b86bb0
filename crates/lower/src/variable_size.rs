//! Values of GNU's structs of variable size. No slot can hold one, so a copy is taken from the stack as `alloca`
//! would. As in gcc, an argument travels as the address of the caller's copy, and a result in memory.

use crate::abi::{Class, Cursor};
use crate::body::Body;
use crate::call::Arguments;
use crate::home::Home;
use crate::lvalue::Lvalue;

use ir::{Access, Op, Special};
use syntax::tree::{LocalId, Type};

impl Body<'_> {
    #[cold]
    pub fn variable_temporary(&mut self, ty: Type) -> Lvalue {
        let size = self.size_of(ty);
        Lvalue::untyped(self.allocate(size, self.types.align(ty)))
    }

    /// What the calling convention is asked about, to find how a result travels.
    #[inline]
    pub fn result_class(&self, result: Class) -> Class {
        match result {
            Class::Object(ty) if self.types.has_variable_size(ty) => Class::Object(Type::BULK),
            _ => result,
        }
    }

    #[inline]
    pub fn is_variable(&self, class: Class) -> bool {
        matches!(class, Class::Object(ty) if self.types.has_variable_size(ty))
    }

    /// Replaces each argument of variable size by the address of a copy.
    #[cold]
    pub fn pass_by_reference(&mut self, arguments: &mut Arguments) {
        for argument in arguments {
            if let (operand, class @ Class::Object(ty)) = *argument
                && self.is_variable(class)
            {
                *argument = (self.copy_of(operand, ty).address.into(), Class::Scalar(self.word_integer().shape()));
            }
        }
    }

    #[cold]
    pub fn receive_reference(&mut self, parameter: LocalId, cursor: &mut Cursor) {
        let word = self.types.size_type();
        let passing = self.abi.argument(self.types, self.class(word), cursor);
        let address = self.receive(&passing, word, Self::incoming).scalar();
        if let Home::Behind(slot) = self.home(parameter) {
            self.builder.store(slot, 0, address, Access::ANY);
        }
    }

    /// Frees the temporaries of `work` after it, lest they pile up in a loop. Its result must not be one of them.
    #[cold]
    pub fn freeing_temporaries<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (before, lasting) =
            (self.builder.push(self.word, Op::Special(Special::StackPointer)), self.frame.lasting_allocations);
        let result = work(self);
        if self.frame.lasting_allocations == lasting && self.builder.is_open() {
            self.builder.effect(Op::RestoreStack(before));
        }
        result
    }
}
