//! Suite files.

use super::builder::{Builder, misplaced};
use super::cases::is_case;
use super::fields::Fields;
use super::files::Files;
use super::values::{self, Read, ValueError};
use super::{spec, time, world};
use crate::suite::Screen;
use crate::suite::{Platform, Skip, Suite, Surroundings};
use crate::vocabulary::Content;
use crate::xml::{Element, XmlError};

pub(super) fn suite(files: &mut Files, root: &Element) -> Suite {
    // Nothing in a suite is counted in frames.
    const FPS: u32 = 1;
    let mut fields = Fields::new(root, spec("Suite"), None, FPS);
    let mut suite = attributes(&mut fields, files);
    let mut errors = fields.finish();
    let Content::Only(parts) = spec("Suite").content else { unreachable!("a suite lists its children") };
    root.for_each_child(|child| match parts.iter().find(|name| child.is(name)) {
        Some(_) if is_case(child) => {}
        Some(name) => {
            let mut fields = Fields::new(child, spec(name), None, FPS);
            part(&mut fields, files, &mut suite);
            errors.extend(fields.finish());
        }
        None => errors.push(misplaced(child, parts.iter().copied())),
    });
    if errors.is_empty() && suite.replays.is_empty() {
        let help = "add <Replays path=\"../replays\"/>".to_owned();
        errors.push(XmlError::new(root.head(), "the suite names no replays").help(help));
    }
    for error in errors {
        files.report(0, error, &[]);
    }
    suite.cases = Builder::new(files).cases(root);
    suite
}

fn attributes(fields: &mut Fields, files: &Files) -> Suite {
    let file_name = || files.path(0).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut switch = |name, off, on, what| {
        fields.get(name, |text| values::choice(text, &[(off, false), (on, true)], what)).unwrap_or(false)
    };
    let threads = switch("tasks", "frames", "threads", "a way to run tasks");
    let real_pace = switch("pace", "fast", "real", "a pace");
    let render_world = switch("render-world", "auto", "always", "a time to run the render world");
    let real_network = switch("network", "loopback", "real", "a kind of network");
    let engine_order = switch("system-order", "added", "engine", "an order of systems");
    let usual = Surroundings::default();
    fields.get("version", values::version);
    Suite {
        name: fields.get("name", values::name).unwrap_or_else(file_name),
        timeout: fields.get("timeout", time::wall_time),
        game: fields.get("game", values::path).map(|path| match files.beside(0, &path) {
            // A bare name would be looked for in PATH.
            bare if bare.components().count() == 1 => std::path::Path::new(".").join(bare),
            path => path,
        }),
        fail_on_log: fields.get("fail-on-log", values::level),
        gpu: fields.get("gpu", values::flag).unwrap_or(false),
        display: fields.get("display", values::flag).unwrap_or(false),
        render_world,
        threads,
        real_pace,
        real_network,
        engine_order,
        surroundings: Surroundings {
            locale: fields.get("locale", world::locale).unwrap_or(usual.locale),
            time_zone: fields.get("time-zone", world::time_zone).unwrap_or(usual.time_zone),
        },
        serial: fields.get("serial", values::flag).unwrap_or(false),
        screen: Screen {
            window: fields.get("window", values::size),
            scale: fields.get("scale", values::scale),
            touch: fields.get("touch", values::flag).unwrap_or(false),
        },
        ..Suite::default()
    }
}

fn platforms(text: &str) -> Read<Vec<Platform>> {
    let choices = Platform::ALL.map(|platform| (platform.name(), platform));
    values::list(text)?.iter().map(|name| values::choice(name, &choices, "a list of platforms")).collect()
}

fn part(fields: &mut Fields, files: &Files, suite: &mut Suite) {
    let path = |fields: &mut Fields| {
        let path = files.beside(0, &fields.get("path", values::path)?);
        Some((path, files.sources[0].span(fields.element.attribute("path")?.at.clone())))
    };
    match fields.spec.name {
        "Replays" => suite.replays.extend(path(fields)),
        "UserData" => suite.user_data.extend(path(fields)),
        "Arg" => suite.args.extend(fields.string("value")),
        "AllowLog" => suite.allowed_logs.extend(fields.get("matches", values::pattern)),
        "Skip" => {
            let (on, path, reason) =
                (fields.get("on", platforms), path(fields), fields.get("reason", values::name));
            suite.skips.extend(on.zip(reason).map(|(on, reason)| Skip { on, path, reason }));
        }
        _ => {
            let name = fields.get("name", |text| match values::name(text)? {
                name if name.contains('=') => {
                    Err(ValueError::new("may not hold =").help("the value goes in `value`"))
                }
                name if suite.env.iter().any(|(earlier, _)| *earlier == name) => {
                    Err(ValueError::new("is set twice"))
                }
                name => Ok(name),
            });
            suite.env.extend(name.zip(fields.string("value")));
        }
    }
}
