//! The dedicated server, which listens from start-up and moves the players.

use bevy::prelude::*;
use lightyear::prelude::server::*;
use lightyear::prelude::*;

use super::{PRIVATE_KEY, PROTOCOL_ID, Player, Position, SERVER_ADDRESS, Step};
use crate::engine::TICK;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((ServerPlugins { tick_duration: TICK }, super::protocol_plugin))
        .add_systems(Startup, listen)
        .add_systems(Update, take_steps)
        .add_observer(replicate_over_link)
        .add_observer(spawn_player);
}

fn listen(mut commands: Commands) {
    let config = NetcodeConfig::default().with_protocol_id(PROTOCOL_ID).with_key(PRIVATE_KEY);
    let entity = commands.spawn((NetcodeServer::new(config), ServerUdpIo, LocalAddr(SERVER_ADDRESS))).id();
    commands.trigger(Start { entity });
}

fn replicate_over_link(link: On<Add<LinkOf>>, mut commands: Commands) {
    commands.entity(link.entity).insert(ReplicationSender);
}

fn spawn_player(link: On<Add<Connected>>, mut commands: Commands, mut joined: Local<u32>) {
    *joined += 1;
    commands.spawn((
        Player(*joined),
        Position::default(),
        Replicate::to_clients(NetworkTarget::All),
        ControlledBy { owner: link.entity, lifetime: Lifetime::SessionBased },
    ));
}

fn take_steps(
    mut players: Query<(&ControlledBy, &mut Position)>,
    mut links: Query<&mut MessageReceiver<Step>>,
) {
    for (controlled_by, mut position) in &mut players {
        let Ok(mut steps) = links.get_mut(controlled_by.owner) else { continue };
        for step in steps.receive() {
            match step {
                Step::Left => position.x -= 1,
                Step::Right => position.x += 1,
                Step::Down => position.y -= 1,
                Step::Up => position.y += 1,
            }
        }
    }
}
