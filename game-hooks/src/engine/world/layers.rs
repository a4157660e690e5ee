//! What each camera draws, back to front, as text. Users store it, so no version of its form may change.

mod line;
mod look;
mod nodes;
mod unlisted;
mod world;

use std::fmt::Write;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use retake_format::model::StateSelection;
use retake_protocol::{Paint, Problem, TypeRole};

use self::line::{Line, Placement};
use super::stage::{WorldStage, object};
use crate::catalog::TypeKey;
use crate::find;
use crate::stage::{Layout, ObjectId, Stage, Values};
use crate::state::snapshot::{self, DEFAULT_DECIMALS};

pub(super) fn text(
    stage: &WorldStage<'_>,
    roots: Option<&[ObjectId]>,
    selection: &StateSelection,
) -> Result<String, Problem> {
    let scene = Scene {
        stage,
        world: stage.world,
        roots,
        only: (!selection.components.is_empty())
            .then(|| resolve(stage, &selection.components))
            .transpose()?,
        excluded: resolve(stage, &selection.exclude)?,
        decimals: selection.precision.unwrap_or(DEFAULT_DECIMALS),
    };
    let mut sections = Vec::new();
    for (entity, camera) in scene.cameras() {
        let mut section = format!("{}\n", scene.heading(entity, camera));
        let unlisted = unlisted::lines(&scene, entity);
        for line in scene.drawn_by(entity, camera).map(|line| line.to_string()).chain(unlisted) {
            let _ = writeln!(section, "  {line}");
        }
        sections.push((camera.order, section));
    }
    sections.sort();
    Ok(sections.into_iter().map(|(_, section)| section).collect())
}

/// The window's clear colour, and the gist of what all cameras draw, back to front.
pub(super) fn paints(stage: &WorldStage<'_>) -> (Option<[u8; 4]>, Vec<(ObjectId, Paint)>) {
    let scene = Scene::whole(stage);
    let mut cameras = scene.cameras();
    cameras.sort_by_key(|(_, camera)| camera.order);
    let backdrop = match cameras.first().map(|(_, camera)| camera.clear_color) {
        Some(ClearColorConfig::Custom(colour)) => Some(colour),
        _ => scene.world.get_resource::<ClearColor>().map(|clear| clear.0),
    };
    let lines = cameras.into_iter().flat_map(|(entity, camera)| scene.drawn_by(entity, camera));
    let paints = lines.map(|line| (object(line.entity), line.look.paint(scene.world))).collect();
    (backdrop.map(look::bytes), paints)
}

/// Whether the entity itself draws something that is not transparent, wherever it is. `None` for a kind of thing
/// that a snapshot cannot list.
pub(super) fn draws(stage: &WorldStage<'_>, entity: Entity) -> Option<bool> {
    let scene = Scene::whole(stage);
    nodes::draws(&scene, entity).or_else(|| world::draws(&scene, entity))
}

/// A type that is not known yet is on no object. The player reports one that never becomes known.
fn resolve(stage: &dyn Stage, names: &[String]) -> Result<Vec<TypeKey>, Problem> {
    let refuse = |name: &str, what: &str| Problem::Unplayable {
        reason: format!("a layers snapshot chooses objects by their components, and {name} is {what}"),
        remedy: Some("name a component, or take a snapshot with kind=\"state\"".to_owned()),
    };
    let mut keys = Vec::new();
    for name in names {
        match snapshot::resolve(stage.catalog(), name) {
            _ if name.contains('.') => return Err(refuse(name, "a field")),
            Ok(found) if stage.catalog()[found[0]].role == TypeRole::Component => keys.extend(found),
            Ok(_) => return Err(refuse(name, "a resource or a state")),
            Err(Problem::UnknownType { .. }) => {}
            Err(problem) => return Err(problem),
        }
    }
    Ok(keys)
}

/// The world, and the part of it that a snapshot asks for.
struct Scene<'s> {
    stage: &'s WorldStage<'s>,
    world: &'s World,
    roots: Option<&'s [ObjectId]>,
    only: Option<Vec<TypeKey>>,
    excluded: Vec<TypeKey>,
    decimals: u8,
}

impl<'s> Scene<'s> {
    fn whole(stage: &'s WorldStage<'s>) -> Self {
        Self { stage, world: stage.world, roots: None, only: None, excluded: Vec::new(), decimals: 0 }
    }

    /// The active ones.
    fn cameras(&self) -> Vec<(Entity, &'s Camera)> {
        let active = |entity: Entity| {
            Some((entity, self.world.get::<Camera>(entity).filter(|camera| camera.is_active)?))
        };
        self.entities_with::<Camera>().into_iter().filter_map(active).collect()
    }

    /// Back to front.
    fn drawn_by(&self, viewer: Entity, camera: &Camera) -> impl Iterator<Item = Line> + use<> {
        world::lines(self, viewer, camera).into_iter().chain(nodes::lines(self, viewer, camera))
    }

    fn entities_with<C: Component>(&self) -> Vec<Entity> {
        let component = self.world.component_id::<C>();
        let objects = self.stage.objects_with(|archetype| component.is_some_and(|id| archetype.contains(id)));
        objects.into_iter().map(super::stage::entity).collect()
    }

    /// Whether the entity is visible and chosen. A choice of an object goes for its descendants too.
    fn lists(&self, entity: Entity) -> bool {
        let id = object(entity);
        let lineage = || std::iter::once(id).chain(find::ancestors(self.stage, id));
        let has_any =
            |keys: &[TypeKey]| lineage().any(|link| keys.iter().any(|&key| self.stage.has(Some(link), key)));
        self.stage.hidden_by(id).is_none()
            && self.roots.is_none_or(|roots| lineage().any(|link| roots.contains(&link)))
            && self.only.as_deref().is_none_or(has_any)
            && !has_any(&self.excluded)
    }

    fn line(&self, entity: Entity) -> Line {
        Line::new(entity, &find::path(self.stage, object(entity)), self.decimals)
    }

    fn heading(&self, entity: Entity, camera: &Camera) -> Line {
        let mut line = self.line(entity);
        line.add(format!("camera {}", camera.order));
        match self.world.get::<RenderTarget>(entity) {
            Some(RenderTarget::Window(_)) | None => {}
            Some(_) => line.add("off screen"),
        }
        if let Some(area) = camera.logical_viewport_rect().filter(|_| camera.viewport.is_some()) {
            line.add(format!("viewport {} {}", line.point(area.min), line.extent(area.size())));
        }
        // A flat camera's line is the box of the world that it sees.
        if let Some(Projection::Orthographic(projection)) = self.world.get::<Projection>(entity)
            && let Some(transform) = self.world.get::<GlobalTransform>(entity)
            && self.world.get::<Camera2d>(entity).is_some()
        {
            line.place(&Placement::in_world(transform, projection.area));
        }
        line
    }
}
