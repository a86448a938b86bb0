//! The entries for a function that has been written: its scopes, the functions inlined in it, and its variables.

use super::Writer;
use super::entries::{Entries, Offset};
use super::recorder::Recorder;
use crate::frame::Frame;
use crate::unit::Unit;
use base::IdVec;
use gimli::constants::*;
use ir::debug::{Derivation, Local, LocalId, ScopeId, Subprogram};
use isa::{Symbol, Value};
use smallvec::SmallVec;
use std::ops::Range;

struct Describer<'a, 'unit> {
    writer: &'a mut Writer,
    unit: &'a mut Unit<'unit>,
    record: &'a Recorder<'a>,
    frame: &'a Frame,
    code: Range<Symbol>,
    children: IdVec<ScopeId, Children>,
    /// The entries for the lengths in the next variable's type, outermost first.
    lengths: Vec<Offset>,
}

#[derive(Default)]
struct Children {
    locals: SmallVec<[LocalId; 8]>,
    scopes: SmallVec<[ScopeId; 4]>,
}

enum Location {
    Nowhere,
    /// In [`Writer::expression`].
    Expression,
    List(Symbol),
}

impl Recorder<'_> {
    /// Call this at the end of the function's code.
    pub fn finish(mut self, frame: &Frame, unit: &mut Unit) {
        let Some(mut writer) = unit.debug.take() else { return };
        let (code, definition) = (self.start..unit.label_here(), &self.function.definition);
        self.change_scope(ScopeId::FUNCTION, code.end);
        writer.note_code(
            code.clone(),
            definition.section.is_none() && !definition.is_retained && !unit.options.function_sections,
        );
        let children = self.children();
        Describer { writer: &mut writer, unit, record: &self, frame, code, children, lengths: Vec::new() }.function();
        unit.debug = Some(writer);
    }

    /// A scope with no code is left out.
    fn children(&self) -> IdVec<ScopeId, Children> {
        let mut children: IdVec<ScopeId, Children> = self.body.scopes.iter().map(|_| Children::default()).collect();
        self.body.locals.enumerate().for_each(|(id, local)| children[local.scope].locals.push(id));
        for (id, scope) in self.body.scopes.enumerate().filter(|&(id, _)| !self.extents[id].is_empty()) {
            scope.parent.into_iter().for_each(|parent| children[parent].scopes.push(id));
        }
        children
    }
}

impl Entries {
    fn subprogram(&mut self, subprogram: &Subprogram) {
        self.declared(Some(&subprogram.name), subprogram.origin);
        self.attribute(DW_AT_external, DW_FORM_flag).byte(subprogram.is_external.into());
        self.signature(subprogram.signature);
    }

    fn bounds(&mut self, code: &Range<Symbol>, word_size: u8) {
        self.attribute(DW_AT_low_pc, DW_FORM_addr).value(word_size, Value::symbol(code.start), None);
        self.attribute(DW_AT_high_pc, DW_FORM_data4).value(4, Value::symbol(code.end), Some(code.start));
    }
}

impl Describer<'_, '_> {
    fn function(&mut self) {
        let (body, word_size) = (self.record.body, self.writer.format.word_size);
        for (inlined, _) in body.scopes.iter().filter_map(|scope| scope.inlined.as_ref()) {
            self.declare_inlined(inlined);
        }
        self.writer.entries.open(DW_TAG_subprogram, |entry| {
            entry.subprogram(&body.subprogram);
            entry.bounds(&self.code, word_size);
            entry.attribute(DW_AT_frame_base, DW_FORM_exprloc).bytes(&[1, DW_OP_call_frame_cfa.0]);
        });
        self.contents(ScopeId::FUNCTION);
        self.writer.entries.close_function(body.subprogram.signature);
    }

    fn declare_inlined(&mut self, subprogram: &Subprogram) {
        self.writer.inlined.entry(subprogram.name.clone()).or_insert_with(|| {
            self.writer.entries.leaf(DW_TAG_subprogram, |entry| {
                entry.subprogram(subprogram);
                entry.number(DW_AT_inline, DW_INL_inlined.0.into());
            })
        });
    }

    fn contents(&mut self, scope: ScopeId) {
        let Children { locals, scopes } = std::mem::take(&mut self.children[scope]);
        locals.into_iter().for_each(|local| self.local(local));
        scopes.into_iter().for_each(|inner| self.scope(inner));
    }

