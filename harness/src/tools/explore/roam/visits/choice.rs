//! Choosing where to go: into which context, to which spot, and toward which side.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{Chapter, Visit, Visits, Wear};
use crate::tools::explore::roam::atlas::{Atlas, Reach, Side, Spot, Trip};
use crate::tools::explore::roam::route::Route;
use crate::tools::explore::roam::standing::{Context, Standing};
use crate::tools::explore::roam::weighted;

/// A context that is worth an eighth more gets twice the frames.
const POWER_OF_WORTH: i32 = 6;
/// The frames that a new context is taken to have had, or each would come before all others.
const LEAST_EFFORT: f64 = 2000.0;
/// What starting the game costs, in frames.
const COST_OF_A_START: u64 = 200;
/// Against 1 for each gain that has not been tried for.
const WEIGHT_OF_NO_DEED: f64 = 0.5;

impl Visits {
    /// The most promising first: those that are worth most, are soon reached, and have had least time.
    pub(super) fn ranked(&self) -> Vec<Context> {
        let promise = |chapter: &Chapter| {
            let (effort, distance) = (LEAST_EFFORT + chapter.effort as f64, chapter.shortest as f64 + 500.0);
            chapter.worth.powi(POWER_OF_WORTH) / effort / distance.powf(0.7)
        };
        let mut ranked =
            Vec::from_iter(self.chapters.iter().map(|(context, chapter)| (promise(chapter), *context)));
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        ranked.into_iter().map(|(_, context)| context).collect()
    }

    /// The shortest route to any square, or else to any spot.
    pub(in crate::tools::explore::roam) fn entrance(&self) -> Option<Route> {
        let visits = self.chapters.values().flat_map(|chapter| &chapter.visits);
        visits
            .min_by_key(|(spot, visit)| (spot.square.is_none(), visit.route.frames()))
            .map(|(_, visit)| visit.route.clone())
    }

    /// A route into a promising context, to a spot that has seldom been seen.
    pub(in crate::tools::explore::roam) fn choose(
        &mut self,
        sides: &BTreeSet<Side>,
        random: &mut Rng,
    ) -> Option<(Context, Route)> {
        let ranks = (1..).zip(self.ranked()).map(|(rank, context)| (f64::from(rank).powf(-1.5), context));
        let context = weighted(random, ranks.collect())?;
        let promise = |(spot, visit): (&Spot, &Visit)| {
            let cost = (visit.route.frames() + COST_OF_A_START) as f64;
            (self.openness(*spot, sides).powi(2) * visit.left.powi(8) / cost.powi(2), *spot)
        };
        let spot = weighted(random, self.chapters[&context].visits.iter().map(promise).collect())?;
        let chapter = self.chapters.get_mut(&context)?;
        self.spots.entry(spot).or_default().aims += 1;
        let route = chapter.visits[&spot].route.clone();
        chapter.effort += route.frames() + COST_OF_A_START;
        Some((context, route))
    }

    /// Takes an episode that has set out from a context. One that ends at once would else never seem to have had time.
    pub(in crate::tools::explore::roam) fn charge(&mut self, context: Context, frames: u64) {
        if let Some(chapter) = self.chapters.get_mut(&context) {
            chapter.effort += frames;
        }
    }

    /// From 0 to 1: how likely it is that a step to this side leads to a square that has never been seen.
    fn opening(&self, spot: Spot, side: Side) -> f64 {
        let pushes = self
            .spots
            .get(&spot)
            .map_or(0, |wear| u32::from(wear.pushes[side.0]) + 2 * u32::from(wear.bumps[side.0].min(3)));
        f64::from(!self.spots.contains_key(&spot.beside(side))) / (1.0 + f64::from(pushes)).powi(2)
    }

    /// The same for any side, and the less the more often the spot has been set out for.
    fn openness(&self, spot: Spot, sides: &BTreeSet<Side>) -> f64 {
        let wear = self.spots.get(&spot).copied().unwrap_or_default();
        let openings: f64 = sides.iter().map(|side| self.opening(spot, *side)).sum();
        (openings + 0.3 * wear.freshness()) / f64::from(1 + wear.aims)
    }

    /// How promising a step to this side is, from a spot in a context.
    pub(in crate::tools::explore::roam) fn lure(&self, context: Context, spot: Spot, side: Side) -> f64 {
        let (next, visits) = (spot.beside(side), self.chapters.get(&context).map(|chapter| &chapter.visits));
        let is_new_here =
            self.spots.contains_key(&next) && visits.is_none_or(|visits| !visits.contains_key(&next));
        let ahead = self.spots.get(&next).map_or(0.0, |wear| wear.freshness());
        let bumps = self.spots.get(&spot).map_or(0, |wear| wear.bumps[side.0]);
        (0.15 + 4.0 * self.opening(spot, side) + 0.7 * f64::from(is_new_here) + 2.0 * ahead)
            / f64::from(1 + u32::from(bumps.min(3)))
    }

    /// A deed that can be done in this context, and has seldom been tried in it.
    pub(in crate::tools::explore::roam) fn choose_deed(
        &mut self,
        standing: &Standing,
        atlas: &Atlas,
        reach: &Reach,
        random: &mut Rng,
    ) -> Option<Trip> {
        let errands = &mut self.chapters.get_mut(&standing.context)?.errands;
        let mut choices = vec![(WEIGHT_OF_NO_DEED, None)];
        for one in &standing.traits {
            let (deeds, tries) = (atlas.deeds(*one), errands.get(&one.0).copied().unwrap_or(0));
            let weight = 1.0 / f64::from(1 + tries) / deeds.len() as f64;
            let reachable = deeds.iter().filter(|deed| reach.0.contains_key(&deed.from));
            choices.extend(reachable.map(|deed| (weight, Some((one.0, deed)))));
        }
        let (fact, deed) = weighted(random, choices)??;
        *errands.entry(fact).or_default() += 1;
        Some(deed.clone())
    }

    /// A spot at the edge of the map, or one that has seldom been seen in this context.
    pub(in crate::tools::explore::roam) fn choose_spot(
        &mut self,
        context: Context,
        reach: &Reach,
        sides: &BTreeSet<Side>,
        random: &mut Rng,
    ) -> Option<Spot> {
        let chapter = self.chapters.get(&context)?;
        let unseen = reach.0.keys().filter(|spot| !chapter.visits.contains_key(spot)).count();
        // The more of the map this context has yet to see, the more often it goes there rather than to the edge.
        let tours = random.f64() < 0.1 + 0.6 * unseen as f64 / reach.0.len() as f64;
        let promise = |(spot, (cost, _)): (&Spot, &(u64, Spot))| {
            let distance = *cost as f64 + 60.0;
            if !tours {
                return (self.openness(*spot, sides).powi(2) / distance.powf(0.8), *spot);
            }
            let ever = self.spots.get(spot).copied().unwrap_or_default();
            let here = chapter.visits.get(spot).map_or_else(Wear::default, |visit| visit.wear);
            let here = Wear { aims: chapter.aims.get(spot).copied().unwrap_or(0), ..here };
            (here.freshness().powi(2) * ever.freshness() / distance.powf(0.3), *spot)
        };
        let spot =
            weighted(random, reach.0.iter().filter(|(_, (cost, _))| *cost > 0).map(promise).collect())?;
        *self.chapters.get_mut(&context)?.aims.entry(spot).or_default() += 1;
        self.spots.entry(spot).or_default().aims += u32::from(!tours);
        Some(spot)
    }
}
