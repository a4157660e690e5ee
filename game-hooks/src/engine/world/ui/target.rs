//! An entity as something to point at.

use std::cell::OnceCell;

use bevy::picking::hover::HoverMap;
use bevy::picking::pointer::PointerId;
use bevy::prelude::*;
use retake_protocol::Problem;

use super::hits::{Miss, Pile};
use super::listeners::Hearing;
use super::route::Route;
use super::views::{Surface, View};
use super::{boxed, clips};
use crate::engine::compat::version;
use crate::engine::world::stage::{WorldStage, object};
use crate::find;
use crate::stage::{Scrolling, Spot, Target, unreachable};

pub(in crate::engine::world) struct EntityTarget<'w> {
    stage: &'w WorldStage<'w>,
    entity: Entity,
    views: Vec<View<'w>>,
    /// Each with a pile for each of its hops, which a mere move does not need.
    routes: Vec<(Route<'w>, OnceCell<Vec<Pile<'w>>>)>,
}

impl<'w> EntityTarget<'w> {
    pub(in crate::engine::world) fn new(stage: &'w WorldStage<'w>, entity: Entity) -> Result<Self, Problem> {
        let (entity, views) = (boxed(stage.world, entity), View::all(stage.world));
        let routes = Route::all(stage, &views, entity).map_err(unreachable)?;
        Ok(Self {
            stage,
            entity,
            views,
            routes: routes.into_iter().map(|route| (route, OnceCell::new())).collect(),
        })
    }

    /// The first route on which the place shows.
    fn route(&self, at: Vec2) -> Result<(usize, Spot), Problem> {
        let spots = self.routes.iter().enumerate().map(|(index, (route, _))| Ok((index, route.spot(at)?)));
        let first =
            spots.reduce(|first: Result<_, String>, other| first.or_else(|reason| other.map_err(|_| reason)));
        first.unwrap_or_else(|| Err(String::new())).map_err(unreachable)
    }

    fn piles(&self, route: usize) -> &[Pile<'w>] {
        let ((route, piles), world) = (&self.routes[route], &*self.stage.world);
        piles.get_or_init(|| {
            let hearing = |entity: Entity| match entity == self.entity {
                true => Hearing::of(world, entity),
                false => Hearing::of_canvas(world, entity),
            };
            route
                .hops
                .iter()
                .map(|hop| Pile::new(self.stage, &self.views, hop.view, hearing(hop.entity)))
                .collect()
        })
    }

    /// Why Bevy's UI and picking keep a click at this place from it. `None` if the place does not show.
    pub(super) fn miss(&self, at: [f32; 2]) -> Option<Result<(), Miss>> {
        let (route, _) = self.route(at.into()).ok()?;
        let mut hops = self.piles(route).iter().zip(self.routes[route].0.points(at.into()));
        Some(hops.try_for_each(|(pile, (_, point))| pile.click(point)))
    }

    fn covered(&self, by: Entity) -> Problem {
        Problem::Covered { by: find::path(self.stage, object(by)) }
    }
}

impl Target for EntityTarget<'_> {
    fn spot(&self, at: [f32; 2]) -> Result<Spot, Problem> {
        self.route(at.into()).map(|(_, spot)| spot)
    }

    fn reach(&self, at: [f32; 2]) -> Result<(), Problem> {
        let (route, spot) = self.route(at.into())?;
        match self.miss(at) {
            Some(Err(Miss::Covered(by))) => return Err(self.covered(by)),
            Some(Err(Miss::Ignored)) => {
                return Err(unreachable(
                    "Bevy lets a click through it: there it is transparent or reaches beyond its button, \
                     or its `Pickable` is missing or not hoverable",
                ));
            }
            Some(Ok(())) | None => {}
        }
        let is_picked = self.piles(route)[0].hearing.by_picking;
        is_picked.then(|| self.stage.immediate().cover(spot)).flatten().map_or(Ok(()), Err)
    }

    fn partly_reach(&self, at: [f32; 2]) -> bool {
        let Ok((route, _)) = self.route(at.into()) else { return false };
        let mut hops = self.piles(route).iter().zip(self.routes[route].0.points(at.into()));
        hops.all(|(pile, (_, point))| pile.hearing.button.is_some() && pile.focus(point).is_ok())
    }

    fn shown(&self) -> Option<[[f32; 2]; 2]> {
        let area = self.routes.iter().find_map(|(route, _)| route.shown())?;
        Some([area.min.into(), area.max.into()])
    }

    fn scrolling(&self, at: [f32; 2]) -> Option<Scrolling> {
        let (route, _) = self.routes.iter().find(|(route, _)| route.hops.len() == 1)?;
        let (hop, point) = route.points(at.into()).next()?;
        let window = if let Surface::Window(window) = hop.view.surface { Some(object(window)) } else { None };
        clips::scrolling(hop.view, self.entity, hop.view.in_ui(point), |point| Spot {
            window,
            point: point.into(),
        })
    }

    /// This tells of what is not worked out here: meshes, other plugins' backends, and images that the game
    /// passes no pointer through.
    fn confirm_hover(&self) -> Result<(), Problem> {
        let (world, hearing) = (&*self.stage.world, &self.piles(0)[0].hearing);
        let is_direct = self.routes[0].0.hops.len() == 1;
        if !is_direct
            && !hearing.needs_hit
            && hearing.button.is_some_and(|button| !version::is_interacted_with(world, button))
        {
            return Err(unreachable(
                "Bevy sets no `Interaction` through an image, and the game has not either",
            ));
        }
        let Some(hovered) = world.get_resource::<HoverMap>().filter(|_| hearing.by_picking) else {
            return Ok(());
        };
        if hovered.values().flat_map(|hits| hits.keys()).any(|&hit| hearing.accepts(hit)) {
            return Ok(());
        }
        let is_foreign = |hit: &Entity| {
            world.get_entity(*hit).is_ok_and(|found| {
                !(found.contains::<Window>() || found.contains::<Node>() || found.contains::<Sprite>())
            })
        };
        let under_mouse = hovered.get(&PointerId::Mouse).into_iter().flat_map(|hits| hits.keys().copied());
        match under_mouse
            .filter(|hit| is_direct && is_foreign(hit))
            .map(|hit| find::path(self.stage, object(hit)))
            .min()
        {
            Some(by) => Err(Problem::Covered { by }),
            None if hearing.needs_hit => {
                Err(unreachable("it listens by picking, which does not find the pointer over it"))
            }
            None => Ok(()),
        }
    }

    fn settles(&self) -> bool {
        self.stage.world.get::<Node>(self.entity).is_some()
    }
}
