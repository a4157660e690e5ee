//! Where the game has been in each context, what has been tried there, and the best route to that.

mod choice;

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;

use super::archive::Novelty;
use super::atlas::{Side, Spot};
use super::policy::Move;
use super::route::Route;
use super::standing::{Context, Standing};

const MOST_VISITS: usize = 20_000;
const LOOKS_IN_AN_AIM: f64 = 3.0;
/// A route has wandered if it is so many frames longer than the shortest into its context.
const MOST_SLACK: u64 = 1000;
/// How likely the first flurry at a spot is, in each context.
const FIRST_FLURRY: f64 = 0.7;

/// A set of moves. Two may share a bit, which only makes one of them seem tried.
#[derive(Clone, Copy, Default)]
struct Tried(u128);

impl Tried {
    fn bit(made: &Move) -> u128 {
        let mut hasher = DefaultHasher::new();
        made.hash(&mut hasher);
        1 << if let Move::Press(control) = made { *control as u64 % 128 } else { hasher.finish() % 128 }
    }

    fn has(self, made: &Move) -> bool {
        self.0 & Self::bit(made) != 0
    }
}

/// One spot, in one context or in all.
#[derive(Clone, Copy, Default)]
struct Wear {
    looks: u32,
    /// How often it has been set out for.
    aims: u32,
    flurries: u32,
    tried: Tried,
    /// How often the hero has been steered toward each side.
    pushes: [u8; 6],
    /// How often it has been stopped there.
    bumps: [u8; 6],
}

impl Wear {
    fn freshness(self) -> f64 {
        1.0 / (1.0 + f64::from(self.looks) + LOOKS_IN_AN_AIM * f64::from(self.aims))
    }
}

struct Visit {
    wear: Wear,
    route: Route,
    /// What is left of the counts at the end of the route.
    left: f64,
}

/// All that is known of one context.
#[derive(Default)]
struct Chapter {
    worth: f64,
    /// The frames that have been spent in it, and on getting to it.
    effort: u64,
    /// The frames of the shortest route into it.
    shortest: u64,
    visits: BTreeMap<Spot, Visit>,
    /// For spots that it has not seen yet too.
    aims: HashMap<Spot, u32>,
    /// How often a deed for each fact has been set out for.
    errands: HashMap<u64, u32>,
}

#[derive(Default)]
pub(super) struct Visits {
    chapters: BTreeMap<Context, Chapter>,
    spots: HashMap<Spot, Wear>,
    count: usize,
}

impl Visits {
    /// Takes a look at the end of a route, and says how new it is.
    pub(super) fn see(&mut self, standing: &Standing, spot: Spot, route: &Route) -> Novelty {
        if self.count >= MOST_VISITS || self.spots.len() >= MOST_VISITS {
            self.halve();
        }
        self.spots.entry(spot).or_default().looks += 1;
        let chapter = self.chapters.entry(standing.context).or_default();
        chapter.worth = if chapter.visits.is_empty() {
            standing.worth()
        } else {
            chapter.worth + (standing.worth() - chapter.worth) / 8.0
        };
        chapter.effort += route.last().map_or(0, |(_, clip)| clip.frames);
        let is_new_context = chapter.visits.is_empty();
        chapter.shortest = if is_new_context { route.frames() } else { chapter.shortest.min(route.frames()) };
        let Some(visit) = chapter.visits.get_mut(&spot) else {
            let wear = Wear { looks: 1, ..Wear::default() };
            chapter.visits.insert(spot, Visit { wear, route: route.clone(), left: standing.left });
            self.count += 1;
            return if is_new_context { Novelty::NewContext } else { Novelty::NewVisit };
        };
        visit.wear.looks += 1;
        if standing.left > visit.left
            || standing.left == visit.left && route.is_much_shorter_than(&visit.route)
        {
            (visit.route, visit.left) = (route.clone(), standing.left);
        }
        Novelty::Still
    }

    /// For a context whose route leads into another, since other facts have come to count.
    pub(super) fn forget(&mut self, context: Context) {
        self.count -= self.chapters.remove(&context).map_or(0, |chapter| chapter.visits.len());
    }

    /// Whether a route into this context has not wandered. What is found on one that has, is dear to come back to.
    pub(super) fn is_lean(&self, context: Context, route: &Route) -> bool {
        self.chapters.get(&context).is_none_or(|chapter| route.frames() <= chapter.shortest + MOST_SLACK)
    }

    /// Forgets the less promising half of the contexts.
    pub(super) fn halve(&mut self) {
        let ranked = self.ranked();
        for context in &ranked[ranked.len() / 2..] {
            self.chapters.remove(context);
        }
        self.count = self.chapters.values().map(|chapter| chapter.visits.len()).sum();
        if self.spots.len() >= MOST_VISITS {
            self.spots.clear();
        }
    }

    /// 1 for a spot that has never been seen, and the less the more often it has.
    pub(super) fn freshness(&self, spot: Spot) -> f64 {
        self.spots.get(&spot).map_or(1.0, |wear| wear.freshness())
    }

    pub(super) fn note_push(&mut self, spot: Spot, Side(side): Side) {
        if let Some(wear) = self.spots.get_mut(&spot) {
            wear.pushes[side] = wear.pushes[side].saturating_add(1);
        }
    }

    pub(super) fn note_bump(&mut self, spot: Spot, Side(side): Side) {
        if let Some(wear) = self.spots.get_mut(&spot) {
            wear.bumps[side] = wear.bumps[side].saturating_add(1);
        }
    }

    fn wear(&mut self, context: Context, spot: Spot) -> [Option<&mut Wear>; 2] {
        let visit = self.chapters.get_mut(&context).and_then(|chapter| chapter.visits.get_mut(&spot));
        [self.spots.get_mut(&spot), visit.map(|visit| &mut visit.wear)]
    }

    /// How much more likely each move is to be here for not having been tried.
    pub(super) fn curiosity(&mut self, context: Context, spot: Spot) -> impl Fn(&Move) -> f64 + use<> {
        let [ever, here] =
            self.wear(context, spot).map(|wear| wear.map_or_else(Tried::default, |wear| wear.tried));
        move |made| match made {
            Move::Wait | Move::Phrase => 1.0,
            Move::Click(_) if !here.has(made) => 6.0,
            _ if !ever.has(made) => 4.0,
            _ if !here.has(made) => 2.0,
            _ => 1.0,
        }
    }

    pub(super) fn note_move(&mut self, context: Context, spot: Spot, made: &Move) {
        for wear in self.wear(context, spot).into_iter().flatten() {
            wear.tried.0 |= Tried::bit(made);
        }
    }

    /// Whether to tap every control here. That gets less likely each time that it is done.
    pub(super) fn take_flurry(
        &mut self,
        context: Context,
        spot: Spot,
        is_thorough: bool,
        random: &mut Rng,
    ) -> bool {
        let [_, Some(wear)] = self.wear(context, spot) else { return false };
        let is_due = is_thorough && wear.flurries == 0
            || random.f64() < FIRST_FLURRY / f64::from(1 + wear.flurries).powi(2);
        wear.flurries += u32::from(is_due);
        is_due
    }
}
