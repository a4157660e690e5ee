//! The `CheckLog`s below a `CheckExit`, for a game that may end its process just after it has logged a line.

use std::collections::VecDeque;

use retake_format::model::CheckLog;
use retake_protocol::{Failure, LogLine, Problem, Site};

use super::game_log::{is_match, missing};
use crate::value::compare::Patterns;

#[derive(Clone, Default)]
pub(crate) struct LastWords {
    /// The frame on which the checks are made.
    frame: u64,
    /// In the order in which their lines must come.
    awaited: VecDeque<(Site, CheckLog)>,
    forbidden: Vec<(Site, CheckLog)>,
    broken: Vec<Failure>,
    patterns: Patterns,
}

impl LastWords {
    /// Takes a check that the lines so far have not decided.
    pub(super) fn add(&mut self, site: Site, check: &CheckLog, frame: u64) {
        self.frame = frame;
        match check.exists {
            true => self.awaited.push_back((site, check.clone())),
            false => self.forbidden.push((site, check.clone())),
        }
    }

    pub(crate) fn awaits_a_line(&self) -> bool {
        !self.awaited.is_empty()
    }

    /// Says whether that changes the [failures](Self::failures).
    pub(crate) fn hear(&mut self, line: &LogLine) -> bool {
        let Self { frame, awaited, forbidden, broken, patterns } = self;
        let mut fits = |(_, check): &mut (Site, CheckLog)| is_match(check, line, patterns) == Ok(true);
        let (was_awaited, broken_before) = (awaited.pop_front_if(&mut fits).is_some(), broken.len());
        for (site, check) in forbidden.extract_if(.., fits) {
            let problem = Problem::LogForbidden { line: line.clone(), by_suite: false };
            broken.push(Failure { message: check.message, ..Failure::new(site, *frame, problem) });
        }
        was_awaited || broken.len() > broken_before
    }

    /// Those that fail if no further line comes.
    pub(crate) fn failures(&self) -> Vec<Failure> {
        let unmet = |(site, check): &(Site, CheckLog)| Failure {
            message: check.message.clone(),
            ..Failure::new(site.clone(), self.frame, missing(check))
        };
        self.broken.iter().cloned().chain(self.awaited.iter().map(unmet)).collect()
    }
}
