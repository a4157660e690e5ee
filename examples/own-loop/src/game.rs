//! Catch: move the basket under the falling ball. This file knows nothing of Retake.

use bevy_reflect::Reflect;
use macroquad::prelude::{ORANGE, WHITE, draw_circle, draw_rectangle, draw_text};

const WIDTH: f32 = 800.0;
const FLOOR: f32 = 560.0;
const REACH: f32 = 60.0;
const SPEED: f32 = 400.0;

#[derive(Reflect)]
pub struct Place {
    x: f32,
    y: f32,
}

#[derive(Reflect)]
pub struct Score(pub u32);

pub struct Catch {
    pub basket: Place,
    pub ball: Place,
    pub score: Score,
    /// Whether left and right are held.
    pub steering: [bool; 2],
}

impl Catch {
    pub fn new(random: u64) -> Self {
        let (basket, ball) =
            (Place { x: WIDTH / 2.0, y: FLOOR }, Place { x: (random % WIDTH as u64) as f32, y: 0.0 });
        Self { basket, ball, score: Score(0), steering: [false; 2] }
    }

    pub fn update(&mut self, seconds: f32, random: impl FnOnce() -> u64) {
        let direction = f32::from(self.steering[1]) - f32::from(self.steering[0]);
        self.basket.x = (self.basket.x + direction * SPEED * seconds).clamp(0.0, WIDTH);
        self.ball.y += SPEED * seconds;
        if self.ball.y >= FLOOR {
            self.score.0 += u32::from((self.ball.x - self.basket.x).abs() <= REACH);
            self.ball = Place { x: (random() % WIDTH as u64) as f32, y: 0.0 };
        }
    }

    pub fn headline(&self) -> String {
        format!("Caught: {}", self.score.0)
    }

    pub fn draw(&self) {
        draw_rectangle(self.basket.x - REACH, self.basket.y, 2.0 * REACH, 12.0, WHITE);
        draw_circle(self.ball.x, self.ball.y, 10.0, ORANGE);
        draw_text(self.headline(), 16.0, 32.0, 32.0, WHITE);
    }
}
