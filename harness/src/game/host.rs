//! Where the starts of one test take place: in processes that share a sandbox, or in the page of one browser.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use retake_format::dropped;
use retake_format::suite::{Suite, Surroundings};
use retake_protocol::{ENTROPY_VARIABLE, Report, Request, SEAL_VARIABLE, Seal};

use super::browser::{self, Browser, Lease, Loading, Plan, WebGame};
use super::ending::Ending;
use super::ipc::{self, IpcTransport};
use super::launch::Launch;
use super::sandbox::Sandbox;
use super::scratch::Scratch;
use super::standby::{Line, Standby, Standbys};
use super::transport::{Process, Transport};
use crate::base::platform::ProcessTree;

const MOST_PLACES_NAMED: usize = 5;
const LEAVE_IT_OUT: &str = r#"to leave the suite out there, give it <Skip on="web" reason="…"/>"#;

/// It lasts over a `<Restart>`, since the game's saves are in it.
#[derive(Default)]
pub(super) struct Host {
    pub(super) sandbox: Option<Sandbox>,
    /// If its first start is one that others may share, and where that goes afterwards.
    standby: Option<(Standby, Standbys)>,
    lease: Option<Lease>,
    /// What its last process is kept from, and the other machines among that so far.
    refused: Option<Receiver<Refusal>>,
    refused_machines: BTreeSet<SocketAddr>,
    bypass: Option<Refusal>,
}

/// A use of the network that the firewall has stopped.
pub(super) struct Refusal {
    pub(super) place: SocketAddr,
    /// The name of the thread, which is that of its program unless it was given one.
    pub(super) thread: String,
}

/// What has come of starting a game.
pub(super) enum Start {
    /// With what a copy's original has reported.
    Process(Arc<dyn Transport>, Process, Vec<Report>),
    Page(Loading),
    Refused(Ending),
}

impl Host {
    pub(super) fn start(&mut self, launch: &mut Launch, scratch: &Scratch) -> io::Result<Start> {
        let Some(browser) = &launch.game.browser else { return self.start_process(launch, scratch) };
        let loading = self.start_in_page(launch, browser, scratch.open_output()?);
        Ok(loading.map_or_else(|reason| Start::Refused(Ending::CannotStart(reason)), Start::Page))
    }

    /// A peer's first use of a real port of this machine, which has gone past its virtual network.
    pub(super) fn bypass(&mut self) -> Option<&Refusal> {
        let of_standby = self.standby.iter().filter_map(|(standby, _)| standby.refused.as_ref());
        for refusal in of_standby.chain(&self.refused).flat_map(Receiver::try_iter) {
            if Seal::is_beyond(refusal.place) {
                self.refused_machines.insert(refusal.place);
            } else {
                self.bypass.get_or_insert(refusal);
            }
        }
        self.bypass.as_ref()
    }

    /// For a failure of the game, which may come of being in a test.
    pub(super) fn hints(&mut self) -> Vec<String> {
        self.bypass();
        let refusals = self
            .refused_machines
            .iter()
            .take(MOST_PLACES_NAMED)
            .map(|place| Seal::refusal(&place.to_string()));
        let of_browser = self.lease.as_ref().and_then(|lease| lease.browser().hint());
        refusals.chain(self.sandbox.as_ref().and_then(Sandbox::hint)).chain(of_browser).collect()
    }

    /// Keeps a report that the game may have sent while it built its plugins.
    pub(super) fn note(&mut self, report: &Report) {
        self.standby.iter_mut().for_each(|(standby, _)| standby.note(report));
    }

    /// Whether a game that offers to stand by is to. `output` holds what it has printed.
    pub(super) fn accepts_standby(&mut self, output: &Path) -> bool {
        self.bypass();
        let (Some((standby, _)), Some(sandbox)) = (&mut self.standby, &self.sandbox) else { return false };
        self.refused_machines.is_empty() && standby.accept(sandbox, output)
    }

    fn start_process(&mut self, launch: &mut Launch, scratch: &Scratch) -> io::Result<Start> {
        let sandbox = match self.sandbox.take().map_or_else(|| launch.game.sandbox(), Ok) {
            Ok(sandbox) => self.sandbox.insert(sandbox),
            Err(error) => return Ok(Start::Refused(Ending::CannotStart(error.to_string()))),
        };
        let progress_file = ipc::new_progress_file(&scratch.folder())?;
        (launch.request.progress_file, launch.request.standby_output) = (Some(progress_file.clone()), None);
        // Only the first start has them.
        if let Some(standbys) = launch.standbys.take()
            && let Some(standby) = standbys.take(launch, sandbox)?
        {
            launch.request.standby_output = Some(scratch.output_file());
            let (standby, _) = self.standby.insert((standby, standbys));
            if let Some(line) = &standby.line {
                scratch.open_output()?.write_all(standby.output())?;
                let (transport, process) = line.lend(progress_file);
                return Ok(Start::Process(transport, process, standby.reports.clone()));
            }
        }
        let (transport, (refused, places)) = (IpcTransport::open(progress_file.clone())?, mpsc::channel());
        let home = self.standby.as_ref().map_or(scratch, |(standby, _)| &standby.scratch);
        let process = match Self::spawn(launch, sandbox, [home, scratch], &transport, refused)? {
            Ok(process) => process,
            Err(ending) => return Ok(Start::Refused(ending)),
        };
        let Some((standby, _)) = self.standby.as_mut().filter(|_| launch.request.standby_output.is_some())
        else {
            self.refused = Some(places);
            return Ok(Start::Process(Arc::new(transport), process, Vec::new()));
        };
        standby.refused = Some(places);
        let (transport, process) = standby.line.insert(Line::new(transport, process)?).lend(progress_file);
        Ok(Start::Process(transport, process, Vec::new()))
    }

