//! What differs between Bevy 0.19 and 0.20. The game builds on both, so that its replays test Retake on both.

#[cfg(feature = "bevy-0-20")]
pub(crate) use bevy::picking::events::PointerClick;

#[cfg(feature = "bevy-0-19")]
pub(crate) type PointerClick = bevy::prelude::Pointer<bevy::prelude::Click>;

/// 0.20 keeps the old `Button` private, so there this gives what it brought along.
pub(crate) fn button() -> impl bevy::prelude::Bundle {
    #[cfg(feature = "bevy-0-19")]
    return bevy::prelude::Button;
    #[cfg(feature = "bevy-0-20")]
    return (bevy::prelude::Interaction::None, bevy::ui::FocusPolicy::Block);
}

/// From 0.20 on, `iter_many` needs `matched` to pass over the entities that do not match.
#[cfg(feature = "bevy-0-19")]
pub(crate) trait Matched: Sized {
    fn matched(self) -> Self {
        self
    }
}

#[cfg(feature = "bevy-0-19")]
impl<T> Matched for T {}
