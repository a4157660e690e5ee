//! With a made-up compiler. The trials have the real one build what `retake reflect` leaves.

use std::fs;

use super::*;

/// Gives the main file once it builds. `refuse` gives the errors of a text, each with the words that it points to.
fn reflected(
    files: &[(&str, &str)],
    refuse: fn(&str) -> Vec<(&'static str, &'static str)>,
) -> (String, Summary) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    }
    let (mut source, main) = (Source::default(), folder.path().join(files[0].0));
    modules::add_crate(&mut source, &main, Some("bevy".into()), false).unwrap();
    let mut plan = Plan::of(&source);
    let main_of = |draft: &Draft| draft.texts.get(&0).unwrap_or(&source.files[0].text).clone();
    let build = |draft: &Draft| {
        let text = main_of(draft);
        let said = refuse(&text).into_iter().map(|(words, message)| Diagnostic {
            is_error: message != "warning",
            message: message.into(),
            places: vec![(main.clone(), text.find(words).unwrap())],
            ..Diagnostic::default()
        });
        let said = Vec::from_iter(said);
        Ok((said.iter().all(|said| !said.is_error), said))
    };
    settle(&source, &mut plan, &build).unwrap();
    (main_of(&Draft::of(&source, &plan, Purpose::Change)), plan.summary(&source))
}

const BEFORE: &str = "\
use bevy::prelude::*;

/// Ünïcode.
#[derive(Component, Default)] // why
pub struct Player {
    bag: Bag,
    skin: Handle<Skin>,
}
type Bag = Vec<Item>;
/// A thing.
pub(crate) enum Item { Key }
#[derive(Asset, TypePath)]
struct Skin;
struct Unrelated;
#[derive(
    States,
    Clone,
)]
enum Screen { Title }
#[derive(Message)] struct Hit;
#[derive(Resource, Reflect)]
struct Pool<T>(T);
fn plugin(app: &mut App) {
    app.init_resource::<Pool<u8>>()
        .add_message::<Hit>();
}
";

const AFTER: &str = "\
use bevy::prelude::*;

/// Ünïcode.
#[derive(Component, Default, Reflect)] // why
#[reflect(Component)]
pub struct Player {
    bag: Bag,
    skin: Handle<Skin>,
}
type Bag = Vec<Item>;
/// A thing.
#[derive(Reflect)]
pub(crate) enum Item { Key }
#[derive(Asset, TypePath)]
struct Skin;
struct Unrelated;
#[derive(
    States,
    Clone,
    Reflect,
)]
#[reflect(State, FreelyMutableState)]
enum Screen { Title }
#[derive(Message, Reflect)] #[reflect(Message)] struct Hit;
#[derive(Resource, Reflect)]
#[reflect(Resource)]
struct Pool<T>(T);
fn plugin(app: &mut App) {
    app.init_resource::<Pool<u8>>()
        .add_message::<Hit>()
        .register_type::<Messages<Hit>>();
}

/// Bevy registers a generic type with a type that holds it.
#[derive(Reflect)]
struct ReflectedPoolu8(Pool<u8>);
";

#[test]
fn only_insertions_are_made_however_the_file_was_saved_and_only_once() {
    let savings: [fn(&str) -> String; 3] =
        [str::to_owned, |text| text.replace('\n', "\r\n"), |text| format!("\u{feff}{text}")];
    for save in savings {
        let (text, summary) = reflected(&[("main.rs", &save(BEFORE))], |_| Vec::new());
        assert_eq!((&text, summary.types), (&save(AFTER), 4));
        assert_eq!(reflected(&[("main.rs", &text)], |_| Vec::new()), (text, Summary::default()));
    }
}

#[test]
fn modules_are_found_as_the_compiler_finds_them() {
    let one = "#[derive(Component)] struct A;";
    let main = r#"mod a; mod b; #[path = "else/where.rs"] mod c; mod d { mod e; } #[cfg(test)] mod t; #[cfg(unix)] mod lost;"#;
    let files = [
        ("main.rs", main),
        ("a.rs", "mod inner;"),
        ("a/inner.rs", one),
        ("b/mod.rs", one),
        ("else/where.rs", one),
        ("d/e.rs", one),
        ("t.rs", one),
        ("stray.rs", one),
    ];
    assert_eq!(reflected(&files, |_| Vec::new()).1.types, 4);
}

#[test]
fn a_field_that_is_refused_is_ignored_and_missing_names_are_imported() {
    let before = "use bevy::prelude::Component;\n#[derive(Component)]\nstruct Radio {\n    volume: u8,\n    pub line: Socket,\n}\n";
    let (text, summary) = reflected(&[("main.rs", before)], |text| match () {
        () if !text.contains("prelude::Reflect;") => {
            vec![("Reflect)", "cannot find derive macro `Reflect` in this scope")]
        }
        () if !text.contains("ignore") => vec![("Socket", "not reflected"), ("Reflect)", "not reflected")],
        () if !text.contains("from_reflect") => vec![("Reflect)", "no default")],
        () => Vec::new(),
    });
    assert_eq!(
        text,
        "use bevy::prelude::Component;\nuse bevy::prelude::Reflect;\n#[derive(Component, Reflect)]\n\
         #[reflect(Component, from_reflect = false)]\nstruct Radio {\n    volume: u8,\n    #[reflect(ignore)]\n    pub line: Socket,\n}\n"
    );
    assert_eq!(summary.ignored, [("Radio.line".to_owned(), "Socket".to_owned())]);
}

#[test]
fn a_type_that_never_builds_or_cannot_be_tried_stays_as_it_is() {
    let before = "#[derive(Component)] struct Odd;\n#[cfg(on)] #[derive(Event)] struct On;\n#[cfg(off)] #[derive(Event)] struct Off;\n";
    let (text, summary) = reflected(&[("main.rs", before)], |text| match () {
        () if text.contains("is_this_built") => vec![("is_this_built", "warning")],
        () if text.contains("Component, Reflect") => vec![("Odd", "it will not do")],
        () => Vec::new(),
    });
    assert_eq!(text, before.replace("Event)] struct On", "Event, Reflect)] #[reflect(Event)] struct On"));
    let reasons = [("Off", "a `cfg` leaves it out of this build"), ("Odd", "it will not do")];
    assert_eq!(summary.left_alone, reasons.map(|(name, reason)| (name.to_owned(), reason.to_owned())));
}
