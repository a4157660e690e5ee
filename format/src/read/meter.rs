//! Noticing that a document is large, before it has taken much memory.

const LARGE_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Meter {
    bytes: usize,
    on_large: Option<Box<dyn FnOnce()>>,
}

impl Meter {
    pub(super) fn new(on_large: impl FnOnce() + 'static) -> Self {
        Self { bytes: 0, on_large: Some(Box::new(on_large)) }
    }

    pub(super) fn add(&mut self, bytes: usize) {
        self.bytes = self.bytes.saturating_add(bytes);
        if let Some(on_large) = self.on_large.take_if(|_| self.bytes > LARGE_BYTES) {
            on_large();
        }
    }
}
