//! Numbers that may not be known until the object is laid out, or even linked.

use base::define_id;

define_id! {
    /// An entry in the assembler's symbol table.
    pub struct Symbol;
}

/// `symbol@modifier + addend`, or just a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value {
    pub symbol: Option<Symbol>,
    pub modifier: Modifier,
    pub addend: i64,
}

/// What is wanted of a symbol, if not its address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
    /// The low part of an address that two instructions build, and the rest.
    Low,
    High,
    PcRelHigh,
    /// The symbol labels the instruction that has the high part.
    PcRelLow,
    GotLow,
    /// The offset of a GOT entry from the page where the GOT starts.
    GotPageLow,
    GotTpOffLow,
    TpOffHigh,
    TpOffLow,
    /// The same, where there is no high part.
    TpOffSmall,
    /// Marks the instruction that adds the thread pointer.
    TpOffAdd,
    TlsGdLow,
    TlsLdLow,
    TlsDescLow,
    DtpOffHigh,
    DtpOffLow,
    /// Sixteen bits of an address. Unless it is `Unchecked`, the bits above them must be zero.
    Group0,
    Group0Unchecked,
    Group1,
    Group1Unchecked,
    Group2,
    Group2Unchecked,
    Group3,
    TpOffGroup0Unchecked,
    TpOffGroup1,
    TpOffGroup1Unchecked,
    TpOffGroup2,
    /// ARM leaves it to the platform whether these are absolute or relative.
    Target1,
    Target2,
    Relative31,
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
        let is_about_tables = matches!(self, GotPcRel | Got | GotLow | GotPageLow | GotOff | GotPlt | PltOff);
        !self.is_address() && !is_about_tables && !matches!(self, Size | PcRelLow | Target2)
    }

    /// Whether it is the symbol's own address that is wanted, or some of it.
    #[inline]
    pub fn is_address(self) -> bool {
        use Modifier::*;
        let is_group = (Group0 as u8..=Group3 as u8).contains(&(self as u8));
        is_group || matches!(self, None | Plt | Low | High | PcRelHigh | Target1 | Relative31)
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
