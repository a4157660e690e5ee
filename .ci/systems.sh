# Windows and macOS, from Linux. It needs .ci/common.sh. See docs/platforms.md.

windows=x86_64-pc-windows-gnu
macos=aarch64-apple-darwin
windows_folder="$CARGO_TARGET_DIR/windows"

# Makes the prefix that the tests run in, once.
make_wine_prefix() (
    export WINEPREFIX="$windows_folder/prefix" WINEDEBUG=-all
    [ ! -f "$WINEPREFIX/stock" ] || exit 0
    rm -rf "$WINEPREFIX"
    mkdir -p "$WINEPREFIX"
    env -u DISPLAY -u WAYLAND_DISPLAY WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' wine wineboot --init

    # Rust's standard library takes its random numbers from a DLL that Wine 8 lacks.
    local dll="$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
    [ -f "$dll" ] || x86_64-w64-mingw32-gcc -shared -o "$dll" .ci/wine/random.c -ladvapi32

    # A crash must end the game, and not wait for somebody to close the debugger's window.
    wine reg add 'HKLM\Software\Microsoft\Windows NT\CurrentVersion\AeDebug' /f /v Debugger /d ''
    wineserver --wait
    touch "$WINEPREFIX/stock"
)

install_wine() {
    # Without the preloader, Linux now and then puts a process's heap where Windows needs a page, and it cannot start.
    local packages=(gcc-mingw-w64-x86-64 wine wine64 wine64-preloader xauth)
    dpkg --status "${packages[@]}" >/dev/null 2>&1 || install_packages --no-install-recommends "${packages[@]}"
    rustup target add "$windows"
    make_wine_prefix
}

# Runs a command of Cargo for Windows, whose programs then run under Wine.
cargo_for_windows() (
    export WINEPREFIX="$windows_folder/prefix" WINEDEBUG=-all
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER="${around_wine-} $PWD/.ci/wine/run"
    cargo "$1" --locked --target "$windows" "${@:2}"
)

# For .ci/run: those of the plain fixture's tests that depend most on the system.
plain_fixture_on_windows() (
    install_wine
    export CARGO_TARGET_DIR="$windows_folder"
    cargo_for_windows test -p retake -p plain-fixture --test plain -- \
        systems:: saves:: processes:: verdicts::one_run its_own_copy_of_the_user_data randomness_is_not_pinned
)

# For .ci/trials: the tests of the harness and the plain fixture.
harness_on_windows() (
    install_wine
    # Some tests call Cargo, so they need the one for Windows. It stays out of the machine's own toolchains.
    local toolchain
    toolchain="$(rustc --version | cut -d ' ' -f 2)-$windows"
    export RETAKE_WINE_TOOLCHAIN="$windows_folder/rustup/toolchains/$toolchain"
    [ -d "$RETAKE_WINE_TOOLCHAIN" ] || RUSTUP_HOME="$windows_folder/rustup" \
        rustup toolchain install "$toolchain" --force-non-host --profile minimal --no-self-update

    export CARGO_TARGET_DIR="$windows_folder"
    # The other test targets need Chromium or nextest, which the prefix lacks.
    cargo_for_windows test -p retake -p plain-fixture --lib -- "$@"
    # With no copies of a paused game, a search starts a process for each try, and Wine is slow to start one.
    cargo_for_windows test -p retake -p plain-fixture --test plain -- \
        --skip explore:: --skip shrink:: --skip repair:: "$@"
    cargo_for_windows test -p retake -p plain-fixture --test plain -- \
        shrink::a_crash_comes_down explore::faults::a_crash_is_found
)

# Runs tests of a package that has Bevy.
test_game_on_windows() (
    install_wine
    export CARGO_TARGET_DIR="$windows_folder/game"
    # For screenshots: Wine's Direct3D 12 cannot compile wgpu's shaders, and its Vulkan needs a display, which a Wine
    # that is still running would not see.
    WINEPREFIX="$windows_folder/prefix" wineserver --wait
    export WGPU_BACKEND=vulkan
    around_wine='xvfb-run --auto-servernum' cargo_for_windows test --config .ci/wine/profile.toml "$@"
)

# For .ci/trials: the sample game's replays, from the same files as on Linux.
sample_game_on_windows() {
    test_game_on_windows -p arena --test replays
}

# For .ci/trials: the adapter's tests, with a short exploration that shrinks what it finds. One test needs an optimised game.
adapter_on_windows() {
    test_game_on_windows -p engine-fixture --test scenes --test engine -- --skip time_goes_to_the_innermost_work
}

lint_for() {
    rustup target add "$1"
    # Or else blake3 wants a C compiler for Apple's processors.
    CARGO_FEATURE_NO_NEON=1 cargo clippy --locked --target-dir "$windows_folder/lint" --target "$@" -- --deny warnings
}

# For .ci/run or .ci/trials, with "$windows" or "$macos".
lint_harness_for() {
    lint_for "$1" -p retake -p plain-fixture --all-targets
}

# For .ci/trials, with "$windows" or "$macos".
lint_adapter_for() {
    lint_for "$1" -p retake-hooks --features bevy-0-19,pin-entropy
}
