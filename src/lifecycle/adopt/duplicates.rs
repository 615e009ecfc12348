//! Refuses a create whose object exists already.

use jiff::Timestamp;
use tfplugin::Value;

use super::Quest;
use super::search::is_older;
use crate::fault::Fault;
use crate::lifecycle::Run;
use crate::spec::Duplicates;
use crate::values::{self, text, walk};

impl Run<'_> {
    /// Two resources must never own one object, whatever the API would make of the request.
    pub(super) async fn refuse_duplicate(
        &self,
        quest: &Quest,
        last_made: Option<&str>,
    ) -> Result<(), Fault> {
        let resource = self.resource;
        let is_twin = |object: &Value| {
            resource.exists(object)
                && self.agrees(object, quest.adopt.by, self.context())
                && !resource.is_deleting(object)
                && !resource.is_platform_owned(&self.shown(object))
        };
        let listed = quest
            .before
            .iter()
            .flat_map(|before| before.items(quest.list.path).unwrap_or_default());
        let listed = listed
            .filter(|object| is_twin(object))
            .map(|object| resource.id_of(object));
        let given = resource.id_from.map(|_| self.given_id());
        let suspects: Vec<_> = listed
            .chain(last_made.map(str::to_owned))
            .filter(|id| !self.reader.session.has_deleted(resource, id))
            .collect();
        for id in given.into_iter().chain(suspects) {
            let values = self.wanted_with_id(&id);
            if self
                .reader
                .peek(&values)
                .await?
                .is_some_and(|object| is_twin(&object))
            {
                return Err(self.exists_already(&id, ""));
            }
        }
        Ok(())
    }

    /// The API may answer a duplicate with the object that it had, even if no list showed that yet.
    pub(super) fn refuse_earlier_object(
        &self,
        quest: &Quest,
        id: &str,
        answer: &Value,
    ) -> Result<(), Fault> {
        let object = walk(answer, quest.step.object.unwrap_or_default());
        let was_made_before =
            |time: Option<Timestamp>| time.is_some_and(|time| is_older(&object, time));
        if !was_made_before(quest.since().or(self.sent_at)) {
            return Ok(());
        }
        match quest.duplicates {
            Duplicates::Returned => Err(self.exists_already(id, "")),
            // Its own two times must agree, so that a wrong clock cannot disown a new object.
            Duplicates::Refused if was_made_before(text(object.get("updated_at")).parse().ok()) => {
                let cause = "No list showed it yet, so the request has overwritten its values. ";
                Err(self.exists_already(id, cause))
            }
            _ => Ok(()),
        }
    }

    fn exists_already(&self, id: &str, cause: &str) -> Fault {
        let id = values::import_id(self.resource, &self.wanted_with_id(id));
        let detail = format!(
            "{cause}If no other resource manages it, import it with the id {id:?}. Otherwise remove one of the two. \
             If this is its replacement, turn off `create_before_destroy`."
        );
        Fault::error(
            format!("Can't create {}: it already exists", self.mention()),
            detail,
        )
    }
}
