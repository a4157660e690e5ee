//! Always-on recording. It only listens: the game keeps its own input, clock, threads and randomness.

mod store;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::{Duration, SystemTime};

use bevy::app::MainScheduleOrder;
use bevy::ecs as bevy_ecs;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::input::InputSystems;
use bevy::input::gamepad::{GamepadConnectionEvent, RawGamepadEvent};
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowEvent};
use retake_format::input::Input;
use retake_format::keys;
use retake_format::model::{Action, Date, Replay, Settings};
use retake_format::recording::{End, Frame, Recorder};

use crate::ReplayContext;
use crate::catalog::Version;
use crate::engine::config::{Config, Keeper, RecentRuns, RecordedRun, external};
use crate::engine::driver::exit_code;
use crate::engine::platform::translate::{self, Pads};
use crate::engine::world::{Lookup, send, typing};
use crate::stage::WarpDetector;
use crate::state::checksum;

/// Bevy quits with it on Ctrl-C, which no replay can repeat.
const INTERRUPTED: i32 = 130;

/// The run so far. A panic on any thread must be able to reach it.
struct Tape {
    runs: RecentRuns,
    /// Only a folder needs it, and reading it panics on the web.
    began: SystemTime,
    /// `None` before the first frame, and after the run has been written.
    recorder: Option<Recorder>,
    /// The frame whose Update has begun, until its input is known, and whether typing is hidden on it.
    begun: Option<(Frame, bool)>,
    warps: WarpDetector,
    /// Where the game put the pointer during the last Update.
    warped_to: Option<[f32; 2]>,
    has_panicked: bool,
    /// A run that has been cut short, for a game that asks later.
    ended: Option<RecordedRun>,
    game_handles_close: bool,
}

/// The run that is being recorded, for a button such as "Report a bug".
///
/// The resource is there only in ordinary play, with [`keep_recent_runs`](crate::ReplayablePlugins::keep_recent_runs).
///
/// ```
/// # #[cfg(feature = "bevy-0-19")] use bevy_0_19 as bevy;
/// # #[cfg(feature = "bevy-0-20")] use bevy_0_20 as bevy;
/// use bevy::prelude::*;
/// use retake_hooks::CurrentRun;
/// # fn offer_to_player(_: &[u8]) {}
///
/// fn report_bug(run: Option<Res<CurrentRun>>) {
///     if let Some(recorded) = run.and_then(|run| run.so_far()) {
///         offer_to_player(recorded.bytes());
///     }
/// }
/// ```
#[derive(Resource, Clone)]
pub struct CurrentRun(Arc<Mutex<Tape>>);

impl CurrentRun {
    /// The run from its start until now. The recording goes on. `None` before the first frame.
    pub fn so_far(&self) -> Option<RecordedRun> {
        let tape = self.tape();
        tape.recorder.as_ref().map_or_else(|| tape.ended.clone(), |recorder| packed(recorder, &End::Cut))
    }

    fn tape(&self) -> MutexGuard<'_, Tape> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn packed(recorder: &Recorder, end: &End) -> Option<RecordedRun> {
    let mut recording = recorder.finish(end)?;
    recording.replace_checksums(Action::Checksums2);
    Some(RecordedRun { bytes: retake_format::pack(&recording.replay), has_panicked: *end == End::Panic })
}

impl Tape {
    fn write(&self, run: &RecordedRun) {
        let folder = match &self.runs.keeper {
            Keeper::Folder(folder) => folder,
            Keeper::Game(receive) => return receive(run),
        };
        let suffix = if run.has_panicked { store::PANIC_SUFFIX } else { "" };
        match store::save(folder, self.began, suffix, &run.bytes, self.runs.keep) {
            Ok(path) if run.has_panicked => eprintln!("This run has been recorded in {}", path.display()),
            Ok(_) => {}
            Err(error) => eprintln!("cannot keep a recording in {}: {error}", folder.display()),
        }
    }

    /// After a panic the file that tells of it is the one to keep.
    fn end(&mut self, end: &End) {
        let Some(recorder) = self.recorder.take() else { return };
        self.ended = packed(&recorder, end);
        for run in self.ended.iter().filter(|_| !self.has_panicked) {
            self.write(run);
        }
    }

