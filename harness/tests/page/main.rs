//! The report's page, in a real browser.
//!
//! Without Chromium these tests are reported as ignored, which libtest cannot decide at run time. With
//! `RETAKE_NO_SKIP=1` they fail instead.

mod browser;
mod cases;

/// The pages are made from made-up outcomes, by the crate's private modules.
#[path = "../../src"]
#[allow(dead_code, unused_imports, reason = "only the reports are used here")]
mod harness {
    pub(crate) mod base;
    pub(crate) mod game;
    pub(crate) mod judge;
    pub(crate) mod report;
}

use std::env;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use self::harness::{base, game, judge, report};

macro_rules! named {
    ($($test:ident),* $(,)?) => { [$((stringify!($test), cases::$test as fn())),*] };
}

fn main() -> ExitCode {
    let is_skipped =
        browser::find_chromium().is_none() && env::var_os("RETAKE_NO_SKIP").is_none_or(|value| value != "1");
    let tests = named![
        a_red_run_opens_on_its_failure_and_works_by_keyboard,
        hostile_text_stays_text,
        a_page_of_5000_tests_loads_and_draws_only_what_is_in_view,
    ];
    let trials = tests.map(|(name, test)| {
        let run = move || {
            test();
            Ok(())
        };
        Trial::test(name, run).with_ignored_flag(is_skipped)
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit_code()
}
