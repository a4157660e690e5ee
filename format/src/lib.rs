//! The files that users of Retake store: replays, strips, suites, packed recordings and baselines.
//!
//! This crate is shared by `retake` and `retake-hooks`, which pin its exact version. Games and tests
//! use those two. The files are stable; the Rust types here follow the needs of those crates.

pub mod baseline;
pub mod cases;
mod defaults;
pub mod dropped;
pub mod editing;
mod escape;
pub mod input;
pub mod keys;
pub mod lean;
mod limits;
pub mod model;
mod packed;
mod place;
mod read;
pub mod recording;
mod rewrite;
mod schema;
pub mod source;
pub mod suggest;
pub mod suite;
pub mod timeline;
mod vocabulary;
mod write;
mod xml;

pub use self::escape::attribute_value;
pub use self::packed::{PACKED_EXTENSION, is_packed_path, pack, pack_encoded};
pub use self::read::{
    Document, Drafts, Head, case_files, convert_template, head, is_strip, is_suite, load, load_drafted,
    load_lean, load_replay, load_suite, outlines, parse_frames, parse_in_case, parse_replay, parse_wall_time,
    unpack,
};
pub use self::rewrite::{Edit, changed_include, retime, rewrite};
pub use self::schema::schema;
pub use self::vocabulary::words::{Term, attribute_terms, element_terms, value_words};
pub use self::write::{event_to_xml, to_xml, write_encoded};