    /// `home` has the game's folders, and `scratch` takes its output.
    fn spawn(
        launch: &Launch,
        sandbox: &Sandbox,
        [home, scratch]: [&Scratch; 2],
        transport: &IpcTransport,
        refused: Sender<Refusal>,
    ) -> io::Result<Result<Process, Ending>> {
        let (Launch { game, suite, request, .. }, seal) = (launch, launch.seal());
        let mut command = game.command(sandbox);
        home.isolate(&mut command, suite)?;
        scratch.take_output(&mut command)?;
        place_in(&mut command, &suite.surroundings);
        // rayon would divide its work by the machine's cores.
        command.envs(seal.holds_threads.then_some(("RAYON_NUM_THREADS", "4")));
        command.args(&suite.args).envs(suite.env.iter().cloned()).stdin(Stdio::null());
        command.envs((!launch.backtraces).then_some(("RUST_BACKTRACE", "0")));
        command.env(ENTROPY_VARIABLE, launch.entropy.to_string()).env(SEAL_VARIABLE, seal.to_string());
        transport.announce(&mut command);
        // A virtual display would be of no use to a person.
        if request.display
            && !request.job.is_watched()
            && let Err(reason) = game.display.provide(&mut command)
        {
            return Ok(Err(Ending::NoDisplay(reason)));
        }
        let leftovers = Vec::from_iter(
            transport.folder().into_iter().chain(sandbox.leftover()).chain([home.folder(), scratch.folder()]),
        );
        let spawn = move || spawn(command, &leftovers);
        let spawned =
            if seal.is_offline { offline(spawn, seal.has_virtual_network, refused)? } else { spawn() };
        Ok(spawned.map_err(|error| match game.cargo.runner.first() {
            Some(runner) => Ending::CannotStart(format!("Cargo's runner {}: {error}", runner.display())),
            None => Ending::CannotStart(error.to_string()),
        }))
    }

    /// `output` takes the page's console.
    fn start_in_page(
        &mut self,
        launch: &Launch,
        browser: &Browser,
        output: std::fs::File,
    ) -> Result<Loading, String> {
        let Launch { game, suite, request, .. } = launch;
        let of_suite = |reason: String| format!("{reason}\n{LEAVE_IT_OUT}");
        if let Some(setting) = native_setting(suite, request) {
            return Err(of_suite(format!("a browser cannot give a game the suite's {setting}")));
        }
        let site = browser.site(&game.exe).map_err(|error| of_suite(error.to_string()))?;
        let is_first = self.lease.is_none();
        let storage = is_first.then(|| browser::user_data(suite)).transpose().map_err(of_suite)?;
        let lease = self
            .lease
            .take()
            .map_or_else(|| browser.lease(launch.connect_timeout), Ok)
            .map_err(|error| error.to_string())?;
        let plan = Plan::new(&site, launch.entropy.to_string(), storage, suite, launch.seal());
        let project = request.project.as_deref().unwrap_or_default();
        let checked = |(_, file): (_, &str)| (file.to_owned(), dropped::check(file.as_ref(), project));
        let dropped = request.replay.dropped_files().map(checked).collect();
        let game =
            WebGame::new(plan, site, (game.asset_root(), browser.assets().to_owned()), dropped, output);
        Ok(self.lease.insert(lease).tab().load(game, launch.connect_timeout))
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.standby.take().into_iter().for_each(|(standby, standbys)| standbys.give_back(standby));
    }
}

/// It sets only `LANG`, which all the others outrank, so that any of them in the suite's `<Env>` wins.
fn place_in(command: &mut Command, Surroundings { locale, time_zone }: &Surroundings) {
    let inherited = std::env::vars_os().map(|(name, _)| name);
    let names = Vec::from_iter(inherited.chain(command.get_envs().map(|(name, _)| name.to_owned())));
    for name in names.iter().filter(|name| *name == "LANGUAGE" || name.as_encoded_bytes().starts_with(b"LC_"))
    {
        command.env_remove(name);
    }
    command.env("LANG", format!("{}.UTF-8", locale.replace('-', "_"))).env("TZ", time_zone);
}

fn offline<T: Send + 'static>(
    spawn: impl FnOnce() -> T + Send + 'static,
    is_peer: bool,
    refused: Sender<Refusal>,
) -> io::Result<T> {
    cfg_select! {
        all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")) => super::firewall::confine(spawn, is_peer, refused),
        _ => {
            drop((is_peer, refused));
            Ok(spawn())
        }
    }
}

/// `leftovers` are removed with the process, even if the harness is killed.
fn spawn(mut command: Command, leftovers: &[PathBuf]) -> io::Result<Process> {
    let mut spawned = ProcessTree::spawn(&mut command, leftovers);
    // An executable that has just been copied is open in any process that another thread was starting meanwhile.
    for _ in 0..100 {
        if !spawned.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::ExecutableFileBusy) {
            break;
        }
        std::thread::sleep(Duration::from_millis(10));
        spawned = ProcessTree::spawn(&mut command, leftovers);
    }
    let (processes, mut game) = spawned?;
    Ok(Process { wait: Box::new(move || game.wait()), kill: Box::new(move || processes.kill()) })
}

/// To play without it could pass a test that tests nothing.
fn native_setting(suite: &Suite, request: &Request) -> Option<&'static str> {
    let settings = [
        ("<Peer>", request.is_peer),
        ("<Arg>", !suite.args.is_empty()),
        ("<Env>", !suite.env.is_empty()),
        (r#"display="true""#, suite.display),
    ];
    settings.into_iter().find_map(|(name, is_set)| is_set.then_some(name))
}
