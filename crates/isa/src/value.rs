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
}
