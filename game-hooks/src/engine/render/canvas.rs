//! A texture that stands in for the window. Only the render world knows of it, so to the game its
//! cameras still aim at the window, and clicks still reach them.

use std::sync::mpsc;

use bevy::camera::{ManualTextureViewHandle, NormalizedRenderTarget};
use bevy::ecs as bevy_ecs;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_resource::{
    BufferDescriptor, BufferUsages, Extent3d, MapMode, PollType, TexelCopyBufferInfo, TexelCopyBufferLayout,
    Texture, TextureDataOrder, TextureDescriptor, TextureDimension, TextureFormat, TextureUsages,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::{ManualTextureView, ManualTextureViews};
use bevy::window::PrimaryWindow;
use retake_protocol::{Picture, Problem};

use super::unplayable;
use crate::engine::compat::version;

/// Far from the small numbers that a game would give its own.
const HANDLE: ManualTextureViewHandle = ManualTextureViewHandle(u32::from_be_bytes(*b"RTKE"));

#[derive(Resource, Clone)]
pub(super) struct Canvas {
    window: Entity,
    texture: Texture,
    size: UVec2,
}

pub(crate) fn primary_window(world: &World) -> Option<(Entity, &Window)> {
    let mut windows = world.try_query_filtered::<(Entity, &Window), With<PrimaryWindow>>()?;
    windows.iter(world).next().filter(|(_, window)| window.physical_size().min_element() > 0)
}

pub(crate) fn no_window() -> Problem {
    unplayable("the game has no primary window to take a screenshot of", "give its `WindowPlugin` one")
}

/// The colour of a window that no camera draws to.
pub(super) fn clear_colour(world: &World) -> [u8; 4] {
    world.get_resource::<ClearColor>().map_or(Color::BLACK, |clear| clear.0).to_srgba().to_u8_array()
}

impl Canvas {
    pub(super) fn fits(&self, world: &World) -> bool {
        primary_window(world)
            .is_some_and(|(entity, window)| (entity, window.physical_size()) == (self.window, self.size))
    }

    /// One of the window's size, in the clear colour.
    pub(super) fn new(world: &World, render_world: &World) -> Result<Self, Problem> {
        let (entity, window) = primary_window(world).ok_or_else(no_window)?;
        let (device, size) = (render_world.resource::<RenderDevice>(), window.physical_size());
        let limit = device.limits().max_texture_dimension_2d;
        if size.max_element() > limit {
            let reason = format!("the graphics adapter cannot draw more than {limit} pixels a side");
            return Err(unplayable(reason, "give the replay a smaller `window` or `scale`"));
        }
        let descriptor = TextureDescriptor {
            label: Some("retake canvas"),
            size: Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format: TextureFormat::Rgba8UnormSrgb,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
            view_formats: &[],
        };
        let pixels = clear_colour(world).repeat(size.x as usize * size.y as usize);
        let queue = render_world.resource::<RenderQueue>();
        let texture =
            device.create_texture_with_data(queue, &descriptor, TextureDataOrder::default(), &pixels);
        Ok(Self { window: entity, texture, size })
    }

    /// Waits for what has been drawn, and fetches it.
    pub(super) fn read(&self, render_world: &World) -> Result<Picture, Problem> {
        let device = render_world.resource::<RenderDevice>();
        let row = self.size.x as usize * 4;
        let padded_row = RenderDevice::align_copy_bytes_per_row(row);
        let buffer = device.create_buffer(&BufferDescriptor {
            label: Some("retake picture"),
            size: padded_row as u64 * u64::from(self.size.y),
            usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout = TexelCopyBufferLayout { bytes_per_row: Some(padded_row as u32), ..default() };
        let mut encoder = device.create_command_encoder(&default());
        encoder.copy_texture_to_buffer(
            self.texture.as_image_copy(),
            TexelCopyBufferInfo { buffer: &buffer, layout },
            self.texture.size(),
        );
        render_world.resource::<RenderQueue>().submit([encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        buffer.slice(..).map_async(MapMode::Read, move |result| sender.send(result).unwrap_or(()));
        let is_mapped = device.poll(PollType::wait_indefinitely()).is_ok() && mapped.recv() == Ok(Ok(()));
        let padded = is_mapped.then(|| version::mapped_bytes(&buffer)).flatten().ok_or_else(|| {
            unplayable("the graphics adapter gave no picture back", "the game's output may say why")
        })?;
        let mut rgba = Vec::with_capacity(row * self.size.y as usize);
        for padded in padded.chunks_exact(padded_row) {
            rgba.extend_from_slice(&padded[..row]);
        }
        Ok(Picture { width: self.size.x, height: self.size.y, rgba })
    }
}

/// Turns the window's cameras to the canvas. Without one they have no surface, and draw nothing.
pub(super) fn redirect_cameras(
    canvas: Option<Res<Canvas>>,
    mut views: ResMut<ManualTextureViews>,
    mut cameras: Query<&mut ExtractedCamera>,
) {
    let Some(canvas) = canvas else { return };
    let view = canvas.texture.create_view(&default());
    views.insert(HANDLE, ManualTextureView::with_default_format(view, canvas.size));
    for mut camera in &mut cameras {
        if matches!(&camera.target, Some(NormalizedRenderTarget::Window(it)) if it.entity() == canvas.window)
        {
            camera.target = Some(NormalizedRenderTarget::TextureView(HANDLE));
        }
    }
}
