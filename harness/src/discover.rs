//! Finding the tests, and naming them. Only a replay that may have cases is parsed here.

mod cases;
mod dependants;
mod suites;
mod walk;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use retake_format::cases::CaseChoice;
use retake_format::lean::LeanReplay;
use retake_format::source::{Diagnostic, Invalid, LoadedReplay, Span};
use retake_format::suggest::nearest;
use retake_format::{Drafts, is_strip, is_suite};

pub(crate) use self::dependants::Dependants;
pub(crate) use self::suites::SuiteFile;
use self::walk::Entry;
use crate::base::text::show_path;
use crate::project::Folders;

/// Why there is nothing to test.
#[derive(Debug, thiserror::Error)]
pub(crate) enum DiscoverError {
    #[error("{} does not exist", show_path(.0))]
    NoSuchPath(PathBuf),
    #[error("no replay found in {}\nA replay is a .xml file whose root is <Replay>, or a .retake file.", list(.0))]
    NoReplays(Vec<PathBuf>),
}

fn list(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| show_path(path)).collect::<Vec<_>>().join(" or ")
}

/// One replay in one case under one suite, or a file that should have been one.
#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) suite: Arc<SuiteFile>,
    pub(crate) choice: CaseChoice,
    /// Why it fails without being read.
    invalid: Option<Box<Invalid>>,
}

impl Test {
    pub(crate) fn new(name: String, path: PathBuf, suite: Arc<SuiteFile>) -> Self {
        Self { name, path, suite, choice: CaseChoice::default(), invalid: None }
    }

    pub(crate) fn with_choice(self, choice: CaseChoice) -> Self {
        Self { choice, ..self }
    }

    pub(crate) fn load(&self) -> Result<LoadedReplay, Invalid> {
        self.load_drafted(Drafts::new())
    }

    /// As it will be once these files have been written.
    pub(crate) fn load_drafted(&self, drafts: Drafts) -> Result<LoadedReplay, Invalid> {
        match &self.invalid {
            Some(invalid) => Err(Invalid::clone(invalid)),
            None => retake_format::load_drafted(&self.path, &self.choice, drafts),
        }
    }

    /// The replay's [outline](LeanReplay::outline), which cannot be played.
    pub(crate) fn outline(&self) -> Result<LoadedReplay, Invalid> {
        self.load_lean(|| {}).map(|lean| lean.outline)
    }

    pub(crate) fn load_lean(&self, on_large: impl FnOnce() + 'static) -> Result<LeanReplay, Invalid> {
        match &self.invalid {
            Some(invalid) => Err(Invalid::clone(invalid)),
            None => retake_format::load_lean(&self.path, &self.choice, on_large),
        }
    }

    /// The outline of each. Those that follow each other and have one file share its parsing.
    pub(crate) fn outlines(tests: &[Self]) -> impl Iterator<Item = Result<LoadedReplay, Invalid>> {
        let is_same_file = |one: &Self, next: &Self| {
            one.path == next.path && one.invalid.is_none() && next.invalid.is_none()
        };
        tests.chunk_by(is_same_file).flat_map(|tests| -> Box<dyn Iterator<Item = _>> {
            match tests {
                [only] => Box::new(std::iter::once(only.outline())),
                _ => Box::new(retake_format::outlines(&tests[0].path, tests.iter().map(|test| &test.choice))),
            }
        })
    }

    /// Whether it may need the game that the command line names.
    pub(crate) fn needs_default_game(&self) -> bool {
        self.invalid.is_none() && self.suite.settings.game.is_none()
    }

    fn of(suite: &Arc<SuiteFile>, root: &Path, entry: &Entry) -> Self {
        let invalid = entry
            .unreadable
            .as_ref()
            .map(|why| Box::new(invalid_at(whole_file(&entry.path), why.clone(), None)))
            // Without its suite's settings, a replay could pass that should not.
            .or_else(|| suite.invalid.clone().map(Box::new));
        let name = name(&suite.settings.name, root, &entry.path);
        Self { invalid, ..Self::new(name, entry.path.clone(), suite.clone()) }
    }

