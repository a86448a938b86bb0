//! Reading the name of a file, after `#include` or `#embed` or in a query (C23 6.4.7).

use crate::token::{Kind, Token};
use crate::{Preprocessor, message, scan};

pub struct HeaderName {
    pub path: Vec<u8>,
    pub is_angled: bool,
}

impl Preprocessor<'_> {
    /// header-name: "<" characters ">" | '"' characters '"' | tokens that expand to either
    pub(crate) fn header_name(&mut self, directive: Token) -> Option<HeaderName> {
        let name = self.plain_header_name().or_else(|| self.computed_header_name());
        let name = name.filter(|name| !name.path.is_empty());
        name.or_else(|| self.refuse(directive, message::EXPECTED_HEADER_NAME))
    }

    /// A name that is written out is not made of tokens: `//` and `\` are just characters in it.
    fn plain_header_name(&mut self) -> Option<HeaderName> {
        let text = self.context.sources.text();
        let open =
            scan::header_name_start(text, self.cursor.at, self.cursor.end).filter(|_| self.pending.is_empty())?;
        let mut path = Vec::new();
        self.cursor.at = scan::header_name_end(text, open, |piece| path.extend_from_slice(piece))?;
        Some(HeaderName { path, is_angled: text[open] == b'<' })
    }

    /// In a group that is being skipped, `<a/*b>` opens no comment either.
    pub(crate) fn skip_header_name(&mut self) {
        let (text, cursor) = (self.context.sources.text(), &mut self.cursor);
        let open = scan::header_name_start(text, cursor.at, cursor.end);
        cursor.at = open.and_then(|open| scan::header_name_end(text, open, |_| {})).unwrap_or(cursor.at);
    }

    fn computed_header_name(&mut self) -> Option<HeaderName> {
        if let Some(literal) = self.take_expanded(Kind::String) {
            let path = self.spelling(literal).strip_prefix(b"\"")?.strip_suffix(b"\"")?.to_vec();
            return Some(HeaderName { path, is_angled: false });
        }
        self.take_expanded(Kind::Less)?;
        let mut tokens = Vec::new();
        loop {
            match self.nested(Self::expanded)? {
                Token { kind: Kind::Greater, .. } => break,
                end if end.is_end() => return self.give_back(end),
                token => tokens.push(token),
            }
        }
        Some(HeaderName { path: self.text_of(&tokens), is_angled: true })
    }
}
