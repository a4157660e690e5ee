//! The game's log, as `CheckLog` reads it.

use retake_format::model::{CheckLog, LogPattern};
use retake_format::protocol::{LogLine, Problem};

use crate::value::compare::Patterns;

/// How many lines a failure shows.
const RECENT: usize = 6;

#[derive(Default)]
pub(super) struct GameLog {
    lines: Vec<LogLine>,
    /// The line after the one that the last check matched.
    unread: usize,
}

impl GameLog {
    pub(super) fn add(&mut self, line: LogLine) {
        self.lines.push(line);
    }

    /// `searched` is how far this check has got on earlier frames, so that a wait reads each line once.
    pub(super) fn check(
        &mut self,
        check: &CheckLog,
        searched: &mut usize,
        patterns: &mut Patterns,
    ) -> Result<(), Problem> {
        if !check.exists {
            return match self.first_match(check, 0, patterns)? {
                Some(at) => Err(Problem::LogForbidden { line: self.lines[at].clone(), by_suite: false }),
                None => Ok(()),
            };
        }
        let from = std::mem::replace(searched, self.lines.len()).max(self.unread);
        let missing = || Problem::LogMissing { wanted: describe(check), recent: Vec::new(), earlier: None };
        self.unread = 1 + self.first_match(check, from, patterns)?.ok_or_else(missing)?;
        Ok(())
    }

    /// Adds what was logged instead.
    pub(super) fn explain(&self, check: &CheckLog, problem: &mut Problem, patterns: &mut Patterns) {
        if let Problem::LogMissing { recent, earlier, .. } = problem {
            *recent = self.lines[self.unread.max(self.lines.len().saturating_sub(RECENT))..].to_vec();
            *earlier = self.first_match(check, 0, patterns).ok().flatten().map(|at| self.lines[at].clone());
        }
    }

    fn first_match(
        &self,
        check: &CheckLog,
        from: usize,
        patterns: &mut Patterns,
    ) -> Result<Option<usize>, Problem> {
        for (at, line) in self.lines.iter().enumerate().skip(from) {
            let says_it = match &check.pattern {
                LogPattern::Contains(text) => line.message.contains(text),
                LogPattern::Matches(pattern) => patterns.is_match(pattern, &line.message)?,
            };
            if says_it && check.level.is_none_or(|least| line.level >= least) {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }
}

pub(super) fn describe(check: &CheckLog) -> String {
    let says = match &check.pattern {
        LogPattern::Contains(text) => format!("contains=\"{text}\""),
        LogPattern::Matches(pattern) => format!("matches=\"{pattern}\""),
    };
    check.level.map_or_else(|| says.clone(), |level| format!("{says} level=\"{}\"", level.name()))
}