    /// The test that fails for a replay which no suite takes.
    fn of_orphan(folders: &Folders, entry: &Entry) -> Self {
        let test = Self::of(&SuiteFile::implied_by(&folders.replays), &folders.replays, entry);
        let help = format!(
            "add it, or its folder, to a suite in {} with <Replays>. If other replays only include it, make its root \
             an <EventStrip>",
            show_path(&folders.suites)
        );
        let untaken =
            invalid_at(whole_file(&entry.path), "no suite runs this replay, or skips it".into(), Some(&help));
        // Reading a suite as a replay says best what is wrong there.
        Self { invalid: test.invalid.or_else(|| (!is_suite(&entry.path)).then(|| Box::new(untaken))), ..test }
    }

    /// The test that fails in the name of a suite file.
    fn of_suite(suite: &Arc<SuiteFile>, invalid: Invalid) -> Self {
        let path = suite.path.clone().unwrap_or_default();
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = printable(&format!("{}::{file_name}", suite.settings.name));
        Self { invalid: Some(Box::new(invalid)), ..Self::new(name, path, suite.clone()) }
    }
}

/// What a search found.
#[derive(Debug, Default)]
pub(crate) struct Discovery {
    /// Sorted by name, which is unique.
    pub(crate) tests: Vec<Test>,
    /// Files that are only for including.
    pub(crate) strips: Vec<PathBuf>,
    /// Replays in the project's folder that no suite runs or skips. Each fails.
    pub(crate) orphans: Vec<Test>,
    /// The files and folders that were searched.
    pub(crate) roots: Vec<PathBuf>,
    /// Suites' mistakes of naming a folder with no replay in it.
    empty_folders: Vec<Test>,
}

impl Discovery {
    /// The tests at `paths`; with none, those of the project's suites, or else all its replays.
    pub(crate) fn search(folders: &Folders, paths: &[PathBuf]) -> Result<Self, DiscoverError> {
        let mut found = Self::default();
        let suites = suites::in_folder(&folders.suites);
        if paths.is_empty() {
            found.add_project(folders, &suites);
        }
        for path in paths {
            found.add_path(path, folders, &suites)?;
        }
        found.settle();
        Ok(found)
    }

    /// The replays at `paths`, all with the settings of the suite in the file `suite`.
    pub(crate) fn under_suite(
        folders: &Folders,
        paths: &[PathBuf],
        suite: &Path,
    ) -> Result<Self, DiscoverError> {
        let (mut found, suite) = (Self::default(), SuiteFile::load(&crate::base::paths::absolute(suite)));
        for path in paths.iter().map(|path| crate::base::paths::absolute(path)) {
            if !path.exists() {
                return Err(DiscoverError::NoSuchPath(path));
            }
            let replays = found.replays_in(&path, folders);
            found.tests.extend(replays.iter().flat_map(|entry| {
                Test::of(&suite, suite.root_of(&entry.path).unwrap_or(&path), entry).in_cases()
            }));
        }
        found.settle();
        Ok(found)
    }

    /// The test with this name, found without walking any folder of replays. Only a usual name can be.
    pub(crate) fn look_up(folders: &Folders, wanted: &str) -> Option<Self> {
        let mut suites = suites::in_folder(&folders.suites);
        if suites.is_empty() {
            suites.push(SuiteFile::implied_by(&folders.replays));
        }
        let mut found = Self::default();
        for suite in suites.iter().filter(|suite| suite.invalid.is_none()) {
            let below = wanted.strip_prefix(&suite.settings.name).and_then(|rest| rest.strip_prefix("::"));
            for (root, below) in suite.roots().filter_map(|root| Some((root, below?))) {
                // The last two parts may name cases.
                let stems =
                    std::iter::successors(Some(below), |name| Some(name.rsplit_once("::")?.0)).take(3);
                let entries =
                    stems.flat_map(|stem| walk::probe(root, stem)).filter(|entry| !is_strip(&entry.path));
                let files = entries
                    .map(|entry| Test::of(suite, root, &entry))
                    .filter(|test| wanted.starts_with(&test.name));
                found.tests.extend(files.flat_map(Test::in_cases).filter(|test| test.name == wanted));
            }
        }
        found.settle();
        (!found.tests.is_empty()).then_some(found)
    }

    /// What a run plays or fails: the orphans too, or they would pass unseen.
    pub(crate) fn for_run(self) -> Result<Self, DiscoverError> {
        self.with_orphans().require_tests()
    }

    pub(crate) fn with_orphans(mut self) -> Self {
        self.tests.append(&mut self.orphans);
        self.settle();
        self
    }

