//! The crates that go into a package's binaries, and which depends on which.

use std::collections::{BTreeMap, BTreeSet};

use super::metadata::Package;

use super::{ProjectError, cargo};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Crate {
    pub(crate) name: String,
    pub(crate) version: String,
}

#[derive(Debug, Default)]
pub(crate) struct CrateGraph {
    /// The package itself.
    pub(crate) root: Crate,
    dependencies: BTreeMap<Crate, BTreeSet<Crate>>,
}

impl CrateGraph {
    /// With the default features and `features`, for this machine or else for `every_platform`.
    ///
    /// `cargo metadata` will not do: its graph has the features of every member, test and platform at once.
    pub(crate) fn of(
        package: &Package,
        features: &[String],
        every_platform: bool,
    ) -> Result<Self, ProjectError> {
        let features = features.join(",");
        let mut arguments = vec!["tree", "--package", &package.id, "--features", &features];
        arguments.extend(["--edges", "normal,no-proc-macro", "--prefix", "depth", "--color", "never"]);
        arguments.extend(every_platform.then_some("--target=all"));
        Ok(Self::parse(&cargo::ask(package.manifest_path.as_path(), &arguments)?))
    }

    /// Each line is like `2rand v0.9.1`, and belongs to the last one that is less deep.
    fn parse(tree: &str) -> Self {
        let (mut graph, mut path) = (Self::default(), Vec::<Crate>::new());
        let entries = tree.lines().filter_map(|line| {
            let (depth, rest) = line.split_at(line.find(|c: char| !c.is_ascii_digit())?);
            let (name, rest) = rest.split_once(" v")?;
            Some((depth.parse().ok()?, Crate { name: name.into(), version: rest.split(' ').next()?.into() }))
        });
        for (depth, found) in entries {
            path.truncate(depth);
            match path.last() {
                Some(user) => drop(graph.dependencies.entry(user.clone()).or_default().insert(found.clone())),
                None => graph.root = found.clone(),
            }
            path.push(found);
        }
        graph
    }

    pub(crate) fn dependencies_of(&self, user: &Crate) -> impl Iterator<Item = &Crate> + use<'_> {
        self.dependencies.get(user).into_iter().flatten()
    }

    /// `start` and what it depends on, the nearest first, through the crates that `enters` lets in.
    pub(crate) fn below<'a>(&'a self, start: &'a Crate, enters: impl Fn(&Crate) -> bool) -> Vec<&'a Crate> {
        let (mut found, mut seen, mut next) = (vec![start], BTreeSet::from([start]), 0);
        while let Some(&user) = found.get(next) {
            found.extend(self.dependencies_of(user).filter(|&used| enters(used) && seen.insert(used)));
            next += 1;
        }
        found
    }

    /// The nearest crate with this name.
    pub(crate) fn find(&self, name: &str) -> Option<&Crate> {
        self.below(&self.root, |_| true).into_iter().find(|found| found.name == name)
    }
}
