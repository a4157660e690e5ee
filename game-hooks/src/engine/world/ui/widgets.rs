//! The widgets of an immediate-mode UI, which are no entities.

use bevy::prelude::*;
use bevy::reflect as bevy_reflect;
use retake_protocol::Problem;

use super::views::{Surface, View};
use crate::engine::integration::{self, WidgetLayer, WidgetPane};
use crate::stage::{ObjectId, Scrolling, Spot, Target, unreachable};

/// What a replay can read of a widget, as its only component.
#[derive(Reflect)]
#[reflect(no_auto_register)]
pub(in crate::engine::world) struct WidgetFacts {
    /// By AccessKit's name.
    pub(in crate::engine::world) role: String,
    /// What it is called.
    pub(in crate::engine::world) label: String,
    /// What a field holds.
    value: String,
    /// That of a slider or a drag value.
    number: Option<f64>,
    /// Of a check box, a radio button or a selectable label.
    checked: Option<bool>,
}

/// Its boxes are in logical pixels of its window.
pub(in crate::engine::world) struct Widget {
    pub(in crate::engine::world) facts: WidgetFacts,
    /// That of its integration.
    pub(in crate::engine::world) crate_name: &'static str,
    pub(in crate::engine::world) text: Option<String>,
    pub(in crate::engine::world) is_enabled: bool,
    bounds: Rect,
    /// What no scroll area and no edge cuts off.
    shown: Rect,
    /// Its sides are those of the scroll area that cuts it off, even where they have crossed.
    clip: Option<Rect>,
    /// Its place in [`Widgets::panes`].
    pane: usize,
    layer: u64,
}

/// One UI, in one window.
struct Pane {
    /// `None` for the primary one.
    window: Option<ObjectId>,
    /// The layer that takes a click at a point.
    layer_at: Box<dyn Fn(Vec2) -> Option<WidgetLayer>>,
}

/// All of one frame, in reading order.
#[derive(Default)]
pub(in crate::engine::world) struct Widgets {
    all: Vec<Widget>,
    panes: Vec<Pane>,
    /// The crates whose widgets can be read.
    pub(in crate::engine::world) served: Vec<&'static str>,
}

/// The ids of widgets count down from here, so that each is that of an entity which does not exist.
const FIRST_INDEX: u32 = u32::MAX - 1;
/// Far more than a UI has, and far fewer than would reach the ids of entities.
const MOST: u32 = 1 << 24;

impl Widgets {
    pub(in crate::engine::world) fn of(world: &World) -> Self {
        let mut widgets = Self::default();
        for integration in integration::all() {
            let Some(mut panes) = integration.widgets(world) else { continue };
            widgets.served.push(integration.crate_name());
            for view in View::all(world) {
                for pane in panes.extract_if(.., |pane| pane.camera == view.entity) {
                    widgets.add(integration.crate_name(), view, pane);
                }
            }
        }
        widgets
    }

    fn add(
        &mut self,
        crate_name: &'static str,
        view: View<'_>,
        WidgetPane { widgets, layer_at, .. }: WidgetPane,
    ) {
        let window = match view.surface {
            Surface::PrimaryWindow => None,
            Surface::Window(window) => Some(ObjectId(window.to_bits())),
            Surface::Image(_) => return,
        };
        let in_window = |area: Rect| view.box_of_ui(area);
        for widget in widgets {
            let integration::Widget { role, label, value, number, checked, is_disabled, bounds, clip, layer } =
                widget;
            // The label of a field, a slider or a window is drawn by another widget.
            let shows_label =
                ["Button", "CheckBox", "RadioButton", "Link", "ProgressIndicator"].contains(&&*role);
            self.all.push(Widget {
                text: Some(if shows_label { &label } else { &value })
                    .filter(|text| !text.is_empty())
                    .cloned(),
                facts: WidgetFacts { role, label, value, number, checked },
                crate_name,
                is_enabled: !is_disabled,
                bounds: in_window(bounds),
                shown: in_window(clip.map_or(bounds, |clip| clip.intersect(bounds))).intersect(view.area()),
                clip: clip.map(in_window),
                pane: self.panes.len(),
                layer,
            });
        }
        let origin = view.in_ui(Vec2::ZERO);
        let scale = view.in_ui(Vec2::ONE) - origin;
        let layer_at = move |point: Vec2| layer_at.as_ref()?(origin + point * scale);
        self.panes.push(Pane { window, layer_at: Box::new(layer_at) });
    }

