//! What the devices report when the window loses focus, and when the game moves the pointer.

use retake_format::input::TouchPhase;
use retake_format::recording::{self, News, Recorder};
use retake_format::suite::Screen;
use retake_protocol::Problem;

use super::*;
use crate::catalog::{Catalog, TypeKey};
use crate::link::memory;
use crate::log::Log;
use crate::record::Session;
use crate::run::Run;
use crate::stage::{Diagnostics, Edit, Editing, Hierarchy, Layout, ObjectId, Rendering, Values};

/// A window with nothing in it. Like an engine's, it keeps the pointer in physical pixels.
struct Window {
    catalog: Catalog,
    scale: f32,
    physical: Option<[f64; 2]>,
}

impl Window {
    fn new(scale: f32) -> Self {
        Self { catalog: Catalog::default(), scale, physical: None }
    }

    fn take(&mut self, input: &Input) {
        match *input {
            Input::Pointer(at) => {
                self.physical = Some(at.map(|side| f64::from(side) * f64::from(self.scale)))
            }
            Input::Resize(_, Some(scale)) => self.scale = scale,
            _ => {}
        }
    }
}

#[rustfmt::skip]
impl Hierarchy for Window {
    fn objects(&self) -> Vec<ObjectId> { Vec::new() }
    fn parent(&self, _: ObjectId) -> Option<ObjectId> { None }
    fn children(&self, _: ObjectId) -> Vec<ObjectId> { Vec::new() }
    fn birth(&self, object: ObjectId) -> u64 { object.0 }
    fn tag(&self, _: ObjectId) -> Option<&str> { None }
}

#[rustfmt::skip]
impl Values for Window {
    fn catalog(&self) -> &Catalog { &self.catalog }
    fn components(&self, _: ObjectId) -> Vec<TypeKey> { Vec::new() }
    fn has(&self, _: Option<ObjectId>, _: TypeKey) -> bool { false }
    fn value(&self, _: Option<ObjectId>, _: TypeKey) -> Option<&dyn bevy_reflect::PartialReflect> { None }
}

