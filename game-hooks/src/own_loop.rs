//! For a game with a loop of its own (macroquad, SDL, ggez), and no Bevy engine in its build.
//!
//! The game lists its objects in a [`Scene`], takes [`Input`]s, and asks [`Hooks::frame`] before each
//! update. docs/own-loop.md has a whole example.

mod calls;
mod scene;
#[cfg(test)]
mod tests;
mod window_library;

use std::time::Duration;

use retake_format::input::Input;
use retake_format::model::Level;
use retake_protocol::Job;

pub use self::calls::Calls;
pub(crate) use self::scene::Types;
pub use self::scene::{Game, Object, ObjectHandle, Scene};
use crate::context::ReplayContext;
use crate::record::own_loop::LoopRecorder;
use crate::run::Run;
use crate::{clipboard, link, seal};

/// What the game is to do next.
///
/// ```
/// use std::time::Duration;
///
/// use retake_hooks::own_loop::Step;
///
/// fn time_step(step: Step, by_the_clock: Duration) -> Option<Duration> {
///     match step {
///         Step::Live => Some(by_the_clock),
///         Step::Replayed(exactly) => Some(exactly),
///         Step::Stop => None,
///     }
/// }
/// assert_eq!(time_step(Step::Stop, Duration::from_millis(16)), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Update as usual, by the real clock.
    Live,
    /// Update by exactly this time step.
    Replayed(Duration),
    /// Leave the loop and exit with 0.
    Stop,
}

/// The game's connection to Retake. In ordinary play it does nothing.
///
/// ```
/// use retake_hooks::own_loop::{Hooks, Step};
/// # use retake_hooks::{Input, own_loop::{Game, Scene}};
/// # struct Pong;
/// # impl Game for Pong {
/// #     fn input(&mut self, _: &Input) {}
/// #     fn describe<'a>(&'a mut self, _: &mut Scene<'a>) {}
/// # }
/// # impl Pong { fn new(_: u64) -> Self { Self } fn update(&mut self, _: std::time::Duration) {} }
/// # fn poll_devices() -> Vec<Input> { Vec::new() }
/// # fn real_time_step() -> std::time::Duration { std::time::Duration::ZERO }
/// # fn window_was_closed() -> bool { true }
///
/// let mut hooks = Hooks::connect();
/// let mut game = hooks.start(|context| Pong::new(context.seed()));
/// loop {
///     for input in poll_devices() {
///         hooks.live_input(input);
///     }
///     match hooks.frame(&mut game) {
///         Step::Live => game.update(real_time_step()),
///         Step::Replayed(step) => game.update(step),
///         Step::Stop => break,
///     }
///     if window_was_closed() {
///         hooks.close();
///     }
/// }
/// ```
pub struct Hooks {
    run: Option<Run>,
    /// Under `retake record`.
    recorder: Option<LoopRecorder>,
    /// In ordinary play, what real devices have reported since the last frame.
    live: Vec<Input>,
    stopped: bool,
    /// Whether the game was built with the seed, so that its generator must not begin again.
    has_given_seed: bool,
    types: Types,
    context: ReplayContext,
}

impl Hooks {
    /// Connects to the harness, if one started this process. Call it first thing in `main`.
    pub fn connect() -> Self {
        let hooks = Self::of(link::connect().map(Run::new));
        if hooks.is_headless() {
            window_library::explain_panics();
        }
        hooks
    }

    /// Builds the game, with the seed, the random streams and the options of the replay. A first level that is made from
    /// those differs from seed to seed, which [`Game::reseed`] comes too late for.
    pub fn start<G: Game>(&mut self, build: impl FnOnce(&mut ReplayContext) -> G) -> G {
        self.has_given_seed = true;
        build(&mut self.context)
    }

    fn of(run: Option<Run>) -> Self {
        let context =
            run.as_ref().map_or_else(ReplayContext::default, |run| ReplayContext::of(run.settings()));
        let recorder = run.as_ref().filter(|run| run.job == Job::Record).map(|_| LoopRecorder::default());
        if run.as_ref().is_some_and(|run| run.job.is_watched() && run.job != Job::Record) {
            seal::keep_pace();
        }
        Self {
            run,
            recorder,
            live: Vec::new(),
            stopped: false,
            has_given_seed: false,
            types: Types::default(),
            context,
        }
    }

