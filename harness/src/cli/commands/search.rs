//! What `shrink`, `repair` and `explore` say while they search.

use crate::base::text::{count, sanitize};
use crate::tools::search::SearchEvent;

pub(super) fn print(event: SearchEvent) {
    match event {
        SearchEvent::Progress { time, tries, status } => {
            say_aside!("{:>4} s, {}: {status}", time.as_secs(), count(tries, "variant"))
        }
        SearchEvent::Unforkable(obstacle) => {
            say_aside!("the game cannot be copied while {}, so variants take longer", sanitize(&obstacle))
        }
        SearchEvent::CopiesDiffer => say_aside!(
            "a copy of the paused game plays otherwise than a new process, so each try starts from frame 0"
        ),
    }
}
