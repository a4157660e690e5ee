//! Two players with rollback, on bevy_ggrs. The second argument is the player's number, 0 or 1.

use std::net::{Ipv4Addr, SocketAddr};

use bevy::prelude::*;
use bevy_ggrs::ggrs::UdpNonBlockingSocket;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, LocalPlayers};

/// The input is an index into `ARROWS`.
type Config = GgrsConfig<Option<u8>>;

const PORTS: [u16; 2] = [7000, 7001];
const ARROWS: [(KeyCode, IVec2); 4] = [
    (KeyCode::ArrowLeft, IVec2::NEG_X),
    (KeyCode::ArrowRight, IVec2::X),
    (KeyCode::ArrowDown, IVec2::NEG_Y),
    (KeyCode::ArrowUp, IVec2::Y),
];
const GLIDE_FRAMES: u32 = 30;

#[derive(Component, Reflect)]
#[reflect(Component, no_auto_register)]
#[require(Position, Glide, Rollback)]
struct Player(usize);

#[derive(Component, Reflect, Default, Clone, Copy)]
#[reflect(Component, no_auto_register)]
struct Position {
    x: i32,
    y: i32,
}

/// A press moves a player a fixed distance, so where it ends does not depend on frames that ggrs skips.
#[derive(Component, Reflect, Default, Clone, Copy)]
#[reflect(Component, no_auto_register)]
struct Glide {
    direction: IVec2,
    frames_left: u32,
}

pub(super) fn plugin(app: &mut App) {
    // Registered here alone, or the short names would be ambiguous in the other games of this binary.
    app.register_type::<Player>().register_type::<Position>().register_type::<Glide>();
    app.add_plugins(GgrsPlugin::<Config>::default())
        .rollback_component_with_copy::<Position>()
        .add_systems(Startup, (spawn_scene, start_session))
        .add_systems(ReadInputs, read_arrows)
        .add_systems(GgrsSchedule, glide)
        .add_systems(Update, show_status);
    // A planted bug: frames that are simulated again use up the glide twice.
    if std::env::var("TRIAL_BUG").as_deref() != Ok("desync") {
        app.rollback_component_with_copy::<Glide>();
    }
}

fn spawn_scene(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((Name::new("Status"), Text::new("Waiting")));
    for number in 0..PORTS.len() {
        commands.spawn((Name::new(format!("Player {number}")), Player(number)));
    }
}

fn start_session(mut commands: Commands) -> Result {
    let (local, remote) = match std::env::args().nth(2).as_deref() {
        Some("0") => (0, 1),
        Some("1") => (1, 0),
        _ => return Err("give the player's number, 0 or 1".into()),
    };
    let session = SessionBuilder::<Config>::new()
        .with_input_delay(2)
        .with_max_prediction_window(12)
        .add_player(PlayerType::Local, local)?
        .add_player(PlayerType::Remote(SocketAddr::from((Ipv4Addr::LOCALHOST, PORTS[remote]))), remote)?
        .start_p2p_session(UdpNonBlockingSocket::bind_to_port(PORTS[local])?)?;
    commands.insert_resource(Session::P2P(session));
    Ok(())
}

fn read_arrows(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, players: Res<LocalPlayers>) {
    let arrow = ARROWS.iter().position(|(key, _)| keys.pressed(*key)).map(|index| index as u8);
    commands
        .insert_resource(LocalInputs::<Config>(players.0.iter().map(|&player| (player, arrow)).collect()));
}

fn glide(inputs: Res<PlayerInputs<Config>>, mut players: Query<(&Player, &mut Glide, &mut Position)>) {
    for (player, mut glide, mut position) in &mut players {
        if glide.frames_left == 0 {
            let (Some(arrow), _) = inputs[player.0] else { continue };
            *glide = Glide { direction: ARROWS[usize::from(arrow)].1, frames_left: GLIDE_FRAMES };
        }
        glide.frames_left -= 1;
        position.x += glide.direction.x;
        position.y += glide.direction.y;
    }
}

fn show_status(mut session: ResMut<Session<Config>>, mut status: Single<&mut Text>) {
    let Session::P2P(session) = &mut *session else { return };
    for event in session.events() {
        match event {
            GgrsEvent::Synchronized { .. } => status.0 = "Running".to_owned(),
            GgrsEvent::Disconnected { .. } => status.0 = "Disconnected".to_owned(),
            _ => {}
        }
    }
}
