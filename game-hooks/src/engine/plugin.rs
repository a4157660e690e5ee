//! `replayable()`: the one line that a game adds.

mod take_over;

use std::any::TypeId;
use std::path::Path;
use std::sync::Arc;

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy::reflect::enums::Enum;
use bevy::reflect::{GetTypeRegistration, Typed};
use retake_format::keys;
use retake_format::source::Invalid;
use retake_protocol::{Job, Request};

use super::config::{Config, RecentRuns, external};
use super::modes;
use super::world::calls::CallInput;
use crate::{ReplayContext, link};

/// A plugin group of this crate's Bevy.
///
/// It bounds the method, and not [`Replayable`] itself, because the compiler gives the message below only
/// for a method that it has found.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a plugin group of the Bevy that retake-hooks was built for",
    note = "the `bevy-0-NN` feature of retake-hooks must match the game's version of Bevy"
)]
pub trait OwnPluginGroup {
    /// The group's plugins.
    fn into_builder(self) -> PluginGroupBuilder;
}

#[diagnostic::do_not_recommend]
impl<Group: PluginGroup> OwnPluginGroup for Group {
    fn into_builder(self) -> PluginGroupBuilder {
        self.build()
    }
}

/// Lets Retake drive a game.
///
/// ```no_run
/// # #[cfg(feature = "bevy-0-19")] use bevy_0_19 as bevy;
/// # #[cfg(feature = "bevy-0-20")] use bevy_0_20 as bevy;
/// use bevy::prelude::*;
/// use retake_hooks::Replayable;
///
/// App::new().add_plugins(DefaultPlugins.set(ImagePlugin::default_nearest()).replayable()).run();
/// ```
pub trait Replayable: Sized {
    /// Wraps `DefaultPlugins` or `MinimalPlugins`, after any `set` or `disable`.
    ///
    /// When the game is started in the ordinary way, this only adds the [`ReplayContext`] resource. It
    /// wraps the group because a plugin added afterwards would come too late: Bevy would already have
    /// opened the display and asked for a GPU.
    fn replayable(self) -> ReplayablePlugins
    where
        Self: OwnPluginGroup,
    {
        ReplayablePlugins { group: self.into_builder(), config: Config::default() }
    }
}

impl<Group> Replayable for Group {}

/// A game's plugins, ready to be replayed. Give it to `App::add_plugins`.
///
/// ```no_run
/// # #[cfg(feature = "bevy-0-19")] use bevy_0_19 as bevy;
/// # #[cfg(feature = "bevy-0-20")] use bevy_0_20 as bevy;
/// use bevy::prelude::*;
/// use retake_hooks::Replayable;
///
/// let plugins = DefaultPlugins.replayable().rules(2).build_name("1.4.0").mark_key(KeyCode::F9);
/// App::new().add_plugins(plugins).run();
/// ```
pub struct ReplayablePlugins {
    group: PluginGroupBuilder,
    config: Config,
}

impl ReplayablePlugins {
    /// The number of the game's present rules. New recordings store it, and get it back from
    /// [`ReplayContext::rules`] after the rules have changed.
    #[must_use]
    pub fn rules(mut self, rules: u32) -> Self {
        self.config.rules = Some(rules);
        self
    }

