//! Asking Cargo about a workspace, and having it build a game.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use serde::Deserialize;

use crate::launch::LaunchError;
use crate::paths;
use crate::text::show_path;

/// The usual name of the test target.
const TEST_TARGET: &str = "replays";

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProjectError {
    #[error("there is no Cargo.toml in {} or above it\nRun this in the game's package, or name the game with --game.", .0.display())]
    NoManifest(PathBuf),
    #[error("cannot run Cargo: {0}")]
    Start(#[from] io::Error),
    #[error("Cargo cannot read {}:\n{message}", show_path(.manifest))]
    Metadata { manifest: PathBuf, message: String },
    #[error("{problem}\nChoose with {option}: {}", .choices.join(", "))]
    Choice { problem: String, option: &'static str, choices: Vec<String> },
    #[error("no package here has a binary\nName the game with --game.")]
    NoBinary,
    #[error("the game does not build")]
    Build,
    #[error("Cargo did not build `{0}`; if it has `required-features`, pass them with --features")]
    NotBuilt(String),
    #[error(transparent)]
    Launch(#[from] LaunchError),
}

/// What `cargo metadata` says of the workspace's own packages.
#[derive(Debug, Deserialize)]
pub(crate) struct Workspace {
    #[serde(rename = "workspace_root")]
    pub(crate) root: PathBuf,
    pub(crate) packages: Vec<Package>,
    /// The packages that a Cargo command typed here is about.
    workspace_default_members: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Package {
    pub(crate) name: String,
    id: String,
    pub(crate) manifest_path: PathBuf,
    default_run: Option<String>,
    pub(crate) targets: Vec<Target>,
    pub(crate) dependencies: Vec<Dependency>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Target {
    pub(crate) name: String,
    kind: Vec<String>,
    pub(crate) src_path: PathBuf,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Dependency {
    pub(crate) name: String,
    /// `dev`, `build`, or none for an ordinary one.
    pub(crate) kind: Option<String>,
}

/// A line of Cargo's JSON output, if it tells of something built.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    executable: PathBuf,
}

impl Workspace {
    pub(crate) fn around(folder: &Path) -> Result<Self, ProjectError> {
        let package =
            paths::nearest_package(folder).ok_or_else(|| ProjectError::NoManifest(folder.to_owned()))?;
        let output =
            cargo().current_dir(package).args(["metadata", "--no-deps", "--format-version", "1"]).output()?;
        serde_json::from_slice(&output.stdout).map_err(|error| {
            let said = String::from_utf8_lossy(&output.stderr).trim().to_owned();
            let message = if output.status.success() { error.to_string() } else { said };
            ProjectError::Metadata { manifest: package.join("Cargo.toml"), message }
        })
    }

    /// The package that is the game: the one named, or else the likeliest.
    pub(crate) fn game(&self, named: Option<&str>) -> Result<&Package, ProjectError> {
        let is_hooked =
            |package: &Package| package.depends_on("retake-hooks") || package.depends_on("retake");
        let has_replays = |package: &Package| package.targets_of("test").any(|test| test.name == TEST_TARGET);
        self.choose(named, &[&is_hooked, &Package::is_here, &has_replays])
    }

    /// A package with a binary. Each of `likelier` narrows the choice, unless it would leave none.
    pub(crate) fn choose(
        &self,
        named: Option<&str>,
        likelier: &[&dyn Fn(&Package) -> bool],
    ) -> Result<&Package, ProjectError> {
        let mut candidates =
            Vec::from_iter(self.packages.iter().filter(|p| p.targets_of("bin").next().is_some()));
        if candidates.is_empty() {
            return Err(ProjectError::NoBinary);
        }
        let unclear = |problem, candidates: &[&Package]| {
            let choices = candidates.iter().map(|package| package.name.clone()).collect();
            ProjectError::Choice { problem, option: "--package", choices }
        };
        if let Some(name) = named {
            let found = candidates.iter().copied().find(|package| package.name == name);
            return found
                .ok_or_else(|| unclear(format!("no package with a binary is named `{name}`"), &candidates));
        }
        for is_likelier in likelier {
            if candidates.iter().any(|package| is_likelier(package)) {
                candidates.retain(|package| is_likelier(package));
            }
        }
        match candidates[..] {
            [only] => Ok(only),
            _ => Err(unclear("several packages could be the game".into(), &candidates)),
        }
    }

    /// Builds a binary, and gives its path.
    ///
    /// It asks for what `cargo test --test replays` would build. Another command could turn on other
    /// features of the engine, and so build it all again.
    pub(crate) fn build(
        &self,
        package: &Package,
        binary: &Target,
        package_was_named: bool,
        options: &[String],
    ) -> Result<PathBuf, ProjectError> {
        let mut command = cargo();
        let test = package.targets_of("test").min_by_key(|test| test.name != TEST_TARGET);
        match test {
            Some(test) => command.args(["test", "--no-run", "--test", &test.name]),
            None => command.args(["build", "--bin", &binary.name]),
        };
        if package_was_named || !self.workspace_default_members.contains(&package.id) {
            command.args(["--package", &package.id]);
        }
        command.args(options).arg("--message-format=json-render-diagnostics");
        let output = command.stderr(Stdio::inherit()).output()?;
        if !output.status.success() {
            return Err(ProjectError::Build);
        }
        let lines = output.stdout.split(|byte| *byte == b'\n');
        lines
            .filter_map(|line| serde_json::from_slice::<Artifact>(line).ok())
            .find(|built| {
                built.package_id == package.id && built.target.is("bin") && built.target.name == binary.name
            })
            .map(|built| built.executable)
            .ok_or_else(|| ProjectError::NotBuilt(binary.name.clone()))
    }
}

impl Package {
    pub(crate) fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    /// Whether the command was typed in this package.
    pub(crate) fn is_here(&self) -> bool {
        paths::nearest_package(&paths::here()) == Some(self.folder())
    }

    pub(crate) fn depends_on(&self, name: &str) -> bool {
        self.dependencies.iter().any(|dependency| dependency.name == name)
    }

    pub(crate) fn targets_of(&self, kind: &str) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(move |target| target.is(kind))
    }

    /// The name and version of each crate that goes into its binaries.
    pub(crate) fn crates(&self) -> Result<Vec<(String, String)>, ProjectError> {
        let mut command = cargo();
        command.current_dir(self.folder()).args(["tree", "--package", &self.id]);
        let output = command.args(["--edges", "normal", "--prefix", "none", "--color", "never"]).output()?;
        if !output.status.success() {
            let message = String::from_utf8_lossy(&output.stderr).trim().to_owned();
            return Err(ProjectError::Metadata { manifest: self.manifest_path.clone(), message });
        }
        let named = |line: &str| {
            let mut words = line.split(' ');
            Some((words.next()?.to_owned(), words.next()?.strip_prefix('v')?.to_owned()))
        };
        Ok(String::from_utf8_lossy(&output.stdout).lines().filter_map(named).collect())
    }

    /// The binary that is named, or else the one that `cargo run` would start, or else the package's namesake.
    pub(crate) fn binary(&self, named: Option<&str>) -> Result<&Target, ProjectError> {
        let binaries = Vec::from_iter(self.targets_of("bin"));
        if let (None, [only]) = (named, &binaries[..]) {
            return Ok(only);
        }
        let wanted = named.or(self.default_run.as_deref()).unwrap_or(&self.name);
        binaries.iter().copied().find(|binary| binary.name == wanted).ok_or_else(|| ProjectError::Choice {
            problem: match named {
                Some(name) => format!("`{}` has no binary named `{name}`", self.name),
                None => format!("`{}` has several binaries", self.name),
            },
            option: "--bin",
            choices: binaries.iter().map(|binary| binary.name.clone()).collect(),
        })
    }
}

impl Target {
    fn is(&self, kind: &str) -> bool {
        self.kind.iter().any(|own| own == kind)
    }
}

/// Cargo, without what an outer Cargo said of another package: build scripts watch those variables, and a
/// change makes them run again.
fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    for (name, _) in env::vars_os() {
        if name
            .to_str()
            .is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
        {
            command.env_remove(name);
        }
    }
    command.stdin(Stdio::null());
    command
}
