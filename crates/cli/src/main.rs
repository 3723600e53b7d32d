//! The `csp` binary.

fn main() -> std::process::ExitCode {
    csp_cli::run("csp", csp_cli::KINDS)
}
