//! Labels, assignments, and the directives that describe symbols.

use super::Parser;
use super::cursor::{Cursor, parse_digits, show};
use crate::object::{Definition, Distance, GapKind, Origin, Version};
use crate::stream::{Binding, Directive, PRIVATE_PREFIX, Stream};
use base::{Id, Result, bail, error};
use isa::Symbol;
use object::elf;

/// A label such as `1:`, which can be defined again and again.
#[derive(Default)]
pub struct NumberedLabel {
    last: Option<Symbol>,
    /// Made by the first `1f` since the last definition.
    next: Option<(Symbol, Origin)>,
}

fn label_number(digits: &[u8]) -> Result<u32> {
    parse_digits(digits, 10)
        .and_then(|number| number.try_into().ok())
        .ok_or_else(|| error!("bad local label `{}'", show(digits)))
}

impl Parser<'_> {
    #[inline]
    pub(super) fn symbol(&mut self, name: &[u8]) -> Symbol {
        let temporary = if self.state.is_inline { self.temporary_named(name) } else { None };
        temporary.unwrap_or_else(|| self.out.symbols.named(name))
    }

    fn temporary_named(&self, name: &[u8]) -> Option<Symbol> {
        let index = usize::try_from(parse_digits(name.strip_prefix(PRIVATE_PREFIX.as_bytes())?, 10)?).ok()?;
        let symbols = &self.out.symbols;
        (index < symbols.entries.len() && symbols.find(name).is_none())
            .then(|| Symbol::new(index))
            .filter(|&symbol| symbols.entries[symbol].name.is_none())
    }

    pub(crate) fn named_symbol(&mut self, cursor: &mut Cursor) -> Result<Symbol> {
        cursor.name().map(|name| self.symbol(&name))
    }

    pub(super) fn is_defined(&self, name: &[u8]) -> bool {
        let has_value = |symbol| self.out.symbols.definition(symbol) != Definition::Undefined;
        self.out.symbols.find(name).is_some_and(has_value)
            || self.state.formulas.contains_key(name)
            || self.state.x86.is_register_alias(name)
    }

    #[inline]
    pub(super) fn label(&mut self, name: &[u8]) -> Result<()> {
        if !name[0].is_ascii_digit() {
            let symbol = self.symbol(name);
            let symbol = self.out.symbols.renew(symbol);
            return self.out.label(symbol);
        }
        let label = self.state.numbered_labels.entry(label_number(name)?).or_default();
        let symbol = label.next.take().map_or_else(|| self.out.temporary(), |(symbol, _)| symbol);
        label.last = Some(symbol);
        self.out.label(symbol)
    }

    pub(super) fn next_numbered_label(&mut self, digits: &[u8]) -> Result<Symbol> {
        let label = self.state.numbered_labels.entry(label_number(digits)?).or_default();
        Ok(label.next.get_or_insert_with(|| (self.out.temporary(), self.out.report.origin)).0)
    }

    pub(super) fn last_numbered_label(&mut self, digits: &[u8]) -> Result<Symbol> {
        let last = self.state.numbered_labels.get(&label_number(digits)?).and_then(|label| label.last);
        last.ok_or_else(|| error!("local label `{}' is not defined before this line", show(digits)))
    }

    pub(super) fn check_numbered_labels(&mut self) {
        let mut missing: Vec<_> =
            self.state.numbered_labels.iter().filter_map(|(number, label)| Some((label.next?, number))).collect();
        missing.sort_by_key(|((symbol, _), _)| *symbol);
        for ((_, origin), number) in missing {
            self.out.report.error_at(origin, format_args!("local label `{number}' is not defined after this line"));
        }
    }

    /// `name = value` or `name == value`
    pub(super) fn assignment(&mut self, name: &[u8], cursor: &mut Cursor) -> Result<()> {
        cursor.take(1);
        if cursor.eat(b'=') { self.set_formula(name, cursor) } else { self.set(name, cursor) }
    }

    /// `.set name, value` and its like.
    pub(crate) fn named_assignment(
        &mut self,
        cursor: &mut Cursor,
        assign: fn(&mut Self, &[u8], &mut Cursor) -> Result<()>,
    ) -> Result<()> {
        let name = cursor.name()?;
        cursor.expect(b',')?;
        assign(self, &name, cursor)
    }

    pub(crate) fn set(&mut self, name: &[u8], cursor: &mut Cursor) -> Result<()> {
        if self.x86_register_alias(name, cursor) {
            return Ok(());
        }
        let value = self.expression(cursor)?;
        if name == b"." {
            let to = self.out.symbol_for(value);
            self.out.gap(GapKind::Advance { to, byte: 0 });
            return Ok(());
        }
        let symbol = self.symbol(name);
        self.out.set(symbol, value)
    }

    fn check_undefined(&self, name: &[u8]) -> Result<()> {
        if self.is_defined(name) { Err(error!("symbol `{}' is already defined", show(name))) } else { Ok(()) }
    }

    pub(super) fn set_once(&mut self, name: &[u8], cursor: &mut Cursor) -> Result<()> {
        self.check_undefined(name)?;
        self.set(name, cursor)
    }

    /// The symbol table, and any earlier use, get the value that the formula has here.
    pub(super) fn set_formula(&mut self, name: &[u8], cursor: &mut Cursor) -> Result<()> {
        let formula = cursor.rest.to_vec();
        self.set_once(name, cursor)?;
        if !self.state.x86.is_register_alias(name) {
            self.state.formulas.insert(name.into(), formula);
        }
        Ok(())
    }

    pub(super) fn each_symbol(
        &mut self,
        cursor: &mut Cursor,
        directive: fn(Symbol) -> Directive<'static>,
    ) -> Result<()> {
        self.list(cursor, |parser, cursor| {
            parser.named_symbol(cursor).and_then(|symbol| parser.out.obey(directive(symbol)))
        })
    }

    pub(super) fn symbol_type(&mut self, cursor: &mut Cursor) -> Result<()> {
        let symbol = self.named_symbol(cursor)?;
        cursor.eat(b',');
        cursor.take_while(|byte| matches!(byte, b'@' | b'%' | b'#'));
        let name = cursor.loose_name()?;
        let attributes = self.out.symbols.attributes(symbol);
        attributes.is_unique |= *name == *b"gnu_unique_object";
        attributes.kind = match &*name {
            b"function" | b"STT_FUNC" | b"2" if attributes.kind == elf::STT_GNU_IFUNC => elf::STT_GNU_IFUNC,
            b"function" | b"STT_FUNC" | b"2" => elf::STT_FUNC,
            b"object" | b"STT_OBJECT" | b"1" | b"gnu_unique_object" | b"common" | b"STT_COMMON" => elf::STT_OBJECT,
            b"gnu_indirect_function" | b"STT_GNU_IFUNC" | b"10" => elf::STT_GNU_IFUNC,
            b"tls_object" | b"STT_TLS" | b"6" => elf::STT_TLS,
            b"notype" | b"STT_NOTYPE" | b"0" => elf::STT_NOTYPE,
            other => bail!("unrecognized symbol type `{}'", show(other)),
        };
        Ok(())
    }

    pub(super) fn symbol_size(&mut self, cursor: &mut Cursor) -> Result<()> {
        let symbol = self.named_symbol(cursor)?;
        cursor.expect(b',')?;
        let size = self.expression(cursor)?;
        self.out.set_size(symbol, size);
        Ok(())
    }

    /// `.comm name, size, alignment`. With no alignment, the size suggests one.
    pub(super) fn common(&mut self, cursor: &mut Cursor, binding: Option<Binding>, distance: Distance) -> Result<()> {
        let symbol = self.named_symbol(cursor)?;
        cursor.expect(b',')?;
        let size: u64 = self.number(cursor)?;
        let natural = match binding {
            Some(_) => 1 << size.clamp(1, 8).ilog2(),
            None if self.out.symbols.attributes(symbol).binding == Some(Binding::Local) => 1,
            None => size.min(16).next_power_of_two(),
        };
        let align = self.optional_number(cursor)?.filter(|&align| align != 0).unwrap_or(natural);
        binding.into_iter().for_each(|binding| self.out.symbols.bind(symbol, binding));
        self.out.common(symbol, size, align, distance)
    }

    pub(super) fn weak_reference(&mut self, cursor: &mut Cursor) -> Result<()> {
        let alias = self.named_symbol(cursor)?;
        cursor.expect(b',')?;
        let target = self.named_symbol(cursor)?;
        self.out.obey(Directive::WeakReference { alias, target })
    }

    /// `.symver symbol, name@version`, and perhaps what becomes of `symbol`.
    pub(super) fn symbol_version(&mut self, cursor: &mut Cursor) -> Result<()> {
        let symbol = self.named_symbol(cursor)?;
        cursor.expect(b',')?;
        let mut name = cursor.take_while(|byte| byte != b',').to_vec();
        name.retain(|&byte| byte != b'"' && !byte.is_ascii_whitespace());
        if !name.contains(&b'@') {
            bail!("missing version name in `{}'", show(&name));
        }
        let original = cursor.eat(b',').then(|| cursor.word());
        self.out.symbols.versions.push(Version::new(symbol, name, original)?);
        Ok(())
    }
}
