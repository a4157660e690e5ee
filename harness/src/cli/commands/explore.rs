//! `retake explore`.

use crate::base::text::{count, sanitize, show_path};
use crate::cli::console;
use crate::cli::status::Status;
use crate::report::fault_text;
use crate::tools::Error;
use crate::tools::explore::{self, Effort, ExploreEvent, Options, RoamEvent, Written};

pub(super) fn run(options: Options) -> Result<Status, Error> {
    let conclusion = explore::run(options, &print)?;
    for warning in &conclusion.warnings {
        say_aside!("warning: {warning}");
    }
    say!("\n{}; the page is {}", conclusion.outcome, show_path(&conclusion.page));
    for error in &conclusion.errors {
        say_aside!("error: {error}");
    }
    Ok(if conclusion.is_well && !conclusion.errors.is_empty() {
        Status::Unusable
    } else {
        Status::of(conclusion.is_well)
    })
}

fn print(event: ExploreEvent) {
    let stamp = |effort: Effort| format!("{:>4} s, {}", effort.time.as_secs(), count(effort.frames, "frame"));
    let run_it = |what: &str, Written { path, size, command }: Written| {
        say!("{what}: {} ({size})\nrun it: {command}", show_path(&path))
    };
    match event {
        ExploreEvent::NoArchiveIn(path) => {
            say_aside!("warning: there is no {} in {}", explore::ARCHIVE_FILE, show_path(&path))
        }
        ExploreEvent::PlayingStarts(replays) => {
            say_aside!("playing {} to start from", count(replays as u64, "replay"))
        }
        ExploreEvent::OnTheWay(fault) => console::warn_on_the_way(&fault),
        ExploreEvent::Merged(path, known) => {
            say_aside!("going on from {}, with {}", show_path(&path), count(known as u64, "situation"))
        }
        ExploreEvent::Roam(RoamEvent::Progress(effort, summary)) => {
            say_aside!("{}: {summary}", stamp(effort))
        }
        ExploreEvent::Roam(RoamEvent::Met(effort, headline)) => {
            say_aside!("{}: met {headline}", stamp(effort))
        }
        ExploreEvent::Roam(RoamEvent::Unforkable(obstacle)) => {
            say_aside!("the game cannot be copied while {}, so exploring is slower", sanitize(&obstacle))
        }
        ExploreEvent::Explored(effort, summary) => say!("explored {effort}: {summary}"),
        ExploreEvent::Proving(headline) => say_aside!("\nproving {headline}"),
        ExploreEvent::Search(event) => super::search::tell(event, &crate::cli::console::Terminal),
        ExploreEvent::Proved(written, fault) => {
            if let Some(fault) = fault {
                say!("{}", fault_text(&fault, true));
            }
            run_it("fault", written);
        }
        ExploreEvent::Flaky { headline, written, ending } => {
            say!("flaky: {headline}\nit has not come again: {ending}");
            say!("its input is in {}\nfind out why: {}", show_path(&written.path), written.command);
        }
        ExploreEvent::PartlyShrunk(command) => {
            say!("the time ran out, so some of its steps may do nothing\nshrink it further: {command}")
        }
        ExploreEvent::OnlySlow => say_aside!("it was only a slow frame"),
        ExploreEvent::Playthrough(written) => run_it("playthrough", written),
    }
}
