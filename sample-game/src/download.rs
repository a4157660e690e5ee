//! On the web, a player gets the recording of their run as a download: after a crash, or with F9.

use bevy::prelude::*;
use retake_hooks::{CurrentRun, RecentRuns, RecordedRun};
use web_sys::js_sys::{Array, Uint8Array};
use web_sys::wasm_bindgen::JsCast;
use web_sys::{Blob, HtmlAnchorElement, Url};

pub(crate) fn after_a_crash() -> RecentRuns {
    RecentRuns::handed_to(|run| _ = run.has_panicked().then(|| offer(run)))
}

pub(crate) fn on_request(keys: Res<ButtonInput<KeyCode>>, run: Option<Res<CurrentRun>>) {
    if keys.just_pressed(KeyCode::F9) {
        run.and_then(|run| offer(&run.so_far()?));
    }
}

fn offer(run: &RecordedRun) -> Option<()> {
    let file = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(run.bytes()))).ok()?;
    let link: HtmlAnchorElement = web_sys::window()?.document()?.create_element("a").ok()?.dyn_into().ok()?;
    link.set_href(&Url::create_object_url_with_blob(&file).ok()?);
    link.set_download("arena.retake");
    link.click();
    Some(())
}
