//! Following the first differences for a while: to the next frame whose value the file has, and for the report's curves.

use retake_format::baseline::{Content, Values};
use retake_protocol::Difference;

use super::Moment;
use super::blame::Blame;
use super::explain::Finding;
use super::pairing::FieldKey;
use crate::state::naming::Namer;
use crate::state::table::{Cell, FieldId, Row};

/// It reaches the next stored values at any usual rate.
const SAMPLES_FOLLOWED: u32 = 450;
/// The first few findings get one.
const MOST_CURVES: usize = 3;
const POINTS_BEFORE: usize = 60;

/// One value that differs, or may.
#[derive(Clone)]
pub(super) struct Suspect {
    slot: usize,
    serial: u64,
    field: FieldId,
    /// Its recorded changes.
    recorded: Vec<(u64, Content)>,
    blame: Blame,
}

impl Suspect {
    pub(super) fn new(
        values: &Values,
        (life, key): (usize, FieldKey),
        (slot, row, cell): (usize, &Row, &Cell),
        blame: Blame,
    ) -> Self {
        let changes = values.lives[life].timed_changes().filter(|(_, change)| {
            let field = &values.fields[change.field as usize];
            (field.column as usize, field.salt) == key
        });
        let death = values.lives[life].death.map(|(frame, _)| (frame, Content::Absent));
        let recorded = changes.map(|(frame, change)| (frame, change.content.clone())).chain(death).collect();
        Self { slot, serial: row.serial, field: cell.field, recorded, blame }
    }

    /// The recorded and the present value, if the file has the one for this frame.
    fn values<'a>(&'a self, moment: &Moment<'a>) -> Option<[&'a Content; 2]> {
        let passed = &self.recorded[..self.recorded.partition_point(|(frame, _)| *frame <= moment.frame)];
        let was = passed.last().map_or(&Content::Absent, |(_, content)| content);
        let row = Some(&moment.table.rows[self.slot]).filter(|row| row.is_alive && row.serial == self.serial);
        let is = row.and_then(|row| row.cell(self.field)).map_or(&Content::Absent, |cell| &cell.content);
        (!matches!(was, Content::Unstored | Content::Object(_))).then_some([was, is])
    }
}

#[derive(Clone, Default)]
pub(super) struct Follower {
    findings: Vec<Finding>,
    samples_left: u32,
}

impl Follower {
    pub(super) fn new(findings: Vec<Finding>, moment: &Moment<'_>) -> Self {
        let mut follower = Self { findings, samples_left: SAMPLES_FOLLOWED };
        for finding in follower.findings.iter_mut().take(MOST_CURVES).filter(|finding| !finding.is_open) {
            begin_curve(finding, moment);
        }
        follower
    }

    pub(super) fn differences(&self) -> Vec<Difference> {
        let mut findings = Vec::from_iter(&self.findings);
        findings.sort_by_key(|finding| finding.rank);
        findings.into_iter().map(|finding| finding.difference.clone()).collect()
    }

    /// Says whether it has learnt anything.
    pub(super) fn see(&mut self, moment: &Moment<'_>) -> bool {
        let Some(left) = self.samples_left.checked_sub(1) else { return false };
        self.samples_left = left;
        let mut has_news = false;
        for (at, finding) in self.findings.iter_mut().enumerate() {
            if finding.is_open && settle(finding, moment) {
                has_news = true;
                if at < MOST_CURVES {
                    begin_curve(finding, moment);
                }
            } else if let (false, [suspect]) = (finding.difference.curve.is_empty(), &finding.suspects[..]) {
                finding
                    .difference
                    .curve
                    .extend(suspect.values(moment).map(|both| (moment.frame, both.map(Content::to_string))));
                has_news = true;
            }
        }
        has_news
    }
}

/// Takes the first suspect whose stored value for this frame differs, if there is one.
fn settle(finding: &mut Finding, moment: &Moment<'_>) -> bool {
    let differs = |suspect: &Suspect| {
        suspect
            .values(moment)
            .is_some_and(|[was, is]| was != is && *was != Content::Absent && *is != Content::Absent)
    };
    let Some(at) = finding.suspects.iter().position(differs) else {
        // One that is right now may have been wrong for a moment, but nothing more can be learnt of that.
        finding.suspects.retain(|suspect| suspect.values(moment).is_none());
        return false;
    };
    let (suspect, difference) = (finding.suspects.swap_remove(at), &mut finding.difference);
    let mut namer = Namer::new(moment.stage, moment.table);
    [difference.expected, difference.actual] =
        suspect.values(moment).map(|both| both.map(Content::to_string)).unwrap_or_default();
    (difference.object, difference.id) = (namer.name(suspect.slot), namer.shown_id(suspect.slot));
    difference.field = Some(moment.table.fields.info(suspect.field).field.to_string());
    difference.values_at = Some(moment.frame);
    if let Some(turn) = suspect.blame.turn {
        (finding.rank.0, difference.writers) = (turn, suspect.blame.writers.clone());
    }
    (finding.suspects, finding.is_open) = (vec![suspect], false);
    true
}

/// Up to the difference, both runs have had the recorded values.
fn begin_curve(finding: &mut Finding, moment: &Moment<'_>) {
    let ([suspect], difference) = (&finding.suspects[..], &mut finding.difference) else { return };
    let before = suspect
        .recorded
        .iter()
        .filter(|(frame, content)| *frame < difference.frame && *content != Content::Unstored);
    let before =
        Vec::from_iter(before.map(|(frame, content)| (*frame, [content; 2].map(Content::to_string))));
    difference.curve = before[before.len().saturating_sub(POINTS_BEFORE)..].to_vec();
    difference.curve.extend(suspect.values(moment).map(|both| (moment.frame, both.map(Content::to_string))));
}
