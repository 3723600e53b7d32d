//! Puts the files in `web/` and a report's data into one page that needs no network.

use serde::Serialize;

const STYLE: &str = include_str!("../web/page.css");
const SHARED_SCRIPT: &str = include_str!("../web/dom.js");

/// A whole page. `modules` are JavaScript modules, each after those that it imports.
pub(crate) fn assemble(title: &str, body: &str, modules: &[&str], data: &impl Serialize) -> String {
    let title = html_escape::encode_text(title);
    // No `<` may stand in a script element's data, or a file's name could end the element.
    let data = serde_json::to_string(data).expect("reports have no map with odd keys").replace('<', "\\u003c");
    // Joined into one, the modules have no need of their imports.
    let lines = [SHARED_SCRIPT].into_iter().chain(modules.iter().copied()).flat_map(str::lines);
    let script = lines.filter(|line| !line.starts_with("import ")).collect::<Vec<_>>().join("\n");
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<noscript>This page draws itself with JavaScript, which is turned off.</noscript>
{body}<script type="application/json" id="data">{data}</script>
<script type="module">
{script}
</script>
</body>
</html>
"#
    )
}

/// The processor, its threads and the system, in a line.
pub(crate) fn machine() -> String {
    let cpu_info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = cpu_info.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim()));
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let (os, arch) = (std::env::consts::OS, std::env::consts::ARCH);
    let build = if cfg!(debug_assertions) { ", debug build" } else { "" };
    let model = model.map(|model| format!("{model}, ")).unwrap_or_default();
    format!("{model}{threads} threads available, {os} on {arch}; csp {}{build}", env!("CARGO_PKG_VERSION"))
}
