//! The menus' words, in English or in Dutch.

use std::sync::OnceLock;

use retake_hooks::ReplayContext;

/// The `<Option>` in which a recording of ordinary play keeps the player's language.
pub const LANGUAGE_OPTION: &str = "language";

/// It is no resource, since it never changes and is no part of a match.
static IS_DUTCH: OnceLock<bool> = OnceLock::new();

/// Bevy's built-in font has nothing but ASCII. `{}` stands for a name or a number.
const DUTCH: &[(&str, &str)] = &[
    ("New Game", "Nieuw spel"),
    ("NEW GAME", "NIEUW SPEL"),
    ("Options", "Opties"),
    ("OPTIONS", "OPTIES"),
    ("Quit", "Afsluiten"),
    ("Back", "Terug"),
    ("PAUSED", "PAUZE"),
    ("Resume", "Doorgaan"),
    ("Rematch", "Revanche"),
    ("Main Menu", "Hoofdmenu"),
    ("Done", "Klaar"),
    ("Cancel", "Annuleren"),
    ("Player One", "Speler 1"),
    ("Player Two", "Speler 2"),
    ("Player Three", "Speler 3"),
    ("Player Four", "Speler 4"),
    ("Pilots", "Piloten"),
    ("Lives", "Levens"),
    ("Screen shake", "Schudden"),
    ("Sparks", "Vonken"),
    ("Announcer", "Omroeper"),
    ("Energy shield", "Energieschild"),
    ("Ricochet", "Kaatsen"),
    ("Rapid fire", "Snelvuur"),
    ("On", "Aan"),
    ("Off", "Uit"),
    ("Who is {}?", "Wie is {}?"),
    ("{} wins", "{} wint"),
    ("A draw", "Gelijkspel"),
    ("Best score: {}", "Topscore: {}"),
    ("Eight waves. One winner. Mind your friends.", "Acht golven. Een winnaar. Let op je vrienden."),
    ("The computer takes the last seats", "De computer neemt de laatste plaatsen"),
    (
        "Every ship starts with a shield that takes one hit",
        "Elk schip begint met een schild dat een treffer opvangt",
    ),
    (
        "Lasers bounce twice, and then hit their owner too",
        "Lasers kaatsen twee keer, en raken dan ook de schutter",
    ),
    ("Twice the lasers", "Twee keer zoveel lasers"),
    ("No drones: the last pilot flying wins", "Geen drones: wie het laatst vliegt, wint"),
    (
        "Hold fire to strafe. Dash through drones to ram them",
        "Blijf vuren om zijwaarts te gaan. Sprint door drones om ze te rammen",
    ),
    ("Type a name, or spell it with the d-pad", "Typ een naam, of spel hem met de d-pad"),
];

/// The player's language, such as `nl`.
pub fn system_language() -> String {
    let locale = cfg_select! {
        target_family = "wasm" => web_sys::window().and_then(|window| window.navigator().language()),
        _ => std::env::var("LANG").ok(),
    };
    locale.unwrap_or_default().chars().take_while(char::is_ascii_alphabetic).collect()
}

pub(crate) fn choose(context: &ReplayContext) {
    IS_DUTCH
        .get_or_init(|| context.option(LANGUAGE_OPTION).map_or_else(system_language, str::to_owned) == "nl");
}

/// What has no translation stays as it is.
pub(crate) fn say(english: &'static str) -> &'static str {
    let translation =
        DUTCH.iter().find(|(known, _)| *known == english).filter(|_| IS_DUTCH.get() == Some(&true));
    translation.map_or(english, |(_, dutch)| dutch)
}
