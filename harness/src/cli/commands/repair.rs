//! `retake repair`.

use crate::base::text::{count, sanitize};
use crate::cli::console::Audience;
use crate::cli::status::Status;
use crate::tools::Error;
use crate::tools::repair::{self, Options, RepairEvent, Totals};

const MOST_LINES: usize = 12;

pub(super) fn run(options: Options, audience: &dyn Audience) -> Result<Status, Error> {
    let Totals { repaired, left, passing } = repair::run(options, &|event| tell(event, audience))?;
    audience.say(&format!(
        "{} repaired, {left} left failing, {passing} passing already",
        count(repaired, "replay")
    ));
    Ok(Status::of(left == 0))
}

fn tell(event: RepairEvent, audience: &dyn Audience) {
    match event {
        RepairEvent::Began { name, fault } => {
            audience.progress(&format!("repairing {name}: {}", fault.brief()))
        }
        RepairEvent::Search(event) => super::search::tell(event, audience),
        RepairEvent::Repaired { name, effort, in_game, mut in_file, in_baselines } => {
            audience.say(&format!(
                "repaired {name}{}",
                effort.map(|effort| format!(", after {effort}")).unwrap_or_default()
            ));
            if in_file.is_empty() {
                in_file.push("nothing, since it follows a file that was retimed".to_owned());
            } else if in_file.len() > MOST_LINES {
                let more = in_file.split_off(MOST_LINES).len();
                in_file.push(count(more as u64, "more change"));
            }
            let in_game = in_game.iter().map(|fault| fault.brief()).collect();
            for (place, lines) in [("game", in_game), ("file", in_file), ("baseline", in_baselines)] {
                for line in lines {
                    audience.say(&format!("  in the {place}: {}", sanitize(&line)));
                }
            }
            audience.say("");
        }
        RepairEvent::PassesNow { name } => {
            audience.say(&format!("{name} passes now, with the file that it includes\n"))
        }
        RepairEvent::Left { name, reason, faults } => {
            audience.say(&format!("left {name} as it was: {reason}"));
            for fault in &faults {
                audience.show(fault);
            }
            audience.say("");
        }
    }
}
