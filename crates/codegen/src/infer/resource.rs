//! Assembles the model of one override.

use std::collections::BTreeSet;

use heck::ToShoutySnakeCase;

use super::drafts::{Draft, Phase};
use super::steps::{accepts, check_status};
use super::{Inference, first_segment, views};
use crate::EXAMPLES;
use crate::functions::Purpose;
use crate::model::{Adopt, Attribute, Parent, Pause, Platform, Resource, Role};
use crate::overrides::{self, Kind, Payload, Status};
use crate::yaml::plain_text;

impl Inference<'_> {
    pub fn noun(&self) -> String {
        self.name.replace('_', " ").replace("dns", "DNS")
    }

    pub fn resource(self) -> Resource {
        let (keys, read) = (self.keys, self.place.at("read"));
        let attributes = self.attributes();
        let endpoint = |reference: &Option<String>, key| {
            self.read_endpoint(reference.as_ref()?, &read.at(key))
        };
        let mut resource = Resource {
            name: self.name.to_owned(),
            noun: self.noun(),
            source: self.place.path().to_owned(),
            parent: keys.parent.as_ref().map(|parent| Parent {
                name: parent.resource.clone(),
                constant: parent.resource.to_shouty_snake_case(),
                attribute: parent.attribute.clone(),
                id_from: self.parent.and_then(|(_, model)| model.id_from.clone()),
                shares_lock: parent.one_write_at_a_time,
            }),
            id_field: keys.id.clone().or_else(|| self.parent?.1.id_field.clone()),
            id_from: self.id_from(),
            known_as: self.known_as(),
            holds: keys.holds.clone(),
            list: endpoint(&keys.read.list, "list"),
            get: endpoint(&keys.read.get, "get"),
            present: keys.read.present.clone(),
            find: keys
                .read
                .find
                .as_ref()
                .and_then(|find| self.call(find, Purpose::Derivation, &read.at("find"))),
            folders: keys.read.folders.clone(),
            prepare: self.steps(Phase::Prepare, &attributes),
            create: self.steps(Phase::Create, &attributes),
            update: self.steps(Phase::Update, &attributes),
            delete: self.steps(Phase::Delete, &attributes),
            run: self.steps(Phase::Run, &attributes),
            adopt: self.adopt(),
            status: self.status(),
            pause: self.pause(&attributes),
            timeouts: self.timeouts(),
            kind_field: keys.kinds.as_ref().and_then(|kinds| kinds.field.clone()),
            kinds: self.kinds(),
            payload: self.payload(),
            platform: self.platform(),
            checks: self.checks(&keys.checks, &self.place.at("checks")),
            example: self.example(),
            attributes,
            ..Resource::default()
        };
        self.check_whole();
        resource.touches = self.touches();
        resource.views = views::of(&resource, self.role, &keys.description);
        resource.operations = self.used.into_inner().into_iter().collect();
        resource
    }

    fn id_from(&self) -> Option<String> {
        match &self.keys.id {
            Some(id) => self.paired(id).first().map(|draft| draft.name.clone()),
            None => self
                .keys
                .parent
                .as_ref()
                .map(|parent| parent.attribute.clone()),
        }
    }

    fn known_as(&self) -> Vec<Vec<String>> {
        let entries = self.keys.known_as.iter().enumerate().map(|(index, entry)| {
            let names: Vec<_> = entry.split('/').map(str::to_owned).collect();
            self.names(
                &names,
                &self.visible_names(),
                &self.place.at("known_as").at(index),
            )
        });
        entries.collect()
    }

    fn adopt(&self) -> Option<Adopt> {
        let (adopt, place) = (self.keys.adopt.as_ref()?, self.place.at("adopt"));
        // An attribute whose field is missing has been reported.
        let is_listed = |draft: &&Draft| {
            draft.secondary_read().is_none()
                && (draft.response.is_some() || draft.keys.field.is_some())
        };
        let listed: Vec<_> = self
            .drafts
            .values()
            .filter(is_listed)
            .map(|draft| draft.name.as_str())
            .collect();
        Some(Adopt {
            by: self.names(&adopt.by, &listed, &place.at("by")),
            duplicates: adopt.duplicates,
            except: self.condition(
                &adopt.except,
                &listed,
                self.drafts.values(),
                &place.at("except"),
            ),
        })
    }

    fn status(&self) -> Option<Status> {
        let (status, place) = (self.keys.status.clone()?, self.place.at("status"));
        let field = self.object.require("status", "the object", &place)?;
        for (key, word) in [
            ("ready", &status.ready),
            ("failed", &status.failed),
            ("deleting", &status.deleting),
        ] {
            check_status(word, field, &place.at(key));
        }
        // The word for "gone" may be one that the document lacks, so only a near miss is refused.
        if let Some(gone) = &status.gone
            && field
                .rules
                .one_of
                .iter()
                .any(|word| strsim::damerau_levenshtein(word, gone) <= 2)
        {
            check_status(gone, field, &place.at("gone"));
        }
        Some(status)
    }

    fn pause(&self, attributes: &[Attribute]) -> Option<Pause> {
        let (pause, place) = (self.keys.pause.as_ref()?, self.place.at("pause"));
        if self.keys.status.is_none() {
            place.mistake("`pause` needs a `status` to wait for");
        }
        let field = self.object.field("status")?;
        check_status(&pause.pausing, field, &place.at("pausing"));
        check_status(&pause.paused, field, &place.at("paused"));
        let step = |operation: &String, key| {
            let keys = overrides::Short::<overrides::Step>::Name(operation.clone()).expanded();
            self.step(&keys, Phase::Update, attributes, &place.at(key))
        };
        let (pause_step, resume_step) =
            (step(&pause.pause, "pause"), step(&pause.resume, "resume"));
        Some(Pause {
            pause: pause_step?,
            resume: resume_step?,
            pausing: pause.pausing.clone(),
            paused: pause.paused.clone(),
        })
    }

    fn timeouts(&self) -> Vec<(String, u64)> {
        let valid = ["create", "update", "delete"];
        for (key, minutes) in &self.keys.timeouts {
            let place = self.place.at("timeouts").at(key);
            if !valid.contains(&key.as_str()) {
                place.unknown::<(), _>("key", key, valid);
            } else if *minutes == 0 {
                place.mistake("a time limit is at least one minute");
            }
        }
        self.keys.timeouts.clone().into_iter().collect()
    }

    fn kinds(&self) -> Vec<(String, Kind)> {
        let Some(kinds) = &self.keys.kinds else {
            return Vec::new();
        };
        let place = self.place.at("kinds");
        if let Some(field) = &kinds.field {
            self.object.require(field, "the object", &place.at("field"));
        }
        for (name, kind) in &kinds.each {
            self.names(
                &kind.needs,
                &self.visible_names(),
                &place.at("each").at(name).at("needs"),
            );
            self.names(
                &kind.allows,
                &self.visible_names(),
                &place.at("each").at(name).at("allows"),
            );
        }
        kinds.each.clone().into_iter().collect()
    }

    fn payload(&self) -> Option<Payload> {
        for (_, place) in self.place.at("payload").entries() {
            let name = place.json().as_str().unwrap_or_default().to_owned();
            self.names(&[name], &self.visible_names(), &place);
        }
        self.keys.payload.clone()
    }

    fn platform(&self) -> Option<Platform> {
        let platform = self.keys.platform.as_ref()?;
        Some(Platform {
            owns: self.call(
                &platform.owns,
                Purpose::Derivation,
                &self.place.at("platform").at("owns"),
            )?,
            refusal: platform.refusal.clone(),
        })
    }

    fn example(&self) -> String {
        let path = format!("{EXAMPLES}/{}/resource.tf", views::type_name(self.name));
        if self.role == Role::Resource && !self.sources.contains_key(&path) {
            self.place.at("resource").mistake(format!(
                "write {path}: it is the resource's example and its test"
            ));
        }
        self.sources
            .get(&path)
            .map_or_else(String::new, |text| plain_text(text).trim().to_owned())
    }

    /// The reads whose answer a write of this resource can change.
    fn touches(&self) -> Vec<String> {
        let used = self.used.borrow().clone();
        let with_parameters = used
            .iter()
            .filter(|id| !self.api.operations[*id].parameters.is_empty());
        let owners = [Some(self.keys), self.parent.map(|(parent, _)| parent)];
        let main = owners
            .into_iter()
            .flatten()
            .flat_map(|keys| keys.read.list.iter().chain(&keys.read.get));
        let declared = self
            .keys
            .invalidates
            .iter()
            .enumerate()
            .filter_map(|(index, id)| {
                self.api
                    .operation(id, &self.place.at("invalidates").at(index))
                    .map(|operation| &operation.id)
            });
        let ids = with_parameters
            .chain(main)
            .chain(declared)
            .map(|reference| first_segment(reference));
        let reads = ids.filter(|id| {
            self.api
                .operations
                .get(*id)
                .is_some_and(|operation| operation.method == "GET")
        });
        reads
            .map(str::to_owned)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// Checks the keys against one another.
    fn check_whole(&self) {
        let (keys, place) = (self.keys, &self.place);
        let require = |holds: bool, key: &str, cause: &str| {
            if !holds {
                place.at(key).mistake(cause);
            }
        };
        let has = |phase| !self.step_keys(phase).is_empty();
        require(
            !keys.description.is_empty(),
            "description",
            "write a `description`: it opens the reference page",
        );
        require(
            has(Phase::Run) == (self.role == Role::Action),
            "run",
            "an action needs `run`, and nothing else has it",
        );
        if self.role == Role::Resource {
            let repeats = self
                .step_keys(Phase::Create)
                .iter()
                .all(|(step, _)| step.repeat.is_some());
            require(
                keys.id.is_some() || keys.parent.is_some(),
                "resource",
                "a resource needs an `id` or a `parent`",
            );
            require(
                has(Phase::Create) || has(Phase::Update) && self.id_from().is_some(),
                "resource",
                "this resource needs a `create`",
            );
            require(
                keys.adopt.is_some() || repeats,
                "create",
                "a create needs `adopt`, for when its answer is lost",
            );
            require(
                keys.id.is_none() || keys.read.list.is_some(),
                "read",
                "a resource with an `id` needs `read.list`",
            );
        } else {
            for key in [
                "prepare", "create", "update", "delete", "adopt", "holds", "pause", "timeouts",
            ] {
                require(
                    place.json().get(key).is_none(),
                    key,
                    "only a resource has this key",
                );
            }
        }
        for field in &keys.read.present {
            self.object
                .require(field, "the object", &place.at("read").at("present"));
        }
        if let (Some(folders), Some(list)) = (&keys.read.folders, &keys.read.list) {
            self.reading(
                &format!("{}.{folders}", first_segment(list)),
                &place.at("read").at("folders"),
            );
        }
        if self.lacks_operation.get() {
            return;
        }
        let used = self.used.borrow();
        let accepted = || used.iter().flat_map(|id| accepts(&self.api.operations[id]));
        for field in keys
            .send
            .keys()
            .filter(|field| !accepted().any(|name| name == *field))
        {
            place.at("send").at(field).unknown::<(), _>(
                "request field or parameter",
                field,
                accepted(),
            );
        }
    }
}
