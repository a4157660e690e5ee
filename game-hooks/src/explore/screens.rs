//! Checking the layout of each screen once.

use retake_protocol::ExploreReport;

use crate::maps::HashSet;
use crate::player::Rest;
use crate::stage::{LayoutSurvey, Stage};

#[derive(Default)]
pub(super) struct Screens {
    /// The hash of what is shown, and the wait for that to stand still.
    present: Option<(u64, Rest)>,
    checked: HashSet<u64>,
    told: HashSet<String>,
}

impl Screens {
    /// Checks a new screen on the frame on which a `<CheckLayout>` would.
    pub(super) fn look(&mut self, stage: &dyn Stage, frame: u64, fps: u32) -> Option<ExploreReport> {
        let print = stage.layout_print().ok().filter(|print| !self.checked.contains(&print.content));
        self.present.take_if(|(content, _)| print.is_none_or(|print| print.content != *content));
        let print = print?;
        let (_, rest) = self.present.get_or_insert_with(|| (print.content, Rest::default()));
        if !rest.has_come(print.places, fps.into()) {
            return None;
        }
        self.checked.insert(print.content);
        let LayoutSurvey { seen, mut flaws } = stage.survey_layout(&|_| true);
        flaws.retain(|flaw| self.told.insert(flaw.identity()));
        (seen > 0).then(|| ExploreReport::Layout(frame, flaws.into_iter().next().map(Box::new)))
    }
}
