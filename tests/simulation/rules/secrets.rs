//! No secret appears in an attribute that is not sensitive, in private state or in a message.

use std::collections::BTreeSet;

use tfplugin::{Attribute, Block, Nesting, Shape, Value};

use super::{Rule, Verdict};
use crate::simulation::stored::Account;
use crate::simulation::terraform::{Configuration, Plan, Run, State};

/// How a private key is known, as PEM and inside a kubeconfig.
const KEY_MARKERS: [&str; 2] = ["PRIVATE KEY", "client-key-data"];

/// All that the sandbox has ever held as a secret, even if someone has since cleared the flag.
#[derive(Default)]
pub struct Secrets {
    known: BTreeSet<String>,
    /// What the user has put in a plain map.
    published: BTreeSet<String>,
}

impl Secrets {
    pub fn learn(&mut self, account: &Account, issued: Vec<String>, configuration: &Configuration) {
        for declaration in configuration.values().filter(|one| one.ty.name == "app") {
            for map in ["env", "build_env", "build_args"] {
                let entries = declaration.arguments[map].as_object().into_iter().flatten();
                let values = entries.filter_map(|(_, value)| value.as_str());
                self.published.extend(values.map(str::to_owned));
            }
        }
        self.known
            .extend(account.secrets().map(str::to_owned).chain(issued));
        self.known.retain(|secret| !self.published.contains(secret));
    }

    pub fn stay_hidden(&self, run: &Run, plan: Option<&Plan>, after: &State) -> Verdict {
        for (address, said) in &run.diagnostics {
            self.check(&said.summary, address, "a message")?;
            self.check(&said.detail, address, "a message")?;
        }
        let Some(Plan { refreshed, changes }) = plan else {
            return Ok(());
        };
        let changed = after
            .iter()
            .filter(|(address, _)| changes.contains_key(*address));
        for (address, instance) in refreshed.iter().chain(changed) {
            self.check_block(instance.ty.block(), &instance.values, address)?;
            self.check(
                &String::from_utf8_lossy(&instance.private),
                address,
                "private state",
            )?;
        }
        for (address, change) in changes {
            self.check_block(change.ty.block(), &change.plan.planned_state, address)?;
        }
        Ok(())
    }

    fn check_block(&self, block: &Block, values: &Value, address: &str) -> Verdict {
        self.check_attributes(&block.attributes, values, address)?;
        for nested in &block.blocks {
            for object in objects(nested.nesting, values.get(&nested.name)) {
                self.check_block(&nested.block, object, address)?;
            }
        }
        Ok(())
    }

    fn check_attributes(&self, attributes: &[Attribute], values: &Value, address: &str) -> Verdict {
        for attribute in attributes.iter().filter(|one| !one.sensitive) {
            let value = values.get(&attribute.name);
            match &attribute.shape {
                Shape::Plain(_) => self.check_value(value, address, &attribute.name)?,
                Shape::Nested(nesting, inner) => objects(*nesting, value)
                    .into_iter()
                    .try_for_each(|object| self.check_attributes(inner, object, address))?,
            }
        }
        Ok(())
    }

    fn check_value(&self, value: &Value, address: &str, name: &str) -> Verdict {
        let check = |inner| self.check_value(inner, address, name);
        match value {
            Value::String(text) => self.check(text, address, name),
            Value::List(items) => items.iter().try_for_each(check),
            Value::Map(entries) => entries.values().try_for_each(check),
            _ => Ok(()),
        }
    }

    fn check(&self, text: &str, address: &str, place: &str) -> Verdict {
        let mut secrets = self.known.iter().map(String::as_str).chain(KEY_MARKERS);
        match secrets.find(|secret| secret.len() <= text.len() && text.contains(secret)) {
            Some(secret) => {
                Rule::SecretsStayHidden.broken(format!("{address} shows {secret:?} in {place}"))
            }
            None => Ok(()),
        }
    }
}

fn objects(nesting: Nesting, value: &Value) -> Vec<&Value> {
    match nesting {
        Nesting::Single => vec![value],
        Nesting::List | Nesting::Set => value.items().iter().collect(),
        Nesting::Map => value.entries().map(|(_, object)| object).collect(),
    }
}