    /// The game may catch the panic and go on, so this leaves the tape as it is.
    fn panic(&mut self) {
        let Some(mut recorder) = self.recorder.clone() else { return };
        if let Some((frame, _)) = &self.begun {
            drop(recorder.record(frame.clone()));
        }
        if let Some(run) = &packed(&recorder, &End::Panic) {
            self.write(run);
        }
        self.has_panicked = true;
    }
}

/// For an app that ends without an `AppExit`.
impl Drop for Tape {
    fn drop(&mut self) {
        self.end(&End::Cut);
    }
}

#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Around {
    Before,
    After,
}

fn add_schedule(app: &mut App, label: Around, system: impl FnMut(&mut World) + Send + Sync + 'static) {
    let mut schedule = Schedule::new(label);
    schedule.set_executor(SingleThreadedExecutor::new()).add_systems(system);
    let mut order = app.add_schedule(schedule).world_mut().resource_mut::<MainScheduleOrder>();
    match label {
        Around::Before => order.insert_before(First, label),
        Around::After => order.insert_after(Last, label),
    }
}

fn before_each_update(app: &mut App, system: impl FnMut(&mut World) + Send + Sync + 'static) {
    add_schedule(app, Around::Before, system);
}

/// Adds what the game has asked for in ordinary play.
pub(crate) fn install(app: &mut App, config: &Config) {
    let can_be_kept = |runs: &RecentRuns| !cfg!(web) || matches!(runs.keeper, Keeper::Game(_));
    match config.recent_runs.clone().filter(|runs| !cfg!(feature = "inert") && can_be_kept(runs)) {
        Some(runs) => record(app, runs, config.clone()),
        None if config.externals.is_empty() => {}
        None => {
            let kinds = config.externals.clone();
            before_each_update(app, move |world| {
                let mut messages = external::take(&kinds, world);
                send::deliver(world, &mut messages);
            });
        }
    }
}

fn record(app: &mut App, runs: RecentRuns, config: Config) {
    let tape = Tape {
        runs,
        began: if cfg!(web) { SystemTime::UNIX_EPOCH } else { SystemTime::now() },
        recorder: None,
        begun: None,
        warps: default(),
        warped_to: None,
        has_panicked: false,
        ended: None,
        game_handles_close: crate::engine::platform::handles_close(app),
    };
    let shared = CurrentRun(Arc::new(Mutex::new(tape)));
    write_on_panic(&shared);
    let lookup = Arc::new(Mutex::new(Lookup::new(app.world_mut(), config.left_out.clone())));
    let (for_focus, keeps_typing) = (Arc::clone(&lookup), shared.tape().runs.keeps_typing);
    let is_in_field = move |world: &mut World| {
        let mut lookup = for_focus.lock().unwrap_or_else(PoisonError::into_inner);
        !keeps_typing && typing::is_typing(&lookup.stage(world, &mut default()))
    };
    let checksum = move |world: &mut World| {
        let mut lookup = lookup.lock().unwrap_or_else(PoisonError::into_inner);
        checksum::of(&lookup.stage(world, &mut default()), Version::Two)
    };

    let (before, after, last_checksum) = (shared.clone(), shared.clone(), checksum.clone());
    let mut is_first = true;
    before_each_update(app, move |world| {
        let mut tape = before.tape();
        if std::mem::take(&mut is_first) {
            let (seed, options) =
                (world.get_resource_or_init::<ReplayContext>().seed(), tape.runs.options.clone());
            let date = Date::of(tape.began).filter(|_| !cfg!(web));
            let mut settings = Settings { seed, date, options, ..Settings::default() };
            config.describe_game(&mut settings, world);
            tape.recorder = Some(Recorder::new(Replay::new(settings), 0, 1));
        }
        let mut messages = external::take(&config.externals, world);
        if let Some(recorder) = &tape.recorder {
            let checksum = recorder.wants_checksum().then(|| checksum(world));
            let frame = Frame { checksum, messages: external::written(&messages, world), ..Frame::default() };
            let is_typing =
                is_in_field(world) || tape.runs.is_typing.is_some_and(|is_typing| is_typing(world));
            tape.begun = Some((frame, is_typing));
        }
        send::deliver(world, &mut messages);
    });
    let mut windows = app.world_mut().query_filtered::<&Window, With<PrimaryWindow>>();
    add_schedule(app, Around::After, move |world| {
        // Now, since winit puts the real pointer's next place there before the next Update.
        let pointer = windows.iter(world).next().and_then(Window::cursor_position);
        let tape = &mut *after.tape();
        tape.warped_to = tape.warps.warped_to(pointer.map(Into::into));
        let exits = world.get_resource::<Messages<AppExit>>().filter(|exits| !exits.is_empty());
        match exits.and_then(|exits| exits.get_cursor().read(exits).map(exit_code).max()) {
            None => {}
            Some(INTERRUPTED) => tape.end(&End::Cut),
            exit => {
                let end = End::Orderly { checksum: last_checksum(world), checks: Vec::new(), exit };
                tape.end(&end);
            }
        }
    });
    // The gamepad driver reports during `PreUpdate`.
    app.insert_resource(shared).add_systems(PreUpdate, listen.after(InputSystems));
}

