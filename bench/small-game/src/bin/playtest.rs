//! Makes the benchmark's short test with bevy_playtest, as many times as the argument says.

use bevy::prelude::*;
use bevy_playtest::enums::PlaytestStatus;
use small_game::Player;

const SCENARIO: &str = r#"{"duration_s": 1, "tps": 60, "bot": {
    "type": "synthetic_keyboard", "seed": 0, "key_presses": [{"key": "right", "frame": 1, "hold_frames": 30}]}}"#;

fn main() -> Result {
    for _ in 0..std::env::args().nth(1).ok_or("give a number of tests")?.parse::<u32>()? {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, small_game::plugin));
        let report = bevy_playtest::run_scenario(&mut app, &serde_json::from_str(SCENARIO)?)?;
        let player = app.world_mut().query_filtered::<&Transform, With<Player>>().single(app.world())?;
        assert_eq!(
            (report.status, report.frame_count, player.translation.x),
            (PlaytestStatus::Pass, 60, 30.0)
        );
    }
    Ok(())
}
