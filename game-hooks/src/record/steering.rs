//! Finding the objects that the input moves: those that change their speed when something is pressed.

use retake_format::input::{Input, TouchPhase};

use crate::maps::HashMap;
use crate::stage::{ObjectId, Stage};

/// How many frames an answer to an input may take. A fixed time step or a physics plugin delays it.
const ANSWER_FRAMES: u32 = 3;
/// After so many frames of rest, moving a stick or the pointer is a new input.
const REST_FRAMES: u32 = 10;
/// An object is steered if its speed changes this many times as much after an input as otherwise.
const CLEAR_ANSWER: f32 = 2.0;

#[derive(Default)]
pub(super) struct Steering {
    movers: HashMap<ObjectId, Mover>,
    frames_to_answer: u32,
    frames_to_rest: u32,
}

#[derive(Default)]
struct Mover {
    place: Option<[f32; 3]>,
    velocity: Option<[f32; 3]>,
    after_input: Mean,
    otherwise: Mean,
}

#[derive(Default)]
struct Mean {
    sum: f32,
    count: u32,
}

impl Mean {
    fn value(&self) -> f32 {
        self.sum / self.count.max(1) as f32
    }
}

fn minus(one: [f32; 3], other: [f32; 3]) -> [f32; 3] {
    std::array::from_fn(|axis| one[axis] - other[axis])
}

impl Steering {
    /// Follows these objects from now on, and no others.
    pub(super) fn follow(&mut self, objects: impl Iterator<Item = ObjectId>) {
        self.movers =
            objects.map(|object| (object, self.movers.remove(&object).unwrap_or_default())).collect();
    }

    /// Looks at what the last Update did, and notes the input of the next.
    pub(super) fn frame(&mut self, stage: &dyn Stage, inputs: &[Input]) {
        for (&object, mover) in &mut self.movers {
            let place = stage.place(object);
            let velocity = place.zip(mover.place).map(|(now, before)| minus(now, before));
            if let Some((now, before)) = velocity.zip(mover.velocity) {
                let mean =
                    if self.frames_to_answer > 0 { &mut mover.after_input } else { &mut mover.otherwise };
                mean.sum += minus(now, before).iter().map(|change| change.abs()).sum::<f32>();
                mean.count += 1;
            }
            (mover.place, mover.velocity) = (place, velocity);
        }
        let is_press = |input: &Input| match input {
            Input::Key { repeat, .. } => !repeat,
            Input::Touch { phase, .. } => *phase != TouchPhase::Moved,
            input => matches!(input, Input::Mouse(..) | Input::PadButton(..)),
        };
        let is_new = inputs.iter().any(is_press) || !inputs.is_empty() && self.frames_to_rest == 0;
        self.frames_to_answer = if is_new { ANSWER_FRAMES } else { self.frames_to_answer.saturating_sub(1) };
        self.frames_to_rest =
            if inputs.is_empty() { self.frames_to_rest.saturating_sub(1) } else { REST_FRAMES };
    }

    /// Those of these objects that answer the input, the clearest first. Failing a clear one, the likeliest.
    pub(super) fn steered<T>(&self, objects: impl Iterator<Item = (ObjectId, T)>) -> Vec<T> {
        let clarity = |mover: &Mover| {
            let answer = mover.after_input.value();
            (answer > 0.0).then(|| answer / mover.otherwise.value().max(answer * 1e-3))
        };
        let mut ranked = Vec::from_iter(
            objects.filter_map(|(object, mover)| Some((clarity(self.movers.get(&object)?)?, mover))),
        );
        ranked.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        let clear = ranked.iter().filter(|(clarity, _)| *clarity >= CLEAR_ANSWER).count();
        ranked.into_iter().take(clear.max(1)).map(|(_, mover)| mover).collect()
    }
}
