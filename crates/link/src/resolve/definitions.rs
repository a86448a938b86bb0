//! Entering an object's symbols in the table.
//!
//! A strong definition beats a common one, which beats a weak one, which beats a shared library's.
//! Two strong ones are an error, unless they come in section groups of the same name: then the
//! later group is dropped whole. Before groups, a section's name, `.gnu.linkonce.KIND.KEY`, said as much.

use super::Resolver;
use crate::elf::{STB_GLOBAL, STB_WEAK, STT_OBJECT, STT_TLS, STV_DEFAULT, SymbolEntry, VARIANT_CALL};
use crate::input::object::{Form, GroupId, Home, Object, ObjectId};
use crate::symbols::{Definition, Marks, Name, SymbolId, split_version};
use base::{HashMap, Result, bail};

/// The space that a common symbol needs: the most that any object asks for.
#[derive(Clone, Copy, Default)]
pub struct Common {
    pub size: u64,
    pub alignment: u64,
    /// Where it is among the others, once they have all been seen.
    pub offset: u64,
}

impl Resolver<'_> {
    pub(super) fn add_object(&mut self, (mut object, names): (Object, Vec<Name>)) -> Result<()> {
        let id = self.link.objects.next_id();
        object.globals = names.into_iter().map(|name| self.link.symbols.intern(name)).collect();
        self.claim_groups(id, &mut object);
        self.link.objects.push(object);
        for position in 0..self.link.objects[id].globals.len() {
            let object = &self.link.objects[id];
            let (index, symbol) = (object.first_global + position as u32, object.globals[position]);
            let entry = object.symbol(index);
            match object.home_of(index, &entry) {
                Home::Undefined => self.link.objects[id].globals[position] = self.refer(symbol, id, &entry),
                Home::Common => self.define_common(symbol, id, index, &entry)?,
                Home::Section(section) if object.sections[section as usize].form == Form::Duplicate => {
                    self.link.symbols[symbol].restrict(entry.visibility());
                    self.seek(symbol, Marks::USED | Marks::REQUIRED);
                }
                home => self.define(symbol, id, index, &entry, home),
            }
        }
        Ok(())
    }

    fn claim_groups(&mut self, id: ObjectId, object: &mut Object) {
        for index in 0..object.groups.len() {
            let group = &object.groups[index];
            if !group.is_comdat() {
                continue;
            }
            let by_label = || self.link.symbols.intern(Name::new(object.label(group.signature)));
            let signature = object.global(group.signature).unwrap_or_else(by_label);
            let holder = &mut self.link.symbols[signature].group;
            if holder.is_some() {
                group.members().for_each(|member| object.sections[member as usize].form = Form::Duplicate);
                object.groups[index].replaced_by = *holder;
            } else {
                *holder = Some(GroupId { object: id, index: index as u32 });
            }
        }
    }

    /// Returns the symbol that the reference means.
    #[inline]
    fn refer(&mut self, mut id: SymbolId, user: ObjectId, entry: &SymbolEntry) -> SymbolId {
        if self.link.symbols[id].marks.contains(Marks::DIVERTED) {
            id = self.diversions[&id];
        }
        let symbol = &mut self.link.symbols[id];
        symbol.restrict(entry.visibility());
        symbol.first_user.get_or_insert(user);
        if entry.other & VARIANT_CALL != 0 {
            symbol.marks |= Marks::VARIANT_CALL;
        }
        if symbol.definition == Definition::Undefined && entry.kind == STT_TLS {
            symbol.kind = STT_TLS;
        }
        self.seek(id, if entry.binding == STB_WEAK { Marks::USED } else { Marks::USED | Marks::REQUIRED });
        id
    }

    /// Marks a symbol, and lists it to be looked for if nothing defines it yet.
    #[inline]
    pub(super) fn seek(&mut self, id: SymbolId, marks: Marks) {
        let symbol = &mut self.link.symbols[id];
        symbol.marks |= marks;
        if symbol.definition.is_open() && !symbol.marks.contains(Marks::SOUGHT) {
            symbol.marks |= Marks::SOUGHT;
            self.sought.push((id, None));
        }
    }

    #[inline]
    fn define(&mut self, id: SymbolId, object: ObjectId, index: u32, entry: &SymbolEntry, home: Home) {
        let symbol = &mut self.link.symbols[id];
        symbol.restrict(entry.visibility());
        symbol.marks |= Marks::USED;
        let is_weak = entry.binding == STB_WEAK;
        match symbol.definition {
            Definition::Object(..) | Definition::Common(..) if is_weak => return,
            Definition::Object(first, first_index) if !symbol.marks.contains(Marks::WEAK_DEFINITION) => {
                return self.redefine(id, (first, first_index), (object, index));
            }
            _ => {}
        }
        (symbol.definition, symbol.kind) = (Definition::Object(object, index), entry.kind);
        symbol.marks.set(Marks::WEAK_DEFINITION, is_weak);
        symbol.marks.set(Marks::ABSOLUTE, home == Home::Absolute);
    }

    #[cold]
    fn redefine(&mut self, id: SymbolId, first: (ObjectId, u32), second: (ObjectId, u32)) {
        let [(old, old_home), (new, new_home)] = [first, second].map(|(object, index)| {
            let object = &self.link.objects[object];
            (object.symbol(index), object.home_of(index, &object.symbol(index)))
        });
        let is_same_place =
            (old_home, old.value) == (new_home, new.value) && (first.0 == second.0 || old_home == Home::Absolute);
        let has_version = split_version(self.link.objects[second.0].symbol_name(&new)).1.is_some();
        let is_copy =
            are_copies([(first.0, old_home), (second.0, new_home)].map(|(id, home)| (&self.link.objects[id], home)));
        let may_repeat = is_copy || self.link.options.allow_multiple_definitions || new.binding != STB_GLOBAL;
        if is_same_place && has_version {
            // `.symver f, f@@V` leaves both names in the object.
            self.link.symbols[id].definition = Definition::Object(second.0, second.1);
        } else if !is_same_place && !may_repeat {
            self.link.report_duplicate(id, first, second);
        }
    }

    fn define_common(&mut self, id: SymbolId, object: ObjectId, index: u32, entry: &SymbolEntry) -> Result<()> {
        let (symbol, name) = (&mut self.link.symbols[id], self.link.objects[object].name);
        if symbol.name == b"__gnu_lto_slim" {
            bail!("{name}: the object holds only compiler IR; compile it without -flto, or with -ffat-lto-objects");
        } else if entry.kind == STT_TLS {
            bail!("{name}: thread-local common symbols are not supported; compile with -fno-common");
        }
        symbol.restrict(entry.visibility());
        if self.link.options.warn_common && symbol.definition.is_own() {
            self.link.report.warn(format_args!("{name}: multiple common of `{}'", symbol.name.escape_ascii()));
        }
        let gives_way = match symbol.definition {
            Definition::Library(library, index) => {
                symbol.visibility == STV_DEFAULT && self.link.libraries[library].beats_common(index)
            }
            other => other.is_own() && !symbol.marks.contains(Marks::WEAK_DEFINITION),
        };
        if !gives_way {
            (symbol.definition, symbol.kind) = (Definition::Common(object, index), STT_OBJECT);
            symbol.marks -= Marks::WEAK_DEFINITION | Marks::ABSOLUTE;
        }
        let common = self.link.commons.entry(id).or_default();
        common.size = common.size.max(entry.size);
        common.alignment = common.alignment.max(entry.value.next_power_of_two());
        self.seek(id, Marks::USED);
        Ok(())
    }

    /// Makes references to `name@version` mean the definition of `name@@version`.
    pub(super) fn unify_versioned_names(&mut self) {
        let link = &mut *self.link;
        let default_of = |id: SymbolId| {
            let (name, version) = split_version(link.symbols[id].name);
            let plain = version.and_then(|_| link.symbols.find(name))?;
            let Definition::Object(object, index) = link.symbols[plain].definition else { return None };
            (split_version(link.objects[object].label(index)).1 == version).then_some((id, plain))
        };
        let renamed: HashMap<SymbolId, SymbolId> = self.sought.iter().filter_map(|(id, _)| default_of(*id)).collect();
        if !renamed.is_empty() {
            renamed.keys().for_each(|id| link.symbols[*id].marks = Marks::empty());
            let references = link.objects.iter_mut().flat_map(|object| &mut object.globals);
            references.for_each(|id| *id = *renamed.get(id).unwrap_or(id));
        }
    }
}

/// Whether two places are link-once sections of one name, or such a section and the group that has its key.
fn are_copies(places: [(&Object, Home); 2]) -> bool {
    let [first, second] = places.map(|(object, home)| (object.link_once_name(home), object.comdat_signature(home)));
    match (first, second) {
        ((Some(first), _), (Some(second), _)) => first == second,
        ((Some(name), _), (_, Some(signature))) | ((_, Some(signature)), (Some(name), _)) => {
            name.splitn(2, |byte| *byte == b'.').last() == Some(signature)
        }
        _ => false,
    }
}
