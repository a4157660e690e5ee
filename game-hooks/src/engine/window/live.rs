//! Keeps real devices from the game.
//!
//! winit writes to the world's message queues and to its `Window` between two turns. So each queue has a
//! double: winit gets one, and the game the other. The window has two states in the same way.

use bevy::app::MainScheduleOrder;
use bevy::ecs as bevy_ecs;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::input::gamepad::{
    GamepadConnectionEvent, RawGamepadAxisChangedEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::input::gestures::{DoubleTapGesture, PanGesture, PinchGesture, RotationGesture};
use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::{MouseButtonInput, MouseMotion, MouseWheel};
use bevy::prelude::*;
use bevy::window::{
    PrimaryWindow, WindowCloseRequested, WindowEvent, WindowFocused, WindowOccluded, WindowResized,
    WindowResolution, WindowScaleFactorChanged,
};
use retake_format::input::Input;

use super::translate::{self, Pads};
use crate::engine::optional;

pub(in crate::engine) struct Live {
    /// What real devices have done since these were last taken.
    pub(in crate::engine) inputs: Vec<Input>,
    pub(in crate::engine) wants_to_close: bool,
    /// Each swaps the world's queue with its double, and first empties the world's if told to.
    swaps: Vec<Swap>,
    /// The side of the window that is not in the world at the moment.
    other_side: Side,
    /// The gamepad driver writes during an Update, so it gets a world of its own.
    pad_driver: Option<(World, Pads)>,
}

type Swap = Box<dyn FnMut(&mut World, bool) + Send>;

fn double<M: Message>() -> Swap {
    let mut other = Messages::<M>::default();
    Box::new(move |world, discard| {
        if let Some(mut queue) = world.get_resource_mut::<Messages<M>>() {
            if discard {
                queue.clear();
            }
            std::mem::swap(&mut *queue, &mut other);
        }
    })
}

/// What both winit and a replay set in a `Window`.
#[derive(Clone, Default)]
struct Side {
    resolution: WindowResolution,
    cursor: Option<Vec2>,
    focused: bool,
}

impl Side {
    fn of(window: &Window) -> Self {
        Self {
            resolution: window.resolution.clone(),
            cursor: window.physical_cursor_position(),
            focused: window.focused,
        }
    }
}

/// The cursor that the `Window` does not have at the moment. winit moves the real pointer to wherever it
/// finds the game's in `Last`, so the two change places just before.
#[derive(Resource, Default)]
struct OtherCursor(Option<Vec2>);

#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct BeforeLast;

fn with_window<R>(world: &mut World, visit: impl FnOnce(Entity, &mut Window) -> R) -> Option<R> {
    let mut windows = world.query_filtered::<(Entity, &mut Window), With<PrimaryWindow>>();
    windows.iter_mut(world).next().map(|(entity, mut window)| visit(entity, window.bypass_change_detection()))
}

/// Runs before `Last`, and again after it.
pub(super) fn swap_cursors(world: &mut World) {
    let other = world.resource::<OtherCursor>().0;
    let present = with_window(world, |_, window| {
        let present = window.physical_cursor_position();
        window.set_physical_cursor_position(other.map(|position| position.as_dvec2()));
        present
    });
    world.resource_mut::<OtherCursor>().0 = present.flatten();
}

impl Live {
    pub(super) fn new(app: &mut App, reads_pads: bool) -> Self {
        app.init_resource::<OtherCursor>().add_systems(BeforeLast, swap_cursors);
        app.world_mut().resource_mut::<MainScheduleOrder>().insert_before(Last, BeforeLast);
        let mut live = Self {
            inputs: Vec::new(),
            wants_to_close: false,
            swaps: vec![
                double::<WindowEvent>(),
                double::<KeyboardInput>(),
                double::<Ime>(),
                double::<MouseButtonInput>(),
                double::<MouseMotion>(),
                double::<MouseWheel>(),
                double::<TouchInput>(),
                double::<PinchGesture>(),
                double::<RotationGesture>(),
                double::<DoubleTapGesture>(),
                double::<PanGesture>(),
                double::<CursorMoved>(),
                double::<CursorEntered>(),
                double::<CursorLeft>(),
                double::<FileDragAndDrop>(),
                double::<WindowFocused>(),
                double::<WindowOccluded>(),
                double::<WindowResized>(),
                double::<WindowScaleFactorChanged>(),
                double::<WindowCloseRequested>(),
            ],
            other_side: Side::default(),
            pad_driver: reads_pads.then(|| (pad_world(), Pads::default())),
        };
        live.let_in(app.world_mut());
        live
    }

    /// Takes what winit has written, and puts the game's own queues and window back.
    pub(super) fn shut_out(&mut self, world: &mut World) {
        let game = self.other_side.clone();
        let swapped = with_window(world, |entity, window| {
            let real = Side::of(window);
            (window.resolution, window.focused) = (game.resolution, game.focused);
            window.set_physical_cursor_position(game.cursor.map(|position| position.as_dvec2()));
            (entity, real)
        });
        if let Some((window, real)) = swapped {
            let events = world.get_resource::<Messages<WindowEvent>>();
            for event in events.into_iter().flat_map(Messages::iter_current_update_messages) {
                self.wants_to_close |= matches!(event, WindowEvent::WindowCloseRequested(_));
                self.inputs.extend(translate::from_window(event, window));
            }
            world.resource_mut::<OtherCursor>().0 = real.cursor;
            self.other_side = real;
        }
        self.swaps.iter_mut().for_each(|swap| swap(world, true));
        self.read_pads();
    }

    /// Gives winit its queues and its cursor back. The size stays the game's, which winit then asks for.
    pub(super) fn let_in(&mut self, world: &mut World) {
        let real = self.other_side.cursor;
        let game = with_window(world, |_, window| {
            let game = Side::of(window);
            window.set_physical_cursor_position(real.map(|position| position.as_dvec2()));
            game
        });
        self.other_side = game.unwrap_or_default();
        self.swaps.iter_mut().for_each(|swap| swap(world, false));
    }

    fn read_pads(&mut self) {
        let Some((world, pads)) = &mut self.pad_driver else { return };
        let _ = world.try_run_schedule(PreUpdate);
        self.inputs
            .extend(drain::<GamepadConnectionEvent>(world).iter().filter_map(|event| pads.connection(event)));
        self.inputs.extend(drain::<RawGamepadEvent>(world).iter().filter_map(|event| pads.translate(event)));
        drain::<RawGamepadButtonChangedEvent>(world);
        drain::<RawGamepadAxisChangedEvent>(world);
    }
}

fn drain<M: Message>(world: &mut World) -> Vec<M> {
    world.resource_mut::<Messages<M>>().drain().collect()
}

fn pad_world() -> World {
    let mut app = App::empty();
    app.init_resource::<Messages<GamepadConnectionEvent>>()
        .init_resource::<Messages<RawGamepadEvent>>()
        .init_resource::<Messages<RawGamepadButtonChangedEvent>>()
        .init_resource::<Messages<RawGamepadAxisChangedEvent>>();
    optional::add_gamepad_driver(&mut app);
    let mut world = std::mem::take(app.world_mut());
    let _ = world.try_run_schedule(PreStartup);
    world
}
