//! Colours, pictures and the order in which they are drawn. `art/draw.py` makes the pictures.

use bevy::prelude::*;

pub(crate) const NIGHT: Color = Color::srgb_u8(7, 8, 20);
pub(crate) const PANEL: Color = Color::srgb_u8(22, 25, 54);
pub(crate) const PANEL_LIT: Color = Color::srgb_u8(40, 50, 106);
pub(crate) const INK: Color = Color::srgb_u8(232, 236, 255);
pub(crate) const FAINT_INK: Color = Color::srgb_u8(140, 150, 200);
pub(crate) const ACCENT: Color = Color::srgb_u8(70, 225, 255);
pub(crate) const DANGER: Color = Color::srgb_u8(255, 70, 80);

/// Back to front.
#[derive(Clone, Copy)]
pub(crate) enum Depth {
    Floor,
    Pad,
    Pickup,
    Laser,
    Pillar,
    Ship,
    Shield,
    Drone,
    Spark,
    Points,
}

impl Depth {
    pub(crate) fn at(self, position: Vec2) -> Transform {
        Transform::from_translation(position.extend(f32::from(self as u8)))
    }
}

/// The cells of `sprites.png`, from the left.
#[derive(Clone, Copy)]
pub(crate) enum Icon {
    Ship,
    Chaser,
    Darter,
    Gunner,
    Carrier,
    Shield,
    Spread,
    Life,
}

const ICON_SIZE: UVec2 = UVec2::splat(16);

#[derive(Resource)]
pub(crate) struct Art {
    pub(crate) floor: Handle<Image>,
    pub(crate) pillar: Handle<Image>,
    ring: Handle<Image>,
    icons: Handle<Image>,
    icon_cells: Handle<TextureAtlasLayout>,
}

impl FromWorld for Art {
    fn from_world(world: &mut World) -> Self {
        let cells = TextureAtlasLayout::from_grid(ICON_SIZE, 8, 1, None, None);
        Self {
            floor: world.load_asset("floor.png"),
            pillar: world.load_asset("pillar.png"),
            ring: world.load_asset("ring.png"),
            icons: world.load_asset("sprites.png"),
            icon_cells: world.add_asset(cells),
        }
    }
}

impl Art {
    pub(crate) fn sprite(&self, icon: Icon, color: Color) -> Sprite {
        Sprite { color, ..Sprite::from_atlas_image(self.icons.clone(), self.cell(icon)) }
    }

    pub(crate) fn image_node(&self, icon: Icon, color: Color) -> ImageNode {
        ImageNode::from_atlas_image(self.icons.clone(), self.cell(icon)).with_color(color)
    }

    pub(crate) fn ring(&self, diameter: f32, color: Color) -> Sprite {
        Sprite { color, custom_size: Some(Vec2::splat(diameter)), ..Sprite::from_image(self.ring.clone()) }
    }

    fn cell(&self, icon: Icon) -> TextureAtlas {
        TextureAtlas { layout: self.icon_cells.clone(), index: icon as usize }
    }
}

pub(crate) fn text(words: impl Into<String>, size: f32, color: Color) -> impl Bundle {
    (Text::new(words), TextFont::from_font_size(size), TextColor(color))
}

/// Leaves an unchanged text alone, which spares Bevy laying it out again.
pub(crate) fn rewrite(text: &mut Mut<Text>, words: &str) {
    if text.0 != words {
        words.clone_into(&mut text.0);
    }
}

pub(crate) fn shown_if(is_shown: bool) -> Visibility {
    if is_shown { Visibility::Inherited } else { Visibility::Hidden }
}
