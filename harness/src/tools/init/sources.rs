//! What the game's own source tells about how to set it up.

use std::fs;
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::base::text::show_path;
use crate::project::{Package, Target};

/// What only a real window has. A system that takes one fails or never runs without it.
const REAL_ONLY: [&str; 3] = ["EventLoopProxyWrapper", "DisplayHandleWrapper", "RawHandleWrapper"];

/// Each file's text and path, the binary's first.
pub(super) struct Sources(pub(super) Vec<(String, PathBuf)>);

impl Sources {
    pub(super) fn of(package: &Package, binary: &Target) -> Self {
        let others = WalkDir::new(package.folder().join("src")).sort_by_file_name().into_iter().flatten();
        let others = others
            .map(|entry| entry.into_path())
            .filter(|path| path.extension().is_some_and(|end| end == "rs"));
        let read = |path: PathBuf| Some((fs::read_to_string(&path).ok()?, path));
        Self([binary.src_path.clone()].into_iter().chain(others).filter_map(read).collect())
    }

    pub(super) fn mention(&self, code: &str) -> bool {
        self.0.iter().any(|(source, _)| code_lines(source).any(|(_, line)| line.contains(code)))
    }

    /// The first place at which the game counts on a real window.
    pub(super) fn need_for_window(&self) -> Option<String> {
        self.0.iter().find_map(|(source, path)| {
            Some(format!("{}:{}", show_path(path), line_that_needs_window(source)?))
        })
    }
}

/// The numbered lines that are neither comments nor imports.
pub(super) fn code_lines(source: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(source.lines().map(str::trim))
        .filter(|(_, line)| !line.starts_with("//") && !line.starts_with("use "))
}

/// A game that goes through all of winit's windows, or asks for one with `if let`, does as well with none.
fn line_that_needs_window(source: &str) -> Option<usize> {
    let uses_winit = source.contains("WINIT_WINDOWS");
    let needs_one = |line: &str| {
        uses_winit && line.contains(".get_window(") && !line.contains("if let ")
            || REAL_ONLY.iter().any(|name| line.contains(name)) && !line.contains("Option<")
    };
    code_lines(source).find(|(_, line)| needs_one(line)).map(|(number, _)| number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_needed_only_by_code_that_cannot_do_without() {
        for (code, is_needed) in [
            ("let window = all.get_window(primary).unwrap();", true),
            ("let Some(window) = all.get_window(primary) else {", true),
            ("fn wake(proxy: Res<EventLoopProxyWrapper>) {", true),
            ("if let Some(window) = all.get_window(primary) {", false),
            ("for window in all.windows.values() {", false),
            ("fn wake(proxy: Option<Res<EventLoopProxyWrapper>>) {", false),
            ("// all.get_window(primary).unwrap()", false),
        ] {
            let source = format!("use bevy::winit::WINIT_WINDOWS;\n{code}");
            assert_eq!(line_that_needs_window(&source), is_needed.then_some(2), "{code}");
        }
        assert_eq!(line_that_needs_window("self.dialogs.get_window(id).close();"), None);
    }
}
