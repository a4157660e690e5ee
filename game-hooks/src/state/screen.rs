//! The texts and buttons that a player finds on the screen, and the names by which a replay finds them.

use retake_format::model::Locator;
use retake_protocol::{OnScreen, WorldState};

use super::locators::Locators;
use super::with_descendants;
use crate::find::{self, HiddenText};
use crate::maps::HashSet;
use crate::stage::{ObjectId, Stage};

/// Of each kind. Every tile of a map may take clicks, and naming each takes a search.
pub(crate) const MOST: usize = 200;

/// Fills in `on_screen`. `ids` are those of the state's objects.
pub(crate) fn note(stage: &dyn Stage, ids: &[ObjectId], state: &mut WorldState) {
    let clickable = HashSet::<ObjectId>::from_iter(stage.clickables());
    let is_in_view = |id: ObjectId| stage.hidden_by(id).is_none() && stage.out_of_view(id).is_none();
    let (mut locators, mut captions) = (Locators::new(stage), HashSet::<ObjectId>::default());
    let buttons = ids.iter().zip(&mut state.objects).filter(|(id, _)| clickable.contains(id));
    for (&id, object) in buttons.filter(|(id, _)| is_in_view(**id)).take(MOST) {
        let caption = caption(stage, id);
        captions.extend(caption.as_ref().map(|(holder, _)| *holder));
        object.on_screen = Some(OnScreen::Button {
            caption: caption.map(|(_, text)| text).or_else(|| stage.label(id)),
            locator: lasting_name(stage, &mut locators, id),
            is_enabled: stage.disabled_by(id).is_none(),
        });
    }
    let texts = ids.iter().zip(&mut state.objects).filter(|(id, object)| {
        let has_text = object.text.as_ref().is_some_and(|text| !text.is_empty());
        has_text && object.on_screen.is_none() && !captions.contains(id) && is_in_view(**id)
    });
    for (_, object) in texts.take(MOST) {
        object.on_screen = Some(OnScreen::Text);
    }
}

/// The first text that shows in it, and the object that has that.
pub(crate) fn caption(stage: &dyn Stage, object: ObjectId) -> Option<(ObjectId, String)> {
    let shown =
        with_descendants(stage, &[object]).into_iter().filter(|&part| stage.hidden_by(part).is_none());
    let texts = shown.filter_map(|part| Some((part, Locator::normalise_text(&stage.text(part)?))));
    texts.into_iter().find(|(_, text)| !text.is_empty())
}

/// What is likeliest to find it alone in later builds too. A tag outlasts rewording and translation, a caption outlasts
/// the game's types, and an index outlasts little.
pub(crate) fn lasting_name(
    stage: &dyn Stage,
    locators: &mut Locators<'_>,
    object: ObjectId,
) -> Option<Locator> {
    let simplest = locators.of(object);
    if simplest.as_ref().is_some_and(|locator| locator.tag.is_some() && locator.index.is_none()) {
        return simplest;
    }
    let by_text = |text: String| Locator { text: Some(text), ..Locator::default() };
    let (holder, caption) = caption(stage, object).unzip();
    let pattern = caption.as_deref().and_then(with_any_numbers);
    let by_role = stage.role(object).map(|role| Locator {
        role: Some(role),
        text: stage.label(object).or(caption.clone()),
        ..Locator::default()
    });
    let is_field = |locator: &Locator| locator.role.as_ref().is_some_and(|role| role.ends_with("Input"));
    // The text of a field is whatever was typed.
    let by_caption = [
        pattern.map(|pattern| Locator { text_matches: Some(pattern), ..Locator::default() }),
        caption.map(by_text),
    ]
    .into_iter()
    .filter(|_| !by_role.as_ref().is_some_and(is_field));
    let is_unique = |locator: &Locator| find::count(stage, locator, HiddenText::Skip) == Ok(1);
    by_caption
        .chain([by_role.clone()])
        .flatten()
        .find(is_unique)
        .or(simplest)
        .or_else(|| locators.of(holder?))
}

/// A pattern for a text with words and numbers, such as `Lives: 3`, whatever its numbers become.
fn with_any_numbers(text: &str) -> Option<String> {
    let is_digit = |character: char| character.is_ascii_digit();
    if !text.contains(is_digit) || !text.contains(char::is_alphabetic) {
        return None;
    }
    let stretches = text.as_bytes().chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit());
    let pieces = stretches.map(|stretch| match stretch[0].is_ascii_digit() {
        true => r"\d+".to_owned(),
        false => regex::escape(&String::from_utf8_lossy(stretch)),
    });
    Some(format!("^{}$", String::from_iter(pieces)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_in_a_caption_may_change_unless_they_are_all_of_it() {
        let patterns = ["Vie (12 / 3)", "42", "Play"].map(super::with_any_numbers);
        assert_eq!(patterns, [Some(r"^Vie \(\d+ / \d+\)$".to_owned()), None, None]);
    }
}
