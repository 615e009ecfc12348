//! Checks an override against its JSON Schema. serde would stop at the first mistake, and
//! would know neither its line nor the nearest valid key.

use serde_json::Value as Json;

use crate::yaml::Place;

/// Reports each key and value that does not fit, and says whether all did.
pub fn check(place: &Place, root: &Json) -> bool {
    Checker { root }.check(place, root)
}

struct Checker<'a> {
    root: &'a Json,
}

impl<'a> Checker<'a> {
    /// The schemas that a value may follow, with references and unions opened.
    fn choices(&self, schema: &'a Json) -> Vec<&'a Json> {
        let reference = schema["$ref"]
            .as_str()
            .and_then(|target| target.strip_prefix('#'));
        if let Some(target) = reference.and_then(|pointer| self.root.pointer(pointer)) {
            return self.choices(target);
        }
        match schema["anyOf"].as_array() {
            Some(choices) => choices.iter().flat_map(|one| self.choices(one)).collect(),
            None => vec![schema],
        }
    }

    fn check(&self, place: &Place, schema: &'a Json) -> bool {
        let choices = self.choices(schema);
        let found = type_of(place.json());
        let fits =
            |choice: &&&Json| types(choice).next().is_none() || types(choice).any(|ty| ty == found);
        let Some(schema) = choices.iter().find(fits) else {
            wrong_type(place, &choices);
            return false;
        };
        let results: Vec<bool> = match place.json() {
            Json::Object(_) => return self.check_object(place, schema),
            Json::Array(_) => place
                .elements()
                .map(|one| self.check(&one, &schema["items"]))
                .collect(),
            Json::String(word) => return check_word(place, word, schema),
            _ => return true,
        };
        results.into_iter().all(|sound| sound)
    }

    fn check_object(&self, place: &Place, schema: &'a Json) -> bool {
        let mut sound = true;
        for (key, entry) in place.entries() {
            let rule = schema["properties"]
                .get(key)
                .unwrap_or(&schema["additionalProperties"]);
            sound &= if *rule == false {
                let valid = schema["properties"]
                    .as_object()
                    .into_iter()
                    .flat_map(|keys| keys.keys());
                entry.unknown("key", key, valid).unwrap_or(false)
            } else {
                self.check(&entry, rule)
            };
        }
        let required = schema["required"].as_array().into_iter().flatten();
        for key in required
            .filter_map(Json::as_str)
            .filter(|key| place.json().get(key).is_none())
        {
            place.mistake(format!("the key `{key}` is missing"));
            sound = false;
        }
        sound
    }
}

fn check_word(place: &Place, word: &str, schema: &Json) -> bool {
    let Some(valid) = schema["enum"].as_array() else {
        return true;
    };
    let words = valid.iter().filter_map(Json::as_str);
    valid.iter().any(|one| one == word) || place.unknown("choice", word, words).unwrap_or(false)
}

fn wrong_type(place: &Place, choices: &[&Json]) {
    let expected = choices.iter().flat_map(|choice| types(choice));
    let mut expected: Vec<_> = expected.filter(|ty| *ty != "null").map(in_words).collect();
    expected.dedup();
    let found = match place.json() {
        Json::Array(_) | Json::Object(_) | Json::Null => in_words(type_of(place.json())).to_owned(),
        scalar => format!("`{scalar}`"),
    };
    place.mistake(format!("expected {}, found {found}", expected.join(" or ")));
}

fn types(schema: &Json) -> impl Iterator<Item = &str> {
    let several = schema["type"].as_array().into_iter().flatten();
    several.chain([&schema["type"]]).filter_map(Json::as_str)
}

fn type_of(value: &Json) -> &'static str {
    match value {
        Json::Null => "null",
        Json::Bool(_) => "boolean",
        Json::Number(number) if number.is_u64() => "integer",
        Json::Number(_) => "number",
        Json::String(_) => "string",
        Json::Array(_) => "array",
        Json::Object(_) => "object",
    }
}

fn in_words(ty: &str) -> &'static str {
    match ty {
        "null" => "nothing",
        "boolean" => "`true` or `false`",
        "integer" | "number" => "a whole number",
        "string" => "text",
        "array" => "a list",
        _ => "keys with values",
    }
}
