//! `<Case>` and `<Cases>`, in a replay or in a suite.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::builder::{Builder, Scope, misplaced};
use super::fields::Fields;
use super::goldens::file_name;
use super::include::named_params;
use super::params::{self, Params};
use super::values::{self, brief, hint};
use super::{settings, spec, wildcards, world};
use crate::cases::{CaseChoice, TestCase};
use crate::limits;
use crate::source::Place;
use crate::xml::{Element, XmlError};

pub(super) fn is_case(element: &Element) -> bool {
    element.is("Case") || element.is("Cases")
}

impl Builder<'_> {
    /// The cases among the children of the document's root.
    pub(super) fn cases(&mut self, root: &Element) -> Vec<Arc<TestCase>> {
        let declared = root.is("Replay").then(|| Vec::from_iter(named_params(root).map(|(name, _)| name)));
        let (mut cases, mut names) = (Vec::new(), HashSet::new());
        let elements = Vec::from_iter(root.children.iter().filter(|child| is_case(child)));
        let mut written = elements.len();
        for element in elements {
            let place = Scope::plain(0).place(element);
            if written > limits::CASES {
                self.stop(Scope::plain(0).place(root), limits::too_many_cases());
            }
            if self.files.stopped {
                break;
            }
            let found = self.case_element(element, declared.as_deref());
            written += found.len().saturating_sub(1);
            for case in found {
                // Their goldens would share a folder where letter case does not count.
                if !names.insert(case.name.to_lowercase()) {
                    self.files.report_at(
                        place,
                        format!("two cases are named `{}`", brief(&case.name)),
                        None,
                        &[],
                    );
                }
                cases.push(Arc::new(case));
            }
        }
        if written > limits::CASES {
            self.stop(Scope::plain(0).place(root), limits::too_many_cases());
        }
        cases
    }

    /// `declared` are the parameters that it may give, where those are known.
    fn case_element(&mut self, element: &Element, declared: Option<&[&str]>) -> Vec<TestCase> {
        let (scope, is_single) = (Scope::plain(0), element.is("Case"));
        let (mut case, pattern) = self.read(element, spec(&element.name), &scope, |fields| {
            (attributes(fields), (fields.get("files", values::path), fields.get("param", params::name)))
        });
        let mut given = Vec::from_iter(pattern.1.iter().map(|name| (name.clone(), element)));
        for child in &element.children {
            let Some(kind) = ["Param", "Option"].into_iter().find(|kind| child.is(kind)) else {
                self.report(0, misplaced(child, ["Param", "Option"]));
                continue;
            };
            let Some((name, value)) = self.read(child, spec(kind), &scope, named_value) else { continue };
            let is_param = kind == "Param";
            let list = if is_param { &mut case.params } else { &mut case.options };
            if list.iter().any(|(other, _)| *other == name) || is_param && pattern.1.as_ref() == Some(&name) {
                self.report(
                    0,
                    XmlError::new(child.tag.clone(), format!("`{}` is given twice", brief(&name))),
                );
            }
            given.extend(is_param.then(|| (name.clone(), child)));
            list.push((name, value));
        }
        for (name, giver) in given {
            if let Some(declared) = declared.filter(|declared| !declared.contains(&&*name)) {
                let help = hint(&name, declared.iter().copied())
                    .unwrap_or_else(|| format!("declare it with <Param name=\"{name}\"/> inside <Replay>"));
                let message = format!("the replay has no parameter `{}`", brief(&name));
                self.report(0, XmlError::new(giver.tag.clone(), message).help(help));
            }
        }
        match pattern {
            _ if is_single => Vec::from_iter((!case.name.is_empty()).then_some(case)),
            (Some(files), Some(param)) => {
                self.case_for_each_file(scope.place(element), &files, &param, &case)
            }
            _ => Vec::new(),
        }
    }

    fn case_for_each_file(
        &mut self,
        place: Place,
        pattern: &str,
        param: &str,
        like: &TestCase,
    ) -> Vec<TestCase> {
        let from = self.files.path(0).to_owned();
        let found =
            match wildcards::expand(&from, pattern, limits::CASES + 1, &mut self.files.of_cases.folders) {
                Ok(found) => found,
                Err(error) => {
                    self.files.report_at(place, error.problem, error.help, &[]);
                    return Vec::new();
                }
            };
        let case_of = |(value, file): (String, PathBuf)| match file_name(&value.replace('/', "-")) {
            Ok(name) => {
                self.files.of_cases.by_case.insert(name.clone(), file);
                let params = [&like.params[..], &[(param.to_owned(), value)]].concat();
                Some(TestCase { name, params, ..like.clone() })
            }
            Err(error) => {
                let message =
                    format!("a case cannot be named for `{}`, which {}", brief(&value), error.problem);
                self.files.report_at(place, message, None, &[]);
                None
            }
        };
        found.into_iter().filter_map(case_of).collect()
    }

    /// The values of the document's parameters in this case. It reports those that have none.
    pub(super) fn case_scope(&mut self, root: &Element, choice: &CaseChoice, case: &TestCase) -> Scope {
        let given = Params(
            case.params.iter().map(|(name, value)| (name.clone(), Some(value.as_str().into()))).collect(),
        );
        let mut scope = Scope::plain(0);
        self.declare_params(root, &mut scope, &given);
        for (name, param) in named_params(root) {
            if !given.0.contains_key(name) && param.attribute("default").is_none() {
                let message = match choice.name() {
                    Some(case) => format!("the case `{case}` gives no value to the parameter `{name}`"),
                    None => format!("nothing gives a value to the parameter `{name}`"),
                };
                let help = format!(
                    "put <Param name=\"{name}\" value=\"…\"/> inside a <Case>, or give it a `default`"
                );
                self.report(0, XmlError::new(param.tag.clone(), message).help(help));
            }
        }
        scope
    }
}

fn attributes(fields: &mut Fields) -> TestCase {
    TestCase {
        name: fields.get("name", file_name).unwrap_or_default(),
        seed: fields.get("seed", values::any_u64),
        fps: fields.get("fps", settings::fps),
        window: fields.get("window", values::size),
        scale: fields.get("scale", values::scale),
        locale: fields.get("locale", world::locale),
        date: fields.get("date", world::date),
        ..TestCase::default()
    }
}

fn named_value(fields: &mut Fields) -> Option<(String, String)> {
    if fields.has("default") {
        fields.forbid("default", "belongs where the parameter is declared", Some("here, write `value`"));
    } else if fields.spec.name == "Param" && !fields.has("value") {
        fields.lacks("`value`", None);
    }
    fields.get("name", values::name).zip(fields.string("value"))
}
