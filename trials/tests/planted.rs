//! Ten planted bugs: that each can be met, and with `--ignored`, how many of them `retake explore` finds.
//! `TRIAL_SEED` is the explorer's seed. `TRIAL_RETAKE` and `TRIAL_GAME` are the absolute paths of other builds to use.

#[path = "../../fixtures/support/as_retake.rs"]
mod as_retake;
#[path = "planted/bugs.rs"]
mod bugs;
#[path = "planted/measure.rs"]
mod measure;
#[path = "planted/project.rs"]
mod project;
#[path = "planted/steps.rs"]
mod steps;

use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

use libtest_mimic::{Arguments, Trial};

use self::bugs::{BUGS, Bug, GAMES};
use self::project::{Project, written};

static MEASURED: AtomicUsize = AtomicUsize::new(0);
static FOUND: AtomicUsize = AtomicUsize::new(0);

fn main() -> ExitCode {
    if let Some(code) = as_retake::serve() {
        return code;
    }
    let mut trials = vec![test("steps".to_owned(), steps::are_deleted_one_at_a_time)];
    trials.extend(GAMES.map(|game| test(format!("start::{game}"), move || start_meets_no_bug(game))));
    for bug in &BUGS {
        trials.push(test(format!("witness::{}", bug.name), || witness_fails_only_with(bug)));
        trials.push(test(format!("measure::{}", bug.name), || report_on(bug)).with_ignored_flag(true));
    }
    let mut arguments = Arguments::from_args();
    if arguments.ignored || arguments.include_ignored {
        // Explorations side by side would take each other's time.
        arguments.test_threads = Some(1);
    }
    let conclusion = libtest_mimic::run(&arguments, trials);
    if let measured @ 1.. = MEASURED.load(Ordering::Relaxed) {
        println!("{} of {measured}", FOUND.load(Ordering::Relaxed));
    }
    conclusion.exit_code()
}

fn test(name: String, body: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        body();
        Ok(())
    })
}

fn start_meets_no_bug(game: &'static str) {
    let names = BUGS.iter().filter(|bug| bug.game() == game).map(|bug| bug.name);
    for name in names.chain([""]) {
        let run = Project::new(game, name).run(&written(game, "start"));
        assert!(run.has_passed(), "with {name:?}: {}", run.printed);
    }
}

fn witness_fails_only_with(bug: &Bug) {
    let witness = written(bug.game(), bug.name);
    let clean = Project::new(bug.game(), "").run(&witness);
    assert!(clean.has_passed(), "{}", clean.printed);
    let faulty = Project::new(bug.game(), bug.name).run(&witness);
    assert!(faulty.shows(bug), "{}", faulty.printed);
}

fn report_on(bug: &Bug) {
    MEASURED.fetch_add(1, Ordering::Relaxed);
    let outcome = measure::explore_for(bug);
    FOUND.fetch_add(usize::from(outcome.is_found()), Ordering::Relaxed);
    print!("{outcome} ... ");
}
