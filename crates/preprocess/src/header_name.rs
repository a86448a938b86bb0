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
        let open = scan::indentation_end(text, self.cursor.at);
        let closer = match text[open] {
            _ if !self.pending.is_empty() => return None,
            b'<' => b'>',
            b'"' => b'"',
            _ => return None,
        };
        let close = open + 1 + memchr::memchr2(closer, b'\n', &text[open + 1..])?;
        (text[close] == closer).then(|| {
            self.cursor.at = close + 1;
            HeaderName { path: text[open + 1..close].to_vec(), is_angled: closer == b'>' }
        })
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

    /// Fails, leaving `token` to be read again.
    pub(crate) fn give_back<T>(&mut self, token: Token) -> Option<T> {
        self.pending.push(token);
        None
    }
}
