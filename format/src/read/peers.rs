//! The elements of a replay with peers.

use super::checks::tolerance_of;
use super::fields::Fields;
use super::subjects::{FINDERS, locator, subject};
use super::values::{self, Read, ValueError};
use crate::limits;
use crate::model::{Action, CheckSame, Compared, Network, StateSelection};

const LONGEST_NAME: usize = 64;

/// It stands in lists, and in the names of files.
pub(super) fn peer_name(text: &str) -> Read<String> {
    let name = values::name(text)?;
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "-_ ".contains(letter));
    if is_plain && name.len() <= LONGEST_NAME {
        return super::goldens::file_name(&name);
    }
    let help = format!("use letters, digits, spaces, - and _, up to {LONGEST_NAME} bytes");
    Err(ValueError::new("is not a name for a peer").help(help))
}

fn several_peers(text: &str) -> Read<Vec<String>> {
    let names = values::list(text)?;
    if names.len() > limits::PEERS {
        return Err(ValueError::new("names too many peers").help(limits::too_many_peers()));
    } else if let Some(at) = (0..names.len()).find(|&at| names[..at].contains(&names[at])) {
        return Err(ValueError::new(format!("names `{}` twice", values::brief(&names[at]))));
    } else if names.len() < 2 {
        return Err(ValueError::new("names only one peer").help("write two, like \"host, guest\""));
    }
    Ok(names)
}

pub(super) fn network(fields: &mut Fields) -> Action {
    if fields.any_of(&["latency", "jitter", "loss", "duplicate", "reorder"]).is_none() {
        fields.lacks("`latency`, `jitter`, `loss`, `duplicate` or `reorder`", None);
    }
    let chance = |text: &str| {
        values::number_in(text, 0.0..=1.0)
            .map_err(|error| error.help("write a share: 0.1 is one packet in ten"))
    };
    let pair = |text: &str| {
        let error = || ValueError::new("names more than two peers").help("use a <Network> for each pair");
        several_peers(text)?.try_into().map_err(|_| error())
    };
    Action::Network(Box::new(Network {
        between: fields.get("between", pair),
        latency: fields.time("latency"),
        jitter: fields.time("jitter"),
        loss: fields.get("loss", chance),
        duplicate: fields.get("duplicate", chance),
        reorder: fields.get("reorder", chance),
    }))
}

pub(super) fn check_same(fields: &mut Fields) -> Option<Action> {
    let peers = fields.get("peers", several_peers).unwrap_or_default();
    let (tolerance, message) = (tolerance_of(fields), fields.string("message"));
    let [within, duration] = ["within", "duration"].map(|name| fields.time(name).unwrap_or(0));
    let compared = match fields.any_of(&["component", "resource", "state", "property"]) {
        Some(single) => {
            for name in ["components", "exclude"] {
                fields.forbid(
                    name,
                    &format!("cannot be combined with `{single}`, which names one value"),
                    None,
                );
            }
            if single == "component" && fields.any_of(FINDERS).is_none() {
                fields.forbid(
                    "component",
                    "needs an object",
                    Some("to compare a type on all objects, use `components`"),
                );
                return None;
            }
            Compared::Value(subject(fields)?)
        }
        None => Compared::State(StateSelection {
            root: locator(fields),
            components: fields.get("components", values::list).unwrap_or_default(),
            exclude: fields.get("exclude", values::list).unwrap_or_default(),
            precision: None,
        }),
    };
    Some(Action::CheckSame(Box::new(CheckSame { peers, compared, tolerance, within, duration, message })))
}
