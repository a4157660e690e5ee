//! Cutting the text of a value, or of a path, into its pieces.

/// Each character that is outside all quotes and brackets, with its offset. An outermost bracket counts as outside.
fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0_i32, false, false);
    text.char_indices().filter(move |&(_, character)| {
        let (was_quoted, before) = (is_quoted, depth);
        match character {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' if is_quoted => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        !was_quoted && !is_quoted && before.min(depth) == 0
    })
}

/// What is inside, if one pair of brackets is around all of it.
pub(super) fn enclosed(text: &str) -> Option<&str> {
    let text = text.trim();
    let inside = text.strip_prefix(['(', '[', '{'])?.strip_suffix([')', ']', '}'])?;
    (outermost(text).count() == 2).then_some(inside)
}

/// The items of `1, 2`, `(1, 2)`, `[1, 2]` or `{1, 2}`.
pub(super) fn items(text: &str) -> Vec<&str> {
    let text = enclosed(text).unwrap_or(text);
    if text.trim().is_empty() {
        return Vec::new();
    }
    let commas = outermost(text).filter(|(_, mark)| *mark == ',').map(|(at, _)| at);
    let mut start = 0;
    commas.chain([text.len()]).map(|end| text[std::mem::replace(&mut start, end + 1)..end].trim()).collect()
}

/// The key and the value of `key: value`.
pub(super) fn entry(text: &str) -> Option<(&str, &str)> {
    let (colon, _) = outermost(text).find(|(_, mark)| *mark == ':')?;
    Some((text[..colon].trim(), text[colon + 1..].trim()))
}

/// What comes before a path's first `[`, what is inside that bracket, and the rest.
pub(super) fn at_index(path: &str) -> Option<(&str, &str, &str)> {
    let mut marks = outermost(path).skip_while(|(_, mark)| *mark != '[');
    let ((open, _), (close, closer)) = marks.next().zip(marks.next())?;
    (closer == ']').then(|| (&path[..open], &path[open + 1..close], &path[close + 1..]))
}

/// The text in quotes, with the escapes that values are shown with. Any other backslash is itself.
pub(super) fn unquoted(piece: &str) -> Option<String> {
    let mut rest = piece.strip_prefix('"')?.strip_suffix('"')?;
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once('\\') {
        let coded = || {
            let (code, rest) = after.strip_prefix("u{")?.split_once('}')?;
            Some((char::from_u32(u32::from_str_radix(code, 16).ok()?)?, rest))
        };
        let plain = [('n', '\n'), ('\\', '\\'), ('"', '"')]
            .into_iter()
            .find_map(|(letter, meant)| Some((meant, after.strip_prefix(letter)?)));
        let (character, after) = plain.or_else(coded).unwrap_or(('\\', after));
        text.push_str(before);
        text.push(character);
        rest = after;
    }
    Some(text + rest)
}
