//! Stepping through a replay, forwards and back, with the game's picture and state on each frame.
//!
//! The replay is played once as its test, for the verdict and for the frame of each line. A second game is held at the
//! cursor. On a frame, it shows the state after that frame's events, as a report and `retake inspect` do.

mod course;
mod live;
mod views;

use std::sync::Arc;

use retake_format::model::{MAX_FRAMES, PointerTarget, Start, StripId};
use retake_format::source::Place;
use serde::Deserialize;

pub(crate) use self::course::{Course, Stop};
pub(crate) use self::live::View;
use self::live::{End, Halt, LiveGame, Starting};
use self::views::Views;
use crate::base::background::Background;
use crate::base::text::{cut, sanitize};
use crate::tools::Error;
use crate::tools::opened::OpenReplay;

/// So many frames before a far one are taken on the way to it, for the first steps back.
const RUN_UP: u64 = 2;
/// For one move: as wanted, then with no graphics adapter, and then up to each of two frames that may be the last.
const MOST_STARTS: usize = 4;

pub(crate) enum DebugEvent {
    /// What the replay does as a test.
    Course(Arc<Course>),
    /// With no view, the game does not get as far as any frame.
    Moved { cursor: Stop, view: Option<Arc<View>>, note: Option<String> },
}

pub(crate) type Listener = Arc<dyn Fn(DebugEvent) + Send + Sync>;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Move {
    Frames(i64),
    Lines(isize),
    ToFrame(u64),
    /// Its next turn, or else its first. For a line that is no event, that of the next one below.
    ToLine(u32),
    /// The fault, or else the end.
    ToEnd,
}

/// Where and when a new event is to be played.
pub(crate) struct Opening {
    /// The root's child that it goes above, unless it goes last.
    pub(crate) before: Option<Place>,
    pub(crate) start: Start,
}

enum Coming {
    Playing(Background<Result<Arc<Course>, Error>>),
    Known(Arc<Course>),
    /// Its play has been cancelled, or has not begun.
    Unknown,
}

pub(crate) struct Debugger {
    opened: Arc<OpenReplay>,
    listener: Listener,
    course: Coming,
    cursor: Stop,
    game: Option<LiveGame>,
    views: Views,
    /// The frame after which the game is known to end.
    last_frame: u64,
    /// How it does so.
    end: Option<End>,
    /// Why it is played with no graphics adapter, if it is.
    undrawn: Option<String>,
    /// The frame on which an event that was appended to the running game has ended.
    appended_until: Option<u64>,
}

impl Debugger {
    /// Plays the replay, and goes to its fault or else to its end.
    pub(crate) fn open(opened: OpenReplay, listener: Listener) -> Result<Self, Error> {
        let starting = (!opened.must_play_alone()).then(|| Starting::new(&opened, 0, true)).transpose()?;
        let mut debugger = Self {
            opened: Arc::new(opened),
            listener,
            course: Coming::Unknown,
            cursor: Stop { frame: 0, line: None },
            game: None,
            views: Views::default(),
            last_frame: MAX_FRAMES,
            end: None,
            undrawn: None,
            appended_until: None,
        };
        debugger.course()?;
        debugger.game = starting.and_then(|game| game.wait().ok());
        debugger.go(Move::ToEnd)?;
        Ok(debugger)
    }

    pub(crate) fn opened(&self) -> &Arc<OpenReplay> {
        &self.opened
    }

    fn course(&mut self) -> Result<Arc<Course>, Error> {
        if matches!(&self.course, Coming::Playing(play) if !play.wait(|| false)) {
            return Err(Error::INTERRUPTED);
        }
        let course = match std::mem::replace(&mut self.course, Coming::Unknown) {
            Coming::Known(course) => course,
            Coming::Playing(play) => play.finish()?,
            Coming::Unknown => tell_course(&self.opened, &self.listener)?,
        };
        self.course = Coming::Known(Arc::clone(&course));
        Ok(course)
    }

