//! What `shrink`, `repair` and `explore` say while they search.

use crate::base::text::{count, sanitize};
use crate::cli::console::Audience;
use crate::tools::search::SearchEvent;

pub(super) fn tell(event: SearchEvent, audience: &dyn Audience) {
    audience.progress(&match event {
        SearchEvent::Progress { time, tries, status } => {
            format!("{:>4} s, {}: {status}", time.as_secs(), count(tries, "variant"))
        }
        SearchEvent::Unforkable(obstacle) => {
            format!("the game cannot be copied while {}, so variants take longer", sanitize(&obstacle))
        }
        SearchEvent::CopiesDiffer => {
            "a copy of the paused game plays otherwise than a new process, so each try starts from frame 0"
                .to_owned()
        }
    });
}
