//! Keeps egui from the developer's clipboard and browser.

use bevy_egui::egui::{self, Context, Event, FullOutput, Key, OutputCommand, RawInput};

#[derive(Default)]
pub(super) struct PrivateDesktop {
    clipboard: String,
}

impl egui::Plugin for PrivateDesktop {
    fn debug_name(&self) -> &'static str {
        "retake"
    }

    /// bevy_egui follows the keys that paste with the text of the real clipboard.
    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        let mut events = std::mem::take(&mut input.events).into_iter().peekable();
        while let Some(event) = events.next() {
            let pastes = matches!(&event, Event::Key { key: Key::V, pressed: true, modifiers, .. } if modifiers.command);
            input.events.push(event);
            if pastes {
                events.next_if(|next| matches!(next, Event::Text(_) | Event::Paste(_)));
                input
                    .events
                    .extend((!self.clipboard.is_empty()).then(|| Event::Text(self.clipboard.clone())));
            }
        }
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        for command in output.platform_output.commands.drain(..) {
            match command {
                OutputCommand::CopyText(text) if !text.is_empty() => self.clipboard = text,
                OutputCommand::CopyText(_) | OutputCommand::CopyImage(_) | OutputCommand::OpenUrl(_) => {}
            }
        }
    }
}