#[rustfmt::skip]
impl Editing for Window {
    fn edit(&mut self, _: Option<ObjectId>, _: TypeKey, _: Edit<'_>) -> Result<(), Problem> { unreachable!() }
    fn send(&mut self, _: &str, _: &str) -> Result<(), Problem> { unreachable!() }
    fn call(&mut self, _: &str, _: &str) -> Result<(), Problem> { unreachable!() }
}

impl Layout for Window {
    fn pointer(&self) -> Option<[f32; 2]> {
        self.physical.map(|at| at.map(|side| side as f32 / self.scale))
    }
}

impl Rendering for Window {}

impl crate::stage::Signals for Window {}

impl Diagnostics for Window {}
impl crate::stage::Changes for Window {}

const WARP_FRAME: u64 = 2;

/// The moves of a replay, in a game that may warp the pointer during [`WARP_FRAME`].
fn moves(events: &str, scale: f32, warp: Option<[f32; 2]>) -> Vec<(u64, [f32; 2])> {
    let replay = retake_format::parse_replay(&format!("<Replay>{events}</Replay>"), Path::new("test.xml"));
    let mut player = Player::new(Request::test(replay.unwrap().replay));
    let (mut window, mut moves) = (Window::new(scale), Vec::new());
    for frame in 0.. {
        let step = player.step(&mut window, LastUpdate::default());
        if let Status::Ended(_) = step.status {
            break;
        }
        for input in step.frame.inputs {
            window.take(&input);
            if let Input::Pointer(at) = input {
                moves.push((frame, at));
            }
        }
        if let Some(at) = warp.filter(|_| frame == WARP_FRAME) {
            window.take(&Input::Pointer(at));
        }
    }
    moves
}

#[test]
fn after_a_warp_a_move_is_sent_and_starts_from_the_true_position() {
    let after_warp = |event: &str| {
        moves(&format!(r#"<Move x="10" y="10"/>{event}"#), 2.0, Some([50.0, 30.0]))[1..].to_vec()
    };
    for name in ["Move", "Click", "Mouse"] {
        assert_eq!(
            after_warp(&format!(r#"<{name} frame="5" x="10" y="10"/>"#)),
            [(5, [10.0, 10.0])],
            "{name}"
        );
    }
    assert_eq!(after_warp(r#"<Move frame="5" x="50" y="30"/>"#), [(5, [50.0, 30.0])]);
    assert_eq!(
        after_warp(r#"<Move frame="5" x="10" y="10" duration="2"/>"#),
        [(5, [30.0, 20.0]), (6, [10.0, 10.0])]
    );
}

#[test]
fn rounding_and_a_new_scale_are_no_warp() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (x, y, scale) = (rng.f32() * 8000.0, rng.f32() * 10.0, 0.3 + rng.f32() * 3.0);
        let events = format!(
            r#"<Move x="{x}" y="{y}"/><Click x="{x}" y="{y}"/><Resize window="800x600" scale="1.1"/>
               <Move delay="2" x="{x}" y="{y}"/><Move x="7" y="7" duration="3"/>"#
        );
        let with_no_answer = play(&events).inputs.into_iter().filter_map(|(frame, input)| match input {
            Input::Pointer(at) => Some((frame, at)),
            _ => None,
        });
        assert_eq!(moves(&events, scale, None), with_no_answer.collect::<Vec<_>>(), "{events} at {scale}");
    }
}

#[test]
fn a_move_back_after_a_warp_is_recorded_and_played() {
    const BACK: [f32; 2] = [10.0, 10.0];
    let empty = Replay::new(Default::default());
    let (link, request, inbox) =
        memory::connect(&Request { job: Job::Record, ..Request::test(empty.clone()) });
    let (mut run, mut window) =
        (Run::over(Arc::clone(&link), Arc::new(Log::new(link)), request), Window::new(1.5));
    let mut session = Session::begin(&run, empty.settings.clone(), None, &window);
    let mut fed = Vec::new();
    for frame in 0..100 {
        // The last comes too late to join the path, and so is written as a `Move`.
        session.hear([0, 1, 90].contains(&frame).then_some(Input::Pointer(BACK)));
        for input in session.frame(&mut run, &window, Vec::new()) {
            window.take(&input);
            fed.push((frame, BACK));
        }
        if frame == WARP_FRAME {
            window.take(&Input::Pointer([50.0, 30.0]));
        }
    }
    assert_eq!(fed, [(0, BACK), (90, BACK)]);

    let mut recorder = Recorder::new(empty, 0, 1);
    recorder.drop_checksums();
    for report in inbox.lock().unwrap().reports() {
        if let Report::Recorded(news) = report
            && let News::Frame(frame) = *news
        {
            recorder.record(frame);
        }
    }
    let written = recorder.finish(&recording::End::Cut).unwrap().replay;
    let events: String =
        written.events().map(|event| retake_format::event_to_xml(event.start, &event.action, 60)).collect();
    assert_eq!(moves(&events, 1.5, Some([50.0, 30.0])), fed);
}

#[test]
fn a_key_is_released_once_when_focus_is_lost() {
    let keys = |events: &str| {
        let said = play(events).inputs.into_iter().filter_map(|(frame, input)| match input {
            Input::Key { pressed, logical, .. } => {
                Some(format!("{frame}{}{logical}", if pressed { '+' } else { '-' }))
            }
            _ => None,
        });
        said.collect::<Vec<_>>().join(" ")
    };
    let lost = r#"<Focus delay="2" focused="false"/>"#;
    for (events, expected) in [
        (format!(r#"<Key key="W">{lost}<Wait duration="5"/></Key>"#), "0+w 3-w"),
        (format!(r#"<Key key="W">{lost}<Wait duration="1"/></Key>"#), "0+w 3-w"),
        (format!(r#"<Key key="W">{lost}</Key>"#), "0+w 2-w"),
        (format!(r#"<Key key="W" repeats="1 4">{lost}<Wait duration="5"/></Key>"#), "0+w 1+w 3-w"),
        (
            format!(r#"<Key key="Shift+W">{lost}<Key delay="1" key="W"/></Key>"#),
            "0+Shift 0+W 3-W 3-Shift 3+w 4-w",
        ),
        (format!(r#"{lost}<Key key="W" duration="4"/>"#), "2+w 6-w"),
        // As the first release's recordings have it.
        (r#"<Key key="W" duration="2"/><Focus frame="2" focused="false"/>"#.to_owned(), "0+w 2-w"),
    ] {
        assert_eq!(keys(&events), expected, "{events}");
    }
}

#[test]
fn a_pads_controls_are_played_whatever_their_numbers() {
    let played =
        play(r#"<PadButton pad="1" button="66256"/><PadAxisPath pad="1" axis="256">-0.5</PadAxisPath>"#);
    let expected = [
        (0, Input::PadConnection(1, true)),
        (0, Input::PadButtonCode(1, 66_256, 1.0)),
        (1, Input::PadButtonCode(1, 66_256, 0.0)),
        (1, Input::PadAxisCode(1, 256, -0.5)),
    ];
    assert_eq!(played.inputs, expected);
}

#[test]
fn on_a_touch_screen_a_click_is_a_tap_on_the_same_frames() {
    let inputs = |touch, events| {
        let screen = Screen { touch, ..Screen::default() };
        play_request(World::default(), events, |request| Request { screen, ..request }).inputs
    };
    let double_click = r#"<Click x="4" y="5" count="2"/><Wait duration="2"/>"#;
    let taps = inputs(false, double_click).into_iter().filter_map(|(frame, input)| {
        let Input::Mouse(_, is_down) = input else { return None };
        Some((frame, if is_down { TouchPhase::Started } else { TouchPhase::Ended }, [4.0, 5.0]))
    });
    let played = inputs(true, double_click).into_iter().map(|(frame, input)| match input {
        Input::Touch { phase, position, .. } => (frame, phase, position),
        other => panic!("{other:?} is no touch"),
    });
    let (played, taps) = (Vec::from_iter(played), Vec::from_iter(taps));
    assert_eq!((played.len(), played), (4, taps));

    let right_click = r#"<Click x="4" y="5" button="right"/>"#;
    assert_eq!(inputs(true, right_click), inputs(false, right_click));
}
