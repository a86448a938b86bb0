//! Every option that the linker takes.

use super::*;
use crate::elf::{DF_1_GROUP, ELFCOMPRESS_ZLIB, ELFCOMPRESS_ZSTD};
use base::options::{Dialect, Row, Table, flag, joined, value};
use std::hash::{BuildHasher, RandomState};

pub static TABLE: Table<Options> = Table {
    dialect: Dialect::Ld,
    groups: &[INPUTS, OUTPUT, DYNAMIC, SYMBOLS, LAYOUT, REPORTS, WITHOUT_EFFECT],
    operand: Options::add_file,
};

pub fn help() -> String {
    // libtool looks for this last line before it believes that shared libraries can be made.
    let formats: Vec<&str> = Port::all().map(|port| port.format_name).collect();
    format!("{}\nld: supported targets: {} binary\n", TABLE.help("ld [options] file..."), formats.join(" "))
}

fn set<T>(setting: &mut T, value: T) -> Result<()> {
    *setting = value;
    Ok(())
}

fn add<T>(list: &mut Vec<T>, value: T) -> Result<()> {
    list.push(value);
    Ok(())
}

#[rustfmt::skip]
const INPUTS: &[Row<Options>] = &[
    value(&["-l", "--library"], "NAME", "Link libNAME.so or libNAME.a; -l:FILE names a file", |o, v| add(&mut o.inputs, Input::Library(keep(v), o.mode))),
    value(&["-L", "--library-path"], "DIR", "Look for libraries in DIR", |o, v| add(&mut o.library_folders, v.into())),
    flag(&["-nostdlib"], "Look only in the folders named with -L", |o| o.only_named_folders = true),
    value(&["--sysroot"], "DIR", "Find the system's libraries under DIR", |o, v| set(&mut o.sysroot, Some(v.into()))),
    flag(&["-Bstatic", "-static", "-dn", "-non_shared"], "Use only archives for the -l options that follow", |o| o.mode.static_only = true),
    flag(&["-Bdynamic", "-dy", "-call_shared"], "Prefer shared libraries again", |o| o.mode.static_only = false),
    flag(&["--as-needed"], "Depend on the libraries that follow only if they are used", |o| o.mode.as_needed = true),
    flag(&["--no-as-needed"], "Depend on every library that follows", |o| o.mode.as_needed = false),
    flag(&["--whole-archive"], "Take every member of the archives that follow", |o| o.mode.whole_archive = true),
    flag(&["--no-whole-archive"], "Take only the members that are needed", |o| o.mode.whole_archive = false),
    flag(&["--push-state"], "Save the state of the six options above", |o| o.saved_modes.push(o.mode)),
    flag(&["--pop-state"], "Restore it", |o| o.mode = o.saved_modes.pop().unwrap_or(o.mode)),
    flag(&["-(", "--start-group"], "Search the archives up to --end-group repeatedly", |o| o.inputs.push(Input::StartGroup)),
    flag(&["-)", "--end-group"], "End a group", |o| o.inputs.push(Input::EndGroup)),
    value(&["-b", "--format"], "FORMAT", "With 'binary', embed the files that follow as data", |o, v| set(&mut o.mode.binary, is_binary_format(v)?)),
    value(&["-T", "--script"], "FILE", "Read a linker script", |o, v| add(&mut o.inputs, Input::Script(v.into(), o.mode))),
    value(&["-dT", "--default-script"], "FILE", "The same, unless there is a -T", |o, v| set(&mut o.default_script, Some(v.into()))),
    value(&["-R", "--just-symbols"], "FILE", "Use only the addresses of FILE's symbols; of a folder, as -rpath", symbols_only),
    value(&["-rpath-link"], "DIRS", "Look in DIRS for the libraries that libraries need", |o, v| add(&mut o.dependency_folders, keep(v))),
    flag(&["--copy-dt-needed-entries", "--add-needed"], "Resolve symbols in the libraries that libraries need", |o| o.mode.copy_needed_entries = true),
    flag(&["--no-copy-dt-needed-entries", "--no-add-needed"], "", |o| o.mode.copy_needed_entries = false),
    flag(&["--no-warn-mismatch"], "Link objects whose floating-point ABIs differ", |o| o.allow_mismatch = true),
    flag(&["--no-enum-size-warning"], "", |o| o.silenced.push(SizeWarning::Enums)),
    flag(&["--no-wchar-size-warning"], "", |o| o.silenced.push(SizeWarning::WideCharacters)),
    value(&["-m"], "EMULATION", "Link for this target", emulation),
];

