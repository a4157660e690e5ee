//! Editing replays beside their game. The drafts outlast any game, so a crash loses no work.
//!
//! Any thread may call it. A change of the text never waits for the game, and cancels what that is doing.

mod completion;
mod draft;
mod insertion;
mod step;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use retake_format::cases::CaseChoice;
use retake_format::model::{Action, Start};
use retake_format::source::{LoadedReplay, Place};
use retake_format::{is_suite, parse_in_case};

pub(crate) use self::completion::Completions;
use self::draft::Draft;
pub(crate) use self::step::Step;
use crate::base::interrupt::Cancel;
use crate::base::parallel::lock;
use crate::base::text::show_path;
use crate::discover::{self, Test};
use crate::judge::outcome::Fault;
use crate::tools::Error;
use crate::tools::debugger::{DebugEvent, Debugger, Move, Opening, View};
use crate::tools::opened::OpenReplay;
use crate::tools::tester::Tester;

pub(crate) enum EditorEvent {
    /// Of the test that is open.
    Text(Box<Document>),
    /// Whether the game is on its way, so that the last view may no longer hold.
    Working(bool),
    /// About the file at this path.
    Game(PathBuf, DebugEvent),
}

pub(crate) struct Document {
    pub(crate) test: Test,
    pub(crate) text: String,
    /// Counts the changes that were not typed, and so are news to the one who types.
    pub(crate) rewrites: u64,
    pub(crate) mistakes: Vec<Fault>,
    pub(crate) is_new: bool,
    pub(crate) is_saved: bool,
    /// Whether somebody else has written the file, so that it cannot be saved.
    pub(crate) is_outdated: bool,
    pub(crate) can_undo: bool,
    /// All the files with work that is not saved.
    pub(crate) unsaved: Vec<PathBuf>,
}

pub(crate) struct Editor {
    tester: Tester,
    emit: Arc<dyn Fn(EditorEvent) + Send + Sync>,
    texts: Mutex<Texts>,
    /// Is locked before `texts`, and for as long as the game is at work.
    played: Mutex<Option<Played>>,
    last_view: Arc<Mutex<Option<Arc<View>>>>,
}

#[derive(Default)]
struct Texts {
    drafts: BTreeMap<PathBuf, Draft>,
    open: Option<Test>,
    /// Counts what leaves a started game of no use: another test, another build, or a change to an included file.
    epoch: u64,
    /// That of the game's work on the present text.
    cancel: Cancel,
    /// Whether the next change on disk is that of a save from here.
    has_saved: bool,
}

struct Played {
    debugger: Debugger,
    text: String,
    epoch: u64,
}

impl Texts {
    /// `file` is the one that the caller takes to be open.
    fn current(&mut self, file: &str) -> Result<(&Test, &mut Draft), Error> {
        let test = self.open.as_ref().filter(|test| show_path(&test.path) == file);
        let draft = test.and_then(|test| self.drafts.get_mut(&test.path));
        test.zip(draft).ok_or_else(|| Error::Unsuitable(format!("{file} is no longer the open test")))
    }

    fn cancel_game(&mut self) {
        std::mem::take(&mut self.cancel).request();
    }

    fn begin_epoch(&mut self) {
        self.epoch += 1;
        self.cancel_game();
    }
}

fn read(test: &Test, text: &str) -> Result<(LoadedReplay, CaseChoice), Error> {
    parse_in_case(text, &test.path, &test.choice).map_err(Error::Invalid)
}

impl Editor {
    pub(crate) fn new(tester: Tester, emit: impl Fn(EditorEvent) + Send + Sync + 'static) -> Self {
        let (texts, played, last_view) = Default::default();
        Self { tester, emit: Arc::new(emit), texts, played, last_view }
    }

    /// Gives the name of its file, by which the other calls know it.
    pub(crate) fn open(&self, test: Test) -> Result<String, Error> {
        if is_suite(&test.path) {
            return Err(test
                .load()
                .map_or_else(Error::Invalid, |_| Error::Unsuitable("it is a suite".into())));
        }
        // A broken suite is told here, since no edit of the replay can mend it.
        discover::suite_for(&test.path, test.suite.path.as_deref(), &self.tester.folders)
            .map_err(Error::Invalid)?;
        self.switch(test, Draft::open)
    }

    /// Opens a replay that has no file yet.
    pub(crate) fn create(&self, name: &str) -> Result<String, Error> {
        let path = self.tester.new_replay(name)?;
        self.switch(self.test_at(path)?, |path| match path.symlink_metadata() {
            Ok(_) => Err(Error::Unsuitable(format!("{} exists already", show_path(&path)))),
            Err(_) => Ok(Draft::new(path)),
        })
    }

    fn test_at(&self, path: PathBuf) -> Result<Test, Error> {
        let suite = discover::suite_for(&path, None, &self.tester.folders).map_err(Error::Invalid)?;
        Ok(Test::new(show_path(&path), path, suite))
    }

