//! Finds the objects of a list that have a name, without a pass over all of it for each name.

use std::collections::HashMap;

use tfplugin::Value;

use super::{Reader, listing, values_of};
use crate::fault::Fault;
use crate::session::Freshness;
use crate::spec::{Context, Listing, Resource};
use crate::values::{response, same, text};

/// Those in `scope` that have all the values of any of `wanted`, and are not being deleted.
pub async fn bearers(
    reader: &Reader<'_>,
    scope: &Value,
    wanted: &[Value],
) -> Result<Vec<Value>, Fault> {
    let resource = reader.resource;
    let is_wanted = |values: &Value| wanted.iter().any(|one| has_names(resource, values, one));
    let is_one_list = resource.folder_parameter.is_none() && !resource.is_setting();
    if let Some(list) = resource.list.filter(|_| is_one_list) {
        let reading = reader.read(list, scope, Freshness::Current).await?;
        let listing = reading.listing(list)?;
        let index = (listing.by_name).get_or_init(|| index(resource, &listing, scope));
        let hits = wanted.iter().filter_map(|names| index.get(&key(names)));
        let mut positions: Vec<_> = hits.flatten().copied().collect();
        positions.sort_unstable();
        positions.dedup();
        let alike = (positions.iter()).map(|at| values_of(resource, &listing.objects[*at], scope));
        let found: Vec<_> = alike.filter(is_wanted).collect();
        // Only a comparison knows a spelling with other letters, such as a domain's in punycode.
        let mut forms = resource.known_as.iter();
        let is_compared =
            forms.any(|form| (resource.attributes_named(form)).any(|one| one.compare.is_some()));
        if !found.is_empty() || !is_compared {
            return Ok(found);
        }
    }
    let mut all = listing::members(reader, scope).await?;
    all.retain(is_wanted);
    Ok(all)
}

fn index(
    resource: &'static Resource,
    listing: &Listing,
    scope: &Value,
) -> HashMap<String, Vec<usize>> {
    let mut index = HashMap::<_, Vec<_>>::new();
    for (position, object) in listing.objects.iter().enumerate() {
        if !resource.exists(object) || resource.is_deleting(object) {
            continue;
        }
        let values = response::from_object(resource, object, scope);
        for form in resource.known_as {
            let names = form.iter().map(|name| (*name, values.get(name).clone()));
            let positions = index.entry(key(&names.collect())).or_default();
            positions.push(position);
        }
    }
    index
}

/// What spellings of these names share: their letters and digits, in lower case.
fn key(names: &Value) -> String {
    let mut key = String::new();
    for (attribute, name) in names.entries() {
        let name = text(name);
        let letters = name.chars().filter(|letter| letter.is_alphanumeric());
        key.extend([attribute.as_str(), "="]);
        key.extend(letters.flat_map(char::to_lowercase).chain([' ']));
    }
    key
}

fn has_names(resource: &'static Resource, values: &Value, names: &Value) -> bool {
    names.entries().all(|(name, given)| {
        let own = values.get(name);
        resource.attribute(name).is_some_and(|attribute| {
            let is_keyword = attribute
                .rules
                .as_ref()
                .is_some_and(|rules| !rules.one_of.is_empty());
            same(attribute, given, own, Context::of(resource, values))
                || is_keyword && text(given).eq_ignore_ascii_case(&text(own))
        })
    })
}