#[rustfmt::skip]
const OUTPUT: &[Row<Options>] = &[
    value(&["-o", "--output"], "FILE", "Write the output to FILE", |o, v| set(&mut o.output, Some(v.into()))),
    flag(&["-pie", "--pic-executable"], "Make a position-independent program", |o| o.kind = OutputKind::Pie),
    flag(&["-no-pie"], "Make a program at a fixed address", |o| if o.kind == OutputKind::Pie { o.kind = OutputKind::Fixed }),
    flag(&["-shared", "-Bshareable"], "Make a shared library", |o| o.kind = OutputKind::Shared),
    flag(&["-r", "-i", "-Ur", "--relocatable"], "Make an object for a later link", |o| o.kind = OutputKind::Relocatable),
    value(&["--oformat"], "FORMAT", "With 'binary', write a memory image with no headers", |o, v| set(&mut o.flat_binary, is_binary_format(v)?)),
    value(&["-e", "--entry"], "SYMBOL", "Start the program at SYMBOL", |o, v| set(&mut o.entry, Some(keep(v)))),
    value(&["-z"], "KEYWORD", "now, lazy, relro, norelro, defs, execstack, origin, nodelete and others", keywords::apply),
    joined(&["--build-id"], "[=STYLE]", "Identify the output: sha1, md5, fast, uuid, 0xHEX or none", build_id),
    value(&["--package-metadata"], "JSON", "Record the package that the output belongs to", |o, v| set(&mut o.package_metadata, (!v.is_empty()).then(|| keep(v)))),
    flag(&["--eh-frame-hdr"], "Index the unwind tables", |o| o.frame_index = true),
    flag(&["--no-eh-frame-hdr"], "", |o| o.frame_index = false),
    flag(&["-s", "--strip-all"], "Leave out symbols and debug information", |o| o.strip = Strip::All),
    flag(&["-S", "--strip-debug"], "Leave out debug information", |o| o.strip = o.strip.max(Strip::Debug)),
    flag(&["-x", "--discard-all"], "Leave out local symbols", |o| o.discard = Discard::All),
    flag(&["-X", "--discard-locals"], "Leave out the assembler's temporary symbols", |o| o.discard = Discard::Temporaries),
    flag(&["--discard-none"], "Keep every local symbol", |o| o.discard = Discard::Nothing),
    value(&["--retain-symbols-file"], "FILE", "Keep in the symbol table only the names in FILE", |o, v| set(&mut o.retained_symbols_file, Some(v.into()))),
    value(&["--compress-debug-sections"], "FORMAT", "Compress debug information: none, zlib or zstd", compression),
    flag(&["-q", "--emit-relocs"], "Keep the relocations in the output", |o| o.emit_relocations = true),
    flag(&["--no-fork"], "Leave no child behind to free a large link's memory", |o| o.no_fork = true),
    flag(&["--noinhibit-exec"], "Write the output even if symbols are missing", |o| o.write_despite_errors = true),
];

