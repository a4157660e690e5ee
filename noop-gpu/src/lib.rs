//! Turns on wgpu's `noop` backend for `retake-hooks`. It is no public API.
//!
//! The hooks need wgpu only when `render` and a Bevy version are both on. Cargo has no way to say "both"
//! within one crate, so `render` turns on this crate, and the Bevy version turns on its dependency.

#[cfg(all(feature = "bevy-0-19", not(feature = "bevy-0-20")))]
pub use wgpu_29 as wgpu;
#[cfg(feature = "bevy-0-20")]
pub use wgpu_30 as wgpu;
