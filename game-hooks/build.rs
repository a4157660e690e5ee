//! Gives short names to the combinations of features that the source tests for.

fn main() {
    let has = |feature: &str| std::env::var_os(format!("CARGO_FEATURE_{feature}")).is_some();
    let engine = has("BEVY_0_19") || has("BEVY_0_20");
    let target = |key: &str| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    // With a static C library, `getrandom` 0.3 and later look no function up, and read /dev/urandom.
    let can_pin = target("OS") == "linux" && !target("FEATURE").split(',').any(|it| it == "crt-static");
    let aliases = [
        ("pins_entropy", has("PIN_ENTROPY") && !has("INERT") && can_pin),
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
