//! All that the server gives to a page that has the token.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path};

use percent_encoding::percent_decode_str;
use walkdir::WalkDir;

use super::http::Response;
use super::module;
use super::server::Desk;
use super::visit::Visit;
use crate::paths;
use crate::text::{sanitize, show_path};

const SCRIPTS: [(&str, &str); 7] = [
    ("lobby.js", include_str!("page/lobby.js")),
    ("courier.js", include_str!("page/courier.js")),
    ("storage.js", include_str!("page/storage.js")),
    ("frame.js", include_str!("page/frame.js")),
    ("door.js", include_str!("page/door.js")),
    ("loads.js", include_str!("page/loads.js")),
    ("surroundings.js", include_str!("page/surroundings.js")),
];

/// `path` is what follows the token, and `posted` the body of a POST.
pub(super) fn answer(
    desk: &Desk,
    path: &str,
    posted: Option<&[u8]>,
    stream: &mut impl Write,
) -> io::Result<()> {
    let (path, visit) = (percent_decode_str(path).decode_utf8_lossy(), desk.visit());
    let number = |text: &str| text.parse::<u64>().unwrap_or(u64::MAX);
    let response = match (&Vec::from_iter(path.splitn(3, '/'))[..], posted) {
        ([""], None) => Response::file("lobby.html", include_bytes!("page/lobby.html")),
        (["door.wasm"], None) => Response::file("door.wasm", module::door()),
        (["arrive"], Some(_)) => json(&desk.arrive())?,
        (["next", page, played], Some(_)) => match desk.next(number(page), number(played)) {
            Ok(visit) => json(&visit.as_ref().map(|visit| &visit.plan))?,
            Err(()) => Response::gone(),
        },
        ([name], None) => match SCRIPTS.iter().find(|(script, _)| script == name) {
            Some((_, text)) => Response::file(name, text.as_bytes()),
            None => Response::not_found(),
        },
        (["build", build, name], None) => {
            let site = visit.as_ref().map(|visit| &visit.site).filter(|site| site.number == number(build));
            site.and_then(|site| site.file(name))
                .map_or_else(Response::not_found, |it| Response::file(name, it))
        }
        (["game", game, name], _) => match visit.as_ref().filter(|visit| visit.plan.number == number(game)) {
            Some(visit) => of_game(visit, name, posted),
            None => Response::gone(),
        },
        _ => Response::not_found(),
    };
    response.write(stream)
}

fn json(value: &impl serde::Serialize) -> io::Result<Response<'static>> {
    Ok(Response::file("answer.json", serde_json::to_vec(value)?))
}

/// A game's frame has an address of its own, so the game's relative ones come here.
fn of_game(visit: &Visit, name: &str, posted: Option<&[u8]>) -> Response<'static> {
    match (name, posted) {
        ("", None) => Response::file("frame.html", include_bytes!("page/frame.html")),
        ("greet", Some(version)) => Response::file("request", visit.greet(version)),
        ("list-assets", Some(_)) => {
            Response::file("assets", list_assets(&visit.asset_root.join(&visit.assets)))
        }
        ("news", Some(records)) if visit.take_news(records) => Response::file("", &[]),
        (_, Some(_)) => Response::gone(),
        (_, None) => match asset(&visit.asset_root, &visit.assets, Path::new(name)) {
            Ok(bytes) => Response::file(name, bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Response::not_found(),
            Err(error) => {
                visit.print(format!("retake: {} is not served: {error}\n", sanitize(name)).as_bytes());
                Response::not_found()
            }
        },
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
