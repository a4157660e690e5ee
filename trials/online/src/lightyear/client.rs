//! A player, who joins by a button and sends steps.

use std::net::Ipv4Addr;

use bevy::prelude::*;
use lightyear::prelude::client::*;
use lightyear::prelude::*;

use super::{PRIVATE_KEY, PROTOCOL_ID, SERVER_ADDRESS, Step, StepChannel};
use crate::clock;
use crate::engine::TICK;
use crate::screen::{self, StatusText};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((ClientPlugins { tick_duration: TICK }, super::protocol_plugin, screen::plugin))
        .add_systems(Startup, |mut commands: Commands| {
            _ = commands.spawn(screen::button("Join")).observe(join)
        })
        .add_systems(Update, (show_status, send_steps));
}

fn join(click: On<PointerClick>, mut commands: Commands) -> Result {
    let authentication = Authentication::Manual {
        server_addr: SERVER_ADDRESS,
        client_id: clock::new_client_id(),
        private_key: PRIVATE_KEY,
        protocol_id: PROTOCOL_ID,
    };
    let client = NetcodeClient::new(authentication, NetcodeConfig::default())?;
    let any_port = LocalAddr((Ipv4Addr::LOCALHOST, 0).into());
    let entity = commands.spawn((client, UdpIo::default(), any_port, ReplicationReceiver)).id();
    commands.trigger(Connect { entity });
    commands.entity(click.entity).despawn();
    Ok(())
}

fn show_status(mut status: StatusText, link: Single<(Has<Connected>, Has<Connecting>), With<Client>>) {
    status.set_if_neq(Text::new(match *link {
        (true, _) => "Connected",
        (_, true) => "Waiting",
        _ => "Disconnected",
    }));
}

fn send_steps(
    keys: Res<ButtonInput<KeyCode>>,
    mut sender: Single<&mut MessageSender<Step>, With<Connected>>,
) {
    for (key, step) in [
        (KeyCode::ArrowLeft, Step::Left),
        (KeyCode::ArrowRight, Step::Right),
        (KeyCode::ArrowDown, Step::Down),
        (KeyCode::ArrowUp, Step::Up),
    ] {
        if keys.just_pressed(key) {
            sender.send::<StepChannel>(step);
        }
    }
}
