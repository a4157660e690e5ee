//! Where this command itself came from. Retake is not on crates.io, so that is the only default that works.

use std::path::{Path, PathBuf};
use std::{env, fs};

use toml_edit::DocumentMut;

/// A git repository, and the commit unless it is simply the default branch.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Repository {
    pub(super) url: String,
    pub(super) rev: Option<String>,
}

/// The repository of `cargo install --git`, from the list that Cargo keeps beside its `bin` folder.
pub(super) fn repository() -> Option<Repository> {
    let list = fs::read_to_string(env::current_exe().ok()?.parent()?.parent()?.join(".crates.toml")).ok()?;
    let list: DocumentMut = list.parse().ok()?;
    list.get("v1")?.as_table()?.iter().find_map(|(package, _)| repository_of(package))
}

fn repository_of(package: &str) -> Option<Repository> {
    let (_, source) = package.strip_prefix("retake ")?.split_once("(git+")?;
    let (address, commit) = source.strip_suffix(')')?.rsplit_once('#')?;
    Some(match address.split_once('?') {
        Some((url, _)) => Repository { url: url.to_owned(), rev: Some(commit.to_owned()) },
        None => Repository { url: address.to_owned(), rev: None },
    })
}

/// The folder that it was built in, unless that is a copy in Cargo's cache. It may be gone.
pub(super) fn checkout() -> Option<PathBuf> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let checkout = package.parent()?;
    let is_cached = [package, checkout].iter().any(|folder| folder.join(".cargo-ok").exists());
    (!is_cached).then(|| checkout.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_retake_from_git_names_a_repository() {
        let found =
            |rev: Option<&str>| Some(Repository { url: "file:///r".into(), rev: rev.map(Into::into) });
        for (package, expected) in [
            ("retake 0.1.0 (git+file:///r#abc)", found(None)),
            ("retake 0.1.0 (git+file:///r?branch=next#abc)", found(Some("abc"))),
            ("retake 0.1.0 (path+file:///r/harness)", None),
            ("retake-more 0.1.0 (git+file:///r#abc)", None),
        ] {
            assert_eq!(repository_of(package), expected, "{package}");
        }
    }
}
