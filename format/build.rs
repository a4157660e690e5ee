//! Lets the test that needs xmllint be reported as ignored where that is missing, which libtest can only
//! be told at compile time. It is not part of the published package.

use std::env;

fn main() {
    println!("cargo::rustc-check-cfg=cfg(skip_xmllint)");
    println!("cargo::rerun-if-changed=build.rs");
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let program = if cfg!(windows) { "xmllint.exe" } else { "xmllint" };
    if folders.iter().any(|folder| folder.join(program).is_file()) {
        return;
    }
    // Only here, since a change to the variable rebuilds all that depends on this crate.
    println!("cargo::rerun-if-env-changed=RETAKE_NO_SKIP");
    if env::var_os("RETAKE_NO_SKIP").is_none() {
        println!("cargo::rustc-cfg=skip_xmllint");
    }
}
