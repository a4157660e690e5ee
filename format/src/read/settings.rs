//! The attributes and options of `<Replay>`.

use std::collections::HashSet;

use super::builder::{Builder, Scope};
use super::fields::Fields;
use super::values::{Read, ValueError};
use super::{spec, time, values, world};
use crate::model::Settings;
use crate::xml::{Element, XmlError};

impl Builder<'_> {
    pub(super) fn settings(&mut self, root: &Element, file: u32) -> Settings {
        let scope = Scope::plain(file);
        let mut settings = self.read(root, spec("Replay"), &scope, attributes);
        settings.place = scope.place(root);
        let mut names = HashSet::new();
        for option in root.children.iter().filter(|child| child.is("Option")) {
            let read = |fields: &mut Fields| fields.get("name", values::name).zip(fields.string("value"));
            match self.read(option, spec("Option"), &scope, read) {
                Some((name, _)) if !names.insert(name.clone()) => {
                    self.report(
                        file,
                        XmlError::new(option.tag.clone(), format!("the option `{name}` is set twice")),
                    );
                }
                option => settings.options.extend(option),
            }
        }
        settings
    }
}

fn attributes(fields: &mut Fields) -> Settings {
    let default = Settings::default();
    fields.get("version", values::version);
    fields.fps = fields.get("fps", |text| values::whole(text, 1..=1_000_000)).unwrap_or(default.fps);
    Settings {
        seed: fields.get("seed", values::any_u64).unwrap_or(default.seed),
        fps: fields.fps,
        frames: fields.time("frames").unwrap_or(default.frames),
        window: fields.get("window", values::size),
        scale: fields.get("scale", values::scale).unwrap_or(default.scale),
        date: fields.get("date", world::date),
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
