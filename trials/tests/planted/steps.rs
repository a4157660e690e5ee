//! The steps of a replay: its elements at any depth, apart from checks and settings.

use std::ops::Range;

const NOT_STEPS: [&str; 4] = ["<Replay", "<Option", "<Check", "<?"];

/// For each step, the replay without it.
pub(crate) fn deletions(replay: &str) -> Vec<String> {
    let is_step =
        |span: &Range<usize>| !NOT_STEPS.iter().any(|start| replay[span.start..].starts_with(start));
    let steps = elements(replay).into_iter().filter(is_step);
    steps.map(|span| [&replay[..span.start], &replay[span.end..]].concat()).collect()
}

/// Enough of XML for what Retake writes.
fn elements(xml: &str) -> Vec<Range<usize>> {
    let (mut spans, mut open, mut end) = (Vec::new(), Vec::new(), 0);
    while let Some(start) = xml[end..].find('<').map(|offset| end + offset) {
        if xml[start..].starts_with("<!--") {
            end = start + xml[start..].find("-->").unwrap();
            continue;
        }
        let mut is_quoted = false;
        let closes_tag = |sign| {
            is_quoted ^= sign == '"';
            sign == '>' && !is_quoted
        };
        end = start + xml[start..].find(closes_tag).unwrap() + 1;
        match &xml[start..end] {
            tag if tag.starts_with("</") => spans.push(open.pop().unwrap()..end),
            tag if tag.ends_with("/>") || tag.ends_with("?>") => spans.push(start..end),
            _ => open.push(start),
        }
    }
    spans
}

pub(crate) fn are_deleted_one_at_a_time() {
    let replay = r#"<Replay><!-- <Wait/> --><Key key="D"><Click text="/>"/></Key><Check tag="A"/></Replay>"#;
    let expected = [
        r#"<Replay><!-- <Wait/> --><Key key="D"></Key><Check tag="A"/></Replay>"#,
        r#"<Replay><!-- <Wait/> --><Check tag="A"/></Replay>"#,
    ];
    assert_eq!(deletions(replay), expected);
}
