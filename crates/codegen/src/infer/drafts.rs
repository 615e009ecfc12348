//! Attributes before their flags are decided.

use indexmap::IndexMap;

use super::{attribute_name, first_segment};
use crate::conventions::STATUS;
use crate::mistakes::nearest;
use crate::overrides::{self, Mode, TypeName};
use crate::shape::Shape;
use crate::yaml::Location;

/// The attributes found so far.
pub struct Drafts<'a> {
    /// The object as the main read shows it.
    pub object: Shape,
    pub by_name: IndexMap<String, Draft<'a>>,
    /// False if an operation that brings attributes is unknown. Then a missing one proves nothing.
    pub are_complete: bool,
}

impl<'a> Drafts<'a> {
    pub fn all(&self) -> impl Iterator<Item = &Draft<'a>> + Clone {
        self.by_name.values()
    }

    /// The object's field that waits read: that of the attribute `status`.
    pub fn status_field(&self) -> &str {
        let draft = self
            .by_name
            .get(STATUS)
            .filter(|one| one.secondary_read().is_none());
        let field = draft
            .filter(|one| one.response.is_some())
            .and_then(|one| one.fields.first());
        field.map_or(STATUS, String::as_str)
    }

    /// Keeps an earlier draft of the same name.
    pub fn add(&mut self, draft: Draft<'a>) -> &mut Draft<'a> {
        self.by_name.entry(draft.name.clone()).or_insert(draft)
    }

    /// The attributes that supply a request's field: by their `field`, else by their name.
    pub fn paired(&self, field: &str) -> Vec<&Draft<'a>> {
        let drafts = || self.all().filter(|draft| draft.name != "id");
        let by_field: Vec<_> = drafts()
            .filter(|draft| draft.fields.iter().any(|own| own == field))
            .collect();
        if by_field.is_empty() {
            drafts()
                .filter(|draft| draft.name == attribute_name(field))
                .collect()
        } else {
            by_field
        }
    }
}

#[derive(Clone)]
pub struct Draft<'a> {
    pub name: String,
    pub keys: overrides::Attribute,
    pub location: Location<'a>,
    /// Whether `location` is the attribute's own entry, not what gave rise to it.
    pub is_declared: bool,
    pub fields: Vec<String>,
    pub response: Option<Shape>,
    pub request: Option<Shape>,
    pub in_create: bool,
    pub in_update: bool,
    pub required: bool,
    /// For a nested one, how an override can do without the outermost attribute.
    pub way_out: Option<String>,
}

impl<'a> Draft<'a> {
    pub fn new(name: &str, keys: overrides::Attribute, location: Location<'a>) -> Self {
        let fields = keys.field.as_ref().map(|fields| fields.as_slice().to_vec());
        Self {
            name: name.to_owned(),
            fields: fields.unwrap_or_else(|| vec![name.to_owned()]),
            keys,
            location,
            is_declared: false,
            response: None,
            request: None,
            in_create: false,
            in_update: false,
            required: false,
            way_out: None,
        }
    }

    /// The attribute of a field that no override names.
    pub fn of_field(field: &str, keys: overrides::Attribute, location: Location<'a>) -> Self {
        Self {
            fields: vec![field.to_owned()],
            ..Self::new(&attribute_name(field), keys, location)
        }
    }

    /// An entry without `field` is for the field of its name, in whatever case that is written.
    pub fn find_field_in(&mut self, holder: &Shape) {
        let mut names = holder.fields().map(|(field, _)| field);
        if self.keys.field.is_none()
            && holder.field(&self.name).is_none()
            && let Some(field) = names.find(|field| attribute_name(field) == self.name)
        {
            self.fields = vec![field.clone()];
        }
    }

    /// The entries of the `attributes` key at `owner`.
    pub fn declared(attributes: &overrides::Attributes, owner: &Location<'a>) -> Vec<Self> {
        let declare = |(name, keys): (&String, &overrides::Short<overrides::Attribute>)| Self {
            is_declared: true,
            ..Self::new(name, keys.expanded(), owner.at("attributes").at(name))
        };
        attributes.iter().map(declare).collect()
    }

    pub fn secondary_read(&self) -> Option<(&str, Location<'a>)> {
        let from = self
            .keys
            .from
            .as_deref()
            .map(|from| (from, self.location.at("from")));
        from.or(self
            .keys
            .once
            .as_deref()
            .map(|once| (once, self.location.at("once"))))
    }

    pub fn is_only_sent(&self) -> bool {
        self.request.is_some() && self.response.is_none() && self.secondary_read().is_none()
    }

    pub fn claims(&self, field: &str) -> bool {
        self.fields.iter().any(|own| first_segment(own) == field)
    }

    /// Reports an attribute that has neither a field nor a type of its own. A field that another
    /// attribute has taken is not suggested.
    pub fn check_paired(&self, objects: &[&Shape], is_taken: impl Fn(&str) -> bool) {
        let is_paired = self.response.is_some() || self.request.is_some();
        let has_own_type = self.keys.ty.is_some() || !self.keys.attributes.is_empty();
        if is_paired || has_own_type && self.keys.field.is_none() {
            return;
        }
        let known = |field: &&String| objects.iter().any(|object| object.find(field).is_some());
        let field = self
            .fields
            .iter()
            .find(|field| !known(field))
            .unwrap_or(&self.name);
        let valid = objects
            .iter()
            .flat_map(|object| object.fields())
            .map(|(name, _)| name);
        self.location.at("field").mistake(format!(
            "the attribute `{}` needs the field `{field}`, which the document lacks here{}",
            self.name,
            nearest(field, valid.filter(|name| !is_taken(name))),
        ));
    }
}

/// The keys of an optional argument that the API knows nothing of.
pub fn local(ty: TypeName, description: String) -> overrides::Attribute {
    overrides::Attribute {
        ty: Some(ty),
        mode: Some(Mode::Optional),
        description: Some(description),
        ..Default::default()
    }
}
