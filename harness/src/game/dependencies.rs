//! Telling the game's own crates from other people's.

use std::fs;
use std::path::Path;

/// The crates that the nearest `Cargo.lock` takes from a registry or a repository. None, if there is no such file.
pub(super) fn around(folder: &Path) -> Vec<String> {
    let lock = folder.ancestors().find_map(|folder| fs::read_to_string(folder.join("Cargo.lock")).ok());
    lock.as_deref().map(in_lock).unwrap_or_default()
}

/// Cargo writes one value to a line. A TOML parser would add a tenth of a second to each test.
fn in_lock(lock: &str) -> Vec<String> {
    let (mut foreign, mut local) = (Vec::new(), Vec::new());
    for package in lock.split("[[package]]") {
        let name = package.lines().find_map(|line| line.strip_prefix("name = \"")?.strip_suffix('"'));
        let list = if package.contains("\nsource = ") { &mut foreign } else { &mut local };
        list.extend(name.map(|name| name.replace('-', "_")));
    }
    foreign.retain(|name| !local.contains(name));
    foreign
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_packages_with_a_source_are_dependencies() {
        let package = |name: &str, source: &str| {
            format!("[[package]]\r\nname = \"{name}\"\r\nversion = \"1.0.0\"\r\n{source}\r\n")
        };
        let git = "source = \"git+https://example.com/x\"";
        let lock = [package("bevy-game", ""), package("bevy-tween", git), package("bevy_game", git)].concat();
        assert_eq!(in_lock(&lock), ["bevy_tween"]);
    }
}
