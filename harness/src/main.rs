//! Retake.
fn main() {}
