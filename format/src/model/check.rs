//! Checks of values, objects, the clipboard and the log.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Locator;

/// `<Check>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// What is looked at.
    pub subject: Subject,
    /// All must hold; at least one.
    pub conditions: Vec<Condition>,
    /// How far numbers may be from `equals` and `not`.
    pub tolerance: f64,
    /// How long it waits for the conditions to hold.
    pub within: u64,
    /// How long they must then go on holding.
    pub hold: Hold,
    /// Check every match, not just one.
    pub each: bool,
    /// The name of a remembered number to subtract first.
    pub minus: Option<String>,
    /// The author's words for a failure.
    pub message: Option<String>,
    /// A mark has written it, and no person.
    pub is_recorded: bool,
}

impl Check {
    /// The attribute that blessing may refresh in a check that a mark has written, with its value.
    pub fn recorded_value(&self) -> Option<(&'static str, String)> {
        let is_as_written =
            (self.within, self.hold, self.each, &self.minus) == (0, Hold::Frames(0), false, &None);
        match (&self.subject, &self.conditions[..]) {
            _ if !self.is_recorded || !is_as_written => None,
            (_, [Condition::Equals(value)]) => Some(("equals", value.clone())),
            (Subject::Object(_), [Condition::Count(count)]) => Some(("count", count.to_string())),
            (Subject::Object(locator), [Condition::Exists(true)]) => Some(("text", locator.text.clone()?)),
            _ => None,
        }
    }

    /// The same check with another [recorded value](Self::recorded_value).
    #[must_use]
    pub fn with_recorded_value(&self, new: &str) -> Self {
        let mut check = self.clone();
        match (&mut check.subject, &mut check.conditions[..]) {
            (_, [Condition::Equals(value)]) => new.clone_into(value),
            (_, [Condition::Count(count)]) => *count = new.parse().unwrap_or(0),
            (Subject::Object(locator), _) => locator.text = Some(new.to_owned()),
            _ => {}
        }
        check
    }

    /// Whether it is a mark's check of a place or a float, which any other timing changes.
    pub fn is_recorded_measure(&self) -> bool {
        self.tolerance > 0.0 && self.recorded_value().is_some()
    }

    /// The names of the remembered values that it needs.
    pub fn remembered_names(&self) -> impl Iterator<Item = &str> {
        self.conditions.iter().filter_map(Condition::remembered_name).chain(self.minus.as_deref())
    }

    /// Whether any subject that exists meets it.
    pub fn asks_only_for_existence(&self) -> bool {
        let counts_objects = matches!(self.subject, Subject::Object(_)) && self.minus.is_none();
        self.conditions.iter().all(|condition| match condition {
            Condition::CountMin(least) => *least <= u64::from(counts_objects),
            other => *other == Condition::Exists(true),
        })
    }

    /// Whether it holds in every game, since any number of objects that it could find meets it.
    pub fn cannot_fail(&self) -> bool {
        let Subject::Object(locator) = &self.subject else { return false };
        let holds_anyway = |condition: &Condition| match condition {
            Condition::CountMin(least) => *least == 0,
            Condition::CountMax(most) => *most > 0 && locator.index.is_some(),
            _ => false,
        };
        self.minus.is_none() && self.conditions.iter().all(holds_anyway)
    }

    /// One exact condition, on one frame.
    pub fn new(subject: Subject, condition: Condition) -> Self {
        let (conditions, hold) = (vec![condition], Hold::Frames(0));
        let (minus, message) = (None, None);
        Self {
            subject,
            conditions,
            tolerance: 0.0,
            within: 0,
            hold,
            each: false,
            minus,
            message,
            is_recorded: false,
        }
    }
}

/// How long a check must go on holding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hold {
    /// This many frames after the first; 0 for that frame alone.
    Frames(u64),
    /// Until the replay ends.
    Rest,
    /// Until the replay ends, on each frame on which its subject exists. There must be one such frame.
    Always,
}

impl Hold {
    /// Whether the check goes on beside the events below it, until the replay ends.
    pub fn lasts_to_the_end(self) -> bool {
        matches!(self, Self::Rest | Self::Always)
    }
}

