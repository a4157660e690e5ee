//! `retake review`.

use std::io::{self, BufRead};

use crate::base::interrupt;
use crate::base::text::{count, sanitize, show_path};
use crate::cli::console;
use crate::cli::status::Status;
use crate::report::fault_text;
use crate::tools::Error;
use crate::tools::review::{self, Answer, Options, ReviewEvent};

pub(super) fn run(options: Options) -> Result<Status, Error> {
    let totals = review::run(options, &print, &ask)?;
    say!("\n{} accepted, {} left", count(totals.accepted, "difference"), totals.left);
    Ok(Status::of(totals.left == 0))
}

fn print(event: ReviewEvent) {
    match event {
        ReviewEvent::Playing(replays) => {
            say_aside!("Playing {} with goldens.", count(replays as u64, "replay"))
        }
        ReviewEvent::Unblessable { test, fault } => {
            say!(
                "\n{} went wrong in another way, so it cannot be blessed: {}",
                sanitize(&test),
                fault.brief()
            );
        }
        ReviewEvent::Differs { test, mut fault, pictures, changes } => {
            fault.pictures = None;
            say!("\n{}\n\n{}", sanitize(&test), fault_text(&fault, true));
            for picture in &pictures {
                say!("   picture  {}", show_path(picture));
            }
            say!("\naccepting it changes:");
            for change in &changes {
                say!("  {}", sanitize(change));
            }
        }
        ReviewEvent::NotBlessed(faults) => console::print_faults(&faults),
    }
}

/// The end of the input accepts nothing.
fn ask() -> Result<Answer, Error> {
    loop {
        say!("\naccept (a), reject (r), accept all (A) or quit (q)?");
        let line =
            interrupt::unless_requested(|| io::stdin().lock().lines().next()).ok_or(Error::INTERRUPTED)?;
        return Ok(match line.and_then(Result::ok).as_deref().map(str::trim) {
            Some("a" | "accept") => Answer::Accept,
            Some("A" | "accept all") => Answer::AcceptAll,
            Some("r" | "reject" | "s" | "skip") => Answer::Reject,
            Some("q" | "quit") | None => Answer::Quit,
            Some(_) => continue,
        });
    }
}
