//! What there is to press, and in what rhythm, as the starts show it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fastrand::Rng;
use retake_format::input::MouseButton;
use retake_format::keys::KeyCode;
use retake_format::model::{Action, Channel, KeyPress, PointerTarget};

use super::clip::Clip;
use super::route::Start;

/// For starts that press no key and no pad's button.
const USUAL_KEYS: [&str; 13] = [
    "ArrowUp",
    "ArrowDown",
    "ArrowLeft",
    "ArrowRight",
    "KeyW",
    "KeyA",
    "KeyS",
    "KeyD",
    "KeyE",
    "Space",
    "Enter",
    "Escape",
    "Tab",
];
const USUAL_WINDOW: [f32; 2] = [1280.0, 720.0];
/// Of each list of examples.
const MOST_EXAMPLES: usize = 512;

#[derive(Default)]
struct Control {
    /// Ways in which it was used, each with its duration.
    uses: Vec<Action>,
}

#[derive(Default)]
pub(crate) struct Controls {
    /// With their names.
    controls: Vec<(String, Control)>,
    /// The frames from the end of one press to the start of the next.
    pauses: Vec<u64>,
    /// How many presses began while another was held.
    overlaps: usize,
    /// Where the pointer was when a button went down.
    points: Vec<[f32; 2]>,
    /// All that a player did in each start, to take phrases from.
    tunes: Vec<Clip>,
}

fn key(key: KeyCode, duration: u64) -> Action {
    Action::Key(Box::new(KeyPress { keys: vec![key], duration, ..KeyPress::default() }))
}

/// The controls that an event uses, each as an event that holds it, with its name.
fn uses(action: &Action) -> Vec<(String, Action)> {
    let duration = action.least_length().max(1);
    let both_ways = |name: &str, delta: [f32; 2], make: &dyn Fn([f32; 2]) -> Action| {
        [delta, delta.map(|axis| -axis)].map(|delta| (name.to_owned(), make(delta))).to_vec()
    };
    match *action {
        Action::Key(ref press) => {
            let held = KeyPress { repeats: Vec::new(), released_as: None, duration, ..(**press).clone() };
            vec![(press.keys[0].name().to_owned(), Action::Key(Box::new(held)))]
        }
        Action::Mouse { button, .. } => {
            vec![(format!("the {button} mouse button"), Action::Mouse { button, position: None, duration })]
        }
        Action::Touch { .. } => vec![("a finger".to_owned(), action.clone())],
        Action::PadButton { pad, button, .. }
        | Action::Path { channel: Channel::PadButton(pad, button), .. } => {
            vec![(format!("{button} of pad {pad}"), Action::PadButton { pad, button, value: 1.0, duration })]
        }
        Action::PadButtonCode { pad, code, .. } => vec![(format!("{code} of pad {pad}"), action.clone())],
        Action::Path { channel: Channel::PadAxis(pad, axis), .. } => {
            let tilt = |value: f32| {
                (format!("{axis} {value:+} of pad {pad}"), Action::PadAxis { pad, axis, value, duration })
            };
            vec![tilt(-1.0), tilt(1.0)]
        }
        Action::Look { delta, .. } => {
            both_ways("mouse motion", delta, &|delta| Action::Look { delta, duration })
        }
        Action::Scroll { delta, unit, .. } => {
            both_ways("the wheel", delta, &|delta| Action::Scroll { delta, unit, duration })
        }
        Action::Path { channel: Channel::Look, ref samples } => {
            uses(&Action::Look { delta: samples[samples.len() / 2].value, duration })
        }
        Action::Path { channel: Channel::Scroll(unit), ref samples } => {
            uses(&Action::Scroll { delta: samples[samples.len() / 2].value, unit, duration })
        }
        _ => Vec::new(),
    }
}

/// Whether a player could do it again at any time.
fn is_play(action: &Action) -> bool {
    !uses(action).is_empty() || matches!(action, Action::Move { .. } | Action::Path { .. })
}

fn pad_of(action: &Action) -> Option<u8> {
    action.channel()?.pad()
}

