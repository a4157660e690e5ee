//! docs/format.md, held against the reader.

use crate::support::{Folder, repository};

fn reference() -> String {
    std::fs::read_to_string(repository().join("docs/format.md")).unwrap().replace('\r', "")
}

/// An example that begins with `<!-- path -->` is that file. One without a root is the inside of a replay.
#[test]
fn every_example_is_valid() {
    let (page, folder) = (reference(), Folder::new());
    let examples = page.split("```xml\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let save = |(index, example): (usize, &str)| {
        let named = example.strip_prefix("<!-- ").and_then(|rest| rest.split_once(".xml -->"));
        match named {
            Some((name, _)) => folder.write(&format!("{name}.xml"), example),
            None if example.starts_with("<Replay") => folder.write(&format!("replays/{index}.xml"), example),
            None => folder.write(&format!("replays/{index}.xml"), format!("<Replay>\n{example}</Replay>")),
        }
    };
    let paths: Vec<_> = examples.enumerate().map(save).collect();
    assert!(paths.len() >= 10);
    for path in paths {
        retake_format::load(&path).unwrap_or_else(|invalid| panic!("{invalid}"));
    }
}

#[test]
fn every_element_and_attribute_is_described() {
    let page = reference();
    for (element, attribute) in crate::schema::declared() {
        let name = if attribute.is_empty() { &element } else { &attribute };
        let spellings = [format!("`{name}`"), format!("`<{name}>`"), format!("`{name}=")];
        assert!(spellings.iter().any(|spelling| page.contains(spelling)), "{element} {attribute}");
    }
}
