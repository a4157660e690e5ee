//! The two sides of one window: what the game sees, and what winit does.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, MonitorSelection, WindowMode};
use retake_format::input::Input;

pub(super) struct Double {
    pub(super) entity: Entity,
    /// The game's side, while winit's is in the world.
    game: Option<(Window, Tick)>,
    game_cursor: Option<(CursorOptions, Tick)>,
    /// winit's side, while the game's is in the world.
    real: Option<Window>,
    /// The sizes that the game has asked for, and winit has not confirmed yet.
    asked: Vec<UVec2>,
    /// Likewise, where it has put the pointer.
    warped_to: Option<Vec2>,
    is_focused: bool,
}

/// Puts the game's value back, as if nobody had touched it. Gives the one that was there.
fn restore<C: Component<Mutability = Mutable>>(
    world: &mut World,
    entity: Entity,
    game: Option<(C, Tick)>,
) -> Option<C> {
    let (mut present, (value, changed)) = world.get_mut::<C>(entity).zip(game)?;
    present.set_last_changed(changed);
    Some(std::mem::replace(present.bypass_change_detection(), value))
}

impl Double {
    pub(super) fn new(entity: Entity) -> Self {
        Self {
            entity,
            game: None,
            game_cursor: None,
            real: None,
            asked: Vec::new(),
            warped_to: None,
            is_focused: true,
        }
    }

    pub(super) fn show_game(&mut self, world: &mut World) {
        self.real = restore(world, self.entity, self.game.take());
        restore(world, self.entity, self.game_cursor.take());
    }

    pub(super) fn show_winit(&mut self, world: &mut World, is_played: bool, warp: Option<Vec2>) {
        let Some(mut window) = world.get_mut::<Window>(self.entity) else { return };
        let game = window.clone();
        let real =
            self.real.take().unwrap_or_else(|| Window { resolution: game.resolution.clone(), ..default() });
        if real.physical_size() != game.physical_size() && self.asked.last() != Some(&game.physical_size()) {
            self.asked.push(game.physical_size());
        }
        let mut winits = Window {
            mode: match game.mode {
                WindowMode::Windowed => WindowMode::Windowed,
                _ if is_played => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
                _ => WindowMode::Windowed,
            },
            // The game's places are on a monitor that does not exist.
            position: real.position,
            focused: real.focused,
            window_theme: game.window_theme.or(real.window_theme),
            resizable: game.resizable && is_played,
            ime_enabled: game.ime_enabled && is_played,
            ..game.clone()
        };
        winits.resolution.set_scale_factor_override(Some(game.scale_factor()));
        winits.set_physical_cursor_position(
            warp.or(real.physical_cursor_position()).map(|point| point.as_dvec2()),
        );
        self.warped_to = warp.or(self.warped_to);
        self.is_focused = game.focused;
        self.game = Some((game, window.last_changed()));
        *window = winits;

        if let Some(mut cursor) = world.get_mut::<CursorOptions>(self.entity) {
            self.game_cursor = Some((cursor.clone(), cursor.last_changed()));
            if !is_played {
                cursor.bypass_change_detection().grab_mode = CursorGrabMode::None;
            }
        }
    }

    /// False for what only repeats that which the game has been told already, or has itself asked for.
    pub(super) fn is_news(&mut self, input: &Input) -> bool {
        let Some((game, _)) = &self.game else { return true };
        match *input {
            Input::Focus(focused) => std::mem::replace(&mut self.is_focused, focused) != focused,
            Input::Pointer(position) => {
                // The system keeps whole pixels.
                let is_echo =
                    |warp: &mut Vec2| warp.abs_diff_eq(Vec2::from(position) * game.scale_factor(), 0.99);
                self.warped_to.take_if(is_echo).is_none()
            }
            Input::Resize(size, _) => {
                let size = (Vec2::from(size) * game.scale_factor()).round().as_uvec2();
                let confirmed = self.asked.iter().position(|asked| *asked == size);
                confirmed.map(|index| self.asked.drain(..=index)).is_none() && size != game.physical_size()
            }
            _ => true,
        }
    }
}
