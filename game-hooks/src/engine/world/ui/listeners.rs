//! Which entity takes a click that is aimed at another, and by which of Bevy's two ways.

use bevy::a11y::AccessibilityNode;
use bevy::ecs::archetype::Archetype;
use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use bevy::ui::InteractionDisabled;

use super::{is_control, is_within, lineage, role};
use crate::engine::compat::{names, version};
use crate::engine::world::stage::{WorldStage, entity};

/// Who in the game listens for clicks.
pub(in crate::engine::world) struct Listeners<'w> {
    world: &'w World,
    /// Those with an observer of presses, releases or clicks.
    observed: EntityHashSet,
    /// Whether the game observes those of all entities.
    has_global_observer: bool,
}

impl<'w> Listeners<'w> {
    pub(in crate::engine::world) fn of(world: &'w World) -> Self {
        let (mut listeners, keys) =
            (Self { world, observed: default(), has_global_observer: false }, version::click_events(world));
        let Some(mut observers) = world.try_query::<&Observer>() else { return listeners };
        for observer in observers.iter(world) {
            let about = observer.descriptor();
            if about.event_keys().iter().any(|key| keys.contains(key)) {
                listeners.observed.extend(about.entities().iter().copied());
                listeners.has_global_observer |=
                    about.entities().is_empty() && !names::is_engine(&observer.system_name());
            }
        }
        listeners
    }

    /// Whether a click on it is likely to mean something to the game.
    pub(in crate::engine::world) fn takes_clicks(&self, entity: Entity) -> bool {
        let is_pickable = || self.world.get::<Pickable>(entity).is_some_and(|pickable| pickable.is_hoverable);
        self.observed.contains(&entity)
            || self.world.get::<Node>(entity).is_some()
                && role(self.world, entity).is_some_and(|role| is_control(&role))
            || self.has_global_observer && is_pickable()
    }

    /// An observer of all clicks tells its nodes apart by components of the game's own. These are the innermost nodes
    /// that have one, apart from those in or around what [takes clicks](Self::takes_clicks) anyway.
    pub(in crate::engine::world) fn possible_targets(&self, stage: &WorldStage<'_>) -> Vec<Entity> {
        let world = self.world;
        let Some(node) = world.component_id::<Node>().filter(|_| self.has_global_observer) else {
            return Vec::new();
        };
        let has_own_component = |archetype: &Archetype| {
            let mut infos = archetype.iter_components().filter_map(|id| world.components().get_info(id));
            archetype.contains(node) && infos.any(|info| !names::is_engine(&info.name()))
        };
        let mut marked = Vec::from_iter(stage.objects_with(has_own_component).into_iter().map(entity));
        marked.retain(|&one| world.get::<Pickable>(one).is_none_or(|pickable| pickable.is_hoverable));
        let known = stage.objects_with(|archetype| archetype.contains(node)).into_iter().map(entity);
        let known = EntityHashSet::from_iter(known.filter(|&one| self.takes_clicks(one)));
        let panels = marked.iter().chain(&known).flat_map(|&inner| lineage(world, inner).skip(1));
        let panels = EntityHashSet::from_iter(panels);
        marked
            .retain(|&one| !panels.contains(&one) && !lineage(world, one).any(|link| known.contains(&link)));
        marked
    }

    pub(super) fn is_observed(&self, entity: Entity) -> bool {
        self.observed.contains(&entity)
    }

    /// Whether it is known to take its clicks from picking.
    fn is_picked(&self, entity: Entity) -> bool {
        let is_widget = |info: &bevy::ecs::component::ComponentInfo| {
            names::crate_of(&info.name()) == names::WIDGETS_CRATE
        };
        let infos = || version::components_of(self.world, entity);
        self.observed.contains(&entity) || infos().any(is_widget)
    }

