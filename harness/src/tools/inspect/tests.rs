use retake_format::model::{Action, Condition, Locator, Replay, Subject, TagPart, TagPattern};
use retake_protocol::{ComponentState, Field, ObjectState, OnScreen, WorldState};

use super::checks::checks;
use super::filter::Filter;
use super::tree::tree;

const AWKWARD: &str = " <a> & \"b\" ${c} */\\\t\n\u{202e}";

fn component(name: &str, own: bool, fields: &[(&str, &str)]) -> ComponentState {
    let field = |(path, value): &(&str, &str)| Field {
        path: (*path).into(),
        value: (*value).into(),
        checkable: *path != "image",
    };
    let fields = fields.iter().map(field).collect();
    ComponentState {
        name: name.into(),
        own,
        notable: name != "GlobalTransform",
        reflected: name != "Brain",
        fields,
        changed_by: None,
    }
}

fn object(path: &str, components: Vec<ComponentState>) -> ObjectState {
    let tag = path.rsplit('/').next().filter(|name| !name.starts_with('[')).map(String::from);
    let locator = tag.as_ref().map(|tag| Locator { tag: TagPattern::parse(tag), ..Locator::default() });
    ObjectState {
        path: path.into(),
        depth: path.matches('/').count() as u32,
        tag,
        text: None,
        visible: true,
        locator,
        components,
        on_screen: None,
    }
}

pub(in crate::tools) fn world() -> WorldState {
    let place = [
        ("translation", "-120.5, 64.25, 0"),
        ("rotation", "0, 0, 0.7071068, 0.7071068"),
        ("scale", "1, 1, 1"),
    ];
    let player = vec![
        component("Brain", true, &[]),
        component("GlobalTransform", false, &[("0", "noise")]),
        component("Player", true, &[]),
        component("Shield", true, &[("active", "true"), ("image", "shield.png")]),
        component("Transform", false, &place),
    ];
    let objects = vec![
        object("Players", Vec::new()),
        object("Players/Red", player),
        ObjectState { text: Some("Ann".into()), ..object("Players/Red/[Text]", Vec::new()) },
        ObjectState {
            visible: false,
            ..object("Players/Blue", vec![component("Team", true, &[("", "Blue")])])
        },
        object("[Observer]", Vec::new()),
    ];
    let (resources, states) =
        (vec![component("Score", true, &[("points[0]", "3")])], vec![("Screen".into(), "Match".into())]);
    WorldState { frame: 90, objects, resources, states, ..WorldState::default() }
}

fn load(events: &str) -> Replay {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.xml"), format!("<Replay>{events}</Replay>")).unwrap();
    retake_format::load_replay(&folder.path().join("a.xml")).unwrap().replay
}

#[test]
fn the_default_view_leaves_the_noise_out() {
    let world = world();
    let selection = Filter::default().select(&world).unwrap().overview().unwrap();
    let text =
        tree(&selection, "frame 90 (1.5 s)") + &checks(&selection, 90, &load("<Key key=\"A\"/>"), None);
    insta::assert_snapshot!(anstream::adapter::strip_str(&text));
}

