//! egui's widgets, from the tree that it makes for AccessKit.

use bevy::prelude::*;
use bevy_egui::egui::accesskit::{Node, NodeId, Role, Toggled};
use bevy_egui::egui::{self, Order};
use bevy_egui::{EguiContext, EguiOutput};

use super::super::views::{Surface, View};
use super::{EguiWidget, Layer, Pane, Widget, Widgets};
use crate::maps::HashMap;
use crate::stage::ObjectId;

pub(in crate::engine) fn prepare_egui(world: &mut World) {
    world.register_component_hooks::<EguiContext>().try_on_add(|mut world, added| {
        if let Some(mut context) = world.get_mut::<EguiContext>(added.entity) {
            // egui makes the tree only when it is asked to, which bevy_egui does only for a real window.
            context.get_mut().enable_accesskit();
            context.get_mut().add_plugin(super::egui_desktop::PrivateDesktop);
        }
    });
}

pub(super) fn gather(world: &World) -> Widgets {
    let mut widgets = Widgets::default();
    for view in View::all(world) {
        add(view, &mut widgets);
    }
    widgets
}

fn add(view: View<'_>, widgets: &mut Widgets) -> Option<()> {
    let window = match view.surface {
        Surface::PrimaryWindow => None,
        Surface::Window(window) => Some(ObjectId(window.to_bits())),
        Surface::Image(_) => return None,
    };
    let context = view.world.get::<EguiContext>(view.entity)?.clone().get_mut().clone();
    let output = view.world.get::<EguiOutput>(view.entity)?;
    let tree = output.platform_output.accesskit_update.as_ref()?;
    let nodes: HashMap<NodeId, &Node> = tree.nodes.iter().map(|(id, node)| (*id, node)).collect();
    // The tree tells neither of layers nor of clipping.
    let placed: HashMap<NodeId, egui::WidgetRect> = context.viewport(|viewport| {
        let all = viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
        all.map(|widget| (widget.id.accesskit_id(), *widget)).collect()
    });
    let origin = view.of_ui(Vec2::ZERO);
    let scale = view.of_ui(Vec2::splat(output.pixels_per_point)) - origin;
    let in_window = |area: egui::Rect| {
        let [min, max] = [area.min, area.max].map(|corner| origin + Vec2::new(corner.x, corner.y) * scale);
        Rect { min, max }
    };

    let mut titles: HashMap<egui::LayerId, String> = HashMap::default();
    let mut open = vec![tree.tree.as_ref()?.root];
    while let Some(id) = open.pop() {
        let Some(node) = nodes.get(&id) else { continue };
        open.extend(node.children().iter().rev());
        let Some((place, facts)) = placed.get(&id).zip(facts(node, &nodes)) else { continue };
        let place = on_screen(&context, place);
        if node.role() == Role::Window {
            titles.insert(place.layer_id, facts.label.clone());
        }
        widgets.all.push(Widget {
            text: Some(shown_text(node.role(), &facts).clone()).filter(|text| !text.is_empty()),
            facts,
            is_enabled: place.enabled && !node.is_disabled(),
            bounds: in_window(place.rect),
            shown: in_window(place.interact_rect).intersect(view.area()),
            pane: widgets.panes.len(),
            layer: place.layer_id.id.value(),
        });
    }
    let layer_at = move |point: Vec2| {
        let point = (point - origin) / scale;
        let layer = top_layer(&context, placed.values(), egui::pos2(point.x, point.y))?;
        let name =
            titles.get(&layer).map_or("an egui area".to_owned(), |title| format!("the egui window {title}"));
        Some(Layer { id: layer.id.value(), name: (layer.order != Order::Background).then_some(name) })
    };
    widgets.panes.push(Pane { window, layer_at: Box::new(layer_at) });
    Some(())
}

fn on_screen(context: &egui::Context, place: &egui::WidgetRect) -> egui::WidgetRect {
    context.layer_transform_to_global(place.layer_id).map_or(*place, |transform| place.transform(transform))
}

/// The layer that a press there goes to. The grips that resize a window reach beyond its area.
fn top_layer<'p>(
    context: &egui::Context,
    placed: impl Iterator<Item = &'p egui::WidgetRect>,
    point: egui::Pos2,
) -> Option<egui::LayerId> {
    let under = placed.filter(|widget| {
        widget.sense.interactive() && on_screen(context, widget).interact_rect.contains(point)
    });
    let order = context.memory(|memory| Vec::from_iter(memory.layer_ids()));
    let height = |layer: &egui::LayerId| (layer.order, order.iter().position(|other| other == layer));
    under.map(|widget| widget.layer_id).chain(context.layer_id_at(point)).max_by_key(height)
}

/// `None` for what only holds or spells out other widgets.
fn facts(node: &Node, nodes: &HashMap<NodeId, &Node>) -> Option<EguiWidget> {
    let by_another = || {
        node.labelled_by()
            .iter()
            .filter_map(|id| nodes.get(id))
            .find_map(|node| node.label().or(node.value()))
    };
    let label = node.label().filter(|label| !label.is_empty()).or_else(by_another).or(node.placeholder());
    let is_inner = matches!(node.role(), Role::TextRun | Role::GenericContainer)
        || node.role() == Role::Unknown && label.is_none();
    (!is_inner).then(|| EguiWidget {
        role: format!("{:?}", node.role()),
        label: label.unwrap_or_default().to_owned(),
        value: node.value().unwrap_or_default().to_owned(),
        number: node.numeric_value(),
        checked: node
            .toggled()
            .filter(|toggled| *toggled != Toggled::Mixed)
            .map(|toggled| toggled == Toggled::True),
    })
}

/// The label of a field, a slider or a window is drawn by another widget.
fn shown_text(role: Role, facts: &EguiWidget) -> &String {
    let shows_label = matches!(
        role,
        Role::Button | Role::CheckBox | Role::RadioButton | Role::Link | Role::ProgressIndicator
    );
    if shows_label { &facts.label } else { &facts.value }
}
