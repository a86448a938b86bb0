//! Tokens: what the preprocessor hands to the parser.

use base::Id;
use base::name::Name;
use base::source::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Token {
    pub kind: Kind,
    pub(crate) flags: u8,
    /// The length of a literal's spelling, or [`LONG`].
    pub(crate) length: u16,
    pub position: Position,
    /// For an identifier, its name. For a literal, where its spelling starts in the source text.
    pub(crate) data: u32,
}

/// In place of a length that does not fit: `data` then indexes a table of long spellings.
pub(crate) const LONG: u16 = u16::MAX;

/// The bits of [`Token::flags`].
pub(crate) mod flag {
    /// White space or a comment comes before the token.
    pub const SPACE: u8 = 1;
    pub const LINE_START: u8 = 2;
    /// What a token hands on to the one that replaces it.
    pub const SPACING: u8 = SPACE | LINE_START;
    /// The name was met inside its own expansion, and is never expanded again (C17 6.10.3.4).
    pub const PAINTED: u8 = 4;
    pub const DIGRAPH: u8 = 8;
    /// In a macro's body: `##` follows.
    pub const PASTE: u8 = 16;
    /// In a macro's body: `#` comes before.
    pub const STRINGIZE: u8 = 32;
    /// Its spelling is the `length` bytes of text at its position.
    pub const IN_PLACE: u8 = 64;
    /// It has been in a macro's argument.
    pub const ARGUMENT: u8 = 128;
}

impl Token {
    #[inline(always)]
    pub(crate) fn new(kind: Kind, position: Position, data: u32) -> Token {
        Token { kind, flags: 0, length: 0, position, data }.whole()
    }

    /// The same token, put together in registers and stored as two words.
    ///
    /// Tokens are copied a word at a time, and a processor stalls when it loads a word whose bytes
    /// were just stored one field at a time. That was a quarter of all the time spent here.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) fn whole(self) -> Token {
        #[repr(C, packed(4))]
        struct Words(u64, u32);
        const { assert!(cfg!(target_endian = "little")) };
        let low = self.kind as u64 | u64::from(self.flags) << 8 | u64::from(self.length) << 16;
        // SAFETY: these are a valid token's own bytes, in the order that `repr(C)` gives them.
        unsafe { std::mem::transmute(Words(low | u64::from(self.position.0) << 32, self.data)) }
    }

    #[inline(always)]
    pub(crate) fn with_flags(self, flags: u8) -> Token {
        Token { flags, ..self }.whole()
    }

    /// The name of a [`Kind::Identifier`].
    #[inline]
    pub fn name(self) -> Name {
        Name::new(self.data as usize)
    }

    /// Whether the token is the first on its line.
    #[inline]
    pub fn starts_line(self) -> bool {
        self.has(flag::LINE_START)
    }

    #[inline(always)]
    pub(crate) fn has(self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    /// The token, standing where `other` stood as far as white space goes.
    #[inline(always)]
    pub(crate) fn spaced_like(self, other: Token) -> Token {
        self.with_flags(self.flags & !flag::SPACING | other.flags & flag::SPACING)
    }

    /// Whether the token steers the preprocessor, and is no part of the program.
    #[inline(always)]
    pub(crate) fn is_control(self) -> bool {
        (Kind::EndOfDirective as u8..=Kind::Event as u8).contains(&(self.kind as u8))
    }

    /// Whether the token ends a directive, a macro argument or a file.
    #[inline]
    pub(crate) fn is_end(self) -> bool {
        matches!(self.kind, Kind::EndOfDirective | Kind::EndOfInput)
    }

    /// How a punctuator was written.
    #[inline]
    pub(crate) fn punctuation(self) -> &'static str {
        match (self.has(flag::DIGRAPH), self.kind) {
            (true, Kind::LeftBracket) => "<:",
            (true, Kind::RightBracket) => ":>",
            (true, Kind::LeftBrace) => "<%",
            (true, Kind::RightBrace) => "%>",
            (true, Kind::Hash) => "%:",
            (true, Kind::HashHash) => "%:%:",
            _ => self.kind.punctuation().unwrap_or_default(),
        }
    }
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $word:ident,)* ; $($punctuator:ident $spelling:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Kind { $($(#[$doc])* $word,)* $($punctuator,)* }

        impl Kind {
            pub(crate) const ALL: &[Kind] = &[$(Kind::$word,)* $(Kind::$punctuator,)*];

            /// The usual spelling of a punctuator.
            #[inline]
            pub const fn punctuation(self) -> Option<&'static str> {
                match self {
                    $(Kind::$punctuator => Some($spelling),)*
                    _ => None,
                }
            }
        }
    };
}

kinds! {
    /// Keywords too: only the parser can tell.
    Identifier,
    /// Anything that starts like a number, valid or not (C17 6.4.8).
    Number,
    /// A character constant, spelt with its prefix and quotes.
    Character,
    /// A string literal, spelt with its prefix and quotes.
    String,
    /// The bytes of an `#embed`, which stand for integer constants with commas between them.
    Embedded,
    /// A byte that begins no token, such as `@`; or a quote that is never closed, with the rest of its line.
    Stray,
    /// A `#pragma` or `_Pragma` meant for the compiler. Its tokens follow, then `EndOfDirective`.
    Pragma,
    EndOfDirective,
    EndOfInput,

    // The parser never sees the kinds from here to the punctuators.

    /// A `#` that starts a line.
    Directive,
    /// Something that the quick scanner leaves to the careful one.
    Unusual,
    /// The end of the expansion of the macro in `data`.
    EndOfMacro,
    /// In a macro's body: the parameter whose number is in `data`.
    Parameter,
    /// In a macro's body: `__VA_OPT__`, which governs the next `data` tokens.
    Optional,
    /// An empty argument, while a macro's body is being filled in (C17 6.10.3.3).
    Placemarker,
    /// Kept by `-C`.
    Comment,
    /// For `-E`: the next of the preprocessor's events happens here.
    Event,
    ;
    LeftParenthesis "(", RightParenthesis ")", LeftBracket "[", RightBracket "]", LeftBrace "{", RightBrace "}",
    Dot ".", Arrow "->", Ellipsis "...", Comma ",", Semicolon ";", Colon ":", ColonColon "::", Question "?",
    Plus "+", Minus "-", Star "*", Slash "/", Percent "%", PlusPlus "++", MinusMinus "--",
    Ampersand "&", Bar "|", Caret "^", Tilde "~", LessLess "<<", GreaterGreater ">>",
    Bang "!", AmpersandAmpersand "&&", BarBar "||",
    Less "<", Greater ">", LessEqual "<=", GreaterEqual ">=", EqualEqual "==", BangEqual "!=",
    Equal "=", PlusEqual "+=", MinusEqual "-=", StarEqual "*=", SlashEqual "/=", PercentEqual "%=",
    AmpersandEqual "&=", BarEqual "|=", CaretEqual "^=", LessLessEqual "<<=", GreaterGreaterEqual ">>=",
    Hash "#", HashHash "##",
}