    pub(crate) fn go(&mut self, step: Move) -> Result<(), Error> {
        let (course, cursor) = (self.course()?, self.cursor);
        let stops = &course.stops;
        let on_frame = |frame: u64| {
            let first = stops.iter().find(|stop| stop.frame == frame);
            stops
                .last()
                .filter(|last| last.frame == frame)
                .or(first)
                .copied()
                .unwrap_or(Stop { frame, line: None })
        };
        // Between two stops, the cursor is before the later one.
        let exact = stops.iter().position(|stop| *stop == cursor);
        let next =
            exact.map_or_else(|| stops.partition_point(|stop| stop.frame <= cursor.frame), |at| at + 1);
        let target = match step {
            Move::Frames(count) => on_frame(cursor.frame.saturating_add_signed(count)),
            Move::ToFrame(frame) => on_frame(frame),
            Move::Lines(1..) if next == stops.len() => cursor,
            Move::Lines(count @ 1..) => stops[next.saturating_add_signed(count - 1).min(stops.len() - 1)],
            Move::Lines(count) => {
                stops[exact.unwrap_or(next).saturating_add_signed(count).min(stops.len() - 1)]
            }
            Move::ToLine(line) => {
                let line = stops.iter().filter_map(|stop| stop.line).filter(|at| *at >= line).min();
                let turns = stops[next..].iter().chain(stops);
                turns.copied().find(|stop| stop.line == line).unwrap_or(stops[stops.len() - 1])
            }
            Move::ToEnd => course.focus(),
        };
        // Steps forwards leave their own views behind, and would only be slowed by a second game.
        if target.frame < cursor.frame
            || target.frame > cursor.frame + RUN_UP && course.end.is_none_or(|end| cursor.frame < end)
        {
            self.views.look_behind(
                &self.opened,
                target.frame.saturating_sub(RUN_UP),
                stops,
                self.undrawn.is_none(),
            );
        }
        self.show(target)
    }

    /// Moves the cursor, or as near to it as the game gets.
    fn show(&mut self, wanted: Stop) -> Result<(), Error> {
        let (mut target, mut view) = (wanted, None);
        for _ in 0..MOST_STARTS {
            if target.frame > self.last_frame {
                target = Stop { frame: self.last_frame, line: None };
            }
            match self.view(target.frame) {
                Ok(found) => view = Some(found),
                Err(Halt::Ended(end)) if self.is_for_being_drawn(&end) => {
                    self.undrawn =
                        Some(with_panic("The game ends when it is drawn, so this is a sketch", &end));
                    self.views = Views::default();
                    continue;
                }
                Err(Halt::Ended(end)) if target.frame > 0 && end.frame.is_some() => {
                    self.last_frame = end.frame.unwrap_or(0).min(target.frame - 1);
                    self.end = Some(end);
                    continue;
                }
                Err(Halt::Ended(_)) => {}
                Err(Halt::Error(error)) => return Err(error),
            }
            break;
        }
        self.cursor = target;
        let ending =
            self.end.as_ref().filter(|_| target.frame < wanted.frame).map(|end| match end.has_quit {
                true => "The game quits after this frame".to_owned(),
                false => with_panic("The game crashes or hangs after this frame", end),
            });
        (self.listener)(DebugEvent::Moved { cursor: target, view, note: ending.or(self.undrawn.clone()) });
        Ok(())
    }

    /// Whether the graphics adapter is to blame, since the test has none and gets further.
    fn is_for_being_drawn(&self, end: &End) -> bool {
        let test_goes_on = matches!(&self.course, Coming::Known(course) if end.frame < course.outcome.frames);
        self.undrawn.is_none() && !end.has_quit && (end.was_shown || test_goes_on)
    }

    fn view(&mut self, frame: u64) -> Result<Arc<View>, Halt> {
        if let Some(view) = self.views.get(frame) {
            return Ok(view);
        }
        let is_near =
            self.game.as_ref().is_some_and(|game| game.frame <= frame && frame <= game.frame + RUN_UP);
        let is_past_end = self.appended_until.is_some_and(|end| frame >= end);
        let first = if is_near || is_past_end { frame } else { frame.saturating_sub(RUN_UP) };
        for earlier in first..frame {
            if !self.views.has(earlier) {
                self.take_view(earlier)?;
            }
        }
        self.take_view(frame)
    }

    fn take_view(&mut self, frame: u64) -> Result<Arc<View>, Halt> {
        let (game, view) = self.game_on(frame)?.show()?;
        self.game = Some(game);
        Ok(self.views.keep(view))
    }

    /// Takes the game away from the debugger, so that any error ends it.
    fn game_on(&mut self, frame: u64) -> Result<LiveGame, Halt> {
        match self.game.take().filter(|game| game.frame <= frame) {
            Some(game) => game.run_to(frame),
            None => Starting::new(&self.opened, frame, self.undrawn.is_none())?.wait()?.run_to(frame),
        }
    }

    /// How a click would best name this place at the cursor.
    pub(crate) fn point(&mut self, peer: Option<&str>, at: [f32; 2]) -> Result<PointerTarget, Error> {
        let gone = || Error::Unsuitable("that game is not running on this frame".to_owned());
        match self.game_on(self.cursor.frame).and_then(|game| game.point(peer, at)) {
            Ok((game, target)) => {
                self.game = Some(game);
                target.ok_or_else(gone)
            }
            Err(Halt::Ended(_)) => Err(gone()),
            Err(Halt::Error(error)) => Err(error),
        }
    }