/// From 1 to `most`, with each doubling as likely as the next.
pub(super) fn any_length(random: &mut Rng, most: u64) -> u64 {
    (most.max(1) as f64).powf(random.f64()).round() as u64
}

impl Controls {
    pub(super) fn learn(starts: &[Arc<Start>]) -> Self {
        let (mut learnt, mut by_name) = (Self::default(), BTreeMap::<String, Control>::new());
        for tape in starts.iter().map(|start| &start.tape) {
            let mut held_until = None;
            for (frame, action) in &tape.events {
                let presses = uses(action);
                if !presses.is_empty() {
                    learnt.overlaps += usize::from(held_until > Some(*frame));
                    learnt.pauses.extend(held_until.map(|until| frame.saturating_sub(until)));
                    held_until = held_until.max(Some(frame + action.least_length()));
                }
                for (name, action) in presses {
                    by_name.entry(name).or_default().uses.push(action);
                }
                learnt.points.extend(
                    matches!(action, Action::Mouse { .. }).then(|| pointer_at(tape, *frame)).flatten(),
                );
            }
            let events = Vec::from_iter(tape.events.iter().filter(|(_, action)| is_play(action)).cloned());
            learnt.tunes.extend((events.len() > 1).then_some(Clip { events, frames: tape.frames }));
        }
        let is_steering = |action: &Action| matches!(action, Action::Key(_)) || pad_of(action).is_some();
        if !by_name.values().any(|control| is_steering(&control.uses[0])) {
            let keys = USUAL_KEYS
                .into_iter()
                .filter_map(KeyCode::named)
                .flat_map(|code| [2, 8, 20].map(|frames| key(code, frames)));
            let usual =
                keys.chain([Action::Mouse { button: MouseButton::Left, position: None, duration: 2 }]);
            for (name, action) in usual.flat_map(|action| uses(&action)) {
                by_name.entry(name).or_default().uses.push(action);
            }
        }
        for control in by_name.values_mut() {
            control.uses.truncate(MOST_EXAMPLES);
        }
        Self { controls: by_name.into_iter().collect(), ..learnt }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.controls.iter().map(|(name, _)| name.as_str())
    }

    /// The indexes of those that can be used after this start.
    pub(super) fn usable(&self, start: &Start) -> Vec<usize> {
        let is_there =
            |at: &usize| pad_of(&self.controls[*at].1.uses[0]).is_none_or(|pad| start.has_pad(pad));
        (0..self.controls.len()).filter(is_there).collect()
    }

    /// The indexes of those that an event presses.
    pub(super) fn used_by(&self, action: &Action) -> impl Iterator<Item = usize> {
        let names = match *action {
            Action::PadAxis { pad, axis, value, .. } => vec![format!("{axis} {value:+} of pad {pad}")],
            _ => uses(action).into_iter().map(|(name, _)| name).collect(),
        };
        names
            .into_iter()
            .filter_map(|name| self.controls.binary_search_by(|(known, _)| known.cmp(&name)).ok())
    }

    /// The same for a clip, each once.
    pub(super) fn pressed_in(&self, clip: &Clip) -> Vec<usize> {
        let pressed = clip.events.iter().flat_map(|(_, action)| self.used_by(action));
        Vec::from_iter(BTreeSet::from_iter(pressed))
    }

    /// Whether presses are to overlap this time. They do now and then even if they never did in a start.
    pub(super) fn overlaps(&self, random: &mut Rng) -> bool {
        random.f32() < (self.overlaps as f32 / self.pauses.len().max(1) as f32).clamp(0.2, 0.6)
    }

