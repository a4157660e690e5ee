//! The way out of a browser's game, to the harness's page.
//!
//! The hooks import nothing, so they read no address and no global, and a game's own page has nothing to add. The
//! harness serves a copy of the module whose function table is open. Its page puts a function there, and passes that
//! to `retake_wake` before `main`. Without it there is no harness.

use std::cell::RefCell;
use std::sync::OnceLock;

/// Takes the name of a call and its bytes, and gives a number.
type Bridge = unsafe extern "C" fn(name: *const u8, name_length: usize, bytes: *mut u8, length: usize) -> f64;

static BRIDGE: OnceLock<Bridge> = OnceLock::new();

type Callback = Box<dyn FnMut()>;

thread_local! {
    static TURN: RefCell<Option<Callback>> = const { RefCell::new(None) };
}

/// # Safety
///
/// `bridge` must touch no memory but the bytes that it is given, and write to those only in the call `take`.
#[cfg(not(feature = "inert"))]
#[unsafe(no_mangle)]
unsafe extern "C" fn retake_wake(bridge: Bridge) {
    BRIDGE.get_or_init(|| bridge);
    crate::entropy::pin_thread();
    // The standard library's own hook has nowhere to print.
    std::panic::set_hook(Box::new(|panic| _ = call("print", format!("thread 'main' {panic}\n").as_bytes())));
}

#[cfg(not(feature = "inert"))]
#[unsafe(no_mangle)]
extern "C" fn retake_turn() {
    TURN.with_borrow_mut(|turn| turn.as_mut().map(|turn| turn()));
}

pub(crate) fn is_awake() -> bool {
    !cfg!(feature = "inert") && BRIDGE.get().is_some()
}

fn cross(name: &str, bytes: *mut u8, length: usize) -> f64 {
    // SAFETY: both callers pass a whole slice, and only `ask` lets the page write, to one that it owns.
    BRIDGE.get().map_or(0.0, |bridge| unsafe { bridge(name.as_ptr(), name.len(), bytes, length) })
}

/// Does nothing in ordinary play, and gives 0 there.
pub(crate) fn call(name: &str, bytes: &[u8]) -> f64 {
    cross(name, bytes.as_ptr().cast_mut(), bytes.len())
}

/// A call whose answer is bytes. It gives their length, or 0 for none.
pub(crate) fn ask(name: &str, bytes: &[u8]) -> Option<Vec<u8>> {
    let mut answer = vec![0; call(name, bytes) as usize];
    cross("take", answer.as_mut_ptr(), answer.len());
    (!answer.is_empty()).then_some(answer)
}

/// Has the page call `turn` again and again, once `main` has returned. The game's tasks run between two turns.
/// With `pins_loads`, all that they fetch from the harness arrives there too.
#[cfg_attr(not(engine), expect(dead_code, reason = "a game with its own loop takes its own turns"))]
pub(crate) fn take_turns(pins_loads: bool, turn: impl FnMut() + 'static) {
    TURN.set(Some(Box::new(turn)));
    call("drive", &[pins_loads.into()]);
}