    pub(in crate::engine::world) fn ids(&self) -> Vec<ObjectId> {
        let entities =
            (0..self.all.len() as u32).filter_map(|place| Entity::from_raw_u32(FIRST_INDEX - place));
        entities.map(|entity| ObjectId(entity.to_bits())).collect()
    }

    /// A widget's place in reading order. `None` for an entity.
    pub(in crate::engine::world) fn place(id: ObjectId) -> Option<usize> {
        let place = FIRST_INDEX.checked_sub(Entity::from_bits(id.0).index_u32())?;
        (place < MOST).then_some(place as usize)
    }

    pub(in crate::engine::world) fn get(&self, place: usize) -> Option<&Widget> {
        self.all.get(place)
    }

    pub(in crate::engine::world) fn target<'w>(&'w self, widget: &'w Widget) -> Box<dyn Target + 'w> {
        Box::new(WidgetTarget { widget, pane: &self.panes[widget.pane] })
    }

    /// What would keep a click from the picking beneath.
    pub(super) fn cover(&self, spot: Spot) -> Option<Problem> {
        let mut panes = self.panes.iter().filter(|pane| pane.window == spot.window);
        panes.find_map(|pane| (pane.layer_at)(spot.point.into())?.name).map(|by| Problem::Covered { by })
    }
}

impl Widget {
    pub(in crate::engine::world) fn out_of_view(&self) -> Option<String> {
        self.shown.is_empty().then(|| CLIPPED.to_owned())
    }
}

const CLIPPED: &str = "it is scrolled or clipped out of sight";

struct WidgetTarget<'w> {
    widget: &'w Widget,
    pane: &'w Pane,
}

impl Target for WidgetTarget<'_> {
    fn spot(&self, at: [f32; 2]) -> Result<Spot, Problem> {
        let Widget { bounds, shown, .. } = self.widget;
        let point = bounds.center() + (Vec2::from(at) - 0.5) * 0.9999 * bounds.size();
        let spot = Spot { window: self.pane.window, point: point.into() };
        (!shown.is_empty() && shown.contains(point)).then_some(spot).ok_or_else(|| unreachable(CLIPPED))
    }

    fn reach(&self, at: [f32; 2]) -> Result<(), Problem> {
        let top = (self.pane.layer_at)(self.spot(at)?.point.into()).filter(|top| top.id != self.widget.layer);
        top.and_then(|top| top.name).map_or(Ok(()), |by| Err(Problem::Covered { by }))
    }

    fn scrolling(&self, _: [f32; 2]) -> Option<Scrolling> {
        /// How far inside the list's edge the pointer is held, which is as much as is known of the list.
        const DEPTHS: [f32; 2] = [12.0, 3.0];
        let (middle, clip) = (self.widget.bounds.center(), self.widget.clip?);
        let (axis, edge) = [1, 0].into_iter().find_map(|axis| {
            let edges = [clip.max[axis], clip.min[axis]]
                .into_iter()
                .zip([middle[axis] > clip.max[axis], middle[axis] < clip.min[axis]]);
            edges.filter(|(_, is_beyond)| *is_beyond).map(|(edge, _)| (axis, edge)).next()
        })?;
        let spots = DEPTHS.map(|depth| {
            let mut point = middle.to_array();
            point[axis] = edge - depth.copysign(middle[axis] - edge);
            Spot { window: self.pane.window, point }
        });
        Some(Scrolling {
            list: self.widget.layer,
            spots,
            axis,
            distance: middle[axis] - spots[0].point[axis],
            leeway: DEPTHS[0],
            room: f32::INFINITY,
        })
    }

    fn shown(&self) -> Option<[[f32; 2]; 2]> {
        let Widget { bounds, shown, .. } = self.widget;
        (!shown.is_empty())
            .then(|| [shown.min, shown.max].map(|corner| ((corner - bounds.min) / bounds.size()).into()))
    }
}