    /// Whether the game should open no window, draw nothing and never wait for the clock.
    pub fn is_headless(&self) -> bool {
        self.run.as_ref().is_some_and(|run| !run.job.is_watched())
    }

    /// Whether a person is playing under `retake record`.
    pub fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    /// Takes a report of a real device, which the game must not act on itself. It comes back through
    /// [`Game::input`] on the next frame, unless a replay is playing.
    pub fn live_input(&mut self, input: Input) {
        match &mut self.recorder {
            Some(recorder) => recorder.live.push(input),
            None if self.run.is_none() => self.live.push(input),
            None => {}
        }
    }

    /// Says that the person has closed the window. Within two frames, [`Self::frame`] gives [`Step::Stop`].
    pub fn close(&mut self) {
        match &mut self.recorder {
            Some(recorder) if recorder.has_begun() => recorder.is_closing = true,
            _ => self.stopped = true,
        }
    }

    /// The replay's options and rules, and the random streams.
    pub fn context(&mut self) -> &mut ReplayContext {
        &mut self.context
    }

    /// Adds a line to the log that `CheckLog` reads and reports show.
    pub fn log(&mut self, level: Level, message: impl Into<String>) {
        if let Some(run) = &self.run {
            run.log.record(level, "", message.into());
        }
    }

    /// The clipboard's text. `real` reads the system's, and is called only while a person plays.
    ///
    /// ```
    /// # let hooks = retake_hooks::own_loop::Hooks::connect();
    /// # fn clipboard_get() -> Option<String> { Some("WINTER".to_owned()) }
    /// assert_eq!(hooks.paste(clipboard_get).as_deref(), Some("WINTER"));
    /// ```
    pub fn paste(&self, real: impl FnOnce() -> Option<String>) -> Option<String> {
        if self.run.is_some() { Some(clipboard::paste(real)).filter(|text| !text.is_empty()) } else { real() }
    }

    /// Puts text on the clipboard. `real` writes the system's, and is called only while a person plays.
    ///
    /// ```
    /// # let hooks = retake_hooks::own_loop::Hooks::connect();
    /// # fn clipboard_set(_: &str) {}
    /// hooks.copy("WINTER", clipboard_set);
    /// ```
    pub fn copy(&self, text: &str, real: impl FnOnce(&str)) {
        if self.run.is_some() {
            clipboard::set(text);
        }
        if self.run.is_none() || clipboard::is_recording() {
            real(text);
        }
    }

    /// Plays what is due. Call it once before each update.
    pub fn frame(&mut self, game: &mut impl Game) -> Step {
        let Some(run) = self.run.as_mut().filter(|_| !self.stopped) else {
            for input in self.live.drain(..) {
                game.input(&input);
            }
            return if self.stopped { Step::Stop } else { Step::Live };
        };
        seal::rest();
        if run.player.is_fresh() && !self.recorder.as_ref().is_some_and(LoopRecorder::has_begun) {
            link::renew_panic_hook();
            if !self.has_given_seed {
                game.reseed(self.context.seed());
            }
        }
        if let Job::Play { skip_to, .. } = run.job {
            self.context.fast_forwarding = run.player.frame() < skip_to;
        }
        let frame = self.types.with_scene(game, |scene| {
            let frame = match &mut self.recorder {
                Some(recorder) => recorder.play(run, scene),
                None => run.play(scene),
            };
            if frame.over {
                run.finish(scene);
            }
            frame
        });
        if let Some(recorder) = &self.recorder {
            self.context.fast_forwarding = !recorder.has_begun();
        }
        self.stopped = frame.over;
        if frame.over {
            return Step::Stop;
        }
        for (seed, stream) in &frame.seeds {
            self.context.reseed(*seed, stream.as_deref());
            if stream.is_none() {
                game.reseed(*seed);
            }
        }
        for input in &frame.inputs {
            game.input(input);
        }
        seal::pass(frame.step);
        Step::Replayed(frame.step)
    }

    /// Says that the game is about to exit of its own accord, with this code.
    pub fn quit(&mut self, game: &mut impl Game, code: i32) {
        if let Some(run) = self.run.as_mut().filter(|_| !std::mem::replace(&mut self.stopped, true)) {
            self.types.with_scene(game, |scene| {
                if !self.recorder.as_mut().is_some_and(|recorder| recorder.quit(scene, code)) {
                    run.game_quit(scene, code);
                }
                run.finish(scene);
            });
        }
    }
}
