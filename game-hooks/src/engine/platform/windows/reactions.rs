//! What comes of the game's own changes to a window, as after bevy_winit's `changed_windows`.

use bevy::prelude::*;
use bevy::window::{
    OnMonitor, WindowCreated, WindowFocused, WindowMode, WindowResized, WindowScaleFactorChanged,
};

use super::Known;
use crate::engine::platform::messages::{from_window, write};

/// What the window system has to tell the game. Sizes and places are in physical pixels.
#[derive(Clone, Copy)]
pub(super) enum Answer {
    Size(UVec2),
    Place(IVec2),
    Pointer(Vec2),
    Ime(bool),
}

fn place(position: WindowPosition, size: UVec2, screen: UVec2) -> IVec2 {
    match position {
        WindowPosition::At(place) => place,
        WindowPosition::Automatic | WindowPosition::Centered(_) => {
            (screen.saturating_sub(size) / 2).as_ivec2()
        }
    }
}

fn constrained(window: &Window) -> UVec2 {
    let limits = window.resize_constraints.check_constraints();
    let physical = |width, height| (Vec2::new(width, height) * window.scale_factor()).as_uvec2();
    window
        .physical_size()
        .clamp(physical(limits.min_width, limits.min_height), physical(limits.max_width, limits.max_height))
}

impl Known {
    /// Changes the window in a way that is not the game's doing.
    pub(super) fn change(&mut self, world: &mut World, change: impl Fn(&mut Window)) {
        if let Some(mut window) = world.get_mut::<Window>(self.entity) {
            change(&mut window);
        }
        if let Some(seen) = &mut self.seen {
            change(seen);
        }
    }

    pub(super) fn open(&mut self, world: &mut World, monitor: Entity, screen: UVec2) {
        let Some(window) = world.get::<Window>(self.entity).cloned() else { return };
        self.seen = Some(window.clone());
        world.entity_mut(self.entity).insert(OnMonitor(monitor));
        write(world, WindowCreated { window: self.entity });
        self.restored =
            (window.mode != WindowMode::Windowed).then(|| (window.physical_size(), window.position));
        let size = if self.restored.is_some() { screen } else { window.physical_size() };
        self.send(world, Answer::Size(size));
        self.send(world, Answer::Place(place(window.position, size, screen)));
        // It takes the focus from no other window: that of the primary one is the replay's to change.
        if window.focused {
            from_window(world, WindowFocused { window: self.entity, focused: true });
        }
        if window.ime_enabled {
            self.send(world, Answer::Ime(true));
        }
    }

    pub(super) fn react(&mut self, world: &mut World, screen: UVec2) -> Vec<Answer> {
        let Some(mut window) = world.get_mut::<Window>(self.entity) else { return Vec::new() };
        let Some(seen) = &mut self.seen else { return Vec::new() };
        if !window.is_changed() {
            return Vec::new();
        }
        let window = window.bypass_change_detection();
        let maximise = window.internal.take_maximize_request();
        let _ = (window.internal.take_minimize_request(), window.internal.take_move_request());
        let _ = window.internal.take_resize_request();
        // winit cannot change this in an open window.
        window.transparent = seen.transparent;

        let is_windowed = window.mode == WindowMode::Windowed;
        let fills_screen = (is_windowed != (seen.mode == WindowMode::Windowed)).then_some(!is_windowed);
        let is_resized = window.physical_size() != seen.physical_size();
        let is_moved = window.position != seen.position && window.position != WindowPosition::Automatic;
        let mut position = is_moved.then_some(window.position);
        let size = match fills_screen.or(maximise.filter(|_| is_windowed)) {
            Some(true) => {
                self.restored.get_or_insert((seen.physical_size(), seen.position));
                position = Some(WindowPosition::At(IVec2::ZERO));
                Some(screen)
            }
            Some(false) => {
                let (size, place) = self.restored.take().unzip();
                position = position.or(place);
                size.filter(|_| !is_resized).or(Some(constrained(window)))
            }
            None if is_windowed && (is_resized || window.resize_constraints != seen.resize_constraints) => {
                Some(constrained(window))
            }
            None => None,
        };
        let pointer = window.physical_cursor_position();
        let answers = [
            size.filter(|size| is_resized || *size != seen.physical_size()).map(Answer::Size),
            position
                .map(|corner| Answer::Place(place(corner, size.unwrap_or(window.physical_size()), screen))),
            pointer.filter(|_| pointer != seen.physical_cursor_position()).map(Answer::Pointer),
            (window.ime_enabled != seen.ime_enabled).then_some(Answer::Ime(window.ime_enabled)),
        ];
        let scale = window.scale_factor();
        if std::mem::replace(seen, window.clone()).scale_factor() != scale {
            from_window(world, WindowScaleFactorChanged { window: self.entity, scale_factor: scale.into() });
        }
        answers.into_iter().flatten().collect()
    }

    pub(super) fn send(&mut self, world: &mut World, answer: Answer) {
        let window = self.entity;
        let Some(scale) = world.get::<Window>(window).map(Window::scale_factor) else { return };
        match answer {
            Answer::Size(size) => {
                self.change(world, |window| window.resolution.set_physical_resolution(size.x, size.y));
                let Vec2 { x: width, y: height } = size.as_vec2() / scale;
                from_window(world, WindowResized { window, width, height });
            }
            Answer::Place(position) => {
                self.change(world, |window| window.position.set(position));
                from_window(world, WindowMoved { window, position });
            }
            // The window has the new position already, so winit finds no distance.
            Answer::Pointer(at) => {
                from_window(world, CursorMoved { window, position: at / scale, delta: Some(Vec2::ZERO) })
            }
            Answer::Ime(true) => from_window(world, Ime::Enabled { window }),
            Answer::Ime(false) => from_window(world, Ime::Disabled { window }),
        }
    }
}
