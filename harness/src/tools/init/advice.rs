//! What `init` leaves to the user.

use super::Engine;
use super::features::{self, BevyFeatures};
use super::origin::HOOKS;
use super::plugins::Integration;
use super::sources::{Sources, code_lines};
use crate::base::text::{sanitize, show_path};
use crate::project::Package;

const PLUGIN_GROUPS: [&str; 2] = ["DefaultPlugins", "MinimalPlugins"];

/// Paragraphs to print.
pub(super) fn next_steps(
    package: &Package,
    sources: &Sources,
    engine: &Engine,
    features: &BevyFeatures,
) -> Vec<String> {
    let missing = missing_features(package, engine);
    let mut steps = Vec::from_iter((!missing.is_empty()).then(|| {
        format!("The game already depends on `{HOOKS}`. Add these features to it: {}", missing.join(", "))
    }));
    if engine.is_bevy && engine.has("bevy_ui") && !engine.missing_for_ui().is_empty() {
        let missing = engine.missing_for_ui().join(", ");
        steps.push(format!(
            "The hooks' `ui` feature, which finds and clicks things by their text, is off: it would add {missing} \
             to the game's Bevy."
        ));
    }
    steps.extend(randomness_step(engine));
    steps.extend(if engine.is_bevy { bevy_step(sources) } else { Some(OWN_LOOP_STEP.into()) });
    for integration in &engine.integrations {
        if let Integration::Line { call, advice } = integration
            && !sources.mention(call)
        {
            steps.push(advice.clone());
        }
    }
    steps.push(match features.to_build.join(",").as_str() {
        "" => "Then run: cargo test --test replays".into(),
        list => format!("Then run: cargo test --test replays --features {list}"),
    });
    steps
}

/// What the game needs of the hooks and has not turned on. A dependency that was there is never edited.
fn missing_features(package: &Package, engine: &Engine) -> Vec<String> {
    let hooks = Vec::from_iter(
        package
            .dependencies
            .iter()
            .filter(|dependency| dependency.name == HOOKS && dependency.kind.is_none()),
    );
    let is_on = |name: &String| {
        hooks.iter().any(|hooks| {
            let forwarded = ["/", "?/"].map(|joint| format!("{}{joint}{name}", features::key(hooks)));
            hooks.features.contains(name)
                || (hooks.uses_default_features && ["ui", "render"].contains(&name.as_str()))
                || package.features.values().flatten().any(|entry| forwarded.contains(entry))
        })
    };
    engine.features().into_iter().filter(|name| !hooks.is_empty() && !is_on(name)).collect()
}

/// What `pin-entropy` does for this game, and what it does not.
fn randomness_step(engine: &Engine) -> Option<String> {
    let (pinned, unpinned): (Vec<_>, Vec<_>) =
        engine.randomness.iter().partition(|generator| generator.can_be_pinned());
    let mut lines = Vec::from_iter(pinned.first().map(|first| {
        format!(
            "{}, so the game needs the hooks' `pin-entropy` feature. It makes random numbers follow a replay's \
             seed, but only on Linux, Windows and the web, and not where the C library is linked statically (`crt-static`, musl). \
             It does not reach a generator that is seeded with the time.",
            first.describe()
        )
    }));
    if !pinned.is_empty() && !cfg!(any(target_os = "linux", windows)) {
        lines.push(
            "`pin-entropy` does not work on this system. For replays to be steady here, seed the game's \
             generators from `ReplayContext::random`."
                .into(),
        );
    }
    if pinned.iter().any(|generator| generator.source.name == "fastrand") {
        lines.push("It does not reach `fastrand` on threads that the game starts itself.".into());
    }
    lines.extend(unpinned.iter().map(|generator| {
        format!(
            "{}, which Retake cannot be relied on to pin: seed it from `ReplayContext::random`.",
            generator.describe()
        )
    }));
    (!lines.is_empty()).then(|| lines.join("\n"))
}

const OWN_LOOP_STEP: &str =
    "The game has its own loop. Connect to the harness before it, and ask what to do in each frame:

    let mut hooks = retake_hooks::own_loop::Hooks::connect();
    let mut game = hooks.start(|context| MyGame::new(context.seed()));
    match hooks.frame(&mut game) { … }

The documentation of `retake_hooks::own_loop` has a whole example.";

/// The line to change, unless it has been changed.
fn bevy_step(sources: &Sources) -> Option<String> {
    if sources.mention(".replayable()") {
        return None;
    }
    let found = sources.0.iter().find_map(|(source, path)| Some((path, plugin_line(source)?)));
    let (place, line) = match found {
        Some((path, (number, line))) => (format!("in {}:{number}", show_path(path)), sanitize(&line)),
        None => {
            ("where the game adds Bevy's plugins".into(), ".add_plugins(DefaultPlugins.replayable())".into())
        }
    };
    Some(format!(
        "Change one line {place}, and import the trait:\n\n    use retake_hooks::Replayable;\n\n    {line}"
    ))
}

/// The line on which the plugin group's expression ends, with the call added there.
fn plugin_line(source: &str) -> Option<(usize, String)> {
    let (number, group) = code_lines(source)
        .find_map(|(number, line)| Some((number, PLUGIN_GROUPS.iter().find(|g| line.contains(**g))?)))?;
    let line_start: usize = source.split_inclusive('\n').take(number - 1).map(str::len).sum();
    let start = line_start + source[line_start..].find(group)?;
    let mut depth = 0_u32;
    let length = source[start..].find(|character| {
        let is_end = depth == 0 && matches!(character, ',' | ';' | ')');
        match character {
            '(' | '{' | '[' => depth += 1,
            ')' | '}' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_end
    })?;
    let (before, after) = source.split_at(start + source[start..start + length].trim_end().len());
    let line = format!("{}.replayable(){}", before.lines().last()?, after.lines().next().unwrap_or_default());
    Some((before.lines().count(), line.trim().to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_call_goes_at_the_end_of_the_plugin_group() {
        for (source, number, line) in [
            (
                "use bevy::DefaultPlugins;\n// DefaultPlugins\n  .add_plugins(DefaultPlugins)\n",
                3,
                ".add_plugins(DefaultPlugins.replayable())",
            ),
            (
                "app.add_plugins((MinimalPlugins, Mine));",
                1,
                "app.add_plugins((MinimalPlugins.replayable(), Mine));",
            ),
            ("x.add_plugins(DefaultPlugins.set(W {\r\n a: f(1, 2),\r\n}))\r\n.run();", 3, "}).replayable())"),
            ("add_plugins(\n DefaultPlugins\n .set(A)\n .set(B),\n)", 4, ".set(B).replayable(),"),
        ] {
            assert_eq!(plugin_line(source), Some((number, line.to_owned())));
        }
        assert_eq!(plugin_line("fn main() {}"), None);
    }
}
