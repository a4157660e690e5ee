//! Files that pass the integrity check, yet that `pack` would never write.

use super::*;

/// The beginning of a root that has no attributes and holds this kind of content.
fn root_of(content: u8) -> Columns {
    let mut columns = Columns::default();
    columns.put(Column::Shapes, 0_u8);
    columns.put(Column::Outline, value::KNOWN_WORD);
    columns.put(Column::Outline, content);
    columns
}

fn error(columns: &Columns) -> UnpackError {
    unpack_tree(&seal(&columns.compress())).unwrap_err()
}

#[test]
fn a_column_may_not_inflate_past_the_limit_or_its_declared_length() {
    let deflated = miniz_oxide::deflate::compress_to_vec(&[0; 10_000], 6);
    let body = |lead: &[u8]| seal(&[&[1], lead, &[deflated.len() as u8], &deflated].concat());
    assert_eq!(unpack_tree(&body(&[0xff, 0xff, 0xff, 0xff, 0x7f])).unwrap_err(), UnpackError::TooLarge);
    assert_eq!(unpack_tree(&body(&[21])).unwrap_err(), UnpackError::Malformed);
}

#[test]
fn a_run_may_not_inflate_past_the_limit() {
    let mut columns = root_of(content::STEPS);
    columns.put(Column::Outline, 1_u64 << 40);
    columns.put(Column::Steps, 2_u8);
    columns.put(Column::Gaps, (1_u64 << 40) - 1);
    assert_eq!(error(&columns), UnpackError::TooLarge);
}

#[test]
fn a_long_word_may_not_be_used_past_the_limit() {
    let mut columns = root_of(content::CHILDREN);
    columns.put(Column::Outline, 1_000_u32);
    columns.put(Column::Shapes, 0_u8);
    columns.put(Column::Outline, 1 << 22 | value::NEW_WORD);
    columns.put_bytes(Column::Outline, &vec![b'a'; 1 << 20]);
    columns.put(Column::Outline, content::NOTHING);
    columns.put_bytes(Column::Shapes, &[2; 999]);
    assert_eq!(error(&columns), UnpackError::TooLarge);
}

#[test]
fn children_are_limited_in_number_and_depth() {
    let mut wide = root_of(content::CHILDREN);
    wide.put(Column::Outline, 10_000_001_u32);
    assert_eq!(error(&wide), UnpackError::TooManyEvents);

    let mut deep = root_of(content::CHILDREN);
    deep.put_bytes(Column::Outline, &[1; 100_000]);
    deep.put_bytes(Column::Shapes, &[1; 100_000]);
    assert_eq!(error(&deep), UnpackError::TooDeep);
}

#[test]
fn no_columns_make_the_reader_panic() {
    let valid = include_bytes!("../../tests/format/version-1/replay.retake");
    let tree = unpack_tree(valid).unwrap();
    let mut accepted = 0;
    for seed in 0..400 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut columns = encode::encode(&tree);
        let column = &mut columns.0[rng.usize(..8)];
        let at = rng.usize(..column.len());
        column.splice(at..=at, std::iter::repeat_with(|| rng.u8(..)).take(1 + seed as usize % 3 / 2));
        accepted += u32::from(crate::unpack(&seal(&columns.compress()), Path::new("a.retake")).is_ok());
    }
    assert!((1..400).contains(&accepted), "{accepted} of the damaged files were valid");
}

#[test]
fn a_folded_tree_holds_few_events_and_gives_them_all() {
    fn columns(element: &Element, seen: &mut Vec<u32>) {
        seen.push(element.column);
        assert!(element.children.len() <= 1_001);
        element.for_each_child(|child| columns(child, seen));
    }
    let waits = "<Wait/>".repeat(3_000);
    let text =
        format!("<Replay><Parallel><Parallel>{waits}</Parallel><Key/></Parallel><Option/><Key/></Replay>");
    let root = unpack_folded(&pack_tree(&crate::xml::parse(&text).unwrap())).unwrap();
    assert_eq!(Vec::from_iter(root.children.iter().map(|child| &*child.name)), ["Parallel", "Option"]);
    let mut seen = Vec::new();
    columns(&root, &mut seen);
    assert_eq!(seen, Vec::from_iter(1..=3_006));
}
