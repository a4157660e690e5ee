//! All that the server gives to a page that has the token.

use std::fs;
use std::io::{self, Cursor};
use std::path::{Component, Path};

use percent_encoding::percent_decode_str;
use retake_format::dropped::Refusal;
use tiny_http::Header;
use walkdir::WalkDir;

use super::game::WebGame;
use super::mailbox::Mailbox;
use super::module;
use crate::base::paths;
use crate::base::text::{sanitize, show_path};

const SCRIPTS: [(&str, &str); 11] = [
    ("host.js", include_str!("page/host.js")),
    ("uploader.js", include_str!("page/uploader.js")),
    ("storage.js", include_str!("page/storage.js")),
    ("frame.js", include_str!("page/frame.js")),
    ("bridge.js", include_str!("page/bridge.js")),
    ("clock.js", include_str!("page/clock.js")),
    ("place.js", include_str!("page/place.js")),
    ("network.js", include_str!("page/network.js")),
    ("desktop.js", include_str!("page/desktop.js")),
    ("loads.js", include_str!("page/loads.js")),
    ("surroundings.js", include_str!("page/surroundings.js")),
];

type Response = tiny_http::Response<Cursor<Vec<u8>>>;

/// The address holds the token, so it must reach no site that the game talks to. No other site may frame it.
const GUARDS: [(&str, &str); 4] = [
    ("Cache-Control", "no-store"),
    ("Referrer-Policy", "no-referrer"),
    ("Content-Security-Policy", "frame-ancestors 'self'"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
];

fn respond(status: u16, header: (&str, &str), body: Vec<u8>) -> Response {
    let mut response = Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
    for (name, value) in GUARDS.into_iter().chain([header]) {
        response.add_header(Header::from_bytes(name, value).expect("all these headers are plain ASCII"));
    }
    response
}

/// `name` tells its type.
fn file(name: &str, body: impl Into<Vec<u8>>) -> Response {
    let kind = match Path::new(name).extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("js" | "mjs") => "text/javascript",
        Some("json") => "application/json",
        Some("wasm") => "application/wasm",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    respond(200, ("Content-Type", kind), body.into())
}

pub(super) fn not_found() -> Response {
    file("", []).with_status_code(404)
}

/// For a page that a newer one has replaced, or a game that is over.
fn gone() -> Response {
    file("", []).with_status_code(410)
}

pub(super) fn redirect(path: &str) -> Response {
    respond(303, ("Location", path), Vec::new())
}

/// `path` is what follows the token, and `posted` the body of a POST.
pub(super) fn answer(mailbox: &Mailbox, path: &str, posted: Option<&[u8]>) -> io::Result<Response> {
    let (path, game) = (percent_decode_str(path).decode_utf8_lossy(), mailbox.game());
    let number = |text: &str| text.parse::<u64>().unwrap_or(u64::MAX);
    let response = match (&Vec::from_iter(path.splitn(3, '/'))[..], posted) {
        ([""], None) => file("host.html", include_bytes!("page/host.html")),
        (["bridge.wasm"], None) => file("bridge.wasm", module::bridge()),
        (["arrive"], Some(_)) => json(&mailbox.arrive())?,
        (["next", page, played], Some(_)) => match mailbox.next(number(page), number(played)) {
            Ok(game) => json(&game.as_ref().map(|game| &game.plan))?,
            Err(()) => gone(),
        },
        ([name], None) => match SCRIPTS.iter().find(|(script, _)| script == name) {
            Some((_, text)) => file(name, text.as_bytes()),
            None => not_found(),
        },
        (["build", build, name], None) => {
            let site = game.as_ref().map(|game| &game.site).filter(|site| site.number == number(build));
            site.and_then(|site| site.file(name)).map_or_else(not_found, |bytes| file(name, bytes))
        }
        (["game", start, name], _) => match game.as_ref().filter(|game| game.plan.number == number(start)) {
            Some(game) => of_game(game, name, posted),
            None => gone(),
        },
        _ => not_found(),
    };
    Ok(response)
}

fn json(value: &impl serde::Serialize) -> io::Result<Response> {
    Ok(file("answer.json", serde_json::to_vec(value)?))
}

/// A game's frame has an address of its own, so the game's relative ones come here.
fn of_game(game: &WebGame, name: &str, posted: Option<&[u8]>) -> Response {
    match (name, posted) {
        ("", None) => file("frame.html", include_bytes!("page/frame.html")),
        ("greet", Some(version)) => file("request", game.greet(version)),
        ("list-assets", Some(_)) => file("assets", list_assets(&game.asset_root.join(&game.assets))),
        ("dropped-file", Some(path)) => file("dropped", dropped_file(game, &String::from_utf8_lossy(path))),
        ("records", Some(records)) if game.take_records(records) => file("", []),
        (_, Some(_)) => gone(),
        (_, None) => match asset(&game.asset_root, &game.assets, Path::new(name)) {
            Ok(bytes) => file(name, bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => not_found(),
            Err(error) => {
                game.print(format!("retake: {} is not served: {error}\n", sanitize(name)).as_bytes());
                not_found()
            }
        },
    }
}

/// A 1 and the content, or else a 0, the reason why not, and perhaps another 0 and a remedy.
fn dropped_file(game: &WebGame, path: &str) -> Vec<u8> {
    let failed = |reason: String| Refusal { reason: format!("cannot drop {path}: {reason}"), remedy: None };
    let checked = game
        .dropped
        .get(path)
        .cloned()
        .unwrap_or_else(|| Err(failed("the replay does not name it".to_owned())));
    match checked.and_then(|()| fs::read(path).map_err(|error| failed(error.to_string()))) {
        Ok(content) => [&[1], &content[..]].concat(),
        Err(Refusal { reason, remedy }) => {
            [reason].into_iter().chain(remedy).flat_map(|part| format!("\0{part}").into_bytes()).collect()
        }
    }
}

/// The file at `path` below `root`, if it truly lies in the folder `assets` there, wherever its links lead.
fn asset(root: &Path, assets: &Path, path: &Path) -> io::Result<Vec<u8>> {
    let folder = root.join(assets);
    let outside = || io::Error::other(format!("it lies outside {}", show_path(&folder)));
    let is_plain = path.components().all(|part| matches!(part, Component::Normal(_)));
    if !is_plain || !path.starts_with(assets) {
        return Err(outside());
    }
    let file = root.join(path).canonicalize()?;
    if file.starts_with(folder.canonicalize()?) { fs::read(file) } else { Err(outside()) }
}

/// The files in `folder`, each followed by a zero byte. A game on the web cannot list them by itself.
fn list_assets(folder: &Path) -> Vec<u8> {
    let mut listing = Vec::new();
    for file in WalkDir::new(folder).follow_links(true).into_iter().flatten() {
        if file.file_type().is_file() {
            listing.extend(paths::with_forward_slashes(&paths::relative(folder, file.path())).bytes());
            listing.push(0);
        }
    }
    listing
}
