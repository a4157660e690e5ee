//! A cold build of the sample game's tests, with the workspace's profile and with no optimisation.

use std::io;
use std::process::Command;
use std::time::Instant;

/// The `dev` profile as Cargo makes it, but with no debug info. Inheriting `dev` would bring its tables too.
const UNOPTIMISED: [&str; 6] = [
    "inherits='release'",
    "opt-level=0",
    "debug-assertions=true",
    "overflow-checks=true",
    "incremental=true",
    "codegen-units=256",
];

pub(crate) fn measure() -> io::Result<()> {
    let settings = UNOPTIMISED.map(|setting| format!("--config=profile.unoptimised.{setting}"));
    let plain = seconds(&[&settings[..], &["--profile=unoptimised".to_owned()]].concat())?;
    let ours = seconds(&[])?;
    println!(
        "\nA cold build of the replays, in one run: {ours:.0} s, and {plain:.0} s unoptimised: x {:.2}",
        ours / plain
    );
    Ok(())
}

fn seconds(arguments: &[String]) -> io::Result<f64> {
    let (target, mut cargo) = (tempfile::tempdir()?, Command::new(env!("CARGO")));
    cargo.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    cargo.args(["test", "--quiet", "--test", "replays", "--no-run", "--target-dir"]).arg(target.path());
    let started = Instant::now();
    if !cargo.args(arguments).status()?.success() {
        return Err(io::Error::other("Cargo has failed"));
    }
    Ok(started.elapsed().as_secs_f64())
}
