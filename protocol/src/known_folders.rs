//! How a game on Windows refuses to start where it could reach the developer's own saves.
//!
//! It does so before `main`, when there is no link yet: it prints each folder, and exits.

/// Holds the home that the harness has made for the test.
pub const HOME_VARIABLE: &str = "RETAKE_HOME";

/// Lists, with commas, the known folders in which the game keeps nothing.
pub const UNUSED_VARIABLE: &str = "RETAKE_UNUSED_FOLDERS";

/// What a game exits with if a known folder lies outside the test's home.
pub const EXIT_CODE: i32 = 78;

const LINE_START: &str = "retake: a known folder lies outside the test's home: ";

/// A known folder that lies outside the test's home.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StrayFolder {
    /// As Windows names it, without `FOLDERID_`.
    pub name: String,
    /// Where it is.
    pub path: String,
}

impl StrayFolder {
    /// The line that the game prints.
    pub fn to_line(&self) -> String {
        format!("{LINE_START}{} is {}", self.name, self.path)
    }

    /// The folder that a line of the game's output tells of.
    pub fn from_line(line: &str) -> Option<Self> {
        let (name, path) = line.strip_prefix(LINE_START)?.split_once(" is ")?;
        Some(Self { name: name.to_owned(), path: path.to_owned() })
    }
}
