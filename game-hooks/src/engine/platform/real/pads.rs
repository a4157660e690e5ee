//! Real gamepads. Their driver writes during an Update, so it gets a world of its own.

use bevy::input::gamepad::{
    GamepadConnectionEvent, RawGamepadAxisChangedEvent, RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::prelude::*;
use retake_format::input::Input;

use crate::engine::compat::optional;
use crate::engine::determinism::system_order::SystemOrder;
use crate::engine::platform::translate::Pads;

pub(super) struct RealPads {
    world: World,
    numbers: Pads,
}

impl RealPads {
    pub(super) fn new() -> Self {
        Self { world: pad_world(), numbers: Pads::default() }
    }

    pub(super) fn read(&mut self, inputs: &mut Vec<Input>) {
        let Self { world, numbers } = self;
        let _ = world.try_run_schedule(PreUpdate);
        inputs.extend(
            drain::<GamepadConnectionEvent>(world).iter().filter_map(|event| numbers.connection(event)),
        );
        inputs.extend(drain::<RawGamepadEvent>(world).iter().filter_map(|event| numbers.translate(event)));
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
    SystemOrder::default().pin_schedules(&mut world);
    let _ = world.try_run_schedule(PreStartup);
    world
}
