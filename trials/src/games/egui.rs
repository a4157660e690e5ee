//! bevy_egui: a shop with one large button, a field for a name, and a window of settings.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};

#[derive(Resource, Reflect, Default)]
#[reflect(Resource)]
struct Shop {
    arrows: u32,
    buyer: String,
    shows_settings: bool,
    has_music: bool,
    volume: u32,
    picked: Option<u32>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default())
        .init_resource::<Shop>()
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(EguiPrimaryContextPass, show);
}

fn show(mut contexts: EguiContexts, mut shop: ResMut<Shop>) -> Result {
    let (context, shop) = (contexts.ctx_mut()?, &mut *shop);
    egui::Area::new("shop".into()).fixed_pos([0.0, 0.0]).show(context, |ui| {
        ui.add_sized([320.0, 40.0], egui::TextEdit::singleline(&mut shop.buyer).hint_text("Your name"));
        shop.arrows += u32::from(ui.add_sized([320.0, 160.0], egui::Button::new("Buy an arrow")).clicked());
        ui.horizontal(|ui| {
            shop.arrows -= u32::from(ui.add_enabled(shop.arrows > 0, egui::Button::new("Sell")).clicked());
            shop.shows_settings |= ui.button("Settings").clicked();
            ui.label(format!("{} arrows", shop.arrows));
        });
    });
    egui::Window::new("Sound").open(&mut shop.shows_settings).default_pos([20.0, 50.0]).show(context, |ui| {
        ui.checkbox(&mut shop.has_music, "Music");
        ui.add(egui::Slider::new(&mut shop.volume, 0..=10).text("Volume"));
        egui::ScrollArea::vertical().max_height(64.0).show(ui, |ui| {
            for tune in 0..20 {
                ui.selectable_value(&mut shop.picked, Some(tune), format!("Tune {tune}"));
            }
        });
    });
    Ok(())
}
