//! Hash maps with fixed keys.
//!
//! Each map of the standard library changes the keys of the next one on its thread. So the game's own would come out in
//! another order whenever the hooks had more to do, as in blessing, or in the run for a report.
#![expect(clippy::disallowed_types, reason = "they get another hasher here")]

use std::hash::{BuildHasherDefault, DefaultHasher};

pub(crate) type HashMap<K, V> = HashMapBy<K, V, DefaultHasher>;
pub(crate) type HashMapBy<K, V, H> = std::collections::HashMap<K, V, BuildHasherDefault<H>>;
pub(crate) type HashSet<T> = std::collections::HashSet<T, BuildHasherDefault<DefaultHasher>>;
