//! `<Screenshot>`: the window, a region of it, or one object.

use bevy::prelude::*;
use retake_format::model::{Mask, Region, Screenshot};
use retake_protocol::{Capture, Picture, Problem, Report, Site};

use crate::engine::render::{Renderer, no_window, primary_window, unplayable};
use crate::link;

/// Reports the picture. Where the machine has no adapter it reports none, and the harness skips the test.
pub(super) fn take(
    renderer: Option<&mut Renderer>,
    world: &mut World,
    site: Site,
    shot: &Screenshot,
    object: Option<Entity>,
    masked: &[Entity],
) -> Result<(), Problem> {
    let renderer = renderer.ok_or_else(|| {
        unplayable(
            "this game has no renderer to take a screenshot with",
            "it needs Bevy's `RenderPlugin`, with a backend, in the group before `.replayable()`",
        )
    })?;
    // Before looking for an adapter, so that a wrong region fails on every machine.
    let area = area(world, &shot.region, object)?;
    let blanks = blanks(world, shot, masked)?;
    let picture = renderer.picture(world)?.map(|whole| blanked(cut(whole, area), area, &blanks));
    link::send(&Report::Capture(site, link::frame(), Capture::Picture(Box::new(shot.clone()), picture)));
    Ok(())
}

/// The whole window, for a report or a film.
pub(super) fn still(
    renderer: Option<&mut Renderer>,
    world: &mut World,
    size: Option<[u32; 2]>,
) -> Result<Picture, String> {
    primary_window(world).ok_or("the game has no primary window")?;
    match renderer.ok_or("the game has no renderer")?.picture(world) {
        Ok(Some(whole)) => Ok(match size {
            Some(size) => whole.fitted(size),
            None => cut(whole, URect::new(0, 0, whole.width, whole.height)),
        }),
        Ok(None) => Err("no graphics adapter was found".to_owned()),
        Err(Problem::Unplayable { reason, .. }) => Err(reason),
        Err(_) => Err("the renderer gave no picture".to_owned()),
    }
}

/// The physical pixels to keep.
fn area(world: &World, region: &Region, object: Option<Entity>) -> Result<URect, Problem> {
    let (_, window) = primary_window(world).ok_or_else(no_window)?;
    let whole = Rect::from_corners(Vec2::ZERO, window.physical_size().as_vec2());
    let physical = |area: Rect| Rect {
        min: (area.min * window.scale_factor()).round(),
        max: (area.max * window.scale_factor()).round(),
    };
    let size = format!("{} by {}", window.width(), window.height());
    let area = match (region, object) {
        (&Region::Rectangle([x, y, width, height]), _) => {
            let area = physical(Rect::new(x, y, x + width, y + height));
            if !whole.contains(area.max) {
                let reason = format!("the region reaches outside the window, which is {size}");
                return Err(unplayable(reason, "a region is x, y, width and height, in logical pixels"));
            }
            area
        }
        (_, Some(object)) => physical(box_of(world, object)?).intersect(whole),
        _ => whole,
    };
    if area.is_empty() {
        let reason = format!("the screenshot would hold no pixel of the window, which is {size}");
        return Err(unplayable(reason, "choose an object that has a size and is on screen, or a `region`"));
    }
    Ok(area.as_urect())
}

/// The physical pixels to blank out.
fn blanks(world: &World, shot: &Screenshot, masked: &[Entity]) -> Result<Vec<URect>, Problem> {
    let scale = primary_window(world).ok_or_else(no_window)?.1.scale_factor();
    // An edge may be blended into the next pixel.
    let around = |area: Rect| URect {
        min: ((area.min * scale).floor() - 1.0).as_uvec2(),
        max: ((area.max * scale).ceil() + 1.0).as_uvec2(),
    };
    let boxes =
        masked.iter().filter_map(|&entity| box_of(world, entity).ok()).filter(|area| !area.is_empty());
    let mut blanks = Vec::from_iter(boxes.map(around));
    for mask in &shot.mask {
        if let Mask::Rectangle(rectangle) = mask {
            blanks.push(area(world, &Region::Rectangle(*rectangle), None)?);
        }
    }
    Ok(blanks)
}

/// `area` is the part of the window that the picture shows.
fn blanked(mut picture: Picture, area: URect, blanks: &[URect]) -> Picture {
    let pixels = picture.rgba.as_chunks_mut::<4>().0;
    for blank in blanks.iter().map(|blank| blank.intersect(area)).filter(|blank| !blank.is_empty()) {
        for row in blank.min.y..blank.max.y {
            let start = ((row - area.min.y) * area.width() + blank.min.x - area.min.x) as usize;
            pixels[start..start + blank.width() as usize].fill(Mask::COLOUR);
        }
    }
    picture
}

#[cfg(feature = "ui")]
fn box_of(world: &World, object: Entity) -> Result<Rect, Problem> {
    if world.get_entity(object).is_err() {
        return Err(unplayable(
            "a widget that is no entity cannot be pictured by itself",
            "give its `region` instead",
        ));
    }
    if let Some(by) = super::ui::hidden_by(world, object) {
        let name = world.get::<Name>(by).filter(|_| by != object);
        return Err(Problem::Hidden { by: name.map(ToString::to_string) });
    }
    super::ui::window_box(world, object).map_err(|reason| Problem::Unplayable {
        reason: format!("the object cannot be pictured: {reason}"),
        remedy: None,
    })
}

#[cfg(not(feature = "ui"))]
fn box_of(_: &World, _: Entity) -> Result<Rect, Problem> {
    Err(crate::stage::needs_engine("find an object's box", "ui"))
}

fn cut(whole: &Picture, area: URect) -> Picture {
    let rows = whole.rgba.chunks_exact(whole.width as usize * 4).skip(area.min.y as usize);
    let mut rgba = Vec::new();
    for row in rows.take(area.height() as usize) {
        rgba.extend_from_slice(&row[area.min.x as usize * 4..area.max.x as usize * 4]);
    }
    // A window is opaque, whatever alpha the cameras leave in it.
    for pixel in rgba.chunks_exact_mut(4) {
        pixel[3] = u8::MAX;
    }
    Picture { width: area.width(), height: area.height(), rgba }
}
