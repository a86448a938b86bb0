//! The macros that are computed: `__LINE__`, `__has_include` and their kin.

use crate::clock::Moment;
use crate::macros::Form;
use crate::search::Start;
use crate::spelling::escape;
use crate::token::{Kind, Token, flag};
use crate::{Preprocessor, message};
use base::source::Position;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Builtin {
    Line,
    File,
    FileName,
    BaseFile,
    IncludeLevel,
    Counter,
    Date,
    Time,
    Timestamp,
    Pragma,
    HasInclude,
    HasIncludeNext,
    HasEmbed,
    HasFunction,
    HasAttribute,
    HasStandardAttribute,
    /// `__VA_ARGS__` or `__VA_OPT__`: no macro, but the cheapest way to notice one that is out of place.
    VariadicName,
}

const NAMES: [(&str, Builtin); 19] = [
    ("__LINE__", Builtin::Line),
    ("__FILE__", Builtin::File),
    ("__FILE_NAME__", Builtin::FileName),
    ("__BASE_FILE__", Builtin::BaseFile),
    ("__INCLUDE_LEVEL__", Builtin::IncludeLevel),
    ("__COUNTER__", Builtin::Counter),
    ("__DATE__", Builtin::Date),
    ("__TIME__", Builtin::Time),
    ("__TIMESTAMP__", Builtin::Timestamp),
    ("_Pragma", Builtin::Pragma),
    ("__has_include", Builtin::HasInclude),
    ("__has_include_next", Builtin::HasIncludeNext),
    ("__has_embed", Builtin::HasEmbed),
    ("__has_builtin", Builtin::HasFunction),
    ("__has_attribute", Builtin::HasAttribute),
    ("__has_cpp_attribute", Builtin::HasAttribute),
    ("__has_c_attribute", Builtin::HasStandardAttribute),
    ("__VA_ARGS__", Builtin::VariadicName),
    ("__VA_OPT__", Builtin::VariadicName),
];

#[derive(Default)]
pub struct State {
    pub counter: u32,
    /// The clock is read once, so that every `__TIME__` in a file agrees.
    now: Option<Moment>,
}

impl Preprocessor<'_> {
    /// Reports it, unless that was done where it was defined or collected. Returns the flag that says so.
    #[cold]
    pub(crate) fn stray_variadic_name(&mut self, name: Token) -> u8 {
        if !name.position.is_in_macro() && !name.has(flag::PAINTED) {
            self.report_token(name, message::NOT_VARIADIC);
        }
        flag::PAINTED
    }

    pub(crate) fn define_builtins(&mut self) {
        for (spelling, builtin) in NAMES {
            let name = self.context.names.intern(spelling.as_bytes());
            self.macros.define(name, Position::NOWHERE, 0..0, Form::Builtin(builtin));
        }
    }

    /// The token that the macro stands for, if it stands for one.
    pub(crate) fn expand_builtin(&mut self, name: Token, builtin: Builtin) -> Option<Token> {
        use Builtin::{BaseFile, Counter, Date, HasEmbed, IncludeLevel, Time, Timestamp};
        self.precompiled.is_volatile |=
            matches!(builtin, BaseFile | Counter | Date | HasEmbed | IncludeLevel | Time | Timestamp);
        let number = match builtin {
            Builtin::Pragma => return self.pragma_operator(name),
            Builtin::VariadicName => return Some(name.with_flags(name.flags | self.stray_variadic_name(name))),
            Builtin::File | Builtin::FileName | Builtin::BaseFile => return Some(self.file_name(name, builtin)),
            Builtin::Date | Builtin::Time | Builtin::Timestamp => return Some(self.date(name, builtin)),
            Builtin::Line => self.context.sources.locate(name.position).map_or(0, |location| location.line),
            Builtin::IncludeLevel => self.include_level() as u32,
            Builtin::Counter => {
                self.builtins.counter += 1;
                self.builtins.counter - 1
            }
            _ => self.query(name, builtin).unwrap_or(0),
        };
        Some(self.make_token(Kind::Number, name.position, number.to_string().as_bytes()).spaced_like(name))
    }

    fn string_for(&mut self, name: Token, text: &[u8]) -> Token {
        let mut literal = vec![b'"'];
        escape(text, &mut literal);
        literal.push(b'"');
        self.make_token(Kind::String, name.position, &literal).spaced_like(name)
    }

    fn file_name(&mut self, name: Token, builtin: Builtin) -> Token {
        let here = self.context.sources.locate(name.position).map_or(Path::new(""), |location| location.path);
        let path = match builtin {
            Builtin::FileName => here.file_name().unwrap_or_default().into(),
            Builtin::BaseFile => self.options.prefix_map.apply(self.main_path()),
            _ => self.options.prefix_map.apply(here),
        };
        self.string_for(name, path.as_os_str().as_bytes())
    }

    fn date(&mut self, name: Token, builtin: Builtin) -> Token {
        self.report_token(name, message::DATE_TIME);
        let epoch = self.options.epoch;
        let now = *self.builtins.now.get_or_insert_with(|| epoch.map_or_else(Moment::now, Moment::universal));
        let text = match builtin {
            Builtin::Date => now.date(),
            Builtin::Time => now.time(),
            _ if epoch.is_some() => now.stamp(),
            _ => self.current_path().metadata().map_or(now, |file| Moment::local(file.mtime())).stamp(),
        };
        self.string_for(name, text.as_bytes())
    }

    /// query: NAME "(" operand ")"
    fn query(&mut self, name: Token, builtin: Builtin) -> Option<u32> {
        let is_about_files = matches!(builtin, Builtin::HasInclude | Builtin::HasIncludeNext | Builtin::HasEmbed);
        if is_about_files && !self.cursor.in_directive {
            return self.refuse(name, message::OUTSIDE_DIRECTIVE);
        } else if !self.finds_parenthesis() {
            return self.refuse(name, message::MALFORMED_QUERY);
        }
        let answer = match builtin {
            Builtin::HasEmbed => self.has_embed(name)?,
            Builtin::HasInclude | Builtin::HasIncludeNext => {
                let header = self.header_name(name)?;
                let start = if builtin == Builtin::HasInclude { Start::of(&header) } else { Start::Next };
                self.find_header(&header.path, start, name.position).is_some().into()
            }
            Builtin::HasFunction => (self.features.builtin)(&self.scoped_name(name)?).into(),
            Builtin::HasAttribute => (self.features.attribute)(&self.scoped_name(name)?),
            _ => (self.features.c_attribute)(&self.scoped_name(name)?),
        };
        self.take_expanded(Kind::RightParenthesis)
            .map(|_| answer)
            .or_else(|| self.refuse(name, message::MALFORMED_QUERY))
    }

    /// scoped-name: identifier [ "::" identifier ]
    pub(crate) fn scoped_name(&mut self, query: Token) -> Option<Vec<u8>> {
        let mut spelling = Vec::new();
        loop {
            let Some(word) = self.take_expanded(Kind::Identifier) else {
                return self.refuse(query, message::MALFORMED_QUERY);
            };
            spelling.extend(self.spelling(word));
            let two_colons = |this: &mut Self| this.take_expanded(Kind::Colon).and(this.take_expanded(Kind::Colon));
            if self.take_expanded(Kind::ColonColon).or_else(|| two_colons(self)).is_none() {
                return Some(spelling);
            }
            spelling.extend(b"::");
        }
    }
}
