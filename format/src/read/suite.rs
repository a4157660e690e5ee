//! Suite files.

use std::path::{Path, PathBuf};

use super::builder::{Builder, misplaced};
use super::cases::is_case;
use super::fields::Fields;
use super::files::Files;
use super::values::{self, Read, ValueError};
use super::{peers, spec, time, world};
use crate::limits;
use crate::suite::Screen;
use crate::suite::{Peer, Platform, Skip, Suite, Surroundings};
use crate::vocabulary::Content;
use crate::xml::{Element, XmlError};

/// Nothing in a suite is counted in frames.
const FPS: u32 = 1;

pub(super) fn suite(files: &mut Files, root: &Element) -> Suite {
    let mut fields = Fields::new(root, spec("Suite"), None, FPS);
    let mut suite = attributes(&mut fields, files);
    let mut errors = fields.finish();
    errors.extend(parts(root, "Suite", files, &mut suite));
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

/// Reads the children of the element `name` into `suite`, and gives their mistakes.
fn parts(parent: &Element, name: &str, files: &Files, suite: &mut Suite) -> Vec<XmlError> {
    let Content::Only(parts) = spec(name).content else { unreachable!("<{name}> lists its children") };
    let mut errors = Vec::new();
    parent.for_each_child(|child| match parts.iter().find(|name| child.is(name)) {
        Some(_) if is_case(child) => {}
        Some(name) => {
            let mut fields = Fields::new(child, spec(name), None, FPS);
            part(&mut fields, files, suite);
            errors.extend(fields.finish());
        }
        None => errors.push(misplaced(child, parts.iter().copied())),
    });
    errors
}

fn executable(fields: &mut Fields, files: &Files) -> Option<PathBuf> {
    fields.get("game", values::path).map(|path| match files.beside(0, &path) {
        // A bare name would be looked for in PATH.
        bare if bare.components().count() == 1 => Path::new(".").join(bare),
        path => path,
    })
}

fn peer(fields: &mut Fields, files: &Files, others: &[Peer]) -> Peer {
    if others.len() == limits::PEERS {
        fields.report(XmlError::new(fields.element.head(), limits::too_many_peers()));
    }
    let name = fields.get("name", |text| match peers::peer_name(text)? {
        // Their baselines would be one file on some systems.
        name if others
            .iter()
            .take(limits::PEERS)
            .any(|other| other.name.to_lowercase() == name.to_lowercase()) =>
        {
            Err(ValueError::new("is the name of another peer"))
        }
        name => Ok(name),
    });
    if fields.has("game") {
        fields.forbid("bin", "cannot be combined with `game`", None);
    }
    let mut own = Suite::default();
    for error in parts(fields.element, "Peer", files, &mut own) {
        fields.report(error);
    }
    let Suite { args, env, user_data, .. } = own;
    let (game, bin) = (executable(fields, files), fields.get("bin", values::name));
    Peer { name: name.unwrap_or_default(), game, bin, args, env, user_data }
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
        game: executable(fields, files),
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
        "Peer" => suite.peers.push(peer(fields, files, &suite.peers)),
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
