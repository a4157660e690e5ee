//! A double for each queue of messages that winit writes to.

use bevy::input::gestures::{DoubleTapGesture, PanGesture, PinchGesture, RotationGesture};
use bevy::input::keyboard::{KeyboardFocusLost, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseMotion, MouseWheel};
use bevy::prelude::*;
use bevy::window::{
    AppLifecycle, RequestRedraw, WindowBackendScaleFactorChanged, WindowCloseRequested, WindowCreated,
    WindowDestroyed, WindowEvent, WindowFocused, WindowOccluded, WindowResized, WindowScaleFactorChanged,
    WindowThemeChanged,
};

use crate::engine::compat::optional::{self, ForMessage};

/// Swaps the world's queue with its double, and first empties the world's if told to.
type Swap = Box<dyn FnMut(&mut World, bool) + Send>;

pub(super) struct Queues(Vec<Swap>);

impl ForMessage for Queues {
    type Output = Swap;

    fn of<M: Message>() -> Swap {
        let mut other = Messages::<M>::default();
        Box::new(move |world, discard| {
            if let Some(mut queue) = world.get_resource_mut::<Messages<M>>() {
                let queue = queue.bypass_change_detection();
                if discard {
                    queue.clear();
                }
                std::mem::swap(queue, &mut other);
            }
        })
    }
}

/// One for each variant of `WindowEvent`. A new variant breaks the build here.
macro_rules! typed {
    ($($name:ident)*) => {{
        let _ = |event: WindowEvent| match event { $(WindowEvent::$name(_) => {})* };
        [$(Queues::of::<$name>()),*]
    }};
}

impl Queues {
    pub(super) fn new() -> Self {
        let typed = typed!(
            AppLifecycle CursorEntered CursorLeft CursorMoved FileDragAndDrop Ime RequestRedraw
            WindowBackendScaleFactorChanged WindowCloseRequested WindowCreated WindowDestroyed WindowFocused
            WindowMoved WindowOccluded WindowResized WindowScaleFactorChanged WindowThemeChanged
            MouseButtonInput MouseMotion MouseWheel PinchGesture RotationGesture DoubleTapGesture PanGesture
            TouchInput KeyboardInput KeyboardFocusLost
        );
        Self(
            typed
                .into_iter()
                .chain([Self::of::<WindowEvent>(), optional::for_raw_events::<Self>()])
                .collect(),
        )
    }

    pub(super) fn show_game(&mut self, world: &mut World) {
        for swap in &mut self.0 {
            swap(world, true);
        }
    }

    pub(super) fn show_winit(&mut self, world: &mut World) {
        for swap in &mut self.0 {
            swap(world, false);
        }
    }
}
