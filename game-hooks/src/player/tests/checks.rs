//! The edges of each kind of check, and what a failed one says.

use retake_protocol::TypeRole;

use super::*;

#[derive(Reflect)]
struct Body {
    mass: f64,
    marks: [u8; 2],
    label: String,
    blank: String,
    mood: Mood,
    wish: Option<Mood>,
}

#[derive(Reflect)]
struct Wrapped(Speed);

/// Has three lamps, of which the last is hidden, and one more from frame 2. The ghost is there on frame 0 alone.
struct Room {
    clock: Clock,
    body: Body,
    speed: Speed,
    wrapped: [Wrapped; 2],
}

impl Game for Room {
    fn input(&mut self, _: &Input) {}

    fn describe<'a>(&'a mut self, scene: &mut Scene<'a>) {
        let (frame, [first, second]) = (self.clock.0, &mut self.wrapped);
        scene.resource(&mut self.clock);
        scene.object("Crate").with(&mut self.body).with(&mut self.speed).with(first);
        scene.object("Parcel").with(second);
        for index in 0..3 {
            scene.object("Lamp").hidden(index == 2);
        }
        (frame >= 2).then(|| scene.object("Lamp"));
        (frame == 0).then(|| scene.object("Ghost"));
        scene.object("Secret").text("Psst").hidden(true);
        scene.object("Sign").text("Open");
    }
}

/// The summary, with every failure in it.
fn in_room(root: &str, events: &str) -> Summary {
    let loaded =
        retake_format::parse_replay(&format!("<Replay {root}>{events}</Replay>"), Path::new("a.xml"));
    let mut player = Player::new(Request::test(loaded.unwrap_or_else(|error| panic!("{error}")).replay));
    let (label, blank) = (" a".to_owned(), String::new());
    let mut room = Room {
        clock: Clock(0),
        body: Body { mass: 2.0, marks: [1, 2], label, blank, mood: Mood::Calm, wish: None },
        speed: Speed { speed: 1.0 },
        wrapped: [2.0, 3.0].map(|speed| Wrapped(Speed { speed })),
    };
    let (mut types, mut failures) = (Types::default(), Vec::new());
    loop {
        let step = types.with_scene(&mut room, |scene| player.step(scene, LastUpdate::default()));
        for report in step.reports {
            let Report::Failure(failure) = report else { continue };
            failures.push(*failure);
        }
        if let Status::Ended(mut closing) = step.status {
            let Some(Report::Finished(mut summary)) = closing.pop() else { panic!("no summary came") };
            summary.failures.splice(..0, failures);
            return *summary;
        }
        room.clock.0 += 1;
    }
}

/// `pass`, `expected | actual` for a mismatch, or else the kind of the first failure.
fn said(events: &str) -> String {
    match in_room("", events).failures.first().map(|failure| &failure.problem) {
        None => "pass".to_owned(),
        Some(Problem::Mismatch { expected, actual }) => format!("{expected} | {actual}"),
        Some(other) => format!("{other:?}").split(' ').next().unwrap().to_owned(),
    }
}

#[track_caller]
fn assert_checks(cases: &[(&str, &str)]) {
    for (attributes, expected) in cases {
        assert_eq!(said(&format!("<Check {attributes}/>")), *expected, "{attributes}");
    }
}

