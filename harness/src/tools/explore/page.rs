//! The page of an exploration. It has no script, so that any CI server shows it whole.

mod drawings;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};

use super::faults::{Examined, Proof, Written};
use super::folder::PAGE_MARK;
use super::playthrough::Playthrough;
use super::roam::{ButtonStatus, Log};
use crate::base::text::{count, sanitize};
use crate::report::fault_text;

const STYLE: &str = include_str!("page/style.css");
const MOST_MAPS: usize = 6;
const MOST_LISTED: usize = 200;

pub(super) struct Page<'a> {
    pub(super) log: &'a Log,
    pub(super) examined: &'a [Examined<'a>],
    /// Only under `--until`.
    pub(super) playthrough: Option<&'a Playthrough>,
    pub(super) warnings: &'a [String],
}

fn list(items: Vec<Markup>, if_none: &str) -> Markup {
    html! {
        @if items.is_empty() { p.faint { (if_none) } }
        @else {
            ul {
                @for item in items.iter().take(MOST_LISTED) { li { (item) } }
                @if items.len() > MOST_LISTED { li { "and " (items.len() - MOST_LISTED) " more" } }
            }
        }
    }
}

/// Its name holds only letters, digits and dashes, so it is a link as it is.
fn file(Written { path, size, command }: &Written) -> Markup {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let replay = std::fs::read_to_string(path).unwrap_or_default();
    html! {
        details open[replay.lines().count() <= 16] {
            summary { a href=(name) { (name) } " " span.faint { (size) } }
            pre { (replay) }
        }
        pre.command { (sanitize(command)) }
    }
}

fn card(Examined { finding, proof }: &Examined<'_>) -> Markup {
    let (seconds, frames) = (finding.met_after.time.as_secs_f64(), count(finding.met_after.frames, "frame"));
    html! {
        article class=(if matches!(proof, Proof::Holds(..)) { "proved" } else { "flaky" }) {
            h3 { (finding.symptom.headline()) }
            p.faint { (format!("First met after {seconds:.1} s and {frames}")) }
            @match proof {
                Proof::Holds(written, fault, picture) => {
                    @if let Some(png) = picture {
                        img src={ "data:image/png," (percent_encode(png, NON_ALPHANUMERIC)) } alt="The game's window at the fault";
                    }
                    @if let Some(fault) = fault { pre { (fault_text(fault, false)) } }
                    (file(written))
                }
                Proof::Flaky(written, ending) => { p { "It is flaky: " (ending) "." } (file(written)) }
                Proof::NotTried => p { "It was only avoided. Explore without --until to get a replay of it." }
            }
        }
    }
}

impl Page<'_> {
    /// What has come of it, in a few words.
    pub(super) fn outcome(&self) -> String {
        let flaky = self.examined.iter().filter(|fault| matches!(fault.proof, Proof::Flaky(..))).count();
        let proved = count((self.examined.len() - flaky) as u64, "fault");
        match self.playthrough {
            Some(Ok(_)) => "found a playthrough".to_owned(),
            Some(Err(reason)) => reason.clone(),
            None if self.examined.is_empty() => "found no fault".to_owned(),
            None if flaky == 0 => format!("found {proved}"),
            None => format!("found {proved}, and {flaky} flaky"),
        }
    }

    pub(super) fn is_well(&self) -> bool {
        self.playthrough.map_or(self.examined.is_empty(), Result::is_ok)
    }

    pub(super) fn to_html(&self) -> String {
        let (maps, noise) = (self.log.archive.maps(), self.log.archive.noise());
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    (PreEscaped(PAGE_MARK))
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'";
                    link rel="icon" href="data:,";
                    title { "Retake exploration" }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    header {
                        h1 class=(if self.is_well() { "well" } else { "wrong" }) { "Retake: " (self.outcome()) }
                        p { (self.log.effort) ": " (self.log.summary()) }
                        @for warning in self.warnings { p.warning { (warning) } }
                    }
                    @if let Some(Ok(written)) = self.playthrough { section { h2 { "Playthrough" } (file(written)) } }
                    section {
                        h2 { "Faults" }
                        @if self.examined.is_empty() { p.faint { "None was found." } }
                        @for fault in self.examined { (card(fault)) }
                    }
                    section { h2 { "Growth of the archive" } (drawings::growth(self.log)) }
                    section {
                        h2 { "Places reached" }
                        @if maps.is_empty() { p.faint { "No object with a place was seen to move with the input." } }
                        @else { div.maps { @for map in maps.iter().take(MOST_MAPS) { (drawings::map(map)) } } }
                    }
                    section { h2 { "Never reached" } (self.unreached()) }
                    section {
                        h2 { "What it has learnt" }
                        h3 { "Controls" }
                        p { (sanitize(&self.log.controls.join(", "))) }
                        details {
                            summary { (count(noise.len() as u64, "value")) " ignored, for changing whatever is pressed" }
                            (list(noise.iter().map(|name| html! { (sanitize(name)) }).collect(), "None."))
                        }
                    }
                }
            }
        };
        page.into_string()
    }

    fn unreached(&self) -> Markup {
        let coverage = &self.log.archive.coverage;
        let (screens, buttons) = (coverage.screens(), coverage.buttons());
        let no_screen = if screens.is_empty() {
            "The game shows no reflected state."
        } else {
            "Every variant of every state was reached."
        };
        let no_button = if buttons.is_empty() {
            "No button was seen."
        } else {
            "Every button that was seen was pressed."
        };
        let unseen =
            screens.iter().filter(|(_, is_seen)| !is_seen).map(|(name, _)| html! { (sanitize(name)) });
        let unpressed = buttons.iter().filter_map(|&(screen, name, status)| {
            let reason = match status {
                ButtonStatus::Hidden => "always hidden",
                ButtonStatus::Disabled => "always disabled",
                ButtonStatus::Untried => "not tried",
                ButtonStatus::Covered => "covered, or out of reach",
                ButtonStatus::Pressed => return None,
            };
            Some(html! { (sanitize(name)) " " span.faint { (reason) @if !screen.is_empty() { ", in " (sanitize(screen)) } } })
        });
        html! {
            h3 { "Screens" } (list(unseen.collect(), no_screen))
            h3 { "Buttons" } (list(unpressed.collect(), no_button))
        }
    }
}
