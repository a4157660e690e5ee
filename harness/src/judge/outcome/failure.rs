//! Puts a failure that the game reported into words.

use retake_format::model::{Action, Subject};
use retake_protocol::{Failure, Leak, LogLine, Problem, TypeRole};

use super::{Fault, FaultKind, TestContext};
use crate::base::text::{alternatives, count, output_line};
use crate::judge::action;

/// Of a layout's flaws, or of leaks.
const MOST_FINDINGS: usize = 500;

impl Fault {
    /// `held_later` is the frame on which the check would have held.
    pub(crate) fn of_failure(context: TestContext<'_>, failure: &Failure, held_later: Option<u64>) -> Self {
        let action = context.action(failure.site.place);
        let action = action.as_ref();
        let opening =
            format!("{} failed at {}", what_failed(action, &failure.problem), context.moment(failure.frame));
        let headed = |cause: &str| match cause {
            "" => Self::new(FaultKind::Check, &opening),
            cause => Self::new(FaultKind::Check, format!("{opening}: {cause}")),
        };
        let mut fault = describe(&failure.problem, headed)
            .facts("object", &failure.object)
            .facts("waited", (failure.waited > 0).then(|| count(failure.waited, "frame")))
            .facts("message", &failure.message)
            .facts("note", &failure.notes);
        if let Some(later) = held_later.and_then(|frame| frame.checked_sub(failure.frame)) {
            let advice = if failure.waited > 0 { "raise its limit to" } else { "add" };
            let within = failure.waited + later;
            fault = fault.help(format!(
                "it would have held {} later: {advice} within=\"{within}\"",
                count(later, "frame")
            ));
        }
        if let Some(state) = &failure.state {
            fault = fault.with_state(state);
        }
        let check = action.and_then(Action::condition);
        let (is_check, has_value) =
            (check.is_some(), check.is_some_and(|check| !matches!(check.subject, Subject::Object(_))));
        if let Problem::Layout { flaws } = &failure.problem {
            fault.outlines =
                flaws.iter().take(MOST_FINDINGS).flat_map(|flaw| flaw.outlines.clone()).collect();
        }
        fault.follow = match failure.problem {
            Problem::Mismatch { .. } if is_check => Some(failure.site.place),
            Problem::NotFound { existed: true, .. } if has_value => Some(failure.site.place),
            _ => None,
        };
        fault.subject = action.and_then(Action::locator).cloned().map(Box::new);
        (fault.frame, fault.waited) = (Some(failure.frame), failure.waited);
        fault.excusable = failure.problem.is_unmet_condition();
        fault.steps = match failure.problem {
            Problem::NotFound { .. } | Problem::Several { .. } | Problem::Absent { .. } => {
                vec![context.inspect_step(failure.frame), context.watch_step(failure.frame)]
            }
            Problem::UnknownType { .. } | Problem::NoProperty { .. } | Problem::BadValue { .. } => {
                vec![context.inspect_step(failure.frame)]
            }
            Problem::Checksum { last_good, .. } => {
                fault.since = last_good;
                vec![context.watch_step(last_good.unwrap_or(0)), context.doctor_step(), context.bless_step()]
            }
            Problem::ChecksumCount { .. } => vec![context.bless_step()],
            Problem::AmbiguousType { .. }
            | Problem::AmbiguousProperty { .. }
            | Problem::NotReflected { .. }
            | Problem::Unplayable { .. } => Vec::new(),
            _ => vec![context.watch_step(failure.frame)],
        };
        match action {
            Some(Action::Check(check)) if check.hold.lasts_to_the_end() => {
                fault.steps.extend(context.shrink_step())
            }
            Some(Action::CheckLayout(_) | Action::CheckLeaks(_)) => {}
            Some(action) if action::is_mark(action) => {
                fault.steps.extend(context.repair_step().into_iter().chain([context.bless_step()]));
            }
            Some(action) if action.is_check() && action::golden(action).is_none() && fault.excusable => {
                fault.steps.extend(context.repair_step());
            }
            _ => {}
        }
        if failure.site.place == context.loaded.replay.settings.place && action.is_none() {
            context.locate_at_root(fault).of_peer(failure.site.peer.as_deref())
        } else {
            context.locate(fault, &failure.site)
        }
    }
}

