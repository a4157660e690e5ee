//! The nearest valid words for a misspelt one.

/// Up to `most` of `candidates` that resemble `word`, the nearest first.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>, most: usize) -> Vec<String> {
    // Edit distance is quadratic, and nothing this long is a misspelt name.
    const LONGEST: usize = 200;
    if word.len() > LONGEST {
        return Vec::new();
    }
    let word = word.to_lowercase();
    let length = word.chars().count();
    let mut ranked: Vec<(usize, &str)> = candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= LONGEST)
        .filter_map(|candidate| {
            let lower = candidate.to_lowercase();
            let distance = strsim::damerau_levenshtein(&word, &lower);
            let overlaps =
                length >= 3 && lower.len() >= 3 && (lower.contains(&word) || word.contains(&lower));
            (distance <= (length / 3).max(1) || overlaps).then_some((distance, candidate))
        })
        .collect();
    ranked.sort_unstable();
    ranked.dedup();
    ranked.into_iter().take(most).map(|(_, candidate)| candidate.to_owned()).collect()
}
