//! A kubeconfig never yields another cluster's credentials, nor loses its own in silence.

use harness::Feature;
use serde_json::{Value, json};

use crate::e2e::support::*;

const TWO_CLUSTERS: &str = "
clusters:
- { name: prod, cluster: { server: 'https://prod.example.com' } }
- { name: staging, cluster: { server: 'https://staging.example.com' } }
users:
- { name: prod, user: { token: do-not-show } }
- { name: staging, user: { token: do-not-show, client-key-data: 'do-not-show!' } }
contexts:
- { name: prod, context: { cluster: prod, user: prod } }
- { name: staging, context: { cluster: staging, user: staging } }
- { name: lost, context: { cluster: test, user: prod } }
";

fn parsed(name: &str) -> String {
    let call = format!("provider::cloider::parse_kubeconfig(sensitive(file({name:?})))");
    format!("output {name:?} {{\nvalue = {call}\nsensitive = true\n}}\n")
}

#[test]
fn parse_kubeconfig_names_what_is_wrong_with_a_file() {
    let project = project();
    if !project.cli().has(Feature::Functions) {
        return;
    }
    let cases = [
        (
            "current-context: stagin",
            r#"Its `current-context` is "stagin", and no context has that name. Its contexts are "prod", "staging", "lost"."#,
        ),
        ("", "and no `current-context`"),
        (
            "current-context: lost",
            r#"names the cluster "test", which it lacks"#,
        ),
        (
            "current-context: staging",
            "`client-key-data` is damaged: it is not base64",
        ),
        ("token: 'do-not-show", "not valid YAML at line 12"),
    ];
    let mut hcl = String::new();
    for (index, (last_line, _)) in cases.iter().enumerate() {
        let name = format!("file{index}");
        project.file(&name, format!("{TWO_CLUSTERS}{last_line}"));
        hcl += &parsed(&name);
    }
    let output = project.refuses(hcl);
    for (_, cause) in cases {
        output.says(cause).never_says("do-not-show");
    }

    let one_of_each = "
clusters: [{ name: a, cluster: { server: 'https://a.example.com' } }]
users: [{ name: b, user: { token: mine } }]";
    project.file("only", one_of_each).applies(parsed("only"));
    let expected = json!({ "host": "https://a.example.com", "token": "mine" });
    assert_has(&project.output("only"), expected);
}

#[test]
fn a_cluster_takes_no_parts_from_a_context_that_is_not_the_current_one() {
    let file = format!("{TWO_CLUSTERS}current-context: stagin");
    let project = project_with(|config| config.kubeconfig = Some(file.clone()));
    project.applies(cluster(&[]));
    let expected = json!({ "raw": file, "host": Value::Null, "token": Value::Null });
    assert_has(&project.resource(CLUSTER)["kube_config"], expected);
}
