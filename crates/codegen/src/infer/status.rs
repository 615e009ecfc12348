//! The words that a resource waits for: the API's, unless its override has others.

use super::declaration::Declaration;
use super::drafts::Drafts;
use crate::CONVENTIONS;
use crate::conventions::{STATUS, check_status};
use crate::mistakes::nearest;
use crate::model::Role;
use crate::overrides::{OneOrMany, Status, Waits};
use crate::shape::Shape;

/// The field that the attribute `status` is for, unless the override names another.
pub fn field<'a>(declaration: &Declaration, object: &'a Shape) -> &'a str {
    match &declaration.keys.status {
        Some(Waits::By(own)) => object.status_field_with(own.ready.as_slice()),
        Some(Waits::Switch(false)) => STATUS,
        None if declaration.role != Role::Resource || declaration.id.is_none() => STATUS,
        _ => object.status_field(|values| has_words(&of_api(declaration), values)),
    }
}

pub fn words(declaration: &Declaration, drafts: &Drafts) -> Option<Status> {
    let (location, object) = (declaration.location.at("status"), &drafts.object);
    let field = || {
        object.find(drafts.status_field()).or_else(|| {
            location.mistake(format!(
                "no attribute `{STATUS}` shows the status; write `{STATUS}: <field>` under `attributes`{}",
                nearest(STATUS, object.fields().map(|(name, _)| name))
            ));
            None
        })
    };
    match &declaration.keys.status {
        Some(Waits::By(own)) => {
            let documented = field().map_or(&[][..], |field| &field.rules.one_of);
            let gone = own.gone.iter().map(|word| ("gone", word));
            for (key, word) in required(own).into_iter().chain(gone) {
                check_status(key, word, documented, &location);
            }
            if own.ready.as_slice().is_empty() {
                location.at("ready").mistake("give at least one word");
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
            inferred(declaration, drafts)
        }
        None => None,
    }
}

/// Two words are enough, so that a renamed word stops the build and not the waiting.
fn has_words(words: &Status, values: &[String]) -> bool {
    let required = required(words).into_iter();
    required
        .filter(|(_, word)| !word.is_empty() && values.contains(word))
        .count()
        >= 2
}

fn inferred(declaration: &Declaration, drafts: &Drafts) -> Option<Status> {
    let words = of_api(declaration);
    let Some(field) = drafts.object.find(drafts.status_field()) else {
        let name = field(declaration, &drafts.object);
        drafts.object.field(name)?;
        declaration.location.at("read").mistake(format!(
            "`{name}` has the API's status words, but a wait reads only the attribute `{STATUS}`; \
             write `{STATUS}: {name}` under `attributes`, or `status: false` if nothing must wait"
        ));
        return Some(words);
    };
    let takes_time = field.rules.one_of.is_empty() && !declaration.keys.timeouts.is_empty();
    if !has_words(&words, &field.rules.one_of) && !takes_time {
        return None;
    }
    check_documented(declaration, &words, field);
    Some(words)
}

fn of_api(declaration: &Declaration) -> Status {
    let words = &declaration.project.conventions.status;
    let delete_takes_time = declaration.keys.timeouts.contains_key("delete");
    Status {
        ready: OneOrMany::One(words.ready.clone()),
        failed: words.failed.clone(),
        deleting: words.deleting.clone(),
        gone: words.gone.clone().filter(|_| delete_takes_time),
    }
}

fn check_documented(declaration: &Declaration, words: &Status, field: &Shape) {
    if words.first_ready().is_empty() {
        return declaration.location.at("read").mistake(format!(
            "{CONVENTIONS} has no status words to wait for; write this object's under `status`, \
             or `status: false` if nothing must wait"
        ));
    }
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

fn required(words: &Status) -> Vec<(&'static str, &String)> {
    let ready = words.ready.as_slice().iter().map(|word| ("ready", word));
    ready
        .chain([("failed", &words.failed), ("deleting", &words.deleting)])
        .collect()
}
