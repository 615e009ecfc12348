//! The starting point that Terraform offers for a plan.

use crate::body::Body;
use crate::{Attribute, Block, Nesting, Path, Shape, Type, Value};

/// The configuration, with each computed attribute that it leaves null taken from `prior`.
/// Null when the configuration is, as for a destroy.
pub fn proposed_new_state(block: &Block, prior: &Value, config: &Value) -> Value {
    let proposed = object(block.body(), prior, config);
    // A value of the wrong type is for `check_plan` to report.
    block.conform(proposed.clone()).unwrap_or(proposed)
}

fn object(body: Body, prior: &Value, config: &Value) -> Value {
    if !matches!(config, Value::Map(_)) {
        return config.clone();
    }
    let attributes = body.attributes.iter().map(|a| {
        (
            &a.name,
            attribute(a, prior.get(&a.name), config.get(&a.name)),
        )
    });
    let blocks = body.blocks.iter().map(|b| {
        let (prior, config) = (prior.get(&b.name), config.get(&b.name));
        (&b.name, nested(b.nesting, b.block.body(), prior, config))
    });
    attributes.chain(blocks).collect()
}

fn attribute(attribute: &Attribute, prior: &Value, config: &Value) -> Value {
    if attribute.computed && config.is_null() && !was_configured(attribute, prior) {
        return prior.clone();
    }
    match attribute.nested() {
        Some((nesting, body)) => nested(nesting, body, prior, config),
        None => config.clone(),
    }
}

/// Whether a nested attribute holds something that only a configuration can have put there.
fn was_configured(attribute: &Attribute, prior: &Value) -> bool {
    let is_argument = |a: &Attribute, value: &Value| !a.computed && !value.is_null();
    attribute.optional
        && attribute.nested().is_some_and(|(nesting, body)| {
            let mut objects = nesting.objects(prior, &Path::default()).into_iter();
            objects.any(|(path, object)| !body.find(object, &path, is_argument).is_empty())
        })
}

fn nested(nesting: Nesting, body: Body, prior: &Value, config: &Value) -> Value {
    match (nesting, config) {
        (Nesting::Single, _) => object(body, prior, config),
        (Nesting::Map, Value::Map(entries)) => entries
            .iter()
            .map(|(key, config)| (key, object(body, prior.get(key), config)))
            .collect(),
        (Nesting::List, Value::List(items)) => {
            let priors = prior.items().iter().chain(std::iter::repeat(&Value::Null));
            let pairs = priors.zip(items);
            pairs
                .map(|(prior, config)| object(body, prior, config))
                .collect()
        }
        (Nesting::Set, Value::List(items)) => set(body, prior.items(), items),
        _ => config.clone(),
    }
}

/// Elements of a set have no address, so each takes the first prior one that it could have led to.
fn set(body: Body, priors: &[Value], configs: &[Value]) -> Value {
    let mut unclaimed: Vec<_> = priors.iter().collect();
    let propose = |config| {
        let found = unclaimed
            .iter()
            .position(|prior| follows_from(body, prior, config));
        let prior = found.map_or(&Value::Null, |index| unclaimed.remove(index));
        object(body, prior, config)
    };
    configs.iter().map(propose).collect()
}

/// Whether `prior` differs from `config` only where the provider was free to choose.
fn follows_from(body: Body, prior: &Value, config: &Value) -> bool {
    if prior.is_null() {
        return true;
    }
    let mut plain = body.attributes.iter().filter(|a| a.nested().is_none());
    let attribute_follows = |a: &Attribute| {
        let (prior, config) = (prior.get(&a.name), config.get(&a.name));
        let is_set = matches!(a.shape, Shape::Plain(Type::Set(_)));
        prior == config || (a.computed && config.is_null() && !is_set)
    };
    !config.is_null()
        && plain.all(attribute_follows)
        && body.children().all(|(name, nesting, body)| {
            children_follow(nesting, body, prior.get(name), config.get(name))
        })
}

fn children_follow(nesting: Nesting, body: Body, prior: &Value, config: &Value) -> bool {
    // Terraform does not look for partners inside a set within a set.
    if nesting == Nesting::Set {
        return prior == config;
    }
    let configs = nesting.objects(config, &Path::default());
    let mut priors = nesting.objects(prior, &Path::default()).into_iter();
    priors.all(|(place, prior)| {
        let partner = configs.iter().find(|(path, _)| *path == place);
        partner.is_some_and(|(_, config)| follows_from(body, prior, config))
    })
}
