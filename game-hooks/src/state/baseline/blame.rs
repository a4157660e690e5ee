//! Which system has made a value differ, and how early in its frame.

use crate::catalog::Nature;
use crate::maps::{HashMap, HashSet};
use crate::stage::{ObjectId, Write, Writes};
use crate::state::table::{Cell, Table};

/// One frame's writes, by object and field.
pub(super) struct WriteIndex<'w> {
    writes: HashMap<(ObjectId, Option<u64>), Vec<&'w Write>>,
    /// Of each system, its turn in the frame. That is 0 for one that has not run.
    turns: HashMap<&'w str, usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Blame {
    /// The one to look at first comes first.
    pub(super) writers: Vec<String>,
    /// If a write is missing, its system comes first.
    pub(super) recorded_writers: Vec<String>,
    pub(super) is_write_missing: bool,
    /// The turn by which the value had gone wrong, if that is known.
    pub(super) turn: Option<usize>,
}

impl<'w> WriteIndex<'w> {
    pub(super) fn of(all: &'w Writes) -> Self {
        let (mut writes, mut turns) = (HashMap::<_, Vec<&Write>>::default(), HashMap::default());
        for write in &all.writes {
            let systems = writes.entry((write.object, write.field)).or_default();
            if systems.iter().all(|earlier| earlier.system != write.system) {
                systems.push(write);
            }
        }
        if let Some((ran, known)) = &all.schedule {
            turns.extend(known.iter().map(|system| (&**system, 0)));
            turns.extend(ran.iter().enumerate().rev().map(|(turn, system)| (&**system, turn + 1)));
        }
        Self { writes, turns }
    }

    /// `None` for a system that the game does not have, or if the turns are not known.
    pub(super) fn turn(&self, system: &str) -> Option<usize> {
        self.turns.get(system).copied()
    }

    /// Those of a field, or with none those that have removed the object.
    pub(super) fn of_field(&self, object: ObjectId, field: Option<u64>) -> &[&'w Write] {
        self.writes.get(&(object, field)).map_or(&[], Vec::as_slice)
    }

    /// Those that have given an object a sound to play, which is as near as one gets to who has started it.
    pub(super) fn of_new_sounds(&self, table: &Table) -> Vec<&'w Write> {
        let is_player = |cell: &&Cell| table.fields.root_of(cell.field).noticed.nature == Nature::Sound;
        let writes = table.changed.iter().map(|&slot| &table.rows[slot]).flat_map(|row| {
            let cells = row.cells().filter(is_player);
            cells.flat_map(|cell| self.of_field(row.id, Some(table.fields.info(cell.field).key)))
        });
        let mut systems = HashSet::default();
        writes.copied().filter(|write| systems.insert(&write.system)).collect()
    }

    /// Those of a field, of the game's own systems. Only those are stored.
    pub(super) fn of_game(&self, object: ObjectId, field: Option<u64>) -> impl Iterator<Item = &'w Write> {
        self.of_field(object, field).iter().copied().filter(|write| write.is_games)
    }

    /// The objects that have a field which several of the game's systems have written.
    pub(super) fn rewritten(&self) -> impl Iterator<Item = ObjectId> {
        self.writes
            .keys()
            .filter(|&&(object, field)| self.of_game(object, field).count() > 1)
            .map(|(object, _)| *object)
    }

    /// Those that have removed an object to which one of these systems has given this field, so that no sample has it.
    pub(super) fn of_stillborn(&self, spawners: &[String], field: u64, table: &Table) -> &[&'w Write] {
        let is_theirs = |write: &&Write| spawners.iter().any(|spawner| **spawner == *write.system);
        let is_known = |object: ObjectId| table.rows.iter().any(|row| row.id == object);
        let removed = self.writes.keys().filter(|&&(object, of)| {
            of.is_none() && self.of_field(object, Some(field)).iter().any(is_theirs) && !is_known(object)
        });
        removed.min_by_key(|(object, _)| object.0).map_or(&[], |&(object, _)| self.of_field(object, None))
    }

    /// As [`Self::blame`], where the recording has a byte of what each of its writers but the last has left.
    pub(super) fn blame_by_steps(&self, present: &[&Write], recorded: &[String], steps: &[u8]) -> Blame {
        let mut blame = self.blame(present, Some(recorded));
        let own = present.iter().filter(|write| write.is_games).zip(recorded.iter().zip(steps));
        let mut alike = own.take_while(|(write, (system, _))| *write.system == ***system);
        if let Some((first, _)) = alike.find(|(write, (_, step))| write.step != **step) {
            blame.writers.sort_by_key(|system| **system != *first.system);
            (blame.turn, blame.is_write_missing) = (self.turn(&first.system), false);
        }
        blame
    }

    /// `recorded` are the systems that wrote the value on this frame of the recording, if that is known.
    ///
    /// A system that has written it in only one of the runs has gone wrong by its turn. If the same have in both, one of them
    /// has by the turn of the last.
    pub(super) fn blame(&self, present: &[&Write], recorded: Option<&[String]>) -> Blame {
        let turn = |system: &str| self.turn(system);
        let mut writers = Vec::from_iter(present.iter().rev().map(|write| write.system.to_string()));
        let mut recorded_writers = recorded.unwrap_or_default().to_vec();
        // A system that has been renamed since cannot be told from a new one.
        let is_known = recorded.is_some_and(|systems| systems.iter().all(|system| turn(system).is_some()));
        let missing = recorded_writers.iter().filter(|system| is_known && !writers.contains(system));
        let extra = present.iter().filter(|write| is_known && write.is_games).map(|write| &*write.system);
        let extra = extra.filter(|system| recorded_writers.iter().all(|known| known != system));
        let odd = missing.map(|system| (system.as_str(), true)).chain(extra.map(|system| (system, false)));
        let odd = odd
            .min_by_key(|(system, _)| turn(system))
            .map(|(system, is_missing)| (system.to_owned(), is_missing));
        let Some((first, is_write_missing)) = odd else {
            let turn = present.iter().filter_map(|write| turn(&write.system)).max();
            // A value that the game sets and the engine then works on is the game's.
            writers.sort_by_key(|system| {
                !present.iter().any(|write| write.is_games && *write.system == **system)
            });
            return Blame { writers, recorded_writers, is_write_missing: false, turn };
        };
        if is_write_missing { &mut recorded_writers } else { &mut writers }
            .sort_by_key(|system| *system != first);
        Blame { writers, recorded_writers, is_write_missing, turn: turn(&first) }
    }
}
