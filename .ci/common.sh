# What .ci/quick, .ci/run and .ci/trials share.

# Outside the checkout, so that a second run on the same machine need not build Bevy again.
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/retake/target}"
export CARGO_INCREMENTAL=0
export RETAKE_NO_SKIP=1 RETAKE_REQUIRE_GPU=1
# Retake behaves differently on a CI server. With this, a contributor's run sees what the server's does.
export CI=true

# Tests hold the path of the checkout that they were built in, and Cargo would reuse another checkout's if they are newer.
if [ "$(cat "$CARGO_TARGET_DIR/checkout" 2>/dev/null)" != "$PWD" ]; then
    find . -name target -prune -o -name '*.rs' -exec touch {} +
    mkdir -p "$CARGO_TARGET_DIR"
    printf '%s\n' "$PWD" >"$CARGO_TARGET_DIR/checkout"
fi

web=wasm32-unknown-unknown

step() {
    printf '\n== %s (after %d s)\n' "$*" "$SECONDS"
    "$@"
}

# Installs these, and those that are given.
install_packages() {
    local wanted=(
        build-essential pkg-config libasound2-dev                    # linking, and Bevy's audio
        mesa-vulkan-drivers libvulkan1                               # screenshots with no GPU
        xvfb xdotool openbox libxkbcommon-x11-0 libxcursor1 libxi6   # a real window
        "$@"
    )
    dpkg --status "${wanted[@]}" >/dev/null 2>&1 && return
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update --quiet
    "${as_root[@]}" apt-get install --quiet --yes "${wanted[@]}"
}

install_components() {
    cargo fmt --version && cargo clippy --version || rustup component add rustfmt clippy
    rustup target add "$web"
}

# What .ci/quick and .ci/run both begin with: formatting, lints and types.
check_sources() {
    step cargo fmt --all --check
    for workspace in trials trials/bevy-0-19 trials/explore trials/online bench/full-game bench/small-game examples/own-loop; do
        step cargo fmt --check --manifest-path "$workspace/Cargo.toml"
    done
    step check_scripts
    step cargo clippy --locked --workspace --all-targets -- --deny warnings
}

# The scripts of the report's page, and of the page that plays a web build.
check_scripts() {
    npm --version || install_packages nodejs npm
    [ node_modules -nt package-lock.json ] || npm ci --no-audit --no-fund
    npm run check
}
