//! The ways in which people and their tools save a file.

use retake_format::{is_strip, load_replay};

use crate::support::{Folder, meaning, messages, parse, utf16};

const CLEAN: &str = r#"<Replay seed="7" window="800x600">
  <Key key="Ctrl+S" duration="1.5s"/>
  <Check text="Café" visible="true"/>
  <Send type="Say">(text: "a &lt; b",
  loud: true)</Send>
  <MovePath>0:1,2 3,4</MovePath>
</Replay>
"#;

#[test]
fn every_way_to_save_a_replay_reads_as_the_clean_one() {
    let declared = |encoding| format!("<?xml version=\"1.0\" encoding=\"{encoding}\"?>\n{CLEAN}");
    let latin = |text: String| text.chars().map(|character| character as u8).collect::<Vec<_>>();
    let root = |attributes| CLEAN.replace("<Replay", &format!("<Replay {attributes}"));
    let texts = [
        format!("\u{feff}{CLEAN}"),
        format!("\u{feff}\u{feff}{CLEAN}\u{1a}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!("\n\n{}", declared("UTF-8")),
        declared("utf-16"),
        format!(
            "<!DOCTYPE Replay SYSTEM \"none.dtd\"><?xml-model href=\"a.xsd\"?>{CLEAN}<!-- the -- end -->"
        ),
        root("xmlns='urn:a' xmlns:xsi='urn:b' xsi:noNamespaceSchemaLocation='retake.xsd' version='1.0'"),
        root("xmlns:r='urn:a'").replace("<Replay", "<r:Replay").replace("</Replay", "</r:Replay"),
        CLEAN
            .replace("a &lt; b", "<![CDATA[a < b]]>")
            .replace("1,2 ", "1,2 <!-- next --> ")
            .replace('é', "&#xe9;"),
        CLEAN.replace("\"7\"", "' +07 '").replace("1.5s", " 1500 MS").replace("800x600", "800 × 600"),
        CLEAN.replace("0:1,2 3,4", "\n 0 : 1.0, 2\u{a0}3e0 ,4\n"),
        CLEAN.replace("<Key key=\"Ctrl+S\"", "<KEY Key = \"ctrl + s\"").replace("</Send>", "</send >"),
        CLEAN.replace("\"true\"/>", "\"TRUE\">\n</Check>").replace("Café", " Café  "),
    ];
    let encoded = [
        utf16(&format!("\u{feff}{CLEAN}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{}", declared("UTF-8")), u16::to_be_bytes),
        utf16(&declared("UTF-16LE"), u16::to_le_bytes),
        utf16(&declared("UTF-16"), u16::to_be_bytes),
        latin(declared("ISO-8859-1")),
        latin(format!("\n{}", declared("latin1"))),
    ];
    let (folder, expected) = (Folder::new(), meaning(&parse(CLEAN).unwrap().replay));
    for bytes in texts.map(String::into_bytes).into_iter().chain(encoded) {
        let loaded =
            load_replay(&folder.write("a.XML", &bytes)).unwrap_or_else(|invalid| panic!("{invalid}"));
        assert_eq!(meaning(&loaded.replay), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn an_encoding_is_never_guessed() {
    let folder = Folder::new();
    let invalid = load_replay(&folder.write("a.xml", b"<Replay>\n<Type text='\xe9'/></Replay>")).unwrap_err();
    assert_eq!(messages(&invalid), ["these bytes are not valid UTF-8"]);
    assert_eq!((invalid.diagnostics[0].span.line, invalid.diagnostics[0].span.column), (2, 13));
    let invalid =
        load_replay(&folder.write("a.xml", "<?xml version='1.0' encoding='runes'?><Replay/>")).unwrap_err();
    assert_eq!(messages(&invalid), ["the declared encoding \"runes\" is unknown"]);
    let invalid = load_replay(&folder.write("a.xml", utf16(CLEAN, u16::to_le_bytes))).unwrap_err();
    assert!(messages(&invalid)[0].ends_with("UTF-16 with no byte-order mark"), "{invalid}");
}

#[test]
fn a_strip_is_recognised_however_it_begins() {
    let text = format!("\u{feff}<!-- <Replay> {} -->\n<eventstrip><Broken", "licence ".repeat(2_000));
    assert!(is_strip(&Folder::new().write("a.xml", utf16(&text, u16::to_le_bytes))));
}
