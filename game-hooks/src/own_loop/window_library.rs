//! Explains the panic of a game that uses its window's library under test, where it has opened no window.

const LIBRARIES: [&str; 12] = [
    "macroquad",
    "miniquad",
    "ggez",
    "sdl2",
    "sdl3",
    "raylib",
    "winit",
    "glfw",
    "minifb",
    "fltk",
    "notan",
    "tetra",
];

pub(super) fn explain_panics() {
    let previous = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if let Some(library) = panic.location().and_then(|place| library_of(place.file())) {
            crate::log::hint(format!(
                "the panic is in {library}, and a test has no window. Call {library} only if `hooks.is_headless()` is false, \
                 also for the screen's size, the time and textures"
            ));
        }
        previous(panic);
    }));
}

/// Cargo unpacks a crate into a folder with its name, and its version unless it is vendored.
fn library_of(file: &str) -> Option<&'static str> {
    let folders = Vec::from_iter(file.split(['/', '\\']));
    let package = folders[..folders.iter().rposition(|folder| *folder == "src")?].last()?;
    LIBRARIES.into_iter().find(|name| {
        let version = package.strip_prefix(name).map(|rest| rest.trim_start_matches('-'));
        version.is_some_and(|version| version.chars().next().is_none_or(|first| first.is_ascii_digit()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_librarys_own_files_count() {
        assert_eq!(library_of("/cargo/src/index/macroquad-0.4.14/src/lib.rs"), Some("macroquad"));
        assert_eq!(library_of(r"C:\game\vendor\sdl2\src\sdl2\video.rs"), Some("sdl2"));
        assert_eq!(library_of("/games/macroquad-pong/src/main.rs"), None);
        assert_eq!(library_of("src/macroquad.rs"), None);
    }
}
