//! Prints the size of ten minutes of recorded play: `cargo run -p retake-format --example packed_size`.

mod sessions;

use retake_format::{pack, to_xml};

fn main() {
    for (name, replay) in [("busy", sessions::busy(0)), ("idle", sessions::idle(0))] {
        println!("{name}: {} bytes packed, {} as XML", pack(&replay).len(), to_xml(&replay).len());
    }
}