#[test]
fn a_count_holds_up_to_its_bound_and_no_further() {
    assert_checks(&[
        (r#"tag="Lamp" count="3""#, "pass"),
        (r#"tag="Lamp" count="2""#, "count 2 | count 3"),
        (r#"tag="Lamp" count="4""#, "count 4 | count 3"),
        (r#"tag="Lamp" count-min="3" count-max="3""#, "pass"),
        (r#"tag="Lamp" count-min="4""#, "count at least 4 | count 3"),
        (r#"tag="Lamp" count-max="2""#, "count at most 2 | count 3"),
        (r#"tag="Lamp" exists="false""#, "it does not exist | count 3"),
        (r#"tag="Sign" exists="false""#, "it does not exist | it exists"),
        (r#"tag="Nobody" count="0""#, "pass"),
        (r#"tag="Nobody" count="2""#, "count 2 | count 0"),
        (r#"tag="Lamb" count="2""#, "NotFound"),
        (r#"tag="Nobody""#, "NotFound"),
        (r#"with="Nothing""#, "UnknownType"),
    ]);
}

#[test]
fn a_failed_count_names_an_object_only_where_one_is_to_blame() {
    for (attributes, object) in [
        (r#"tag="Lamp" count="2""#, false),
        (r#"tag="Lamp" exists="false""#, true),
        (r#"tag="Sign" count="2""#, true),
    ] {
        let summary = in_room("", &format!("<Check {attributes}/>"));
        assert_eq!(summary.failures[0].object.is_some(), object, "{attributes}");
    }
}

#[test]
fn visibility_is_judged_for_every_object_that_is_meant() {
    assert_checks(&[
        (r#"tag="Sign" visible="true""#, "pass"),
        (r#"tag="Sign" visible="false""#, "hidden | visible"),
        (r#"tag="Secret" visible="true""#, "visible | hidden"),
        (r#"text="Psst" visible="false""#, "pass"),
        (r#"text="Psst""#, "NotFound"),
        (r#"tag="Lamp" visible="true""#, "Several"),
        (r#"tag="Lamp" each="true" visible="true""#, "visible | hidden"),
        (r#"tag="Lamp" count-min="1" visible="true""#, "visible | hidden"),
        (r#"tag="Nobody" each="true" visible="true""#, "NotFound"),
    ]);
}

#[test]
fn what_is_seen_is_not_checked_before_the_first_update() {
    for (attributes, frames) in
        [(r#"text="Open""#, 1), (r#"tag="Sign" visible="true""#, 1), (r#"tag="Sign""#, 0)]
    {
        assert_eq!(in_room("", &format!("<Check {attributes}/>")).frames, frames, "{attributes}");
    }
}

#[test]
fn a_remembered_number_is_taken_off() {
    for (subject, condition, expected) in [
        (r#"tag="Lamp""#, r#"count="1""#, "pass"),
        (r#"tag="Lamp""#, r#"count="4""#, "count 4 | count 1"),
        (r#"tag="Ghost""#, r#"count="0""#, "count 0 | count -1"),
        (r#"resource="Clock""#, r#"equals="2""#, "pass"),
        (r#"resource="Clock""#, r#"equals="3""#, "3 | 2 (2 minus n)"),
    ] {
        let events =
            format!(r#"<Remember name="n" {subject}/><Check frame="2" {subject} minus="n" {condition}/>"#);
        assert_eq!(said(&events), expected, "{events}");
    }
}

#[test]
fn only_what_is_not_there_is_absent() {
    assert_checks(&[
        (r#"tag="Parcel" component="Body" exists="false""#, "pass"),
        (r#"tag="Parcel" component="Body" exists="true""#, "Absent"),
        (r#"tag="Crate" component="Body" exists="true""#, "pass"),
        (r#"tag="Crate" property="mood.level" not="1""#, "not 1 | not there: the path ends at Calm"),
    ]);
}

#[test]
fn a_value_is_compared_and_shown_as_it_is() {
    assert_checks(&[
        (r#"tag="Crate" property="mass" equals="2.5" tolerance="0.5""#, "pass"),
        (r#"tag="Crate" property="mass" equals="3" tolerance="0.5""#, "3 (give or take 0.5) | 2"),
        (r#"tag="Crate" property="mass" equals="2" above="3" tolerance="0.5""#, "above 3 | 2"),
        (r#"tag="Crate" property="mass" equals="3""#, "3 | 2"),
        (r#"tag="Crate" property="mass" not="NaN""#, "not NaN | 2"),
        (r#"tag="Crate" property="marks" contains="2""#, "pass"),
        (r#"tag="Crate" property="marks" contains="3""#, "contains 3 | [1, 2]"),
        (r#"tag="Crate" property="label" equals="""#, r#""" | " a""#),
        (r#"tag="Crate" property="blank" equals="a ""#, r#""a " | """#),
        (r#"tag="Crate" property="mood" matches="^Ca""#, "pass"),
        (r#"tag="Crate" property="mood" matches="^An""#, "matches ^An | Calm"),
        (r#"tag="Crate" property="wish" matches="None""#, "matches None | None"),
        (r#"tag="Crate" property="wish" above="0""#, "above 0 | None"),
    ]);
}

#[test]
fn a_property_alone_means_the_component_that_has_it_most_directly() {
    assert_checks(&[
        (r#"tag="Crate" property="speed" equals="1""#, "pass"),
        (r#"tag="Parcel" property="speed" equals="3""#, "pass"),
    ]);
    for (property, valid_name, invalid_name) in [("mas", "mass", "x"), ("speed.x", "", "mass")] {
        let summary = in_room("", &format!(r#"<Check tag="Crate" property="{property}" equals="1"/>"#));
        let Problem::NoProperty { valid, .. } = &summary.failures[0].problem else { panic!("{summary:?}") };
        let has = |name: &str| valid.iter().any(|valid| valid == name);
        assert_eq!((has(valid_name), has(invalid_name)), (!valid_name.is_empty(), false), "{valid:?}");
    }
}

#[test]
fn each_unknown_type_that_was_taken_for_absent_fails_once_at_the_end() {
    let absent = |subject| format!(r#"<Check {subject} exists="false"/>"#);
    let events = [r#"with="Aa""#, r#"with="Aa""#, r#"with="Bb""#, r#"resource="Aa""#].map(absent).concat();
    let summary = in_room("", &(events + r#"<Wait duration="3"/>"#));
    let unknown = summary.failures.iter().map(|failure| match &failure.problem {
        Problem::UnknownType { role, name, .. } => (*role, name.as_str(), failure.frame),
        other => panic!("{other:?}"),
    });
    let expected =
        [(TypeRole::Component, "Aa", 3), (TypeRole::Component, "Bb", 3), (TypeRole::Resource, "Aa", 3)];
    assert_eq!(Vec::from_iter(unknown), expected);
}

#[test]
fn each_name_that_never_matched_is_warned_of_once() {
    let absent = |tag| format!(r#"<Check frame="1" tag="{tag}" exists="false"/>"#);
    let events = ["Aa", "Aa", "Ghost", "Bb"].map(absent).concat();
    let present = r#"<Check tag="Sign"/><Check tag="Parcel" component="Body" exists="false"/>"#;
    let warnings = in_room("", &(events + present)).warnings;
    let names = Vec::from_iter(warnings.iter().map(|(_, text)| text.split('"').nth(1).unwrap()));
    assert_eq!(names, ["Aa", "Bb"]);
}

#[test]
fn a_known_failure_can_tell_an_object_that_has_gone_from_a_misspelt_one() {
    for (tag, has_existed) in [("Ghost", true), ("Gost", false)] {
        let summary = in_room(r#"known-failure="it flees""#, &format!(r#"<Check frame="2" tag="{tag}"/>"#));
        let Problem::NotFound { existed, .. } = summary.failures[0].problem else { panic!("{summary:?}") };
        assert_eq!(existed, has_existed, "{tag}");
    }
}

#[test]
fn a_text_that_never_matched_is_warned_of() {
    assert_eq!(in_room("", r#"<Check text="Opne" exists="false"/>"#).warnings.len(), 1);
}

#[test]
fn a_failure_says_how_long_it_was_waited_for() {
    assert_eq!(in_room("", r#"<Check tag="Nobody" within="7"/>"#).failures[0].waited, 7);
}

#[test]
fn a_tolerance_is_as_precise_as_the_value() {
    assert_eq!(verdict(r#"<Check tag="Hero" property="speed" equals="0" tolerance="0.1"/>"#), "pass");
    assert_eq!(verdict(r#"<Check tag="Hero" property="speed" equals="0" tolerance="0.099"/>"#), "Mismatch");
}

#[test]
fn an_object_is_judged_enabled_and_in_view() {
    assert_checks(&[
        (r#"tag="Sign" enabled="true""#, "pass"),
        (r#"tag="Sign" enabled="false""#, "disabled | enabled"),
        (r#"tag="Secret" in-view="true""#, "in view | out of view: it is hidden"),
    ]);
}

#[test]
fn always_passes_over_a_missing_subject_but_needs_it_once() {
    let always =
        |attributes: &str| said(&format!(r#"<Check {attributes} duration="always"/><Wait duration="5"/>"#));
    for (attributes, expected) in [
        (r#"tag="Ghost" count="1""#, "count 1 | count 0"),
        (r#"tag="Ghost" count-max="1""#, "pass"),
        (r#"tag="Ghost" count="2""#, "count 2 | count 1"),
        (r#"tag="Lamp" count-max="3""#, "count at most 3 | count 4"),
        (r#"tag="Ghots" count="1""#, "NotFound"),
        (r#"tag="*" component="Wrapped" property="speed" max="3" each="true""#, "pass"),
        (r#"tag="*" component="Wrapped" property="speed" max="2" each="true""#, "at most 2 | 3"),
        (r#"tag="Lamp" component="Body" property="mass" max="9" each="true""#, "Absent"),
        (r#"tag="Crate" property="mas" max="9""#, "NoProperty"),
        (r#"tag="Crate" component="Body" property="marks[2]" max="9""#, "NoProperty"),
        (r#"resource="Clok" max="9""#, "UnknownType"),
        (r#"resource="Clock" max="4""#, "at most 4 | 5"),
    ] {
        assert_eq!(always(attributes), expected, "{attributes}");
    }
}

#[test]
fn finite_looks_at_every_float_in_a_value() {
    assert_checks(&[
        (r#"tag="Crate" component="Body" finite="true""#, "pass"),
        (r#"tag="Crate" property="mass" finite="false""#, "not finite | 2"),
        (r#"tag="Crate" property="label" finite="true""#, "BadValue"),
    ]);
    for lost in ["NaN", "inf", "-inf"] {
        let events = format!(
            r#"<Set tag="Crate" property="mass" value="{lost}"/><Check tag="Crate" component="Body" finite="true"/>"#
        );
        assert!(said(&events).starts_with("finite | "), "{lost}: {}", said(&events));
    }
}
