//! The names that an override can use, once all its attributes are found.

use serde_json::Value as Json;

use super::declaration::Declaration;
use super::drafts::{Draft, Drafts};
use super::fit;
use crate::model::Condition;
use crate::overrides;
use crate::yaml::Location;

pub struct Scope<'a> {
    pub declaration: &'a Declaration<'a>,
    pub drafts: Drafts<'a>,
    pub status: Option<overrides::Status>,
}

impl Scope<'_> {
    /// The names that a condition or a function can refer to.
    pub fn visible_names(&self) -> Vec<&str> {
        let own = self.drafts.by_name.keys().map(String::as_str);
        let paused = self.declaration.keys.pause.as_ref().map(|_| "paused");
        let subject = self.declaration.subject().into_iter();
        let inherited = subject.flat_map(|subject| &subject.model.attributes);
        own.chain(paused)
            .chain(inherited.map(|attribute| &*attribute.name))
            .collect()
    }

    /// Reports each of the `names` that is not `valid`.
    pub fn names(&self, names: &[String], valid: &[&str], location: &Location) -> Vec<String> {
        for (index, name) in names.iter().enumerate() {
            if self.drafts.are_complete && !valid.contains(&name.as_str()) {
                location
                    .nth(index)
                    .unknown::<(), _>("attribute", name, valid);
            }
        }
        names.to_vec()
    }

    /// The values are checked for those of the `valid` names that are among the `drafts`.
    pub fn condition<'d>(
        &self,
        condition: &overrides::Condition,
        valid: &[&str],
        drafts: impl IntoIterator<Item = &'d Draft<'d>> + Clone,
        location: &Location,
    ) -> Condition {
        let clause = |(name, allowed): (&String, &Json)| {
            self.names(std::slice::from_ref(name), valid, &location.at(name));
            let allowed = allowed
                .as_array()
                .cloned()
                .unwrap_or_else(|| vec![allowed.clone()]);
            let draft = drafts.clone().into_iter().find(|draft| draft.name == *name);
            if let Some(draft) = draft.filter(|_| self.drafts.are_complete) {
                fit::check_allowed(&allowed, draft, &location.at(name));
            }
            (name.clone(), allowed)
        };
        condition.iter().map(clause).collect()
    }
}
