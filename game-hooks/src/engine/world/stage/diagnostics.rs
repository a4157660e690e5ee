//! What helps to explain a failure.

use super::WorldStage;
use crate::catalog::TypeKey;
use crate::stage::{Diagnostics, Inventory, ObjectId};

impl Diagnostics for WorldStage<'_> {
    fn inventory(&self) -> Option<Inventory> {
        Some(crate::engine::world::inventory::of(self))
    }

    fn changed_by(&self, holder: Option<ObjectId>, key: TypeKey) -> Option<String> {
        let (entity, component) = self.slot(holder, key)?;
        let location = self.world.entities().get_spawned(entity).ok()?;
        let table = self.world.storages().tables.get(location.table_id)?;
        let in_table = table.get_changed_by(component, location.table_row).into_option().flatten();
        let sparse = || {
            self.world.storages().sparse_sets.get(component)?.get_changed_by(entity).into_option().flatten()
        };
        // SAFETY: the stage borrows the whole world, and `&self` rules out a writer through it.
        in_table.or_else(sparse).map(|cell| unsafe { *cell.get() }.to_string())
    }

    fn notes(&self) -> Vec<String> {
        self.effects.failed_loads.notes.clone()
    }
}
