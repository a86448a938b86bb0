//! The keywords of `-z`.

use super::{Options, Severity, choose};
use crate::elf::*;
use base::{Result, bail};
use binary::number;
use std::ffi::OsStr;

/// Keywords that only set a bit for the loader to read.
const LOADER_FLAGS: &[(&str, DynamicFlags1)] = &[
    ("global", DF_1_GLOBAL),
    ("globalaudit", DF_1_GLOBAUDIT),
    ("initfirst", DF_1_INITFIRST),
    ("interpose", DF_1_INTERPOSE),
    ("loadfltr", DF_1_LOADFLTR),
    ("nodefaultlib", DF_1_NODEFLIB),
    ("nodelete", DF_1_NODELETE),
    ("nodlopen", DF_1_NOOPEN),
    ("nodump", DF_1_NODUMP),
];

/// Keywords that ask for what happens anyway, or for a difference that no program can see.
const WITHOUT_EFFECT: &[&str] = &[
    "combreloc",
    "nocombreloc",
    "nocommon",
    "nounique",
    "nounique-symbol",
    "noextern-protected-data",
    "noindirect-extern-access",
    "keep-text-section-prefix",
    "nokeep-text-section-prefix",
    "nomark-plt",
    "sectionheader",
];

pub fn apply(options: &mut Options, keyword: &OsStr) -> Result<()> {
    let keyword = keyword.to_string_lossy();
    if let Some((name, value)) = keyword.split_once('=') {
        return apply_setting(options, name, value.as_ref());
    }
    match &*keyword {
        "now" | "lazy" => options.bind_now = keyword == "now",
        "origin" => {
            options.dynamic_flags |= DF_ORIGIN;
            options.dynamic_flags_1 |= DF_1_ORIGIN;
        }
        "relro" | "norelro" => options.no_relro = keyword == "norelro",
        "execstack" | "noexecstack" => options.executable_stack = Some(keyword == "execstack"),
        "separate-code" | "noseparate-code" => options.no_separate_code = keyword == "noseparate-code",
        "defs" | "undefs" => options.allow_undefined = Some(keyword == "undefs"),
        "start-stop-gc" | "nostart-stop-gc" => options.bounds_keep_nothing = keyword == "start-stop-gc",
        "ibtplt" => options.plt_features |= GNU_PROPERTY_X86_FEATURE_1_IBT,
        "muldefs" => options.allow_multiple_definitions = true,
        "text" => options.text_relocations = Some(Severity::Error),
        "notext" | "textoff" => options.text_relocations = Some(Severity::Ignore),
        "nocopyreloc" => options.no_copy_relocations = true,
        "pack-relative-relocs" => options.pack_relative_relocations = true,
        "nopack-relative-relocs" => options.pack_relative_relocations = false,
        "dynamic-undefined-weak" => options.static_undefined_weak = false,
        "nodynamic-undefined-weak" => options.static_undefined_weak = true,
        "ibt" => options.force(GNU_PROPERTY_X86_FEATURE_1_AND.0, GNU_PROPERTY_X86_FEATURE_1_IBT),
        "shstk" => options.force(GNU_PROPERTY_X86_FEATURE_1_AND.0, GNU_PROPERTY_X86_FEATURE_1_SHSTK),
        "force-bti" => options.force(GNU_PROPERTY_AARCH64_FEATURE_1_AND.0, GNU_PROPERTY_AARCH64_FEATURE_1_BTI),
        "x86-64-baseline" => options.force(GNU_PROPERTY_X86_ISA_1_NEEDED.0, GNU_PROPERTY_X86_ISA_1_BASELINE),
        "x86-64-v2" => options.force(GNU_PROPERTY_X86_ISA_1_NEEDED.0, GNU_PROPERTY_X86_ISA_1_V2),
        "x86-64-v3" => options.force(GNU_PROPERTY_X86_ISA_1_NEEDED.0, GNU_PROPERTY_X86_ISA_1_V3),
        "x86-64-v4" => options.force(GNU_PROPERTY_X86_ISA_1_NEEDED.0, GNU_PROPERTY_X86_ISA_1_V4),
        known if WITHOUT_EFFECT.contains(&known) => {}
        other => match LOADER_FLAGS.iter().find(|(name, _)| *name == other) {
            Some((_, flag)) => options.dynamic_flags_1 |= *flag,
            None => bail!("unsupported option '-z {other}'"),
        },
    }
    Ok(())
}

fn apply_setting(options: &mut Options, name: &str, value: &OsStr) -> Result<()> {
    const VISIBILITIES: &[(&str, SymbolVisibility)] =
        &[("default", STV_DEFAULT), ("internal", STV_INTERNAL), ("hidden", STV_HIDDEN), ("protected", STV_PROTECTED)];
    const SEVERITIES: &[(&str, Severity)] =
        &[("none", Severity::Ignore), ("warning", Severity::Warn), ("error", Severity::Error)];
    match name {
        "max-page-size" => options.max_page_size = Some(page_size(value)?),
        "common-page-size" => options.common_page_size = Some(page_size(value)?),
        "stack-size" => options.stack_size = number(value)?,
        "start-stop-visibility" => options.bounds_visibility = Some(choose(name, value, VISIBILITIES)?),
        "cet-report" | "bti-report" => options.missing_features = choose(name, value, SEVERITIES)?,
        _ => bail!("unsupported option '-z {name}={}'", value.display()),
    }
    Ok(())
}

fn page_size(value: &OsStr) -> Result<u64> {
    match number(value)? {
        size if size.is_power_of_two() && size <= crate::LARGEST_ALIGNMENT => Ok(size),
        _ => bail!("invalid page size '{}'", value.display()),
    }
}

impl Options {
    fn force(&mut self, property: u32, bits: u32) {
        self.forced_properties.push((property, bits));
    }
}
