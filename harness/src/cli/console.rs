//! Printing. No user's text may be a command to a CI server, and colour goes only to a terminal that wants it.

use std::io::{self, IsTerminal, Write};

use crate::base::ci;
use crate::judge::outcome::Fault;
use crate::report::fault_text;

/// Prints a line to standard output.
macro_rules! say {
    ($($format:tt)*) => { anstream::println!("{}", $crate::base::ci::without_commands(&format!($($format)*))) };
}

/// The same, to standard error.
macro_rules! say_aside {
    ($($format:tt)*) => { anstream::eprintln!("{}", $crate::base::ci::without_commands(&format!($($format)*))) };
}

pub(super) const UNOPTIMISED_ADVICE: &str =
    "`retake init --fast` writes a build profile that optimises the crates which a frame spends its time in.";

/// As `say!`, for a long text. Its reader may be `head`, which closes the pipe when it has enough.
pub(super) fn print_listing(text: &str) {
    let _ = anstream::stdout().write_all(ci::without_commands(text).as_bytes());
}

/// Asks, and gives the line that the user types, in lower case. `None` at the end of the input.
pub(super) fn answer(question: &str) -> Option<String> {
    say!("{question}");
    io::stdin().lines().next()?.ok().map(|line| line.trim().to_lowercase())
}

/// Whether a person is there to answer.
pub(super) fn is_attended() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Asks a question whose answer is no unless the user says otherwise.
pub(super) fn confirm(question: &str) -> bool {
    answer(&format!("{question} [y/N]")).is_some_and(|answer| ["y", "yes"].contains(&answer.as_str()))
}

/// Prints each after an empty line.
pub(super) fn print_faults<'a>(faults: impl IntoIterator<Item = &'a Fault>) {
    for fault in faults {
        say!("\n{}", fault_text(fault, true));
    }
}

/// Tells of a fault that has not kept a command from its work.
pub(super) fn warn_on_the_way(fault: &Fault) {
    let warning =
        Fault { excerpt: fault.excerpt.clone(), ..Fault::warning(format!("on the way, {}", fault.brief())) };
    say_aside!("{}\n", fault_text(&warning, true));
}

/// Prints Retake's own commands to GitHub Actions.
pub(super) fn annotate(annotations: impl IntoIterator<Item = String>) {
    for annotation in annotations {
        println!("{annotation}");
    }
}

/// Passes on what a game has printed.
pub(super) fn echo(output: &[u8]) {
    let _ = match ci::obeys_commands() {
        true => writeln!(
            io::stderr(),
            "{}",
            ci::without_commands(String::from_utf8_lossy(output).trim_end_matches('\n'))
        ),
        false => io::stderr().write_all(output),
    };
}

/// Who hears what a long command says: the terminal, or a page.
pub(super) trait Audience: Sync {
    /// A line of its result.
    fn say(&self, line: &str);
    /// How far it has come.
    fn progress(&self, line: &str);
    fn show(&self, fault: &Fault);
}

pub(super) struct Terminal;

impl Audience for Terminal {
    fn say(&self, line: &str) {
        say!("{line}");
    }

    fn progress(&self, line: &str) {
        say_aside!("{line}");
    }

    fn show(&self, fault: &Fault) {
        print_faults([fault]);
    }
}