    fn switch(
        &self,
        test: Test,
        draft: impl FnOnce(PathBuf) -> Result<Draft, Error>,
    ) -> Result<String, Error> {
        let (mut texts, file) = (lock(&self.texts), show_path(&test.path));
        if texts.drafts.get(&test.path).is_none_or(Draft::is_saved) {
            texts.drafts.insert(test.path.clone(), draft(test.path.clone())?);
        }
        texts.drafts.retain(|path, draft| *path == test.path || !draft.is_saved());
        texts.open = Some(test);
        texts.begin_epoch();
        self.tell(&texts);
        Ok(file)
    }

    fn tell(&self, texts: &Texts) {
        let Some((test, draft)) =
            texts.open.as_ref().and_then(|test| Some((test, texts.drafts.get(&test.path)?)))
        else {
            return;
        };
        let mistakes = parse_in_case(draft.text(), &test.path, &test.choice).err();
        (self.emit)(EditorEvent::Text(Box::new(Document {
            test: test.clone(),
            text: draft.text().to_owned(),
            rewrites: draft.rewrites,
            mistakes: mistakes.map(|invalid| Fault::of_invalid(&invalid)).unwrap_or_default(),
            is_new: draft.is_new(),
            is_saved: draft.is_saved(),
            is_outdated: draft.is_outdated(),
            can_undo: draft.can_undo(),
            unsaved: texts
                .drafts
                .values()
                .filter(|draft| !draft.is_saved())
                .map(|draft| draft.path.clone())
                .collect(),
        })));
    }

    fn change(&self, file: &str, change: impl FnOnce(&mut Draft) -> Result<(), Error>) -> Result<(), Error> {
        let mut texts = lock(&self.texts);
        let (_, draft) = texts.current(file)?;
        let before = draft.text().to_owned();
        let result = change(draft);
        if draft.text() != before {
            texts.cancel_game();
        }
        self.tell(&texts);
        result
    }

    pub(crate) fn type_text(&self, file: &str, text: &str) -> Result<(), Error> {
        self.change(file, |draft| {
            draft.change(text, true);
            Ok(())
        })
    }

    pub(crate) fn undo(&self, file: &str) -> Result<(), Error> {
        self.change(file, |draft| {
            draft.undo();
            Ok(())
        })
    }

    /// Takes the text on disk in place of the draft.
    pub(crate) fn reload(&self, file: &str) -> Result<(), Error> {
        self.change(file, Draft::reload)
    }

    pub(crate) fn save(&self, file: &str) -> Result<(), Error> {
        self.change(file, Draft::save)?;
        lock(&self.texts).has_saved = true;
        Ok(())
    }

    /// Gives the name of the new file, which is then the open one.
    pub(crate) fn save_as(&self, file: &str, name: &str) -> Result<String, Error> {
        let (test, mut texts) = (self.test_at(self.tester.new_replay(name)?)?, lock(&self.texts));
        let (old, draft) = texts.current(file)?;
        let old = old.path.clone();
        draft.save_as(test.path.clone())?;
        texts.drafts.remove(&old);
        drop(texts);
        self.switch(test, Draft::open)
    }

    /// These are all the tests now, and the open file may be that of none.
    pub(crate) fn notice_listing(&self, tests: &[Test]) {
        let texts = lock(&self.texts);
        if texts.open.as_ref().is_some_and(|open| tests.iter().all(|test| test.path != open.path)) {
            self.tell(&texts);
        }
    }

    /// The files of these tests have changed, or with `None`, the game. Gives the open file if it is to be played again.
    pub(crate) fn notice_change(&self, tests: Option<&[&Test]>) -> Option<String> {
        let mut texts = lock(&self.texts);
        let open = texts.open.clone()?;
        let own = Vec::from_iter(tests.into_iter().flatten().filter(|test| test.path == open.path));
        if tests.is_some() && own.is_empty() {
            return None;
        }
        // A new replay gets its test's name, and any gets its suite's new settings.
        let successor = own.iter().find(|test| test.name == open.name).or(own.first());
        texts.open = Some(successor.map_or(open.clone(), |test| Test::clone(test)));
        let is_same = texts
            .open
            .as_ref()
            .is_some_and(|now| (&now.suite.path, &now.choice) == (&open.suite.path, &open.choice));
        let is_own_save = tests.is_some() && std::mem::take(&mut texts.has_saved) && is_same;
        let draft = texts.drafts.get_mut(&open.path)?;
        if is_own_save && !draft.is_outdated() {
            self.tell(&texts);
            return None;
        }
        if draft.is_saved() && draft.is_outdated() {
            // If it cannot be read, the draft stays, and is shown as outdated.
            _ = draft.reload();
        }
        texts.begin_epoch();
        self.tell(&texts);
        Some(show_path(&open.path))
    }

    /// Ends a game that others would have to wait for. It then gives the open file, to be played again after them.
    pub(crate) fn make_way(&self) -> Option<String> {
        let open =
            lock(&self.texts).open.clone().filter(|test| OpenReplay::plays_alone(&test.suite.settings))?;
        self.close();
        Some(show_path(&open.path))
    }

