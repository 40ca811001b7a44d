//! Link flags for the library.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // The engine unloads Lua libraries at shutdown, while a worker thread may still be in this one.
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
}
