//! What Cargo gives a package's program when it starts it, so that a game starts alike from `cargo test` and
//! from the `retake` command.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_config2::Config;

use super::compile::Built;
use super::metadata::Package;
use super::{ProjectError, Workspace};
use crate::base::paths;
use crate::base::platform::LIBRARY_PATH_VARIABLE;
use crate::game::CargoStart;

/// What a build script may put before the folder in `rustc-link-search`.
const SEARCH_KINDS: [&str; 5] = ["native=", "dependency=", "crate=", "framework=", "all="];

/// `exe` is the package's binary, if there is one.
pub(super) fn cargo_start(
    workspace: &Workspace,
    package: &Package,
    exe: Option<&Path>,
    built: &Built,
) -> Result<CargoStart, ProjectError> {
    // Cargo reads its configuration from where the command is typed.
    let here = paths::here();
    let config =
        Config::load_with_cwd(if here.starts_with(workspace.root()) { &here } else { package.folder() });
    let config = config.map_err(config_error)?;
    let targets = config.build_target_for_config(None::<&str>).map_err(config_error)?;
    let is_exes = |triple: &str| exe.is_some_and(|exe| exe.iter().any(|part| part == triple));
    let target = targets.iter().min_by_key(|target| !is_exes(target.triple()));
    let runner = target.map_or(Ok(None), |target| config.runner(target)).map_err(config_error)?;
    let rust_libraries = target.and_then(|target| rust_libraries(&config, target.triple()));

    let mut variables = BTreeMap::new();
    variables.extend(exe.and_then(|exe| {
        let folders = library_folders(workspace, exe, built).chain(rust_libraries.clone());
        Some((LIBRARY_PATH_VARIABLE.to_owned(), search_path(folders)?))
    }));
    variables.extend(cargo_executable(rust_libraries.as_deref()).map(|cargo| ("CARGO".to_owned(), cargo)));
    for script in built.scripts.iter().filter(|script| script.package_id == package.id) {
        variables.insert("OUT_DIR".to_owned(), script.out_dir.as_os_str().to_owned());
        variables.extend(script.env.iter().map(|(name, value)| (name.clone(), value.into())));
    }
    variables.extend(package_variables(package).map(|(name, value)| (format!("CARGO_{name}"), value.into())));
    variables.extend(built.binaries.iter().map(|(name, exe)| (format!("CARGO_BIN_EXE_{name}"), exe.into())));
    // `[env]` never replaces what Cargo sets itself, and replaces what is inherited only by force.
    for (name, entry) in config.env.iter().filter(|(name, entry)| entry.force || env::var_os(name).is_none())
    {
        variables.entry(name.clone()).or_insert_with(|| entry.value.clone());
    }
    let runner = runner.map(|runner| [vec![runner.path.into()], runner.args].concat());
    Ok(CargoStart { runner: runner.unwrap_or_default(), variables })
}

/// For an executable whose package is not known: only the way to the shared libraries that were built with it.
pub(super) fn libraries_alone(exe: &Path) -> CargoStart {
    let rust_libraries =
        Config::load().ok().and_then(|config| rust_libraries(&config, config.host_triple().ok()?));
    let folders = [exe.with_file_name(""), exe.with_file_name("deps")].into_iter().chain(rust_libraries);
    let variable = search_path(folders).map(|path| (LIBRARY_PATH_VARIABLE.to_owned(), path));
    CargoStart { runner: Vec::new(), variables: variable.into_iter().collect() }
}

fn config_error(error: cargo_config2::Error) -> ProjectError {
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    ProjectError::Config(causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
}

/// Each name follows `CARGO_`.
fn package_variables(package: &Package) -> impl Iterator<Item = (String, String)> {
    let (numbers, pre) = package.version.split('+').next().unwrap_or_default().split_once('-').unzip();
    let numbers = numbers.unwrap_or(&package.version).split(['.', '+']);
    let text = |key: &str| match &package.rest[key] {
        serde_json::Value::Array(items) => {
            Vec::from_iter(items.iter().filter_map(|item| item.as_str())).join(":")
        }
        value => value.as_str().unwrap_or_default().to_owned(),
    };
    let keys = [
        "authors",
        "description",
        "homepage",
        "repository",
        "license",
        "license_file",
        "readme",
        "rust_version",
    ];
    let own = [
        ("MANIFEST_DIR", package.folder().display().to_string()),
        ("MANIFEST_PATH", package.manifest_path.display().to_string()),
        ("PKG_NAME", package.name.clone()),
        ("PKG_VERSION", package.version.clone()),
        ("PKG_VERSION_PRE", pre.unwrap_or_default().to_owned()),
    ];
    let parts = ["PKG_VERSION_MAJOR", "PKG_VERSION_MINOR", "PKG_VERSION_PATCH"]
        .into_iter()
        .zip(numbers.map(str::to_owned));
    let named = own.into_iter().chain(parts).map(|(name, value)| (name.to_owned(), value));
    named.chain(keys.map(|key| (format!("PKG_{}", key.to_uppercase()), text(key))))
}

/// Where the build left shared libraries. Of the folders that build scripts name, Cargo takes only its own.
fn library_folders(workspace: &Workspace, exe: &Path, built: &Built) -> impl Iterator<Item = PathBuf> {
    let (output, deps) = (exe.parent().unwrap_or(exe).to_owned(), workspace.deps_folder(exe));
    let named = BTreeSet::from_iter(built.scripts.iter().flat_map(|script| &script.linked_paths));
    let named = named.into_iter().map(|path| {
        PathBuf::from(
            SEARCH_KINDS.iter().find_map(|kind| path.as_str().strip_prefix(kind)).unwrap_or(path.as_str()),
        )
    });
    let own = Vec::from_iter(named.filter(|folder| folder.starts_with(&output)));
    own.into_iter().chain([output, deps])
}

/// `folders`, and then the inherited ones.
fn search_path(folders: impl Iterator<Item = PathBuf>) -> Option<OsString> {
    let inherited = env::var_os(LIBRARY_PATH_VARIABLE).filter(|path| !path.is_empty());
    let mut inherited = Vec::from_iter(inherited.iter().flat_map(env::split_paths));
    if cfg!(target_os = "macos") && inherited.is_empty() {
        // Setting the variable turns the system's defaults off.
        inherited.extend(env::home_dir().map(|home| home.join("lib")));
        inherited.extend(["/usr/local/lib", "/usr/lib"].map(PathBuf::from));
    }
    env::join_paths(folders.chain(inherited)).ok()
}

/// The folder of Rust's own shared libraries.
fn rust_libraries(config: &Config, triple: &str) -> Option<PathBuf> {
    let output =
        Command::from(config.rustc()).args(["--print", "target-libdir", "--target", triple]).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}

/// Cargo names its real executable, and not rustup's stand-in on `PATH`.
fn cargo_executable(rust_libraries: Option<&Path>) -> Option<OsString> {
    // The libraries are in `lib/rustlib/TARGET/lib`.
    let toolchain = rust_libraries.and_then(|folder| folder.ancestors().nth(4));
    let in_toolchain =
        toolchain.map(|folder| folder.join("bin").join(format!("cargo{}", env::consts::EXE_SUFFIX)));
    let found = || in_toolchain.filter(|cargo| cargo.is_file()).or_else(|| paths::find_program("cargo"));
    env::var_os("CARGO").or_else(|| found().map(Into::into))
}
