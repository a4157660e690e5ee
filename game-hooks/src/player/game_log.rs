//! The game's log, as `CheckLog` reads it.

use std::sync::Arc;

use retake_format::model::{CheckLog, LogPattern};
use retake_protocol::{LogLine, Problem};

use crate::find::has_words_like;
use crate::maps::HashMap;
use crate::value::compare::Patterns;

/// How many lines a failure shows.
const RECENT: usize = 6;

#[derive(Clone, Default)]
pub(super) struct GameLog {
    /// Shared with the player's double.
    lines: Arc<Vec<LogLine>>,
    /// For each line that must not be there, how many are known not to be it.
    cleared: HashMap<String, usize>,
    /// The line after the one that the last check matched.
    unread: usize,
}

impl GameLog {
    pub(super) fn add(&mut self, line: LogLine) {
        Arc::make_mut(&mut self.lines).push(line);
    }

    /// `searched` is how far this check has got on earlier frames, so that a wait reads each line once.
    pub(super) fn check(
        &mut self,
        check: &CheckLog,
        searched: &mut usize,
        patterns: &mut Patterns,
    ) -> Result<(), Problem> {
        if !check.exists {
            let cleared = self.cleared.entry(describe(check)).or_default();
            for line in &self.lines[*cleared..] {
                if is_match(check, line, patterns)? {
                    return Err(Problem::LogForbidden { line: line.clone(), by_suite: false });
                }
                *cleared += 1;
            }
            return Ok(());
        }
        let from = std::mem::replace(searched, self.lines.len()).max(self.unread);
        self.unread = 1 + self.first_match(check, from, patterns)?.ok_or_else(|| missing(check))?;
        Ok(())
    }

    /// Adds what was logged instead.
    pub(super) fn explain(&self, check: &CheckLog, problem: &mut Problem, patterns: &mut Patterns) {
        if let Problem::LogMissing { recent, earlier, .. } = problem {
            *recent = self.lines[self.unread.max(self.lines.len().saturating_sub(RECENT))..].to_vec();
            *earlier = self
                .first_match(check, 0, patterns)
                .ok()
                .flatten()
                .map(|at| Box::new(self.lines[at].clone()));
        }
    }

    fn first_match(
        &self,
        check: &CheckLog,
        from: usize,
        patterns: &mut Patterns,
    ) -> Result<Option<usize>, Problem> {
        for (at, line) in self.lines.iter().enumerate().skip(from) {
            if is_match(check, line, patterns)? {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }
}

/// A line that must not be there counts in any spelling, or a slip in the check would let it pass.
pub(super) fn is_match(check: &CheckLog, line: &LogLine, patterns: &mut Patterns) -> Result<bool, Problem> {
    if check.level.is_some_and(|least| line.level < least) {
        return Ok(false);
    }
    match &check.pattern {
        LogPattern::Contains(text) => {
            Ok(line.message.contains(text) || !check.exists && has_words_like(&line.message, text))
        }
        LogPattern::Matches(pattern) => patterns.is_match(pattern, &line.message),
    }
}

pub(super) fn missing(check: &CheckLog) -> Problem {
    Problem::LogMissing { wanted: describe(check), recent: Vec::new(), earlier: None }
}

pub(super) fn describe(check: &CheckLog) -> String {
    let says = match &check.pattern {
        LogPattern::Contains(text) => format!("contains=\"{text}\""),
        LogPattern::Matches(pattern) => format!("matches=\"{pattern}\""),
    };
    check.level.map_or_else(|| says.clone(), |level| format!("{says} level=\"{}\"", level.name()))
}
