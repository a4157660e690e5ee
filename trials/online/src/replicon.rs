//! A board of nine cells on bevy_replicon and renet. A digit key claims a cell, and the first claim wins.

pub(crate) mod guest;
pub(crate) mod host;

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::renet::ConnectionConfig;
use bevy_replicon_renet::{RenetChannelsExt, RepliconRenetPlugins};
use serde::{Deserialize, Serialize};

const HOST_ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 5000));
const PROTOCOL_ID: u64 = 1;
const CELL_KEYS: [KeyCode; 9] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

#[derive(Component, Reflect, Default, Serialize, Deserialize)]
#[reflect(Component)]
#[require(Name::new("Board"))]
struct Board {
    cells: [Owner; CELL_KEYS.len()],
}

#[derive(Reflect, Default, PartialEq, Serialize, Deserialize)]
enum Owner {
    #[default]
    Nobody,
    Host,
    Guest,
}

#[derive(Event, Serialize, Deserialize)]
struct Claim {
    cell: usize,
}

fn shared_plugin(app: &mut App) {
    app.add_plugins((RepliconPlugins, RepliconRenetPlugins, crate::screen::plugin))
        .register_type::<Board>()
        .replicate::<Board>()
        .add_client_event::<Claim>(Channel::Ordered)
        .add_systems(Update, send_claims.run_if(any_with_component::<Board>));
}

fn connection_config(channels: &RepliconChannels) -> ConnectionConfig {
    ConnectionConfig {
        server_channels_config: channels.server_configs(),
        client_channels_config: channels.client_configs(),
        ..default()
    }
}

/// On the host, replicon delivers the claim locally.
fn send_claims(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>) {
    for (cell, key) in CELL_KEYS.into_iter().enumerate() {
        if keys.just_pressed(key) {
            commands.client_trigger(Claim { cell });
        }
    }
}
