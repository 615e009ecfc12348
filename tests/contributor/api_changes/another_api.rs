//! No hand-written code is tied to the project's own document.

use std::fs;

use harness::Project;

use super::Checkout;

#[test]
fn the_provider_compiles_from_the_document_of_another_api() {
    if !harness::skips::rebuilds_requested() {
        return;
    }
    let fixture = harness::root().join("tests/fixtures/another-api");
    let checkout = Checkout::new();
    for folder in ["openapi", "schema-overrides", "examples/resources"] {
        checkout.swap_folder(folder, &fixture.join(folder));
    }
    checkout.build().unwrap();

    let example = fixture.join("examples/resources/cloider_lantern/resource.tf");
    let example = fs::read_to_string(example).unwrap();
    let project = Project::new(checkout.provider());
    project.write(&example).validate().succeeds();
    let too_short = project.write(example.replace("0.75", "0.25")).validate();
    too_short.fails().says("`wick_length` must be at least 0.5");
}
