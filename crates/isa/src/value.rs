//! Numbers that may not be known until the object is laid out, or even linked.

use base::define_id;

define_id! {
    /// An entry in the assembler's symbol table.
    pub struct Symbol;
}

/// `symbol@modifier + addend`, or just a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value {
    pub symbol: Option<Symbol>,
    pub modifier: Modifier,
    pub addend: i64,
}

/// What is wanted of a symbol, if not its address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Modifier {
    #[default]
    None,
    Plt,
    GotPcRel,
    TlsGd,
    TlsLd,
    DtpOff,
    GotTpOff,
    TpOff,
    Got,
    GotOff,
    GotPlt,
    PltOff,
    TlsDesc,
    TlsCall,
    Size,
    TlsLdm,
    NtpOff,
    GotNtpOff,
    IndNtpOff,
}

/// As gcc writes them after the `@`.
const MODIFIER_NAMES: [(Modifier, &str); 18] = [
    (Modifier::Plt, "PLT"),
    (Modifier::GotPcRel, "GOTPCREL"),
    (Modifier::TlsGd, "tlsgd"),
    (Modifier::TlsLd, "tlsld"),
    (Modifier::DtpOff, "dtpoff"),
    (Modifier::GotTpOff, "gottpoff"),
    (Modifier::TpOff, "tpoff"),
    (Modifier::Got, "GOT"),
    (Modifier::GotOff, "GOTOFF"),
    (Modifier::GotPlt, "GOTPLT"),
    (Modifier::PltOff, "PLTOFF"),
    (Modifier::TlsDesc, "TLSDESC"),
    (Modifier::TlsCall, "TLSCALL"),
    (Modifier::Size, "SIZE"),
    (Modifier::TlsLdm, "tlsldm"),
    (Modifier::NtpOff, "ntpoff"),
    (Modifier::GotNtpOff, "gotntpoff"),
    (Modifier::IndNtpOff, "indntpoff"),
];

impl Modifier {
    pub fn named(text: &[u8]) -> Option<Modifier> {
        MODIFIER_NAMES
            .iter()
            .find(|(_, name)| name.as_bytes().eq_ignore_ascii_case(text))
            .map(|&(modifier, _)| modifier)
    }

    pub fn is_thread_local(self) -> bool {
        use Modifier::*;
        !matches!(self, None | Plt | GotPcRel | Got | GotOff | GotPlt | PltOff | Size)
    }

    pub fn name(self) -> &'static str {
        MODIFIER_NAMES.iter().find(|&&(modifier, _)| modifier == self).map_or("", |&(_, name)| name)
    }
}

impl Value {
    #[inline]
    pub const fn number(addend: i64) -> Value {
        Value { symbol: None, modifier: Modifier::None, addend }
    }

    #[inline]
    pub const fn symbol(symbol: Symbol) -> Value {
        Value { symbol: Some(symbol), modifier: Modifier::None, addend: 0 }
    }

    /// The value, if it depends on no symbol.
    #[inline]
    pub fn as_number(self) -> Option<i64> {
        self.symbol.is_none().then_some(self.addend)
    }

    #[inline]
    pub const fn plus(self, addend: i64) -> Value {
        Value { addend: self.addend.wrapping_add(addend), ..self }
    }
}
