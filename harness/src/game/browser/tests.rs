//! What needs no browser. The plain fixture's tests have one.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use wasm_encoder::{CustomSection, EntityType, ExportKind, ExportSection, ImportSection, Module};

use super::server::Server;
use super::site::Site;

/// Why a module with hooks, this import and this section cannot be served.
fn refusal(import: (&str, &str), section: Option<&str>) -> String {
    let (mut imports, mut exports, mut module) = (ImportSection::new(), ExportSection::new(), Module::new());
    imports.import(import.0, import.1, EntityType::Function(0));
    module.section(&imports).section(exports.export("retake_wake", ExportKind::Func, 0));
    if let Some(json) = section {
        let data = [&(json.len() as u32).to_le_bytes(), json.as_bytes()].concat();
        module.section(&CustomSection { name: "__wasm_bindgen_unstable".into(), data: data.into() });
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game.wasm"), module.finish()).unwrap();
    Site::of(&folder.path().join("game.wasm")).err().unwrap().to_string()
}

#[test]
fn a_module_names_the_version_of_wasm_bindgen_to_install() {
    let section = r#"{"schema_version":"0.2.1","version":"0.2.3 (a1b2c3)"}"#;
    let said = refusal(("__wbindgen_placeholder__", "describe"), Some(section));
    assert!(said.ends_with("cargo install wasm-bindgen-cli --version 0.2.3"), "{said}");
}

#[test]
fn a_module_that_needs_a_script_of_its_own_is_refused() {
    assert!(refusal(("env", "glClear"), None).contains("imports `env.glClear`"));
}

#[test]
fn the_address_on_a_browsers_command_line_works_once() {
    let server = Server::open().unwrap();
    let address = server.one_time_address().unwrap();
    let (host, ticket) = address["http://".len()..].split_once('/').unwrap();
    let answers = [(); 2].map(|()| {
        let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), String::new());
        write!(stream, "GET /{ticket} HTTP/1.1\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    });
    let entrance = server.address().replace(&format!("http://{host}"), "Location: ");
    assert!(
        answers[0].contains(&entrance) && answers[0].contains("Referrer-Policy: no-referrer"),
        "{answers:?}"
    );
    assert!(answers[1].starts_with("HTTP/1.1 404") && !answers[1].contains(&entrance), "{answers:?}");
}
