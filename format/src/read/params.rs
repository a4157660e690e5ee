//! Parameters, and filling them into values.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::values::{Read, ValueError, brief, hint};
use crate::{escape, limits};

/// The parameters of one use of a file. A value is `None` where it cannot be known: in a strip that is
/// checked on its own, and after a mistake.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Params(pub(super) BTreeMap<String, Option<Rc<str>>>);

impl Params {
    /// Replaces each `${name}` and `${U+001B}`. What is put in is not looked at again. Gives `None` if it needs a value
    /// that is not known.
    pub(super) fn fill<'a>(&self, text: &'a str) -> Read<Option<Cow<'a, str>>> {
        if !text.contains("${") {
            return Ok(Some(Cow::Borrowed(text)));
        }
        let (mut filled, mut rest, mut known, mut added) = (String::new(), text, true, 0);
        while let Some((before, after)) = rest.split_once("${") {
            if let Some(before) = before.strip_suffix('$') {
                filled.extend([before, "${"]);
                rest = after;
                continue;
            }
            let (name, after) = after.split_once('}').ok_or_else(|| {
                ValueError::new("has a ${ that is not closed with }")
                    .help("for those two characters, write $${")
            })?;
            if let Some(character) = escape::character(name).filter(|_| !self.0.contains_key(name)) {
                filled.push_str(before);
                filled.push(character);
                rest = after;
                continue;
            }
            let value = self.0.get(name.trim()).ok_or_else(|| self.undeclared(name))?;
            known &= value.is_some();
            let value = value.as_deref().unwrap_or_default();
            added += value.len();
            if added > limits::FILLED_VALUE_BYTES {
                let limit = limits::FILLED_VALUE_BYTES >> 10;
                return Err(ValueError::new(format!(
                    "takes more than the limit of {limit} KiB from parameters"
                )));
            }
            filled.extend([before, value]);
            rest = after;
        }
        filled.push_str(rest);
        Ok(known.then_some(Cow::Owned(filled)))
    }

    fn undeclared(&self, name: &str) -> ValueError {
        let help = hint(name, self.0.keys().map(String::as_str));
        let name = brief(name);
        ValueError::new(format!("uses the unknown parameter `{name}`")).help(help.unwrap_or_else(|| {
            format!(
                "a strip or a replay declares it with <Param name=\"{name}\"/>; for the characters ${{, write $${{"
            )
        }))
    }
}

pub(super) fn name(text: &str) -> Read<String> {
    let name = super::values::name(text)?;
    match name.contains(['$', '{', '}']) {
        true => Err(ValueError::new("may not hold $, { or }")),
        false => Ok(name),
    }
}
