//! The edges of a comparison, and how a difference is told.

use retake_format::model::{Checksums, Comparison, Mask, Region, Screenshot};
use retake_protocol::Picture;

use crate::judge::golden::compare::compare_checksums;
use crate::judge::golden::{picture, text};
use crate::judge::outcome::DiffSide;

/// The summary, and then each line of the diff after a sign for its side.
fn diff(expected: &str, actual: &str) -> Vec<String> {
    let difference = text::compare(expected, actual).unwrap();
    let lines = difference.lines.iter().map(|line| {
        let sign = match line.side {
            DiffSide::Both => '=',
            DiffSide::Expected => '-',
            DiffSide::Actual => '+',
            DiffSide::Gap => '~',
        };
        format!("{sign}{}", line.text)
    });
    [difference.summary].into_iter().chain(lines).collect()
}

#[test]
fn each_stretch_of_a_diff_is_under_its_object_and_the_changed_lines_are_counted() {
    let old = "A\n a = 1\n b = 1\n c = 1\n d = 1\n e = 1\n f = 1\n g = 1\nB\n a = 1\n b = 1\n c = 1\n";
    assert_eq!(
        diff(old, &old.replace("d = 1", "d = 2")),
        ["d of A", "=A", "= c = 1", "- d = 1", "+ d = 2", "= e = 1"]
    );
    let new = "A\n a = 2\n b = 1\n c = 1\n d = 1\n e = 1\n f = 2\n g = 1\nB\n a = 1\n b = 1\n c = 2\n";
    let expected = "a of A, and 2 more lines|=A|- a = 1|+ a = 2|= b = 1|~|= e = 1|- f = 1|+ f = 2|= g = 1|~|=B|= b = 1|- c = 1|+ c = 2";
    assert_eq!(diff(old, new).join("|"), expected);
    assert_eq!(diff("A\nB\n", "A\n"), ["B is gone", "=A", "-B"]);
}

#[test]
fn a_field_that_moves_to_another_object_is_a_difference() {
    assert_eq!(diff("A\n x = 1\nB\n", "A\nB\n x = 1\n")[0], "x of A, and 1 more line");
}

#[test]
fn a_long_diff_says_how_much_is_left_out() {
    let lines = |count: usize| diff("", &String::from_iter((0..count).map(|number| format!("{number}\n"))));
    assert_eq!(lines(1000).last().unwrap(), "+999");
    assert_eq!(lines(1002)[1000..], ["+999", "~and 2 more lines"]);
}

#[test]
fn only_a_header_must_match_before_the_texts_are_compared() {
    assert_eq!(text::decode(b"A\n", "B\n"), Ok("A\n"));
    assert!(text::decode(b"# 1\n", "# 2\n").is_err());
}

#[test]
fn differing_checksums_are_told_from_the_first_that_differs() {
    let list = |values: &[u64]| Checksums { values: values.into(), ..checksums() };
    let change = |stored: &[u64]| {
        compare_checksums(&list(stored), &list(&[1, 2, 3, 4])).map(|difference| difference.changes.concat())
    };
    assert_eq!(change(&[1, 2, 3, 4]), None);
    assert_eq!(change(&[1, 2, 9, 4]).unwrap(), "checksums from number 3 of 4 on");
    assert_eq!(change(&[1, 2, 3]).unwrap(), "checksums from number 4 of 4 on");
    assert_eq!(change(&[]).unwrap(), "4 new checksums");
}

fn checksums() -> Checksums {
    let loaded = retake_format::parse_replay(r#"<Replay frames="1"><Checksums/></Replay>"#, "a.xml".as_ref());
    let action = loaded.unwrap().replay.events().next().unwrap().action.clone();
    let retake_format::model::Action::Checksums(list) = action else { panic!("{action:?}") };
    list
}

/// 4 by 2 pixels of one colour, with these samples changed.
fn tile(changes: &[(usize, u8)]) -> Picture {
    let mut rgba = [160, 120, 80, 200].repeat(8);
    for (index, level) in changes.iter() {
        rgba[*index] = *level;
    }
    Picture { width: 4, height: 2, rgba }
}

fn against_tile(changes: &[(usize, u8)], tolerance: u8) -> Option<picture::Difference> {
    picture::compare(&picture::encode(&tile(&[])).unwrap(), &tile(changes), &shot(tolerance, Vec::new()))
        .unwrap()
}

fn shot(tolerance: u8, mask: Vec<Mask>) -> Screenshot {
    Screenshot {
        name: String::new(),
        region: Region::Window,
        compare: Comparison::Pixels { tolerance, outliers: 0 },
        mask,
    }
}

#[test]
fn what_is_masked_in_either_picture_is_not_compared_unless_the_mask_is_gone() {
    let masked_at = |pixel: usize| {
        let mut picture = tile(&[]);
        picture.rgba[pixel * 4..][..4].copy_from_slice(&Mask::COLOUR);
        picture
    };
    let differs = |mask| {
        picture::compare(&picture::encode(&masked_at(0)).unwrap(), &masked_at(1), &shot(0, mask))
            .unwrap()
            .is_some()
    };
    assert!(!differs(vec![Mask::Rectangle([0.0, 0.0, 1.0, 1.0])]) && differs(Vec::new()));
}

#[test]
fn each_channel_may_differ_by_the_tolerance_and_no_more() {
    for (channel, level) in [163, 117, 83, 197].into_iter().enumerate() {
        assert!(against_tile(&[(channel, level)], 3).is_none(), "channel {channel}");
        assert_eq!(against_tile(&[(channel, level)], 2).unwrap().summary, "1 pixel by up to 3 levels");
    }
}

#[test]
fn a_difference_tells_outliers_from_what_is_tolerated() {
    let difference = against_tile(&[(0, 162), (6 * 4, 163), (7 * 4, 0)], 2).unwrap();
    assert_eq!(difference.facts[0].1, "2 of 8 pixels (25.00%), within 2x1 at 2, 1");
    let marked = difference.picture.unwrap().rgba;
    let pixels = marked.as_chunks::<4>().0;
    assert_eq!(
        [pixels[0], pixels[1], pixels[6]],
        [[255, 214, 102, 255], [215, 215, 215, 255], [255, 0, 64, 255]]
    );
}
