//! Finding out which systems' order matters, by playing with only some of them swapped.

use retake_protocol::Swap;

use crate::judge::outcome::Fault;

/// No more than so many are named.
const MOST_NAMED: usize = 4;

/// Those of `all` that are enough by themselves, by `matters`, and of which none can be left out. None if it finds no few.
pub(super) fn that_matter<E>(
    mut all: Vec<Swap>,
    mut matters: impl FnMut(&[Swap]) -> Result<bool, E>,
) -> Result<Vec<Swap>, E> {
    if all.is_empty() || !matters(&all)? {
        return Ok(Vec::new());
    }
    // The last of the shortest start that matters is needed. The search then goes on among those before it.
    let mut needed: Vec<Swap> = Vec::new();
    while needed.len() < MOST_NAMED && !all.is_empty() {
        let (mut too_few, mut enough) = (0, all.len());
        while enough - too_few > 1 {
            let middle = too_few.midpoint(enough);
            *if matters(&[&needed, &all[..middle]].concat())? { &mut enough } else { &mut too_few } = middle;
        }
        all.truncate(enough);
        needed.extend(all.pop());
        if all.is_empty() || matters(&needed)? {
            return Ok(needed);
        }
    }
    Ok(Vec::new())
}

/// Adds the pairs to a fault.
pub(super) fn name(fault: Fault, swaps: &[Swap]) -> Fault {
    let describe = |Swap { schedule, systems: [one, other], types, .. }: &Swap| {
        let over = if types.is_empty() { "the whole world".to_owned() } else { types.join(", ") };
        format!("{one} and {other}, in {schedule}, over {over}")
    };
    fault.facts("systems", swaps.iter().map(describe))
}

/// The code that makes a swap the rule.
pub(super) fn remedy(Swap { systems: [first, second], .. }: &Swap) -> String {
    format!("{first}.before({second})")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn just_those_that_are_needed_together_are_found() {
        let swap = |number: usize| Swap {
            schedule: number.to_string(),
            systems: Default::default(),
            keys: Default::default(),
            types: Vec::new(),
        };
        for needed in [vec![0], vec![19], vec![7], vec![15, 2], vec![19, 1, 0]] {
            let needed = Vec::from_iter(needed.into_iter().map(swap));
            let matters = |tried: &[Swap]| Ok::<_, ()>(needed.iter().all(|one| tried.contains(one)));
            assert_eq!(that_matter((0..20).map(swap).collect(), matters), Ok(needed.clone()));
        }
        assert_eq!(that_matter((0..20).map(swap).collect(), |_| Ok::<_, ()>(false)), Ok(Vec::new()));
    }
}
