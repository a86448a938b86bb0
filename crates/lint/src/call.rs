//! Arguments that break the callee's attributes, and the usual slips with library functions.

use crate::check::Check;
use base::diagnostic::Warning;
use base::messages;
use syntax::tree::{Builtin, Expression, ExpressionId, ExpressionKind, Flags, Symbol};

messages! {
    NULL_ARGUMENT = warning(Nonnull, "argument {} of '{}' is null where non-null is expected");
    NO_SENTINEL = warning(Format, "missing sentinel in the call to '{}'");
    POINTER_SIZE = warning(SizeofPointerMemaccess, "'{}' is given the size of a pointer, not of what it points to");
    TRANSPOSED = warning(MemsetTransposedArgs, "'memset' with a length of zero; are its last two arguments swapped?");
    ELEMENT_COUNT = warning(MemsetEltSize, "'memset' is given the number of elements, not the number of bytes");
}

impl<'a> Check<'a> {
    pub fn call(&mut self, node: &Expression, callee: ExpressionId, arguments: &[ExpressionId]) {
        let Some(function) = self.called(callee) else { return };
        self.null_arguments(node, function, arguments);
        if let Some(format) = function.advice.format.filter(|_| self.wants(Warning::Format)) {
            self.formatted_call(format, arguments);
        }
        if let Some(distance) = function.advice.sentinel {
            self.sentinel(node, function, arguments.iter().rev().nth(distance.into()));
        }
        let declared = self.types.signature(function.ty).map_or(0, |signature| signature.parameters.len());
        arguments.iter().skip(declared).for_each(|&argument| self.promoted_float(argument));
        self.library_call(function, arguments);
    }

    /// Empty unless the function has its standard meaning.
    pub fn library_name(&self, function: &Symbol) -> &'a [u8] {
        function.name.filter(|_| function.is_library).map_or(b"", |name| self.context.names.bytes(name))
    }

    fn null_arguments(&mut self, call: &Expression, function: &Symbol, arguments: &[ExpressionId]) {
        for (index, &argument) in arguments.iter().enumerate().take(u16::BITS as usize) {
            if function.advice.nonnull >> index & 1 != 0 && self.is_null_pointer(argument) {
                self.report(call.position, NULL_ARGUMENT, &[&(index + 1), &self.show_name(function.name)]);
            }
        }
    }

    fn is_null_pointer(&self, argument: ExpressionId) -> bool {
        self.unit.constant(argument) == Some(0) && !self.types.is_arithmetic(self.node(argument).ty)
    }

    fn sentinel(&mut self, call: &Expression, function: &Symbol, last: Option<&ExpressionId>) {
        if !last.is_some_and(|&last| self.is_null_pointer(last) || self.is_argument_pack(last)) {
            self.report(call.position, NO_SENTINEL, &[&self.show_name(function.name)]);
        }
    }

    /// `__builtin_va_arg_pack()`, which stands for any number of arguments.
    pub fn is_argument_pack(&self, argument: ExpressionId) -> bool {
        matches!(self.node(argument).kind, ExpressionKind::Builtin { builtin: Builtin::VaArgPack, .. })
    }

    fn library_call(&mut self, function: &Symbol, arguments: &[ExpressionId]) {
        match (self.library_name(function), arguments) {
            (b"memset", &[target, value, size]) => {
                self.pointer_size(function, &[target], size);
                self.memset(target, value, size);
            }
            (
                b"memcpy" | b"memmove" | b"memcmp" | b"strncpy" | b"stpncpy" | b"strncat" | b"strncmp" | b"strncasecmp",
                &[first, second, size],
            ) => self.pointer_size(function, &[first, second], size),
            (b"strndup" | b"snprintf" | b"vsnprintf", &[pointer, size, ..]) | (b"memchr", &[pointer, _, size]) => {
                self.pointer_size(function, &[pointer], size)
            }
            _ => {}
        }
    }

    /// `memset(p, 0, sizeof p)`
    fn pointer_size(&mut self, function: &Symbol, pointers: &[ExpressionId], size: ExpressionId) {
        let size = self.node(self.written(size));
        let Some(measured) = size.origin.filter(|_| size.flags.has(Flags::SIZE)) else { return };
        if self.types.is_pointer(self.node(measured).ty)
            && pointers.iter().any(|&pointer| self.are_same(self.uncast(pointer), measured))
        {
            self.report(size.position, POINTER_SIZE, &[&self.show_name(function.name)]);
        }
    }

    fn memset(&mut self, target: ExpressionId, value: ExpressionId, size: ExpressionId) {
        let (node, Some(length)) = (self.node(self.written(size)), self.unit.integer(size)) else { return };
        if length == 0
            && self.is_spelt(node, "0")
            && !node.position.is_in_macro()
            && self.unit.integer(value) != Some(0)
        {
            self.report(node.position, TRANSPOSED, &[]);
        } else if let Some(array) = self.decayed_array(target).map(|array| self.node(array).ty)
            && self.types.known_length(array).map(i128::from) == Some(length)
            && length > 1
            && i128::from(self.types.size(array)) > length
        {
            self.report(node.position, ELEMENT_COUNT, &[]);
        }
    }
}
