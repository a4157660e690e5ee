//! Gives short names to the combinations of features and settings that the source tests for.

fn main() {
    let has = |feature: &str| std::env::var_os(format!("CARGO_FEATURE_{feature}")).is_some();
    let engine = has("BEVY_0_19") || has("BEVY_0_20");
    let is_linux = std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux");
    let is_web = std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm");
    let target = |name: &str| std::env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    let patches_imports = target("OS") == "windows" && !has("INERT");
    let pins_entropy = has("PIN_ENTROPY") && !has("INERT") && (is_linux || is_web || patches_imports);
    let knows_system_calls = is_linux && ["x86_64", "aarch64"].contains(&&*target("ARCH"));
    // The seal passes calls on to the C library's own functions, which only a shared one keeps apart from its namesakes.
    let has_shared_library = target("ENV") == "gnu" && !target("FEATURE").contains("crt-static");
    let seals = knows_system_calls && has_shared_library && !has("INERT");
    let aliases = [
        ("web", is_web),
        ("pins_entropy", pins_entropy),
        ("seals", seals),
        ("patches_imports", patches_imports),
        ("defines_syscall", seals || knows_system_calls && pins_entropy),
        // A profile that optimises the engine covers this crate too, whether with `"*"` or as `retake init` writes it.
        ("unoptimised", std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0")),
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
