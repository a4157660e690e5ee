//! egui's widgets, from the tree that it makes for AccessKit, and its way to the clipboard and the browser.
//!
//! Only the macro names types of egui's or of AccessKit's, and so it compiles against the game's own versions.

pub use bevy::prelude::{App, Entity, Rect, Vec2, World};

use super::{Widget, WidgetLayer, WidgetPane};
use crate::clipboard;
use crate::maps::HashMap;

/// Gives a plugin by which replays find the widgets of the game's own version of bevy_egui.
///
/// The hooks have a feature that does this for each version that they were tried with. For a later one, write
/// `app.add_plugins(retake_hooks::egui!())`. It also takes the crate's path, if that is not `bevy_egui`.
#[macro_export]
macro_rules! egui {
    () => { $crate::egui!(::bevy_egui) };
    ($($path:tt)+) => {{
        use $($path)+::{EguiContext, EguiGlobalSettings, EguiOutput, egui};
        use $crate::macro_support::egui::{self as support, App, Entity, Rect, Vec2, World};

        struct Egui;

        impl $crate::Integration for Egui {
            fn crate_name(&self) -> &'static str {
                "bevy_egui"
            }

            fn prepare(&self, app: &mut App) {
                fn take_over(context: &mut EguiContext) {
                    // egui makes the tree only when it is asked to, which bevy_egui does only for a real window.
                    context.get_mut().enable_accesskit();
                    context.get_mut().add_plugin(Egui);
                }
                let world = app.world_mut();
                if !world.contains_resource::<EguiGlobalSettings>() {
                    return;
                }
                let mut contexts = world.query::<&mut EguiContext>();
                for mut context in contexts.iter_mut(world) {
                    take_over(&mut context);
                }
                // Bevy takes no hook for a component that is in use.
                if contexts.matched_archetypes().next().is_none() {
                    world.register_component_hooks::<EguiContext>().try_on_add(|mut world, added| {
                        if let Some(mut context) = world.get_mut::<EguiContext>(added.entity) {
                            take_over(&mut context);
                        }
                    });
                }
            }

            fn widgets(&self, world: &World) -> Option<Vec<$crate::WidgetPane>> {
                // Without it, the game has another version of the crate, or does not use it.
                world.get_resource::<EguiGlobalSettings>()?;
                let mut contexts = world.try_query::<(Entity, &EguiContext, &EguiOutput)>()?;
                Some(contexts.iter(world).filter_map(|(camera, context, output)| pane(camera, context, output)).collect())
            }

            fn is_typing(&self, world: &World) -> bool {
                let outputs = world.try_query::<&EguiOutput>();
                outputs.is_some_and(|mut all| all.iter(world).any(|output| output.platform_output.ime.is_some()))
            }
        }

        fn pane(camera: Entity, context: &EguiContext, output: &EguiOutput) -> Option<$crate::WidgetPane> {
            let (context, scale) = (context.clone().get_mut().clone(), output.pixels_per_point);
            let update = output.platform_output.accesskit_update.as_ref()?;
            let nodes = update.nodes.iter().map(|(id, node)| support::Node {
                id: id.0,
                children: node.children().iter().map(|child| child.0).collect(),
                labelled_by: node.labelled_by().iter().map(|other| other.0).collect(),
                role: format!("{:?}", node.role()),
                label: node.label(),
                value: node.value(),
                placeholder: node.placeholder(),
                number: node.numeric_value(),
                toggled: node.toggled().map(|toggled| format!("{toggled:?}")),
                is_disabled: node.is_disabled(),
            });

            // The tree tells neither of layers nor of clipping.
            let placed: Vec<egui::WidgetRect> = context.viewport(|viewport| {
                viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets).copied().collect()
            });
            let order: Vec<egui::LayerId> = context.memory(|memory| memory.layer_ids().collect());
            let layer = move |layer: egui::LayerId| support::Layer {
                height: (layer.order as u8, order.iter().position(|other| *other == layer)),
                id: layer.id.value(),
                is_background: layer.order == egui::Order::Background,
            };
            let physical = |area: egui::Rect| Rect {
                min: Vec2::new(area.min.x, area.min.y) * scale,
                max: Vec2::new(area.max.x, area.max.y) * scale,
            };
            let places = placed.into_iter().map(|widget| {
                let moved = context.layer_transform_to_global(widget.layer_id);
                let widget = moved.map_or(widget, |transform| widget.transform(transform));
                support::Place {
                    id: widget.id.accesskit_id().0,
                    bounds: physical(widget.rect),
                    clip: physical(widget.interact_rect),
                    layer: layer(widget.layer_id),
                    is_enabled: widget.enabled,
                    is_interactive: widget.sense.interactive(),
                }
            });
            let places = places.collect();
            let area_at = move |point: Vec2| context.layer_id_at(egui::pos2(point.x / scale, point.y / scale)).map(&layer);
            Some(support::pane(camera, update.tree.as_ref()?.root.0, nodes.collect(), places, area_at))
        }

        impl egui::Plugin for Egui {
            fn debug_name(&self) -> &'static str {
                "retake"
            }

            /// bevy_egui follows the keys that paste with the text of the real clipboard.
            fn input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
                use egui::{Event, Key};
                let mut events = std::mem::take(&mut input.events).into_iter().peekable();
                while let Some(event) = events.next() {
                    let pastes =
                        matches!(&event, Event::Key { key: Key::V, pressed: true, modifiers, .. } if modifiers.command);
                    input.events.push(event);
                    if pastes {
                        let text = support::paste(events.next_if_map(|next| match next {
                            Event::Text(text) | Event::Paste(text) => Ok(text),
                            other => Err(other),
                        }));
                        input.events.extend((!text.is_empty()).then_some(Event::Text(text)));
                    }
                }
            }

            fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
                output
                    .platform_output
                    .commands
                    .retain(|command| matches!(command, egui::OutputCommand::CopyText(text) if support::copy(text)));
            }
        }

        $crate::IntegrationPlugin::new(Egui)
    }};
}

