//! The page of an exploration. It has no script, so that any CI server shows it whole.

mod drawings;

use quick_xml::escape::escape;

use super::faults::{Proof, Verdict, Written};
use super::folder::PAGE_MARK;
use super::playthrough::Playthrough;
use crate::explore::{Log, Standing};
use crate::report;
use crate::text::{count, sanitize};

const STYLE: &str = include_str!("page/style.css");
const MOST_MAPS: usize = 6;
const MOST_LISTED: usize = 200;

pub(super) struct Page<'a> {
    pub(super) log: &'a Log,
    /// `120 frames in 0.1 s`.
    pub(super) effort: &'a str,
    pub(super) verdicts: &'a [Verdict<'a>],
    /// Only under `--until`.
    pub(super) playthrough: Option<&'a Playthrough>,
    pub(super) warnings: &'a [String],
}

/// A line of the game's or the user's text.
fn text(words: &str) -> String {
    escape(sanitize(words)).into_owned()
}

fn section(title: &str, body: &str) -> String {
    format!("<section>\n<h2>{title}</h2>\n{body}</section>\n")
}

/// `items` are HTML.
fn list(items: Vec<String>, if_none: &str) -> String {
    if items.is_empty() {
        return format!("<p class=\"faint\">{if_none}</p>\n");
    }
    let more = items.len().checked_sub(MOST_LISTED + 1).map(|more| format!("and {} more", more + 1));
    let shown = items.into_iter().take(MOST_LISTED).chain(more).map(|item| format!("<li>{item}</li>\n"));
    format!("<ul>\n{}</ul>\n", String::from_iter(shown))
}

/// Its name holds only letters, digits and dashes.
fn file(Written { path, size, command }: &Written) -> String {
    let name = text(&path.file_name().unwrap_or_default().to_string_lossy());
    let replay = std::fs::read_to_string(path).unwrap_or_default();
    let open = if replay.lines().count() <= 16 { " open" } else { "" };
    format!(
        "<details{open}><summary><a href=\"{name}\">{name}</a> <span class=\"faint\">{size}</span></summary>\
         <pre>{}</pre></details>\n<pre class=\"command\">{}</pre>\n",
        escape(replay),
        text(command)
    )
}

impl Page<'_> {
    /// What has come of it, in a few words.
    pub(super) fn outcome(&self) -> String {
        let flaky = self.verdicts.iter().filter(|verdict| matches!(verdict.proof, Proof::Flaky(..))).count();
        let proved = count((self.verdicts.len() - flaky) as u64, "fault");
        match self.playthrough {
            Some(Ok(_)) => "found a playthrough".to_owned(),
            Some(Err(reason)) => reason.clone(),
            None if self.verdicts.is_empty() => "found no fault".to_owned(),
            None if flaky == 0 => format!("found {proved}"),
            None => format!("found {proved}, and {flaky} flaky"),
        }
    }

    pub(super) fn to_html(&self) -> String {
        let is_well = self.playthrough.map_or(self.verdicts.is_empty(), Result::is_ok);
        let warnings = String::from_iter(
            self.warnings.iter().map(|it| format!("<p class=\"warning\">{}</p>\n", text(it))),
        );
        let playthrough =
            self.playthrough.into_iter().flatten().map(|written| section("Playthrough", &file(written)));
        let maps = String::from_iter(self.log.archive.maps().iter().take(MOST_MAPS).map(drawings::map));
        let no_map = "<p class=\"faint\">No object with a place was seen to move with the input.</p>\n";
        let body = [
            String::from_iter(playthrough),
            section("Faults", &self.faults()),
            section("Growth of the archive", &drawings::growth(self.log)),
            section(
                "Places reached",
                &if maps.is_empty() {
                    no_map.to_owned()
                } else {
                    format!("<div class=\"maps\">\n{maps}</div>\n")
                },
            ),
            section("Never reached", &self.unreached()),
            section("What it has learnt", &self.learnt()),
        ];
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n{PAGE_MARK}\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
             <link rel=\"icon\" href=\"data:,\">\n<title>Retake exploration</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n\
             <header>\n<h1 class=\"{}\">Retake: {}</h1>\n<p>{}: {}</p>\n{warnings}</header>\n{}</body>\n</html>\n",
            if is_well { "well" } else { "wrong" },
            text(&self.outcome()),
            self.effort,
            self.log.summary(),
            body.concat()
        )
    }

    fn faults(&self) -> String {
        let card = |Verdict { finding, proof }: &Verdict<'_>| {
            let (class, body) = match proof {
                Proof::Holds(written, fault) => {
                    let plain = fault.iter().map(|it| report::fault_text(it, false));
                    (
                        "proved",
                        String::from_iter(plain.map(|it| format!("<pre>{}</pre>\n", escape(it))))
                            + &file(written),
                    )
                }
                Proof::Flaky(written, ending) => {
                    ("flaky", format!("<p>It is flaky: {}.</p>\n{}", text(ending), file(written)))
                }
                Proof::NotTried => (
                    "flaky",
                    "<p>It was only avoided. Explore without --until to get a replay of it.</p>\n".to_owned(),
                ),
            };
            let (seconds, frames) =
                (finding.met_after.time.as_secs_f64(), count(finding.met_after.frames, "frame"));
            format!(
                "<article class=\"{class}\">\n<h3>{}</h3>\n<p class=\"faint\">First met after {seconds:.1} s and {frames}</p>\n{body}</article>\n",
                text(&finding.symptom.headline())
            )
        };
        if self.verdicts.is_empty() {
            list(Vec::new(), "None was found.")
        } else {
            self.verdicts.iter().map(card).collect()
        }
    }

    fn unreached(&self) -> String {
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
        let unseen = screens.iter().filter(|(_, is_seen)| !is_seen).map(|(name, _)| text(name));
        let unpressed = buttons.iter().filter_map(|&(screen, name, standing)| {
            let reason = match standing {
                Standing::Hidden => "always hidden",
                Standing::Disabled => "always disabled",
                Standing::Untried => "not tried",
                Standing::Covered => "covered, or out of reach",
                Standing::Pressed => return None,
            };
            let place = if screen.is_empty() { String::new() } else { format!(", in {}", text(screen)) };
            Some(format!("{} <span class=\"faint\">{reason}{place}</span>", text(name)))
        });
        format!(
            "<h3>Screens</h3>\n{}<h3>Buttons</h3>\n{}",
            list(unseen.collect(), no_screen),
            list(unpressed.collect(), no_button)
        )
    }

    fn learnt(&self) -> String {
        let noise = self.log.archive.noise();
        format!(
            "<h3>Controls</h3>\n<p>{}</p>\n<details><summary>{} ignored, for changing whatever is pressed</summary>\n{}</details>\n",
            text(&self.log.controls.join(", ")),
            count(noise.len() as u64, "value"),
            list(noise.into_iter().map(text).collect(), "None.")
        )
    }
}
