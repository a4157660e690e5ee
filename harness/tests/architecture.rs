//! The layers of docs/architecture.md are those of the imports.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// Each may import only from those before it.
const LAYERS: [&str; 8] = ["base", "game", "project", "judge", "report", "discover", "tools", "cli"];

/// The lines of a layer's code, each after its place. Tests are left out.
fn lines_of(layer: &str) -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer);
    let mut lines = Vec::new();
    for file in WalkDir::new(&root).into_iter().chain(WalkDir::new(root.with_extension("rs"))) {
        let path = file.unwrap().into_path();
        let is_test = path.strip_prefix(&root).is_ok_and(|below| below.to_string_lossy().contains("tests"));
        if path.extension() == Some("rs".as_ref()) && !is_test {
            let text = fs::read_to_string(&path).unwrap();
            let code = (1..).zip(text.lines()).take_while(|(_, line)| *line != "mod tests {");
            lines
                .extend(code.map(|(number, line)| (format!("{}:{number}", path.display()), line.to_owned())));
        }
    }
    lines
}

#[test]
fn a_layer_imports_only_from_those_below_it() {
    for (level, layer) in LAYERS.iter().enumerate() {
        for (place, line) in lines_of(layer) {
            for path in line.split("crate::").skip(1) {
                assert!(LAYERS[..=level].iter().any(|below| path.starts_with(below)), "{place}: {line}");
            }
        }
    }
}

#[test]
fn only_the_command_line_prints_or_reads_the_terminal() {
    let marks = ["print!", "println!", "stdout()", "stderr()", "stdin()"];
    for layer in LAYERS {
        let found =
            lines_of(layer).into_iter().find(|(_, line)| marks.iter().any(|mark| line.contains(mark)));
        assert_eq!(found.is_some(), layer == "cli", "{layer}: {found:?}");
    }
}
