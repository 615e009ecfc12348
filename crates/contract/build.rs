//! Finds the project's document, which may be YAML or JSON.

use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=../../openapi");
    let is_json = Path::new("../../openapi/cloider.json").exists();
    let extension = if is_json { "json" } else { "yaml" };
    println!("cargo::rustc-env=DOCUMENT_PATH=openapi/cloider.{extension}");
}
