//! Hears every log line, whatever the game's filter and `RUST_LOG` let through.
//!
//! A process has one subscriber, so ours goes in before `LogPlugin`'s. It then relays to a copy of the one
//! that the game asked for.

use std::fmt::{Debug, Write};
use std::io::Write as _;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::app::App;
use bevy::log::LogPlugin;
use bevy::log::tracing::field::{Field, Visit};
use bevy::log::tracing::level_filters::LevelFilter;
use bevy::log::tracing::span::{Attributes, Id, Record};
use bevy::log::tracing::subscriber::Interest;
use bevy::log::tracing::{self, Dispatch, Event, Metadata, Subscriber};
use bevy::log::tracing_subscriber::layer::SubscriberExt;
use bevy::log::tracing_subscriber::{EnvFilter, Registry, fmt};
use retake_format::model::Level;
use retake_protocol::Opening;

use super::compat::names::{DRIVER_CRATES, NOISE, crate_of, is_engine};
use super::compat::plugins;
use crate::host;

/// The game's own subscriber and the finest level that it takes.
static GAME: OnceLock<(Dispatch, LevelFilter)> = OnceLock::new();

/// Whether the replay's needs for the log are met.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Enough,
    /// The game has installed a subscriber or a logger before `replayable()`.
    Denied,
}

pub(super) fn install(opening: &Opening, has_log_plugin: bool, lacks_window: bool) -> Access {
    let is_checked = opening.checked_log.is_some();
    // A game without `LogPlugin` may be about to install a subscriber, and panic if it cannot.
    if !has_log_plugin && !is_checked {
        return Access::Enough;
    }
    let relay = Relay {
        finest: opening.checked_log.unwrap_or(Level::Info),
        awaits_game: has_log_plugin,
        lacks_window: lacks_window.into(),
    };
    let is_installed = tracing::subscriber::set_global_default(relay).is_ok();
    // Bevy logs a system's error through the `log` crate, which only `LogPlugin` would pass on.
    if !is_checked || is_installed && tracing_log::LogTracer::init().is_ok() {
        Access::Enough
    } else {
        Access::Denied
    }
}

/// Builds what the game's `LogPlugin` would have installed.
pub(super) fn adopt_settings(app: &mut App) {
    let is_ours = tracing::dispatcher::get_default(Dispatch::is::<Relay>);
    let Some(plugin) = app.get_added_plugins::<LogPlugin>().pop().filter(|_| is_ours && GAME.get().is_none())
    else {
        return;
    };
    let from_environment = std::env::var(EnvFilter::DEFAULT_ENV).unwrap_or_default();
    let filter =
        EnvFilter::builder().parse_lossy(format!("{},{},{from_environment}", plugin.level, plugin.filter));
    let custom_layer = plugin.custom_layer;
    let finest = filter.max_level_hint().unwrap_or(LevelFilter::TRACE);
    let lines = fmt::Layer::default().with_writer(host::stderr).without_time();
    let subscriber = Registry::default().with(custom_layer(app)).with(filter).with(lines);
    GAME.get_or_init(|| (Dispatch::new(subscriber), finest));
    tracing::callsite::rebuild_interest_cache();
}

struct Relay {
    finest: Level,
    awaits_game: bool,
    /// Whether winit is only imitated, until a hint has said so.
    lacks_window: AtomicBool,
}

fn level_of(metadata: &Metadata<'_>) -> Level {
    match *metadata.level() {
        tracing::Level::ERROR => Level::Error,
        tracing::Level::WARN => Level::Warn,
        tracing::Level::INFO => Level::Info,
        tracing::Level::DEBUG => Level::Debug,
        tracing::Level::TRACE => Level::Trace,
    }
}

fn game() -> Option<&'static Dispatch> {
    GAME.get().map(|(dispatch, _)| dispatch)
}

impl Relay {
    fn hears(&self, target: &str, level: Level) -> bool {
        let least = match target {
            _ if DRIVER_CRATES.contains(&crate_of(target)) => Level::Error,
            _ if is_engine(target) => Level::Info,
            _ => self.finest,
        };
        level >= least
    }
}

