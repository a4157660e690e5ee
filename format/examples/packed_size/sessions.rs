//! Ten minutes of made-up play at 60 frames a second, with one byte of checksum each second.

use fastrand::Rng;
use retake_format::input::{Input, PadAxis, PadButton};
use retake_format::model::{Replay, Settings};
use retake_format::recording::{End, Frame, Recorder};

const FRAMES: u32 = 10 * 60 * 60;

fn session(seed: u64, mut inputs: impl FnMut(&mut Rng) -> Vec<Input>) -> Replay {
    let mut rng = Rng::with_seed(seed);
    let settings = Settings {
        seed: rng.u64(..),
        rules: Some(2),
        build: Some("1.0.3".to_owned()),
        ..Settings::default()
    };
    let mut recorder = Recorder::new(Replay::new(settings), 0, 1);
    for _ in 0..FRAMES {
        recorder.record(Frame { checksum: Some(rng.u64(..)), inputs: inputs(&mut rng), ..Frame::default() });
    }
    let end = End::Orderly { checksum: rng.u64(..), checks: Vec::new(), exit: None };
    recorder.finish(&end).expect("it has frames").replay
}

/// No input at all.
pub(crate) fn idle(seed: u64) -> Replay {
    session(seed, |_| Vec::new())
}

/// Three buttons that are each pressed about once a second, at random, and a stick in steps of 1/64 whose
/// axes each move by -1, 0 or 1 step on one frame in ten.
pub(crate) fn busy(seed: u64) -> Replay {
    let mut buttons = [PadButton::South, PadButton::East, PadButton::West].map(|button| (button, false));
    let mut axes = [PadAxis::LeftStickX, PadAxis::LeftStickY].map(|axis| (axis, 0_i8));
    session(seed, |rng| {
        let mut inputs = Vec::new();
        for (button, down) in buttons.iter_mut().filter(|_| rng.u8(..30) == 0) {
            *down = !*down;
            inputs.push(Input::PadButton(0, *button, f32::from(*down)));
        }
        if rng.u8(..10) == 0 {
            for (axis, steps) in &mut axes {
                *steps = (*steps + rng.i8(-1..=1)).clamp(-64, 64);
                inputs.push(Input::PadAxis(0, *axis, f32::from(*steps) / 64.0));
            }
        }
        inputs
    })
}
