//! The glue between the game, macroquad and Retake.

mod game;

use game::Catch;
use macroquad::prelude as quad;
use retake_hooks::own_loop::{Game, Hooks, Scene, Step};
use retake_hooks::{Input, KeyCode};

const KEYS: [(quad::KeyCode, &str); 2] =
    [(quad::KeyCode::Left, "ArrowLeft"), (quad::KeyCode::Right, "ArrowRight")];

impl Game for Catch {
    fn input(&mut self, input: &Input) {
        if let Input::Key { key, pressed, .. } = input
            && let Some(side) = KEYS.iter().position(|(_, name)| *name == key.name())
        {
            self.steering[side] = *pressed;
        }
    }

    fn describe<'a>(&'a mut self, scene: &mut Scene<'a>) {
        scene.object("Headline").text(self.headline());
        scene.object("Basket").with(&mut self.basket);
        scene.object("Ball").with(&mut self.ball);
        scene.resource(&mut self.score);
    }
}

/// Runs one update, or says that the game must end.
fn step(hooks: &mut Hooks, game: &mut Catch, real_seconds: f32) -> bool {
    let seconds = match hooks.frame(game) {
        Step::Live => real_seconds,
        Step::Replayed(time_step) => time_step.as_secs_f32(),
        Step::Stop => return false,
    };
    game.update(seconds, || hooks.context().random("balls").bits());
    true
}

fn main() {
    let mut hooks = Hooks::connect();
    let mut game = hooks.start(|context| Catch::new(context.random("first ball").bits()));
    if hooks.is_headless() {
        while step(&mut hooks, &mut game, 0.0) {}
        return;
    }
    macroquad::Window::new("Catch", async move {
        quad::prevent_quit();
        while step(&mut hooks, &mut game, quad::get_frame_time()) {
            game.draw();
            quad::next_frame().await;
            for (code, name) in KEYS {
                let changes = [(quad::is_key_pressed(code), true), (quad::is_key_released(code), false)];
                for (_, pressed) in changes.into_iter().filter(|(happened, _)| *happened) {
                    let key = KeyCode::named(name).expect("these are names of keys");
                    hooks.live_input(Input::key(key, pressed));
                }
            }
            if quad::is_quit_requested() {
                hooks.close();
            }
        }
    });
}
