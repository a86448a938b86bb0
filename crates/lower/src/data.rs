//! Static variables and string literals.

use crate::Lowerer;
use base::Context;
use ir::{Item, Reference, Storage, Variable};
use syntax::tree::{AddressBase, Data, DataAddress, StringId, SymbolId, Type, TypeKind, Types, Unit};

fn is_read_only(types: &Types, ty: Type) -> bool {
    match types.kind(ty) {
        TypeKind::Array { element, .. } if !ty.is_const() => is_read_only(types, element),
        _ => ty.is_const() && !ty.is_volatile() && !ty.is_atomic(),
    }
}

impl Lowerer {
    pub(crate) fn variable(&mut self, unit: &Unit, context: &Context, id: SymbolId, data: Option<&Data>) {
        let symbol = &unit.symbols[id];
        let mut definition = self.definition(unit, context, id);
        let size = unit.types.size(symbol.ty).max(data.map_or(0, |data| data.size));
        if definition.section.is_none() {
            definition.align = definition.align.max(self.abi().variable_align(&unit.types, symbol.ty));
        }
        let storage = match () {
            () if symbol.is_thread_local => Storage::ThreadLocal,
            () if is_read_only(&unit.types, symbol.ty) => Storage::ReadOnly,
            () if self.options.store_zeros && data.is_some() => Storage::Stored,
            () => Storage::Writable,
        };
        let (bytes, addresses) = data.map_or((Vec::new(), &[][..]), |data| (data.bytes.clone(), &data.addresses));
        let references = addresses.iter().map(|address| self.reference(unit, context, address)).collect();
        self.items.push(Item::Variable(Box::new(Variable { definition, storage, size, bytes, references })));
    }

    fn reference(&mut self, unit: &Unit, context: &Context, address: &DataAddress) -> Reference {
        let (symbol, minus) = match address.base {
            AddressBase::Symbol(id) => {
                self.symbols.need(id);
                (self.symbol(unit, context, id), None)
            }
            AddressBase::String(id) => (self.string(unit, id), None),
            AddressBase::Label(label) => (self.label_symbol(label), None),
            AddressBase::LabelDifference(first, second) => (self.label_symbol(first), Some(self.label_symbol(second))),
        };
        Reference { offset: address.offset, size: address.size, symbol, minus, addend: address.addend }
    }

    /// The symbol of a string literal, which is emitted on its first use.
    pub(crate) fn string(&mut self, unit: &Unit, id: StringId) -> ir::Symbol {
        if let Some(symbol) = *self.symbols.strings.entry(id) {
            return symbol;
        }
        let (symbol, bytes) = (self.declare(None), &unit.bytes[unit.strings[id]]);
        // Any other literal may be of wide characters, which are at most four bytes.
        let is_plain = bytes.last() == Some(&0) && !unit.text(id).contains(&0);
        let (storage, align) = if is_plain { (Storage::String, 1) } else { (Storage::ReadOnly, 4) };
        let (definition, size) = (ir::Definition::local(symbol, align), bytes.len() as u64);
        let variable = Variable { definition, storage, size, bytes: bytes.to_vec(), references: Vec::new() };
        self.items.push(Item::Variable(Box::new(variable)));
        *self.symbols.strings[id].insert(symbol)
    }
}