    /// Where an event would be played on the frame at the cursor. In the middle of a line, it has to follow that line.
    pub(crate) fn opening(&mut self) -> Result<Opening, Error> {
        let cursor = self.cursor;
        let at_end = |end: u64| Opening { before: None, start: Start::After(cursor.frame - end) };
        if let Some(end) = self.appended_until.filter(|end| *end <= cursor.frame && cursor.line.is_none()) {
            return Ok(at_end(end));
        }
        let (course, root) = (self.course()?, self.opened.loaded.replay.strip(StripId::ROOT));
        let last = course.stops[course.stops.len() - 1];
        let failed = last.line.filter(|_| last.frame <= cursor.frame);
        let upcoming =
            course.stops.iter().filter(|stop| stop.frame > cursor.frame).filter_map(|stop| stop.line);
        let is_of_root = |line: &u32| root.binary_search_by_key(line, |event| event.place.line).is_ok();
        let line = cursor.line.or(failed).or_else(|| upcoming.into_iter().find(is_of_root));
        // A line inside a child of the root stands for that child.
        let next = line.and_then(|line| {
            let own = root.iter().rfind(|event| event.place.line <= line)?.place.line;
            root.iter().find(|event| event.place.line == own)
        });
        let clock = self.views.get(cursor.frame).and_then(|view| view.windows.first()?.0.clock);
        Ok(match (next, course.end) {
            (Some(next), _) => {
                let begun = course.stops.iter().find(|stop| stop.line == Some(next.place.line));
                let ahead = begun.map_or(0, |stop| stop.frame.saturating_sub(cursor.frame));
                let start = match next.start {
                    Start::At(_) => clock.map_or(Start::After(0), Start::At),
                    // As much of the pause before that event as has passed.
                    Start::After(delay) => Start::After(delay.saturating_sub(ahead)),
                };
                Opening { before: Some(next.place), start }
            }
            (None, Some(end)) if end <= cursor.frame => at_end(end),
            (None, _) => Opening { before: None, start: Start::After(0) },
        })
    }

    /// Goes on with the replay that has a new event on this line, and stops after that event.
    pub(crate) fn play_addition(&mut self, opened: OpenReplay, line: u32) -> Result<(), Error> {
        let (old, new) =
            (self.opened.loaded.replay.strip(StripId::ROOT), opened.loaded.replay.strip(StripId::ROOT));
        let added = new.last().filter(|last| last.place.line == line);
        // After events with frames of their own, the last in the file need not be the last to end.
        let is_in_order =
            self.appended_until.is_some() || old.iter().all(|event| matches!(event.start, Start::After(_)));
        let more = added.filter(|_| is_in_order && !opened.must_play_alone()).map(|event| {
            let mut more = opened.loaded.replay.excerpt(std::slice::from_ref(event));
            more.strips[0][0].start = Start::After(0);
            more
        });
        let has_all_ended =
            |course: &Course| course.stops.last().is_some_and(|last| last.frame <= self.cursor.frame);
        let ends_last =
            added.is_some() && matches!(&self.course, Coming::Known(course) if has_all_ended(course));
        let game = self.game.take().filter(|game| game.frame == self.cursor.frame);
        let played =
            game.zip(more).filter(|(game, more)| game.can_play(more)).map(|(game, more)| game.play(more));
        (self.opened, self.course, self.last_frame) = (Arc::new(opened), Coming::Unknown, MAX_FRAMES);
        self.end = None;
        if let Some(Ok((game, true))) = played {
            self.views.forget_from(self.cursor.frame);
            let frame = game.frame + course::rest_after(&self.opened.loaded.replay);
            (self.appended_until, self.game) = (Some(game.frame), Some(game));
            self.show(Stop { frame, line: None })?;
            // Only now, so that it takes no time from the picture.
            let (opened, listener) = (Arc::clone(&self.opened), Arc::clone(&self.listener));
            self.course = Coming::Playing(Background::start(move || tell_course(&opened, &listener)));
            return Ok(());
        }
        drop(played);
        (self.views, self.appended_until) = Default::default();
        let course = self.course()?;
        self.appended_until = course.end.filter(|_| ends_last);
        let own = course.stops.iter().position(|stop| stop.line == Some(line));
        let following = own.and_then(|own| course.stops[own..].iter().find(|stop| stop.line != Some(line)));
        self.show(following.copied().unwrap_or_else(|| course.focus()))
    }

    /// Whether the game has been seen to quit in good order, in place of going on.
    pub(crate) fn has_quit(&self) -> bool {
        let in_test = matches!(&self.course, Coming::Known(course) if course.has_quit && !self.opened.loaded.replay.has_peers());
        in_test || self.end.as_ref().is_some_and(|end| end.has_quit)
    }
}

fn tell_course(opened: &OpenReplay, listener: &Listener) -> Result<Arc<Course>, Error> {
    let course = Arc::new(Course::of(opened)?);
    listener(DebugEvent::Course(Arc::clone(&course)));
    Ok(course)
}

fn with_panic(sentence: &str, end: &End) -> String {
    end.panic
        .as_ref()
        .map_or(sentence.to_owned(), |panic| format!("{sentence}: {}", sanitize(&cut(panic, 300))))
}
