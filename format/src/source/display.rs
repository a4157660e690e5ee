//! Mistakes as plain text.

use std::fmt;

use super::{Diagnostic, Invalid, Span};

/// Shows `path:line:column`, or the path alone for a whole file.
impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(f, "{}", self.path.display()),
            line => write!(f, "{}:{line}:{}", self.path.display(), self.column),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 160;
        write!(f, "{}: {}", self.span, self.message)?;
        let line = &self.span.line_text;
        // Of a long line, the part around the mistake.
        let skipped =
            if line.len() > SHOWN { (self.span.column as usize).saturating_sub(SHOWN / 2) } else { 0 };
        let shown: String = line.chars().skip(skipped).take(SHOWN).collect();
        if !shown.trim().is_empty() {
            write!(f, "\n    {}", shown.trim())?;
        }
        for span in &self.included_from {
            write!(f, "\n  included from {span}")?;
        }
        self.help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Invalid {}
