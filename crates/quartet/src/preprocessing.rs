//! From the driver's options to the preprocessor's: the search path and the predefined macros.

use crate::options::Options;
use crate::plan::{FileType, Stage};
use base::{Result, error};
use preprocess::{Folder, Forced, SearchPath, Syntax};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use target::Platform;

pub fn preprocessor_options(options: &Options, file_type: FileType) -> Result<preprocess::Options> {
    let given = &options.preprocessor;
    let syntax = match file_type {
        FileType::AssemblyWithMacros => Syntax::Assembly,
        FileType::C | FileType::Header if !given.is_preprocessed => Syntax::C,
        _ => {
            return Ok(preprocess::Options {
                syntax: Syntax::Preprocessed,
                record_trace: options.is_explained,
                ..Default::default()
            });
        }
    };
    let implicit =
        (options.language.hosted && !given.no_standard_folders).then(|| Forced::Implicit("stdc-predef.h".into()));
    let macro_files = given.macro_files.iter().cloned().map(Forced::Macros);
    Ok(preprocess::Options {
        syntax,
        is_header: file_type == FileType::Header && options.stage != Stage::Preprocess,
        predefined: predefined_macros(options, syntax),
        definitions: given.definitions.clone(),
        forced: macro_files.chain(implicit).chain(given.forced_includes.iter().cloned().map(Forced::Text)).collect(),
        search: search_path(options),
        library_package: options.platform().package_for("stdio.h"),
        embed_folders: given.embed_folders.clone(),
        prefix_map: given.prefix_map.clone(),
        epoch: source_date_epoch()?,
        list_includes: given.list_includes,
        allow_missing: given.dependencies.allow_missing,
        record_history: options.generation.debug_level >= 3,
        record_trace: options.is_explained,
    })
}

fn predefined_macros(options: &Options, syntax: Syntax) -> String {
    let mut text = match syntax {
        Syntax::Assembly => options.target.predefined_macros_for_assembly(&options.language),
        _ => options.target.predefined_macros(&options.language),
    };
    let threads = options.linker.threads.then_some(("_REENTRANT", 1));
    for (name, value) in options.generation.macros(options.target).into_iter().chain(threads) {
        text.extend(["#define ", name, " ", &value.to_string(), "\n"]);
    }
    if options.preprocessor.no_target_macros {
        let is_standard =
            |line: &&str| line.starts_with("#define __STDC_") || line.starts_with("#define __ASSEMBLER__");
        return text.split_inclusive('\n').filter(is_standard).collect();
    }
    text
}

fn source_date_epoch() -> Result<Option<i64>> {
    const END_OF_YEAR_9999: i64 = 253_402_300_799;
    let Some(text) = std::env::var_os("SOURCE_DATE_EPOCH").filter(|text| !text.is_empty()) else { return Ok(None) };
    let seconds = text.to_string_lossy().parse().ok().filter(|seconds| (0..=END_OF_YEAR_9999).contains(seconds));
    seconds.map(Some).ok_or_else(|| error!("SOURCE_DATE_EPOCH must be a number of seconds, not '{}'", text.display()))
}

/// The folders in an environment variable, where an empty one means the working folder.
pub fn folders_in(variable: &str) -> Vec<PathBuf> {
    let list = std::env::var_os(variable).filter(|list| !list.is_empty());
    let folders = list.iter().flat_map(std::env::split_paths);
    folders.map(|folder| if folder.as_os_str().is_empty() { ".".into() } else { folder }).collect()
}

/// A folder that is named twice keeps its first place, unless it is also a system folder: then it
/// stays one, or `#include_next` among the system's headers would go astray.
pub fn search_path(options: &Options) -> SearchPath {
    let given = &options.preprocessor;
    let rooted = |folders: &[PathBuf]| folders.iter().map(|folder| options.rooted(folder)).collect::<Vec<_>>();
    let prefixed = options.prefixes.iter().map(|prefix| prefix.join("include")).collect();
    let mut seen = Vec::new();
    let mut system = existing(
        [rooted(&given.system_folders), prefixed, folders_in("C_INCLUDE_PATH")].concat(),
        &mut seen,
        Folder::System,
    );
    if !given.no_standard_folders {
        let platform =
            Platform { root: given.header_root.as_deref().unwrap_or(options.platform().root), ..options.platform() };
        system.push(Folder::BuiltIn);
        system.extend(existing(platform.include_folders(), &mut seen, Folder::System));
    }
    system.extend(existing(rooted(&given.last_folders), &mut seen, Folder::System));
    let quoted = existing(rooted(&given.quote_folders), &mut seen.clone(), Folder::User);
    let user = existing([rooted(&given.user_folders), folders_in("CPATH")].concat(), &mut seen, Folder::User);
    SearchPath { first_angled: quoted.len(), folders: [quoted, user, system].concat() }
}

/// Those of `paths` that are folders, and are not among those `seen` so far.
fn existing(paths: Vec<PathBuf>, seen: &mut Vec<(u64, u64)>, kind: fn(PathBuf) -> Folder) -> Vec<Folder> {
    let identity =
        |path: &Path| path.metadata().ok().filter(|found| found.is_dir()).map(|found| (found.dev(), found.ino()));
    let is_new =
        |path: &PathBuf| identity(path).filter(|found| !seen.contains(found)).map(|found| seen.push(found)).is_some();
    paths.into_iter().filter(is_new).map(kind).collect()
}
