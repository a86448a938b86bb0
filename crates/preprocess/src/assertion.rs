//! Assertions, which System V had before it had predefined macros: after `#assert cpu(vax)`, both `#if #cpu(vax)`
//! and `#if #cpu` hold.

use crate::token::{Kind, Token};
use crate::{Preprocessor, message};
use base::source::Position;
use target::{Architecture, Target};

/// A predicate, and an answer as text.
pub type Assertion = (Vec<u8>, Vec<u8>);

fn predefined(target: &Target) -> Vec<Assertion> {
    let system = [("system", "linux"), ("system", "unix"), ("system", "posix")];
    let processor = match target.architecture {
        Architecture::X86_64 => Some("x86_64"),
        Architecture::I686 => Some("i386"),
        Architecture::Arm => Some("arm"),
        Architecture::Aarch64 | Architecture::Riscv64 => None,
    };
    let machine = processor.into_iter().flat_map(|name| [("cpu", name), ("machine", name)]);
    system.into_iter().chain(machine).map(|(predicate, answer)| (predicate.into(), answer.into())).collect()
}

fn matches((predicate, answer): &Assertion, pattern: &Assertion) -> bool {
    *predicate == pattern.0 && (pattern.1.is_empty() || *answer == pattern.1)
}

impl Preprocessor<'_> {
    /// `#assert` or `#unassert`.
    #[cold]
    pub(crate) fn change_assertions(&mut self, position: Position, holds: bool) {
        let Some(assertion) = self.assertion(position) else { return };
        if holds && assertion.1.is_empty() {
            return self.report(position, message::MALFORMED_ASSERTION, &[]);
        }
        self.assertions().retain(|known| !matches(known, &assertion));
        self.assertions().extend(holds.then_some(assertion));
        self.expect_end(if holds { "assert" } else { "unassert" });
    }

    /// What follows a `#` in a condition.
    #[cold]
    pub(crate) fn test_assertion(&mut self, position: Position) -> Option<bool> {
        let pattern = self.assertion(position)?;
        Some(self.assertions().iter().any(|known| matches(known, &pattern)))
    }

    fn assertions(&mut self) -> &mut Vec<Assertion> {
        self.precompiled.is_volatile = true;
        self.assertions.get_or_insert_with(|| predefined(self.target))
    }

    /// assertion: identifier [ "(" token+ ")" ]
    ///
    /// An answer that is left out is empty.
    fn assertion(&mut self, position: Position) -> Option<Assertion> {
        self.report(position, message::DEPRECATED_ASSERTION, &[]);
        let (predicate, mut answer) = (self.unexpanded(), Vec::<Token>::new());
        if predicate.kind != Kind::Identifier {
            return self.refuse(predicate, message::MALFORMED_ASSERTION);
        }
        let mut is_open = self.finds_parenthesis();
        while is_open {
            let token = self.unexpanded();
            is_open = token.kind != Kind::RightParenthesis;
            answer.extend(is_open.then_some(token));
            if token.is_end() || answer.is_empty() {
                return self.refuse(token, message::MALFORMED_ASSERTION);
            }
        }
        Some((self.spelling(predicate).into(), self.text_of(&answer)))
    }
}
