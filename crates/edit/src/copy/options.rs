//! The command lines of strip and objcopy.

use super::names::Names;
use super::plan::{DebugSections, Discard, Format, PerSection, Plan, SectionProperties, Strip};
use base::input::Contents;
use base::options::{Row, flag, joined, value};
use base::{Result, as_path, bail, error};
use binary::elf::{ELFCOMPRESS_ZLIB, ELFCOMPRESS_ZSTD};
use binary::{Command, number};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

const SHARED: &[Row<Plan>] = &[
    flag(&["--strip-unneeded"], "Remove what linking does not need", |p| p.strip = Strip::Unneeded),
    flag(&["--only-keep-debug"], "Keep only the debug information", |p| p.strip = Strip::AllButDebug),
    value(&["-R", "--remove-section"], "PATTERN", "Remove sections", |p, v| add(&mut p.remove_sections, v)),
    value(&["--keep-section"], "PATTERN", "Keep sections in any case", |p, v| add(&mut p.keep_sections, v)),
    value(&["--remove-relocations"], "PATTERN", "Remove sections' relocations", |p, v| {
        add(&mut p.remove_relocations, v)
    }),
    value(&["-K", "--keep-symbol"], "NAME", "Keep a symbol in any case", |p, v| add(&mut p.keep_symbols, v)),
    value(&["-N", "--strip-symbol"], "NAME", "Remove a symbol", |p, v| add(&mut p.strip_symbols, v)),
    flag(&["-w", "--wildcard"], "Take symbols' names as patterns", |p| p.wildcards = true),
    flag(&["-x", "--discard-all"], "Remove local symbols", |p| p.discard = Some(Discard::All)),
    flag(&["-X", "--discard-locals"], "Remove the compiler's labels", |p| p.discard = Some(Discard::CompilerLabels)),
    flag(&["--keep-file-symbols"], "Keep the symbols that name sources", |p| p.keep_file_symbols = true),
    value(&["-I", "--input-target"], "FORMAT", "Read this format", |p, v| {
        Format::named(v).map(|f| p.input_format = Some(f))
    }),
    value(&["-O", "--output-target"], "FORMAT", "Write binary, ihex or ELF", |p, v| {
        Format::named(v).map(|format| p.output_format = Some(format))
    }),
    value(&["-F", "--target"], "FORMAT", "As -O, and for binary as -I too", |p, v| {
        // An input in any other format is known by its contents.
        let format = Some(Format::named(v)?);
        (p.input_format, p.output_format) = (format.filter(|format| *format == Format::Binary), format);
        Ok(())
    }),
    flag(&["-p", "--preserve-dates"], "Keep the file's times", |p| p.preserve_times = true),
    flag(&["-D", "--enable-deterministic-archives"], "Blank members' stamps (the default)", |p| p.real_stamps = false),
    flag(&["-U", "--disable-deterministic-archives"], "Keep members' stamps", |p| p.real_stamps = true),
    flag(&["-v", "--verbose", "--no-merge-notes"], "", |_| {}),
];

const STRIP_ONLY: &[Row<Plan>] = &[
    flag(&["-s", "--strip-all"], "Remove all symbols (the default)", |p| p.strip = Strip::All),
    flag(&["-g", "-S", "-d", "--strip-debug"], "Remove debug information", |p| p.strip = Strip::Debug),
    value(&["-o"], "FILE", "Write FILE, and leave the input alone", |p, v| {
        p.output = Some(v.into());
        Ok(())
    }),
];

const SECTIONS: &[Row<Plan>] = &[
    flag(&["-S", "--strip-all"], "Remove all symbols", |p| p.strip = Strip::All),
    flag(&["-g", "--strip-debug"], "Remove debug information", |p| p.strip = Strip::Debug),
    value(&["-j", "--only-section"], "PATTERN", "Keep only these sections", |p, v| add(&mut p.only_sections, v)),
    value(&["--add-section"], "NAME=FILE", "Add a section", |p, v| add_file(&mut p.add_sections, v)),
    value(&["--update-section"], "NAME=FILE", "Replace a section's contents", |p, v| {
        add_file(&mut p.update_sections, v)
    }),
    value(&["--dump-section"], "NAME=FILE", "Save a section's contents", |p, v| add_file(&mut p.dump_sections, v)),
    value(&["--rename-section"], "OLD=NEW[,FLAGS]", "Rename a section", rename_section),
    value(&["--set-section-flags"], "PATTERN=FLAGS", "Set a section's flags", |p, v| {
        let (name, flags) = assignment(v)?;
        SectionProperties::parse(flags).map(|flags| p.section_flags.push((Names::of(&name), flags)))
    }),
    value(&["--set-section-alignment"], "PATTERN=BYTES", "Set a section's alignment", set_alignment),
    value(&["--add-gnu-debuglink"], "FILE", "Point debuggers to FILE", |p, v| {
        p.debug_link = Some(v.into());
        Ok(())
    }),
    joined(&["--compress-debug-sections"], "[=zlib|zstd|none]", "Compress debug information", set_compression),
    flag(&["--decompress-debug-sections"], "Decompress it", |p| p.debug_sections = Some(DebugSections::Plain)),
    value(&["--gap-fill"], "BYTE", "Fill the gaps of a raw image", |p, v| {
        number(v).map(|n| p.gap_fill = Some(n as u8))
    }),
    value(&["--pad-to"], "ADDRESS", "Extend a raw image", |p, v| number(v).map(|address| p.pad_to = address)),
    // The output format names the machine already.
    value(&["-B", "--binary-architecture"], "NAME", "", |_, _| Ok(())),
];

