//! The rules behind "Provider produced invalid plan".

use super::{holds_secret, show, violation};
use crate::body::Body;
use crate::{Attribute, Block, Nesting, Path, Value};

/// Why Terraform would refuse this plan; empty if it would accept it.
///
/// A configured value must be planned as configured or as it was, and an attribute that is not
/// configured may have a value only if it is computed.
pub fn check_plan(block: &Block, prior: &Value, config: &Value, planned: &Value) -> Vec<String> {
    let prior = block.stored(prior.clone());
    // Write-only attributes are the one part of a configuration that a plan does not repeat.
    let config = block.stored(config.clone());
    match (prior, config, block.stored(planned.clone())) {
        (Ok(prior), Ok(config), Ok(planned)) => Place {
            path: Path::default(),
            secret: false,
            prior: &prior,
            config: &config,
            planned: &planned,
        }
        .object(block.body()),
        (Err(mismatch), ..) | (_, Err(mismatch), _) | (.., Err(mismatch)) => vec![mismatch.detail],
    }
}

/// The same part of the three values.
struct Place<'a> {
    path: Path,
    secret: bool,
    prior: &'a Value,
    config: &'a Value,
    planned: &'a Value,
}

impl Place<'_> {
    fn object(&self, body: Body) -> Vec<String> {
        if let Some(violations) = self.settled_by_presence() {
            return violations;
        }
        let attributes = body.attributes.iter().flat_map(|attribute| {
            self.member(&attribute.name, attribute.sensitive)
                .attribute(attribute)
        });
        let blocks = body.blocks.iter().flat_map(|nested| {
            self.member(&nested.name, false)
                .blocks(nested.nesting, nested.block.body())
        });
        attributes.chain(blocks).collect()
    }

    fn attribute(&self, attribute: &Attribute) -> Vec<String> {
        let kept = self.planned == self.prior && !self.prior.is_null() && !self.config.is_null();
        if self.planned == self.config || kept || (attribute.computed && self.config.is_null()) {
            return Vec::new();
        }
        let secret = self.secret || holds_secret(attribute);
        let (planned, config) = (show(self.planned, secret), show(self.config, secret));
        match attribute.nested() {
            _ if self.config.is_null() => self.fail(&format!(
                "planned as {planned}, but neither configured nor computed"
            )),
            Some((nesting, body)) => self.nested(nesting, body),
            None => self.fail(&format!("planned as {planned}, but configured as {config}")),
        }
    }

    fn blocks(&self, nesting: Nesting, body: Body) -> Vec<String> {
        if self.planned == self.config {
            return Vec::new();
        }
        if nesting != Nesting::Set {
            return self.nested(nesting, body);
        }
        // Blocks in a set cannot be paired with their configuration, nor counted.
        self.settled_by_presence().unwrap_or_else(|| {
            match self.planned.items().iter().any(Value::is_unknown) {
                true => self.fail("a block is planned as unknown; only its attributes may be"),
                false => Vec::new(),
            }
        })
    }

    fn nested(&self, nesting: Nesting, body: Body) -> Vec<String> {
        if let Some(violations) = self.settled_by_presence() {
            return violations;
        }
        let [priors, configs, plans] =
            [self.prior, self.config, self.planned].map(|value| nesting.objects(value, &self.path));
        if !configs
            .iter()
            .map(|(path, _)| path)
            .eq(plans.iter().map(|(path, _)| path))
        {
            return self.fail("the planned elements are not the configured ones");
        }
        // Elements of a set can be counted, but not paired with their configuration.
        if nesting == Nesting::Set {
            return Vec::new();
        }
        let pairs = configs.into_iter().zip(plans);
        let check = |((path, config), (_, planned))| {
            let prior = priors.iter().find(|(place, _)| *place == path);
            let prior = prior.map_or(&Value::Null, |(_, prior)| prior);
            Place {
                path,
                secret: self.secret,
                prior,
                config,
                planned,
            }
            .object(body)
        };
        pairs.flat_map(check).collect()
    }

    /// The verdict, if being null or unknown leaves nothing inside to compare.
    fn settled_by_presence(&self) -> Option<Vec<String>> {
        Some(match (self.config, self.planned) {
            (Value::Null, Value::Null) | (Value::Unknown, Value::Unknown) => Vec::new(),
            (Value::Null, _) => self.fail("planned, but not configured"),
            (_, Value::Null) => self.fail("configured, but planned as absent"),
            (Value::Unknown, _) => self.fail("planned as known, but configured as unknown"),
            (_, Value::Unknown) => self.fail("configured, but planned as unknown"),
            _ => return None,
        })
    }

    fn member(&self, name: &str, sensitive: bool) -> Self {
        Self {
            path: self.path.clone().child(name),
            secret: self.secret || sensitive,
            prior: self.prior.get(name),
            config: self.config.get(name),
            planned: self.planned.get(name),
        }
    }

    fn fail(&self, problem: &str) -> Vec<String> {
        vec![violation(&self.path, problem)]
    }
}
