//! What is to be added to a game's source, and what is given up when the compiler refuses it.

use std::collections::{BTreeMap, BTreeSet};

use super::source::{Source, Type};
use crate::project::Diagnostic;

/// The traits that make a type a part of the game's state, each with the words that it needs in `#[reflect(…)]`.
const ROLES: [(&str, &[&str]); 9] = [
    ("Component", &["Component"]),
    ("Resource", &["Resource"]),
    ("States", &["State", "FreelyMutableState"]),
    ("SubStates", &["State", "FreelyMutableState"]),
    ("ComputedStates", &["State"]),
    ("Message", &["Message"]),
    ("Event", &["Event"]),
    ("EntityEvent", &[]),
    // A material.
    ("AsBindGroup", &[]),
];

/// A part of the change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Site {
    Field(usize, usize),
    /// A type's `#[reflect(…)]`.
    Roles(usize),
    Type(usize),
    Call(usize),
    Instance(usize),
}

pub(super) struct Addition {
    /// Whether the type lacks the derive itself.
    pub(super) derives: bool,
    pub(super) roles: Vec<&'static str>,
    /// Whether reflection can make a value of it, which takes a default for each field that it ignores.
    pub(super) is_buildable: bool,
    pub(super) ignored: BTreeSet<usize>,
}

/// By the indexes of a [`Source`].
#[derive(Default)]
pub(super) struct Plan {
    pub(super) types: BTreeMap<usize, Addition>,
    /// The call that is to follow each.
    pub(super) calls: BTreeMap<usize, String>,
    pub(super) instances: BTreeSet<usize>,
    /// The names that each module lacks.
    pub(super) imports: BTreeMap<usize, BTreeSet<String>>,
    /// Each with the reason.
    left_alone: Vec<(String, String)>,
}

/// What a change comes to.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Summary {
    /// How many get `Reflect`.
    pub(crate) types: usize,
    /// Each field that reflection will ignore, with its type.
    pub(crate) ignored: Vec<(String, String)>,
    /// Each with the reason.
    pub(crate) left_alone: Vec<(String, String)>,
}

impl Source {
    fn has(&self, found: &Type, trait_name: &str) -> bool {
        found.derives.iter().any(|(name, _)| name == trait_name)
            || self.impls.contains(&(found.name.clone(), trait_name.to_owned()))
    }

    /// The types that a name may mean in a module. A type too many only gets a derive that it does not need.
    fn meant_by(&self, name: &str, module: usize) -> Vec<usize> {
        let all = Vec::from_iter((0..self.types.len()).filter(|&at| self.types[at].name == name));
        all.iter().find(|&&at| self.types[at].module == module).map_or(all.clone(), |&near| vec![near])
    }

    fn any_has(&self, name: &str, module: usize, traits: &[&str]) -> bool {
        self.meant_by(name, module)
            .iter()
            .any(|&at| traits.iter().any(|name| self.has(&self.types[at], name)))
    }
}

