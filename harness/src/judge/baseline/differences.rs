//! How the objects of one kind differ in one sample.

use retake_format::baseline::{Aspect, Cells, Field, Kind, KindHistory, Value};

use super::kinds::{MOST_ROWS, types};

/// What a field holds where nothing has it.
static ABSENT: Cells = Cells::All(Value::Absent);

#[derive(Clone, Debug)]
pub(super) struct Difference {
    pub(super) kind: Kind,
    pub(super) scope: Scope,
    /// `None` for the number of objects.
    pub(super) field: Option<Field>,
    pub(super) recorded: Cells,
    pub(super) present: Cells,
    /// Whether the number of objects differs too, so that two may have been paired wrongly.
    pub(super) is_uncertain: bool,
}

/// Which objects of a kind a difference is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    /// The only one, or the kind as such.
    Whole,
    /// The one with this index, of a few.
    Row(usize),
    /// Some of so many.
    Crowd(u32),
}

/// One side's objects.
struct Side<'h> {
    count: u32,
    anchor: u32,
    /// In the order of the recorded fields.
    columns: Vec<&'h Cells>,
}

/// `histories` are the recorded one and the present one, aligned.
pub(super) fn of_kind(
    kind: &Kind,
    histories: [Option<&KindHistory>; 2],
    frame: u64,
    allows_more: bool,
) -> Vec<Difference> {
    let fields = Vec::from_iter(histories[0].into_iter().flat_map(|old| old.fields.keys()));
    let is_global = matches!(kind, Kind::States | Kind::Resources);
    let [old, new] = histories.map(|history| {
        let count = history.map_or(0, |history| history.count.at(frame));
        let cells = |field: &&Field| history.filter(|_| count > 0)?.fields.get(*field)?.get(frame);
        Side {
            count: if is_global { 1 } else { count },
            anchor: history.map_or(0, |history| history.anchor.at(frame)),
            columns: fields.iter().map(|field| cells(field).unwrap_or(&ABSENT)).collect(),
        }
    });
    let rows = old.rows().zip(new.rows());
    let is_uncertain = old.count != new.count && !(allows_more && rows.is_some() && new.count > old.count);
    let difference = |scope, field: Option<&Field>, recorded, present| Difference {
        kind: kind.clone(),
        scope,
        field: field.cloned(),
        recorded,
        present,
        is_uncertain,
    };
    let number = |side: &Side<'_>| Cells::All(Value::Int(side.count.into()));
    let mut found =
        Vec::from_iter(is_uncertain.then(|| difference(Scope::Whole, None, number(&old), number(&new))));
    if let Some((old_rows, new_rows)) = rows {
        for (was, is) in unlike_rows(&old_rows, &new_rows) {
            let scope = if old.count > 1 { Scope::Row(was) } else { Scope::Whole };
            let values = fields.iter().zip(&old_rows[was]).zip(&new_rows[is]);
            found.extend(values.filter(|((_, was), is)| !are_alike(was, is)).map(|((field, was), is)| {
                difference(scope, Some(field), Cells::All((*was).clone()), Cells::All((*is).clone()))
            }));
        }
    } else if old.count > 0 && new.count > 0 {
        let columns = fields.iter().zip(&old.columns).zip(&new.columns);
        found.extend(columns.filter(|((_, was), is)| !old.is_like(was, &new, is)).map(
            |((field, was), is)| {
                difference(Scope::Crowd(old.count), Some(field), (*was).clone(), (*is).clone())
            },
        ));
    }
    let outer = found.iter().filter(|difference| difference.hides_its_fields()).cloned().collect::<Vec<_>>();
    found.retain(|inner| !outer.iter().any(|outer| inner.is_inside(outer)));
    found
}

impl<'h> Side<'h> {
    /// Each object's values, unless they are a crowd.
    fn rows(&self) -> Option<Vec<Vec<&'h Value>>> {
        let row = |row: usize| self.columns.iter().map(|cells| cells.get(row)).collect();
        (self.count <= MOST_ROWS).then(|| (0..self.count as usize).map(row).collect())?
    }

    fn is_like(&self, was: &Cells, other: &Self, is: &Cells) -> bool {
        match (was, is) {
            (Cells::All(was), Cells::All(is)) => are_alike(was, is),
            (Cells::Crowd(was), Cells::Crowd(is)) if self.anchor == other.anchor && self.anchor != 0 => {
                (was.sum, was.tie) == (is.sum, is.tie)
            }
            _ => was.digest(self.count).sum == is.digest(other.count).sum,
        }
    }
}

fn are_alike(recorded: &Value, present: &Value) -> bool {
    match (recorded, present) {
        (Value::Reference(old), Value::Reference(new)) => {
            (old.kind.tags(), old.place, old.number) == (new.kind.tags(), new.place, new.number)
                && matches!(old.kind, Kind::Tagged(_)) == matches!(new.kind, Kind::Tagged(_))
                && types(&old.kind).iter().all(|name| types(&new.kind).contains(name))
        }
        (Value::Opaque(_), Value::Opaque(_)) => true,
        _ => recorded == present,
    }
}

/// The recorded rows that no present one equals, each with the one that is most like it. The order in which
/// objects were spawned makes no difference.
fn unlike_rows(old: &[Vec<&Value>], new: &[Vec<&Value>]) -> Vec<(usize, usize)> {
    let likeness =
        |was: usize, is: usize| old[was].iter().zip(&new[is]).filter(|(was, is)| are_alike(was, is)).count();
    let mut free = Vec::from_iter(0..new.len());
    let mut unmatched = Vec::from_iter(0..old.len());
    unmatched.retain(|&was| {
        let equal = free.iter().position(|&is| likeness(was, is) == old[was].len());
        equal.map(|at| free.remove(at)).is_none()
    });
    let pair = |was: usize| {
        let best = (0..free.len()).rev().max_by_key(|&at| likeness(was, free[at]))?;
        Some((was, free.remove(best)))
    };
    unmatched.into_iter().filter_map(pair).collect()
}

impl Difference {
    /// Whether a type, an item or a variant has come or gone, which says all that its fields would.
    fn hides_its_fields(&self) -> bool {
        let is_variant =
            [&self.recorded, &self.present].iter().all(|cells| matches!(cells, Cells::All(Value::Word(_))));
        self.field.as_ref().is_some_and(|field| field.aspect != Aspect::Value || is_variant)
    }

    fn is_inside(&self, outer: &Self) -> bool {
        let (Some(field), Some(whole)) = (&self.field, &outer.field) else { return false };
        let name = format!("{}.{}", whole.type_name, whole.path);
        self.scope == outer.scope && field > whole && field.is_within(&name)
    }
}