impl Subscriber for Relay {
    fn register_callsite(&self, metadata: &'static Metadata<'static>) -> Interest {
        // Call sites of the `log` crate are shared, so their target says nothing.
        let may_hear = metadata.is_event() && self.hears(metadata.target(), level_of(metadata));
        let game_declines = game().is_none_or(|game| game.register_callsite(metadata).is_never());
        if game_declines && !may_hear { Interest::never() } else { Interest::sometimes() }
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        let ours = match self.finest {
            Level::Trace => LevelFilter::TRACE,
            Level::Debug => LevelFilter::DEBUG,
            _ => LevelFilter::INFO,
        };
        Some(GAME.get().map_or(ours, |(_, finest)| ours.max(*finest)))
    }

    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.is_event() && self.hears(metadata.target(), level_of(metadata))
            || game().is_some_and(|game| game.enabled(metadata))
    }

    fn event(&self, event: &Event<'_>) {
        let (mut line, metadata) = (Line::default(), event.metadata());
        event.record(&mut line);
        let target = line.target.as_deref().unwrap_or(metadata.target());
        let of_engine =
            NOISE.iter().filter(|(from, _)| *from == crate_of(target)).map(|(_, message)| message);
        let of_plugin = plugins::owner_of(target).map_or(&[][..], |plugin| plugin.noise);
        if of_engine.chain(of_plugin).any(|message| message.matches(&line.message)) {
            return;
        }
        let misses_winit = level_of(metadata) >= Level::Warn && line.message.to_lowercase().contains("winit");
        if misses_winit && self.lacks_window.swap(false, Ordering::Relaxed) {
            crate::log::hint(
                "the log speaks of winit, and this test has no real window. To give it one, set display=\"true\" in its suite",
            );
        }
        // A line from the `log` crate has its target in a field, where the game's filter does not look.
        let callsite = tracing::callsite::Identifier::clone(&metadata.callsite());
        let fields = tracing::field::FieldSet::new(&[], callsite);
        let kind = tracing::metadata::Kind::EVENT;
        let real = Metadata::new(metadata.name(), target, *metadata.level(), None, None, None, fields, kind);
        match game() {
            Some(game) if game.enabled(if line.target.is_some() { &real } else { metadata }) => {
                game.event(event)
            }
            None if !self.awaits_game && level_of(metadata) >= Level::Info => {
                _ = writeln!(host::stderr(), "{target}: {}", line.message)
            }
            _ => {}
        }
        if self.hears(target, level_of(metadata)) {
            crate::log::record(level_of(metadata), target, line.message + &line.fields);
        }
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        game().map_or(Id::from_u64(u64::MAX), |game| game.new_span(span))
    }

    fn record(&self, span: &Id, values: &Record<'_>) {
        game().inspect(|game| game.record(span, values));
    }

    fn record_follows_from(&self, span: &Id, follows: &Id) {
        game().inspect(|game| game.record_follows_from(span, follows));
    }

    fn enter(&self, span: &Id) {
        game().inspect(|game| game.enter(span));
    }

    fn exit(&self, span: &Id) {
        game().inspect(|game| game.exit(span));
    }

    fn clone_span(&self, span: &Id) -> Id {
        game().map_or_else(|| span.clone(), |game| game.clone_span(span))
    }

    fn try_close(&self, span: Id) -> bool {
        game().is_some_and(|game| game.try_close(span))
    }
}

#[derive(Default)]
struct Line {
    message: String,
    fields: String,
    target: Option<String>,
}

impl Visit for Line {
    fn record_str(&mut self, field: &Field, value: &str) {
        match field.name() {
            "log.target" => self.target = Some(value.to_owned()),
            "message" => self.message.push_str(value),
            _ => self.record_debug(field, &value),
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        let _ = match field.name() {
            "message" => write!(self.message, "{value:?}"),
            name if name.starts_with("log.") => Ok(()),
            name => write!(self.fields, " {name}={value:?}"),
        };
    }
}
