//! Each key in the reference has an example, taken from a file that the generator builds.

use codegen::CONVENTIONS;
use serde_json::Value as Json;

use crate::project::{RELEASES, TODAY};

/// A key with its value, under the reference's heading for the object that holds it.
#[derive(Debug)]
struct Use {
    group: String,
    key: String,
    value: Json,
}

#[test]
fn every_key_has_an_example_that_builds() {
    let (page, built) = (&TODAY.output["docs/reference/overrides.md"], built());
    assert_eq!(faults(page, &built), [""; 0]);

    let example = "`by: [type, name]`";
    for (wrong, fault) in [
        ("", "Adopt.by has no example"),
        (
            "`duplicates: refused`",
            "the example of Adopt.by does not use it",
        ),
        ("`by: [tipe]`", "no override holds the example of Adopt.by"),
    ] {
        assert_eq!(faults(&page.replace(example, wrong), &built), [fault]);
    }
}

#[test]
fn every_pattern_on_a_page_has_words() {
    let lacks_words = |page: &str| {
        page.contains("that the API asks for") || page.contains("that the API reserves")
    };
    let pages = TODAY
        .output
        .iter()
        .filter(|(path, page)| path.starts_with("docs/") && lacks_words(page));
    let paths: Vec<_> = pages.map(|(path, _)| path.as_str()).collect();
    assert_eq!(
        paths, [""; 0],
        "write `x-must` beside each pattern in the document"
    );
}

fn faults(page: &str, built: &[Use]) -> Vec<String> {
    let mut faults = Vec::new();
    for (root, schema) in schemas() {
        let inner = schema["$defs"].as_object().unwrap().iter();
        for (group, object) in inner
            .map(|(name, one)| (&**name, one))
            .chain([(root, &schema)])
        {
            let keys = object["properties"].as_object().into_iter().flatten();
            faults.extend(keys.filter_map(|(key, _)| fault(page, group, key, built)));
        }
    }
    faults
}

fn fault(page: &str, group: &str, key: &str, built: &[Use]) -> Option<String> {
    let Some(example) = example(page, group, key) else {
        return Some(format!("{group}.{key} has no example"));
    };
    let Some(value) = example.get(key) else {
        return Some(format!("the example of {group}.{key} does not use it"));
    };
    let holds = |one: &Use| one.group == group && one.key == key && is_excerpt(value, &one.value);
    (!built.iter().any(holds)).then(|| format!("no override holds the example of {group}.{key}"))
}

fn example(page: &str, group: &str, key: &str) -> Option<Json> {
    let (_, rest) = page.split_once(&format!("\n## {group}\n"))?;
    let mut section = rest.lines().take_while(|line| !line.starts_with("## "));
    let row = section.find(|line| line.starts_with(&format!("| `{key}` |")))?;
    let (_, cell) = row.strip_suffix("` |")?.rsplit_once(" | `")?;
    Some(yaml(cell))
}

fn is_excerpt(part: &Json, whole: &Json) -> bool {
    match (part, whole) {
        (Json::Object(part), Json::Object(whole)) => part
            .iter()
            .all(|(key, one)| whole.get(key).is_some_and(|other| is_excerpt(one, other))),
        (Json::Array(part), Json::Array(whole)) => part
            .iter()
            .all(|one| whole.iter().any(|other| is_excerpt(one, other))),
        _ => part == whole,
    }
}

/// Every key of every file that was built.
fn built() -> Vec<Use> {
    let [overrides, conventions] = schemas();
    let builds = RELEASES.iter().map(|(_, build)| build).chain([&*TODAY]);
    let mut uses = Vec::new();
    for (path, text) in builds.flat_map(|build| &build.overrides) {
        let (group, schema) = if path == CONVENTIONS {
            &conventions
        } else {
            &overrides
        };
        collect(&yaml(text), group, schema, schema, &mut uses);
    }
    uses
}

fn collect(value: &Json, group: &str, rule: &Json, schema: &Json, uses: &mut Vec<Use>) {
    if let Some(name) = rule["$ref"]
        .as_str()
        .and_then(|to| to.strip_prefix("#/$defs/"))
    {
        return collect(value, name, &schema["$defs"][name], schema, uses);
    }
    for choice in rule["anyOf"].as_array().into_iter().flatten() {
        collect(value, group, choice, schema, uses);
    }
    for element in value.as_array().into_iter().flatten() {
        collect(element, group, &rule["items"], schema, uses);
    }
    for (key, value) in value.as_object().into_iter().flatten() {
        let own = rule["properties"].get(key);
        if own.is_some() {
            uses.push(Use {
                group: group.to_owned(),
                key: key.clone(),
                value: value.clone(),
            });
        }
        collect(
            value,
            group,
            own.unwrap_or(&rule["additionalProperties"]),
            schema,
            uses,
        );
    }
}

/// Each with the heading of its outermost keys.
fn schemas() -> [(&'static str, Json); 2] {
    [("File", "override"), ("Conventions", "conventions")].map(|(group, name)| {
        let text = &TODAY.output[&format!("generated/{name}.schema.json")];
        (group, serde_json::from_str(text).unwrap())
    })
}

fn yaml(text: &str) -> Json {
    let options = serde_saphyr::options! { strict_booleans: true };
    serde_saphyr::from_str_with_options(text, options).expect(text)
}
