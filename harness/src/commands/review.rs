//! `retake review`: goes through the goldens that differ, and blesses those that the user accepts.

use std::io::{self, BufRead};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use retake_format::protocol::{Mode, Request};

use super::{GameArgs, Purpose, SingleReplay};
use crate::error::Error;
use crate::files::{Changes, WriteError};
use crate::golden::{self, Pending};
use crate::launch::Playback;
use crate::outcome::{Fault, Outcome};
use crate::proof::Prover;
use crate::status::Status;
use crate::text::{count, sanitize, show_path};
use crate::{action, batch, interrupt, options, report, verdict};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Replays, folders of replays or suite files [default: the project's suites, or else its replays]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How many games run at once [default: one for each core]
    #[arg(short, long, env = "RETAKE_JOBS", value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Accept,
    AcceptAll,
    Reject,
    Quit,
}

struct Review {
    /// For the ledger of blessing, and for pictures.
    folder: tempfile::TempDir,
    /// The answer that stands for all that follow.
    standing: Option<Answer>,
    accepted: u64,
    left: u64,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let folder = tempfile::tempdir().map_err(WriteError::at(&std::env::temp_dir()))?;
    let mut review = Review { folder, standing: None, accepted: 0, left: 0 };
    let singles = args.game.open_all(&args.paths, Purpose::Change, |replay| {
        let is_played = replay.settings.ignore.is_none() && replay.settings.known_failure.is_none();
        is_played && replay.events().any(|event| action::golden(&event.action).is_some())
    })?;
    say_aside!("Playing {} with goldens.", count(singles.len() as u64, "replay"));
    // With `bless`, the game gives its true checksums, and writes nothing.
    let launches = singles.iter().map(|it| it.launch(Request { bless: true, ..it.request(Mode::Test) }));
    let finished = batch::play_all(launches.collect(), options::jobs_or_cores(args.jobs))?;
    for (single, finished) in singles.iter().zip(finished) {
        review.test(single, finished.playback)?;
    }
    say!("\n{} accepted, {} left", count(review.accepted, "difference"), review.left);
    Ok(if review.left == 0 { Status::Success } else { Status::Failure })
}

fn show(fault: &Fault) {
    say!("{}", report::fault_text(fault, report::colour_wanted()));
}

impl Review {
    fn test(&mut self, single: &SingleReplay, mut playback: Playback) -> Result<(), Error> {
        let (context, name) = (single.context(), sanitize(&single.case.name));
        let mut outcome = Outcome { faults: verdict::faults(context, &playback), ..Outcome::default() };
        let pending = golden::pending(context, std::mem::take(&mut playback.captures), &mut outcome);
        if let Some(fault) = outcome.faults.first() {
            say!("\n{name} went wrong in another way, so it cannot be blessed: {}", fault.brief());
            self.left += 1;
            return Ok(());
        }
        let (mut accepted, mut left, mut interruption) = (Vec::new(), Vec::new(), Ok(()));
        for pending in pending {
            if self.standing != Some(Answer::Quit) {
                say!("\n{name}\n");
                self.describe(&pending, &outcome)?;
            }
            let answer = self.standing.map_or_else(ask, Ok).unwrap_or_else(|error| {
                // What has been accepted so far is still written.
                interrupt::forget();
                interruption = Err(error);
                Answer::Quit
            });
            self.standing = Some(answer).filter(|answer| matches!(answer, Answer::AcceptAll | Answer::Quit));
            match answer {
                Answer::Accept | Answer::AcceptAll => accepted.push(pending),
                Answer::Reject | Answer::Quit => left.push(pending.fault),
            }
        }
        self.left += left.len() as u64;
        self.bless(single, accepted, &left);
        interruption
    }

    fn bless(&mut self, single: &SingleReplay, accepted: Vec<Pending>, left: &[Fault]) {
        let (number, mut result) = (accepted.len() as u64, Outcome::default());
        let prove = |changes: &Changes| Prover { tolerated: left, ..single.prover(None) }.objection(changes);
        golden::accept(single.context(), accepted, self.folder.path(), &prove, &mut result);
        result.faults.iter().for_each(show);
        *(if result.faults.is_empty() { &mut self.accepted } else { &mut self.left }) += number;
    }

    fn describe(&self, pending: &Pending, outcome: &Outcome) -> Result<(), Error> {
        show(&Fault { pictures: None, ..pending.fault.clone() });
        if let Some(pictures) = &pending.fault.pictures {
            for name in pictures.expected.iter().chain([&pictures.actual]).chain(&pictures.difference) {
                say!("   picture  {}", show_path(&save(self.folder.path(), name, outcome)?));
            }
        }
        say!("\naccepting it changes:");
        pending.changes.iter().for_each(|change| say!("  {}", sanitize(change)));
        Ok(())
    }
}

fn save(folder: &Path, name: &str, outcome: &Outcome) -> Result<PathBuf, Error> {
    let content = outcome.attachments.iter().find(|it| it.name == name).and_then(|it| it.unsaved.as_deref());
    let path = folder.join(name);
    std::fs::write(&path, content.unwrap_or_default()).map_err(WriteError::at(&path))?;
    Ok(path)
}

/// The end of the input accepts nothing.
fn ask() -> Result<Answer, Error> {
    loop {
        say!("\naccept (a), reject (r), accept all (A) or quit (q)?");
        let line =
            interrupt::unless_requested(|| io::stdin().lock().lines().next()).ok_or(Error::Interrupted)?;
        return Ok(match line.and_then(Result::ok).as_deref().map(str::trim) {
            Some("a" | "accept") => Answer::Accept,
            Some("A" | "accept all") => Answer::AcceptAll,
            Some("r" | "reject" | "s" | "skip") => Answer::Reject,
            Some("q" | "quit") | None => Answer::Quit,
            Some(_) => continue,
        });
    }
}