/// One of AccessKit's.
pub struct Node<'t> {
    pub id: u64,
    pub children: Vec<u64>,
    pub labelled_by: Vec<u64>,
    pub role: String,
    pub label: Option<&'t str>,
    pub value: Option<&'t str>,
    pub placeholder: Option<&'t str>,
    pub number: Option<f64>,
    pub toggled: Option<String>,
    pub is_disabled: bool,
}

/// Where egui has put the node with the same id.
pub struct Place {
    pub id: u64,
    pub bounds: Rect,
    pub clip: Rect,
    pub layer: Layer,
    pub is_enabled: bool,
    pub is_interactive: bool,
}

#[derive(Clone, Copy)]
pub struct Layer {
    pub height: (u8, Option<usize>),
    pub id: u64,
    pub is_background: bool,
}

pub fn pane(
    camera: Entity,
    root: u64,
    nodes: Vec<Node<'_>>,
    places: Vec<Place>,
    area_at: impl Fn(Vec2) -> Option<Layer> + 'static,
) -> WidgetPane {
    let nodes: HashMap<u64, Node<'_>> = nodes.into_iter().map(|node| (node.id, node)).collect();
    let places: HashMap<u64, Place> = places.into_iter().map(|place| (place.id, place)).collect();
    let (mut widgets, mut open) = (Vec::new(), vec![root]);
    while let Some(id) = open.pop() {
        let Some(node) = nodes.get(&id) else { continue };
        open.extend(node.children.iter().rev());
        widgets.extend(places.get(&id).and_then(|place| widget(node, place, &nodes)));
    }
    let windows = widgets.iter().filter(|widget| widget.role == "Window");
    let titles: HashMap<u64, String> = windows.map(|window| (window.layer, window.label.clone())).collect();
    let layer_at = move |point: Vec2| {
        // The grips that resize a window reach beyond its area.
        let under = places.values().filter(|place| place.is_interactive && place.clip.contains(point));
        let top = under.map(|place| place.layer).chain(area_at(point)).max_by_key(|layer| layer.height)?;
        let name =
            titles.get(&top.id).map_or("an egui area".to_owned(), |title| format!("the egui window {title}"));
        Some(WidgetLayer { id: top.id, name: (!top.is_background).then_some(name) })
    };
    WidgetPane { camera, widgets, layer_at: Some(Box::new(layer_at)) }
}

/// `None` for what only holds or spells out other widgets.
fn widget(node: &Node<'_>, place: &Place, nodes: &HashMap<u64, Node<'_>>) -> Option<Widget> {
    let by_another = || {
        node.labelled_by.iter().filter_map(|id| nodes.get(id)).find_map(|other| other.label.or(other.value))
    };
    let label = node.label.filter(|label| !label.is_empty()).or_else(by_another).or(node.placeholder);
    let is_inner =
        matches!(&*node.role, "TextRun" | "GenericContainer") || node.role == "Unknown" && label.is_none();
    (!is_inner).then(|| Widget {
        role: node.role.clone(),
        label: label.unwrap_or_default().to_owned(),
        value: node.value.unwrap_or_default().to_owned(),
        number: node.number,
        checked: node
            .toggled
            .as_deref()
            .filter(|toggled| *toggled != "Mixed")
            .map(|toggled| toggled == "True"),
        is_disabled: node.is_disabled || !place.is_enabled,
        bounds: place.bounds,
        clip: Some(place.clip),
        layer: place.layer.id,
    })
}

/// The text to paste in place of the real clipboard's.
pub fn paste(real: Option<String>) -> String {
    clipboard::paste(|| real)
}

/// Says whether the real clipboard is to get it too: a person's next paste comes from their own.
pub fn copy(text: &str) -> bool {
    if !text.is_empty() {
        clipboard::set(text);
    }
    !text.is_empty() && clipboard::is_recording()
}
