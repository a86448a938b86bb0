//! System headers define thousands of inline functions, and a program uses few. Their bodies are kept
//! as tokens, and parsed only once something refers to them.

use super::parameter::Parameters;
use crate::Parser;
use crate::scope::Meaning;
use crate::tokens::Parsed;
use crate::tree::{Linkage, Signature, SymbolId};
use base::diagnostic::Warning;
use base::source::Position;
use preprocess::Kind;
use std::ops::Range;

/// A function whose body has not been parsed. The ranges are in the file's lists of such things.
pub(super) struct Deferred {
    position: Position,
    parameters: Range<usize>,
    tokens: Range<usize>,
}

impl Parser<'_> {
    pub(super) fn may_defer(&self, id: SymbolId, signature: Signature, parameters: &Parameters) -> bool {
        let symbol = &self.unit.symbols[id];
        let attributes = &symbol.attributes;
        (symbol.is_inline_only || symbol.is_inline && symbol.linkage == Linkage::Internal)
            && symbol.mentions == 0
            && !(attributes.used || attributes.retain || attributes.constructor.or(attributes.destructor).is_some())
            && signature.has_prototype
            && parameters.preludes.is_empty()
            && parameters.bindings.iter().all(|binding| matches!(binding.meaning, Meaning::Local(_)))
            && self.pragmas.pack.is_none()
            && self.context().sources.is_system(self.position())
            && !self.warns(Warning::SystemHeaders)
    }

    pub(super) fn defer(&mut self, id: SymbolId, position: Position, parameters: &Parameters) -> Parsed<()> {
        let (first_parameter, first_token) = (self.file.deferred_parameters.len(), self.file.deferred_tokens.len());
        self.file.deferred_parameters.extend(parameters.locals.iter().map(|&local| self.unit.bodies.locals[local]));
        let mut depth = 0_usize;
        loop {
            match self.token.kind {
                Kind::LeftBrace => depth += 1,
                Kind::RightBrace => depth -= 1,
                Kind::EndOfInput => return Err(self.expected("'}'")),
                _ => {}
            }
            self.file.deferred_tokens.push(self.token);
            self.advance();
            if depth == 0 {
                break;
            }
        }
        let (parameters, tokens) =
            (first_parameter..self.file.deferred_parameters.len(), first_token..self.file.deferred_tokens.len());
        self.file.deferred.insert(id, Deferred { position, parameters, tokens });
        self.unit.symbols[id].history.is_deferred = true;
        Ok(())
    }

    /// Parses the deferred functions that have been referred to. Each is queued ahead of the definitions
    /// that are waiting, so that a function comes before its users.
    pub(super) fn define_wanted_functions(&mut self) {
        if self.file.wanted.is_empty() {
            return;
        }
        let users = std::mem::take(&mut self.ready);
        let mut defined = std::collections::VecDeque::new();
        for id in std::mem::take(&mut self.file.wanted) {
            if std::mem::take(&mut self.unit.symbols[id].history.is_deferred) {
                let _ = self.nested(|parser| parser.parse_deferred(id).map(|()| parser.define_wanted_functions()));
                defined.append(&mut self.ready);
            }
        }
        defined.extend(users);
        self.ready = defined;
    }

    fn parse_deferred(&mut self, id: SymbolId) -> Parsed<()> {
        let Some(deferred) = self.file.deferred.remove(&id) else { return Ok(()) };
        let tokens = self.file.deferred_tokens[deferred.tokens].to_vec();
        self.put_back(&tokens);
        self.file.first_local = self.unit.bodies.locals.len();
        let locals = self.file.deferred_parameters[deferred.parameters].iter();
        let mut parameters = Parameters {
            locals: locals.map(|&local| self.unit.bodies.locals.push(local)).collect(),
            ..Parameters::default()
        };
        let pack = self.pragmas.pack.take();
        let result = self.function_body(id, deferred.position, true, &mut parameters);
        self.pragmas.pack = self.pragmas.pack.or(pack);
        result
    }
}
