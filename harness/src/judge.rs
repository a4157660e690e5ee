//! What a playback amounts to: its [`Verdict`](verdict::Verdict), and that in words, an [`Outcome`](outcome::Outcome).

pub(crate) mod action;
pub(crate) mod baseline;
pub(crate) mod difference;
pub(crate) mod golden;
pub(crate) mod outcome;
pub(crate) mod verdict;