    /// One use of a control, for these frames or else for about as long as in a start.
    pub(super) fn press(
        &self,
        control: usize,
        frames: Option<u64>,
        start: &Start,
        random: &mut Rng,
    ) -> Action {
        let (uses, fps) = (&self.controls[control].1.uses, u64::from(start.settings.fps));
        let mut action = uses[random.usize(..uses.len())].clone();
        let window = start.settings.window.unwrap_or(USUAL_WINDOW);
        let anywhere = window.map(|side| (side * random.f32()).floor());
        match &mut action {
            Action::Mouse { position, .. } => {
                *position = random.choice(&self.points).copied().filter(|_| random.bool()).or(Some(anywhere))
            }
            Action::Touch { from, to, .. } if random.bool() => {
                (*from, *to) =
                    (anywhere, random.bool().then(|| window.map(|side| (side * random.f32()).floor())))
            }
            _ => {}
        }
        if let Some(duration) = action.duration_mut() {
            *duration = frames
                .unwrap_or_else(|| match random.u8(..8) {
                    0 | 1 => any_length(random, fps),
                    2 => *duration / 2,
                    3 => *duration * 2,
                    _ => *duration,
                })
                .clamp(1, 2 * fps);
        }
        action
    }

    /// The frames to let pass after a press.
    pub(super) fn pause(&self, fps: u64, random: &mut Rng) -> u64 {
        let learnt = random.choice(&self.pauses).copied().filter(|_| random.bool());
        learnt.unwrap_or_else(|| any_length(random, fps / 6)).clamp(1, (fps / 2).max(1))
    }

    pub(super) fn has_phrases(&self) -> bool {
        !self.tunes.is_empty()
    }

    /// Up to a second and a half of one of the starts.
    pub(super) fn phrase(&self, start: &Start, random: &mut Rng) -> Option<Clip> {
        let (tune, fps) = (random.choice(&self.tunes)?, u64::from(start.settings.fps));
        let from = random.choice(&tune.events)?.0;
        let mut phrase = tune.excerpt(from..from + 2 + random.u64(fps / 4..=fps * 3 / 2));
        phrase.events.retain(|(_, action)| pad_of(action).is_none_or(|pad| start.has_pad(pad)));
        if let Some(point) = pointer_at(tune, from)
            .filter(|_| phrase.events.iter().any(|event| matches!(event.1, Action::Mouse { .. })))
        {
            phrase
                .events
                .insert(0, (0, Action::Move { target: PointerTarget::Point(point), duration: 1, within: 0 }));
        }
        Some(phrase)
    }
}

fn pointer_at(clip: &Clip, frame: u64) -> Option<[f32; 2]> {
    let begun = &clip.events[..clip.events.partition_point(|(start, _)| *start <= frame)];
    begun.iter().rev().find_map(|(start, action)| match action {
        Action::Move { target: PointerTarget::Point(point), .. } => Some(*point),
        Action::Path { channel: Channel::Pointer, samples } => {
            samples.iter().rfind(|sample| start + sample.offset <= frame).map(|sample| sample.value)
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn start(events: &str) -> Arc<Start> {
        let replay = retake_format::parse_replay(&format!("<Replay>{events}</Replay>"), "a.xml".as_ref())
            .unwrap()
            .replay;
        Start::new(String::new(), Some(0), &replay.settings, Clip::of_events(&replay.strips[0]).unwrap())
    }

    #[test]
    fn only_the_controls_of_the_starts_are_used_and_mostly_for_as_long() {
        let keys = start(r#"<Key frame="0" key="J" duration="37"/><Seed frame="1" value="3"/>"#);
        let stick = start(
            r#"<PadConnection frame="0" connected="true"/><PadAxisPath frame="0" axis="LeftStickX">0:0.5 9:0</PadAxisPath>"#,
        );
        let controls = Controls::learn(&[keys.clone(), stick.clone()]);
        assert_eq!(
            Vec::from_iter(controls.names()),
            ["KeyJ", "LeftStickX +1 of pad 0", "LeftStickX -1 of pad 0"]
        );
        assert_eq!((controls.usable(&keys), controls.usable(&stick)), (vec![0], vec![0, 1, 2]));
        let mut random = Rng::with_seed(1);
        let as_learnt =
            (0..200).filter(|_| controls.press(0, None, &keys, &mut random).least_length() == 37).count();
        assert!((80..130).contains(&as_learnt), "{as_learnt}");
    }

    #[test]
    fn starts_that_steer_nothing_get_the_usual_keys() {
        let controls = Controls::learn(&[start(r#"<Wait frame="0" duration="1"/>"#)]);
        assert_eq!(controls.names().count(), USUAL_KEYS.len() + 1);
    }
}
