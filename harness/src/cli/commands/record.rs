//! `retake record`.

use crate::base::text::{count, show_path};
use crate::cli::console::{self, print_faults};
use crate::cli::status::Status;
use crate::report::fault_text;
use crate::tools::Error;
use crate::tools::record::{self, Options, Questions, RecordEvent, Remedy};

pub(super) fn run(options: Options) -> Result<Status, Error> {
    record::run(options, &print, &Questions { remedy: &remedy, agrees: &super::reflect::agrees })
        .map(Status::of)
}

fn remedy(can_reflect: bool) -> Remedy {
    let reflect = if can_reflect { "[r]eflect them in the game's source, " } else { "" };
    loop {
        match console::answer(&format!(
            "The play is saved. Now {reflect}[e]xclude them by name, or do [n]othing?"
        ))
        .as_deref()
        {
            Some("r" | "reflect") if can_reflect => return Remedy::Reflect,
            Some("e" | "exclude") => return Remedy::Exclude,
            Some("n" | "nothing") | None => return Remedy::None,
            Some(_) => {}
        }
    }
}

fn print(event: RecordEvent) {
    match event {
        RecordEvent::Began => {
            say_aside!("Recording. To finish, close the window, quit the game or press Ctrl-C here.")
        }
        RecordEvent::Output(text) => console::echo(&text),
        RecordEvent::NothingRecorded => say_aside!("Nothing was recorded."),
        RecordEvent::NoBaseline => {
            say_aside!("warning: the game has no reflected state, so the recording has no baseline")
        }
        RecordEvent::Written { path, frames, fps } => {
            let seconds = frames / u64::from(fps);
            say!(
                "wrote {}: {} ({}:{:02})",
                show_path(&path),
                count(frames, "frame"),
                seconds / 60,
                seconds % 60
            );
        }
        RecordEvent::Unread(fault) => say!("\n{}\n", fault_text(&fault, true)),
        RecordEvent::Reflect(event) => super::reflect::print(event),
        RecordEvent::Unblessed(next) => say!(
            "\nthe recording has no baseline yet. Once all is readable or excluded, bless it: {}",
            next.command
        ),
        RecordEvent::Reproduces { panic_frame: Some(frame) } => {
            say!("it reproduces: replayed headless, the game panics on frame {frame} again")
        }
        RecordEvent::Reproduces { panic_frame: None } => {
            say!("it reproduces: replayed headless, the state is the same and every check holds")
        }
        RecordEvent::Departs { faults, last_match, frame } => {
            print_faults(&faults);
            let when = last_match.map_or(format!("on frame {frame}"), |good| {
                format!("after frame {good}, and by frame {frame}")
            });
            say!("\nit does not reproduce: replayed headless, the game goes another way {when}");
            say!("looking for the cause; Ctrl-C stops that, and the recording is kept\n");
        }
        RecordEvent::Doctor(event) => super::doctor::tell(event, &crate::cli::console::Terminal),
        RecordEvent::Explained { faults, cause, next } => {
            print_faults(&faults);
            say!("\nthe cause: {cause}\n\nexamine it again: {}", next.command);
        }
        RecordEvent::Tidied => say!("tidied it, as far as it still plays the same"),
        RecordEvent::Fails(objection) => {
            say!("\nthe recording is kept, but its test {} fails:", objection.test);
            print_faults(&objection.faults);
        }
    }
}
