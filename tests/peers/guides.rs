//! What these guides show is what the tests apply.

use std::fs;

#[test]
fn guides_quote_their_examples_exactly() {
    let read = |path: String| fs::read_to_string(harness::root().join(path)).unwrap();
    for (guide, examples) in [
        (
            "kubernetes",
            &["kubernetes/stored/main.tf", "kubernetes/ephemeral/main.tf"][..],
        ),
        (
            "state-in-a-bucket",
            &[
                "state-in-bucket/bootstrap/main.tf",
                "state-in-bucket/project/main.tf",
            ],
        ),
        (
            "ci",
            &[
                "module-test/main.tf",
                "module-test/tests/environment.tftest.hcl",
            ],
        ),
    ] {
        let code: String = examples
            .iter()
            .map(|path| read(format!("examples/{path}")))
            .collect();
        let text = read(format!("docs/guides/{guide}.md"));
        let blocks: Vec<_> = text.split("```hcl\n").skip(1).collect();
        assert!(!blocks.is_empty(), "{guide} quotes nothing");
        for block in blocks {
            let (quoted, _) = block.split_once("```").unwrap();
            for part in quoted.split("\n\n") {
                assert!(
                    code.contains(part),
                    "{guide} has, and no example has:\n{part}"
                );
            }
        }
    }
}
