//! Keeps egui from the developer's clipboard and browser.

use bevy_egui::egui::{self, Context, Event, FullOutput, Key, OutputCommand, RawInput};

use crate::clipboard;

pub(super) struct PrivateDesktop;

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
                let real = events.next_if_map(|next| match next {
                    Event::Text(text) | Event::Paste(text) => Ok(text),
                    other => Err(other),
                });
                let text = clipboard::paste(|| real);
                input.events.extend((!text.is_empty()).then_some(Event::Text(text)));
            }
        }
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        output.platform_output.commands.retain(|command| match command {
            OutputCommand::CopyText(text) if !text.is_empty() => {
                clipboard::set(text);
                // A person's next paste comes from their own clipboard.
                clipboard::is_recording()
            }
            OutputCommand::CopyText(_) | OutputCommand::CopyImage(_) | OutputCommand::OpenUrl(_) => false,
        });
    }
}
