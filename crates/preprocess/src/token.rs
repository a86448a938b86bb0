//! Tokens: what the preprocessor hands to the parser.

use base::Id;
use base::name::Name;
use base::source::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub position: Position,
    /// For an identifier, its name. For a literal, how to find its spelling.
    data: u32,
}

impl Token {
    /// The name of a [`Kind::Identifier`].
    #[inline]
    pub fn name(self) -> Name {
        Name::new(self.data as usize)
    }
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $word:ident,)* ; $($punctuator:ident $spelling:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind { $($(#[$doc])* $word,)* $($punctuator,)* }

        impl Kind {
            /// The usual spelling of a punctuator.
            pub fn punctuation(self) -> Option<&'static str> {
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
    /// A byte that begins no token, such as `@`.
    Stray,
    /// A `#pragma` or `_Pragma` meant for the compiler. Its tokens follow, then `EndOfDirective`.
    Pragma,
    EndOfDirective,
    EndOfInput,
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
