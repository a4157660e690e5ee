//! The `retake` command, as unoptimised as a new project's test target.

fn main() -> std::process::ExitCode {
    retake::command_line()
}
