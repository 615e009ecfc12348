//! Checks an override against its JSON Schema. serde would stop at the first mistake, and
//! would know neither its line nor the nearest valid key.

use serde_json::Value as Json;

use super::implied::is_retired;
use crate::yaml::Location;

/// Reports each key and value that does not fit, and says whether all did.
pub fn check(location: &Location, root: &Json) -> bool {
    Checker { root }.check(location, root)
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

    fn check(&self, location: &Location, schema: &'a Json) -> bool {
        let choices = self.choices(schema);
        let fits = |choice: &&&Json| {
            types(choice).next().is_none() || types(choice).any(|ty| location.has_type(ty))
        };
        let Some(schema) = choices.iter().find(fits) else {
            location.wrong_type(
                choices
                    .iter()
                    .flat_map(|choice| types(choice))
                    .filter(|ty| *ty != "null"),
            );
            return false;
        };
        let results: Vec<bool> = match location.json() {
            Json::Object(_) => return self.check_object(location, schema),
            Json::Array(_) => location
                .elements()
                .map(|one| self.check(&one, &schema["items"]))
                .collect(),
            Json::String(word) => return check_word(location, word, schema),
            Json::Number(number) if schema["minimum"] == 0 && !number.is_u64() => {
                location.mistake("this number cannot be negative");
                return false;
            }
            _ => return true,
        };
        results.into_iter().all(|sound| sound)
    }

    fn check_object(&self, location: &Location, schema: &'a Json) -> bool {
        let mut sound = true;
        for (key, entry) in location.entries() {
            let rule = schema["properties"]
                .get(key)
                .unwrap_or(&schema["additionalProperties"]);
            sound &= if *rule == false {
                let valid = schema["properties"]
                    .as_object()
                    .into_iter()
                    .flatten()
                    .filter(|(_, rule)| !is_retired(rule))
                    .map(|(key, _)| key);
                entry.unknown("key", key, valid).unwrap_or(false)
            } else if entry.json().is_null() && schema["properties"].get(key).is_some() {
                entry.mistake(format!("the key `{key}` has no value"));
                false
            } else {
                self.check(&entry, rule)
            };
        }
        // A misspelt key is reported once, not as missing too.
        if !sound {
            return false;
        }
        let required = schema["required"].as_array().into_iter().flatten();
        for key in required
            .filter_map(Json::as_str)
            .filter(|key| location.json().get(key).is_none())
        {
            location.mistake(format!("the key `{key}` is missing"));
            sound = false;
        }
        sound
    }
}

fn check_word(location: &Location, word: &str, schema: &Json) -> bool {
    let Some(valid) = schema["enum"].as_array() else {
        return true;
    };
    let words = valid.iter().filter_map(Json::as_str);
    valid.iter().any(|one| one == word) || location.unknown("choice", word, words).unwrap_or(false)
}

fn types(schema: &Json) -> impl Iterator<Item = &str> {
    let several = schema["type"].as_array().into_iter().flatten();
    several.chain([&schema["type"]]).filter_map(Json::as_str)
}
