//! The options that the test target and `retake run` share.
//!
//! Cargo passes a flag to every test binary, so each of Retake's own is also a variable.

use std::env;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::BoolishValueParser;
use retake_format::parse_wall_time;
use retake_format::suite::Platform;

use crate::base::parallel;
use crate::game::BrowserChoice;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct RunOptions {
    /// Write the reports to this folder
    #[arg(long, env = "RETAKE_REPORTS", value_name = "DIR")]
    pub(crate) reports: Option<PathBuf>,
    /// The wall-clock limit of each test, such as 10s, in place of the files' own
    #[arg(long, env = "RETAKE_TIMEOUT", value_name = "TIME", value_parser = parse_wall_time)]
    pub(crate) timeout: Option<Duration>,
    /// How long a game may take to reach its hooks [default: 60s]
    #[arg(long, env = "RETAKE_CONNECT_TIMEOUT", value_name = "TIME", value_parser = parse_wall_time)]
    pub(crate) connect_timeout: Option<Duration>,
    /// How many games run at once [default: one for each core]
    #[arg(short, long, visible_alias = "test-threads", env = "RETAKE_JOBS", value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run only replays with one of these categories
    #[arg(long = "category", env = "RETAKE_CATEGORY", value_name = "NAME", value_delimiter = ',')]
    pub(crate) categories: Vec<String>,
    /// Run only the tests that failed when they were last played, or all if none did
    #[arg(long, env = "RETAKE_LAST_FAILED", value_parser = BoolishValueParser::new())]
    pub(crate) last_failed: bool,
    /// Start no more tests once one has failed
    #[arg(long, env = "RETAKE_FAIL_FAST", value_parser = BoolishValueParser::new())]
    pub(crate) fail_fast: bool,
    /// Play each replay this many times, and fail if any frame differs
    #[arg(long, env = "RETAKE_REPEAT", value_name = "N", default_value = "1")]
    pub(crate) repeat: NonZeroU32,
    /// Accept the baselines, snapshots, screenshots, hashes and checksums that differ
    #[arg(long, env = "RETAKE_BLESS", value_parser = BoolishValueParser::new())]
    bless: bool,
    /// Accept the goldens that differ for this platform alone, and keep the others' as they are
    #[arg(long, env = "RETAKE_BLESS_PLATFORM", value_parser = BoolishValueParser::new())]
    pub(crate) bless_platform: bool,
    /// Play the game's web build: in chromium, firefox or the program at =PATH. With `none`, print an address to open
    #[arg(long, env = "RETAKE_BROWSER", value_name = "NAME")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "auto")]
    browser: Option<BrowserChoice>,
    /// Fail a screenshot that finds no graphics adapter, instead of skipping the test [default: in CI]
    #[arg(long, env = "RETAKE_REQUIRE_GPU", value_parser = BoolishValueParser::new(), value_name = "BOOL")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    require_gpu: Option<bool>,
    /// Which tests are played a second time, for the report's pictures and state
    #[arg(long, env = "RETAKE_TRACE", value_enum, value_name = "TESTS", default_value = "failures")]
    pub(crate) trace: Traced,

    /// Leave out tests whose names contain this
    #[arg(long, value_name = "TEXT")]
    pub(crate) skip: Vec<String>,
    /// Filters match whole names
    #[arg(long)]
    pub(crate) exact: bool,
    /// Run only the tests in the case of this name
    #[arg(long, value_name = "NAME")]
    pub(crate) case: Option<String>,
    /// Run only the replays marked `ignore`
    #[arg(long, conflicts_with = "include_ignored")]
    pub(crate) ignored: bool,
    /// Run the replays marked `ignore` too
    #[arg(long)]
    pub(crate) include_ignored: bool,
    /// List the tests, and run none
    #[arg(long)]
    pub(crate) list: bool,
    /// Show the game's output as it comes
    #[arg(long, aliases = ["nocapture", "show-output"], env = "RETAKE_NO_CAPTURE", value_parser = BoolishValueParser::new())]
    no_capture: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Traced {
    Failures,
    All,
    Off,
}

impl RunOptions {
    /// The defaults, with those variables that suit a run to the machine. None makes it bless, or leave a test out.
    #[cfg(feature = "cli")]
    pub(crate) fn plain() -> Result<Self, crate::tools::Error> {
        use clap::{Args, FromArgMatches};
        let applies = |option: &clap::Arg| {
            ["jobs", "timeout", "connect_timeout", "require_gpu"].contains(&option.get_id().as_str())
                && option.get_env().and_then(env::var_os).is_some_and(|value| !value.is_empty())
        };
        let command = Self::augment_args(clap::Command::new("retake"))
            .mut_args(|option| if applies(&option) { option } else { option.env(None) });
        let options =
            command.try_get_matches_from(["retake"]).and_then(|matches| Self::from_arg_matches(&matches));
        options.map_err(|error| crate::tools::Error::Other(error.into()))
    }

    pub(crate) fn blesses(&self) -> bool {
        self.bless || self.bless_platform
    }

    /// In CI nobody reads that a test was skipped.
    pub(crate) fn requires_gpu(&self) -> bool {
        self.require_gpu.unwrap_or_else(crate::base::ci::is_set)
    }

    /// `None` for a native game.
    pub(crate) fn browser(&self) -> Option<&BrowserChoice> {
        self.browser.as_ref().filter(|choice| **choice != BrowserChoice::Off)
    }

    pub(crate) fn platform(&self) -> Platform {
        self.browser().map_or_else(Platform::default, |_| Platform::Web)
    }

    pub(crate) fn jobs(&self) -> usize {
        // A person has one page.
        if self.browser == Some(BrowserChoice::None) {
            return 1;
        }
        let libtest = || env::var("RUST_TEST_THREADS").ok()?.parse().ok();
        parallel::jobs_or_cores(self.jobs.or_else(libtest))
    }

    pub(crate) fn shows_output(&self) -> bool {
        self.no_capture || env::var_os("RUST_TEST_NOCAPTURE").is_some_and(|value| value != "0")
    }

    /// Whether the replays marked `ignore` are played.
    pub(crate) fn plays_ignored(&self) -> bool {
        self.ignored || self.include_ignored
    }
}
