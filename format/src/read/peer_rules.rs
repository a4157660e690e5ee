//! Where the events of a replay with peers may stand.

use super::builder::Builder;
use super::extent::Extent;
use super::names::walk;
use super::values;
use crate::limits;
use crate::model::{Action, StripId};

impl Builder<'_> {
    /// Refuses an event that no peer would play, and a peer that never starts.
    pub(super) fn check_peers(&mut self) {
        let Extent { above_peers, unassigned, unassigned_kill, .. } = self.extents[0];
        let peers = self.replay.peers();
        let in_on = || Some(r#"put it inside <On peer="…">"#.to_owned());
        if peers.is_empty() {
            let help = r#"name peers in the suite, and give each its events with <On peer="…">"#;
            for place in above_peers.into_iter().chain(unassigned_kill) {
                let message = "this is for a replay with peers, and this one has no <On>".to_owned();
                self.files.report_at(place, message, Some(help.to_owned()), &[]);
            }
            return;
        } else if let Some(&(_, place)) = peers.get(limits::PEERS) {
            return self.files.report_at(place, limits::too_many_peers(), None, &[]);
        } else if let Some(place) = unassigned {
            let message = "the replay has peers, and nothing says which of them is to play this".to_owned();
            self.files.report_at(place, message, in_on(), &[]);
        }
        let mut visited = vec![false; self.replay.strips.len()];
        let first_visit = |strip: StripId| !std::mem::replace(&mut visited[strip.0 as usize], true);
        walk(&self.replay.strips, first_visit, |event, chain, _| {
            let named = match &event.action {
                Action::Network(network) => network.between.as_ref().map_or(&[][..], |pair| pair),
                Action::CheckSame(check) => &check.peers[..],
                _ => return,
            };
            for name in named.iter().filter(|name| peers.iter().all(|(known, _)| known != name)) {
                let message = format!("no <On> starts the peer `{}`", values::brief(name));
                let help = values::hint(name, peers.iter().map(|(known, _)| *known));
                self.files.report_at(event.place, message, help, chain);
            }
        });
    }
}
