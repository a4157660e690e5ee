//! `retake ui`: one local page in front of the tester, the editor and the other tools.
//!
//! All that the page shows lies on the [`board`], so a page that is loaded again has lost nothing.

mod board;
mod jobs;
mod orders;
mod server;
mod topics;

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use self::board::Board;
use self::jobs::Jobs;
use self::server::Server;
use crate::base::interrupt;
use crate::base::text::sanitize;
use crate::cli::status::Status;
use crate::project::GameChoice;
use crate::tools::Error;
use crate::tools::editor::Editor;
use crate::tools::tester::{Tester, WatchEvent};

const GLANCE: Duration = Duration::from_millis(50);

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The port to listen on, on this machine alone [default: any that is free]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    port: u16,
    #[command(flatten)]
    choice: GameChoice,
}

struct Ui {
    tester: Tester,
    board: Arc<Board>,
    editor: Editor,
    jobs: Jobs,
}

pub(super) fn run(args: Args) -> Result<Status, Error> {
    let tester = Tester::new(args.choice);
    // A game that does not exist is a wrong call, and no matter for the page.
    tester.choice.locate(false)?;
    let board = Arc::new(Board::default());
    let editor = Editor::new(tester.clone(), topics::of_editor(Arc::clone(&board)));
    let ui = Arc::new(Ui { tester, board, editor, jobs: Jobs::default() });
    let server = Server::open(args.port)
        .map_err(|error| Error::Other(format!("cannot listen on port {}: {error}", args.port).into()))?;
    interrupt::listen();
    say!("{}", server.address());
    say_aside!("Open that address in a browser. Ctrl-C stops.");
    let [served, worker, watcher] = [(); 3].map(|()| Arc::clone(&ui));
    thread::spawn(move || server.serve(&served));
    let worker = thread::spawn(move || worker.jobs.work(&worker));
    thread::spawn(move || watcher.watch());
    while !interrupt::requested() {
        thread::sleep(GLANCE);
    }
    // First, since a second Ctrl-C ends the process at once.
    for patch in ui.editor.unsaved_patches() {
        say_aside!("\nThis was not saved:\n{}", Vec::from_iter(patch.lines().map(sanitize)).join("\n"));
    }
    ui.editor.close();
    _ = worker.join();
    Ok(Status::Interrupted)
}

impl Ui {
    fn watch(self: Arc<Self>) {
        let watched = self.tester.watch(&|event| match event {
            WatchEvent::Listed(tests) => {
                topics::list(&self.board, &tests);
                self.editor.notice_listing(&tests);
            }
            WatchEvent::Building => topics::build(&self.board, true, None),
            WatchEvent::Built(error) => topics::build(&self.board, false, error.as_ref()),
            WatchEvent::TestsChanged(names) => {
                let tests = self.tester.tests().unwrap_or_default();
                let changed = Vec::from_iter(tests.iter().filter(|test| names.contains(&test.name)));
                self.play_again(self.editor.notice_change(Some(&changed)));
                self.jobs.run_tests(&self.board, names);
            }
            WatchEvent::GameChanged => {
                self.play_again(self.editor.notice_change(None));
                self.jobs.run_again(&self.board);
            }
        });
        topics::build(&self.board, false, watched.err().as_ref());
    }

    /// On a thread of its own, since a game that hangs must not keep changes from being noticed.
    fn play_again(self: &Arc<Self>, file: Option<String>) {
        let ui = Arc::clone(self);
        // The page is told of mistakes with the text, and of any other error at its next step.
        thread::spawn(move || file.map(|file| ui.editor.play(&file).is_ok()));
    }
}