    /// Leaves a component, resource or state out of baselines and checksums, and out of snapshots that do not name it.
    /// It is for what differs between two correct runs, such as a frame-rate counter.
    #[must_use]
    pub fn leave_out<T: 'static>(mut self) -> Self {
        self.config.left_out.push((TypeId::of::<T>(), std::any::type_name::<T>()));
        self
    }

    /// Reseeds the game's own generator. `hook` gets the seed before start-up, and again at each
    /// `<Seed>` that names no stream. It is not called in ordinary play.
    #[must_use]
    pub fn on_reseed(mut self, hook: impl Fn(&mut World, u64) + Send + Sync + 'static) -> Self {
        self.config.reseed_hooks.push(Arc::new(hook));
        self
    }

    /// Names this build of the game in its recordings, such as `env!("CARGO_PKG_VERSION")`.
    #[must_use]
    pub fn build_name(mut self, name: impl Into<String>) -> Self {
        self.config.build = Some(name.into());
        self
    }

    /// The key that marks a frame for checks under `retake record`, in place of F8. The game never sees it there.
    #[must_use]
    pub fn mark_key(mut self, key: KeyCode) -> Self {
        self.config.mark_key = keys::KeyCode::named(key.variant_name());
        self
    }

    /// Records the messages `M` that come from outside the game, which it writes as [`External<M>`](crate::External).
    #[must_use]
    pub fn record_message<M: Message + FromReflect + Typed + GetTypeRegistration>(mut self) -> Self {
        self.config.externals.push(external::Kind::of::<M>());
        self
    }

    /// Names a one-shot system, which a replay then runs with `<Call name="…"/>`, between two Updates.
    ///
    /// A system with an `In<T>` gets the element's text, read as RON. An `Err` fails the test at that line, and so
    /// does a parameter that is not there, such as a `Single` with no match. Of two with one name, the later counts.
    ///
    /// ```no_run
    /// # #[cfg(feature = "bevy-0-19")] extern crate bevy_0_19 as bevy;
    /// # #[cfg(feature = "bevy-0-20")] extern crate bevy_0_20 as bevy;
    /// use bevy::prelude::*;
    /// use retake_hooks::Replayable;
    ///
    /// // <Call name="spawn">"Ogre"</Call>
    /// fn spawn(In(name): In<String>, mut commands: Commands) {
    ///     commands.spawn(Name::new(name));
    /// }
    ///
    /// // <Call name="nothing-fell" within="1s"/>
    /// fn nothing_fell(things: Query<&Transform>) -> Result {
    ///     let fallen = things.iter().filter(|thing| thing.translation.y < -100.0).count();
    ///     if fallen == 0 { Ok(()) } else { Err(format!("{fallen} fell").into()) }
    /// }
    ///
    /// # fn main() {
    /// App::new().add_plugins(DefaultPlugins.replayable().call("spawn", spawn).call("nothing-fell", nothing_fell));
    /// # }
    /// ```
    #[must_use]
    pub fn call<I: CallInput, Marker>(
        mut self,
        name: impl Into<String>,
        system: impl IntoSystem<I, (), Marker>,
    ) -> Self {
        if !cfg!(feature = "inert") {
            self.config.calls.add(name.into(), IntoSystem::into_system(system));
        }
        self
    }

    /// Records ordinary play, and keeps the last few runs, so that a player's crash can become a test.
    #[must_use]
    pub fn keep_recent_runs(mut self, runs: RecentRuns) -> Self {
        self.config.recent_runs = Some(runs);
        self
    }

    /// Shows this replay in the game's window instead of ordinary play, as `retake play` would, but with no
    /// harness. It has no effect under a harness, or with the `inert` feature.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or is no valid replay.
    pub fn playback(mut self, file: impl AsRef<Path>) -> Result<Self, Invalid> {
        self.config.playback = Some(retake_format::load_replay(file.as_ref())?.replay);
        Ok(self)
    }
}

impl PluginGroup for ReplayablePlugins {
    fn build(self) -> PluginGroupBuilder {
        let Self { group, mut config } = self;
        let playback = config.playback.take().filter(|_| !cfg!(feature = "inert"));
        let show = |replay| Request { job: Job::Play { skip_to: 0, speed: 1.0 }, ..Request::test(replay) };
        super::integration::add_built_in();
        let externals = config.externals.clone();
        let group = group.add(external::Queues(externals));
        match link::connect().or(playback.map(show)) {
            Some(request) => take_over::group(group, config, request),
            None => group.add(move |app: &mut App| {
                modes::recent::install(app, &config);
                app.init_resource::<ReplayContext>();
            }),
        }
    }
}
