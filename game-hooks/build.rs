//! Gives short names to the combinations of features and settings that the source tests for.

fn main() {
    let has = |feature: &str| std::env::var_os(format!("CARGO_FEATURE_{feature}")).is_some();
    let engine = has("BEVY_0_19") || has("BEVY_0_20");
    let is_linux = std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux");
    let is_web = std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm");
    let aliases = [
        ("web", is_web),
        ("pins_entropy", has("PIN_ENTROPY") && !has("INERT") && (is_linux || is_web)),
        // A profile that optimises the engine covers this crate too, whether with `"*"` or as `retake init` writes it.
        ("unoptimised", std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0")),
        ("egui", has("BEVY_EGUI_0_42")),
        ("reflect", has("REFLECT_0_19") != has("REFLECT_0_20")),
        ("engine", engine && has("REFLECT_0_19") != has("REFLECT_0_20")),
    ];
    for (name, is_on) in aliases {
        println!("cargo::rustc-check-cfg=cfg({name})");
        if is_on {
            println!("cargo::rustc-cfg={name}");
        }
    }
    println!("cargo::rerun-if-changed=build.rs");
}