#[rustfmt::skip]
const DYNAMIC: &[Row<Options>] = &[
    value(&["-I", "--dynamic-linker"], "FILE", "Name the program's loader", |o, v| set(&mut o.interpreter, Some(keep(v)))),
    flag(&["--no-dynamic-linker"], "Name no loader", |o| o.no_interpreter = true),
    value(&["-h", "-soname"], "NAME", "Give a shared library the name that programs record", |o, v| set(&mut o.soname, Some(keep(v)))),
    value(&["-rpath"], "DIRS", "Have the loader look for libraries in DIRS", |o, v| add(&mut o.run_paths, keep(v))),
    flag(&["--enable-new-dtags"], "Record -rpath as DT_RUNPATH", |o| o.old_run_path_tag = false),
    flag(&["--disable-new-dtags"], "Record -rpath as DT_RPATH", |o| o.old_run_path_tag = true),
    value(&["-init"], "SYMBOL", "Call SYMBOL on loading", |o, v| set(&mut o.init, Some(keep(v)))),
    value(&["-fini"], "SYMBOL", "Call SYMBOL on unloading", |o, v| set(&mut o.fini, Some(keep(v)))),
    value(&["-F", "--filter"], "LIBRARY", "Take this library's definitions from LIBRARY", |o, v| add(&mut o.filters, keep(v))),
    value(&["--auxiliary"], "LIBRARY", "The same, where LIBRARY has them", |o, v| add(&mut o.auxiliary_filters, keep(v))),
    value(&["--audit"], "LIBRARY", "Have LIBRARY audit the loader", |o, v| add(&mut o.audit_libraries, keep(v))),
    value(&["-P", "--depaudit"], "LIBRARY", "", |o, v| add(&mut o.dependency_audit_libraries, keep(v))),
    value(&["--hash-style"], "STYLE", "Index dynamic symbols for the loader: gnu, sysv or both", hash_style),
    flag(&["-Bgroup"], "", |o| o.dynamic_flags_1 |= DF_1_GROUP),
];

#[rustfmt::skip]
const SYMBOLS: &[Row<Options>] = &[
    value(&["-u", "--undefined"], "SYMBOL", "Start with a reference to SYMBOL", |o, v| add(&mut o.undefined, keep(v))),
    value(&["--require-defined"], "SYMBOL", "The same, and fail if nothing defines it", |o, v| add(&mut o.required, keep(v))),
    value(&["--defsym"], "SYMBOL=VALUE", "Define a symbol", |o, v| add(&mut o.inputs, Input::Assignment(keep(v)))),
    value(&["--wrap"], "SYMBOL", "Send references to __wrap_SYMBOL, and __real_SYMBOL to SYMBOL", |o, v| add(&mut o.wrapped, keep(v))),
    flag(&["--allow-multiple-definition"], "Use the first of several definitions", |o| o.allow_multiple_definitions = true),
    flag(&["--no-allow-multiple-definition"], "", |o| o.allow_multiple_definitions = false),
    flag(&["-d", "-dc", "-dp"], "Give common symbols space even with -r", |o| o.define_common = true),
    flag(&["--no-undefined"], "Report undefined symbols even in a shared library", |o| o.allow_undefined = Some(false)),
    flag(&["--allow-shlib-undefined"], "Let the libraries that are linked leave symbols undefined", |o| o.allow_library_undefined = Some(true)),
    flag(&["--no-allow-shlib-undefined"], "Do not", |o| o.allow_library_undefined = Some(false)),
    value(&["--unresolved-symbols"], "RULE", "report-all, ignore-all, ignore-in-object-files or ignore-in-shared-libs", unresolved_symbols),
    flag(&["--warn-unresolved-symbols"], "Report undefined symbols as warnings", |o| o.undefined_is_warning = true),
    flag(&["--error-unresolved-symbols"], "", |o| o.undefined_is_warning = false),
    flag(&["-E", "--export-dynamic"], "Export all of a program's symbols", |o| o.export_all = true),
    flag(&["--no-export-dynamic"], "", |o| o.export_all = false),
    value(&["--export-dynamic-symbol"], "PATTERN", "Export the symbols that match", |o, v| add(&mut o.exported_patterns, keep(v))),
    value(&["--export-dynamic-symbol-list"], "FILE", "Export the symbols that FILE lists", |o, v| add(&mut o.exported_pattern_files, v.into())),
    value(&["--dynamic-list"], "FILE", "The same; and in a library, bind the others at link time", |o, v| add(&mut o.dynamic_lists, v.into())),
    flag(&["--dynamic-list-data"], "Add all data symbols to the dynamic list", |o| o.export_data = true),
    value(&["--version-script"], "FILE", "Read which symbols to export, and their versions", |o, v| add(&mut o.version_scripts, v.into())),
    flag(&["--no-undefined-version"], "Fail if a version script names a symbol that is not defined", |o| o.no_undefined_version = true),
    flag(&["--undefined-version"], "", |o| o.no_undefined_version = false),
    flag(&["--default-symver"], "Give unversioned exports the soname as their version", |o| o.default_version = true),
    value(&["--exclude-libs"], "ARCHIVES", "Export nothing from these archives, or from ALL", exclude_archives),
    flag(&["-Bsymbolic"], "Bind a library's references to its own definitions", |o| o.symbolic = Symbolic::All),
    flag(&["-Bsymbolic-functions"], "The same, for functions only", |o| o.symbolic = Symbolic::Functions),
    flag(&["-Bno-symbolic"], "", |o| o.symbolic = Symbolic::None),
];

