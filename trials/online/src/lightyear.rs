//! Players on a grid, on lightyear. An arrow key asks the dedicated server for one step.

pub(crate) mod client;
pub(crate) mod server;

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};

use bevy::prelude::*;
use lightyear::prelude::*;
use serde::{Deserialize, Serialize};

const SERVER_ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 6000));
const PROTOCOL_ID: u64 = 2;
const PRIVATE_KEY: [u8; 32] = [7; 32];

/// Numbered from 1, in the order of joining.
#[derive(Component, Reflect, Clone, PartialEq, Serialize, Deserialize)]
#[reflect(Component)]
struct Player(u32);

#[derive(Component, Reflect, Default, Clone, PartialEq, Serialize, Deserialize)]
#[reflect(Component)]
struct Position {
    x: i32,
    y: i32,
}

#[derive(Serialize, Deserialize)]
enum Step {
    Left,
    Right,
    Down,
    Up,
}

struct StepChannel;

/// Lightyear wants this after its own plugins.
fn protocol_plugin(app: &mut App) {
    let mode = ChannelMode::OrderedReliable(default());
    app.add_channel::<StepChannel>(ChannelSettings { mode, ..default() })
        .add_direction(NetworkDirection::ClientToServer);
    app.register_message::<Step>().add_direction(NetworkDirection::ClientToServer);
    app.component::<Player>().replicate();
    app.component::<Position>().replicate();
    app.register_type::<Player>().register_type::<Position>().add_observer(name_player);
}

fn name_player(added: On<Add<Player>>, mut commands: Commands, players: Query<&Player>) -> Result {
    let Player(number) = players.get(added.entity)?;
    commands.entity(added.entity).insert(Name::new(format!("Player {number}")));
    Ok(())
}