fn what_failed(action: Option<&Action>, problem: &Problem) -> &'static str {
    action.filter(|_| !matches!(problem, Problem::QuitEarly { .. })).map_or("replay", action::noun)
}

/// `headed` makes a fault whose headline ends in this cause.
fn describe(problem: &Problem, headed: impl Fn(&str) -> Fault) -> Fault {
    match problem {
        Problem::Mismatch { expected, actual } => {
            headed("").fact("expected", visible(expected)).fact("actual", visible(actual))
        }
        Problem::NotFound { wanted, near, existed } => {
            let gone = existed.then_some("one did match earlier in the run");
            suggest(headed(&format!("no object matches {wanted}")).facts("note", gone), near)
        }
        Problem::Several { wanted, count, objects } => {
            let more = count.saturating_sub(objects.len() as u64);
            headed(&format!("{count} objects match {wanted}"))
                .facts("matches", objects.iter().cloned().chain((more > 0).then(|| format!("and {more} more"))))
                .help("single one out with a longer `tag`, `text`, `with` or index=\"0\"; a check can take each=\"true\"")
        }
        Problem::Hidden { by } => headed("the object is hidden").facts("hidden by", by),
        Problem::Covered { by } => headed("another object lies over it")
            .fact("covered by", by)
            .help("close what covers it first, or aim at a free part with `at`"),
        Problem::Unreachable { reason } => headed("the pointer cannot get there").fact("reason", reason),
        Problem::Absent { role, name, has } => {
            let owner = if *role == TypeRole::Component { "the object" } else { "the game" };
            headed(&format!("{owner} has no {} `{name}`", role_name(*role))).facts("it has", list(has))
        }
        Problem::UnknownType { role, name, near } => {
            let fault = headed(&format!("the game knows no {} `{name}`", role_name(*role)));
            if near.is_empty() { fault.help(how_to_reflect(*role, name)) } else { suggest(fault, near) }
        }
        Problem::AmbiguousType { name, paths } => headed(&format!("several types are named `{name}`"))
            .facts("types", paths)
            .help("write the full path of the one that you mean"),
        Problem::NotReflected { role, name, remedy } => {
            let code: String = remedy.lines().map(|line| format!("\n    {line}")).collect();
            headed(&format!("the {} `{name}` is not reflected", role_name(*role)))
                .help(format!("add this to the game:{code}"))
        }
        Problem::NoProperty { owner, property, near, valid } => suggest(
            headed(&format!("`{owner}` has no property `{property}`")).facts("it has", list(valid)),
            near,
        ),
        Problem::AmbiguousProperty { property, components } => {
            let example = components.first().map_or("…", String::as_str);
            headed(&format!("several components have the property `{property}`"))
                .facts("components", list(components))
                .help(format!("say which, as in component=\"{example}\""))
        }
        Problem::BadValue { value, type_name, reason, near } => suggest(
            headed(&format!("`{value}` does not fit the type `{type_name}`")).fact("reason", reason),
            near,
        ),
        Problem::LogMissing { wanted, recent, earlier } => {
            let fault = headed("no such line was logged")
                .fact("wanted", wanted)
                .facts("last lines", recent.iter().map(log_line));
            match earlier {
                Some(line) => fault
                    .fact("too early", log_line(line))
                    .help("that line came before the one that the last <CheckLog> matched, and a row of them asserts an order"),
                None => fault,
            }
        }
        Problem::LogForbidden { line, by_suite } => headed("a forbidden line was logged")
            .fact("line", log_line(line))
            .facts("note", by_suite.then_some("the suite's `fail-on-log` forbids this level")),
        Problem::Checksum { expected, actual, last_good } => headed("the state's checksum differs")
            .fact("expected", expected)
            .fact("actual", actual)
            .fact("last match", last_good.map_or("none".into(), |frame| format!("frame {frame}")))
            .help("a <Baseline> would name the object and the field: `retake upgrade` writes one for a replay that passes"),
        Problem::ChecksumCount { stored: 0, .. } => headed("<Checksums> has no values yet"),
        Problem::ChecksumCount { stored, needed } => {
            headed(&format!("<Checksums> has {}, but the replay needs {needed}", count(*stored, "value")))
        }
        Problem::QuitEarly { code } => headed(&format!(
            "the game quit with code {code} before the replay's end"
        ))
        .help(match code {
            0 => "if it is meant to quit here, add <CheckExit/> after the input that makes it".into(),
            code => format!(
                "if it is meant to quit here, add <CheckExit code=\"{code}\"/> after the input that makes it"
            ),
        }),
        Problem::Disabled { by } => headed("the object is disabled")
            .facts("disabled by", by)
            .help("to press it all the same, use <Move> and then <Mouse/>"),
        Problem::CallFailed { name, error } => headed(&format!("`{name}` gave an error")).facts("error", error.lines()),
        Problem::Layout { flaws } => {
            listing(headed(&format!("the layout has {}", count(flaws.len() as u64, "flaw"))), flaws.iter().map(|flaw| ("flaw", flaw.to_string())))
                .help("if one is meant to be so, name its tag or its [Type] in `exclude`")
        }
        Problem::Leaks { leaks } => {
            let rows = leaks.iter().map(|Leak { class, kind, more }| (class.as_str(), format!("{kind}: {more} more")));
            listing(headed("more is left than there was before"), rows).help(
                "if one is meant to stay, name it in `exclude`; for a cache, play the round trip once above the check",
            )
        }
        Problem::NotSame { fields, count } => {
            let name = |field: &str| if field.is_empty() { "the value".to_owned() } else { field.to_owned() };
            let first = fields.first().map(|(field, _)| name(field)).unwrap_or_default();
            let mut fault = headed(&format!("the peers differ in {first}"));
            for (field, values) in fields {
                fault = fault.facts("field", (fields.len() > 1).then(|| name(field)));
                fault = values.iter().fold(fault, |fault, (peer, value)| fault.fact(peer, visible(value)));
            }
            let more = count - fields.len() as u64;
            fault.facts("", (more > 0).then(|| format!("and {more} more")))
        }
        Problem::Unplayable { reason, remedy } => remedy.iter().fold(headed(reason), Fault::help),
    }
}

