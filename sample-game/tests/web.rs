//! Ordinary play of the web build, on a page of the game's own. `.ci/trials` runs it, once `--browser` has built that.

#[path = "../../fixtures/support/as_retake.rs"]
mod as_retake;
#[path = "../../harness/tests/page/browser.rs"]
#[allow(dead_code, reason = "it is shared with the other tests")]
mod browser;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;
use std::{env, fs, thread};

use libtest_mimic::{Arguments, Trial};

fn main() -> ExitCode {
    if let Some(code) = as_retake::serve() {
        return code;
    }
    let trial = Trial::test("ordinary_play", || {
        no_address_wakes_the_hooks_and_the_player_gets_a_recording_that_replays();
        Ok(())
    });
    libtest_mimic::run(&Arguments::from_args(), vec![trial]).exit_code()
}

fn target_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("")
}

/// Serves the game as its own site would, and passes on what the page posts.
fn serve(mut stream: TcpStream, posted: &Sender<Vec<u8>>) -> io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let head =
        Vec::from_iter(reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()));
    if let Some(length) = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")) {
        let mut body = vec![0; length.parse().unwrap()];
        reader.read_exact(&mut body)?;
        posted.send(body).unwrap();
    }
    let path = head.first().and_then(|line| line.split([' ', '?']).nth(1)).unwrap_or_default();
    let bound = target_folder().join("wasm32-unknown-unknown/debug/retake-web/arena.wasm");
    let (kind, file) = match path {
        "/" => ("text/html", "tests/web.html".into()),
        "/game.js" => ("text/javascript", bound.join("game.js")),
        "/game_bg.wasm" => ("application/wasm", bound.join("game_bg.wasm")),
        _ => ("application/octet-stream", Path::new("assets").join(path.trim_start_matches("/assets/"))),
    };
    let (status, body) = fs::read(file).map_or(("404 Not Found", Vec::new()), |body| ("200 OK", body));
    write!(stream, "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nConnection: close\r\n\r\n")?;
    stream.write_all(&body)
}

fn no_address_wakes_the_hooks_and_the_player_gets_a_recording_that_replays() {
    let (listener, (posted, downloads)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let address = format!("http://{}/?RETAKE_CONNECT=1&retake=1#retake", listener.local_addr().unwrap());
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let posted = posted.clone();
            thread::spawn(move || serve(stream, &posted));
        }
    });
    let folder = tempfile::tempdir().unwrap();
    let mut chromium = browser::chromium(&folder.path().join("profile"));
    chromium.args(["--enable-unsafe-swiftshader", &address]).stderr(Stdio::null()).process_group(0);
    let mut chromium = chromium.spawn().unwrap();
    let download = downloads.recv_timeout(Duration::from_secs(600));
    Command::new("kill").args(["-KILL", "--", &format!("-{}", chromium.id())]).status().unwrap();
    chromium.wait().unwrap();

    // Only ordinary play has a recording to offer.
    let download = download.expect("the game offers a download");
    assert!(!download.starts_with(b"error"), "{}", String::from_utf8_lossy(&download));
    fs::write(folder.path().join("run.retake"), download).unwrap();
    let retake = |arguments: &str| {
        let mut command = as_retake::command();
        command
            .args(arguments.split(' '))
            .current_dir(&folder)
            .env("BEVY_ASSET_ROOT", env!("CARGO_MANIFEST_DIR"));
        let output = command.env("RETAKE_GAME", env!("CARGO_BIN_EXE_arena")).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stdout));
    };
    retake("convert run.retake run.xml");
    let xml = fs::read_to_string(folder.path().join("run.xml")).unwrap();
    assert!(["<Checksums", r#"key="Enter""#, "4711"].iter().all(|part| xml.contains(part)), "{xml}");
    retake("run run.retake");
}
