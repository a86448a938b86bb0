//! Giving types to the library's functions, knowing them when a program declares them, and calling them.

use super::library::{LibraryFunction, find, format_of, in_family, is_extension};
use crate::Parser;
use crate::constant::mathematics::Operation;
use crate::tree::*;
use base::name::Name;
use base::source::Position;

impl Parser<'_> {
    fn lettered_type(&mut self, letter: u8, real: FloatKind) -> Type {
        let types = &mut self.unit.types;
        match letter {
            b'v' => Type::VOID,
            b'b' => Type::BOOL,
            b'i' => Type::INT,
            b'l' => Type::LONG,
            b'x' => Type::LONG_LONG,
            b'q' => types.integer_of_size(8, true).unwrap_or(Type::LONG_LONG),
            b'z' => types.size_type(),
            b'H' => Type::integer(IntegerKind::UnsignedShort),
            b'O' => Type::integer(IntegerKind::UnsignedInt128),
            b'I' | b'L' | b'X' | b'Q' => {
                let signed = self.lettered_type(letter.to_ascii_lowercase(), real);
                self.types().with_sign(signed, false)
            }
            b'r' => Type::float(real),
            b'k' => types.complex_of(Type::float(real)),
            b'p' => types.pointer_to(Type::VOID),
            b'P' => types.pointer_to(Type::VOID.qualified(Qualifiers::CONST)),
            b'V' => types.pointer_to(Type::VOID.qualified(Qualifiers::CONST.and(Qualifiers::VOLATILE))),
            b's' => types.pointer_to(Type::CHAR),
            b'S' => types.pointer_to(Type::CHAR.qualified(Qualifiers::CONST)),
            b'a' => types.element(self.predefined.va_list).map_or(self.predefined.va_list, |tag| types.pointer_to(tag)),
            _ => unreachable!("no type has the letter {}", letter as char),
        }
    }

    /// A `*` makes a pointer of the type before it, and a final `.` makes the function variadic.
    pub(super) fn lettered_signature(&mut self, letters: &'static str, real: FloatKind) -> Signature {
        if let Some(&signature) = self.predefined.signatures.get(&(letters, real)) {
            return signature;
        }
        let mut types = Vec::new();
        for letter in letters.trim_end_matches('.').bytes() {
            let ty = match types.pop_if(|_| letter == b'*') {
                Some(pointee) => self.unit.types.pointer_to(pointee),
                None => self.lettered_type(letter, real),
            };
            types.push(ty);
        }
        let parameters = self.unit.types.type_lists.add(types[1..].iter().copied());
        let signature = Signature {
            result: types[0],
            parameters,
            is_variadic: letters.ends_with('.'),
            has_prototype: true,
            no_return: false,
            convention: Default::default(),
        };
        self.predefined.signatures.insert((letters, real), signature);
        signature
    }

    fn function_type_of(&mut self, function: LibraryFunction) -> Type {
        let signature = self.lettered_signature(function.signature, function.real);
        self.unit.types.function(signature)
    }

    /// What the plain name means in the library, unless an option says not to assume so.
    fn assumed_meaning(&self, name: Name) -> Option<LibraryFunction> {
        let (language, name) = (&self.context().language, self.bytes(name));
        let is_disabled = language.disabled_builtins.iter().any(|disabled| disabled.as_bytes() == name);
        find(name)
            .filter(|_| language.builtins && language.hosted && !is_disabled && (language.gnu || !is_extension(name)))
    }

    pub(crate) fn library_type(&mut self, name: Name) -> Option<Type> {
        self.assumed_meaning(name).map(|function| self.function_type_of(function))
    }

    /// Finds out, when a function is first named, whether it is one that the compiler knows.
    pub(crate) fn recognize_function(&mut self, id: SymbolId) {
        let symbol = &self.unit.symbols[id];
        let (Some(name), Some(declared)) = (symbol.name, self.types().signature(symbol.ty)) else { return };
        if symbol.linkage != Linkage::External {
            return self.file.awaited.extend((!symbol.is_defined()).then_some(id));
        }
        let spelling = self.bytes(name);
        let bare = spelling.strip_prefix(b"__").or(spelling.strip_prefix(b"_")).unwrap_or(spelling);
        let returns_twice = matches!(bare, b"setjmp" | b"sigsetjmp" | b"vfork" | b"getcontext" | b"savectx");
        let is_builtin = super::intrinsic::named(spelling).is_some();
        let meaning = self.assumed_meaning(name).filter(|&function| self.resembles(declared, function));
        let symbol = &mut self.unit.symbols[id];
        symbol.attributes.returns_twice |= returns_twice;
        symbol.history.is_builtin = is_builtin;
        if let Some(function) = meaning {
            self.describe_library_function(id, name, function);
            self.unit.symbols[id].history.is_builtin = super::intrinsic::for_library(self.bytes(name)).is_some();
        }
    }

    /// Whether a declaration passes and returns its values as the library's function does.
    fn resembles(&mut self, declared: Signature, function: LibraryFunction) -> bool {
        let known = self.lettered_signature(function.signature, function.real);
        let types = self.types();
        let are_alike = |(&ours, &theirs): (&Type, &Type)| {
            types.size(ours) == types.size(theirs)
                && types.is_pointer(ours) == types.is_pointer(theirs)
                && types.is_float(ours) == types.is_float(theirs)
        };
        let (ours, theirs) = (&types.type_lists[declared.parameters], &types.type_lists[known.parameters]);
        are_alike((&declared.result, &known.result))
            && (!declared.has_prototype || ours.len() == theirs.len() && ours.iter().zip(theirs).all(are_alike))
    }

    fn describe_library_function(&mut self, id: SymbolId, name: Name, function: LibraryFunction) {
        let name = self.preprocessor.context().names.bytes(name);
        let symbol = &mut self.unit.symbols[id];
        symbol.is_library = true;
        if function.header == "math.h" {
            symbol.history.mathematics = in_family(name, Operation::named).map(|(operation, _)| operation);
        }
        symbol.attributes.no_return |= matches!(name, b"abort" | b"exit" | b"_exit" | b"_Exit");
        symbol.advice.format = symbol.advice.format.or_else(|| format_of(name, function.signature));
    }

    /// The function that `__builtin_NAME` calls, with the library's type whatever the program declared.
    pub(super) fn library_node(
        &mut self,
        spelling: &[u8],
        function: LibraryFunction,
        position: Position,
    ) -> ExpressionId {
        let (name, ty) = (self.intern(spelling), self.function_type_of(function));
        let declared = self.linked_symbol(name).filter(|&id| self.types().is_function(self.unit.symbols[id].ty));
        let id = declared.unwrap_or_else(|| self.assume_function(name, Position::NOWHERE, ty));
        if self.unit.symbols[id].history.is_assumed {
            self.describe_library_function(id, name, function);
        }
        let node = self.symbol_node(id, position);
        self.unit.bodies.expressions[node].ty = ty;
        node
    }

    /// A function of the compiler's support library, libgcc or libatomic.
    pub(super) fn support_call(
        &mut self,
        name: &str,
        signature: &'static str,
        real: FloatKind,
        arguments: &[ExpressionId],
        position: Position,
    ) -> ExpressionId {
        let callee = self.library_node(name.as_bytes(), LibraryFunction { header: "", signature, real }, position);
        self.call_with(callee, arguments, position)
    }
}