/// With each label only where it is not the one above.
fn listing<'l>(mut fault: Fault, mut rows: impl Iterator<Item = (&'l str, String)>) -> Fault {
    let mut above = "";
    for (label, value) in rows.by_ref().take(MOST_FINDINGS) {
        fault = fault.fact(if std::mem::replace(&mut above, label) == label { "" } else { label }, value);
    }
    match rows.count() {
        0 => fault,
        more => fault.fact("", format!("and {more} more")),
    }
}

fn suggest(fault: Fault, near: &[String]) -> Fault {
    if near.is_empty() { fault } else { fault.help(format!("did you mean {}?", alternatives(near))) }
}

/// Quotes a value that could not be told from another without.
fn visible(value: &str) -> String {
    if value.is_empty() || value.trim() != value { format!("\"{value}\"") } else { value.to_owned() }
}

fn list(names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| names.join(", "))
}

fn log_line(line: &LogLine) -> String {
    format!("frame {}, {}: {}", line.frame, line.level.name(), output_line(&line.message))
}

fn role_name(role: TypeRole) -> &'static str {
    match role {
        TypeRole::Component => "component",
        TypeRole::Resource => "resource",
        TypeRole::State => "state",
        TypeRole::Message => "message",
    }
}

/// A type that is not reflected may have no name at run time, so it looks just like a misspelt one.
fn how_to_reflect(role: TypeRole, name: &str) -> String {
    let code = match role {
        TypeRole::Component => "#[derive(Reflect)]\n    #[reflect(Component)]".to_owned(),
        TypeRole::Resource => "#[derive(Reflect)]\n    #[reflect(Resource)]".to_owned(),
        TypeRole::Message => "#[derive(Reflect)]\n    #[reflect(Message)]".to_owned(),
        TypeRole::State => format!("#[derive(Reflect)]\n    app.register_type_mutable_state::<{name}>();"),
    };
    format!("if the name is right, the game must reflect the type. In Bevy:\n    {code}")
}
