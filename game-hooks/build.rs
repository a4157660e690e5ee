//! Gives short names to the combinations of features that the source tests for.

fn main() {
    let has = |feature: &str| std::env::var_os(format!("CARGO_FEATURE_{feature}")).is_some();
    let engine = has("BEVY_0_19") || has("BEVY_0_20");
    let aliases = [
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
