//! Goldens that are for one platform. Those of `jump.xml` for the web are in `jump.golden/web`.

use std::path::PathBuf;

use retake_format::suite::Platform;
use retake_protocol::Capture;

use super::{INSTALL_ADAPTER, Taken, folder_of_test};
use crate::judge::outcome::{Fault, TestContext};

/// `None` for a golden that the replay itself holds.
pub(super) fn own_path(context: TestContext<'_>, taken: &Taken) -> Option<PathBuf> {
    Some(folder_of_test(context.case).join(context.case.platform.name()).join(taken.file_name()?))
}

/// Adds the way to a golden of its own, where the platform is a likely cause: to bless the shared one would then fail
/// the test elsewhere.
pub(super) fn offer_own(context: TestContext<'_>, taken: &Taken, fault: Fault) -> Fault {
    let is_likely = context.case.platform == Platform::Web || matches!(*taken.capture, Capture::Picture(..));
    // A golden that is missing or damaged is so for all, and only one that differs is excusable.
    let is_shared = taken.path(context) != own_path(context, taken);
    if is_likely && is_shared && fault.excusable { fault.step(context.bless_platform_step()) } else { fault }
}

pub(super) fn way_to_an_adapter(platform: Platform) -> &'static str {
    match platform {
        Platform::Web => {
            "build the game with Bevy's `webgl2` feature and without `webgpu`, and use a browser with WebGL 2, for which \
             Firefox on Linux needs a display or Xvfb"
        }
        _ => INSTALL_ADAPTER,
    }
}
