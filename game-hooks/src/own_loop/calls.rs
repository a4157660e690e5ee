//! The steps and checks that a game with its own loop has written in Rust.

use std::fmt::Display;

use bevy_reflect::{FromReflect, GetTypeRegistration, TypeRegistry};
use retake_protocol::Problem;

use super::Game;
use crate::stage::{Stage, unknown_call};
use crate::value::ron;

/// A call with its argument in place.
type Ready<G> = Box<dyn FnOnce(&mut G) -> Result<(), String>>;
/// Reads the argument.
type Prepare<G> = Box<dyn FnOnce(&dyn Stage, &str) -> Result<Ready<G>, Problem>>;

/// What replays can run with `<Call>`, by name.
///
/// ```
/// use retake_hooks::own_loop::{Calls, Game};
/// # use retake_hooks::{Input, own_loop::Scene};
///
/// struct Pong {
///     score: u32,
/// }
///
/// impl Game for Pong {
/// #   fn input(&mut self, _: &Input) {}
/// #   fn describe<'a>(&'a mut self, _: &mut Scene<'a>) {}
///     // A replay can now say <Call name="score-is-even"/> and <Call name="award">3</Call>.
///     fn register_calls(calls: &mut Calls<Self>) {
///         calls.add("score-is-even", |pong, ()| if pong.score % 2 == 0 { Ok(()) } else { Err("it is odd") });
///         calls.add("award", |pong, points: u32| {
///             pong.score = pong.score.checked_add(points).ok_or("too many points")?;
///             Ok::<(), &str>(())
///         });
///     }
/// }
/// ```
pub struct Calls<G>(Vec<(String, Prepare<G>)>);

impl<G: Game> Calls<G> {
    /// Adds a step or a check. It gets the element's RON as its argument, which is `()` for none. An `Err` fails
    /// the test at that line. Of two with one name, the later counts.
    pub fn add<Argument, Error>(
        &mut self,
        name: impl Into<String>,
        call: fn(&mut G, Argument) -> Result<(), Error>,
    ) where
        G: 'static,
        Argument: FromReflect + GetTypeRegistration,
        Error: Display + 'static,
    {
        let prepare = move |stage: &dyn Stage, text: &str| {
            let mut registry = TypeRegistry::new();
            registry.register::<Argument>();
            let registration = Argument::get_type_registration();
            let argument = ron::read(stage, text, (&registration, &registry), Argument::from_reflect)?;
            Ok(Box::new(move |game: &mut G| call(game, argument).map_err(|error| error.to_string()))
                as Ready<G>)
        };
        self.0.push((name.into(), Box::new(prepare)));
    }

    pub(super) fn prepare(stage: &dyn Stage, name: &str, ron: &str) -> Result<Ready<G>, Problem> {
        let mut calls = Self(Vec::new());
        G::register_calls(&mut calls);
        match calls.0.iter().rposition(|(known, _)| known == name) {
            Some(index) => calls.0.swap_remove(index).1(stage, ron),
            None => Err(unknown_call(
                name,
                calls.0.iter().map(|(known, _)| known.as_str()),
                "`Game::register_calls`",
            )),
        }
    }
}
