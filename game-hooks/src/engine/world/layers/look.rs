//! The gist of what an entity draws, for a sketch.

use bevy::prelude::*;
use retake_protocol::Paint;

/// An image's colour is taken from this many pixels a side.
const SAMPLES: u32 = 6;

#[derive(Default)]
pub(super) struct Look {
    /// With an image, its tint.
    pub(super) fill: Option<Color>,
    pub(super) image: Option<AssetId<Image>>,
    pub(super) border: Option<Color>,
    pub(super) text: Option<(String, Color)>,
}

pub(super) fn bytes(colour: Color) -> [u8; 4] {
    colour.to_srgba().to_u8_array()
}

impl Look {
    /// An image whose pixels only the GPU has, as one that a camera draws to, gives no fill.
    pub(super) fn paint(self, world: &World) -> Paint {
        let tinted = |tint: Color| match self.image {
            Some(image) => {
                let mean = mean_colour(world.get_resource::<Assets<Image>>()?.get(image)?)?;
                Some(Color::from(LinearRgba::from_vec4(mean * tint.to_linear().to_vec4())))
            }
            None => Some(tint),
        };
        Paint {
            fill: self.fill.and_then(tinted).map(bytes),
            border: self.border.map(bytes),
            text: self.text.map(|(text, colour)| (text, bytes(colour))),
        }
    }
}

/// Linear. A picture that is mostly transparent stays plain to see.
fn mean_colour(image: &Image) -> Option<Vec4> {
    let at = |step: u32, side: u32| (2 * step + 1) * side / (2 * SAMPLES);
    let mut sum = Vec4::ZERO;
    for sample in 0..SAMPLES * SAMPLES {
        let pixel =
            image.get_color_at(at(sample % SAMPLES, image.width()), at(sample / SAMPLES, image.height()));
        let pixel = pixel.ok()?.to_linear().to_vec4();
        sum += (pixel.xyz() * pixel.w).extend(pixel.w);
    }
    (sum.w > 0.0).then(|| (sum.xyz() / sum.w).extend((sum.w / (SAMPLES * SAMPLES) as f32).sqrt()))
}
