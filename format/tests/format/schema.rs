//! The schema, held against the reader and against real files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use quick_xml::events::{BytesStart, Event};

use crate::support::{Folder, additions, frozen, repository};

#[test]
fn the_schema_file_is_up_to_date() {
    let path = repository().join("schema/retake.xsd");
    if std::env::var_os("RETAKE_BLESS").is_some_and(|bless| bless == "1") {
        std::fs::write(&path, retake_format::schema()).unwrap();
    }
    let stored = std::fs::read_to_string(path).unwrap().replace('\r', "");
    assert!(stored == retake_format::schema(), "run RETAKE_BLESS=1 cargo test -p retake-format schema");
}

fn tags(text: &str, mut visit: impl FnMut(&BytesStart)) {
    let mut reader = quick_xml::Reader::from_str(text);
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => visit(&tag),
            Event::Eof => return,
            _ => {}
        }
    }
}

/// Each element and attribute that the schema declares, with an empty attribute for the element itself.
pub(crate) fn declared() -> BTreeSet<(String, String)> {
    let (mut declared, mut element) = (BTreeSet::new(), String::new());
    tags(&retake_format::schema(), |tag| {
        let Some(name) = tag.try_get_attribute("name").unwrap() else { return };
        match tag.name().into_inner() {
            "xs:element" => {
                element = name.value.into_owned();
                declared.insert((element.clone(), String::new()));
            }
            "xs:attribute" => drop(declared.insert((element.clone(), name.value.into_owned()))),
            _ => {}
        }
    });
    declared
}

/// The reader refuses an attribute that it does not use, so reading these files proves that it uses all.
#[test]
fn the_reader_takes_everything_that_the_schema_declares() {
    let mut unused = declared();
    for path in ["replay.xml", "strip.xml", "suite.xml"].map(frozen).into_iter().chain(
        [
            "suite.xml",
            "phone-suite.xml",
            "baseline.xml",
            "recorded.xml",
            "menus.xml",
            "locators.xml",
            "invariants.xml",
            "dated.xml",
            "desk.xml",
            "adaptive.xml",
            "cases.xml",
            "sealed-suite.xml",
            "peers.xml",
            "peers-suite.xml",
        ]
        .map(additions),
    ) {
        retake_format::load(&path).unwrap();
        tags(&std::fs::read_to_string(path).unwrap(), |tag| {
            let attributes = tag.attributes().map(|attribute| attribute.unwrap().key.into_inner());
            for attribute in attributes.chain([""]) {
                unused.remove(&(tag.name().into_inner().to_owned(), attribute.to_owned()));
            }
        });
    }
    // One piece of code reads these two for every event.
    unused.retain(|(_, attribute)| attribute != "frame" && attribute != "delay");
    assert_eq!(unused, BTreeSet::new());
}

fn xml_files(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let is_xml = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "xml");
    entries
        .flat_map(|path| if path.is_dir() { xml_files(&path) } else { vec![path] })
        .filter(is_xml)
        .collect()
}

#[test]
#[cfg_attr(skip_xmllint, ignore = "xmllint is not installed (Debian: libxml2-utils)")]
fn xmllint_accepts_every_real_file_and_refuses_wrong_ones() {
    let validate = |files: &[PathBuf]| {
        let schema = repository().join("schema/retake.xsd");
        Command::new("xmllint").args(["--noout", "--nonet", "--schema"]).arg(schema).args(files).output()
    };
    let folders = [frozen(""), additions(""), repository().join("replays"), repository().join("suites")];
    let output = validate(&folders.iter().flat_map(|folder| xml_files(folder)).collect::<Vec<_>>())
        .expect("xmllint is not installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let folder = Folder::new();
    for event in
        ["<Chek/>", "<Key/>", "<Wait duration='1,5s'/>", "<PadButton button='Sout'/>", "<Arg value=''/>"]
    {
        let path = folder.write("a.xml", format!("<Replay>{event}</Replay>"));
        assert!(!validate(&[path]).unwrap().status.success(), "{event}");
    }
}
