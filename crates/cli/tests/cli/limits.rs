//! Input past a limit, files that cannot be written, and Ctrl-C while input is awaited.

use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::{Run, command, finish, piped};

/// Runs the binary in `folder`, under the shell's `ulimit` with these options.
fn limited(folder: &TempDir, limit: &str, arguments: &str) -> Run {
    let script = format!("ulimit {limit}; exec \"$0\" {arguments}");
    finish(piped(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_csp")]).current_dir(folder)), "")
}

#[test]
fn input_past_a_limit_is_refused_in_little_memory() {
    let folder = TempDir::new().unwrap();
    let files = [
        ("big.non", "width 1\nheight 1000000000\nrows\n1\ncolumns\n1\n".to_owned()),
        ("big.col", "p edge 1000000000 1\ne 1 2\n".to_owned()),
        ("deep.json", "[".repeat(1_000_000)),
        ("deep.xml", "<a>".repeat(1_000_000)),
        ("model.json", r#"{"variables": {}}"#.to_owned()),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    fs::File::create(folder.path().join("big.fzn")).unwrap().set_len(3 << 30).unwrap();
    let refusals = [
        "solve queens 1000000000000",
        "count queens 10000000",
        "solve nonogram big.non",
        "solve colouring big.col",
        "solve sudoku deep.json",
        "solve sudoku deep.xml",
        "solve hashi /dev/zero",
        "count queens /dev/zero --split 2",
        "minizinc run /dev/zero",
        "minizinc run big.fzn",
        "minizinc run model.json",
        "jobs list /dev/zero",
        "jobs list deep.json",
        "generate sudoku --size 1000000",
        "solve queens 8 --threads 1000000",
        "solve queens 8 --time-limit -1",
        "solve queens 8 --time-limit NaN",
    ];
    insta::assert_snapshot!(
        refusals
            .map(|arguments| {
                let run = limited(&folder, "-v 500000", arguments);
                assert_eq!(run.status, 2, "{arguments}");
                format!("$ {arguments}\n{}\n", run.err.lines().next().unwrap())
            })
            .concat()
    );
}

/// The path and content of each file below a folder.
fn contents(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let below = |path: &Path| match fs::read(path) {
        Ok(bytes) => vec![(path.display().to_string(), bytes)],
        Err(_) => contents(path),
    };
    paths.iter().flat_map(|path| below(path)).collect()
}

#[test]
fn a_failed_write_leaves_the_old_files_as_they_were() {
    for arguments in ["trace queens 6", "compare queens 6 --html page.html", "minizinc install solvers", "man pages"] {
        let folder = TempDir::new().unwrap();
        assert_eq!(limited(&folder, "-f unlimited", arguments).status, 0);
        let before = contents(folder.path());
        let run = limited(&folder, "-f 1", arguments);
        assert!(run.status == 2 && run.err.contains("File too large"), "{arguments}: {run}");
        assert!(contents(folder.path()) == before, "{arguments}");
    }
}

#[test]
fn work_goes_on_after_its_file_could_not_grow() {
    for (arguments, result) in [("count queens 11 --journal file", "2680"), ("compare queens 6 7 --csv file", " 2/2 ")]
    {
        for blocks in [0, 1, 2] {
            let folder = TempDir::new().unwrap();
            let run = limited(&folder, &format!("-f {blocks}"), arguments);
            assert!(run.status == 2 && run.err.contains("File too large"), "{arguments}: {run}");
            let run = limited(&folder, "-f unlimited", arguments);
            assert!(run.status == 0 && run.out.contains(result), "{arguments}: {run}");
        }
    }
}

#[test]
fn a_page_keeps_its_link_and_permissions_and_may_be_a_device() {
    let folder = TempDir::new().unwrap();
    let (page, link) = (folder.path().join("page.html"), folder.path().join("trace.html"));
    fs::write(&page, "old").unwrap();
    fs::set_permissions(&page, fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink(&page, &link).unwrap();
    let trace = |options: &str| finish(command(&format!("trace queens 4 {options}")).current_dir(&folder), "");
    assert_eq!(trace("").status, 0);
    assert!(link.is_symlink() && fs::read_to_string(&page).unwrap().contains("</html>"));
    assert_eq!(page.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert!(trace("--html /dev/stdout").out.contains("</html>"));
    assert_eq!(["--html /dev/full", "--html ."].map(|options| trace(options).status), [2, 2]);
}

#[test]
fn ctrl_c_ends_a_wait_for_input() {
    for arguments in ["minizinc run -", "jobs list -", "count queens - --split 2", "trace queens - --html /dev/null"] {
        let mut child = command(arguments).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        // This is more than a pipe holds, so the program has begun to read by the time that it is written.
        input.write_all(&[b' '; 256 << 10]).unwrap();
        assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(3), "{arguments}");
    }
}

#[test]
fn a_plan_may_be_in_the_utf16_that_powershell_writes() {
    let folder = TempDir::new().unwrap();
    let plan = format!("\u{feff}{}", crate::csp("count queens 6 --split 1").out.replace('\n', "\r\n"));
    fs::write(folder.path().join("plan"), Vec::from_iter(plan.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    assert!(finish(command("jobs list plan").current_dir(&folder), "").out.starts_with("0\n"));
}
