//! Reading a command line.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use crate::game::BrowserChoice;

/// Reads a command line. An empty variable counts as unset, since that is how CI templates unset one.
pub(crate) fn parse<T: clap::Parser>(
    arguments: impl IntoIterator<Item = OsString>,
) -> Result<T, clap::Error> {
    fn without_empty_variables(command: clap::Command) -> clap::Command {
        let is_empty =
            |arg: &clap::Arg| arg.get_env().and_then(env::var_os).is_some_and(|value| value.is_empty());
        command
            .mut_args(|arg| if is_empty(&arg) { arg.env(None) } else { arg })
            .mut_subcommands(without_empty_variables)
    }
    let command = without_empty_variables(T::command()).args_override_self(true);
    T::from_arg_matches(&command.try_get_matches_from(join_browser(arguments))?)
}

/// `--browser` may stand alone before a path or a filter, so only a browser's own name is taken for its value.
fn join_browser(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut joined = Vec::<OsString>::new();
    for argument in arguments {
        match joined.last_mut().filter(|last| *last == "--browser") {
            Some(last) if BrowserChoice::NAMED.iter().any(|name| argument == *name.to_string()) => {
                last.extend(["=".into(), argument]);
            }
            _ => joined.push(argument),
        }
    }
    joined
}

/// The value of an option in a command line that [`parse`] has refused.
pub(crate) fn value_in_refused(option: &str) -> Option<OsString> {
    let arguments = Vec::from_iter(env::args_os());
    let value = |(index, argument): (usize, &OsString)| match argument.to_str()?.strip_prefix(option)? {
        "" => arguments.get(index + 1).cloned(),
        rest => rest.strip_prefix('=').map(OsString::from),
    };
    arguments.iter().enumerate().rev().find_map(value)
}

/// The report folder that a refused command line chooses, if it chooses one.
pub(crate) fn reports_in_refused() -> Option<PathBuf> {
    let chosen = value_in_refused("--reports").or_else(|| env::var_os("RETAKE_REPORTS"));
    chosen.filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// Whether a refused command line was meant to run tests. nextest begins a run by listing them.
pub(crate) fn is_refused_run(error: &clap::Error) -> bool {
    error.use_stderr()
        && (crate::base::nextest::is_running() || env::args_os().all(|argument| argument != "--list"))
}
