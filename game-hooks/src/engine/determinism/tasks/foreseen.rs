//! Running the tasks just before a system that is known to block on one.
//!
//! The monitor would run them at the same point of the frame. But it takes a millisecond to notice the wait, and
//! on macOS five seconds.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use bevy::ecs::component::ComponentId;
use bevy::prelude::*;

use crate::engine::compat::plugins::{self, Handoff};
use crate::engine::compat::version;

pub(crate) fn settle_before_known_waits(world: &mut World) {
    for handoff in plugins::KNOWN.iter().filter_map(|plugin| plugin.handoff.as_ref()) {
        before_each_wait(world, handoff, super::settle);
    }
}

fn before_each_wait(world: &mut World, Handoff { spawner, list, waiter }: &Handoff, settle: fn()) {
    let Some((list, _)) = version::components(world).find(|(_, info)| list.matches(&info.name())) else {
        return;
    };
    let before_spawner = Arc::new(AtomicU32::new(0));
    let noted = Arc::clone(&before_spawner);
    spawner.run_only_if(world, move |world: &World| {
        noted.store(last_change(world, list), Ordering::Relaxed);
        true
    });
    waiter.run_only_if(world, move |world: &World| {
        // With no task of its own it would not wait, and the game's other tasks must not run early.
        if last_change(world, list) != before_spawner.load(Ordering::Relaxed) {
            settle();
        }
        true
    });
}

fn last_change(world: &World, resource: ComponentId) -> u32 {
    world.get_resource_change_ticks_by_id(resource).map_or(0, |ticks| ticks.changed.get())
}

#[cfg(test)]
mod tests {
    use bevy::ecs as bevy_ecs;

    use super::*;
    use crate::engine::compat::names::Pattern;
    use crate::engine::compat::patch::{Patch, Purpose};

    static SETTLED: AtomicU32 = AtomicU32::new(0);

    #[derive(Resource, Default)]
    struct Pending(u32);

    fn spawn(mut pending: ResMut<Pending>, mut frame: Local<u32>) {
        if [1, 2, 4].contains(&*frame) {
            pending.0 += 1;
        }
        *frame += 1;
    }

    fn wait(mut pending: ResMut<Pending>) {
        assert_eq!(SETTLED.swap(0, Ordering::Relaxed), std::mem::take(&mut pending.0));
    }

    #[test]
    fn tasks_run_before_the_wait_and_only_on_frames_that_spawn_one() {
        let mut app = App::new();
        app.init_resource::<Pending>().add_systems(Update, (spawn, wait).chain());
        let [spawner, waiter] =
            ["*::tests::spawn", "*::tests::wait"].map(|name| Patch::new(Purpose::Speed, name));
        let handoff = Handoff { spawner, list: Pattern("*::Pending"), waiter };
        before_each_wait(app.world_mut(), &handoff, || _ = SETTLED.fetch_add(1, Ordering::Relaxed));
        for _ in 0..6 {
            app.update();
        }
    }
}
