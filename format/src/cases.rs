//! Cases: one replay as several tests, each with values of its own.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::model::Date;

/// A `<Case>`, or one file of a `<Cases>`.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the fields are the attributes and children of the format reference")]
pub struct TestCase {
    pub name: String,
    pub seed: Option<u64>,
    pub fps: Option<u32>,
    pub window: Option<[f32; 2]>,
    pub scale: Option<f32>,
    pub locale: Option<String>,
    pub date: Option<Date>,
    pub params: Vec<(String, String)>,
    pub options: Vec<(String, String)>,
}

/// What the `<Cases>` of a replay or a suite depend on.
#[derive(Clone, Debug, Default)]
pub struct CaseFiles {
    /// The folders in which a new file may make a new case. They need not exist.
    pub folders: Vec<PathBuf>,
    /// The file that each case was made for, by the case's name.
    pub by_case: HashMap<String, PathBuf>,
}

/// The case in which a replay is played. The default is that of a replay with none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CaseChoice {
    /// One of the replay's own.
    pub own: Option<Arc<TestCase>>,
    /// One of its suite's.
    pub of_suite: Option<Arc<TestCase>>,
}

impl CaseChoice {
    /// Each of a replay's `own` cases in each of its suite's. The error says that those are too many.
    pub fn all(own: &[Arc<TestCase>], of_suite: &[Arc<TestCase>]) -> Result<Vec<Self>, String> {
        if own.len().max(1).saturating_mul(of_suite.len().max(1)) > crate::limits::CASES {
            return Err(format!("with those of its suite, {}", crate::limits::too_many_cases()));
        }
        let or_none = |cases: &[Arc<TestCase>]| match cases {
            [] => vec![None],
            cases => cases.iter().cloned().map(Some).collect(),
        };
        let mut all = Vec::new();
        for own in or_none(own) {
            all.extend(or_none(of_suite).into_iter().map(|of_suite| Self { own: own.clone(), of_suite }));
        }
        Ok(all)
    }

    /// The replay's, and then the suite's.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.own.iter().chain(&self.of_suite).map(|case| case.name.as_str())
    }

    /// As it ends the name of a test. `None` if it is no case.
    pub fn name(&self) -> Option<String> {
        Some(Vec::from_iter(self.names()).join("::")).filter(|name| !name.is_empty())
    }

    /// Both as one. The replay's own has the last word.
    pub(crate) fn merged(&self) -> TestCase {
        let [own, mut both] =
            [&self.own, &self.of_suite].map(|case| case.as_deref().cloned().unwrap_or_default());
        overlay(&mut both.params, &own.params);
        overlay(&mut both.options, &own.options);
        TestCase {
            seed: own.seed.or(both.seed),
            fps: own.fps.or(both.fps),
            window: own.window.or(both.window),
            scale: own.scale.or(both.scale),
            locale: own.locale.or(both.locale),
            date: own.date.or(both.date),
            ..both
        }
    }
}

/// Adds named values, in place of those with the same names.
pub(crate) fn overlay(values: &mut Vec<(String, String)>, above: &[(String, String)]) {
    values.retain(|(name, _)| above.iter().all(|(other, _)| other != name));
    values.extend_from_slice(above);
}