    /// Fails unless there is a test.
    pub(crate) fn require_tests(self) -> Result<Self, DiscoverError> {
        if self.tests.is_empty() { Err(DiscoverError::NoReplays(self.roots)) } else { Ok(self) }
    }

    fn add_project(&mut self, folders: &Folders, suites: &[Arc<SuiteFile>]) {
        if suites.is_empty() {
            self.add_loose(&folders.replays, folders, suites);
            return;
        }
        self.add_suite_folder(&folders.suites, suites, folders);
        self.roots.push(folders.replays.clone());
        let is_untaken = |entry: &Entry| !suites.iter().any(|suite| suite.accounts_for(&entry.path));
        // A broken suite may well be the one that takes them.
        let is_certain = suites.iter().all(|suite| suite.invalid.is_none());
        for entry in walk::files(&folders.replays, folders).into_iter().filter(is_untaken) {
            if entry.unreadable.is_none() && is_strip(&entry.path) {
                self.strips.push(entry.path);
            } else if is_certain {
                self.orphans.push(Test::of_orphan(folders, &entry));
            }
        }
    }

    fn add_path(
        &mut self,
        path: &Path,
        folders: &Folders,
        suites: &[Arc<SuiteFile>],
    ) -> Result<(), DiscoverError> {
        let path = &crate::base::paths::absolute(path);
        if !path.exists() {
            return Err(DiscoverError::NoSuchPath(path.clone()));
        }
        if path.is_dir() && (*path == folders.suites || path.ends_with("suites")) {
            self.add_suite_folder(path, &suites::in_folder(path), folders);
        } else if let Some(suite) = suites.iter().find(|suite| suite.path.as_ref() == Some(path)) {
            self.add_suite(suite, folders);
        } else if is_suite(path) {
            self.add_suite(&SuiteFile::load(path), folders);
        } else {
            self.add_loose(path, folders, suites);
        }
        Ok(())
    }

    fn add_suite_folder(&mut self, folder: &Path, suites: &[Arc<SuiteFile>], folders: &Folders) {
        self.roots.push(folder.to_owned());
        for suite in suites.iter() {
            self.add_suite(suite, folders);
        }
    }

    fn add_suite(&mut self, suite: &Arc<SuiteFile>, folders: &Folders) {
        if let Some(invalid) = &suite.invalid {
            self.tests.push(Test::of_suite(suite, invalid.clone()));
            return;
        }
        let (mut declared, first) = (HashSet::new(), self.tests.len());
        for (root, span) in &suite.settings.replays {
            let replays = self.replays_in(root, folders);
            let mut replays =
                replays.iter().filter(|entry| Some(&entry.path) != suite.path.as_ref()).peekable();
            if replays.peek().is_none() {
                let invalid =
                    invalid_at(span.clone(), format!("no replay found in {}", show_path(root)), None);
                self.empty_folders.push(Test::of_suite(suite, invalid));
            }
            self.tests.extend(
                replays.flat_map(|entry| Test::of(suite, root, entry).in_cases_noting(&mut declared)),
            );
        }
        // With a misspelt one, each case would quietly play the default.
        let mut given = suite.settings.cases.iter().flat_map(|case| &case.params).map(|(name, _)| name);
        if self.tests[first..].iter().all(|test| test.invalid.is_none())
            && let Some(name) = given.find(|name| !declared.contains(*name))
        {
            let near = nearest(name, declared.iter().map(String::as_str), 1);
            let help = near.first().map(|near| format!("did you mean `{near}`?"));
            let message = format!("no replay of this suite has the parameter `{name}`");
            let span = whole_file(suite.path.as_deref().unwrap_or(Path::new("")));
            self.tests.push(Test::of_suite(suite, invalid_at(span, message, help.as_deref())));
        }
    }

    /// Replays keep the names and settings that the project's suites give them. Suites that merely lie
    /// near a replay are never used, since it may have come from a stranger.
    fn add_loose(&mut self, path: &Path, folders: &Folders, suites: &[Arc<SuiteFile>]) {
        let implied = SuiteFile::implied_by(path);
        for entry in self.replays_in(path, folders) {
            if suites.iter().any(|suite| suite.path.as_ref() == Some(&entry.path)) {
                continue;
            }
            let before = self.tests.len();
            for suite in suites {
                if let Some((root, path)) = suite.find(&entry.path) {
                    self.tests.extend(
                        Test::of(suite, root, &Entry { path, unreadable: entry.unreadable.clone() })
                            .in_cases(),
                    );
                } else if suite.may_take_any() {
                    self.tests.push(Test::of(suite, path, &entry));
                }
            }
            if self.tests.len() == before {
                self.tests.extend(Test::of(&implied, path, &entry).in_cases());
            }
        }
    }

