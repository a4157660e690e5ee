//! Starting a game in a browser's page, in place of a process.

use std::fs::File;
use std::sync::Arc;

use retake_format::suite::Suite;

use super::browser::{self, Plan, Visit};
use super::{Browser, Ending, Launch};

const LEAVE_IT_OUT: &str = r#"to leave the suite out there, give it <Skip on="web" reason="…"/>"#;

impl Launch<'_> {
    /// `output` takes the page's console.
    pub(super) fn start_in_page(&mut self, browser: &Browser, output: File) -> Result<Arc<Visit>, Ending> {
        let of_suite = |reason: String| Ending::CannotStart(format!("{reason}\n{LEAVE_IT_OUT}"));
        if let Some(setting) = native_setting(self.suite) {
            return Err(of_suite(format!("a browser cannot give a game the suite's {setting}")));
        }
        let site = browser.site(&self.game.exe).map_err(|error| of_suite(error.to_string()))?;
        let is_first = self.lease.is_none();
        let storage = is_first.then(|| browser::user_data(self.suite)).transpose().map_err(of_suite)?;
        let lease = self.lease.take().map_or_else(|| browser.lease(), Ok);
        let lease = self.lease.insert(lease.map_err(|error| Ending::CannotStart(error.to_string()))?);

        let plan = Plan::new(&site, self.entropy.to_string(), storage, self.suite.screen);
        let visit = Visit::new(plan, site, (self.game.asset_root(), browser.assets().to_owned()), output);
        lease.seat().begin(&visit, self.connect_timeout, self.cancel)?;
        Ok(visit)
    }
}

/// To play without it could pass a test that tests nothing.
fn native_setting(suite: &Suite) -> Option<&'static str> {
    let settings = [
        ("<Arg>", !suite.args.is_empty()),
        ("<Env>", !suite.env.is_empty()),
        (r#"display="true""#, suite.display),
    ];
    settings.into_iter().find_map(|(name, is_set)| is_set.then_some(name))
}
