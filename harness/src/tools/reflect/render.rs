//! A plan as text. It only inserts, so formatting and comments stay.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::plan::{Addition, Plan, Site, module_of};
use super::source::{Module, Source};
use crate::base::paths;
use crate::base::text::show_path;
use crate::project::Diagnostic;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Change,
    /// Has the compiler warn at each type behind a `cfg` that it builds.
    Probe,
}

pub(super) struct Draft {
    /// By file.
    pub(super) texts: BTreeMap<usize, String>,
    /// With the file, and the bytes of its new text.
    sites: Vec<(usize, Range<usize>, Site)>,
}

struct Edit {
    replaced: Range<usize>,
    text: String,
    site: Option<Site>,
}

/// The edits of one file.
struct Editor<'s> {
    text: &'s str,
    edits: Vec<Edit>,
    /// Where the parts of its old text are.
    parts: Vec<(Range<usize>, Site)>,
    /// All that the edits name, so that nothing is imported for a part that was given up.
    used: String,
}

impl Draft {
    pub(super) fn of(source: &Source, plan: &Plan, purpose: Purpose) -> Self {
        let types = plan.types.keys().map(|&at| Site::Type(at));
        let others = plan
            .calls
            .keys()
            .map(|&at| Site::Call(at))
            .chain(plan.instances.iter().map(|&at| Site::Instance(at)));
        let mut by_module = BTreeMap::<usize, Vec<Site>>::new();
        for site in types.chain(others) {
            by_module.entry(module_of(source, site)).or_default().push(site);
        }
        let mut editors = BTreeMap::<usize, Editor<'_>>::new();
        for (index, sites) in by_module {
            let module = &source.modules[index];
            let text = &source.files[module.file].text;
            let editor = editors.entry(module.file).or_insert(Editor {
                text,
                edits: Vec::new(),
                parts: Vec::new(),
                used: String::new(),
            });
            for site in sites {
                editor.add(source, plan, site, purpose);
            }
            editor.import(module, plan.imports.get(&index).unwrap_or(&BTreeSet::new()));
        }
        let mut draft = Self { texts: BTreeMap::new(), sites: Vec::new() };
        for (file, editor) in editors.into_iter().filter(|(_, editor)| !editor.edits.is_empty()) {
            let (text, sites) = editor.finish();
            draft.texts.insert(file, text);
            draft.sites.extend(sites.into_iter().map(|(range, site)| (file, range, site)));
        }
        draft
    }

    /// The narrowest that a message points into.
    pub(super) fn site_of(&self, source: &Source, said: &Diagnostic) -> Option<Site> {
        said.places.iter().find_map(|(path, byte)| {
            let is_there = |(file, range, _): &&(usize, Range<usize>, Site)| {
                range.contains(byte) && paths::real(&source.files[*file].path) == paths::real(path)
            };
            self.sites.iter().filter(is_there).min_by_key(|(_, range, _)| range.len()).map(|(.., site)| *site)
        })
    }

    pub(super) fn diff(&self, source: &Source) -> String {
        let of_file = |(&file, text): (&usize, &String)| {
            let name = show_path(&source.files[file].path).to_string();
            similar::TextDiff::from_lines(&source.files[file].text, text)
                .unified_diff()
                .context_radius(1)
                .header(&name, &name)
                .to_string()
        };
        self.texts.iter().map(of_file).collect()
    }
}

