//! Arrays in a block whose length we can work out, although it is no integer constant expression.
//!
//! To ISO C, `int a[(int)(1.0 + 2.0)]` has a variable length (C23 6.7.7.3). We give it a fixed one, which no valid
//! program can tell apart. For `-pedantic` its type is marked, and reported wherever a variable length is forbidden.

use crate::Parser;
use crate::tree::{ExpressionId, Flags, Type};
use base::diagnostic::Warning;
use base::language::Standard;
use base::source::Position;

impl Parser<'_> {
    /// Whether the type of an array with this constant length has to be marked.
    #[inline]
    pub(super) fn note_folded_length(&mut self, length: ExpressionId) -> bool {
        let is_folded = self.node(length).flags.has(Flags::LOOSE)
            && !self.scopes.is_file()
            && self.warns(Warning::Pedantic)
            && self.surroundings.extensions == 0;
        if is_folded {
            self.file.has_folded_lengths = true;
            self.since(Standard::C99, self.node(length).position, "variable-length arrays");
        }
        is_folded
    }

    /// Whether ISO C takes its size for variable, though we do not.
    #[inline]
    pub(crate) fn has_folded_size(&self, ty: Type) -> bool {
        let types = self.types();
        self.file.has_folded_lengths
            && std::iter::successors(Some(ty), |&ty| types.element(ty)).any(|ty| types.has_folded_length(ty))
    }

    /// Whether ISO C takes it for variably modified, though we do not.
    #[inline]
    pub(crate) fn is_derived_from_folded(&self, ty: Type) -> bool {
        let types = self.types();
        self.file.has_folded_lengths && types.derivation(ty).any(|ty| types.has_folded_length(ty))
    }

    #[cold]
    pub(crate) fn report_folded_length(&mut self, position: Position) {
        self.extension(position, "an array size that is not an integer constant expression");
    }
}
