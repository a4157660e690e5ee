//! Paths: one spelling to compare them by, and a short one to show.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::{LazyLock, OnceLock};
use std::time::SystemTime;
use std::{env, io};

static TYPED_IN: OnceLock<PathBuf> = OnceLock::new();

/// Where the user typed the command.
pub(crate) fn typed_in() -> &'static Path {
    TYPED_IN.get_or_init(here)
}

/// Cargo starts a test in its package, so there [`typed_in`] is the shell's folder. That may be stale where
/// no shell started Cargo: outside the workspace, the workspace's root is taken instead.
pub(crate) fn note_started_by_cargo(package: &Path) {
    let root = package.ancestors().find(|folder| folder.join("Cargo.lock").is_file()).unwrap_or(package);
    let shell = env::var_os("PWD").and_then(|folder| dunce::canonicalize(folder).ok());
    let _ = TYPED_IN.set(shell.filter(|folder| folder.starts_with(root)).unwrap_or_else(|| root.to_owned()));
}

/// `path` from where the user typed the command, if it is near there.
pub(crate) fn shown(path: &Path) -> PathBuf {
    if path.is_relative() { path.to_owned() } else { seen_from(typed_in(), absolute(path)) }
}

fn seen_from(base: &Path, path: PathBuf) -> PathBuf {
    const MOST_STEPS_UP: usize = 3;
    let way = relative(base, &path);
    let steps_up = way.components().take_while(|part| *part == Component::ParentDir).count();
    let leads_through_root = base.ancestors().nth(steps_up).is_none_or(|top| top.parent().is_none());
    if steps_up > MOST_STEPS_UP || leads_through_root { path } else { way }
}

/// The way from the folder `from` to `to`, both absolute. To another drive there is none, so it is `to` itself.
pub(crate) fn relative(from: &Path, to: &Path) -> PathBuf {
    let share_a_root = from.components().next() == to.components().next();
    match pathdiff::diff_paths(to, from).filter(|_| share_a_root) {
        Some(way) if way.as_os_str().is_empty() => ".".into(),
        way => way.unwrap_or_else(|| to.to_owned()),
    }
}

/// `path` as a file that is shared between systems spells it.
pub(crate) fn with_forward_slashes(path: &Path) -> String {
    let text = path.to_string_lossy();
    // Windows takes no other separator in a path that begins with `\\?\`.
    if text.starts_with(r"\\?\") { text.into_owned() } else { text.replace(MAIN_SEPARATOR, "/") }
}

/// `path` made absolute, without `.` and `..`. Links stay, so that tests keep the names that users see.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    let path = dunce::simplified(path);
    for component in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        if component != Component::ParentDir {
            plain.push(component);
            continue;
        }
        if plain.is_symlink() {
            plain = dunce::canonicalize(&plain).unwrap_or(plain);
        }
        plain.pop();
    }
    plain
}

/// `path` with no link in it, as far as it exists.
pub(crate) fn real(path: &Path) -> PathBuf {
    let path = absolute(path);
    let resolve = |above: &Path| Some(dunce::canonicalize(above).ok()?.join(path.strip_prefix(above).ok()?));
    path.ancestors().find_map(resolve).map_or_else(|| path.clone(), |real| real.components().collect())
}

/// The folder that the process works in.
pub(crate) fn here() -> PathBuf {
    absolute(Path::new("."))
}

/// The folders above this one, short of those that hold everybody's files.
pub(crate) fn private_ancestors(folder: &Path) -> impl Iterator<Item = &Path> {
    folder.ancestors().skip(1).take_while(|above| !is_common_ground(above))
}

/// Whether the folder holds much that has nothing to do with the game: a home, the temporary folder, one that is
/// above either, or one of the system's folders of programs.
pub(crate) fn is_common_ground(folder: &Path) -> bool {
    static PLACES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let places = env::home_dir().into_iter().chain([env::temp_dir(), "/usr/bin".into()]);
        places.map(|place| real(&place)).collect()
    });
    folder.parent().is_none() || PLACES.iter().any(|place| place.starts_with(folder))
}

/// The outermost workspace or repository that a folder is in, or else that folder.
pub(crate) fn project_around(folder: &Path) -> &Path {
    let is_project = |folder: &&Path| ["Cargo.toml", ".git"].iter().any(|name| folder.join(name).exists());
    private_ancestors(folder).filter(is_project).last().unwrap_or(folder)
}

/// The nearest folder, from `start` upwards, that holds a Cargo manifest.
pub(crate) fn nearest_package(start: &Path) -> Option<&Path> {
    start.ancestors().find(|folder| folder.join("Cargo.toml").is_file())
}

/// Under `build.build-dir` there is no `deps` beside it, but there is still Cargo's lock file.
pub(crate) fn is_in_cargo_output(exe: &Path) -> bool {
    ["deps", ".cargo-lock", ".cargo-artifact-lock"].iter().any(|name| exe.with_file_name(name).exists())
}

/// The folder of the Cargo profile, such as `target/debug`, that has `exe` or its folder in it.
pub(crate) fn cargo_output_of(exe: &Path) -> Option<&Path> {
    let is_locked = |folder: &&Path| {
        [".cargo-lock", ".cargo-artifact-lock"].iter().any(|lock| folder.join(lock).exists())
    };
    exe.ancestors().skip(1).take(2).find(is_locked)
}

/// A file's time and size, by which a change is told.
pub(crate) type Stamp = (SystemTime, u64);

pub(crate) fn stamp(path: &Path) -> io::Result<Stamp> {
    let metadata = path.metadata()?;
    Ok((metadata.modified()?, metadata.len()))
}

/// The program with this name on `PATH`.
pub(crate) fn find_program(name: &str) -> Option<PathBuf> {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(&file)).find(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_are_resolved() {
        assert_eq!(absolute(Path::new("game/.././replays")), here().join("replays"));
    }

    #[test]
    fn only_a_path_nearby_is_shown_as_relative() {
        for (path, expected) in [
            ("/a/b/c/d/e/replays/x.xml", "replays/x.xml"),
            ("/a/b/c/d/e", "."),
            ("/a/b/c/d/replays", "../replays"),
            ("/a/b", "../../.."),
            ("/a/far", "/a/far"),
        ] {
            assert_eq!(seen_from(Path::new("/a/b/c/d/e"), path.into()), Path::new(expected));
        }
        assert_eq!(seen_from(Path::new("/a"), "/b".into()), Path::new("/b"));
    }

    #[cfg(unix)]
    #[test]
    fn the_parent_of_a_link_is_the_one_that_the_system_sees() {
        let base = tempfile::tempdir().unwrap();
        let base = base.path().canonicalize().unwrap();
        std::fs::create_dir_all(base.join("deep/game")).unwrap();
        std::os::unix::fs::symlink(base.join("deep/game"), base.join("link")).unwrap();
        assert_eq!(absolute(&base.join("link/../replays")), base.join("deep/replays"));
        assert_eq!(absolute(&base.join("link/replays")), base.join("link/replays"));
    }
}
