//! Writes files whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::Error;

/// Writes each file. None is replaced until all are written, so a full disk leaves the old ones as they were.
pub fn replace(files: &[(PathBuf, Vec<u8>)]) -> Result<(), Error> {
    let mut drafts = Vec::new();
    for (path, bytes) in files {
        let failed = |cause| Error::File(path.clone(), cause);
        if is_device(path) {
            fs::write(path, bytes).map_err(failed)?;
        } else {
            drafts.push((path, draft(path, bytes).map_err(failed)?));
        }
    }
    drafts.into_iter().try_for_each(|(path, draft)| {
        draft.persist(resolved(path)).map_err(|failure| Error::File(path.clone(), failure.error))
    })
}

/// Finds out, before a long search, whether a file can be written and would replace nothing that is in use.
pub fn check_output<'a>(path: &Path, mut in_use: impl Iterator<Item = &'a Path>) -> Result<(), Error> {
    if is_device(path) {
        return Ok(());
    } else if in_use.any(|other| resolved(other) == resolved(path)) {
        return Err(Error::Usage(format!("the page would overwrite {}, which this command uses", path.display())));
    }
    draft(path, b"").map(drop).map_err(|cause| Error::File(path.into(), cause))
}

/// A pipe or a terminal is written to, and not replaced.
fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// Where a path leads through any links, whether or not the file is there yet.
fn resolved(path: &Path) -> PathBuf {
    let new = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(new).unwrap_or_else(|| path.into())
}

/// A hidden file beside `path` that is ready to take its place.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let old = path.exists().then(|| File::options().append(true).open(path)?.metadata()).transpose()?;
    let draft = tempfile::Builder::new().make_in(folder_of(&resolved(path)), |path| File::create_new(path))?;
    let (mut file, draft) = draft.into_parts();
    file.write_all(bytes)?;
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
        // Some file systems report a full disk no sooner than this.
        file.sync_data()?;
    }
    Ok(draft)
}
