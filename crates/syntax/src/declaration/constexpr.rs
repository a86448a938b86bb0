//! The rules for declaring a `constexpr` object (C23 6.7.2).
//!
//! Such an object never changes, so we make it static even in a block. Its symbol remembers the storage class that it
//! has by rights, since that limits what may be done with its address.

use super::declarator::Declarator;
use super::specifier::Specifiers;
use crate::Parser;
use crate::keyword::Storage;
use crate::report::messages;
use crate::tree::{Qualifiers, SymbolId, Type};

messages! {
    INVALID = error("'constexpr' object '{}' {}");
}

impl Parser<'_> {
    #[cold]
    pub(super) fn check_constexpr(&mut self, specifiers: &Specifiers, declarator: &Declarator, is_initialized: bool) {
        let fault = if !is_initialized {
            "needs an initializer"
        } else if specifiers.is_thread_local || specifiers.storage == Some(Storage::Extern) {
            "cannot be 'extern' or thread-local"
        } else if self.scopes.is_file() && matches!(specifiers.storage, Some(Storage::Auto | Storage::Register)) {
            "cannot be 'auto' or 'register' at file scope"
        } else if self.may_change_unseen(declarator.ty) || self.types().is_variably_modified(declarator.ty) {
            "cannot be volatile, restrict, atomic or variably modified"
        } else {
            return;
        };
        self.report(declarator.position, INVALID, &[&declarator.name, &fault]);
    }

    /// Whether it, or any member at any depth, has a qualifier other than `const`.
    fn may_change_unseen(&self, ty: Type) -> bool {
        !self.types().qualifiers_within(ty).without(Qualifiers::CONST).is_empty()
    }

    /// For an object that has been made static, and was written with this storage class.
    pub(crate) fn note_written_storage(&mut self, id: SymbolId, storage: Option<Storage>) {
        let history = &mut self.unit.symbols[id].history;
        history.is_formally_automatic = storage != Some(Storage::Static) && !self.scopes.is_file();
        history.is_formally_register = storage == Some(Storage::Register);
    }
}
