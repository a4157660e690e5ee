//! `retake shell`: a paused game that plays each line as it comes.

pub(super) mod answer;

use std::io::{self, BufRead, IsTerminal};
use std::path::PathBuf;

use clap::Parser;
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};

use crate::base::interrupt;
use crate::base::text::sanitize;
use crate::cli::status::Status;
use crate::tools::inspect::filter::Filter;
use crate::tools::opened::GameOptions;
use crate::tools::replay_file::replay_path;
use crate::tools::shell::{Answer, Session};
use crate::tools::{Error, lead_in};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Show the game in its window
    #[arg(long)]
    headed: bool,
    /// Answer each line with one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    start: lead_in::Options,
    #[command(flatten)]
    game: GameOptions,
}

/// A line that begins with < holds elements of a replay, which are played at once. Any other is one of these.
#[derive(Debug, clap::Parser)]
#[command(multicall = true, color = clap::ColorChoice::Never)]
enum Command {
    /// Print the game's states, resources and objects
    Look {
        #[command(flatten)]
        filter: Filter,
        /// Print <Check> lines that hold now instead
        #[arg(long)]
        checks: bool,
    },
    /// Write what the window shows to a PNG file
    Picture {
        file: PathBuf,
        /// Whose window, where there are peers
        #[arg(long, value_name = "NAME")]
        peer: Option<String>,
        /// Replace FILE if it exists
        #[arg(long)]
        force: bool,
    },
    /// Take back the last line that was played
    Undo,
    /// Write the lines so far as a replay, and try it
    Save {
        #[arg(value_parser = replay_path)]
        file: PathBuf,
        /// Replace FILE if it exists
        #[arg(long)]
        force: bool,
    },
    /// End the game and the shell
    #[command(alias = "exit")]
    Quit,
}

impl Args {
    pub(super) fn open(&self) -> Result<Session, Error> {
        Session::open(&self.start, &self.game, self.headed)
    }
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let mut session = args.open()?;
    let is_typed = io::stdin().is_terminal();
    if is_typed && !args.json {
        say_aside!("Type an element, such as <Key key=\"Space\"/>, or `help`.");
    }
    let status = converse(&mut session, args.json, is_typed);
    let unsaved = Vec::from_iter(session.unsaved().iter().map(|line| sanitize(line)));
    if is_typed && !unsaved.is_empty() {
        say_aside!("These lines were not saved:\n{}", unsaved.join("\n"));
    }
    status
}

/// A script must not take a failed line for a pass. A person has seen each answer.
fn converse(session: &mut Session, json: bool, is_typed: bool) -> Result<Status, Error> {
    let mut answer = session.resume()?;
    answer::print(&answer, session.frame(), json);
    let mut has_failed = answer.has_failed();
    if has_failed {
        return Ok(Status::Failure);
    }
    // Its history is kept in memory, since a command writes only the files that it names.
    let config = Config::builder().auto_add_history(true).behavior(Behavior::PreferTerm).build();
    let mut editor = (is_typed && !json).then(|| DefaultEditor::with_config(config).ok()).flatten();
    loop {
        let prompt = format!("frame {}> ", session.frame());
        let Some(line) = read_line(editor.as_mut(), &prompt)? else { break };
        let outcome = match str::from_utf8(&line).map(|line| line.trim_start_matches('\u{feff}').trim()) {
            Err(_) => Ok(Answer::refusal("the line is not text in UTF-8")),
            Ok("") => continue,
            Ok(line) if line.contains('\r') => {
                Ok(Answer::refusal("the line has a carriage return inside it; end lines with LF or CR LF"))
            }
            Ok(elements) if elements.starts_with('<') => session.play(elements),
            Ok(command) => match parse(command) {
                Ok(Command::Look { filter, checks }) => session.look(&filter, checks),
                Ok(Command::Picture { file, peer, force }) => {
                    session.write_picture(&file, peer.as_deref(), force)
                }
                Ok(Command::Undo) => session.undo(),
                Ok(Command::Save { file, force }) => session.save(&file, force),
                Ok(Command::Quit) => break,
                Err(answer) => Ok(*answer),
            },
        };
        answer = outcome.or_else(Answer::of_error)?;
        answer::print(&answer, session.frame(), json);
        has_failed |= answer.has_failed();
    }
    if let Some(answer) = (!is_typed).then(|| session.judge_unsaved()).transpose()?.filter(Answer::has_failed)
    {
        answer::print(&answer, session.frame(), json);
        has_failed = true;
    }
    Ok(Status::of(is_typed || !has_failed))
}

/// Gives `None` at the end of the input.
fn read_line(editor: Option<&mut DefaultEditor>, prompt: &str) -> Result<Option<Vec<u8>>, Error> {
    let Some(editor) = editor else {
        let line = interrupt::unless_requested(|| io::stdin().lock().split(b'\n').next())
            .ok_or(Error::INTERRUPTED)?;
        return line.transpose().map_err(|error| Error::Other(error.into()));
    };
    match editor.readline(prompt) {
        Ok(line) => Ok(Some(line.into_bytes())),
        Err(ReadlineError::Eof) => Ok(None),
        Err(ReadlineError::Interrupted) => Err(Error::INTERRUPTED),
        Err(error) => Err(Error::Other(error.into())),
    }
}

/// Escapes each backslash that splitting the line would take for an escape. On Windows they are parts of paths.
fn with_literal_backslashes(line: &str) -> String {
    let (mut escaped, mut quote) = (String::new(), None);
    for character in line.chars() {
        match (character, quote) {
            ('\\', None | Some('"')) => escaped.push('\\'),
            ('\'' | '"', None) => quote = Some(character),
            _ if quote == Some(character) => quote = None,
            _ => {}
        }
        escaped.push(character);
    }
    escaped
}

fn parse(line: &str) -> Result<Command, Box<Answer>> {
    let line = if cfg!(windows) { &with_literal_backslashes(line) } else { line };
    let words = shlex::split(line).ok_or_else(|| Answer::refusal("a quote is not closed"))?;
    Command::try_parse_from(words).map_err(|error| {
        let text = error.to_string();
        Box::new(if error.use_stderr() {
            Answer::refusal(text.trim_start_matches("error: "))
        } else {
            Answer::of_text(text)
        })
    })
}
