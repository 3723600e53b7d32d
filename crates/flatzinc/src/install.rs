//! Makes MiniZinc find the solver: its configuration file and its library.

use std::path::{Path, PathBuf};
use std::{fs, io};

use include_dir::{Dir, include_dir};

static LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/library");

/// The folder for the library, beside the configuration file.
const LIBRARY_FOLDER: &str = "csp-library";

/// Writes `csp.msc` and the solver library into `folder`, and returns the path of the first.
///
/// MiniZinc will run `command` with its flags and the FlatZinc file added. The first word must be an absolute path.
pub fn install(folder: &Path, command: &[&str]) -> io::Result<PathBuf> {
    let library = folder.join(LIBRARY_FOLDER);
    fs::create_dir_all(&library)?;
    // A file left by another version would still override MiniZinc's own.
    for entry in fs::read_dir(&library)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "mzn") {
            fs::remove_file(path)?;
        }
    }
    LIBRARY.extract(&library)?;
    let configuration = serde_json::json!({
        "id": "rust.csp",
        "name": "csp",
        "description": "A constraint solver that learns clauses",
        "version": env!("CARGO_PKG_VERSION"),
        "executable": command,
        "mznlib": LIBRARY_FOLDER,
        "tags": ["cp", "lcg", "int", "restart"],
        "stdFlags": ["-a", "-i", "-n", "-f", "-s", "-v", "-p", "-r", "-t"],
    });
    let path = folder.join("csp.msc");
    fs::write(&path, format!("{configuration:#}\n"))?;
    Ok(path)
}
