//! Names that differ only in case, spacing or punctuation. A check that one is absent would pass beside the other.

use retake_format::model::{Locator, TagPart, TagPattern};

use super::{HiddenText, count};
use crate::stage::Stage;

/// The locator as the game spells it, if that is otherwise and finds something.
pub(crate) fn lookalike(stage: &dyn Stage, locator: &Locator) -> Option<Locator> {
    let tag = locator.tag.as_ref().map(|pattern| {
        TagPattern(
            pattern.0.iter().map(|part| tag_like(stage, part).unwrap_or_else(|| part.clone())).collect(),
        )
    });
    let mut texts = vec![locator.text.clone()];
    if let Some(wanted) = &locator.text {
        let shown = stage.text_objects().into_iter().filter_map(|object| stage.text(object));
        let labelled = locator.role.iter().flat_map(|_| [stage.objects(), stage.widgets()].concat());
        let all = shown.chain(labelled.filter_map(|object| stage.label(object)));
        texts.extend(
            all.map(|text| Locator::normalise_text(&text)).filter(|text| are_alike(text, wanted)).map(Some),
        );
        texts.dedup();
    }
    let respelt =
        texts.into_iter().map(|text| Locator { tag: tag.clone(), text, index: None, ..locator.clone() });
    respelt
        .filter(|other| (&other.tag, &other.text) != (&locator.tag, &locator.text))
        .find(|other| count(stage, other, HiddenText::Skip).is_ok_and(|count| count > 0))
}

/// `None` also where some tag matches it as it is.
fn tag_like(stage: &dyn Stage, part: &TagPart) -> Option<TagPart> {
    if !stage.tagged(part).is_empty() {
        return None;
    }
    let loose = part.respelt(|piece| essence(piece).collect());
    let fits = |tag: &&str| match part.exact() {
        Some(wanted) => are_alike(tag, wanted),
        None => {
            essence(&part.to_string()).any(|character| character != '*')
                && loose.matches(&String::from_iter(essence(tag)))
        }
    };
    stage.objects().into_iter().filter_map(|object| stage.tag(object)).find(fits).map(TagPart::literal)
}

fn are_alike(one: &str, other: &str) -> bool {
    essence(one).eq(essence(other)) && essence(one).next().is_some()
}

/// Whether `line` has the whole words of `phrase` in a row.
pub(crate) fn has_words_like(line: &str, phrase: &str) -> bool {
    fn words(text: &str) -> Vec<&str> {
        let pieces = text.split(|character: char| character.is_whitespace() || character == '_');
        pieces.filter(|word| essence(word).next().is_some()).collect()
    }
    let (wanted, said) = (words(phrase), words(line));
    let fits = |said: &[&str]| said.iter().zip(&wanted).all(|(one, other)| are_alike(one, other));
    !wanted.is_empty() && said.windows(wanted.len()).any(fits)
}

/// The text in lower case, without spaces and punctuation. A number stays the number that it is.
fn essence(text: &str) -> impl Iterator<Item = char> {
    let mut last_kept: Option<(usize, char)> = None;
    let kept = text.char_indices().filter(|(_, character)| !is_filler(*character));
    kept.flat_map(move |(at, character)| {
        let before = last_kept.replace((at + character.len_utf8(), character));
        let between = &text[before.map_or(0, |(end, _)| end)..at];
        let mark = match before {
            _ if !character.is_ascii_digit() => None,
            // In `Level-1` it is a hyphen.
            _ if between.ends_with('-') && (between.len() > 1 || before.is_none()) => Some('-'),
            Some((_, last)) if last.is_ascii_digit() && !between.is_empty() => Some('.'),
            _ => None,
        };
        mark.into_iter().chain(character.to_lowercase())
    })
}

/// Signs such as `>`, `*` and `%` say something, and are none.
fn is_filler(character: char) -> bool {
    character.is_whitespace()
        || "!\"'(),-./:;?[]_{}¡¿«»、。「」！，．：；？".contains(character)
        || ('\u{2010}'..='\u{2027}').contains(&character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_case_spacing_and_punctuation_may_differ() {
        for (one, other) in [
            ("Save Failed", "Save failed!"),
            ("GameOver", "game_over"),
            ("Loading…", "Loading..."),
            ("Can’t", "Can't"),
            ("Level-1", "Level 1"),
            ("Score:10", "Score: 10"),
            ("1 / 3", "1/3"),
            ("ÉCHEC", "échec"),
        ] {
            assert!(are_alike(one, other), "{one} and {other}");
        }
        for (one, other) in [
            ("1.5", "15"),
            ("-1", "1"),
            ("Score: -10", "Score: 10"),
            ("> Start", "Start"),
            ("?", "!"),
            ("10%", "10"),
        ] {
            assert!(!are_alike(one, other), "{one} and {other}");
        }
    }

    #[test]
    fn a_line_must_have_whole_words() {
        assert!(has_words_like("oh no: save failed (disk full)", "Save Failed"));
        assert!(!has_words_like("a banana", "NaN") && !has_words_like("anything", "!"));
    }
}
