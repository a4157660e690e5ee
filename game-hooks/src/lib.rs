//! Retake.
