//! The lines that sound and graphics drivers print on a machine that has neither. They explain no failure.

/// How the libraries' own lines begin.
const BEGINNINGS: &[&str] = &[
    "ALSA lib ",
    // JACK.
    "Cannot connect to server socket",
    "Cannot connect to server request channel",
    "jack server is not running",
    "JackShmReadWritePtr::",
    "connect(2) call to /dev/shm/jack",
    "attempt to connect to server failed",
    // Mesa and libwayland.
    "libEGL warning:",
    "libEGL debug:",
    "libGL error:",
    "MESA:",
    "MESA-",
    "TU: error:",
    "pci id for fd ",
    "glx: failed to create",
    "failed to load driver:",
    "vulkan: No DRI3 support",
    "Note: you can probably enable DRI3",
    "WARNING: lavapipe is not a conformant",
    "WARNING: radv is not a conformant",
    "error: XDG_RUNTIME_DIR ",
];

/// The modules that log about the machine's devices. Their errors are no noise.
const LOG_TARGETS: &[&str] = &["wgpu_hal", "bevy_render::renderer", "bevy_audio::audio_output"];

/// `line` is without colour codes.
pub(super) fn is_noise(line: &str) -> bool {
    BEGINNINGS.iter().any(|beginning| line.starts_with(beginning)) || is_device_log(line)
}

/// A log line is a time, a level, a target with a colon, and the message.
fn is_device_log(line: &str) -> bool {
    let mut fields = line.split_whitespace().skip(1);
    let is_in =
        |target: &str, module: &str| target.strip_prefix(module).is_some_and(|rest| rest.starts_with(':'));
    matches!(fields.next(), Some("INFO" | "WARN"))
        && fields.next().is_some_and(|target| LOG_TARGETS.iter().any(|module| is_in(target, module)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_drivers_say_of_the_machine_is_noise() {
        for (line, expected) in [
            ("ALSA lib confmisc.c:855:(parse_card) cannot find card '0'", true),
            ("error: XDG_RUNTIME_DIR is invalid or not set in the environment.", true),
            ("2026-01-01T00:00:00Z  WARN wgpu_hal::gles::egl: No config found!", true),
            ("2026-01-01T00:00:00Z ERROR wgpu_hal::vulkan: device lost", false),
            ("2026-01-01T00:00:00Z  WARN wgpu_hall_of_fame: empty", false),
            ("2026-01-01T00:00:00Z  WARN game: ALSA lib is missing", false),
        ] {
            assert_eq!(is_noise(line), expected, "{line}");
        }
    }
}
