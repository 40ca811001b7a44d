//! The program holds a copy of the mod, so a new file there needs a new build.

fn main() {
    for folder in ["mod", "textures", "docs"] {
        println!("cargo::rerun-if-changed=../../{folder}");
    }
}
