//! The guide's SSH key and the resources of `tests/fixtures/new-resources/`, each from `scaffold`
//! to its tests.

use harness::Cli;

use super::checkout::Checkout;
use super::{DOCUMENT, block};

const GUIDES_OWN: &str = "ssh_key";
const GUIDES_LIST: &str = "listSshKeys";
const FIXTURES: [(&str, &str); 3] = [
    ("volume", "listVolumes"),
    ("firewall", "listFirewalls"),
    ("database_user", "listDatabaseUsers"),
];
const TEST_TASK: &str = "cargo xtask test ";

/// The fixtures' files stay as `scaffold` writes them.
pub fn add(checkout: &Checkout) {
    let guides = ["paths:", "schemas:"].map(|key| block(&format!("{DOCUMENT}, under `{key}`")));
    checkout.describe(guides[0], guides[1]);
    for (name, _) in FIXTURES {
        let text = checkout.read(&format!("tests/fixtures/new-resources/{name}.yaml"));
        let (_, rest) = text.split_once("\npaths:\n").unwrap();
        let (paths, schemas) = rest.split_once("components:\n  schemas:\n").unwrap();
        checkout.describe(paths, schemas);
    }
    assert_eq!(
        block("a first draft").trim(),
        format!("cargo xtask scaffold {GUIDES_LIST}")
    );
    for list in FIXTURES
        .map(|(_, list)| list)
        .into_iter()
        .chain([GUIDES_LIST])
    {
        checkout.scaffold(list);
    }

    let path = format!("schema-overrides/{GUIDES_OWN}.yaml");
    assert_eq!(
        checkout.read(&path),
        block(&path),
        "the guide shows another draft"
    );
    for file in ["resource.tf", "change/override.tf"] {
        let path = format!("examples/resources/cloider_{GUIDES_OWN}/{file}");
        checkout.write(&path, block(&path));
    }
}

/// Runs each command of the guide, and one that names the SSH key for the others too.
pub fn pass_the_guides_tests(checkout: &Checkout) {
    let names = FIXTURES
        .map(|(name, _)| name)
        .into_iter()
        .chain([GUIDES_OWN]);
    for line in block("the tests of a new resource").lines() {
        let (setting, filters) = line.split_once(TEST_TASK).expect(line);
        let test = |variable: Option<(&str, &str)>| {
            let printed = checkout.test(&Cli::current().path, variable, filters);
            for filter in filters.split(' ') {
                let mut lines = printed.lines().filter(|line| line.starts_with("test "));
                assert!(
                    lines.any(|line| line.contains(filter)),
                    "no test is named `{filter}`"
                );
            }
            printed
        };
        let Some((variable, value)) = setting.trim().split_once('=') else {
            test(None);
            continue;
        };
        for name in names.clone() {
            let printed = test(Some((variable, &value.replace(GUIDES_OWN, name))));
            assert!(
                printed.contains(&format!("stories about {name}.")),
                "{printed}"
            );
        }
    }
}
