//! Handing games to the page that asks for them.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::game::{End, WebGame};
use super::lock;

/// How long a page's question for its next game stays open. A browser gives up on one that takes minutes.
const LONGEST_POLL: Duration = Duration::from_secs(20);

/// What the harness and the page leave for each other.
#[derive(Default)]
pub(super) struct Mailbox {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// How many pages have arrived. Only the last is given games.
    pages: u64,
    game: Option<Arc<WebGame>>,
    /// Why no game can be played here any more.
    closed: Option<String>,
}

impl Mailbox {
    /// Has the page play this in place of the one before.
    pub(super) fn post(&self, game: &Arc<WebGame>) {
        let mut state = lock(&self.state);
        if let Some(reason) = &state.closed {
            game.end(End::Crashed(reason.clone()));
        }
        state.game = Some(game.clone());
        self.changed.notify_all();
    }

    pub(super) fn game(&self) -> Option<Arc<WebGame>> {
        lock(&self.state).game.clone()
    }

    pub(super) fn close(&self, reason: String) {
        let mut state = lock(&self.state);
        if let Some(game) = &state.game {
            game.end(End::Crashed(reason.clone()));
        }
        state.closed.get_or_insert(reason);
        self.changed.notify_all();
    }

    pub(super) fn is_closed(&self) -> bool {
        lock(&self.state).closed.is_some()
    }

    /// Waits so long for one to arrive. The error says why none will.
    pub(super) fn has_page(&self, patience: Duration) -> Result<bool, String> {
        let is_open = |state: &mut State| state.pages == 0 && state.closed.is_none();
        let waited = self.changed.wait_timeout_while(lock(&self.state), patience, is_open);
        let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        state.closed.clone().filter(|_| state.pages == 0).map_or(Ok(state.pages > 0), Err)
    }

    /// Gives a page that has been loaded its number.
    pub(super) fn arrive(&self) -> u64 {
        let mut state = lock(&self.state);
        if let Some(game) = state.game.as_ref().filter(|game| game.has_begun()) {
            game.end(End::Crashed("the page was opened again".into()));
        }
        state.pages += 1;
        self.changed.notify_all();
        state.pages
    }

    /// Waits a while for a game after the one with the number `played`. Gives `Err` to a page that is to stop.
    pub(super) fn next(&self, page: u64, played: u64) -> Result<Option<Arc<WebGame>>, ()> {
        let is_dismissed = |state: &State| state.pages != page || state.closed.is_some();
        let due =
            |state: &State| state.game.clone().filter(|game| game.plan.number > played && game.is_waiting());
        let is_idle = |state: &mut State| !is_dismissed(state) && due(state).is_none();
        let waited = self.changed.wait_timeout_while(lock(&self.state), LONGEST_POLL, is_idle);
        let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        if is_dismissed(&state) { Err(()) } else { Ok(due(&state)) }
    }
}