#[rustfmt::skip]
const LAYOUT: &[Row<Options>] = &[
    flag(&["--gc-sections"], "Drop the sections that nothing reaches", |o| o.collect_garbage = true),
    flag(&["--no-gc-sections"], "", |o| o.collect_garbage = false),
    flag(&["--gc-keep-exported"], "Count every visible symbol as reached", |o| o.keep_exported = true),
    flag(&["--relax"], "", |o| o.no_relax = false),
    flag(&["--no-relax"], "Keep calls and loads from the GOT as the compiler wrote them", |o| o.no_relax = true),
    flag(&["--relax-gp"], "", |o| o.no_global_pointer = false),
    flag(&["--no-relax-gp"], "On RISC-V, do not reach variables from gp", |o| o.no_global_pointer = true),
    joined(&["--fix-cortex-a53-843419"], "", "On AArch64, avoid the sequence that this erratum affects", |o, _| set(&mut o.avoid_erratum, true)),
    flag(&["--no-fix-cortex-a53-843419"], "", |o| o.avoid_erratum = false),
    value(&["-Ttext-segment", "--image-base"], "ADDRESS", "Start the image at ADDRESS", |o, v| set(&mut o.image_base, Some(hexadecimal(v)?))),
    value(&["--section-start"], "NAME=ADDRESS", "Put an output section at ADDRESS", section_start),
    value(&["-Ttext"], "ADDRESS", "Put .text at ADDRESS", |o, v| add(&mut o.section_addresses, (b".text", hexadecimal(v)?))),
    value(&["-Tdata"], "ADDRESS", "Put .data at ADDRESS", |o, v| add(&mut o.section_addresses, (b".data", hexadecimal(v)?))),
    value(&["-Tbss"], "ADDRESS", "Put .bss at ADDRESS", |o, v| add(&mut o.section_addresses, (b".bss", hexadecimal(v)?))),
    flag(&["-n", "--nmagic"], "Do not align segments to pages", |o| (o.unpaged, o.mode.static_only) = (true, true)),
    flag(&["-N", "--omagic"], "The same, and make code writable", |o| (o.unpaged, o.writable_code, o.mode.static_only) = (true, true, true)),
    flag(&["--no-omagic"], "", |o| (o.unpaged, o.writable_code) = (false, false)),
    value(&["--sort-section"], "KEY", "Sort input sections by name or alignment", section_order),
    value(&["--orphan-handling"], "RULE", "For sections that the script omits: place, warn, error or discard", orphan_handling),
    flag(&["--force-group-allocation"], "Dissolve section groups even with -r", |o| o.dissolve_groups = true),
    flag(&["--check-sections"], "", |o| o.allow_overlap = false),
    flag(&["--no-check-sections"], "Let sections overlap", |o| o.allow_overlap = true),
];

