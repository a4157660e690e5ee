//! `<Call>`: the one-shot systems that a game has named.

use std::sync::{Arc, Mutex, PoisonError};

use bevy::ecs::system::RunSystemError;
use bevy::prelude::*;
use bevy::reflect::{GetTypeRegistration, TypeRegistry};
use retake_protocol::Problem;

use crate::stage::{Stage, unknown_call};
use crate::value::ron;

/// The input of a system for [`call`](crate::ReplayablePlugins::call): none, or `In<T>` for a reflected `T`.
#[diagnostic::on_unimplemented(
    note = "a call's system takes no input, or `In<T>` where `T` derives `Reflect`"
)]
pub trait CallInput: sealed::Input {}

impl<I: sealed::Input> CallInput for I {}

mod sealed {
    use super::*;

    pub trait Input: SystemInput + 'static {
        type Argument: FromReflect + GetTypeRegistration;

        fn of(argument: Self::Argument) -> Self::Inner<'static>;
    }

    impl Input for () {
        type Argument = ();

        fn of((): ()) {}
    }

    impl<T: FromReflect + GetTypeRegistration> Input for In<T> {
        type Argument = T;

        fn of(argument: T) -> T {
            argument
        }
    }
}

/// A call with its argument in place.
type Ready = Box<dyn FnOnce(&mut World) -> Result<(), String>>;
/// Reads the argument.
type Prepare = Arc<dyn Fn(&dyn Stage, &str) -> Result<Ready, Problem> + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct Calls(Vec<(String, Prepare)>);

impl Calls {
    pub(crate) fn add<I: CallInput>(&mut self, name: String, system: impl System<In = I, Out = ()>) {
        // It is not registered in the world, which would take an entity's id from the game.
        let system = Arc::new(Mutex::new((system, false)));
        let prepare = move |stage: &dyn Stage, text: &str| {
            let mut registry = TypeRegistry::new();
            registry.register::<I::Argument>();
            let registration = I::Argument::get_type_registration();
            let argument = ron::read(stage, text, (&registration, &registry), I::Argument::from_reflect)?;
            let system = Arc::clone(&system);
            Ok(Box::new(move |world: &mut World| {
                let (system, is_initialised) = &mut *system.lock().unwrap_or_else(PoisonError::into_inner);
                if !std::mem::replace(is_initialised, true) {
                    system.initialize(world);
                }
                let outcome = system.run(I::of(argument), world);
                system.apply_deferred(world);
                world.flush();
                outcome.map_err(describe)
            }) as Ready)
        };
        self.0.push((name, Arc::new(prepare)));
    }

    pub(super) fn prepare(&self, stage: &dyn Stage, name: &str, ron: &str) -> Result<Ready, Problem> {
        match self.0.iter().rfind(|(known, _)| known == name) {
            Some((_, prepare)) => prepare(stage, ron),
            None => Err(unknown_call(
                name,
                self.0.iter().map(|(known, _)| known.as_str()),
                "`.replayable().call(…)`",
            )),
        }
    }
}

/// Without the backtrace that Bevy may add.
fn describe(error: RunSystemError) -> String {
    let text = error.to_string();
    let is_frame = |line: &str| {
        line.starts_with(' ')
            && line.trim_start().split_once(": ").is_some_and(|(number, _)| number.parse::<u32>().is_ok())
    };
    Vec::from_iter(text.lines().take_while(|line| !is_frame(line))).join("\n").trim_end().to_owned()
}