const SYMBOLS: &[Row<Plan>] = &[
    value(&["-L", "--localize-symbol"], "NAME", "Make a symbol local", |p, v| add(&mut p.localize_symbols, v)),
    value(&["-G", "--keep-global-symbol"], "NAME", "Make all others local", |p, v| add(&mut p.keep_global_symbols, v)),
    value(&["--globalize-symbol"], "NAME", "Make a symbol global", |p, v| add(&mut p.globalize_symbols, v)),
    value(&["-W", "--weaken-symbol"], "NAME", "Make a symbol weak", |p, v| add(&mut p.weaken_symbols, v)),
    flag(&["--weaken"], "Make all global symbols weak", |p| p.weaken_all = true),
    flag(&["--localize-hidden"], "Make hidden symbols local", |p| p.localize_hidden = true),
    value(&["--redefine-sym"], "OLD=NEW", "Rename a symbol", |p, v| {
        assignment(v).and_then(|(old, new)| rename_symbol(p, &old, new))
    }),
    value(&["--prefix-symbols"], "PREFIX", "Rename every symbol", |p, v| {
        p.symbol_prefix = v.as_bytes().to_vec();
        Ok(())
    }),
    value(&["--keep-symbols"], "FILE", "-K for each name in FILE", |p, v| add_list(&mut p.keep_symbols, v)),
    value(&["--strip-symbols"], "FILE", "-N for each", |p, v| add_list(&mut p.strip_symbols, v)),
    value(&["--localize-symbols"], "FILE", "-L for each", |p, v| add_list(&mut p.localize_symbols, v)),
    value(&["--keep-global-symbols"], "FILE", "-G for each", |p, v| add_list(&mut p.keep_global_symbols, v)),
    value(&["--globalize-symbols"], "FILE", "--globalize-symbol for each", |p, v| {
        add_list(&mut p.globalize_symbols, v)
    }),
    value(&["--weaken-symbols"], "FILE", "-W for each", |p, v| add_list(&mut p.weaken_symbols, v)),
    value(&["--redefine-syms"], "FILE", "--redefine-sym for each pair", add_renamings),
];

pub const STRIP: Command<Plan> = Command::new("strip", "[OPTIONS] FILE...", &[STRIP_ONLY, SHARED]);
pub const OBJCOPY: Command<Plan> = Command::new("objcopy", "[OPTIONS] INPUT [OUTPUT]", &[SECTIONS, SHARED, SYMBOLS]);

fn add(names: &mut Names, name: &OsStr) -> Result<()> {
    names.add(name.as_bytes());
    Ok(())
}

fn add_list(names: &mut Names, file: &OsStr) -> Result<()> {
    read_words(file).map(|words| words.iter().for_each(|word| names.add(word)))
}

fn add_renamings(plan: &mut Plan, file: &OsStr) -> Result<()> {
    let words = read_words(file)?;
    let (pairs, []) = words.as_chunks() else { bail!("{}: a name has no new name after it", file.display()) };
    pairs.iter().try_for_each(|[old, new]| rename_symbol(plan, old, new))
}

fn rename_symbol(plan: &mut Plan, old: &[u8], new: &[u8]) -> Result<()> {
    if plan.rename_symbols.insert(old.into(), new.into()).is_some_and(|earlier| earlier != new) {
        bail!("symbol '{}' is given two new names", old.escape_ascii());
    }
    Ok(())
}

/// The words of a file in which `#` starts a comment.
fn read_words(file: &OsStr) -> Result<Vec<Vec<u8>>> {
    let contents = Contents::of(Path::new(file))?;
    let lines = contents.text(Path::new(file))?.split(|&byte| byte == b'\n');
    let words = lines
        .flat_map(|line| line.split(|&byte| byte == b'#').take(1))
        .flat_map(|code| code.split(u8::is_ascii_whitespace));
    Ok(words.filter(|word| !word.is_empty()).map(<[u8]>::to_vec).collect())
}

fn split_once(text: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    text.iter().position(|&byte| byte == separator).map(|position| (&text[..position], &text[position + 1..]))
}

fn assignment(word: &OsStr) -> Result<(Vec<u8>, &[u8])> {
    let (name, value) = split_once(word.as_bytes(), b'=').ok_or_else(|| error!("'{}' lacks an '='", word.display()))?;
    Ok((name.to_vec(), value))
}

fn add_file(files: &mut PerSection<PathBuf>, word: &OsStr) -> Result<()> {
    assignment(word).map(|(name, file)| files.push((name, as_path(file).into())))
}

fn rename_section(plan: &mut Plan, word: &OsStr) -> Result<()> {
    let (old, mut new) = assignment(word)?;
    if let Some((name, flags)) = split_once(new, b',') {
        plan.section_flags.push((Names::of(&old), SectionProperties::parse(flags)?));
        new = name;
    }
    plan.rename_sections.push((old, new.to_vec()));
    Ok(())
}

fn set_alignment(plan: &mut Plan, word: &OsStr) -> Result<()> {
    let (name, bytes) = assignment(word)?;
    let bytes = number(OsStr::from_bytes(bytes))?;
    if !bytes.is_power_of_two() {
        bail!("the alignment {bytes} is not a power of two");
    }
    plan.section_alignments.push((Names::of(&name), bytes));
    Ok(())
}

fn set_compression(plan: &mut Plan, method: &OsStr) -> Result<()> {
    plan.debug_sections = Some(match method.as_bytes() {
        b"" | b"=zlib" | b"=zlib-gabi" => DebugSections::Compressed(ELFCOMPRESS_ZLIB),
        b"=zstd" => DebugSections::Compressed(ELFCOMPRESS_ZSTD),
        b"=none" => DebugSections::Plain,
        _ => bail!("--compress-debug-sections{} is not supported", method.display()),
    });
    Ok(())
}
