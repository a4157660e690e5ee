//! Tells when a real window might have prevented a failure.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy::window::RawHandleWrapper;

use crate::log::hint;

const REMEDY: &str = "set display=\"true\" in its suite";
/// What only `WinitPlugin` can make.
const REAL_ONLY: [&str; 2] = ["EventLoopProxyWrapper", "DisplayHandleWrapper"];

/// `main_thread_systems` are suspects, since a system must be one to reach winit's windows.
pub(crate) fn explain_panics(main_thread_systems: Arc<Mutex<BTreeSet<String>>>) {
    let previous = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let suspects = main_thread_systems.try_lock().map(|names| names.clone()).unwrap_or_default();
        if let Some(text) = for_panic(panic.payload_as_str().unwrap_or_default(), &suspects) {
            hint(text);
        }
        previous(panic);
    }));
}

fn for_panic(message: &str, suspects: &BTreeSet<String>) -> Option<String> {
    if let Some(resource) = REAL_ONLY.iter().find(|name| message.contains(*name)) {
        return Some(format!("`{resource}` exists only with a real window. To give this test one, {REMEDY}"));
    }
    let names_a_system = message.contains("in system `");
    let suspects: Vec<String> = suspects
        .iter()
        .map(|name| format!("`{name}`"))
        .filter(|name| !names_a_system || message.contains(name))
        .take(3)
        .collect();
    let who = match suspects.is_empty() {
        true => message.to_lowercase().contains("winit").then(|| "the game".to_owned())?,
        false => suspects.join(" or "),
    };
    Some(format!("this test has no real window. If {who} needs one from winit, {REMEDY}"))
}

/// Call it after the first Update, by when the game's systems have named what they query.
pub(crate) fn explain_idle_systems(world: &World) {
    if world.component_id::<RawHandleWrapper>().is_some() {
        hint(format!(
            "the game asks for `RawHandleWrapper`, which only a real window has. To give this test one, {REMEDY}"
        ));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_panic_that_a_window_could_prevent_gets_the_hint() {
        let (none, icon) = (BTreeSet::new(), BTreeSet::from(["game::set_icon".to_owned()]));
        assert!(for_panic("unwrap on None", &icon).unwrap().contains("`game::set_icon`"));
        assert!(for_panic("an error in system `game::set_icon`: no", &icon).is_some());
        assert!(for_panic("`Res<EventLoopProxyWrapper>` failed", &none).unwrap().contains("exists only"));
        assert_eq!(for_panic("an error in system `game::jump`: no", &icon), None);
        assert_eq!(for_panic("unwrap on None", &none), None);
    }
}
