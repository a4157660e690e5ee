//! What a game may know about the replay that is driving it.

use std::convert::Infallible;
use std::hash::{BuildHasher, RandomState};

#[cfg(engine)]
use bevy::ecs as bevy_ecs;
use rand_core::{Rng, TryRng};
use rand_pcg::Pcg32;
use retake_format::model::Settings;
use xxhash_rust::xxh64::xxh64;

/// Whether the game is being replayed, under which rules and options, and its random streams.
///
/// In a Bevy game it is a resource, which `replayable()` adds in ordinary play too. The default is
/// that of ordinary play, with a new seed each time.
///
/// ```
/// use retake_hooks::ReplayContext;
///
/// // A replay chooses with <Option name="level" value="caves"/>.
/// fn first_level(context: &ReplayContext) -> &str {
///     context.option("level").unwrap_or("meadow")
/// }
/// assert_eq!(first_level(&ReplayContext::default()), "meadow");
/// ```
#[derive(Debug)]
#[cfg_attr(engine, derive(bevy::ecs::resource::Resource))]
pub struct ReplayContext {
    pub(crate) replaying: bool,
    pub(crate) fast_forwarding: bool,
    rules: Option<u32>,
    options: Vec<(String, String)>,
    seed: u64,
    streams: Vec<(String, RandomStream)>,
}

impl Default for ReplayContext {
    fn default() -> Self {
        let seed = RandomState::new().hash_one(());
        // On the web, the standard library has no random numbers to key its hashers with.
        #[cfg(all(engine, web))]
        let seed = RandomState::new().hash_one((seed, bevy::platform::time::Instant::now()));
        let settings = Settings { seed, ..Settings::default() };
        Self { replaying: false, ..Self::of(&settings) }
    }
}

impl ReplayContext {
    pub(crate) fn of(settings: &Settings) -> Self {
        Self {
            replaying: true,
            fast_forwarding: false,
            rules: settings.rules,
            options: settings.options.clone(),
            seed: settings.seed,
            streams: Vec::new(),
        }
    }

    /// Whether Retake is playing or recording this run: the time to stub online services.
    ///
    /// It is true under `retake record` too, so that a recording takes the path that its replay will.
    pub fn is_replaying(&self) -> bool {
        self.replaying
    }

    /// Whether frames are being skipped on the way to one that a person wants to see.
    ///
    /// It is false in a test. Use it only for looks: whatever depends on it differs between a test and
    /// `retake play --skip-to`.
    pub fn is_fast_forwarding(&self) -> bool {
        self.fast_forwarding
    }

    /// The replay's `rules`, by which a game can switch old behaviour back on. `None` means today's.
    pub fn rules(&self) -> Option<u32> {
        self.rules
    }

    /// The value of the replay's `<Option>` with this name.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The seed that the streams follow: the replay's, or that of its last `<Seed>` for all streams.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The random stream with this name. Drawing from one stream never changes another.
    pub fn random(&mut self, stream: &str) -> &mut RandomStream {
        let at = self.streams.iter().position(|(name, _)| name == stream).unwrap_or_else(|| {
            self.streams.push((stream.to_owned(), RandomStream::new(self.seed, stream)));
            self.streams.len() - 1
        });
        &mut self.streams[at].1
    }

    pub(crate) fn reseed(&mut self, seed: u64, stream: Option<&str>) {
        if let Some(name) = stream {
            *self.random(name) = RandomStream::new(seed, name);
        } else {
            self.seed = seed;
            self.streams.clear();
        }
    }
}

/// Random numbers that depend only on a seed and a name, on every platform and in every release.
///
/// It is a generator for `rand` 0.10. With another version, seed one of your own from [`Self::bits`].
/// It is predictable, so never take keys or tokens from it.
///
/// ```
/// use retake_hooks::{RandomStream, ReplayContext};
///
/// fn toss_coin(stream: &mut RandomStream) -> bool {
///     stream.bits() & 1 == 1
/// }
///
/// let mut context = ReplayContext::default();
/// let mut copy = context.random("coin").clone();
/// assert_eq!(toss_coin(context.random("coin")), toss_coin(&mut copy));
/// ```
#[derive(Clone, Debug)]
pub struct RandomStream(Pcg32);

impl RandomStream {
    fn new(seed: u64, name: &str) -> Self {
        Self(Pcg32::new(xxh64(name.as_bytes(), seed), xxh64(name.as_bytes(), 0)))
    }

    /// The next 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }
}

impl TryRng for RandomStream {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seeded(seed: u64) -> ReplayContext {
        ReplayContext::of(&Settings { seed, ..Settings::default() })
    }

    #[test]
    fn more_sparks_do_not_move_the_drones() {
        let (mut calm, mut busy) = (seeded(7), seeded(7));
        let sparks = busy.random("sparks").bits();
        let drones = calm.random("drones").bits();
        assert_eq!(busy.random("drones").bits(), drones);
        assert_ne!(sparks, drones);
    }

    #[test]
    fn reseeding_one_stream_leaves_the_others() {
        let (mut context, mut untouched) = (seeded(7), seeded(7));
        context.reseed(9, Some("drones"));
        assert_eq!(context.random("drones").bits(), seeded(9).random("drones").bits());
        assert_eq!(context.random("sparks").bits(), untouched.random("sparks").bits());
        context.reseed(9, None);
        assert_eq!(context.random("sparks").bits(), seeded(9).random("sparks").bits());
    }

    /// Every stored replay depends on this number.
    #[test]
    fn a_stream_is_frozen() {
        assert_eq!(seeded(7).random("drones").bits(), 12_062_460_014_912_890_756);
    }

    #[test]
    fn ordinary_play_has_a_new_seed_each_time() {
        assert!(!ReplayContext::default().is_replaying());
        assert_ne!(ReplayContext::default().seed(), ReplayContext::default().seed());
    }
}
