//! The grammar of a template (C23 7.23.6), with POSIX's and glibc's additions.
//!
//! ```text
//! printf: "%" (n "$")? flags* (width | star)? ("." (precision | star)?)? length? conversion
//! scanf:  "%" (n "$")? flags* width? "m"? length? conversion
//! star:   "*" (n "$")?
//! ```

use std::fmt;
use syntax::tree::FormatStyle;

/// Which argument holds a value.
#[derive(Clone, Copy, Default)]
pub enum Slot {
    #[default]
    Next,
    /// `n$`, counted from 0.
    Numbered(usize),
}

#[derive(Default)]
pub struct Directive<'a> {
    text: &'a [u8],
    pub slot: Slot,
    /// For `scanf`, `*` is one.
    pub flags: &'a [u8],
    /// The width and the precision, where arguments give them.
    pub stars: [Option<Slot>; 2],
    has_precision: bool,
    /// `scanf`'s `m`: the library allocates the string.
    pub allocates: bool,
    pub length: &'a [u8],
    /// `None` if the template ends first.
    pub conversion: Option<u8>,
}

/// The conversions that each of `printf`'s flags has an effect on.
const FLAG_USES: &[(u8, &[u8])] = &[
    (b'+', b"diaAeEfFgG"),
    (b' ', b"diaAeEfFgG"),
    (b'#', b"oxXbBaAeEfFgGm"),
    (b'0', b"diouxXbBaAeEfFgG"),
    (b'\'', b"diufFgG"),
];

const LENGTHS: &[&[u8]] = &[b"hh", b"h", b"ll", b"l", b"L", b"q", b"j", b"z", b"Z", b"t"];

impl Directive<'_> {
    /// A flag or a precision that can have no effect.
    pub fn idle_part(&self, style: FormatStyle) -> Option<String> {
        let conversion = self.conversion.filter(|_| style == FormatStyle::Printf)?;
        let has = |flag| self.flags.contains(&flag);
        if let Some(&(flag, _)) = FLAG_USES.iter().find(|(flag, uses)| has(*flag) && !uses.contains(&conversion)) {
            return Some(format!("'{}' flag has no meaning", char::from(flag)));
        }
        let complaint = match conversion {
            b'c' | b'C' | b'p' | b'n' if self.has_precision => "precision has no meaning",
            b'd' | b'i' | b'o' | b'u' | b'x' | b'X' if self.has_precision && has(b'0') => {
                "'0' flag is ignored with a precision"
            }
            _ if has(b'0') && has(b'-') => "'0' flag is ignored with '-'",
            _ if has(b' ') && has(b'+') => "' ' flag is ignored with '+'",
            _ => return None,
        };
        Some(complaint.to_owned())
    }
}

impl fmt::Display for Directive<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.text.escape_ascii().fmt(formatter)
    }
}

pub struct Directives<'a> {
    style: FormatStyle,
    rest: &'a [u8],
}

impl<'a> Iterator for Directives<'a> {
    type Item = Directive<'a>;

    fn next(&mut self) -> Option<Directive<'a>> {
        let start = &self.rest[memchr::memchr(b'%', self.rest)?..];
        self.rest = &start[1..];
        let mut directive = Directive { slot: self.slot(), ..Directive::default() };
        match self.style {
            FormatStyle::Printf => self.printing_options(&mut directive),
            FormatStyle::Scanf => self.scanning_options(&mut directive),
        }
        directive.length = LENGTHS.iter().copied().find(|length| self.eat(length)).unwrap_or_default();
        directive.conversion = self.conversion();
        directive.text = &start[..start.len() - self.rest.len()];
        Some(directive)
    }
}

impl<'a> Directives<'a> {
    pub fn new(style: FormatStyle, template: &'a [u8]) -> Directives<'a> {
        Directives { style, rest: template }
    }

    fn printing_options(&mut self, directive: &mut Directive<'a>) {
        directive.flags = self.take_while(|byte| b"-+ #0'I".contains(byte));
        directive.stars[0] = self.amount();
        directive.has_precision = self.eat(b".");
        if directive.has_precision {
            directive.stars[1] = self.amount();
        }
    }

    fn scanning_options(&mut self, directive: &mut Directive<'a>) {
        directive.flags = self.take_while(|byte| b"*'I".contains(byte));
        self.take_while(u8::is_ascii_digit);
        directive.allocates = self.eat(b"m");
    }

    /// A width or a precision. Returns its slot if it is a star.
    fn amount(&mut self) -> Option<Slot> {
        let is_written_out = !self.take_while(u8::is_ascii_digit).is_empty();
        (!is_written_out && self.eat(b"*")).then(|| self.slot())
    }

    fn slot(&mut self) -> Slot {
        let before = self.rest;
        let number =
            str::from_utf8(self.take_while(u8::is_ascii_digit)).ok().and_then(|digits| digits.parse::<usize>().ok());
        match number {
            Some(number @ 1..) if self.eat(b"$") => Slot::Numbered(number - 1),
            _ => {
                self.rest = before;
                Slot::Next
            }
        }
    }

    fn conversion(&mut self) -> Option<u8> {
        let conversion = *self.rest.split_off_first()?;
        if conversion == b'[' && self.style == FormatStyle::Scanf {
            // A bracket that comes first is a member of the set.
            self.eat(b"^");
            self.eat(b"]");
            self.take_while(|&byte| byte != b']');
            self.rest.split_off_first()?;
        }
        Some(conversion)
    }

    fn eat(&mut self, text: &[u8]) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, test: impl Fn(&u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.iter().take_while(|byte| test(byte)).count());
        taken
    }
}
