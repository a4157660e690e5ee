//! The inputs of a replay that change the window itself.

use bevy::prelude::*;
use bevy::window::{WindowBackendScaleFactorChanged, WindowFocused, WindowResized, WindowScaleFactorChanged};
use retake_protocol::Problem;

use super::{Windows, set_size};
use crate::engine::platform::focus;
use crate::engine::platform::messages::from_window;

impl Windows {
    /// Gives the window as it was before.
    fn change(
        &mut self,
        world: &mut World,
        entity: Entity,
        change: impl Fn(&mut Window),
    ) -> Result<Window, Problem> {
        self.notice_new(world);
        let before = world.get::<Window>(entity).cloned();
        let (before, known) =
            before.zip(self.known.iter_mut().find(|known| known.entity == entity)).ok_or_else(|| {
                Problem::Unplayable { reason: "the game has no window to point at".to_owned(), remedy: None }
            })?;
        known.change(world, change);
        Ok(before)
    }

    pub(in crate::engine::platform) fn point(
        &mut self,
        world: &mut World,
        window: Entity,
        position: Option<Vec2>,
    ) -> Result<(), Problem> {
        let before =
            self.change(world, window, |target| target.set_cursor_position(position))?.cursor_position();
        let Some(position) = position else {
            from_window(world, CursorLeft { window });
            return Ok(());
        };
        if before.is_none() && world.get::<Window>(window).and_then(Window::cursor_position).is_some() {
            from_window(world, CursorEntered { window });
        }
        from_window(world, CursorMoved { window, position, delta: before.map(|before| position - before) });
        Ok(())
    }

    pub(in crate::engine::platform) fn focus(
        &mut self,
        world: &mut World,
        window: Entity,
        focused: bool,
    ) -> Result<(), Problem> {
        self.change(world, window, |target| target.focused = focused)?;
        from_window(world, WindowFocused { window, focused });
        focus::note(world, focused);
        Ok(())
    }

    pub(in crate::engine::platform) fn resize(
        &mut self,
        world: &mut World,
        window: Entity,
        size: Vec2,
        scale: Option<f32>,
    ) -> Result<(), Problem> {
        let resize = |target: &mut Window| {
            match (scale, target.resolution.scale_factor_override()) {
                (Some(scale), None) => target.resolution.set_scale_factor(scale),
                (Some(_), Some(_)) => target.resolution.set_scale_factor_override(scale),
                (None, _) => {}
            }
            set_size(target, size);
        };
        let mut state = self.change(world, window, resize)?;
        if let Some(scale_factor) = scale.filter(|scale| *scale != state.scale_factor()).map(f64::from) {
            if state.resolution.scale_factor_override().is_none() {
                from_window(world, WindowBackendScaleFactorChanged { window, scale_factor });
            }
            from_window(world, WindowScaleFactorChanged { window, scale_factor });
        }
        resize(&mut state);
        from_window(world, WindowResized { window, width: state.width(), height: state.height() });
        Ok(())
    }
}
