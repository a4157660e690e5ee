//! `retake mcp`: the tester and the shell, for a program that speaks the Model Context Protocol.
//!
//! Standard output carries the protocol, so nothing here may print to it.

mod calls;
mod session;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use self::session::Session;
use crate::base::interrupt::{self, Cancel};
use crate::base::parallel::lock;
use crate::cli::status::Status;
use crate::project::GameChoice;
use crate::tools::Error;
use crate::tools::tester::Tester;

const GLANCE: Duration = Duration::from_millis(50);

const INSTRUCTIONS: &str = "Retake tests a game by replays: XML files of input and checks, which play the same on every \
run. To write one, call start_game, look at what is on screen, play lines such as <Click text=\"Options\"/> and \
<Check state=\"Screen\" equals=\"Options\"/>, and save. The game is paused between calls, and a line that fails is not \
kept. To mend one, call run_tests and then read_failure.";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    choice: GameChoice,
}

struct Server {
    /// Calls take their turns, since there is one game.
    session: Arc<Mutex<Session>>,
}

pub(super) fn run(args: Args) -> Result<Status, Error> {
    let failed = |error: &dyn std::error::Error| Error::Other(error.to_string().into());
    let session = Arc::new(Mutex::new(Session::new(Tester::new(args.choice))));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .map_err(|error| failed(&error))?;
    interrupt::listen();
    let server = Server { session: Arc::clone(&session) };
    let status = runtime.block_on(async {
        let serving = async {
            let service = server.serve(rmcp::transport::stdio()).await.map_err(|error| failed(&error))?;
            service.waiting().await.map(|_| Status::Success).map_err(|error| failed(&error))
        };
        tokio::select! {
            status = serving => status,
            () = interrupted() => Ok(Status::Interrupted),
        }
    });
    // Its thread that reads standard input would never end.
    runtime.shutdown_background();
    lock(&session).end_game();
    status
}

async fn interrupted() {
    while !interrupt::requested() {
        tokio::time::sleep(GLANCE).await;
    }
}

/// Cancels a call's work when nobody waits for it any longer.
struct Waiting(Cancel);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.request();
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("retake", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(calls::TOOLS.iter().map(calls::Tool::describe).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown = || ErrorData::invalid_params(format!("there is no tool named {}", request.name), None);
        let tool = calls::TOOLS.iter().find(|tool| tool.name == request.name).ok_or_else(unknown)?;
        let (session, waiting) = (Arc::clone(&self.session), Waiting(Cancel::default()));
        let (cancel, arguments) = (waiting.0.clone(), request.arguments.unwrap_or_default());
        let work =
            tokio::task::spawn_blocking(move || cancel.around(|| tool.call(&mut lock(&session), arguments)));
        tokio::select! {
            result = work => result.map(Into::into).map_err(|error| ErrorData::internal_error(error.to_string(), None)),
            () = context.ct.cancelled() => Err(ErrorData::internal_error("the call was cancelled", None)),
        }
    }
}
