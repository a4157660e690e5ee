//! Bevy's components, resources and states, as the player's catalogue.

use std::any::TypeId;

use bevy::ecs::component::{ComponentId, ComponentInfo};
use bevy::ecs::reflect::{ReflectComponent, ReflectResource};
use bevy::ecs::resource::IS_RESOURCE;
use bevy::prelude::*;
use bevy::reflect::{ReflectFromPtr, TypeRegistration, TypeRegistry};
use bevy::state as bevy_state;
use bevy::state::reflect::ReflectState;
use retake_protocol::TypeRole;

use crate::catalog::{Catalog, TypeEntry, TypeKey, short_name};
use crate::engine::compat::names::{self, GAMEPLAY, LOOKS, is_engine};
use crate::engine::compat::plugins::{self, KnownPlugin};
use crate::engine::compat::version;
use crate::engine::integration;
use crate::maps::HashMap;

/// A replay has no use for these, and one with the short name of a game's type would make that ambiguous.
fn is_retakes_own(info: &ComponentInfo) -> bool {
    names::crate_of(&info.name()) == "retake_hooks"
        && info.type_id() != Some(TypeId::of::<crate::ReplayContext>())
}

// Bevy's `State<S>` holds nothing but its `S`, so a pointer to the one is a pointer to the other.
const _: () = {
    #[derive(States, Clone, Debug, PartialEq, Eq, Hash)]
    struct Sample([u8; 3]);
    assert!(size_of::<State<Sample>>() == size_of::<Sample>());
};

/// As `bevy_egui::EguiWidget`.
pub(super) fn widget_type(crate_name: &str) -> String {
    let mut path = format!("{crate_name}::");
    for mut word in crate_name.trim_start_matches("bevy_").split('_').map(str::chars) {
        path.extend(word.next().into_iter().flat_map(char::to_uppercase).chain(word));
    }
    path + "Widget"
}

