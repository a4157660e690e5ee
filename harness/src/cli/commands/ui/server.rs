//! The page's server. It answers only its own page: on loopback, by its own name, and below its token.

use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::thread;

use maud::{DOCTYPE, PreEscaped, html};
use percent_encoding::percent_decode_str;
use serde_json::json;
use tiny_http::{Header, Method, Request, Response};

use super::{Ui, topics};
use crate::base::loopback::{self, is_same_secret, secret};
use crate::report;
use crate::tools::Error;

/// A text and its JSON escapes, with room to spare.
const MOST_ORDER_BYTES: usize = 32 << 20;
const STYLE: &str = include_str!("page/style.css");
const MODULES: [(&str, &str); 9] = [
    ("checks.js", include_str!("page/checks.js")),
    ("completion.js", include_str!("page/completion.js")),
    ("editor.js", include_str!("page/editor.js")),
    ("game.js", include_str!("page/game.js")),
    ("link.js", include_str!("page/link.js")),
    ("list.js", include_str!("page/list.js")),
    ("main.js", include_str!("page/main.js")),
    ("tool.js", include_str!("page/tool.js")),
    ("workbench.js", include_str!("page/workbench.js")),
];
const SCRIPT: &str = "text/javascript; charset=utf-8";
const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";

type Answer = Response<Cursor<Vec<u8>>>;

pub(super) struct Server {
    http: tiny_http::Server,
    gate: Arc<Gate>,
}

struct Gate {
    port: u16,
    token: String,
    /// Marks the page's one script that is no file.
    nonce: String,
}

impl Server {
    pub(super) fn open(port: u16) -> io::Result<Self> {
        let (http, address) = loopback::listen(port)?;
        Ok(Self { http, gate: Arc::new(Gate { port: address.port(), token: secret()?, nonce: secret()? }) })
    }

    pub(super) fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.gate.port, self.gate.token)
    }

    pub(super) fn serve(&self, ui: &Arc<Ui>) {
        for mut request in self.http.incoming_requests() {
            let (gate, ui) = (Arc::clone(&self.gate), Arc::clone(ui));
            // Each on a thread of its own, since the page's question for changes stays open.
            _ = thread::Builder::new().spawn(move || {
                let answer = gate.answer(&mut request, &ui);
                request.respond(gate.guarded(answer))
            });
        }
    }
}

impl Gate {
    fn answer(&self, request: &mut Request, ui: &Ui) -> Answer {
        let header = |name: &'static str| {
            request
                .headers()
                .iter()
                .find(|header| header.field.equiv(name))
                .map(|header| header.value.as_str())
        };
        // Another site can have its own name lead here, and then counts as this server's origin.
        let is_own = |host: &&str| {
            ["127.0.0.1", "localhost"].iter().any(|name| *host == format!("{name}:{}", self.port))
        };
        let Some(host) = header("Host").filter(is_own) else { return refusal(403, "this is not that host") };
        let is_foreign = header("Origin").is_some_and(|origin| origin != format!("http://{host}"))
            || header("Sec-Fetch-Site").is_some_and(|site| !["same-origin", "none"].contains(&site))
                && header("Sec-Fetch-Dest") != Some("document");
        if is_foreign {
            return refusal(403, "other sites may not use this page");
        }
        let address = request.url().to_owned();
        let (token, path) = address.trim_start_matches('/').split_once('/').unwrap_or_default();
        if !is_same_secret(token, &self.token) {
            return refusal(403, "open the whole address that `retake ui` has printed");
        }
        match request.method() {
            Method::Get => self.file(path, ui).unwrap_or_else(|| refusal(404, "there is no such file")),
            Method::Post if path == "order" => obey(request, ui),
            _ => refusal(405, "that cannot be done here"),
        }
    }

    fn file(&self, path: &str, ui: &Ui) -> Option<Answer> {
        let module = |modules: &[(&str, &str)], name: &str| {
            Some(answer(SCRIPT, modules.iter().find(|(known, _)| *known == name)?.1))
        };
        match path.split_once('/') {
            None if path.is_empty() => Some(answer("text/html; charset=utf-8", self.page())),
            None => (path == "style.css")
                .then(|| answer("text/css; charset=utf-8", [report::STYLE, STYLE].concat())),
            Some(("report", name)) => module(&report::MODULES, name),
            Some(("ui", name)) => module(&MODULES, name),
            Some(("changes", since)) => Some(answer(JSON, ui.board.changes(since.parse().ok()?))),
            Some(("files", rest)) => {
                let (folder, name) = rest.split_once('/')?;
                let name = percent_decode_str(name).decode_utf8().ok()?;
                // Whatever else there is may be the game's, and is shown as text.
                let kind = if name.ends_with(".png") {
                    "image/png"
                } else if name == "film.js" {
                    SCRIPT
                } else {
                    TEXT
                };
                Some(answer(kind, ui.board.file(folder, &name)?))
            }
            Some(_) => None,
        }
    }

    fn page(&self) -> String {
        let imports = json!({ "imports": { "#report/": "./report/", "#ui/": "./ui/" } });
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { "Retake" }
                link rel="stylesheet" href="style.css";
                script #run type="application/json" { (PreEscaped(r#"{"files":"files/"}"#)) }
                script type="importmap" nonce=(self.nonce) { (PreEscaped(imports.to_string())) }
                script type="module" src="ui/main.js" {}
                body {}
            }
        };
        page.into_string()
    }

    fn guarded(&self, answer: Answer) -> Answer {
        let policy = format!(
            "default-src 'none'; script-src 'self' 'nonce-{}'; style-src 'self'; img-src 'self' data:; \
             connect-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
            self.nonce
        );
        let headers = [
            ("Content-Security-Policy", &*policy),
            ("X-Content-Type-Options", "nosniff"),
            // The address holds the token.
            ("Referrer-Policy", "same-origin"),
            ("Cross-Origin-Resource-Policy", "same-origin"),
            ("Cache-Control", "no-store"),
        ];
        headers.into_iter().fold(answer, |answer, (name, value)| with_header(answer, name, value))
    }
}

fn obey(request: &mut Request, ui: &Ui) -> Answer {
    let mut body = Vec::new();
    let read = request.as_reader().take(MOST_ORDER_BYTES as u64 + 1).read_to_end(&mut body);
    if read.is_err() || body.len() > MOST_ORDER_BYTES {
        return refusal(413, &format!("an order may have {} MiB at most", MOST_ORDER_BYTES >> 20));
    }
    match serde_json::from_slice(&body).map(|order| ui.obey(order)) {
        Ok(Ok(json)) => answer(JSON, json),
        // Something newer has taken its place.
        Ok(Err(error)) if error.is_interruption() => answer(JSON, "null"),
        Ok(Err(error @ Error::Invalid(_))) => refusal(422, &topics::error_text(&error)),
        Ok(Err(error)) => refusal(409, &topics::error_text(&error)),
        Err(error) => refusal(400, &error.to_string()),
    }
}

fn with_header(answer: Answer, name: &str, value: &str) -> Answer {
    answer.with_header(Header::from_bytes(name, value).expect("Retake's own headers are ASCII"))
}

fn answer(kind: &str, content: impl Into<Vec<u8>>) -> Answer {
    with_header(Response::from_data(content), "Content-Type", kind).with_chunked_threshold(usize::MAX)
}

fn refusal(status: u16, reason: &str) -> Answer {
    answer(TEXT, reason).with_status_code(status)
}
