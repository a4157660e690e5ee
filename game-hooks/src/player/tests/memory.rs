//! `same-as` and `differs-from`.

use super::*;

#[test]
fn any_value_is_the_same_until_it_is_set() {
    for (property, value) in [
        ("alive", "false"),
        ("name", "Bo"),
        ("mood", "Calm"),
        ("huge", "18446744073709551614"),
        ("place", "1, -2"),
        ("items[1].name", "lamp"),
        ("scores[hard]", "1"),
        ("visited", "{1}"),
        ("lives", "None"),
    ] {
        let whole = format!(r#"tag="Hero" property="{}""#, property.split(['[', '.']).next().unwrap());
        let set = format!(r#"<Set tag="Hero" property="{property}" value="{value}"/>"#);
        let after = |change: &str, how: &str| {
            verdict(&format!(r#"<Remember name="a" {whole}/>{change}<Check {whole} {how}="a"/>"#))
        };
        let verdicts = [
            after("", "same-as"),
            after("", "differs-from"),
            after(&set, "same-as"),
            after(&set, "differs-from"),
        ];
        assert_eq!(verdicts, ["pass", "Mismatch", "Mismatch", "pass"], "{property}");
    }
}

#[test]
fn a_failure_names_the_part_that_differs() {
    let items = r#"tag="Hero" property="items""#;
    let events = format!(
        r#"<Remember name="a" {items}/><Set tag="Hero" property="items[1].name" value="lamp"/><Check {items} same-as="a"/>"#
    );
    let [expected, actual] =
        [r#"the same as a: [1].name = "key""#, r#"[1].name = "lamp""#].map(str::to_owned);
    assert_eq!(play(&events).failures[0].problem, Problem::Mismatch { expected, actual });
}

#[test]
fn counts_tolerances_and_nan_go_as_in_other_checks() {
    let compared = |subject: &str, how: &str| {
        verdict(&format!(r#"<Remember name="a" {subject}/><Check delay="6" {subject} {how}/>"#))
    };
    assert_eq!(compared(r#"tag="Drone""#, r#"same-as="a""#), "pass");
    assert_eq!(compared(r#"tag="drone""#, r#"same-as="a""#), "Unplayable");
    assert_eq!(compared(r#"tag="Latecomer""#, r#"same-as="a""#), "Mismatch");
    assert_eq!(compared(r#"resource="Clock""#, r#"same-as="a" tolerance="6""#), "pass");
    assert_eq!(compared(r#"resource="Clock""#, r#"same-as="a" tolerance="5""#), "Mismatch");
    for how in [r#"same-as="a""#, r#"differs-from="a""#] {
        assert_eq!(compared(r#"tag="Hero" property="lost""#, how), "Mismatch");
    }
    assert_eq!(
        verdict(
            r#"<Remember name="a" tag="Hero" property="name"/><Check resource="Clock" minus="a" equals="0"/>"#
        ),
        "BadValue"
    );
}
