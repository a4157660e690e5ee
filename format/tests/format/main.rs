//! The files of Retake, through the public API. One binary, because linking is slow.

mod adaptive;
mod additions;
mod arbitrary;
mod baselines;
mod blessing;
mod cases;
mod characters;
mod frozen;
mod includes;
mod lean;
mod limits;
mod manual;
mod mistakes;
mod parts;
mod peers;
mod properties;
mod recording;
mod saved;
mod schema;
mod support;
