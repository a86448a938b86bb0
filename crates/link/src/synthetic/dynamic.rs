//! `.dynamic`: the loader's table of contents.

use super::{Strings, Synthetic, Tables};
use crate::elf::*;
use crate::image::Image;
use crate::layout::Layout;
use crate::options::{OutputKind, Symbolic};
use crate::script::OutputId;
use crate::symbols::{SymbolId, SymbolRef};
use crate::{Bytes, Link};

#[derive(Default)]
pub struct Dynamic {
    entries: Vec<(DynamicTag, Value)>,
}

enum Value {
    Number(u64),
    Start(Synthetic),
    Size(Synthetic),
    OutputStart(OutputId),
    OutputSize(OutputId),
    Symbol(SymbolId),
}

use Value::*;

pub fn plan(link: &Link, layout: &Layout, tables: &mut Tables) {
    let mut dynamic = Dynamic::default();
    dynamic.add_names(link, &mut tables.dynamic_names);
    dynamic.add_start_up_code(link, layout);
    dynamic.add_tables(link, tables);
    dynamic.add_flags(link, tables);
    dynamic.entries.extend(tables.plt.tags(link).chain([DT_NULL]).map(|tag| (tag, Number(0))));
    tables.dynamic = dynamic;
}

impl Dynamic {
    pub fn count(&self) -> u64 {
        self.entries.len() as u64
    }

    fn add_names(&mut self, link: &Link, names: &mut Strings) {
        let options = &link.options;
        let mut add = |tag, name: &[u8]| self.entries.push((tag, Number(names.add(name).into())));
        link.needed_libraries().for_each(|(_, library)| add(DT_NEEDED, library.soname));
        options.soname.iter().for_each(|name| add(DT_SONAME, name));
        options.filters.iter().for_each(|name| add(DT_FILTER, name));
        options.auxiliary_filters.iter().for_each(|name| add(DT_AUXILIARY, name));
        let from_environment = std::env::var_os("LD_RUN_PATH").filter(|_| options.run_paths.is_empty());
        let from_environment =
            from_environment.map(|path| &*path.into_encoded_bytes().leak()).filter(|path| !path.is_empty());
        let run_paths: Vec<Bytes> = options.run_paths.iter().copied().chain(from_environment).collect();
        let run_path_tag = if options.old_run_path_tag { DT_RPATH } else { DT_RUNPATH };
        for (tag, list) in [
            (run_path_tag, &run_paths),
            (DT_AUDIT, &options.audit_libraries),
            (DT_DEPAUDIT, &options.dependency_audit_libraries),
        ] {
            let distinct = list.iter().enumerate().filter(|(position, name)| !list[..*position].contains(name));
            if !list.is_empty() {
                add(tag, &distinct.map(|(_, name)| *name).collect::<Vec<_>>().join(&b':'));
            }
        }
    }

    fn add_start_up_code(&mut self, link: &Link, layout: &Layout) {
        for (tag, name) in
            [(DT_INIT, link.options.init.unwrap_or(b"_init")), (DT_FINI, link.options.fini.unwrap_or(b"_fini"))]
        {
            let function = link.symbols.find(name).filter(|id| link.symbols[*id].definition.is_own());
            self.entries.extend(function.map(|id| (tag, Symbol(id))));
        }
        let arrays = [
            (".preinit_array", DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ),
            (".init_array", DT_INIT_ARRAY, DT_INIT_ARRAYSZ),
            (".fini_array", DT_FINI_ARRAY, DT_FINI_ARRAYSZ),
        ];
        for (name, start, size) in arrays {
            if let Some(output) = layout.filled_output(name.as_bytes()) {
                self.entries.extend([(start, OutputStart(output)), (size, OutputSize(output))]);
            }
        }
    }

