//! The program holds a copy of the mod and the page, so a new file there needs a new build.

fn main() {
    for folder in ["mod", "textures", "docs", "rust/cli/page"] {
        println!("cargo::rerun-if-changed=../../{folder}");
    }
}