    fn replays_in(&mut self, root: &Path, folders: &Folders) -> Vec<Entry> {
        self.roots.push(root.to_owned());
        let (strips, replays): (Vec<_>, _) = walk::files(root, folders)
            .into_iter()
            .partition(|entry| entry.unreadable.is_none() && is_strip(&entry.path));
        self.strips.extend(strips.into_iter().map(|entry| entry.path));
        replays
    }

    /// Sorts, drops what was found twice, and makes tests that share a name one that fails.
    fn settle(&mut self) {
        // With no test at all, an empty folder is the error of the whole run.
        if !self.tests.is_empty() {
            self.tests.append(&mut self.empty_folders);
        }
        self.tests.sort_by(|a, b| (&a.name, &a.path, &a.suite.path).cmp(&(&b.name, &b.path, &b.suite.path)));
        self.tests.dedup_by(|later, kept| {
            if later.name != kept.name {
                return false;
            }
            if (&later.path, &later.suite.path) != (&kept.path, &kept.suite.path) {
                kept.invalid = Some(Box::new(name_clash(kept, later)));
            } else if let (Some(kept), Some(later)) = (&mut kept.invalid, later.invalid.take()) {
                let new: Vec<_> =
                    later.diagnostics.into_iter().filter(|d| !kept.diagnostics.contains(d)).collect();
                kept.diagnostics.extend(new);
            }
            true
        });
        for paths in [&mut self.strips, &mut self.roots] {
            let mut seen = HashSet::new();
            paths.retain(|path| seen.insert(path.clone()));
        }
    }
}

/// The suite whose settings a single replay is played with: `chosen`, or else the project's first that takes it.
pub(crate) fn suite_for(
    replay: &Path,
    chosen: Option<&Path>,
    folders: &Folders,
) -> Result<Arc<SuiteFile>, Invalid> {
    let suite = match chosen {
        Some(path) => SuiteFile::load(&crate::base::paths::absolute(path)),
        None => {
            let suites = suites::in_folder(&folders.suites);
            let taker = suites.iter().find(|suite| suite.find(replay).is_some());
            taker
                .or_else(|| suites.iter().find(|suite| suite.may_take_any()))
                .cloned()
                .unwrap_or_else(|| SuiteFile::implied_by(replay))
        }
    };
    suite.invalid.clone().map_or(Ok(suite), Err)
}

/// `SUITE::folder::file`, for a replay at or below `root`.
fn name(suite: &str, root: &Path, path: &Path) -> String {
    let base = if root == path { root.parent().unwrap_or(root) } else { root };
    let below = path.strip_prefix(base).unwrap_or(path).with_extension("");
    let parts = below.iter().map(|part| part.to_string_lossy());
    printable(&parts.fold(suite.to_owned(), |name, part| name + "::" + &part))
}

/// A name is a line of a list that other programs read, so it holds no control character and no CI command.
fn printable(name: &str) -> String {
    crate::base::ci::without_commands(name).chars().fold(String::new(), |mut printable, c| {
        if c.is_control() {
            printable.extend(c.escape_default())
        } else {
            printable.push(c)
        }
        printable
    })
}

fn name_clash(one: &Test, other: &Test) -> Invalid {
    let describe = |test: &Test| match &test.suite.path {
        Some(suite) => format!("{} in {}", show_path(&test.path), show_path(suite)),
        None => show_path(&test.path),
    };
    let message = format!("two tests are named {}: {} and {}", one.name, describe(one), describe(other));
    invalid_at(
        whole_file(&one.path),
        message,
        Some("rename one of the files, or give their suites different names"),
    )
}

fn whole_file(path: &Path) -> Span {
    Span { path: path.to_owned(), line: 0, column: 0, length: 0, line_text: String::new() }
}

fn invalid_at(span: Span, message: String, help: Option<&str>) -> Invalid {
    let files = vec![span.path.clone()];
    let diagnostic = Diagnostic { message, span, help: help.map(str::to_owned), included_from: Vec::new() };
    Invalid { diagnostics: vec![diagnostic], files }
}
