//! Random valid replays, with every kind of event.

use std::time::Duration;

use fastrand::Rng;
use retake_format::input::{MouseButton, PadAxis, PadButton, ScrollUnit};
use retake_format::keys::KeyCode;
use retake_format::model::*;
use retake_format::source::Place;

pub(crate) fn replay(seed: u64) -> Replay {
    let mut maker = Maker { rng: Rng::with_seed(seed), replay: Replay::new(Settings::default()), names: 0 };
    maker.replay.settings = Settings {
        seed: maker.rng.u64(..),
        fps: maker.rng.u32(1..200),
        frames: maker.rng.u64(1..9999),
        window: maker.maybe(|m| [1.0 + m.rng.f32() * 4000.0, 720.0]),
        scale: 0.5 + maker.rng.f32(),
        rules: maker.maybe(|m| m.rng.u32(..)),
        timeout: maker.maybe(|m| Duration::from_nanos(m.rng.u64(1..))),
        build: maker.maybe(Maker::text),
        ignore: maker.maybe(Maker::name),
        options: vec![(maker.name(), maker.text())],
        ..Settings::default()
    };
    maker.replay.strips[0] = maker.events(3);
    maker.replay
}

struct Maker {
    rng: Rng,
    replay: Replay,
    names: u32,
}

