//! The player who joins, and gets a copy of the board.

use std::net::{Ipv4Addr, UdpSocket};

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::RenetClient;
use bevy_replicon_renet::netcode::{ClientAuthentication, NetcodeClientTransport};

use super::{HOST_ADDRESS, PROTOCOL_ID, connection_config};
use crate::clock;
use crate::screen::{self, StatusText};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(super::shared_plugin)
        .add_systems(OnEnter(ClientState::Connecting), |mut status: StatusText| status.0 = "Waiting".into())
        .add_systems(OnEnter(ClientState::Connected), |mut status: StatusText| status.0 = "Connected".into())
        .add_systems(
            OnEnter(ClientState::Disconnected),
            (forget_the_match.run_if(resource_exists::<RenetClient>), offer_to_join),
        )
        .add_systems(Update, quit.run_if(input_just_pressed(KeyCode::Escape)));
}

fn offer_to_join(mut commands: Commands) {
    commands.spawn((screen::button("Join"), DespawnOnExit(ClientState::Disconnected))).observe(join);
}

fn join(_: On<PointerClick>, mut commands: Commands, channels: Res<RepliconChannels>) -> Result {
    let authentication = ClientAuthentication::Unsecure {
        protocol_id: PROTOCOL_ID,
        client_id: clock::new_client_id(),
        server_addr: HOST_ADDRESS,
        user_data: None,
    };
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    commands.insert_resource(NetcodeClientTransport::new(clock::since_epoch(), authentication, socket)?);
    commands.insert_resource(RenetClient::new(connection_config(&channels)));
    Ok(())
}

/// Replicon leaves the old board behind, and notices a new client only if the old one was removed.
fn forget_the_match(mut commands: Commands, mut status: StatusText, copies: Query<Entity, With<Remote>>) {
    status.0 = "Disconnected".into();
    commands.remove_resource::<RenetClient>();
    commands.remove_resource::<NetcodeClientTransport>();
    for copy in &copies {
        commands.entity(copy).despawn();
    }
}

/// bevy_renet tells the host as the app exits.
fn quit(mut exit: MessageWriter<AppExit>) {
    exit.write(AppExit::Success);
}
