//! Symbols: what each stands for, and what the symbol table is to say about those that have names.

use super::expression::{Expression, ExpressionId, MOST_STEPS};
use super::section::SectionSpecification;
use super::{Fill, ObjectWriter, Operator, Origin, Place};
use crate::stream::{Binding, temporary_name};
use base::name::{Name, Names};
use base::{IdVec, Result, bail};
use isa::{Modifier, Symbol, Value};
use object::elf;
use std::borrow::Cow;
use target::Visibility;

pub const OFFSET_TABLE: &[u8] = b"_GLOBAL_OFFSET_TABLE_";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Definition {
    Undefined,
    Label(Place),
    /// A number, or an offset from another symbol.
    Alias(Option<Symbol>, i64),
    Expression(Expression),
    /// Space that the linker is to set aside, once for all the objects that ask for it.
    Common {
        size: u64,
        align: u32,
        distance: Distance,
    },
    /// Another name for a symbol, by which it is only weakly needed.
    WeakReference(Symbol),
}

/// Under x86-64's medium code model, large variables go where they cannot push the small ones out of reach.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Distance {
    Near,
    Far,
}

pub struct Entry {
    pub definition: Definition,
    pub name: Option<Name>,
    /// It labels Thumb code.
    pub is_thumb: bool,
}

pub struct Attributes {
    /// The symbol that the name now stands for. `.set` can give it a new one.
    pub symbol: Symbol,
    pub binding: Option<Binding>,
    pub visibility: Visibility,
    pub kind: elf::SymbolType,
    /// The architecture's own bits of `st_other`.
    pub other: u8,
    pub is_unique: bool,
    /// The name is a section's, and stands for its start.
    pub is_section: bool,
    /// A relocation names it.
    pub is_needed: bool,
    /// A relocation names it by way of a `.weakref`.
    pub is_weakly_needed: bool,
    pub size: Option<Size>,
    /// Where it was last given a value or a size.
    pub origin: Origin,
}

/// Nearly every size is a small number, which then needs no symbol to stand for it.
#[derive(Clone, Copy)]
pub enum Size {
    Number(u32),
    ValueOf(Symbol),
}

/// What `.symver` does with a symbol's own name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Original {
    Kept,
    Local,
    Hidden,
    Removed,
}

/// A `.symver` directive.
pub struct Version {
    pub symbol: Symbol,
    pub name: Vec<u8>,
    pub original: Original,
}

impl Version {
    pub fn new(symbol: Symbol, name: Vec<u8>, option: Option<&[u8]>) -> Result<Version> {
        let original = match option {
            None if memchr::memmem::find(&name, b"@@@").is_some() => Original::Removed,
            None => Original::Kept,
            Some(b"local") => Original::Local,
            Some(b"hidden") => Original::Hidden,
            Some(b"remove") => Original::Removed,
            Some(_) => bail!("expected `local', `hidden' or `remove' after the version"),
        };
        Ok(Version { symbol, name, original })
    }

    /// `@@@` is `@@`, the default version, in a definition, and `@` in a reference.
    pub fn spelling(&self, is_defined: bool) -> Vec<u8> {
        let mut spelling = self.name.clone();
        if let Some(position) = memchr::memmem::find(&spelling, b"@@@") {
            spelling.drain(position..position + if is_defined { 1 } else { 2 });
        }
        spelling
    }
}

#[derive(Default)]
pub struct Symbols {
    pub entries: IdVec<Symbol, Entry>,
    pub names: Names,
    pub by_name: IdVec<Name, Attributes>,
    pub expressions: IdVec<ExpressionId, (Operator, Value, Value)>,
    pub versions: Vec<Version>,
    pub source_files: Vec<Vec<u8>>,
    pub offset_table: Option<Symbol>,
}

impl Symbols {
    #[inline]
    pub fn unnamed(&mut self, definition: Definition) -> Symbol {
        self.entries.push(Entry { definition, name: None, is_thumb: false })
    }

    #[inline]
    pub fn named(&mut self, spelling: &[u8]) -> Symbol {
        let name = self.names.intern(spelling);
        if let Some(attributes) = self.by_name.get(name) {
            return attributes.symbol;
        }
        let symbol = self.unnamed(Definition::Undefined);
        self.attach(name, symbol);
        if spelling == OFFSET_TABLE {
            self.offset_table = Some(symbol);
        }
        symbol
    }

    pub fn find(&self, spelling: &[u8]) -> Option<Symbol> {
        self.names.get(spelling).map(|name| self.by_name[name].symbol)
    }

