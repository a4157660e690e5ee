//! Files past a limit. Each of these would take hours, or all the memory, if it were not refused.

use crate::support::{Folder, messages, parse};

const TOO_MANY: &str = "there are more than 10 million events, counting includes and repeats";
const TOO_LONG: &str = "the replay is longer than the limit of 100 million frames";
const TOO_DEEP: &str = "elements and includes are nested more than 64 deep";

/// `include` gives the path and the parameter's value for a level and a copy.
fn tower(levels: usize, copies: usize, include: impl Fn(usize, usize) -> (String, String)) -> String {
    let folder = Folder::new();
    let strip = |events: &str| {
        format!(
            "<EventStrip><Param name='p' default='x'/><Param name='dot' default='.'/>{events}</EventStrip>"
        )
    };
    for level in 0..levels {
        let includes = (0..copies).map(|copy| include(level + 1, copy)).map(|(path, value)| {
            format!("<EventStrip include='{path}'><Param name='p' value='{value}'/></EventStrip>")
        });
        folder.write(&format!("{level}.xml"), strip(&includes.collect::<String>()));
    }
    folder.write(&format!("{levels}.xml"), strip("<Seed value='1' stream='${p}'/>"));
    messages(&folder.replay("<EventStrip include='0.xml'/>").unwrap_err())[0].to_owned()
}

#[test]
fn a_bomb_of_includes_is_refused() {
    assert_eq!(tower(12, 10, |level, _| (format!("{level}.xml"), "same".to_owned())), TOO_MANY);
    assert_eq!(tower(12, 10, |level, copy| (format!("{level}.xml"), format!("${{p}}{copy}"))), TOO_MANY);
    assert_eq!(tower(12, 10, |level, _| (format!("{level}${{dot}}xml"), "same".to_owned())), TOO_MANY);
    assert_eq!(
        tower(12, 10, |level, copy| (format!("{level}${{dot}}xml"), format!("${{p}}{copy}"))),
        "more than 5000 includes take their path from a parameter"
    );
}

#[test]
fn a_bomb_of_text_is_refused() {
    let refusal = tower(30, 1, |level, _| (format!("{level}.xml"), "${p}".repeat(10)));
    assert!(refusal.ends_with("takes more than the limit of 64 KiB from parameters"), "{refusal}");
}

#[test]
fn nesting_is_limited_in_elements_and_in_includes() {
    let nested = |depth| {
        parse(&format!(
            "<Replay>{}<PointerLeave/>{}</Replay>",
            "<Parallel>".repeat(depth),
            "</Parallel>".repeat(depth)
        ))
    };
    assert!(nested(63).is_ok());
    assert_eq!(messages(&nested(64).unwrap_err()), [TOO_DEEP]);
    assert_eq!(messages(&nested(100_000).unwrap_err()), [TOO_DEEP]);
    assert_eq!(tower(200, 1, |level, _| (format!("{level}.xml"), "same".to_owned())), TOO_DEEP);
}

#[test]
fn counts_and_lengths_neither_pass_their_limits_nor_overflow() {
    let repeat = |times: u64, inside: &str| format!("<EventStrip repeat='{times}'>{inside}</EventStrip>");
    let longest = "<Wait duration='100000000'/>";
    for (events, expected) in [
        (repeat(9_999_999, "<PointerLeave/>"), None),
        (repeat(10_000_000, "<PointerLeave/>"), Some(TOO_MANY)),
        (repeat(u64::MAX, &repeat(2, "")), Some(TOO_MANY)),
        (format!("<Parallel>{longest}{longest}</Parallel>"), None),
        (format!("{longest}<Key key='A'/>"), Some(TOO_LONG)),
        (repeat(2, "<Key key='A' delay='50000000'/>"), Some(TOO_LONG)),
        ("<Click x='0' y='0' count='4000000000'/>".to_owned(), Some(TOO_LONG)),
    ] {
        let invalid = parse(&format!("<Replay>{events}</Replay>")).err();
        assert_eq!(invalid.as_ref().map(messages), expected.map(|expected| vec![expected]), "{events}");
    }
}

#[test]
fn a_flood_of_attributes_is_one_mistake() {
    let attributes: String = (0..100_000).map(|number| format!(" a{number}=''")).collect();
    let invalid = parse(&format!("<Replay{attributes}/>")).unwrap_err();
    assert_eq!(messages(&invalid), ["no element takes this many attributes"]);
}

#[test]
fn a_huge_file_is_not_read() {
    let folder = Folder::new();
    let path = folder.path("huge.xml");
    std::fs::File::create(&path).unwrap().set_len((256 << 20) + 1).unwrap();
    let expected = "cannot read the file: the file is larger than the limit of 256 MiB";
    assert_eq!(messages(&retake_format::load(&path).unwrap_err()), [expected]);
}
