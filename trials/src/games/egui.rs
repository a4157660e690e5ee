//! bevy_egui: a shop with one large button, and a field for a name.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};

#[derive(Resource, Reflect, Default)]
#[reflect(Resource)]
struct Shop {
    arrows: u32,
    buyer: String,
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default())
        .init_resource::<Shop>()
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(EguiPrimaryContextPass, show);
}

fn show(mut contexts: EguiContexts, mut shop: ResMut<Shop>) -> Result {
    egui::Area::new("shop".into()).fixed_pos([0.0, 0.0]).show(contexts.ctx_mut()?, |ui| {
        ui.add_sized([320.0, 40.0], egui::TextEdit::singleline(&mut shop.buyer));
        shop.arrows += u32::from(ui.add_sized([320.0, 160.0], egui::Button::new("Buy an arrow")).clicked());
    });
    Ok(())
}