    fn attach(&mut self, name: Name, symbol: Symbol) {
        self.entries[symbol].name = Some(name);
        self.by_name.push(Attributes {
            symbol,
            binding: None,
            visibility: Visibility::Default,
            kind: elf::STT_NOTYPE,
            other: 0,
            is_unique: false,
            is_section: false,
            is_needed: false,
            is_weakly_needed: false,
            size: None,
            origin: Origin::default(),
        });
    }

    /// A name that `.set` gave a value may be defined again. It then moves to a new symbol, so that what was written
    /// so far keeps the old value.
    #[inline]
    pub fn renew(&mut self, symbol: Symbol) -> Symbol {
        let Entry { definition: Definition::Alias(..), name: Some(name), .. } = self.entries[symbol] else {
            return symbol;
        };
        self.entries[symbol].name = None;
        self.by_name[name].symbol =
            self.entries.push(Entry { definition: Definition::Undefined, name: Some(name), is_thumb: false });
        self.by_name[name].symbol
    }

    /// The symbol's name. A temporary is given one, since there is now something to say about it.
    #[inline]
    pub fn name_of(&mut self, symbol: Symbol) -> Name {
        self.entries[symbol].name.unwrap_or_else(|| {
            let mut spelling = temporary_name(symbol);
            while self.names.get(spelling.as_bytes()).is_some() {
                spelling.push('_');
            }
            let name = self.names.intern(spelling.as_bytes());
            self.attach(name, symbol);
            name
        })
    }

    #[inline]
    pub fn attributes(&mut self, symbol: Symbol) -> &mut Attributes {
        let name = self.name_of(symbol);
        &mut self.by_name[name]
    }

    #[inline]
    pub fn attributes_if_named(&self, symbol: Symbol) -> Option<&Attributes> {
        self.entries[symbol].name.map(|name| &self.by_name[name])
    }

    /// `.weak` outranks `.globl` and `.local`, in either order.
    pub fn bind(&mut self, symbol: Symbol, binding: Binding) {
        let attributes = self.attributes(symbol);
        if attributes.binding != Some(Binding::Weak) {
            attributes.binding = Some(binding);
        }
    }

    #[inline]
    pub fn definition(&self, symbol: Symbol) -> Definition {
        self.entries[symbol].definition
    }

    /// The value's symbol, and then each one that it is an alias of, with the value's offset from it.
    #[inline]
    pub fn aliases(&self, value: Value) -> impl Iterator<Item = (Symbol, i64)> {
        let next = |&(symbol, offset): &(Symbol, i64)| match self.definition(symbol) {
            Definition::Alias(target, addend) => Some((target?, offset.wrapping_add(addend))),
            _ => None,
        };
        std::iter::successors(value.symbol.map(|symbol| (symbol, value.addend)), next).take(MOST_STEPS as usize)
    }

    /// The attributes of those [`aliases`](Self::aliases) that have names.
    #[inline]
    pub fn attributes_along_aliases(&self, symbol: Symbol) -> impl Iterator<Item = &Attributes> {
        self.aliases(Value::symbol(symbol)).filter_map(|(symbol, _)| self.attributes_if_named(symbol))
    }

    /// An alias with no type has its target's. One of an indirect function is indirect even if it is called a function.
    pub(super) fn inherit_types(&mut self) {
        for name in self.by_name.ids() {
            let Attributes { symbol, kind, .. } = self.by_name[name];
            let Definition::Alias(Some(target), _) = self.definition(symbol) else { continue };
            let kinds = self.attributes_along_aliases(target).map(|attributes| attributes.kind);
            self.by_name[name].kind = kinds.fold(kind, |own, inherited| match (own, inherited) {
                (elf::STT_NOTYPE, _) | (elf::STT_FUNC, elf::STT_GNU_IFUNC) => inherited,
                _ => own,
            });
        }
    }

    pub fn show(&self, symbol: Symbol) -> Cow<'_, str> {
        self.entries[symbol].name.map_or_else(|| temporary_name(symbol).into(), |name| self.names.show(name))
    }

    /// Whether every reference from this object is sure to reach this very definition.
    #[inline]
    pub fn is_private(&self, symbol: Symbol) -> bool {
        self.attributes_if_named(symbol)
            .is_none_or(|attributes| !attributes.is_exported() && attributes.kind != elf::STT_GNU_IFUNC)
    }
}

impl Attributes {
    #[inline]
    pub fn is_exported(&self) -> bool {
        matches!(self.binding, Some(Binding::Global | Binding::Weak)) || self.is_unique
    }
}

impl ObjectWriter {
    #[inline]
    pub(crate) fn define(&mut self, symbol: Symbol, definition: Definition) -> Result<()> {
        let old = &mut self.symbols.entries[symbol].definition;
        if !matches!(old, Definition::Undefined) && *old != definition {
            bail!("symbol `{}' is already defined", self.symbols.show(symbol));
        }
        *old = definition;
        Ok(())
    }

