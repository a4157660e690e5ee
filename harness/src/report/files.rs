//! The three reports, each with what the start of Retake's own holds, so that nobody else's file is replaced.

pub(super) const PAGE: &str = "index.html";
pub(super) const PAGE_MARK: &str = r#"<meta name="generator" content="Retake">"#;

pub(super) const JUNIT: &str = "junit.xml";
pub(super) const JUNIT_MARK: &str = "<testsuites name=\"retake\"";

pub(super) const RESULTS: &str = "results.json";
pub(super) const RESULTS_MARK: &str = "\"format\":\"retake-results\"";