impl Editor<'_> {
    fn insert(&mut self, at: usize, text: String, site: Option<Site>) {
        self.edits.push(Edit { replaced: at..at, text, site });
    }

    /// A line break and the indentation of the line that holds this byte.
    fn new_line(&self, at: usize) -> String {
        let line = self.text[..at].rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
        let ending = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        format!("{ending}{}", &line[..line.len() - line.trim_start().len()])
    }

    /// What goes between two things that are set out as the one at this byte is: on lines of their own, or not.
    fn gap(&self, at: usize, otherwise: &str) -> String {
        let before = self.text[..at].rsplit('\n').next().unwrap_or_default();
        if before.trim_start_matches('\u{feff}').trim().is_empty() {
            self.new_line(at)
        } else {
            otherwise.to_owned()
        }
    }

    /// The end of the line, if only a comment follows this byte.
    fn past_comment(&self, at: usize) -> usize {
        let rest = self.text[at..].lines().next().unwrap_or_default();
        if rest.trim_start().starts_with("//") { at + rest.len() } else { at }
    }

    fn add(&mut self, source: &Source, plan: &Plan, site: Site, purpose: Purpose) {
        match (site, purpose) {
            (Site::Type(at), Purpose::Probe) if source.types[at].is_gated => {
                self.insert(
                    source.types[at].start,
                    "#[warn(unknown_lints)] #[allow(is_this_built)] ".to_owned(),
                    Some(site),
                );
            }
            (_, Purpose::Probe) | (Site::Field(..) | Site::Roles(_), _) => {}
            (Site::Type(at), _) => self.add_type(source, at, &plan.types[&at]),
            (Site::Call(at), _) => {
                let call = &source.calls[at].range;
                self.insert(call.end, self.gap(call.start, "") + &plan.calls[&at], Some(site));
                self.used += " Messages ".repeat(usize::from(plan.calls[&at].contains("Messages<"))).as_str();
            }
            (Site::Instance(at), _) => {
                let instance = &source.instances[at];
                let module = &source.modules[instance.module];
                let name: String = instance.text.chars().filter(|letter| letter.is_alphanumeric()).collect();
                let (blank, line) = (self.new_line(0), self.new_line(module.start));
                let holder = format!(
                    "{blank}{line}/// Bevy registers a generic type with a type that holds it.{line}#[derive(Reflect)]{line}struct Reflected{name}({});",
                    instance.text
                );
                self.insert(self.past_comment(module.end), holder, Some(site));
                self.used += " Reflect ";
            }
        }
    }

    fn add_type(&mut self, source: &Source, at: usize, addition: &Addition) {
        let found = &source.types[at];
        let gap = self.gap(found.start, " ");
        let mut words = addition.roles.clone();
        words.extend((!addition.is_buildable).then_some("from_reflect = false"));
        let attribute = Some(format!("#[reflect({})]", words.join(", "))).filter(|_| !words.is_empty());
        self.used.extend(addition.roles.iter().map(|role| format!(" Reflect{role} ")));
        if addition.derives {
            self.used += " Reflect ";
            // `Reflect` brings a `TypePath` of its own.
            match (found.derives.iter().find(|(name, _)| name == "TypePath"), found.derives.last()) {
                (Some((_, replaced)), _) => self.edits.push(Edit {
                    replaced: replaced.clone(),
                    text: "Reflect".to_owned(),
                    site: None,
                }),
                (None, Some((_, last))) => {
                    self.insert(last.end, format!(",{}Reflect", self.gap(last.start, " ")), None)
                }
                (None, None) => {
                    self.insert(found.start, format!("#[derive(Reflect)]{gap}"), Some(Site::Type(at)))
                }
            }
        }
        match (attribute, found.derives_end) {
            (Some(attribute), Some(end)) if gap != " " => {
                self.insert(self.past_comment(end), gap + &attribute, Some(Site::Roles(at)))
            }
            (Some(attribute), _) => self.insert(found.start, attribute + &gap, Some(Site::Roles(at))),
            (None, _) => {}
        }
        for &field in &addition.ignored {
            let start = found.fields[field].range.start;
            self.insert(
                start,
                format!("#[reflect(ignore)]{}", self.gap(start, " ")),
                Some(Site::Field(at, field)),
            );
        }
        self.parts.push((found.range.clone(), Site::Type(at)));
        self.parts.extend(
            found
                .fields
                .iter()
                .enumerate()
                .map(|(index, field)| (field.range.clone(), Site::Field(at, index))),
        );
    }

    fn import(&mut self, module: &Module, missing: &BTreeSet<String>) {
        let used = std::mem::take(&mut self.used);
        let mut by_crate = BTreeMap::<&str, Vec<&str>>::new();
        for name in missing.iter().filter(|name| used.contains(&format!(" {name} "))) {
            let single = match name.as_str() {
                "Reflect" => "bevy_reflect",
                _ if name.ends_with("State") => "bevy_state",
                _ => "bevy_ecs",
            };
            by_crate.entry(module.bevy.as_deref().unwrap_or(single)).or_default().push(name);
        }
        for (home, names) in by_crate {
            let names =
                if let [only] = names[..] { only.to_owned() } else { format!("{{{}}}", names.join(", ")) };
            let (import, line) = (format!("use {home}::prelude::{names};"), self.new_line(module.start));
            // Before any other edit at that byte.
            let edit = match module.imports_end.map(|end| self.past_comment(end)) {
                Some(end) => Edit { replaced: end..end, text: line + &import, site: None },
                None => Edit {
                    replaced: module.start..module.start,
                    text: import + &self.new_line(0) + &line,
                    site: None,
                },
            };
            self.edits.insert(0, edit);
        }
    }

    fn finish(mut self) -> (String, Vec<(Range<usize>, Site)>) {
        self.edits.sort_by_key(|edit| edit.replaced.start);
        let (mut text, mut sites, mut done) = (String::new(), Vec::new(), 0);
        // For each edit: its end in the old text, and in the new.
        let mut ends = vec![(0, 0)];
        for edit in &self.edits {
            text += &self.text[done..edit.replaced.start];
            sites.extend(edit.site.map(|site| (text.len()..text.len() + edit.text.len(), site)));
            text += &edit.text;
            done = edit.replaced.end;
            ends.push((done, text.len()));
        }
        text += &self.text[done..];
        let moved = |byte: usize| {
            let (old, new) = ends[ends.partition_point(|(old, _)| *old <= byte) - 1];
            new + (byte - old)
        };
        sites.extend(
            self.parts.iter().map(|(range, site)| (moved(range.start)..moved(range.end - 1) + 1, *site)),
        );
        (text, sites)
    }
}
