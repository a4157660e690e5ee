//! Matching the names of systems and types as text.

/// A name in which each `*` stands for any text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pattern(pub(crate) &'static str);

impl Pattern {
    pub(crate) fn matches(self, name: &str) -> bool {
        let Some((middle, end)) = self.0.rsplit_once('*') else { return name == self.0 };
        let mut parts = middle.split('*');
        let rest = parts.next().and_then(|start| name.strip_prefix(start));
        parts.fold(rest, |rest, part| Some(rest?.split_once(part)?.1)).is_some_and(|rest| rest.ends_with(end))
    }

    /// What the one `*` of this pattern stands for in `name`.
    pub(crate) fn inside(self, name: &str) -> Option<&str> {
        let (start, end) = self.0.split_once('*')?;
        name.strip_prefix(start)?.strip_suffix(end)
    }
}
