//! Assertions, which System V had before it had predefined macros: after `#assert cpu(vax)`, both `#if #cpu(vax)`
//! and `#if #cpu` hold.

use crate::token::{Kind, Token};
use crate::{Preprocessor, message};
use base::source::Position;
use base::{HashMap, HashSet};
use target::{Architecture, Target};

/// A predicate, and an answer as text.
type Assertion = (Vec<u8>, Vec<u8>);

/// Each predicate's answers.
pub type Assertions = HashMap<Vec<u8>, HashSet<Vec<u8>>>;

fn predefined(target: &Target) -> Assertions {
    let processor = match target.architecture {
        Architecture::X86_64 => Some("x86_64"),
        Architecture::I686 => Some("i386"),
        Architecture::Arm => Some("arm"),
        Architecture::Aarch64 | Architecture::Riscv64 => None,
    };
    let answers = |names: &[&str]| names.iter().map(|&name| name.into()).collect();
    let known =
        [("system", &["linux", "unix", "posix"][..]), ("cpu", processor.as_slice()), ("machine", processor.as_slice())];
    known.into_iter().map(|(predicate, names)| (predicate.into(), answers(names))).collect()
}

impl Preprocessor<'_> {
    /// `#assert` or `#unassert`.
    #[cold]
    pub(crate) fn change_assertions(&mut self, position: Position, holds: bool) {
        let Some((predicate, answer)) = self.assertion(position) else { return };
        if holds && answer.is_empty() {
            return self.report(position, message::MALFORMED_ASSERTION, &[]);
        }
        let answers = self.assertions().entry(predicate).or_default();
        if holds {
            answers.insert(answer);
        } else if answer.is_empty() {
            *answers = HashSet::default();
        } else {
            answers.remove(&answer);
        }
        self.expect_end(if holds { "assert" } else { "unassert" });
    }

    /// What follows a `#` in a condition.
    #[cold]
    pub(crate) fn test_assertion(&mut self, position: Position) -> Option<bool> {
        let (predicate, answer) = self.assertion(position)?;
        let answers = self.assertions().entry(predicate).or_default();
        Some(if answer.is_empty() { !answers.is_empty() } else { answers.contains(&answer) })
    }

    fn assertions(&mut self) -> &mut Assertions {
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
