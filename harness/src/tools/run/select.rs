//! Which of the tests that were found are run.

use std::collections::BTreeSet;
use std::path::PathBuf;

use retake_format::model::Settings;

use super::RunError;
use crate::discover::Test;
use crate::tools::run::options::RunOptions;

/// The tests to run, and how many others there are.
#[derive(Debug)]
pub(crate) struct Selection {
    pub(crate) chosen: Vec<Test>,
    pub(crate) left_out: usize,
}

impl Selection {
    /// Chooses by name as libtest does, then by what the replays say. Only the latter needs them parsed.
    pub(crate) fn of(
        mut tests: Vec<Test>,
        filters: &[String],
        options: &RunOptions,
    ) -> Result<Self, RunError> {
        let found = tests.len();
        let is_named = |test: &Test| {
            let matches =
                |text: &String| if options.exact { test.name == *text } else { test.name.contains(text) };
            (filters.is_empty() || filters.iter().any(matches)) && !options.skip.iter().any(matches)
        };
        let is_named =
            |test: &Test| is_named(test) && options.case.as_ref().is_none_or(|case| test.is_in_case(case));
        if let Some(case) =
            options.case.as_ref().filter(|case| !tests.iter().any(|test| test.is_in_case(case)))
        {
            return Err(RunError::NoSuchCase(case.clone()));
        }
        let wanted =
            Vec::from_iter(options.categories.iter().map(|name| name.trim()).filter(|name| !name.is_empty()));
        if wanted.is_empty() && !options.ignored {
            tests.retain(is_named);
            return Ok(Self { left_out: found - tests.len(), chosen: tests });
        }

        let mut known = BTreeSet::new();
        let mut all_are_known = !options.exact;
        // All the cases of a file have the same categories.
        let mut last: Option<(PathBuf, Settings)> = None;
        tests.retain(|test| {
            if last.as_ref().is_none_or(|(path, _)| *path != test.path || test.choice.name().is_none()) {
                last = test.outline().ok().map(|loaded| (test.path.clone(), loaded.replay.settings));
            }
            // A broken file may be of any category, so it stays in, to fail.
            let Some((_, settings)) = &last else {
                all_are_known = false;
                return is_named(test) && !options.ignored;
            };
            let is_wanted =
                wanted.is_empty() || settings.categories.iter().any(|name| wanted.contains(&name.as_str()));
            known.extend(settings.categories.iter().cloned());
            is_named(test) && is_wanted && (!options.ignored || settings.ignore.is_some())
        });
        // A misspelt category would otherwise pass by running nothing.
        match wanted.into_iter().find(|name| all_are_known && !known.contains(*name)) {
            Some(name) => {
                Err(RunError::NoSuchCategory { wanted: name.to_owned(), known: Vec::from_iter(known) })
            }
            None => Ok(Self { left_out: found - tests.len(), chosen: tests }),
        }
    }

    pub(crate) fn retain(&mut self, is_wanted: impl FnMut(&Test) -> bool) {
        let before = self.chosen.len();
        self.chosen.retain(is_wanted);
        self.left_out += before - self.chosen.len();
    }
}