#[rustfmt::skip]
const REPORTS: &[Row<Options>] = &[
    value(&["-Map"], "FILE", "Write a map of the link to FILE", |o, v| set(&mut o.map, Some(v.into()))),
    flag(&["-M", "--print-map"], "Print a map of the link", |o| o.map = Some("-".into())),
    flag(&["--cref"], "List the files that define and use each symbol", |o| o.cross_references = true),
    value(&["--dependency-file"], "FILE", "Write a Makefile rule that lists the inputs", |o, v| set(&mut o.dependency_file, Some(v.into()))),
    flag(&["--print-gc-sections"], "List the sections that --gc-sections drops", |o| o.print_collected = true),
    flag(&["--no-print-gc-sections"], "", |o| o.print_collected = false),
    flag(&["--print-memory-usage"], "Show how full each memory region is", |o| o.print_memory_usage = true),
    flag(&["-t", "--trace"], "List the input files", |o| o.trace_files = true),
    value(&["-y", "--trace-symbol"], "SYMBOL", "List the files that mention SYMBOL", |o, v| add(&mut o.traced_symbols, keep(v))),
    joined(&["--demangle"], "", "", |o, _| set(&mut o.no_demangle, false)),
    flag(&["--no-demangle"], "Show C++ names as they are in the object", |o| o.no_demangle = true),
    flag(&["--no-warn-type-mismatch"], "Do not compare declarations with their definitions", |o| o.allow_type_mismatch = true),
    flag(&["--warn-common"], "Warn when common symbols are merged", |o| o.warn_common = true),
    flag(&["--warn-textrel", "--warn-shared-textrel"], "", |o| o.text_relocations = Some(Severity::Warn)),
    flag(&["--warn-execstack"], "", |o| o.no_stack_warning = false),
    flag(&["--no-warn-execstack"], "Do not warn of an executable stack", |o| o.no_stack_warning = true),
    flag(&["--warn-rwx-segments"], "", |o| o.no_segment_warning = false),
    flag(&["--no-warn-rwx-segments"], "Do not warn of a segment both writable and executable", |o| o.no_segment_warning = true),
    flag(&["-w", "--no-warnings"], "Print no warnings", |o| o.no_warnings = true),
    flag(&["--fatal-warnings"], "Treat warnings as errors", |o| o.fatal_warnings = true),
    flag(&["--no-fatal-warnings"], "", |o| o.fatal_warnings = false),
    flag(&["-v"], "Print the version, and link", |o| o.announce_version = true),
    flag(&["-V"], "The same, with the supported targets", |o| (o.announce_version, o.announce_emulations) = (true, true)),
    joined(&["--verbose"], "", "The same, with the default script and the files opened", |o, _| set(&mut o.verbose, true)),
    flag(&["--version"], "Print the version, and stop", |o| o.query = Some(Query::Version)),
    flag(&["--print-output-format"], "", |o| o.query = Some(Query::OutputFormat)),
    flag(&["--print-sysroot"], "", |o| o.query = Some(Query::Sysroot)),
    flag(&["--help", "--target-help"], "Print this list, and stop", |o| o.query = Some(Query::Help)),
];

/// Options that tune another linker's speed or its warnings, or that ask for what happens anyway.
#[rustfmt::skip]
const WITHOUT_EFFECT: &[Row<Options>] = &[
    value(&["-plugin", "-plugin-opt", "-O", "-G", "--hash-size", "--max-cache-size", "--spare-dynamic-tags", "--thread-count"], "", "", |_, _| Ok(())),
    joined(&["--sort-common", "--threads", "-flto", "-fuse-ld=", "--color-diagnostics"], "", "", |_, _| Ok(())),
    flag(&[
        "-g", "-EL", "-Qy", "--stats", "--no-threads", "--no-keep-memory", "--reduce-memory-overheads", "--warn-once",
        "--no-warn-search-mismatch", "--warn-alternate-em", "--no-ld-generated-unwind-info",
        "--ld-generated-unwind-info", "--no-color-diagnostics", "--strip-discarded", "--disable-linker-version",
        "--enable-linker-version", "--print-map-discarded", "--no-print-map-discarded", "--map-whole-files",
        "--no-map-whole-files", "-fno-lto", "--pic-veneer", "--long-plt", "--use-blx", "--no-merge-exidx-entries",
        "--no-fix-cortex-a8", "--target1-abs", "--apply-dynamic-relocs",
        "--traditional-format", "--no-accept-unknown-input-arch", "--warn-constructors", "--warn-multiple-gp",
    ], "", |_| ()),
];

fn emulation(options: &mut Options, name: &OsStr) -> Result<()> {
    let choices: Vec<_> = Port::all().map(|port| (port.emulation, port)).collect();
    set(&mut options.port, Some(choose("-m", name, &choices)?))
}

