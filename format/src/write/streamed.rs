//! Writing a replay that is too large to hold as a tree. Each element is made as it is needed.

use std::io::{self, Write};
use std::rc::Rc;
use std::sync::Arc;

use super::{element, named_values, root, with_version};
use crate::lean::EncodedReplay;
use crate::model::StripId;
use crate::xml::{self, Element, Folded};

struct Source {
    replay: Arc<EncodedReplay>,
    strip_starts: Vec<usize>,
    fps: u32,
}

/// Writes what [`to_xml`](super::to_xml) gives once the includes have been written out.
pub fn write_encoded(replay: &Arc<EncodedReplay>, out: impl Write) -> io::Result<()> {
    xml::print_to(&with_version(folded_tree(replay)), out)
}

/// The root element, without `version`.
pub(crate) fn folded_tree(replay: &Arc<EncodedReplay>) -> Element {
    let (settings, strip_starts) = replay.contents();
    let source = Rc::new(Source { replay: Arc::clone(replay), strip_starts, fps: settings.fps });
    Element {
        folded: children(&source, named_values("Option", &settings.options), StripId::ROOT),
        ..root(&settings)
    }
}

/// `None` if there are none.
fn children(source: &Rc<Source>, options: Vec<Element>, strip: StripId) -> Option<Folded> {
    let (source, start) = (Rc::clone(source), source.strip_starts[strip.0 as usize]);
    let count = options.len() + source.replay.strip_at(start).len();
    let visit_all = move |visit: &mut dyn FnMut(&Element)| {
        for option in &options {
            visit(option);
        }
        for event in source.replay.strip_at(start) {
            let folded = event.children.and_then(|inner| children(&source, Vec::new(), inner));
            visit(&Element { folded, ..element(&event, source.fps) });
        }
    };
    (count > 0).then(|| Folded(Rc::new(visit_all)))
}
