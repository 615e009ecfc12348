//! What generated code makes of the API's answers: all that the runtime knows of them.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use serde::Serialize;
use tfplugin::Value;

use super::{Context, STATUS};
use crate::api::ApiError;
use crate::api::events::Events;

/// A part of a request or an answer, as its JSON reads.
pub fn to_value<T: Serialize + ?Sized>(part: &T) -> Value {
    Value::from_json(&serde_json::to_value(part).unwrap_or_default())
}

/// A typed answer with the generated function that reads attributes from it. That runs late,
/// since a conversion may depend on what state holds.
#[derive(Clone, Default)]
pub struct Fields(Option<Arc<dyn Typed>>);

trait Typed: Send + Sync {
    fn values(&self, context: Context) -> Value;

    fn api_form(&self) -> Value;
}

impl<T: Serialize + Send + Sync> Typed for (T, fn(&T, Context) -> Value) {
    fn values(&self, context: Context) -> Value {
        (self.1)(&self.0, context)
    }

    fn api_form(&self) -> Value {
        to_value(&self.0)
    }
}

impl Fields {
    pub fn new<T>(shown: &T, values: fn(&T, Context) -> Value) -> Self
    where
        T: Clone + Serialize + Send + Sync + 'static,
    {
        Self(Some(Arc::new((shown.clone(), values))))
    }

    /// By attribute name, with the API's zeros and order still in them.
    pub fn values(&self, context: Context) -> Value {
        let typed = self.0.as_ref();
        typed.map_or(Value::Null, |typed| typed.values(context))
    }

    /// As the API wrote them, with no conversion.
    pub fn api_form(&self) -> Value {
        let typed = self.0.as_ref();
        typed.map_or(Value::Null, |typed| typed.api_form())
    }
}

/// One object, as one answer shows it. What that lacks is empty.
#[derive(Clone, Default)]
pub struct Object {
    pub id: String,
    pub status: String,
    pub kind: String,
    pub created_at: Option<Timestamp>,
    pub updated_at: Option<Timestamp>,
    /// The fields that make it exist are all empty.
    pub is_absent: bool,
    pub extent: Extent,
    pub fields: Fields,
}

/// How much an answer shows of an object.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Extent {
    #[default]
    Whole,
    Status,
    Nothing,
}

impl Object {
    /// The answer of an object's own GET.
    pub fn answered<T: Serialize>(answer: &T, object: fn(&T) -> Self) -> Self {
        let extent = match to_value(answer).entries().next() {
            Some(_) => Extent::Whole,
            None => Extent::Nothing,
        };
        Self {
            extent,
            ..object(answer)
        }
    }

    /// Gives waits the first of these words for any of them. State keeps the API's own.
    pub fn ready_if_any_of(mut self, words: &[&str]) -> Self {
        if words.contains(&self.status.as_str()) {
            words[0].clone_into(&mut self.status);
        }
        self
    }

    /// The answer of a status endpoint.
    pub fn with_status(status: &str) -> Self {
        let status = status.trim().to_owned();
        Self {
            extent: if status.is_empty() {
                Extent::Nothing
            } else {
                Extent::Status
            },
            fields: Fields::new(&status, |status, _| {
                Value::from_iter([(STATUS, status.as_str().into())])
            }),
            status,
            ..Self::default()
        }
    }
}

#[derive(Default)]
pub struct Listing {
    pub objects: Vec<Object>,
    pub folders: Vec<String>,
    /// The positions of the objects with alike names, once one has been looked up by name.
    pub by_name: OnceLock<HashMap<String, Vec<usize>>>,
    /// `None` if an object has no id.
    positions: OnceLock<Option<HashMap<String, usize>>>,
}

impl Listing {
    pub fn new(objects: Vec<Object>, folders: Vec<String>) -> Self {
        Self {
            objects,
            folders,
            ..Self::default()
        }
    }

    /// The object with an id, in constant time, from a list whose objects all have one.
    pub fn find(&self, id: &str) -> Result<Option<&Object>, ApiError> {
        let positions = self.positions.get_or_init(|| {
            (self.objects.iter().zip(0..))
                .map(|(one, position)| (!one.id.is_empty()).then(|| (one.id.clone(), position)))
                .collect()
        });
        let positions = (positions.as_ref())
            .ok_or_else(|| ApiError::malformed("lists an object without an id"))?;
        Ok(positions.get(id).map(|position| &self.objects[*position]))
    }
}

/// The answer to a write.
#[derive(Clone, Default)]
pub struct Receipt {
    /// The API refused the write because its work is already done.
    pub was_needless: bool,
    /// All of the object if the step `shows_object`; after another create, only its id and times.
    pub object: Object,
    /// For a create that answers with the whole collection.
    pub collection: Vec<Object>,
    /// The attributes that only a create's answer gives.
    pub once: Fields,
    /// The parts that later requests need, by the names that they use.
    pub kept: Value,
    /// The fields that report a failure unless they are empty.
    pub failures: Vec<(&'static str, Value)>,
    pub upload_url: String,
    /// The fields that the `unless` of the step's job is about.
    pub job_fields: Value,
    /// The output of a command, which runs for as long as this is open.
    pub events: Events,
}

/// One run of background work.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JobState {
    /// Null where the API shows a single job.
    pub id: Value,
    pub status: String,
    pub reason: String,
    pub exit_code: Value,
    /// The name of the archive that it works on, if any.
    pub archive: String,
}