    /// The entity or its nearest ancestor that listens.
    fn nearest(&self, entity: Entity) -> Option<Entity> {
        lineage(self.world, entity)
            .find(|&link| version::has_interaction(self.world, link) || self.is_picked(link))
    }
}

/// The entity or the ancestor that keeps it from taking input. A button is not disabled by the panel around it.
pub(in crate::engine::world) fn disabled_by(world: &World, entity: Entity) -> Option<Entity> {
    let is_disabled = |link: Entity| {
        world.get::<InteractionDisabled>(link).is_some()
            || world.get::<AccessibilityNode>(link).is_some_and(|node| node.is_disabled())
    };
    let disabled = lineage(world, entity).find(|&link| is_disabled(link))?;
    Listeners::of(world)
        .nearest(entity)
        .is_none_or(|listener| is_within(world, disabled, listener))
        .then_some(disabled)
}

/// How the game learns of a click on one target.
pub(super) struct Hearing<'w> {
    listeners: Listeners<'w>,
    pub(super) target: Entity,
    /// The target, or the ancestor that listens for it.
    receiver: Entity,
    /// The one whose `Interaction` the click must set.
    pub(super) button: Option<Entity>,
    /// Whether picking must hit it. With neither this nor a button, the game does its own sums.
    pub(super) by_picking: bool,
    /// Whether that is certain, since it has an observer of its own or is a widget.
    pub(super) needs_hit: bool,
}

impl<'w> Hearing<'w> {
    pub(super) fn of(world: &'w World, target: Entity) -> Self {
        let listeners = Listeners::of(world);
        let listener = listeners.nearest(target);
        let button = listener.filter(|&link| version::has_interaction(world, link));
        let needs_hit = listener.is_some_and(|listener| listeners.is_picked(listener));
        let by_picking = needs_hit
            || match button {
                // Nothing tells which of the two such a game goes by, so the click must do for both.
                Some(_) => {
                    listeners.has_global_observer
                        || lineage(world, target).any(|ancestor| listeners.observed.contains(&ancestor))
                }
                None => world.get::<Node>(target).is_some() || world.get::<Pickable>(target).is_some(),
            };
        Self { listeners, target, receiver: listener.unwrap_or(target), button, by_picking, needs_hit }
    }

    /// That of something that shows a camera's image. Only a viewport passes picking on.
    pub(super) fn of_canvas(world: &'w World, canvas: Entity) -> Self {
        let by_picking = world.get::<bevy::ui::widget::ViewportNode>(canvas).is_some();
        Self { receiver: canvas, button: None, by_picking, needs_hit: false, ..Self::of(world, canvas) }
    }

    /// Whether a place at which picking lets a click through is of no use.
    pub(super) fn must_be_hit(&self) -> bool {
        let world = self.listeners.world;
        let is_hoverable_sprite = world.get::<Sprite>(self.target).is_some()
            && world.get::<Pickable>(self.target).is_some_and(|pickable| pickable.is_hoverable);
        self.needs_hit || is_hoverable_sprite && self.listeners.has_global_observer
    }

    /// Whether it is another button, which a click presses even if it goes on through.
    pub(super) fn is_rival(&self, hit: Entity) -> bool {
        let world = self.listeners.world;
        is_button(world, hit) && !self.accepts(hit) && !is_within(world, self.target, hit)
    }

    /// Whether a click that hits this entity is one on the target, and on no other button.
    pub(super) fn accepts(&self, hit: Entity) -> bool {
        let world = self.listeners.world;
        if !is_within(world, hit, self.receiver) {
            return false;
        }
        match self.listeners.nearest(hit).filter(|&other| other != self.receiver) {
            Some(other) if is_within(world, other, self.receiver) => {
                is_within(world, other, self.target)
                    && !(is_button(world, other) && is_button(world, self.target))
            }
            _ => true,
        }
    }
}

fn is_button(world: &World, entity: Entity) -> bool {
    role(world, entity).as_deref() == Some("Button")
}
