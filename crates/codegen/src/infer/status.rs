//! The words that a resource waits for: the API's, unless its override has others.

use super::declaration::Declaration;
use crate::CONVENTIONS;
use crate::conventions::{STATUS, check_status};
use crate::model::Role;
use crate::overrides::{Status, Waits};
use crate::shape::Shape;

pub fn words(declaration: &Declaration, object: &Shape) -> Option<Status> {
    let location = declaration.location.at("status");
    let field = || object.require(STATUS, "the object", &location);
    match &declaration.keys.status {
        Some(Waits::By(own)) => {
            let documented = field().map_or(&[][..], |field| &field.rules.one_of);
            let gone = own.gone.iter().map(|word| ("gone", word));
            for (key, word) in required(own).into_iter().chain(gone) {
                check_status(key, word, documented, &location);
            }
            Some(own.clone())
        }
        Some(Waits::Switch(true)) => {
            let words = of_api(declaration);
            if let Some(field) = field() {
                check_documented(declaration, &words, field);
            }
            Some(words)
        }
        Some(Waits::Switch(false)) => None,
        None if declaration.role == Role::Resource && declaration.id.is_some() => {
            inferred(declaration, object)
        }
        None => None,
    }
}

/// Two words are enough, so that a renamed word or field stops the build and not the waiting.
fn inferred(declaration: &Declaration, object: &Shape) -> Option<Status> {
    let words = of_api(declaration);
    let has_words = |field: &Shape| {
        let required = required(&words).into_iter();
        required
            .filter(|(_, word)| field.rules.one_of.contains(word))
            .count()
            >= 2
    };
    let Some(field) = object.field(STATUS) else {
        let (name, _) = object.fields().find(|(_, field)| has_words(field))?;
        declaration.location.at("read").mistake(format!(
            "`{name}` has the API's status words, but a wait reads only the field `{STATUS}`; \
             write `status: false` if nothing must wait"
        ));
        return Some(words);
    };
    let takes_time = field.rules.one_of.is_empty() && !declaration.keys.timeouts.is_empty();
    if !has_words(field) && !takes_time {
        return None;
    }
    check_documented(declaration, &words, field);
    Some(words)
}

fn of_api(declaration: &Declaration) -> Status {
    let words = &declaration.project.conventions.status;
    let delete_takes_time = declaration.keys.timeouts.contains_key("delete");
    Status {
        ready: words.ready.clone(),
        failed: words.failed.clone(),
        deleting: words.deleting.clone(),
        gone: words.gone.clone().filter(|_| delete_takes_time),
    }
}

fn check_documented(declaration: &Declaration, words: &Status, field: &Shape) {
    let documented = &field.rules.one_of;
    for (key, word) in required(words) {
        if !documented.is_empty() && !documented.contains(word) {
            declaration.location.at("read").mistake(format!(
                "this object's status is never `{word}`, which {CONVENTIONS} gives for `{key}`; \
                 write its own words under `status`, or `status: false` if nothing must wait"
            ));
        }
    }
}

fn required(words: &Status) -> [(&'static str, &String); 3] {
    [
        ("ready", &words.ready),
        ("failed", &words.failed),
        ("deleting", &words.deleting),
    ]
}
