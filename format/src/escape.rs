//! `${U+001B}`: how a file holds a character that XML 1.0 forbids even as `&#27;`.

/// The text as a value in a file: nothing in it is read as a parameter, and XML allows all of it.
pub(crate) fn literal(text: &str) -> String {
    let text = text.replace("${", "$${");
    if !text.contains(is_forbidden) {
        return text;
    }
    let code = |character: char| format!("${{U+{:04X}}}", u32::from(character));
    let mut written = String::new();
    for character in text.chars() {
        if is_forbidden(character) {
            // A dollar sign just before the code would make `$${` of it.
            let dollars = written.len() - written.trim_end_matches('$').len();
            written.truncate(written.len() - dollars);
            written.extend([code('$').repeat(dollars), code(character)]);
        } else {
            written.push(character);
        }
    }
    written
}

/// The character that a name such as `U+001B` stands for.
pub(crate) fn character(name: &str) -> Option<char> {
    let digits = name.strip_prefix("U+")?;
    let is_code = (4..=6).contains(&digits.len()) && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    char::from_u32(u32::from_str_radix(digits, 16).ok().filter(|_| is_code)?)
}

fn is_forbidden(character: char) -> bool {
    !matches!(character, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

/// The text as it is written between the double quotes of an attribute, with what does not show spelt out.
pub fn attribute_value(text: &str) -> String {
    let spell = |character: char| match character {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '"' => "&quot;".to_owned(),
        '\u{200c}' | '\u{200d}' => format!("&#{};", u32::from(character)),
        _ if character.is_control() => format!("&#{};", u32::from(character)),
        _ => character.to_string(),
    };
    literal(text).chars().map(spell).collect()
}