    #[inline]
    pub(crate) fn label(&mut self, symbol: Symbol) -> Result<()> {
        if self.risc.set == crate::risc::InstructionSet::Thumb {
            self.note_thumb_label(symbol);
        }
        self.define(symbol, Definition::Label(self.place()))
    }

    /// A new label for any place.
    #[inline]
    pub(crate) fn label_for(&mut self, place: Place) -> Symbol {
        self.symbols.unnamed(Definition::Label(place))
    }

    /// A new label for the current place.
    #[inline]
    pub(crate) fn here(&mut self) -> Symbol {
        self.label_for(self.place())
    }

    /// A symbol that stands for `value`.
    #[inline]
    pub(crate) fn symbol_for(&mut self, value: Value) -> Symbol {
        if value.modifier != Modifier::None {
            self.report.error(format_args!("@{} is not allowed here", value.modifier.name()));
        }
        match value {
            Value { symbol: Some(symbol), addend: 0, .. } => symbol,
            _ => self.symbols.unnamed(Definition::Alias(value.symbol, value.addend)),
        }
    }

    pub(crate) fn set(&mut self, symbol: Symbol, value: Value) -> Result<()> {
        if value.modifier != Modifier::None {
            bail!("@{} is not allowed in a symbol's value", value.modifier.name());
        }
        let definition = match self.symbols.definition(symbol) {
            // A counter such as `.set x, x + 8` must not grow a chain of aliases.
            Definition::Alias(base, addend) if value.symbol == Some(symbol) => {
                Definition::Alias(base, addend.wrapping_add(value.addend))
            }
            _ => Definition::Alias(value.symbol, value.addend),
        };
        let symbol = self.symbols.renew(symbol);
        if let Some(name) = self.symbols.entries[symbol].name {
            self.symbols.by_name[name].origin = self.report.origin;
        }
        self.define(symbol, definition)
    }

    pub(super) fn define_section_symbols(&mut self) {
        for id in self.sections.all.ids() {
            let symbol = self.symbols.find(self.sections.names.bytes(self.sections[id].name));
            if let Some(symbol) = symbol.filter(|&symbol| {
                self.symbols.definition(symbol) == Definition::Undefined && self.symbols.is_private(symbol)
            }) {
                self.symbols.entries[symbol].definition = Definition::Label(self.sections.start_of(id));
                self.symbols.attributes(symbol).is_section = true;
            }
        }
    }

    pub(crate) fn set_size(&mut self, symbol: Symbol, size: Value) {
        let number = size.as_number().and_then(|number| number.try_into().ok());
        let size = number.map_or_else(|| Size::ValueOf(self.symbol_for(size)), Size::Number);
        let (origin, attributes) = (self.report.origin, self.symbols.attributes(symbol));
        (attributes.size, attributes.origin) = (Some(size), origin);
    }

    /// A common symbol that is local has nobody to share with, so it goes at the end of `.bss`.
    pub(crate) fn common(&mut self, symbol: Symbol, size: u64, align: u64, distance: Distance) -> Result<()> {
        let attributes = self.symbols.attributes(symbol);
        if attributes.kind != elf::STT_TLS {
            attributes.kind = elf::STT_OBJECT;
        }
        if attributes.binding == Some(Binding::Local) {
            let name: &[u8] = if distance == Distance::Far { b".lbss" } else { b".bss" };
            let bss =
                self.sections.find_or_add(&SectionSpecification { name, ..Default::default() }, self.report.origin);
            let end_of_bss = self.sections.part_of(bss, 1);
            let previous = std::mem::replace(&mut self.sections.current, end_of_bss);
            let result = self.reserve(symbol, Value::number(size as i64), align);
            self.sections.current = previous;
            return result;
        }
        let (Ok(align), true) = (u32::try_from(align), align.is_power_of_two()) else {
            bail!("alignment {align} is not a power of 2")
        };
        if self.machine.word_size == 4 && size > u32::MAX.into() {
            bail!("`{}' is larger than the address space", self.symbols.show(symbol));
        }
        let Definition::Common { size: old_size, align: old_align, .. } = &mut self.symbols.entries[symbol].definition
        else {
            return self.define(symbol, Definition::Common { size, align, distance });
        };
        *old_align = align.max(*old_align);
        if *old_size == 0 {
            *old_size = size;
        }
        let kept = *old_size;
        if kept != size {
            self.report
                .warn(format_args!("the size of `{}' is already {kept}, and stays so", self.symbols.show(symbol)));
        }
        Ok(())
    }

    fn reserve(&mut self, symbol: Symbol, size: Value, align: u64) -> Result<()> {
        self.align(align, None, None)?;
        self.label(symbol)?;
        self.set_size(symbol, size);
        self.fill(size, Fill::ZEROS)
    }
}
