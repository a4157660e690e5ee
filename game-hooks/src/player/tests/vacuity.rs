//! A check that could not have failed is a failure.

use super::*;

#[test]
fn a_count_that_any_number_meets_fails() {
    for (attributes, expected) in [
        (r#"tag="Drone" count-min="0""#, "Unplayable"),
        (r#"tag="Drone" index="0" count-max="1""#, "Unplayable"),
        (r#"tag="Drone" count-min="0" count-max="2""#, "pass"),
    ] {
        assert_eq!(verdict(&format!("<Check {attributes}/>")), expected, "{attributes}");
    }
}

#[test]
fn an_absence_fails_beside_the_same_name_in_another_spelling() {
    for (attributes, expected) in [
        (r#"text="hello!" exists="false""#, "Unplayable"),
        (r#"text="HELLO" count="0""#, "Unplayable"),
        (r#"tag="late comer" exists="false""#, "Unplayable"),
        (r#"tag="swarm/Drone" count-max="1""#, "Unplayable"),
        (r#"tag="drone*" exists="false" duration="rest""#, "Unplayable"),
        (r#"text="Hullo" exists="false""#, "pass"),
    ] {
        assert_eq!(verdict(&format!(r#"<Check frame="6" {attributes}/>"#)), expected, "{attributes}");
    }
}

#[test]
fn a_type_that_is_only_remembered_must_exist_by_the_end() {
    assert_eq!(verdict(r#"<Remember name="before" with="Sped"/>"#), "UnknownType");
}