    fn add_tables(&mut self, link: &Link, tables: &Tables) {
        let (format, versions) = (link.port.relocation_format, &tables.versions);
        let [table, size, entry_size, relative_count] = if format.explicit_addends {
            [DT_RELA, DT_RELASZ, DT_RELAENT, DT_RELACOUNT]
        } else {
            [DT_REL, DT_RELSZ, DT_RELENT, DT_RELCOUNT]
        };
        let mut add = |section: Synthetic, tag, size_tag: Option<DynamicTag>, facts: &[(DynamicTag, u64)]| {
            if !section.slices(link, tables).is_empty() {
                self.entries.push((tag, Start(section)));
                self.entries.extend(size_tag.map(|tag| (tag, Size(section))));
                self.entries.extend(facts.iter().map(|&(tag, number)| (tag, Number(number))));
            }
        };
        add(Synthetic::SysvHash, DT_HASH, None, &[]);
        add(Synthetic::GnuHash, DT_GNU_HASH, None, &[]);
        add(Synthetic::DynamicNames, DT_STRTAB, Some(DT_STRSZ), &[]);
        add(Synthetic::DynamicSymbols, DT_SYMTAB, None, &[(DT_SYMENT, format.class.size_of::<SymbolEntry>())]);
        add(Synthetic::GotPlt, DT_PLTGOT, None, &[]);
        add(Synthetic::PltRelocations, DT_JMPREL, Some(DT_PLTRELSZ), &[(DT_PLTREL, table.0 as u64)]);
        let relative = tables.loader_relocations.relative_count() as u64;
        add(
            Synthetic::LoaderRelocations,
            table,
            Some(size),
            &[(entry_size, format.size()), (relative_count, relative)],
        );
        add(Synthetic::PackedRelocations, DT_RELR, Some(DT_RELRSZ), &[(DT_RELRENT, format.class.word_size())]);
        add(Synthetic::DefinedVersions, DT_VERDEF, None, &[(DT_VERDEFNUM, versions.definition_count().into())]);
        add(Synthetic::NeededVersions, DT_VERNEED, None, &[(DT_VERNEEDNUM, versions.library_count().into())]);
        add(Synthetic::SymbolVersions, DT_VERSYM, None, &[]);
    }

    fn add_flags(&mut self, link: &Link, tables: &Tables) {
        let (options, changes_code) = (&link.options, tables.loader_relocations.changes_code());
        let is_symbolic = options.symbolic == Symbolic::All && options.kind == OutputKind::Shared;
        let has_static_tls = tables.got.has_static_tls
            || link.port.extras.patches_thread_offsets
                && tables.loader_relocations.has_patch(link.port.loader_relocations.thread_offset);
        let when = |condition: bool, flag: u64| if condition { flag } else { 0 };
        let flags = options.dynamic_flags.0
            | when(options.bind_now, DF_BIND_NOW.0)
            | when(changes_code, DF_TEXTREL.0)
            | when(is_symbolic, DF_SYMBOLIC.0)
            | when(has_static_tls, DF_STATIC_TLS.0);
        let more_flags = options.dynamic_flags_1.0
            | when(options.bind_now, DF_1_NOW.0)
            | when(options.kind == OutputKind::Pie, DF_1_PIE.0);
        let entries = [
            (options.kind.is_program(), DT_DEBUG, 0),
            (changes_code, DT_TEXTREL, 0),
            (flags != 0, DT_FLAGS, flags),
            (more_flags != 0, DT_FLAGS_1, more_flags),
        ];
        self.entries.extend(
            entries.into_iter().filter(|(is_wanted, ..)| *is_wanted).map(|(_, tag, value)| (tag, Number(value))),
        );
    }

    pub fn write(&self, image: &Image, output: &mut Writer) {
        for (tag, value) in &self.entries {
            let value = match *value {
                Number(number) => number,
                Start(section) => image.layout.address_of(section),
                Size(section) => section.slices(image.link, image.tables).iter().sum(),
                OutputStart(output) => image.layout.outputs[output].header.address,
                OutputSize(output) => image.layout.outputs[output].header.size,
                Symbol(id) => image.locate(SymbolRef::Global(id), 0).unwrap_or_default().address,
            };
            output.record(&DynamicEntry { tag: *tag, value });
        }
    }
}