impl Maker {
    fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.rng.bool().then(|| make(self))
    }

    fn text(&mut self) -> String {
        let pieces = [
            "a",
            " ",
            "${",
            "$",
            "}",
            "&",
            "<",
            "]]>",
            "\"",
            "'",
            "\n",
            "\r\n",
            "\t",
            "\u{8}",
            "é日🎮",
            "07",
        ];
        (0..self.rng.usize(1..6)).map(|_| self.rng.choice(pieces).unwrap()).collect()
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn frames(&mut self) -> u64 {
        [0, 1, u64::from(self.replay.settings.fps) * 10, self.rng.u64(..500)][self.rng.usize(..4)]
    }

    fn float(&mut self, style: u8) -> f32 {
        match style {
            0 => self.rng.i32(-2000..2000) as f32,
            1 => self.rng.i32(-64..64) as f32 / 64.0,
            2 => self.rng.i32(-999..999) as f32 / 100.0,
            3 => [0.0, -0.0, f32::MAX, f32::MIN_POSITIVE, 1e-45][self.rng.usize(..5)],
            _ => Some(f32::from_bits(self.rng.u32(..))).filter(|any| any.is_finite()).unwrap_or(0.1),
        }
    }

    fn pair(&mut self) -> [f32; 2] {
        let style = self.rng.u8(..5);
        [self.float(style), self.float(style)]
    }

    fn locator(&mut self) -> Locator {
        let text = self.maybe(|m| Locator::normalise_text(&m.text()));
        Locator {
            tag: TagPattern::parse(&format!("{}/*\\/", self.text())),
            text_matches: self.maybe(|_| r"^\d+ <".to_owned()).filter(|_| text.is_none()),
            text,
            role: self.maybe(|_| "CheckBox".to_owned()),
            with: self.maybe(|m| vec![m.name(), "Pair<A, B>".to_owned()]).unwrap_or_default(),
            index: None,
        }
    }

    fn value(&mut self) -> Subject {
        match self.rng.u8(..3) {
            0 => Subject::State(self.name()),
            1 => Subject::Resource { name: self.name(), property: self.maybe(Self::name) },
            _ => Subject::Component {
                locator: self.locator(),
                component: self.maybe(Self::name),
                property: Some(self.name()),
            },
        }
    }

    fn target(&mut self) -> (PointerTarget, u64) {
        let object = self
            .maybe(|m| (PointerTarget::Object { locator: Box::new(m.locator()), at: m.pair() }, m.frames()));
        object.unwrap_or((PointerTarget::Point(self.pair()), 0))
    }

    fn events(&mut self, depth: u32) -> Vec<Event> {
        (0..self.rng.usize(1..12)).map(|_| self.event(depth)).collect()
    }

    fn event(&mut self, depth: u32) -> Event {
        let start = if self.rng.bool() { Start::At(self.frames()) } else { Start::After(self.frames()) };
        let (action, children) = if depth > 0 && self.rng.u8(..8) == 0 {
            let held = Action::Mouse { button: MouseButton::Left, position: None, duration: 1 };
            let events = self.events(depth - 1);
            let check =
                Check { within: self.frames(), ..Check::new(self.value(), Condition::Not(self.text())) };
            let leaks = CheckLeaks { exclude: vec![self.name()], within: self.frames(), message: None };
            let gates = [Action::If(Box::new(check)), Action::CheckLeaks(Box::new(leaks))];
            let action = self.rng.choice(
                [&[Action::Parallel, Action::Strip { repeat: 1, include: None }, held][..], &gates].concat(),
            );
            (action.unwrap(), Some(self.replay.add_strip(events)))
        } else {
            (if self.rng.bool() { self.input() } else { self.other() }, None)
        };
        Event { place: Place::default(), start, action, children }
    }

    fn input(&mut self) -> Action {
        let (duration, pad) = (self.frames(), self.rng.u8(..3));
        let button = self.maybe(|m| MouseButton::Other(m.rng.u16(..))).unwrap_or(MouseButton::Left);
        let pad_button = self.rng.choice(PadButton::NAMED).unwrap().1;
        let axis = self.maybe(|m| PadAxis::Other(m.rng.u8(..))).unwrap_or(PadAxis::RightZ);
        let unit = self.rng.choice([ScrollUnit::Lines, ScrollUnit::Pixels]).unwrap();
        let (target, within) = self.target();
        let code = self.rng.u32(256..);
        match self.rng.u8(..22) {
            0 => Action::Key(Box::new(KeyPress {
                keys: vec![self.rng.choice(KeyCode::all().collect::<Vec<_>>()).unwrap()],
                duration,
                logical: self.maybe(Self::text),
                text: self.maybe(Self::text),
                released_as: self.maybe(Self::text),
                repeats: (1..duration).step_by(40).collect(),
            })),
            1 => Action::Type { text: self.text() },
            2 => Action::Move { target, duration, within },
            3 => Action::Mouse { button, position: self.maybe(Self::pair), duration },
            4 => Action::Click { target, button, count: self.rng.u32(1..4), within },
            5 => Action::Scroll { delta: self.pair(), unit, duration },
            6 => Action::Look { delta: self.pair(), duration },
            7 => {
                let (from, to) = (self.pair(), self.maybe(Self::pair));
                Action::Touch { id: self.rng.u64(..), from, to, cancelled: self.rng.bool(), duration }
            }
            8 => Action::PadButton { pad, button: pad_button, value: self.rng.f32(), duration },
            9 => Action::PadAxis { pad, axis, value: -self.rng.f32(), duration },
            10 => Action::PointerLeave,
            11 => Action::Focus { focused: self.rng.bool() },
            12 => {
                Action::Resize { size: [0.5 + self.rng.f32(), 9.0], scale: self.maybe(|m| 1.0 + m.rng.f32()) }
            }
            13 => Action::PadConnection { pad, connected: self.rng.bool() },
            14 => Action::PadButtonCode { pad, code, value: self.rng.f32(), duration },
            15 => Action::PadAxisCode { pad, code, value: -self.rng.f32(), duration },
            16 => Action::CloseWindow,
            17 => Action::Compose { text: self.text(), within: duration },
            18 => Action::TouchObject(Box::new(ObjectTouch {
                id: self.rng.u64(..),
                locator: self.locator(),
                at: self.pair(),
                within,
                to: self.maybe(Self::pair),
                cancelled: self.rng.bool(),
                duration,
            })),
            _ => {
                let pads = [
                    Channel::PadAxis(pad, axis),
                    Channel::PadButton(pad, pad_button),
                    Channel::PadAxisCode(pad, code),
                    Channel::PadButtonCode(pad, code),
                ];
                let others =
                    [Channel::Pointer, Channel::Look, Channel::Scroll(unit), Channel::Touch(duration)];
                let channel = self.rng.choice([&pads[..], &others].concat()).unwrap();
                Action::Path { channel, samples: self.samples(pads.contains(&channel)) }
            }
        }
    }

    fn samples(&mut self, of_pad: bool) -> Vec<Sample> {
        let (style, mut offset) = (self.rng.u8(..5), 0);
        let samples = (0..self.rng.usize(1..40)).map(|_| {
            offset += 1 + self.frames() % 3 * 100;
            let [x, y] = [self.float(style), self.float(style)];
            Sample { offset: offset - 1, value: if of_pad { [x.abs().fract(), 0.0] } else { [x, y] } }
        });
        samples.collect()
    }

    fn other(&mut self) -> Action {
        let (within, message) = (self.frames(), self.maybe(Self::text));
        let selection = Box::new(StateSelection {
            root: self.maybe(Self::locator),
            components: self.maybe(|m| vec![m.name()]).unwrap_or_default(),
            exclude: self.maybe(|m| vec![m.name(), m.name()]).unwrap_or_default(),
            precision: self.maybe(|m| m.rng.u8(..9)),
        });
        match self.rng.u8(..22) {
            0 => Action::Check(Box::new(Check {
                is_recorded: false,
                subject: self.value(),
                conditions: vec![Condition::Equals(self.text()), Condition::Contains(self.text())],
                tolerance: self.rng.f64(),
                within,
                hold: self.maybe(|m| Hold::Frames(m.frames())).unwrap_or(Hold::Rest),
                each: false,
                minus: None,
                message,
            })),
            1 => Action::Remember { name: self.name(), subject: Box::new(Subject::Object(self.locator())) },
            2 => {
                let pattern = LogPattern::Contains(self.text());
                Action::CheckLog(Box::new(CheckLog {
                    pattern,
                    level: Some(Level::Warn),
                    within,
                    exists: true,
                    message,
                }))
            }
            3 => Action::CheckExit { code: self.rng.i32(..), within, message },
            4 => Action::Snapshot { name: self.name(), kind: SnapshotKind::State, selection },
            5 => Action::CheckHash { selection, equals: format!("{:016x}", self.rng.u64(..)) },
            6 => Action::Screenshot(Box::new(Screenshot {
                name: self.name(),
                region: self.maybe(|m| Region::Object(m.locator())).unwrap_or(Region::Window),
                compare: Comparison::Histogram {
                    tolerance: self.rng.u8(..9),
                    distance: self.rng.f64() / 2.0,
                },
                mask: self
                    .maybe(|m| vec![Mask::Rectangle([0.0, m.rng.f32(), 1.0, 2.0]); 2])
                    .unwrap_or_default(),
            })),
            7 => {
                let mut list = Checksums { every: within + 1, bytes: self.rng.u8(1..=8), values: Vec::new() };
                list.values = (0..self.frames()).map(|_| list.narrow(self.rng.u64(..))).collect();
                if self.rng.bool() { Action::Checksums(list) } else { Action::Checksums2(list) }
            }
            8 => Action::Watch { name: self.maybe(Self::name), subject: Box::new(self.value()) },
            9 => Action::Seed { value: self.rng.u64(..), stream: self.maybe(Self::name) },
            10 => Action::Delta { step: Duration::from_nanos(self.rng.u64(..1 << 40)), duration: within },
            11 => Action::Deltas { nanos: (0..=within).map(|_| self.rng.u64(..3) * 8_333_333).collect() },
            12 => Action::Set { subject: Box::new(self.value()), value: self.text() },
            13 => Action::Send { type_name: self.name(), ron: format!("({})", self.text()) },
            14 => Action::Call(Box::new(Call {
                name: self.name(),
                ron: format!("({})", self.text()),
                within,
                message,
            })),
            15 => {
                let of_message = self.maybe(|m| Signal::Message {
                    type_name: m.name(),
                    property: m.maybe(Self::name),
                    conditions: vec![Condition::Not(m.text())],
                    tolerance: m.rng.f64(),
                });
                let signal = of_message.unwrap_or(Signal::Sound { path: self.maybe(Self::name) });
                let counts = Vec::from_iter(self.maybe(|m| Condition::Count(m.rng.u64(1..))));
                Action::CheckSignal(Box::new(CheckSignal { signal, counts, within, message }))
            }
            16 => {
                let mut check =
                    Check::new(Subject::Object(self.locator()), Condition::Enabled(self.rng.bool()));
                check.conditions.push(Condition::InView(self.rng.bool()));
                if self.rng.bool() {
                    let subject = Subject::Resource { name: "Wind".to_owned(), property: None };
                    check = Check {
                        hold: Hold::Always,
                        ..Check::new(subject, Condition::Finite(self.rng.bool()))
                    };
                }
                Action::Check(Box::new(check))
            }
            17 => Action::Clipboard { text: self.maybe(Self::text).unwrap_or_default() },
            18 => Action::CheckClipboard(Box::new(CheckClipboard {
                conditions: vec![Condition::Not(self.text())],
                tolerance: self.rng.f64(),
                within,
                message,
            })),
            19 => Action::CheckLayout(Box::new(CheckLayout {
                root: self.maybe(Self::locator),
                exclude: Vec::new(),
                within,
                message,
            })),
            20 => {
                let ((from, _), to) = (self.target(), PointerTarget::middle_of(self.locator()));
                let finger = self.maybe(|m| Gripper::Finger { id: m.rng.u64(..), cancelled: m.rng.bool() });
                let gripper = finger.unwrap_or(Gripper::Button(MouseButton::Right));
                Action::Drag(Box::new(Drag { from, to, gripper, duration: self.frames() + 1, within }))
            }
            _ => Action::Wait { duration: within },
        }
    }
}
