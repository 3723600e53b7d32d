//! What makes MiniZinc find the solver: its configuration file and its library.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

static LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/library");

/// The name of the configuration file.
pub const CONFIGURATION_FILE: &str = "csp.msc";
/// The folder for the library, beside the configuration file. Any other model in it would override MiniZinc's own.
pub const LIBRARY_FOLDER: &str = "csp-library";

/// The path and content of each file that installs the solver in `folder`.
///
/// MiniZinc will run `command` with its flags and the FlatZinc file added. The first word must be an absolute path.
pub fn solver_files(folder: &Path, command: &[&str]) -> Vec<(PathBuf, Vec<u8>)> {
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
    let library = LIBRARY.files().map(|file| (folder.join(LIBRARY_FOLDER).join(file.path()), file.contents().into()));
    library.chain([(folder.join(CONFIGURATION_FILE), format!("{configuration:#}\n").into())]).collect()
}