impl Plan {
    pub(super) fn of(source: &Source) -> Self {
        let mut plan = Self::default();
        let has_role = |name: &str, module: usize| source.any_has(name, module, &ROLES.map(|(role, _)| role));
        let registered = BTreeSet::from_iter(
            source
                .calls
                .iter()
                .filter(|call| call.method.starts_with("register_"))
                .map(|call| call.type_text.as_str()),
        );
        for (at, call) in source.calls.iter().enumerate() {
            let (name, text) = (&call.holds[0], &call.type_text);
            let (method, argument) = match call.method.as_str() {
                "add_message" if source.any_has(name, call.module, &["Message"]) => {
                    ("register_type", format!("Messages<{text}>"))
                }
                "add_plugins" | "init_asset" if source.any_has(name, call.module, &["AsBindGroup"]) => {
                    ("register_asset_reflect", text.clone())
                }
                _ => continue,
            };
            plan.calls.extend(
                (!registered.contains(argument.as_str())).then(|| (at, format!(".{method}::<{argument}>()"))),
            );
        }
        let in_reflected =
            source.types.iter().filter(|found| source.has(found, "Reflect")).flat_map(|found| &found.fields);
        let mut spelt =
            BTreeSet::from_iter(in_reflected.map(|field| field.type_text.as_str()).chain(registered));
        for (at, instance) in source.instances.iter().enumerate() {
            let is_generic = source
                .meant_by(&instance.holds[0], instance.module)
                .iter()
                .any(|&at| source.types[at].is_generic);
            if is_generic && has_role(&instance.holds[0], instance.module) && spelt.insert(&instance.text) {
                plan.instances.insert(at);
            }
        }

        let roots = source
            .types
            .iter()
            .filter(|found| has_role(&found.name, found.module))
            .map(|found| (&found.name, found.module));
        let arguments = plan.instances.iter().flat_map(|&at| {
            source.instances[at].holds.iter().map(move |name| (name, source.instances[at].module))
        });
        let (mut pending, mut seen) = (Vec::from_iter(roots.chain(arguments)), BTreeSet::new());
        let mut met = BTreeSet::new();
        while let Some((name, module)) = pending.pop() {
            if !seen.insert((name, module)) {
                continue;
            }
            let aliased =
                source.aliases.iter().filter(|(alias, _)| alias == name).flat_map(|(_, names)| names);
            pending.extend(aliased.map(|name| (name, module)));
            for at in source.meant_by(name, module) {
                let found = &source.types[at];
                met.insert(at);
                let held = found
                    .fields
                    .iter()
                    .filter(|_| !source.has(found, "Reflect"))
                    .flat_map(|field| &field.holds);
                pending.extend(held.map(|name| (name, found.module)));
            }
        }
        for at in met {
            plan.add_type(source, at);
        }
        plan
    }

    fn add_type(&mut self, source: &Source, at: usize) {
        let found = &source.types[at];
        if found.is_reflected_at_times {
            return self
                .left_alone
                .push((found.name.clone(), "a `cfg_attr` decides whether it has `Reflect`".to_owned()));
        }
        let roles = ROLES.iter().filter(|(role, _)| source.has(found, role)).flat_map(|(_, words)| *words);
        let mut roles =
            Vec::from_iter(roles.copied().filter(|word| found.reflects.iter().all(|known| known != word)));
        roles.dedup();
        let derives = !source.has(found, "Reflect");
        if derives || !roles.is_empty() && found.derives.iter().any(|(name, _)| name == "Reflect") {
            self.types.insert(at, Addition { derives, roles, is_buildable: true, ignored: BTreeSet::new() });
        }
    }

    /// Code that the build leaves out cannot be tried, and so stays as it is.
    pub(super) fn keep_only_compiled(&mut self, source: &Source, compiled: &[Site]) {
        for at in Vec::from_iter(self.types.keys().copied()) {
            if source.types[at].is_gated && !compiled.contains(&Site::Type(at)) {
                self.give_up(source, at, "a `cfg` leaves it out of this build");
            }
        }
    }

    fn give_up(&mut self, source: &Source, at: usize, reason: &str) {
        let name = &source.types[at].name;
        if self.types.remove(&at).is_some_and(|addition| addition.derives) {
            self.left_alone.push((name.clone(), reason.to_owned()));
            self.calls.retain(|&call, _| source.calls[call].holds[0] != *name);
            self.instances.retain(|&instance| source.instances[instance].holds[0] != *name);
        }
    }

