//! The paths in a thin archive, which lead from its folder to the members' files.

use std::path::{Component, Path, PathBuf};

/// An absolute path with no links or dots among its folders. The file itself need not exist.
pub fn resolved(path: &Path) -> PathBuf {
    let folder = path.file_name().and_then(|_| path.with_file_name(".").canonicalize().ok());
    match folder.zip(path.file_name()) {
        Some((folder, name)) => folder.join(name),
        None => path.canonicalize().unwrap_or_else(|_| path.into()),
    }
}

/// The way from `folder` to `file`, both resolved.
pub fn path_from(folder: &Path, file: &Path) -> PathBuf {
    let shared = folder.components().zip(file.components()).take_while(|(a, b)| a == b).count();
    let upward = folder.components().skip(shared).map(|_| Component::ParentDir);
    upward.chain(file.components().skip(shared)).collect()
}