fn write_on_panic(shared: &CurrentRun) {
    let (tape, previous) = (Arc::downgrade(&shared.0), std::panic::take_hook());
    std::panic::set_hook(Box::new(move |panic| {
        previous(panic);
        let Some(tape) = tape.upgrade() else { return };
        // The thread that has the tape may be this one, so it must not wait for ever.
        for _ in 0..100 {
            match tape.try_lock() {
                Ok(mut tape) => return tape.panic(),
                Err(TryLockError::WouldBlock) if cfg!(web) => return,
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
                Err(TryLockError::Poisoned(_)) => return,
            }
        }
    }));
}

/// A game on `MinimalPlugins` may lack any of the queues.
fn listen(
    shared: Res<CurrentRun>,
    time: Option<Res<Time<Real>>>,
    windows: Query<(Entity, &Window), With<PrimaryWindow>>,
    mut from_window: Option<MessageReader<WindowEvent>>,
    mut from_pads: Option<(MessageReader<GamepadConnectionEvent>, MessageReader<RawGamepadEvent>)>,
    mut pads: Local<Pads>,
) {
    let tape = &mut *shared.tape();
    let (Some(recorder), Some((mut frame, is_typing))) = (&mut tape.recorder, tape.begun.take()) else {
        return;
    };
    let (window, scale) =
        windows.iter().next().map(|(entity, window)| (entity, window.scale_factor())).unzip();
    for event in from_window.iter_mut().flat_map(MessageReader::read) {
        match translate::from_window(event, window.unwrap_or(Entity::PLACEHOLDER)) {
            Some(Input::CloseWindow) if !tape.game_handles_close => return tape.end(&End::Cut),
            Some(Input::Compose(text)) if is_typing => {
                recorder.drop_checksums();
                frame.inputs.push(Input::Compose("x".repeat(text.chars().count())));
            }
            // The file stays on the player's machine, and its path may hold their name.
            Some(Input::Drop(_)) => {}
            Some(Input::Resize(size, _)) => frame.inputs.push(Input::Resize(size, scale)),
            Some(Input::Key { pressed: true, logical, text, .. })
                if is_typing && is_character(&logical, &text) =>
            {
                recorder.drop_checksums();
                frame.inputs.extend([true, false].into_iter().filter_map(placeholder));
            }
            input => frame.inputs.extend(input),
        }
    }
    if let Some((connections, changes)) = &mut from_pads {
        frame.inputs.extend(connections.read().filter_map(|event| pads.connection(event)));
        frame.inputs.extend(changes.read().filter_map(|event| pads.translate(event)));
    }
    tape.warps.sent(&frame.inputs);
    if let Some(at) = tape.warped_to.take() {
        recorder.note_warp(at, &mut frame.inputs);
    }
    recorder.record(frame);
    for time in time.iter() {
        recorder.record_step(time.delta());
    }
    if recorder.weight() > tape.runs.most_bytes {
        tape.end(&End::Cut);
    }
}

fn is_character(logical: &str, text: &Option<String>) -> bool {
    let types = text.as_ref().is_some_and(|text| !text.chars().all(char::is_control));
    types || logical.starts_with("Dead") || !keys::KeyCode::is_name(logical)
}

fn placeholder(pressed: bool) -> Option<Input> {
    let (key, logical) = (keys::KeyCode::named("KeyX")?, "x".to_owned());
    Some(Input::Key { key, pressed, repeat: false, text: pressed.then(|| logical.clone()), logical })
}
