//! Has the linker keep what the splitter in `finish-build` needs.

fn main() {
    let is = |variable, value| std::env::var(variable).is_ok_and(|own| own == value);
    if is("CARGO_CFG_TARGET_ARCH", "wasm32") && is("PROFILE", "release") {
        println!("cargo::rustc-link-arg-bins=--emit-relocs");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