#[test]
fn an_overview_leads_with_states_and_the_screen_and_folds_models_and_crowds() {
    let place = || component("Transform", false, &[("translation", "1, 2, 3")]);
    let own = |name: &str| component(name, true, &[]);
    let button = |is_enabled| OnScreen::Button {
        caption: Some("Play".into()),
        locator: Some(Locator { text: Some("\"Go\"".into()), ..Locator::default() }),
        is_enabled,
    };
    let mut objects =
        vec![object("Fox", vec![own("Player"), own("RigidBody")]), object("Fox/[Scene]", Vec::new())];
    objects.extend((0..300).map(|bone| object(&format!("Fox/[Scene]/Bone {bone}"), vec![place()])));
    objects.push(object("Fox/[Scene]/Bone 299/Paw", vec![own("Weapon")]));
    objects.extend((0..200).map(|coin| object(&format!("Coin {coin}"), vec![own("Coin")])));
    for file in ["tile.glb"; 6].into_iter().chain(["cake.glb"]) {
        objects.push(object("[object]", vec![component("WorldAssetRoot", false, &[("", file)])]));
        objects.extend((0..4).map(|_| object("[object]/Mesh", Vec::new())));
    }
    objects.extend([
        object("[Wall]", vec![own("RigidBody"), place()]),
        ObjectState {
            text: Some("Paused".into()),
            on_screen: Some(OnScreen::Text),
            ..object("[Text]", Vec::new())
        },
        ObjectState { on_screen: Some(button(true)), ..object("[Button]", Vec::new()) },
        ObjectState { on_screen: Some(button(false)), ..object("[Button] #2", Vec::new()) },
    ]);
    let world = WorldState {
        objects,
        resources: vec![
            component("Gravity", true, &[("0", "9.81")]),
            component("Map", true, &[("cell", "0"); 20]),
        ],
        unread_states: vec!["Phase".into()],
        plugin_types: vec!["RigidBody".into(), "Gravity".into()],
        ..world()
    };
    let overview = Filter::default().select(&world).unwrap().overview().unwrap();
    insta::assert_snapshot!(anstream::adapter::strip_str(&tree(&overview, "frame 90 (1.5 s)")));
    let fox = Filter { tag: TagPattern::parse("Fox"), ..Filter::default() }.select(&world).unwrap();
    assert_eq!((fox.objects.len(), fox.overview().is_none()), (303, true));
}

#[test]
fn filters_narrow_it_or_say_what_would_match() {
    let tag = |tag| Filter { tag: TagPattern::parse(tag), ..Filter::default() };
    let component = |name: &str| Filter { component: vec![name.into()], ..Filter::default() };
    let world = world();
    for (filter, expected) in [
        (tag("Players/R*"), "Players/Red, Players/Red/[Text]"),
        (Filter { with: vec!["Team".into()], ..Filter::default() }, "Players/Blue"),
        (Filter { text: Some("an".into()), ..tag("Red") }, "Players/Red/[Text]"),
        (component("GlobalTransform"), "Players/Red"),
        (tag("Blue/Red"), "no object matches the filters"),
        (tag("Bleu"), "no object matches the filters\nhelp: did you mean `Blue`?"),
        (component("Sheild"), "nothing has the type `Sheild`\nhelp: did you mean `Shield`?"),
    ] {
        let paths = filter.select(&world).map(|found| {
            assert!(found.states.is_empty() && found.resources.is_empty());
            found.objects.iter().map(|shown| shown.object.path.as_str()).collect::<Vec<_>>().join(", ")
        });
        assert_eq!(paths.unwrap_or_else(|miss| miss), expected);
    }
}

#[test]
fn a_pasted_check_reads_back_as_the_very_same_tag_and_value() {
    let locator = Locator { tag: Some(TagPattern(vec![TagPart::literal(AWKWARD)])), ..Locator::default() };
    let components = vec![component("Label<u8>", true, &[("0", AWKWARD), ("1", "not for XML: \0")])];
    let world = WorldState {
        objects: vec![ObjectState { locator: Some(locator.clone()), ..object("x", components) }],
        ..WorldState::default()
    };
    for (events, lines) in [("<Key key=\"A\"/>", 2), ("<Click text=\"Play\"/>", 7)] {
        let pasted = checks(&Filter::default().select(&world).unwrap(), 90, &load(events), None);
        assert_eq!(pasted.lines().count(), lines, "{pasted}");
        let replay = load(&pasted);
        let check = replay
            .events()
            .find_map(|event| if let Action::Check(check) = &event.action { Some(check) } else { None })
            .unwrap();
        let (component, property) = (Some("Label<u8>".into()), Some("0".into()));
        assert_eq!(check.subject, Subject::Component { locator: locator.clone(), component, property });
        assert_eq!(check.conditions, [Condition::Equals(AWKWARD.into())]);
    }
}