/// What a check, `Set`, `Remember` or `Watch` is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    /// An object alone.
    Object(Locator),
    /// A value of an object. It has a component, a property or both.
    Component {
        /// The object.
        locator: Locator,
        /// The component's type.
        component: Option<String>,
        /// A reflection path into it.
        property: Option<String>,
    },
    /// A resource or a part of one.
    Resource {
        /// The resource's type.
        name: String,
        /// A reflection path into it.
        property: Option<String>,
    },
    /// The current value of the state with this type.
    State(String),
}

impl Subject {
    /// How its objects are found, if it has any.
    pub fn locator(&self) -> Option<&Locator> {
        match self {
            Self::Object(locator) | Self::Component { locator, .. } => Some(locator),
            Self::Resource { .. } | Self::State(_) => None,
        }
    }
}

/// Shows the subject as the attributes that name it.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let property = match self {
            Self::Object(locator) => return locator.fmt(f),
            Self::State(name) => return write!(f, "state=\"{name}\""),
            Self::Resource { name, property } => {
                write!(f, "resource=\"{name}\"")?;
                property
            }
            Self::Component { locator, component, property } => {
                locator.fmt(f)?;
                if let Some(component) = component {
                    write!(f, " component=\"{component}\"")?;
                }
                property
            }
        };
        property.iter().try_for_each(|property| write!(f, " property=\"{property}\""))
    }
}

/// One thing that must be so. Values stay text, to be read as the type that they meet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Condition {
    /// `equals`.
    Equals(String),
    /// `not`.
    Not(String),
    /// `above`: a number, already trimmed and known to parse as `f64`, like the next three.
    Above(String),
    /// `below`.
    Below(String),
    /// `min`.
    Min(String),
    /// `max`.
    Max(String),
    /// `contains`.
    Contains(String),
    /// `matches`: a regular expression that is known to compile.
    Matches(String),
    /// `exists`: of an object, a component of one, or a resource.
    Exists(bool),
    /// `count`: of an object alone, like the next three.
    Count(u64),
    /// `count-min`.
    CountMin(u64),
    /// `count-max`.
    CountMax(u64),
    /// `visible`.
    Visible(bool),
    /// `enabled`.
    Enabled(bool),
    /// `in-view`.
    InView(bool),
    /// `finite`.
    Finite(bool),
    /// `same-as`: the name of a remembered value, like the next.
    SameAs(String),
    /// `differs-from`.
    DiffersFrom(String),
}

impl Condition {
    /// The name of the remembered value that it compares with.
    pub fn remembered_name(&self) -> Option<&str> {
        if let Self::SameAs(name) | Self::DiffersFrom(name) = self { Some(name) } else { None }
    }

    /// Whether it is about how an object looks, which is unknown until the game has been laid out.
    pub fn needs_layout(&self) -> bool {
        matches!(self, Self::Visible(_) | Self::Enabled(_) | Self::InView(_))
    }
}

/// `<CheckClipboard>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckClipboard {
    /// What its text must meet; at least one.
    pub conditions: Vec<Condition>,
    /// How far a number may be from `equals` and `not`.
    pub tolerance: f64,
    /// How long it waits for that.
    pub within: u64,
    /// The author's words for a failure.
    pub message: Option<String>,
}

/// `<CheckLog>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckLog {
    /// What the line says.
    pub pattern: LogPattern,
    /// Its level must be this or worse.
    pub level: Option<Level>,
    /// How long it waits for the line.
    pub within: u64,
    /// When false, no such line may have been logged so far.
    pub exists: bool,
    /// The author's words for a failure.
    pub message: Option<String>,
}

/// What a log line must say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LogPattern {
    /// A substring; the empty one where only the level matters.
    Contains(String),
    /// A regular expression that is known to compile.
    Matches(String),
}

/// How serious a log line is. A greater level is worse.
///
/// ```
/// # use retake_format::model::Level;
/// // `fail-on-log="warn"` fails a test on a warning, and on anything worse.
/// assert!(Level::Error > Level::Warn);
/// assert_eq!(Level::Warn.name(), "warn");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    /// The finest detail.
    Trace,
    /// For the developer.
    Debug,
    /// Ordinary news.
    Info,
    /// Something looks wrong.
    Warn,
    /// Something is wrong.
    Error,
}

impl Level {
    /// Its name in a file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Trace => "trace",
            Self::Debug => "debug",
            Self::Info => "info",
            Self::Warn => "warn",
            Self::Error => "error",
        }
    }
}
