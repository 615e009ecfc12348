//! The schema is a superset of the official one.

use harness::Project;
use serde_json::Value;

use crate::released::facts::{Attributes, Fact, Facts};
use crate::released::{breaking, current};

const FLAGS: [&str; 5] = [
    "required",
    "optional",
    "computed",
    "sensitive",
    "write_only",
];

pub fn official() -> Facts {
    Facts::parse(include_str!("../../fixtures/official-schema.txt"))
}

#[test]
fn the_cli_sees_the_official_types_and_flags_and_no_new_required_argument() {
    let project = Project::new(crate::BIN);
    let answer = project
        .run(&["providers", "schema", "-json"])
        .succeeds()
        .json();
    let (_, served) = entries(&answer["provider_schemas"])
        .next()
        .expect("the provider");
    let mut seen = Facts::default();
    for (heading, expected) in official().0 {
        let schema = match heading.rsplit_once(' ') {
            Some(("resource", name)) => &served["resource_schemas"][name],
            Some(("data source", name)) => &served["data_source_schemas"][name],
            _ => &served["provider"],
        };
        assert_eq!(schema["version"], 0, "the version of {heading}");
        let attributes = of_block(&schema["block"], "");
        for (path, fact) in expected {
            let visible = Fact::new(fact.ty.clone(), FLAGS.map(|flag| (flag, fact.is(flag))));
            assert_eq!(
                attributes.get(&path),
                Some(&visible),
                "`{path}` of {heading}"
            );
        }
        seen.0.insert(heading, attributes);
    }
    let mut newly_required = breaking::changes(&official(), &seen);
    newly_required.retain(|change| change.ends_with("required"));
    assert_eq!(newly_required, [""; 0]);
}

#[test]
fn defaults_and_replacements_differ_only_where_the_switching_guide_says() {
    assert_eq!(
        breaking::changes(&official(), &current::facts()),
        [
            r#"resource cloider_database: `plan` changed its default from "hobby" to initially "hobby""#
        ],
    );
}

fn of_block(block: &Value, prefix: &str) -> Attributes {
    let mut facts = Attributes::new();
    for (name, one) in entries(&block["attributes"]).chain(entries(&block["block_types"])) {
        let (ty, inner) = match (
            one["nesting_mode"].as_str(),
            one["nested_type"]["nesting_mode"].as_str(),
        ) {
            (Some(nesting), _) => (format!("block({nesting})"), &one["block"]),
            (_, Some(nesting)) => (format!("nested({nesting})"), &one["nested_type"]),
            _ => (spell(&one["type"]), &Value::Null),
        };
        facts.extend(of_block(inner, &format!("{prefix}{name}.")));
        facts.insert(
            format!("{prefix}{name}"),
            Fact::new(ty, FLAGS.map(|flag| (flag, one[flag] == true))),
        );
    }
    facts
}

fn spell(ty: &Value) -> String {
    match (ty.as_str(), ty[0].as_str()) {
        (Some(scalar), _) => scalar.to_owned(),
        (_, Some(collection)) => format!("{collection}({})", spell(&ty[1])),
        _ => ty.to_string(),
    }
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}
