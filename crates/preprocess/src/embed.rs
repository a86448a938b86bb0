//! `#embed` and `__has_embed` (C23 6.10.4).
//!
//! A resource can be megabytes long, so it stays one token that holds its bytes.

use crate::header_name::HeaderName;
use crate::token::{Kind, Token, flag};
use crate::{Folder, Preprocessor, message};
use base::{Dependency, Error, as_path};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

#[derive(Default)]
struct Parameters {
    limit: Option<u64>,
    offset: Option<u64>,
    prefix: Option<Vec<Token>>,
    suffix: Option<Vec<Token>>,
    if_empty: Option<Vec<Token>>,
    unknown: Option<Vec<u8>>,
}

/// The values of `__STDC_EMBED_NOT_FOUND__` and its fellows.
enum Availability {
    NotFound = 0,
    Found = 1,
    Empty = 2,
}

impl Preprocessor<'_> {
    /// embed: "#embed" header-name { parameter }
    pub(crate) fn embed(&mut self, hash: Token) {
        self.precompiled.is_volatile = true;
        let tokens = self.embedded_tokens(hash).unwrap_or_default();
        self.end_directive();
        self.pending.extend(tokens.iter().rev());
        if let Some(first) = self.pending.last_mut() {
            first.flags |= flag::SPACING;
        }
    }

    fn embedded_tokens(&mut self, hash: Token) -> Option<Vec<Token>> {
        let (name, parameters) = (self.header_name(hash)?, self.embed_parameters(hash)?);
        if self.take_expanded(Kind::EndOfDirective).is_none() {
            return self.refuse(hash, message::MALFORMED_EMBED);
        } else if let Some(unknown) = &parameters.unknown {
            self.report(hash.position, message::UNKNOWN_PARAMETER, &[&String::from_utf8_lossy(unknown)]);
            return None;
        }
        let Some(path) = self.find_resource(&name) else {
            self.missing_header(&name, hash.position);
            return None;
        };
        let bytes = self.read_resource(&path, parameters.offset, parameters.limit).inspect_err(|cause| {
            self.stop(hash.position, message::UNREADABLE, &[&path.display(), &Error::reason(cause)]);
        });
        let is_system = self.in_system_file();
        self.context.dependencies.push(Dependency { path, is_system });
        let bytes = bytes.ok()?;
        if bytes.is_empty() {
            return parameters.if_empty;
        }
        let data = self.byte_tokens(hash, bytes);
        Some([parameters.prefix.unwrap_or_default(), data, parameters.suffix.unwrap_or_default()].concat())
    }

    /// An operator next to the list binds to one byte only, so the first and last are always
    /// tokens of their own. All of a short list are, so that it may be a macro's arguments.
    fn byte_tokens(&mut self, hash: Token, bytes: Range<u32>) -> Vec<Token> {
        const SHORT: usize = 64;
        let pieces: Vec<Range<u32>> = match bytes.len() {
            0..SHORT => bytes.map(|at| at..at + 1).collect(),
            _ => vec![bytes.start..bytes.start + 1, bytes.start + 1..bytes.end - 1, bytes.end - 1..bytes.end],
        };
        let mut tokens = Vec::new();
        for piece in pieces {
            let digits = self.context.sources.text()[piece.start as usize].to_string();
            tokens.push(match piece.len() {
                1 => self.make_token(Kind::Number, hash.position, digits.as_bytes()),
                _ => self.spelt_at(Kind::Embedded, hash.position, piece),
            });
            tokens.push(Token::new(Kind::Comma, hash.position, 0));
        }
        tokens.pop();
        tokens
    }

    pub(crate) fn has_embed(&mut self, query: Token) -> Option<u32> {
        let (name, parameters) = (self.header_name(query)?, self.embed_parameters(query)?);
        let path = self.find_resource(&name).filter(|_| parameters.unknown.is_none());
        let limit = Some(parameters.limit.unwrap_or(1).min(1));
        let availability = match path.and_then(|path| self.read_resource(&path, parameters.offset, limit).ok()) {
            None => Availability::NotFound,
            Some(bytes) if bytes.is_empty() => Availability::Empty,
            Some(_) => Availability::Found,
        };
        Some(availability as u32)
    }

    /// parameter: scoped-name [ "(" balanced-tokens ")" ]
    fn embed_parameters(&mut self, directive: Token) -> Option<Parameters> {
        let mut parameters = Parameters::default();
        while let Some(first) = self.take_expanded(Kind::Identifier) {
            self.pending.push(first);
            let name = self.scoped_name(directive)?;
            let has_operand = self.take_expanded(Kind::LeftParenthesis).is_some();
            let is_repeated = match String::from_utf8_lossy(&name).replace("__", "").as_str() {
                "limit" if has_operand => parameters.limit.replace(self.embed_count(first)?).is_some(),
                "gnu::offset" if has_operand => parameters.offset.replace(self.embed_count(first)?).is_some(),
                "prefix" if has_operand => parameters.prefix.replace(self.balanced_tokens(first)?).is_some(),
                "suffix" if has_operand => parameters.suffix.replace(self.balanced_tokens(first)?).is_some(),
                "if_empty" if has_operand => parameters.if_empty.replace(self.balanced_tokens(first)?).is_some(),
                _ => {
                    parameters.unknown = Some(name);
                    has_operand && self.balanced_tokens(first).is_none()
                }
            };
            if is_repeated {
                return self.refuse(first, message::MALFORMED_EMBED);
            }
        }
        Some(parameters)
    }

    fn embed_count(&mut self, parameter: Token) -> Option<u64> {
        let value = self.evaluate_until(Kind::RightParenthesis)?;
        u64::try_from(value.number(value.is_unsigned)).ok().or_else(|| self.refuse(parameter, message::NEGATIVE_COUNT))
    }

    fn balanced_tokens(&mut self, parameter: Token) -> Option<Vec<Token>> {
        let (mut tokens, mut depth) = (Vec::new(), 0_usize);
        loop {
            let token = self.unexpanded();
            match token.kind {
                Kind::RightParenthesis if depth == 0 => return Some(tokens),
                Kind::RightParenthesis => depth -= 1,
                Kind::LeftParenthesis => depth += 1,
                _ if token.is_end() => {
                    return self.give_back(token).or_else(|| self.refuse(parameter, message::MALFORMED_EMBED));
                }
                _ => {}
            }
            tokens.push(token);
        }
    }

    /// Looks beside the current file for `"name"`, then in the `--embed-dir` and `-I` folders.
    fn find_resource(&self, name: &HeaderName) -> Option<PathBuf> {
        let path = as_path(&name.path);
        let beside = self.current_path().parent().filter(|_| !name.is_angled || path.is_absolute());
        let for_headers = self.options.search.folders.iter().filter_map(|folder| match folder {
            Folder::User(folder) => Some(folder),
            Folder::System(_) | Folder::BuiltIn => None,
        });
        let folders =
            beside.into_iter().chain(self.options.embed_folders.iter().chain(for_headers).map(PathBuf::as_path));
        folders.map(|folder| folder.join(path)).find(|path| path.exists())
    }

    fn read_resource(&mut self, path: &Path, offset: Option<u64>, limit: Option<u64>) -> io::Result<Range<u32>> {
        let file = std::fs::File::open(path)?;
        io::copy(&mut (&file).take(offset.unwrap_or(0)), &mut io::sink())?;
        self.context.sources.add_text_with(|text| {
            let room = base::source::room_after(text.len()) as u64;
            file.take(limit.unwrap_or(room).min(room)).read_to_end(text).map(drop)
        })
    }
}