/// A type that the game keeps out of its state, with its path. One that is not reflected is known only by that.
pub(crate) type LeftOut = (TypeId, &'static str);

/// How to reach the values of one catalogue entry.
#[derive(Default)]
pub(super) struct Binding {
    pub(super) type_id: Option<TypeId>,
    /// `None` until the game first uses the type.
    pub(super) component: Option<ComponentId>,
    pub(super) from_pointer: Option<ReflectFromPtr>,
    pub(super) state: Option<ReflectState>,
}

#[derive(Default)]
pub(super) struct Types {
    pub(super) catalog: Catalog,
    bindings: Vec<Binding>,
    /// By the index of the component's id.
    by_component: Vec<Option<TypeKey>>,
    /// Types that are registered for reflection, and not used yet.
    declared: HashMap<TypeId, TypeKey>,
    components_known: usize,
    left_out: Vec<LeftOut>,
    /// For each crate with an integration, the component of its widgets.
    pub(super) widgets: Vec<(&'static str, TypeKey)>,
    /// Those of which the game uses a type.
    pub(super) plugins: Vec<&'static KnownPlugin>,
}

impl Types {
    pub(super) fn new(left_out: Vec<LeftOut>) -> Self {
        let mut types = Self { left_out, ..Self::default() };
        for name in integration::all().iter().map(|integration| integration.crate_name()) {
            let entry = TypeEntry::own(TypeRole::Component, &widget_type(name), true);
            types.bindings.push(Binding::default());
            types
                .widgets
                .push((name, types.catalog.add(TypeEntry { gameplay: false, is_in_use: false, ..entry })));
        }
        types
    }

    pub(super) fn binding(&self, key: TypeKey) -> &Binding {
        &self.bindings[key.0]
    }

    pub(super) fn key(&self, component: ComponentId) -> Option<TypeKey> {
        *self.by_component.get(component.index())?
    }

    /// Learns the types that the game has begun to use.
    pub(super) fn refresh(&mut self, world: &World) {
        let count = world.components().num_registered();
        let was_known = std::mem::replace(&mut self.components_known, count);
        if was_known == count {
            return;
        }
        let shared = world.get_resource::<AppTypeRegistry>().cloned().unwrap_or_default();
        let registry = shared.read();
        if was_known == 0 {
            self.declare(&registry);
        }
        for (id, info) in version::components(world).filter(|(_, info)| info.is_send_and_sync()) {
            if self.key(id).is_none() && !is_retakes_own(info) {
                let key = self.bind(id, info, &registry);
                let index = id.index();
                self.by_component.resize(self.by_component.len().max(index + 1), None);
                self.by_component[index] = Some(key);
            }
        }
    }

    fn declare(&mut self, registry: &TypeRegistry) {
        for (registration, _) in registry.iter_with_data::<ReflectComponent>() {
            let role = if registration.contains::<ReflectResource>() {
                TypeRole::Resource
            } else {
                TypeRole::Component
            };
            let key = self.add(role, registration.type_info().type_path(), Some(registration));
            self.catalog[key].is_in_use = false;
            self.declared.insert(registration.type_id(), key);
        }
    }

    fn bind(&mut self, component: ComponentId, info: &ComponentInfo, registry: &TypeRegistry) -> TypeKey {
        let name = info.name().to_string();
        let is_resource = info.required_components().iter_ids().any(|required| required == IS_RESOURCE);
        let role = if is_resource { TypeRole::Resource } else { TypeRole::Component };
        let key = info.type_id().and_then(|id| self.declared.remove(&id)).unwrap_or_else(|| {
            let registration = info.type_id().and_then(|id| registry.get(id));
            self.add(role, registration.map_or(&name, |known| known.type_info().type_path()), registration)
        });
        self.catalog[key].role = role;
        self.note_use(key, component, info);
        if let Some(path) = names::STATE.inside(&name) {
            let state = self.add_state(path, registry);
            self.note_use(state, component, info);
        }
        key
    }

    fn note_use(&mut self, key: TypeKey, component: ComponentId, info: &ComponentInfo) {
        self.bindings[key.0].component = Some(component);
        self.catalog[key].is_in_use = true;
        self.catalog[key].has_data = info.layout().size() > 0;
        let is_new = |plugin: &&KnownPlugin| self.plugins.iter().all(|known| known.name != plugin.name);
        self.plugins.extend(plugins::owner_of(&self.catalog[key].path).filter(is_new));
    }

    fn add_state(&mut self, path: &str, registry: &TypeRegistry) -> TypeKey {
        let exact = registry.get_with_type_path(path);
        let as_state = exact
            .or_else(|| registry.get_with_short_type_path(&short_name(path)))
            .filter(|known| known.contains::<ReflectState>());
        // A state that only derives `Reflect` is read in place, which needs the registration of that very type.
        let is_alone = || registry.iter().filter(|known| known.type_info().type_path() == path).count() == 1;
        let key = self.add(TypeRole::State, path, as_state.or(exact.filter(|_| is_alone())));
        self.bindings[key.0].state = as_state.and_then(|known| known.data::<ReflectState>().cloned());
        if as_state.is_none() {
            // Goldens of version 1 were made without it.
            (self.catalog[key].gameplay, self.catalog[key].notable) = (false, false);
        }
        key
    }

    fn add(&mut self, role: TypeRole, path: &str, registration: Option<&TypeRegistration>) -> TypeKey {
        let from_pointer = registration.and_then(|known| known.data::<ReflectFromPtr>().cloned());
        let type_id = registration.map(TypeRegistration::type_id);
        let mut entry = TypeEntry::own(role, path, from_pointer.is_some());
        if is_engine(path) {
            entry.own = false;
            entry.gameplay = GAMEPLAY.contains(&entry.short.as_str());
            entry.notable = entry.gameplay || LOOKS.contains(&entry.short.as_str());
            entry.essential = entry.gameplay;
            let is_listed =
                |list: &[&'static str]| list.iter().any(|name| names::Pattern(name).matches(&entry.short));
            entry.noticed =
                names::NOTICED.iter().find(|(_, list)| is_listed(list)).map(|(noticed, _)| *noticed);
            (entry.alias, entry.shares_name) = (names::alias(path), names::BUTTONS.contains(&path));
        } else if let Some(is_gameplay) = integration::of_crate(names::crate_of(path))
            .and_then(|integration| integration.is_gameplay(&entry.short))
        {
            entry.essential = is_gameplay;
        } else if let Some(essential) = plugins::is_essential(path, &entry.short) {
            (entry.of_known_plugin, entry.essential) = (true, essential);
        }
        // Physics plugins time their steps by the wall clock, and keep that in reflected resources.
        let is_timing = role == TypeRole::Resource && entry.short.ends_with("Diagnostics");
        let is_left_out = self.left_out.iter().any(|(id, name)| Some(*id) == type_id || *name == path);
        entry.is_named_as_timing = is_timing && entry.essential && !is_left_out;
        if is_timing || is_left_out {
            (entry.gameplay, entry.notable, entry.essential, entry.noticed) = (false, false, false, None);
        }
        self.bindings.push(Binding { type_id, from_pointer, ..Binding::default() });
        self.catalog.add(entry)
    }
}