fn is_binary_format(name: &OsStr) -> Result<bool> {
    let elf_formats = Port::all().map(|port| (port.format_name, false));
    let choices: Vec<_> = elf_formats.chain([("default", false), ("binary", true)]).collect();
    choose("a file format", name, &choices)
}

fn exclude_archives(options: &mut Options, names: &OsStr) -> Result<()> {
    options.excluded_archives.extend(keep(names).split(|byte| b",:".contains(byte)));
    Ok(())
}

fn symbols_only(options: &mut Options, path: &OsStr) -> Result<()> {
    match std::fs::metadata(path) {
        Ok(found) if !found.is_dir() => add(&mut options.inputs, Input::SymbolsOnly(path.into())),
        _ => add(&mut options.run_paths, keep(path)),
    }
}

fn build_id(options: &mut Options, suffix: &OsStr) -> Result<()> {
    options.build_id = match suffix.as_bytes() {
        b"" | b"=sha1" | b"=tree" => BuildId::Hash(20),
        b"=md5" => BuildId::Hash(16),
        b"=fast" => BuildId::Hash(8),
        b"=none" => BuildId::None,
        b"=uuid" => BuildId::Given([0, 1].map(|half| RandomState::new().hash_one(half).to_le_bytes()).concat()),
        [b'=', b'0', b'x' | b'X', digits @ ..] if !digits.is_empty() => {
            let digits: Vec<u8> = digits.iter().copied().filter(|digit| !b"-:".contains(digit)).collect();
            let byte = |pair| hexadecimal(OsStr::from_bytes(pair)).map(|byte| byte as u8);
            BuildId::Given(digits.chunks(2).map(byte).collect::<Result<_>>()?)
        }
        _ => bail!("invalid option '--build-id{}'", suffix.display()),
    };
    Ok(())
}

fn compression(options: &mut Options, format: &OsStr) -> Result<()> {
    let (zlib, zstd) = (Some(ELFCOMPRESS_ZLIB), Some(ELFCOMPRESS_ZSTD));
    let choices = [("none", None), ("zlib", zlib), ("zlib-gabi", zlib), ("zstd", zstd)];
    set(&mut options.compress_debug, choose("--compress-debug-sections", format, &choices)?)
}

fn hash_style(options: &mut Options, style: &OsStr) -> Result<()> {
    let choices = [("gnu", (false, false)), ("sysv", (true, true)), ("both", (false, true))];
    (options.no_gnu_hash, options.sysv_hash) = choose("--hash-style", style, &choices)?;
    Ok(())
}

fn unresolved_symbols(options: &mut Options, rule: &OsStr) -> Result<()> {
    let choices = [
        ("report-all", (false, false)),
        ("ignore-all", (true, true)),
        ("ignore-in-object-files", (true, false)),
        ("ignore-in-shared-libs", (false, true)),
    ];
    let (in_objects, in_libraries) = choose("--unresolved-symbols", rule, &choices)?;
    (options.allow_undefined, options.allow_library_undefined) = (Some(in_objects), Some(in_libraries));
    Ok(())
}

fn section_start(options: &mut Options, setting: &OsStr) -> Result<()> {
    let setting = keep(setting);
    let equals = memchr::memrchr(b'=', setting).ok_or_else(|| error!("--section-start takes NAME=ADDRESS"))?;
    add(&mut options.section_addresses, (&setting[..equals], hexadecimal(OsStr::from_bytes(&setting[equals + 1..]))?))
}

fn section_order(options: &mut Options, key: &OsStr) -> Result<()> {
    let choices = [("name", SectionOrder::Name), ("alignment", SectionOrder::Alignment)];
    set(&mut options.section_order, Some(choose("--sort-section", key, &choices)?))
}

fn orphan_handling(options: &mut Options, rule: &OsStr) -> Result<()> {
    let choices = [
        ("place", (Severity::Ignore, false)),
        ("warn", (Severity::Warn, false)),
        ("error", (Severity::Error, false)),
        ("discard", (Severity::Ignore, true)),
    ];
    (options.orphans, options.discard_orphans) = choose("--orphan-handling", rule, &choices)?;
    Ok(())
}
