//! One picture of a film: the game's, in the middle of the film's size, with the pointer on it.

use retake_protocol::{Picture, Still};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];
const PRESSED: [u8; 4] = [255, 196, 0, 255];
/// The length of the pointer's left edge, in pixels.
const ARROW: i64 = 13;

pub(super) fn compose(picture: &Picture, still: &Still, [width, height]: [u32; 2]) -> Picture {
    let refitted =
        (picture.width > width || picture.height > height).then(|| picture.fitted([width, height]));
    let picture = refitted.as_ref().unwrap_or(picture);
    let [left, top] = [(width - picture.width) / 2, (height - picture.height) / 2];
    let mut canvas = black([width, height]);
    paste(&mut canvas, picture, [left, top]);
    if let Some(([x, y], presses)) = still.pointer {
        let scale = picture.width as f32 / still.window[0];
        draw_pointer(&mut canvas, [left as f32 + x * scale, top as f32 + y * scale], presses);
    }
    canvas
}

pub(super) fn black([width, height]: [u32; 2]) -> Picture {
    Picture { width, height, rgba: BLACK.repeat(width as usize * height as usize) }
}

/// A picture that would reach past the canvas is left out.
pub(super) fn paste(canvas: &mut Picture, picture: &Picture, [left, top]: [u32; 2]) {
    let fits = left + picture.width <= canvas.width && top + picture.height <= canvas.height;
    for (row, pixels) in
        (top as usize..).zip(picture.rgba.chunks_exact(picture.width as usize * 4)).filter(|_| fits)
    {
        let start = (row * canvas.width as usize + left as usize) * 4;
        canvas.rgba[start..start + pixels.len()].copy_from_slice(pixels);
    }
}

/// The system draws the real one, so no picture of the game has it.
fn draw_pointer(canvas: &mut Picture, tip: [f32; 2], presses: bool) {
    let is_inside = |x: i64, y: i64| (0..=y).contains(&x) && x + 2 * y <= 2 * ARROW;
    let [left, top] = tip.map(|length| i64::from(length as i32));
    for (x, y) in (0..=ARROW).flat_map(|y| (0..=ARROW).map(move |x| (x, y))).filter(|&(x, y)| is_inside(x, y))
    {
        let is_edge = !(is_inside(x - 1, y) && is_inside(x + 1, y) && is_inside(x, y + 1));
        let (column, row) = (left + x, top + y);
        if (0..canvas.width.into()).contains(&column) && (0..canvas.height.into()).contains(&row) {
            let colour = if is_edge {
                BLACK
            } else if presses {
                PRESSED
            } else {
                WHITE
            };
            canvas.rgba.as_chunks_mut().0[(row * i64::from(canvas.width) + column) as usize] = colour;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_stands_in_the_middle_and_the_pointer_stays_on_the_canvas() {
        let picture = Picture { width: 40, height: 20, rgba: [9, 9, 9, 255].repeat(800) };
        let composed = |point: [f32; 2]| {
            let (sketch, marked) = Default::default();
            let pointer = Some((point, true));
            let still = Still {
                clock: None,
                frame: 1,
                window: [80.0, 40.0],
                picture: Err(String::new()),
                sketch,
                pointer,
                marked,
                holdings: None,
                peer: None,
            };
            compose(&picture, &still, [40, 40]).rgba.as_chunks::<4>().0.to_vec()
        };
        let pixels = composed([20.0, 0.0]);
        assert_eq!(
            [9 * 40, 10 * 40, 10 * 40 + 10, 17 * 40 + 13].map(|at| pixels[at]),
            [BLACK, [9, 9, 9, 255], BLACK, PRESSED]
        );
        assert!(composed([79.0, 39.0]).iter().skip(31 * 40).all(|pixel| *pixel == BLACK));
        assert!(!composed([-1e30, f32::MAX]).contains(&PRESSED));
    }
}