    fn scope(&mut self, id: ScopeId) {
        let (inlined, extents) = (&self.record.body.scopes[id].inlined, &self.record.extents[id]);
        let list = (extents.len() > 1).then(|| self.unit.stream.temporary());
        if let Some(label) = list {
            self.writer.ranges.list_ranges(label, extents.iter().map(|extent| (self.code.start, extent.clone())));
        }
        let tag = if inlined.is_some() { DW_TAG_inlined_subroutine } else { DW_TAG_lexical_block };
        self.writer.entries.open(tag, |entry| {
            if let Some((subprogram, call)) = inlined {
                entry.reference(DW_AT_abstract_origin, self.writer.inlined[&subprogram.name]);
                entry.number(DW_AT_call_file, call.file.into());
                entry.number(DW_AT_call_line, call.line.into());
            }
            match list {
                Some(label) => entry.section_offset(DW_AT_ranges, label),
                None => entry.bounds(&extents[0], self.writer.format.word_size),
            }
        });
        self.contents(id);
        self.writer.entries.close();
    }

    fn local(&mut self, id: LocalId) {
        let local = &self.record.body.locals[id];
        let (derived, location) = (self.derive_type(local), self.location(id));
        let tag = if local.is_parameter { DW_TAG_formal_parameter } else { DW_TAG_variable };
        let offset = self.writer.entries.leaf(tag, |entry| {
            match &local.name {
                Some(name) => entry.declared(Some(name), local.origin),
                None => entry.flag(DW_AT_artificial, true),
            }
            type_attribute(entry, local, derived);
            match location {
                Location::Nowhere => {}
                Location::Expression => entry.expression(DW_AT_location, &mut self.writer.expression),
                Location::List(label) => entry.section_offset(DW_AT_location, label),
            }
        });
        self.lengths.extend(local.name.is_none().then_some(offset));
    }

    /// A variably modified type refers to variables, so it is written beside them.
    fn derive_type(&mut self, local: &Local) -> Option<Offset> {
        let (entries, word_size) = (&mut self.writer.entries, self.writer.format.word_size);
        local.derivations.iter().fold(None, |derived, derivation| {
            let inner = |entry: &mut Entries| type_attribute(entry, local, derived);
            Some(match *derivation {
                Derivation::Pointer => entries.pointer(word_size, inner),
                Derivation::Array(length) => entries.array(inner, |bounds| bounds.length(length)),
                Derivation::VariableArray => entries.array(inner, |bounds| {
                    bounds.reference(DW_AT_count, self.lengths.pop().expect("each length comes before its array"))
                }),
            })
        })
    }

    fn location(&mut self, id: LocalId) -> Location {
        let Some(moves) = self.record.moves.get(id).filter(|moves| !moves.is_empty()) else {
            return self.home(id).map_or(Location::Nowhere, |()| Location::Expression);
        };
        let (local, label) = (&self.record.body.locals[id], self.unit.stream.temporary());
        let starts = std::iter::once((Value::symbol(self.code.start), &[][..])).chain(moves.iter().copied());
        let ends = moves.iter().map(|&(address, _)| address).chain([Value::symbol(self.code.end)]);
        self.writer.locations.start(label);
        for ((start, pieces), end) in starts.zip(ends).filter(|&((start, _), end)| start != end) {
            match pieces {
                [] => _ = self.home(id),
                _ => self.writer.pieces(pieces, local.size, local.reach, self.unit),
            }
            if !self.writer.expression.is_empty() {
                self.writer.locations.range(self.code.start, start..end);
                self.writer.locations.location(&mut self.writer.expression);
            }
        }
        self.writer.locations.end();
        Location::List(label)
    }

    fn home(&mut self, id: LocalId) -> Option<()> {
        let Recorder { function, body, .. } = *self.record;
        self.writer.address(body.current_home(function, id)?, body.locals[id].reach, function, self.frame, self.unit)
    }
}

fn type_attribute(entry: &mut Entries, local: &Local, derived: Option<Offset>) {
    match derived {
        Some(derived) => entry.reference(DW_AT_type, derived),
        None => entry.of_type(local.ty),
    }
}
