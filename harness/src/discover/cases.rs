//! Making a test of each case of a replay.

use retake_format::cases::CaseChoice;
use retake_format::source::Invalid;
use retake_format::suggest::nearest;

use super::{Test, invalid_at, printable, whole_file};
use crate::base::text::{alternatives, show_path};

/// How many cases a message lists.
const LISTED: usize = 20;

/// A name that does not choose one case.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct NoSuchCase(String);

impl Test {
    /// One for each of its cases, or else itself. The names of its parameters are added to `params`.
    pub(super) fn in_cases_noting(self, params: &mut impl Extend<String>) -> Vec<Self> {
        if self.invalid.is_some() {
            return vec![self];
        }
        let choices = retake_format::head(&self.path).and_then(|head| {
            params.extend(head.params);
            CaseChoice::all(&head.cases, &self.suite.settings.cases)
                .map_err(|limit| invalid_at(whole_file(&self.path), limit, None))
        });
        let in_case = |choice: CaseChoice| {
            let name = choice.names().fold(self.name.clone(), |name, case| name + "::" + &printable(case));
            Self { name, choice, ..self.clone() }
        };
        match choices {
            Ok(choices) => choices.into_iter().map(in_case).collect(),
            Err(invalid) => vec![Self { invalid: Some(Box::new(invalid)), ..self }],
        }
    }

    pub(super) fn in_cases(self) -> Vec<Self> {
        self.in_cases_noting(&mut Vec::new())
    }

    /// Whether `wanted` is the whole name of its case, or that of the replay's or the suite's.
    pub(crate) fn is_in_case(&self, wanted: &str) -> bool {
        self.choice.name().is_some_and(|name| name == wanted)
            || self.choice.names().any(|name| name == wanted)
    }

    /// The one case that `wanted` names. With no name, a suite's cases are left aside.
    pub(crate) fn in_case(self, wanted: Option<&str>) -> Result<Result<Self, Invalid>, NoSuchCase> {
        let all = self.clone().in_cases();
        if let Some(invalid) = all.iter().find_map(|test| test.invalid.clone()) {
            return Ok(Err(*invalid));
        } else if wanted.is_none() && all.iter().all(|test| test.choice.own.is_none()) {
            return Ok(Ok(self));
        }
        let names = Vec::from_iter(all.iter().filter_map(|test| test.choice.name()));
        let mut fitting = Vec::from_iter(
            all.into_iter().filter(|test| wanted.is_none_or(|wanted| test.is_in_case(wanted))),
        );
        if fitting.len() == 1 {
            return Ok(Ok(fitting.remove(0)));
        }
        let (file, listed) = (show_path(&self.path), &names[..names.len().min(LISTED)]);
        let choices =
            format!("its cases are {}{}", listed.join(", "), if names.len() > LISTED { ", …" } else { "" });
        Err(NoSuchCase(match wanted {
            _ if names.is_empty() => format!("{file} has no cases, so --case has no meaning"),
            Some(wanted) if fitting.is_empty() => {
                match nearest(wanted, names.iter().map(String::as_str), 3) {
                    near if near.is_empty() => format!("{file} has no case `{wanted}`; {choices}"),
                    near => format!("{file} has no case `{wanted}`; did you mean {}?", alternatives(&near)),
                }
            }
            _ => format!("choose one case of {file} with --case; {choices}"),
        }))
    }
}
