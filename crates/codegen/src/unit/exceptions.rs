//! The tables through which libgcc's personality routine for C finds a function's cleanups, when a
//! thread is cancelled or a C++ exception passes through.

use super::{Contents, Unit};
use crate::emit::CallSite;
use asm::stream::{Directive, Frame};
use base::Result;
use ir::Definition;
use isa::{Symbol, Value};

// DWARF's pointer encodings.
const ULEB128: u8 = 0x01;
const UNSIGNED_32: u8 = 0x03;
const RELATIVE_32: u8 = 0x1b;
const INDIRECT: u8 = 0x80;
const OMITTED: u8 = 0xff;

impl Unit<'_> {
    /// Says that the function being written has a table, and gives the table's label.
    pub fn announce_exception_table(&mut self) -> Symbol {
        let (personality, table) =
            (*self.personality.get_or_insert_with(|| self.stream.temporary()), self.stream.temporary());
        self.directive(Directive::Frame(Frame::Personality { encoding: INDIRECT | RELATIVE_32, symbol: personality }));
        self.directive(Directive::Frame(Frame::LanguageData { encoding: RELATIVE_32, symbol: table }));
        table
    }

    pub fn exception_table(&mut self, table: Symbol, function: &Definition, sites: &[CallSite]) -> Result<()> {
        self.enter_companion(function, Contents::ExceptionTables);
        self.directive(Directive::Label(table));
        self.call_site_table(function, sites);
        Ok(())
    }

    pub fn call_site_table(&mut self, function: &Definition, sites: &[CallSite]) {
        let (entry, first, last) = (self.symbol(function.symbol), self.stream.temporary(), self.stream.temporary());
        // There is no separate base for the landing pads and no table of types; then the call sites.
        let encoding = if self.target.relaxes_code() { UNSIGNED_32 } else { ULEB128 };
        self.directive(Directive::Bytes(&[OMITTED, OMITTED, encoding]));
        self.directive(Directive::Leb128 { signed: false, value: Value::symbol(last), minus: Some(first) });
        self.directive(Directive::Label(first));
        for site in sites {
            self.distance(entry, site.start);
            self.distance(site.start, site.end);
            self.distance(entry, site.landing);
            self.number(1, 0);
        }
        self.directive(Directive::Label(last));
    }

    /// A linker can correct a number only if its size is fixed.
    fn distance(&mut self, from: Symbol, to: Symbol) {
        let (value, minus) = (Value::symbol(to), Some(from));
        self.directive(match self.target.relaxes_code() {
            true => Directive::Integer { size: 4, value, minus },
            false => Directive::Leb128 { signed: false, value, minus },
        });
    }

    /// The unwind tables are read-only, so they point at a word that the loader can fill.
    pub(super) fn emit_personality(&mut self) {
        if let Some(label) = self.personality {
            self.enter(Contents::Relocated);
            self.align(self.target.word_size.into());
            self.directive(Directive::Label(label));
            let routine = self.stream.symbol(b"__gcc_personality_v0");
            self.address(routine);
        }
    }
}
