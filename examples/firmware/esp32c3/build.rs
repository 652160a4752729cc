//! Links with the memory layout that esp-hal provides, which includes `rwtext_hook.x`.

fn main() {
    println!("cargo::rustc-link-arg=-Tlinkall.x");
    println!("cargo::rustc-link-search={}", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rerun-if-changed=rwtext_hook.x");
}
