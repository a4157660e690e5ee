//! The attributes and options of `<Replay>`.

use std::collections::HashSet;

use super::builder::{Builder, Scope};
use super::fields::Fields;
use super::values::{Read, ValueError};
use super::{spec, time, values, world};
use crate::cases::{self, TestCase};
use crate::model::Settings;
use crate::xml::{Element, XmlError};

impl Builder<'_> {
    /// What the `case` sets comes before what the file does.
    pub(super) fn settings(&mut self, root: &Element, scope: &Scope, case: &TestCase) -> Settings {
        // The root's attributes are the same in all cases, so that tests can be chosen by them.
        let read = |fields: &mut Fields| attributes(fields, case);
        let mut settings = self.read(root, spec("Replay"), &Scope::plain(scope.file), read);
        settings.place = scope.place(root);
        let mut names = HashSet::new();
        for option in root.children.iter().filter(|child| child.is("Option")) {
            let read = |fields: &mut Fields| fields.get("name", values::name).zip(fields.string("value"));
            match self.read(option, spec("Option"), scope, read) {
                Some((name, _)) if !names.insert(name.clone()) => {
                    self.report(
                        scope.file,
                        XmlError::new(option.tag.clone(), format!("the option `{name}` is set twice")),
                    );
                }
                option => settings.options.extend(option),
            }
        }
        cases::overlay(&mut settings.options, &case.options);
        settings
    }
}

pub(super) fn fps(text: &str) -> Read<u32> {
    values::whole(text, 1..=1_000_000)
}

fn attributes(fields: &mut Fields, case: &TestCase) -> Settings {
    let default = Settings::default();
    fields.get("version", values::version);
    fields.fps = case.fps.or(fields.get("fps", fps)).unwrap_or(default.fps);
    Settings {
        seed: case.seed.or(fields.get("seed", values::any_u64)).unwrap_or(default.seed),
        fps: fields.fps,
        frames: fields.time("frames").unwrap_or(default.frames),
        window: case.window.or(fields.get("window", values::size)),
        scale: case.scale.or(fields.get("scale", values::scale)).unwrap_or(default.scale),
        date: case.date.or(fields.get("date", world::date)),
        locale: case.locale.clone().or(fields.get("locale", world::locale)),
        rules: fields.get("rules", |text| values::whole(text, 0..=u32::MAX)),
        timeout: fields.get("timeout", time::wall_time),
        categories: fields.get("category", values::list).unwrap_or_default(),
        ignore: fields.get("ignore", reason),
        known_failure: fields.get("known-failure", reason),
        build: fields.string("build"),
        ..default
    }
}

/// Any value switches the attribute on, so one that reads as "off" would do the opposite of what it says.
fn reason(text: &str) -> Read<String> {
    const OFF: [&str; 10] = ["false", "no", "n", "0", "off", "none", "null", "nil", "never", "disabled"];
    let reason =
        values::name(text).and_then(|reason| match OFF.iter().any(|off| reason.eq_ignore_ascii_case(off)) {
            true => Err(ValueError::new("does not switch it off: the value is a reason")),
            false => Ok(reason),
        });
    reason.map_err(|error| error.help("give the reason, or remove the attribute"))
}