    /// Takes a step back at each site that the compiler has refused. Says whether there was one to take.
    pub(super) fn retreat(&mut self, source: &Source, refusals: &[(Option<Site>, &Diagnostic)]) -> bool {
        let mut sites = BTreeMap::<Site, &Diagnostic>::new();
        let mut has_moved = false;
        for &(site, said) in refusals {
            // An error elsewhere, such as a clash with an `impl`, names the type.
            let is_named = |at: &usize| {
                said.message
                    .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                    .any(|word| word == source.types[*at].name)
            };
            let Some(site) = site.or_else(|| self.types.keys().copied().find(is_named).map(Site::Type))
            else {
                continue;
            };
            let missing = said.message.split('`').nth(1).filter(|name| {
                said.message.starts_with("cannot find")
                    && (name.starts_with("Reflect") || *name == "Messages")
            });
            has_moved |= missing.is_some_and(|name| {
                self.imports.entry(module_of(source, site)).or_default().insert(name.to_owned())
            });
            sites.entry(site).or_insert(said);
        }
        // Each of these errors may follow from one of the kind before it.
        let is_in_type = |site: &Site| matches!(site, Site::Field(..) | Site::Roles(_) | Site::Type(_));
        if has_moved || self.retreat_in_types(source, &sites) {
            return true;
        }
        for (site, said) in sites.iter().filter(|(site, _)| !is_in_type(site)) {
            let name = match *site {
                Site::Call(at) if self.calls.remove(&at).is_some() => &source.calls[at].type_text,
                Site::Instance(at) if self.instances.remove(&at) => &source.instances[at].text,
                _ => continue,
            };
            self.left_alone.push((name.clone(), format!("it cannot be registered: {}", said.message)));
            has_moved = true;
        }
        has_moved
    }

    fn retreat_in_types(&mut self, source: &Source, sites: &BTreeMap<Site, &Diagnostic>) -> bool {
        let unbuildable = Vec::from_iter(
            self.types
                .iter()
                .filter(|(_, addition)| !addition.is_buildable)
                .map(|(&at, _)| &source.types[at].name),
        );
        let mut moved = BTreeSet::new();
        let mut stuck = BTreeMap::new();
        for (site, said) in sites {
            let (Site::Field(at, _) | Site::Roles(at) | Site::Type(at)) = *site else { continue };
            let Some(addition) = self.types.get_mut(&at) else { continue };
            let has_moved = match *site {
                // It can be read, though no value of it can be made.
                Site::Field(_, field)
                    if addition.is_buildable
                        && source.types[at].fields[field]
                            .holds
                            .first()
                            .is_some_and(|name| unbuildable.contains(&name)) =>
                {
                    false
                }
                Site::Field(_, field) => addition.derives && addition.ignored.insert(field),
                Site::Roles(_) if !moved.contains(&at) && !stuck.contains_key(&at) => {
                    addition.roles.pop().is_some()
                }
                _ => false,
            };
            if has_moved {
                moved.insert(at);
            } else {
                stuck.entry(at).or_insert(said);
            }
        }
        stuck.retain(|at, _| !moved.contains(at));
        for (&at, said) in &stuck {
            match self.types.get_mut(&at) {
                Some(addition) if addition.derives && addition.is_buildable => addition.is_buildable = false,
                Some(addition) if !addition.roles.is_empty() => addition.roles.clear(),
                _ => self.give_up(source, at, &said.message),
            }
        }
        !moved.is_empty() || !stuck.is_empty()
    }

    pub(super) fn summary(&self, source: &Source) -> Summary {
        let ignored = self.types.iter().flat_map(|(&at, addition)| {
            let Type { name, fields, .. } = &source.types[at];
            addition.ignored.iter().map(move |&field| {
                (format!("{name}.{}", fields[field].name), fields[field].type_text.clone())
            })
        });
        Summary {
            types: self.types.values().filter(|addition| addition.derives).count(),
            ignored: ignored.collect(),
            left_alone: self.left_alone.clone(),
        }
    }
}

pub(super) fn module_of(source: &Source, site: Site) -> usize {
    match site {
        Site::Field(at, _) | Site::Roles(at) | Site::Type(at) => source.types[at].module,
        Site::Call(at) => source.calls[at].module,
        Site::Instance(at) => source.instances[at].module,
    }
}
