//! One line of a layers snapshot, and the words for what it holds.

use std::fmt;

use bevy::math::Affine2;
use bevy::prelude::*;

use super::super::ui;
use super::look::Look;
use crate::value::leaf::Number;
use crate::value::show::escape;

/// A box, and the way from its own space to the one that it is listed in.
pub(super) struct Placement {
    pub(super) transform: Affine2,
    pub(super) area: Rect,
}

impl Placement {
    pub(super) fn in_world(transform: &GlobalTransform, area: Rect) -> Self {
        let matrix = transform.to_matrix();
        let transform = Affine2::from_cols(matrix.x_axis.xy(), matrix.y_axis.xy(), matrix.w_axis.xy());
        Self { transform, area }
    }
}

pub(super) fn corners(area: Rect) -> [Vec2; 4] {
    [area.min, Vec2::new(area.max.x, area.min.y), area.max, Vec2::new(area.min.x, area.max.y)]
}

/// The least box that holds these points.
pub(super) fn around(points: impl IntoIterator<Item = Vec2>) -> Rect {
    points.into_iter().fold(Rect::EMPTY, |area, point| area.union_point(point))
}

pub(super) fn shows(colour: Color) -> bool {
    colour.alpha() > 0.0
}

/// A colour in sRGB, with its alpha unless it is opaque.
pub(super) fn hex(colour: Color) -> String {
    let [red, green, blue, alpha] = colour.to_srgba().to_u8_array();
    let alpha = if alpha == u8::MAX { String::new() } else { format!("{alpha:02x}") };
    format!("#{red:02x}{green:02x}{blue:02x}{alpha}")
}

/// These colours in order, with each run of one colour written once.
pub(super) fn hexes(colours: impl IntoIterator<Item = Color>) -> String {
    let mut words: Vec<String> = colours.into_iter().map(hex).collect();
    words.dedup();
    words.join(" ")
}

pub(super) fn asset_name(path: Option<&bevy::asset::AssetPath<'_>>) -> String {
    path.map_or_else(|| "(no path)".to_owned(), |path| escape(&path.to_string().replace('\\', "/")))
}

pub(super) struct Line {
    pub(super) entity: Entity,
    pub(super) look: Look,
    path: String,
    parts: Vec<String>,
    decimals: u8,
    /// It has a tint that leaves nothing to see.
    pub(super) is_clear: bool,
}

impl Line {
    pub(super) fn new(entity: Entity, path: &str, decimals: u8) -> Self {
        Self {
            entity,
            look: Look::default(),
            path: escape(path),
            parts: Vec::new(),
            decimals,
            is_clear: false,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub(super) fn add(&mut self, part: impl Into<String>) {
        self.parts.push(part.into());
    }

    pub(super) fn number(&self, number: f32) -> String {
        Number::F32(number).show(Some(self.decimals))
    }

    pub(super) fn point(&self, point: Vec2) -> String {
        format!("({}, {})", self.number(point.x), self.number(point.y))
    }

    pub(super) fn extent(&self, size: Vec2) -> String {
        format!("{}x{}", self.number(size.x), self.number(size.y))
    }

    pub(super) fn tint(&mut self, colour: Color) {
        self.is_clear |= !shows(colour);
        self.look.fill = Some(colour);
        if hex(colour) != hex(Color::WHITE) {
            self.add(hex(colour));
        }
    }

    /// The part of an image that is drawn, and which way round.
    pub(super) fn cut(&mut self, atlas: Option<&TextureAtlas>, rect: Option<Rect>, flips: [bool; 2]) {
        if let Some(atlas) = atlas {
            self.add(format!("frame {}", atlas.index));
        }
        if let Some(rect) = rect {
            self.add(format!("part {} {}", self.point(rect.min), self.extent(rect.size())));
        }
        for (axis, _) in ["x", "y"].into_iter().zip(flips).filter(|(_, is_flipped)| *is_flipped) {
            self.add(format!("flipped {axis}"));
        }
    }

    /// The entity's text and its colours, if any of it shows.
    pub(super) fn text(&mut self, world: &World, entity: Entity) {
        fn add_colours(world: &World, entity: Entity, has_text: bool, colours: &mut Vec<Color>) {
            colours.extend(world.get::<TextColor>(entity).filter(|_| has_text).map(|colour| colour.0));
            for &child in world.get::<Children>(entity).into_iter().flatten() {
                if let Some(span) = world.get::<TextSpan>(child) {
                    add_colours(world, child, !span.is_empty(), colours);
                }
            }
        }
        let Some(text) = ui::text(world, entity).filter(|text| !text.trim().is_empty()) else { return };
        let only_spans = world.get::<Text>(entity).is_some_and(|own| own.is_empty())
            || world.get::<Text2d>(entity).is_some_and(|own| own.is_empty());
        let mut colours = Vec::new();
        add_colours(world, entity, !only_spans, &mut colours);
        if let Some(colour) = colours.iter().copied().find(|&colour| shows(colour)) {
            self.add(format!("text \"{}\" {}", escape(&text).replace('"', "\\\""), hexes(colours)));
            self.look.text = Some((text, colour));
        }
    }

    pub(super) fn place(&mut self, Placement { transform, area }: &Placement) {
        let (across, up) = (transform.matrix2.x_axis, transform.matrix2.y_axis);
        self.add(format!("at {}", self.point(transform.transform_point2(area.center()))));
        if area.size() != Vec2::ZERO {
            self.add(format!("size {}", self.extent(area.size() * Vec2::new(across.length(), up.length()))));
        }
        // Taken from the second axis, so that a box which is mirrored left to right has no angle.
        match self.number(f32::atan2(-up.x, up.y).to_degrees()).as_str() {
            "0" => {}
            "-180" => self.add("angle 180"),
            angle => self.add(format!("angle {angle}")),
        }
        if across.perp_dot(up) < 0.0 {
            self.add("mirrored");
        }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.parts.join(", "))
    }
}
