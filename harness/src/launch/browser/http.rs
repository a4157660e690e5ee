//! As much of HTTP/1.1 as a browser needs of a server on loopback.

use std::borrow::Cow;
use std::io::{self, BufRead, Read, Write};
use std::path::Path;

const LONGEST_HEAD: u64 = 64 * 1024;

/// A request, without its body. That is read only once the token is known to be right.
pub(super) struct Head {
    pub(super) is_post: bool,
    /// Without its query, and still encoded.
    pub(super) path: String,
    length: u64,
}

impl Head {
    pub(super) fn read(stream: &mut impl BufRead) -> io::Result<Self> {
        let (mut bytes, mut stream) = (Vec::new(), stream.take(LONGEST_HEAD));
        while !bytes.ends_with(b"\r\n\r\n") {
            if stream.read_until(b'\n', &mut bytes)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(&bytes).map_err(io::Error::other)?;
        let length = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-length"));
        Ok(Self {
            is_post: request.method == Some("POST"),
            path: request.path.and_then(|path| path.split('?').next()).unwrap_or_default().to_owned(),
            length: length.and_then(|header| str::from_utf8(header.value).ok()?.parse().ok()).unwrap_or(0),
        })
    }

    pub(super) fn read_body(&self, stream: &mut impl Read) -> io::Result<Vec<u8>> {
        let mut body = Vec::new();
        match stream.take(self.length).read_to_end(&mut body)? as u64 == self.length {
            true => Ok(body),
            false => Err(io::ErrorKind::UnexpectedEof.into()),
        }
    }
}

pub(super) struct Response<'a> {
    status: &'static str,
    /// A whole line, without its end.
    header: String,
    body: Cow<'a, [u8]>,
}

impl<'a> Response<'a> {
    /// `name` tells its type.
    pub(super) fn file(name: &str, body: impl Into<Cow<'a, [u8]>>) -> Self {
        let kind = match Path::new(name).extension().and_then(|extension| extension.to_str()) {
            Some("html") => "text/html; charset=utf-8",
            Some("js" | "mjs") => "text/javascript",
            Some("json") => "application/json",
            Some("wasm") => "application/wasm",
            Some("css") => "text/css",
            Some("svg") => "image/svg+xml",
            _ => "application/octet-stream",
        };
        Self { status: "200 OK", header: format!("Content-Type: {kind}"), body: body.into() }
    }

    pub(super) fn not_found() -> Self {
        Self { status: "404 Not Found", ..Self::file("", &[]) }
    }

    /// For a page that a newer one has replaced, or a game that is over.
    pub(super) fn gone() -> Self {
        Self { status: "410 Gone", ..Self::file("", &[]) }
    }

    pub(super) fn redirect(path: &str) -> Self {
        Self { status: "303 See Other", header: format!("Location: {path}"), ..Self::file("", &[]) }
    }

    /// The address holds the token, so it must reach no site that the game talks to. No other site may frame it.
    pub(super) fn write(&self, stream: &mut impl Write) -> io::Result<()> {
        let Self { status, header, body } = self;
        let head = format!(
            "HTTP/1.1 {status}\r\n{header}\r\nContent-Length: {}\r\nCache-Control: no-store\r\n\
             Referrer-Policy: no-referrer\r\nContent-Security-Policy: frame-ancestors 'self'\r\n\
             Cross-Origin-Resource-Policy: same-origin\r\n\r\n",
            body.len()
        );
        stream.write_all(head.as_bytes())?;
        stream.write_all(body)
    }
}
