//! The player who owns the board.

use std::net::UdpSocket;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::RenetServer;
use bevy_replicon_renet::netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};

use super::{Board, Claim, HOST_ADDRESS, Owner, PROTOCOL_ID, connection_config};
use crate::clock;
use crate::screen::{self, StatusText};

/// A guest that has crashed keeps its place until it times out, and must be able to come back before that.
const MAX_GUESTS: usize = 4;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(super::shared_plugin)
        .add_systems(OnEnter(ServerState::Stopped), offer_to_host)
        .add_systems(Update, show_players.run_if(in_state(ServerState::Running)))
        .add_observer(grant_claim);
    match std::env::var("TRIAL_BUG").as_deref() {
        Ok("reconnect") => _ = app.add_observer(never_free_the_seat),
        Ok("leave") => _ = app.add_observer(name_an_heir),
        _ => {}
    }
}

fn offer_to_host(mut commands: Commands) {
    commands.spawn((screen::button("Host"), DespawnOnExit(ServerState::Stopped))).observe(host);
}

fn host(_: On<PointerClick>, mut commands: Commands, channels: Res<RepliconChannels>) -> Result {
    let config = ServerConfig {
        current_time: clock::since_epoch(),
        max_clients: MAX_GUESTS,
        protocol_id: PROTOCOL_ID,
        public_addresses: vec![HOST_ADDRESS],
        authentication: ServerAuthentication::Unsecure,
    };
    commands.insert_resource(NetcodeServerTransport::new(config, UdpSocket::bind(HOST_ADDRESS)?)?);
    commands.insert_resource(RenetServer::new(connection_config(&channels)));
    commands.spawn((Board::default(), Replicated));
    Ok(())
}

fn show_players(mut status: StatusText, guests: Query<(), With<ConnectedClient>>) {
    status.set_if_neq(Text(format!("Players: {}", 1 + guests.count())));
}

fn grant_claim(claim: On<FromClient<Claim>>, mut board: Single<&mut Board>) {
    if board.cells.get(claim.cell) == Some(&Owner::Nobody) {
        board.cells[claim.cell] = match claim.client_id {
            ClientId::Server => Owner::Host,
            ClientId::Client(_) => Owner::Guest,
        };
    }
}

/// A planted bug: only the first connection is let in.
fn never_free_the_seat(
    joined: On<Add<ConnectedClient>>,
    mut seat_taken: Local<bool>,
    mut refusals: MessageWriter<DisconnectRequest>,
) {
    if *seat_taken {
        refusals.write(DisconnectRequest { client: joined.entity });
    }
    *seat_taken = true;
}

/// A planted bug: there may be no other guest.
fn name_an_heir(left: On<Remove<ConnectedClient>>, guests: Query<Entity, With<ConnectedClient>>) {
    let heir = guests.iter().find(|guest| *guest != left.entity).unwrap();
    info!("{heir} inherits the cells of {}", left.entity);
}
