//! How far apart two pictures' colours are, wherever in the pictures they lie.

/// Each channel, and the differences between the colour channels, without which red beside green would
/// pass for yellow beside black.
const SCALES: [(usize, Option<usize>); 7] =
    [(0, None), (1, None), (2, None), (3, None), (0, Some(1)), (1, Some(2)), (0, Some(2))];

/// The share of pixels, from 0 to 1, that find no partner within `tolerance` in the other picture, on the
/// scale where that share is greatest. Both pictures have as many pixels.
pub(super) fn distance(old: &[[u8; 4]], new: &[[u8; 4]], tolerance: u8) -> f64 {
    let unpaired = SCALES.map(|scale| {
        // Both channels of a difference may shift, in opposite ways.
        let reach = usize::from(tolerance) * if scale.1.is_some() { 2 } else { 1 };
        unpaired(histogram(old, scale), histogram(new, scale), reach)
    });
    unpaired.into_iter().max().unwrap_or(0) as f64 / old.len().max(1) as f64
}

fn histogram(pixels: &[[u8; 4]], (channel, minus): (usize, Option<usize>)) -> [u64; 511] {
    let mut counts = [0; 511];
    for run in pixels.chunk_by(|left, right| left == right) {
        let pixel = run[0];
        counts[255 + usize::from(pixel[channel]) - minus.map_or(0, |other| usize::from(pixel[other]))] +=
            run.len() as u64;
    }
    counts
}

/// On a line, taking the lowest partner in reach pairs as many as can be.
fn unpaired(old: [u64; 511], mut new: [u64; 511], reach: usize) -> u64 {
    let mut total = 0;
    for (level, mut left) in old.into_iter().enumerate() {
        for partners in &mut new[level.saturating_sub(reach)..=(level + reach).min(510)] {
            let paired = left.min(*partners);
            (left, *partners) = (left - paired, *partners - paired);
        }
        total += left;
    }
    total
}

#[cfg(test)]
mod tests {
    use super::distance;

    const RED: [u8; 4] = [255, 0, 0, 255];
    const GREEN: [u8; 4] = [0, 255, 0, 255];
    const YELLOW: [u8; 4] = [255, 255, 0, 255];
    const BLACK: [u8; 4] = [0, 0, 0, 255];

    #[test]
    fn the_distance_is_the_share_of_pixels_whose_colour_is_gone() {
        assert_eq!(distance(&[RED, GREEN], &[GREEN, RED], 0), 0.0);
        assert_eq!(distance(&[RED, RED, RED, GREEN], &[RED; 4], 0), 0.25);
        assert_eq!(distance(&[RED, GREEN], &[YELLOW, BLACK], 2), 1.0);
    }

    #[test]
    fn a_shift_within_the_tolerance_is_free() {
        let (old, new) = ([[100, 100, 100, 255]], [[102, 98, 100, 255]]);
        assert_eq!(distance(&old, &new, 2), 0.0);
        assert_eq!(distance(&old, &new, 1), 1.0);
    }
}
