//! The screenshots that the game takes itself, as for a save's thumbnail. They arrive on a fixed frame.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};

use bevy::asset::RenderAssetUsages;
use bevy::camera::{NormalizedRenderTarget, RenderTarget};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::render::texture::ManualTextureViews;
use bevy::render::view::screenshot::{CapturedScreenshots, Capturing, Screenshot};
use retake_protocol::Picture;

use super::canvas::{clear_colour, primary_window};

type Capture = (Entity, Image);

pub(super) struct GameScreenshots {
    /// It does not name `Capturing`, which would make a game's own type of that name ambiguous.
    requests: QueryState<(Entity, &'static Screenshot)>,
    /// Taken after the last Update. The engine's own take two frames as well.
    taken: Vec<Capture>,
    from_engine: Arc<Mutex<Receiver<Capture>>>,
    to_game: Sender<Capture>,
}

/// A screenshot that the game has just asked for.
pub(super) struct Wanted {
    entity: Entity,
    size: UVec2,
    pub(super) is_of_primary_window: bool,
}

impl GameScreenshots {
    pub(super) fn new(world: &mut World) -> Option<Self> {
        let (to_game, receiver) = mpsc::channel();
        let mut captured = world.get_resource_mut::<CapturedScreenshots>()?;
        let from_engine = std::mem::replace(&mut captured.0, Arc::new(Mutex::new(receiver)));
        Some(Self { requests: world.query(), taken: Vec::new(), from_engine, to_game })
    }

    /// Claims the new requests. With `engine_draws`, those for a texture are left to the engine.
    pub(super) fn claim(&mut self, world: &mut World, engine_draws: bool) -> Vec<Wanted> {
        for capture in self.taken.drain(..) {
            let _ = self.to_game.send(capture);
        }
        let wanted = |(entity, screenshot): (Entity, &Screenshot)| {
            let primary = primary_window(world).map(|(entity, _)| entity);
            let target = screenshot.0.normalize(primary)?;
            let is_of_primary_window =
                matches!(target, NormalizedRenderTarget::Window(it) if Some(it.entity()) == primary);
            let is_ours = !engine_draws || matches!(screenshot.0, RenderTarget::Window(_));
            size_of(world, &target).filter(|_| is_ours).map(|size| Wanted {
                entity,
                size,
                is_of_primary_window,
            })
        };
        let claimed: Vec<Wanted> = self
            .requests
            .iter(world)
            .filter(|(request, _)| world.get::<Capturing>(*request).is_none())
            .filter_map(wanted)
            .collect();
        for wanted in claimed.iter() {
            world.entity_mut(wanted.entity).insert(Capturing);
        }
        claimed
    }

    /// Without a picture, the game gets one in the clear colour.
    pub(super) fn take(&mut self, world: &World, wanted: &Wanted, picture: Option<Picture>) {
        let size = Extent3d { width: wanted.size.x, height: wanted.size.y, depth_or_array_layers: 1 };
        let rgba = picture.map_or_else(
            || clear_colour(world).repeat(wanted.size.element_product() as usize),
            |picture| picture.rgba,
        );
        let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::MAIN_WORLD);
        self.taken.push((wanted.entity, Image::new(size, TextureDimension::D2, rgba, format, usage)));
    }

    /// Call it once the frame's tasks have run, since the engine sends from one.
    pub(super) fn pass_on_the_engines(&mut self) {
        let from_engine = self.from_engine.lock().unwrap_or_else(PoisonError::into_inner);
        for capture in from_engine.try_iter() {
            let _ = self.to_game.send(capture);
        }
    }
}

fn size_of(world: &World, target: &NormalizedRenderTarget) -> Option<UVec2> {
    match target {
        NormalizedRenderTarget::Window(window) => {
            world.get::<Window>(window.entity()).map(Window::physical_size)
        }
        NormalizedRenderTarget::Image(it) => {
            world.get_resource::<Assets<Image>>()?.get(&it.handle).map(Image::size)
        }
        NormalizedRenderTarget::TextureView(it) => {
            world.get_resource::<ManualTextureViews>()?.get(it).map(|view| view.size)
        }
        NormalizedRenderTarget::None { .. } => None,
    }
}