    pub(crate) fn close(&self) {
        lock(&self.texts).cancel_game();
        *lock(&self.played) = None;
    }

    /// What saving each draft would change.
    pub(crate) fn unsaved_patches(&self) -> Vec<String> {
        lock(&self.texts).drafts.values().filter(|draft| !draft.is_saved()).map(Draft::patch).collect()
    }

    /// `before` and `after` are the text around the caret.
    pub(crate) fn complete(&self, before: &str, after: &str) -> Completions {
        let view = lock(&self.last_view).clone();
        let stills = view.iter().flat_map(|view| &view.windows).map(|(still, _)| still);
        let states = Vec::from_iter(stills.filter_map(|still| Some(&still.holdings.as_ref()?.state)));
        completion::complete(before, after, &states)
    }

    /// Plays the text, unless it has been played as it is.
    pub(crate) fn play(&self, file: &str) -> Result<(), Error> {
        self.with_game(file, |_| Ok(()))
    }

    pub(crate) fn go(&self, file: &str, step: Move) -> Result<(), Error> {
        self.with_game(file, |played| played.debugger.go(step))
    }

    /// Adds a step at the cursor, and plays it.
    pub(crate) fn add(&self, file: &str, peer: Option<&str>, step: Step) -> Result<(), Error> {
        self.with_game(file, |played| {
            let Opening { before, start } = played.debugger.opening()?;
            let (name, attributes) = step.element(&mut played.debugger, peer)?;
            let start = match start {
                Start::After(0) => None,
                Start::After(delay) => Some(("delay".to_owned(), delay.to_string())),
                Start::At(frame) => Some(("frame".to_owned(), frame.to_string())),
            };
            let element = match peer {
                None => step::tag(name, start.into_iter().chain(attributes), "/>"),
                Some(peer) => {
                    let on =
                        step::tag("On", start.into_iter().chain([("peer".to_owned(), peer.to_owned())]), ">");
                    format!("{on}{}</On>", step::tag(name, attributes, "/>"))
                }
            };
            self.insert(file, played, before, &element)?;
            // Without it, a test of a Quit button could only fail.
            let is_unexpected = !played
                .debugger
                .opened()
                .loaded
                .replay
                .events()
                .any(|event| matches!(event.action, Action::CheckExit { .. }));
            if before.is_none() && played.debugger.has_quit() && is_unexpected {
                self.insert(file, played, None, "<CheckExit/>")?;
            }
            Ok(())
        })
    }

    fn insert(
        &self,
        file: &str,
        played: &mut Played,
        before: Option<Place>,
        element: &str,
    ) -> Result<(), Error> {
        let (text, line) = insertion::insert(&played.text, before, element);
        let mut texts = lock(&self.texts);
        let (test, draft) = texts.current(file)?;
        if draft.text() != played.text {
            return Err(Error::INTERRUPTED);
        }
        let (loaded, choice) = read(test, &text)?;
        draft.change(&text, false);
        self.tell(&texts);
        drop(texts);
        played.text = text;
        let opened = played.debugger.opened().edited(loaded, choice);
        played.debugger.play_addition(opened, line)
    }

    fn with_game(
        &self,
        file: &str,
        work: impl FnOnce(&mut Played) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut slot, mut texts) = (lock(&self.played), lock(&self.texts));
        let (epoch, cancel) = (texts.epoch, texts.cancel.clone());
        let (test, draft) = texts.current(file)?;
        let (test, text) = (test.clone(), draft.text().to_owned());
        drop(texts);
        (self.emit)(EditorEvent::Working(true));
        let result = cancel.around(|| {
            if let Some(played) = slot.as_mut().filter(|played| played.epoch == epoch && played.text == text)
            {
                return work(played);
            }
            let (loaded, choice) = read(&test, &text)?;
            let listener = self.listener(&test.path);
            // The old game ends first, since it may hold what the new one needs.
            let same_game = slot
                .take()
                .filter(|played| played.epoch == epoch)
                .map(|played| Arc::clone(played.debugger.opened()));
            let opened = match same_game {
                Some(opened) => opened.edited(loaded, choice),
                None => OpenReplay::of_test(loaded, test.with_choice(choice), &self.tester.choice)?,
            };
            work(slot.insert(Played { debugger: Debugger::open(opened, listener)?, text, epoch }))
        });
        // What was cut short must be done again, even if the text comes back to what it was.
        slot.take_if(|_| result.as_ref().is_err_and(Error::is_interruption));
        (self.emit)(EditorEvent::Working(false));
        result
    }

    fn listener(&self, path: &Path) -> Arc<dyn Fn(DebugEvent) + Send + Sync> {
        let (emit, last_view, path) = (Arc::clone(&self.emit), Arc::clone(&self.last_view), path.to_owned());
        Arc::new(move |event| {
            if let DebugEvent::Moved { view: Some(view), .. } = &event {
                *lock(&last_view) = Some(Arc::clone(view));
            }
            emit(EditorEvent::Game(path.clone(), event));
        })
    }
}
