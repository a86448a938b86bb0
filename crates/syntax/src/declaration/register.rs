//! GNU's global register variables: `register long counter asm("r14");`

use super::declarator::Declarator;
use super::specifier::Specifiers;
use crate::Parser;
use crate::report::{UNSUPPORTED, messages};
use crate::tokens::Parsed;
use crate::tree::{Linkage, Symbol};
use base::name::Name;
use preprocess::Kind;

messages! {
    INITIALIZED = error("the global register variable '{}' cannot have an initializer");
    UNSUITABLE = error("'{}' cannot hold a global variable: it must be a register that calls preserve and that the compiler can spare");
    TOO_LATE = error("the global register variable '{}' follows a function definition");
}

impl Parser<'_> {
    #[cold]
    pub(super) fn register_variable(
        &mut self,
        name: Name,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) -> Parsed<()> {
        let (id, position) = (self.declare_linked(name, specifiers, declarator), declarator.position);
        self.extension(position, "global register variables");
        self.unit.symbols[id].history.is_register = true;
        let (types, ty) = (self.types(), declarator.ty);
        if types.width(ty) == 0 || types.size(ty) > self.target.word_size.into() || ty.is_atomic() {
            self.report(
                position,
                UNSUPPORTED,
                &[&"a global register variable that is not a pointer or an integer of one word is"],
            );
        }
        if let Some(register) = self.unit.symbols[id].assembly_name {
            self.reserve_register(register, declarator);
        }
        if !self.eat(Kind::Equal) {
            return Ok(());
        }
        self.report(position, INITIALIZED, &[&name]);
        self.skip_initializer()
    }

    /// A function that has been handed out may already keep something else in the register.
    fn reserve_register(&mut self, register: Name, declarator: &Declarator) {
        let Some(reserved) = self.target.registers_reserved_by(&self.context().names.show(register)) else {
            self.report(declarator.position, UNSUITABLE, &[&register]);
            return;
        };
        let waits_for_use =
            |symbol: &Symbol| symbol.is_inline_only || symbol.is_inline && symbol.linkage != Linkage::External;
        let is_late = || self.unit.functions.iter().any(|function| !waits_for_use(&self.unit.symbols[function.symbol]));
        if reserved & !self.unit.reserved_registers != 0 && is_late() {
            self.report(declarator.position, TOO_LATE, &[&declarator.name]);
        }
        self.unit.reserved_registers |= reserved;
    }
}
