//! Taking the events of another file.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::builder::Strip;
use super::builder::{Builder, Scope};
use super::params::{self, Params};
use super::values::{self, hint};
use super::{Root, root_kind, spec};
use crate::cases::TestCase;
use crate::limits;
use crate::model::{Action, Event, Start, StripId};
use crate::vocabulary::REPLAY_HEAD;
use crate::xml::{Element, XmlError};

impl Builder<'_> {
    /// The strip that `element` includes from `written`, which is `None` where it cannot be known.
    pub(super) fn include(
        &mut self,
        element: &Element,
        written: Option<&str>,
        scope: &Scope,
    ) -> Option<StripId> {
        let given = self.given_params(element, scope);
        let file = self.find(element, written?, scope)?;
        let key = (file, given);
        if let Some(built) = self.included.get(&key) {
            return *built;
        }
        let place = scope.place(element);
        if self.event_counts.least_events(self.files, file, 0) > limits::EVENTS {
            self.stop(place, limits::too_many_events());
            return None;
        }
        let root = self.files.tree(file).and_then(|root| Ok((root_kind(&root)?, root)));
        if let Ok((kind, root)) = &root {
            self.match_params(element, scope, &key.1, (*kind != Root::Suite).then_some(root));
        }
        self.chain.push(place);
        let strip = match root {
            Ok((Root::Strip, root)) => {
                let events = self.strip_file(&root, file, &key.1);
                Some(self.add_strip(events))
            }
            Ok((Root::Replay, root)) => Some(self.included_replay(&root, file, &key.1)),
            Ok((Root::Suite, root)) => {
                self.report(file, XmlError::new(root.head(), "a suite cannot be included"));
                None
            }
            Err(error) => {
                self.report(file, error);
                None
            }
        };
        self.chain.pop();
        if let Some(strip) = strip.filter(|_| !key.1.0.is_empty()) {
            let given =
                key.1.0.iter().map(|(name, value)| (name.clone(), value.as_deref().unwrap_or("").into()));
            self.replay.arguments.insert(strip, given.collect());
        }
        self.included.insert(key, strip);
        strip
    }

    fn find(&mut self, element: &Element, written: &str, scope: &Scope) -> Option<u32> {
        let attribute = element.attribute("include")?;
        self.computed_includes += u32::from(attribute.value.contains("${"));
        if self.computed_includes > limits::COMPUTED_INCLUDES {
            let limit =
                format!("more than {} includes take their path from a parameter", limits::COMPUTED_INCLUDES);
            self.stop(scope.place(element), limit);
            return None;
        }
        let found = self.files.include(scope.file, written).and_then(|file| {
            let open = || self.chain.iter().map(|place| place.file).chain([scope.file]);
            if !open().any(|open| open == file) {
                return Ok(file);
            }
            let circle = open().skip_while(|open| *open != file).chain([file]);
            let names: Vec<String> = circle.map(|file| self.files.path(file).display().to_string()).collect();
            Err(XmlError::of_file(format!("the includes form a cycle: {}", names.join(" -> "))))
        });
        found
            .map_err(|error| self.report(scope.file, XmlError { at: Some(attribute.at.clone()), ..error }))
            .ok()
    }

    /// The values that an including element gives.
    fn given_params(&mut self, element: &Element, scope: &Scope) -> Params {
        let mut given = BTreeMap::new();
        element.for_each_child(|child| {
            if !child.is("Param") {
                let error =
                    XmlError::new(child.head(), "an <EventStrip> with `include` holds only <Param> elements");
                self.report(scope.file, error.help("put further events below it".to_owned()));
                return;
            }
            let (name, value) = self.read(child, spec("Param"), scope, |fields| {
                if fields.has("default") {
                    fields.forbid("default", "belongs in the included file", Some("here, write `value`"));
                } else if !fields.has("value") {
                    fields.lacks("`value`", None);
                }
                (fields.get("name", params::name), fields.string("value"))
            });
            self.insert_param(&mut given, name, value.map(Rc::from), child, scope.file);
        });
        Params(given)
    }

    fn insert_param(
        &mut self,
        params: &mut BTreeMap<String, Option<Rc<str>>>,
        name: Option<String>,
        value: Option<Rc<str>>,
        element: &Element,
        file: u32,
    ) {
        if let Some(name) = name
            && params.insert(name.clone(), value).is_some()
        {
            self.report(
                file,
                XmlError::new(element.tag.clone(), format!("the parameter `{name}` is here twice")),
            );
        }
    }

    /// Reports the parameters that only one of the two sides knows.
    fn match_params(
        &mut self,
        element: &Element,
        scope: &Scope,
        given: &Params,
        strip: Option<&Rc<Element>>,
    ) {
        let declared: BTreeMap<&str, &Element> = strip.iter().flat_map(|root| named_params(root)).collect();
        let mut misspelt = false;
        for (name, param) in named_params(element) {
            if !self.files.stopped && given.0.contains_key(name) && !declared.contains_key(name) {
                let help = hint(name, declared.keys().copied()).unwrap_or_else(|| "it takes none".to_owned());
                let message = format!("the included file has no parameter `{}`", values::brief(name));
                self.report(scope.file, XmlError::new(param.tag.clone(), message).help(help));
                misspelt = true;
            }
        }
        for (name, param) in declared {
            if !misspelt && !given.0.contains_key(name) && param.attribute("default").is_none() {
                let message = format!("the included file needs the parameter `{name}`");
                let help = format!("put <Param name=\"{name}\" value=\"…\"/> inside this element");
                self.report(scope.file, XmlError::new(element.tag.clone(), message).help(help));
            }
        }
    }

    /// The events of a file whose root is `<EventStrip>`.
    pub(super) fn strip_file(&mut self, root: &Element, file: u32, given: &Params) -> Strip {
        let mut scope = Scope::plain(file);
        self.read(root, spec("EventStrip"), &scope, |fields| {
            fields.get("version", values::version);
            for name in ["frame", "delay", "repeat", "include"] {
                let help = "put it on the element that includes this file, or on an <EventStrip> inside";
                fields.forbid(name, "does not belong on a file's root", Some(help));
            }
        });
        self.declare_params(root, &mut scope, given);
        self.events(root, &scope, &["Param"])
    }

    /// Gives the scope each parameter that the file declares.
    pub(super) fn declare_params(&mut self, root: &Element, scope: &mut Scope, given: &Params) {
        for child in root.children.iter().filter(|child| child.is("Param")) {
            // A default may use the parameters above it.
            let (name, default) = self.read(child, spec("Param"), scope, |fields| {
                let reason = "belongs where this file is included, or in a <Case>";
                fields.forbid("value", reason, Some("here, write `default`"));
                (fields.get("name", params::name), fields.string("default"))
            });
            let value = name.as_ref().and_then(|name| given.0.get(name).cloned());
            self.insert_param(
                &mut scope.params.0,
                name,
                value.unwrap_or(default.map(Rc::from)),
                child,
                scope.file,
            );
        }
    }

    /// The events of a replay, made to last for its `frames`. Its checksums and baselines are left out, since
    /// they are those of a run that ends where it ends.
    fn included_replay(&mut self, root: &Element, file: u32, given: &Params) -> StripId {
        let mut scope = Scope { drops_checksums: true, ..Scope::plain(file) };
        self.declare_params(root, &mut scope, given);
        let settings = self.settings(root, &scope, &TestCase::default());
        let events = self.events(root, &scope, REPLAY_HEAD);
        let strip = self.add_strip(events);
        if settings.frames == 0 {
            return strip;
        }
        let at_start =
            |action, children| Event { place: settings.place, start: Start::At(0), action, children };
        let both = [
            at_start(Action::Strip { repeat: 1, include: None }, Some(strip)),
            at_start(Action::Wait { duration: settings.frames }, None),
        ];
        let mut outer = Strip::default();
        for event in both {
            outer.extent.add(&event, self.extent_inside(&event), false);
            self.add_event(&mut outer, event);
        }
        self.add_strip(outer)
    }
}

pub(super) fn named_params(parent: &Element) -> impl Iterator<Item = (&str, &Element)> {
    let params = parent.children.iter().filter(|child| child.is("Param"));
    params.filter_map(|param| Some((param.attribute("name")?.value.trim(), param)))
}
