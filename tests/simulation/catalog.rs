//! Every resource type: how to declare one at random, and where the API shows it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use provider::credentials::Environment;
use provider::spec::{Duplicates, Resource, Role, View};
use provider::{Cloider, Surroundings};
use serde_json::{Value as Json, json};
use tfplugin::{Block, Kind, Provider};

use super::blueprint::Generator;
use super::generators as generate;

#[derive(Debug)]
pub struct Type {
    pub name: &'static str,
    pub generate: Generator,
    /// The GET that shows the objects, where `{}` is their parent's id.
    pub shown_by: &'static str,
    /// A JSON pointer to the list in that answer. A setting is the answer itself.
    pub list: &'static str,
    pub id_field: &'static str,
    /// False for what the platform makes, and for a setting that is not set.
    pub counts: fn(&Json) -> bool,
    /// Where the dashboard deletes one, if that is not under `shown_by`.
    pub deleted_under: Option<&'static str>,
    /// Changes the request for one into someone else's, of the same name.
    pub vary: Option<fn(&mut Json)>,
}

const fn plain(name: &'static str, generate: Generator, shown_by: &'static str) -> Type {
    Type {
        name,
        generate,
        shown_by,
        list: "",
        id_field: "hashed_id",
        counts: |_| true,
        deleted_under: None,
        vary: None,
    }
}

fn has_rules(setting: &Json) -> bool {
    !setting["rules"][0].is_null()
}

fn flip_read_only(request: &mut Json) {
    request["read_only"] = json!(request["read_only"] != true);
}

/// Parents come before their children.
pub static TYPES: &[Type] = &[
    Type {
        vary: Some(|request| request["cluster_version"] = json!("1.32")),
        ..plain("cluster", generate::cluster, "/clusters")
    },
    Type {
        vary: Some(|request| request["database_user"] = json!("stranger")),
        ..plain("database", generate::database, "/databases")
    },
    plain("app", generate::app, "/apps"),
    plain("bucket", generate::bucket, "/buckets"),
    Type {
        vary: Some(flip_read_only),
        ..plain("bucket_key", generate::bucket_key, "/bucket-keys")
    },
    Type {
        counts: |bucket| bucket["policy"].is_string(),
        ..plain("bucket_policy", generate::bucket_policy, "/buckets/{}")
    },
    Type {
        counts: has_rules,
        ..plain(
            "bucket_lifecycle",
            generate::bucket_lifecycle,
            "/buckets/{}/lifecycle",
        )
    },
    Type {
        list: "/objects",
        id_field: "key",
        ..plain(
            "bucket_object",
            generate::bucket_object,
            "/buckets/{}/objects",
        )
    },
    Type {
        counts: |project| project["apps"] != true,
        ..plain("registry", generate::registry, "/registry/projects")
    },
    Type {
        vary: Some(flip_read_only),
        ..plain(
            "registry_token",
            generate::registry_token,
            "/registry/tokens",
        )
    },
    Type {
        counts: has_rules,
        ..plain(
            "registry_retention",
            generate::registry_retention,
            "/registry/projects/{}/retention",
        )
    },
    Type {
        list: "/rules",
        id_field: "id",
        counts: |rule| rule["tags"]["patterns"] != json!(["**"]),
        ..plain(
            "registry_immutability_rule",
            generate::immutability_rule,
            "/registry/projects/{}/immutability",
        )
    },
    Type {
        id_field: "domain_name",
        ..plain("domain", generate::domain, "/domains")
    },
    Type {
        counts: |domain| domain["verified"] == true && domain["domain_type"] == "CustomDomain",
        ..plain(
            "domain_verification",
            generate::domain_verification,
            "/domains/{}",
        )
    },
    Type {
        id_field: "id",
        counts: |record| record["record_type"] != "ALIAS",
        deleted_under: Some("/dns-records"),
        ..plain(
            "dns_record",
            generate::dns_record,
            "/domains/{}/dns-records",
        )
    },
    Type {
        deleted_under: Some("/targets"),
        ..plain("target", generate::target, "/targets?domain_name={}")
    },
];

fn unconfigured() -> Cloider {
    Cloider::new(Surroundings {
        environment: Environment::default(),
        wire: None,
        jitter_seed: 0,
    })
}

/// The provider's side of each resource type, by its name without the prefix.
static DESCRIBED: LazyLock<BTreeMap<&str, (&View, Block)>> = LazyLock::new(|| {
    let provider = unconfigured();
    let describe = |view: &'static View| {
        let schema = provider.schema(Kind::Resource, view.type_name).unwrap();
        (view.resource.name, (view, schema.block))
    };
    View::all()
        .filter(|view| view.role == Role::Resource)
        .map(describe)
        .collect()
});

impl Type {
    pub fn named(name: &str) -> &'static Self {
        TYPES.iter().find(|ty| ty.name == name).unwrap_or_else(|| {
            panic!(
                "The simulation lacks the resource `{name}`. Write its generator in \
                 tests/simulation/generators.rs, and add it to TYPES in tests/simulation/catalog.rs."
            )
        })
    }

    /// One for each resource type of the provider.
    pub fn all() -> Vec<&'static Self> {
        let views = View::all().filter(|view| view.role == Role::Resource);
        views.map(|view| Self::named(view.resource.name)).collect()
    }

    pub fn type_name(&self) -> String {
        DESCRIBED[self.name].0.type_name.to_owned()
    }

    pub fn resource(&self) -> &'static Resource {
        DESCRIBED[self.name].0.resource
    }

    pub fn block(&self) -> &'static Block {
        &DESCRIBED[self.name].1
    }

    /// The schema of the ephemeral resource that makes one for the length of a run.
    pub fn temporary_block(&self) -> Option<Block> {
        let view = View::all()
            .find(|view| view.role == Role::Temporary && view.resource.name == self.name)?;
        Some(
            unconfigured()
                .schema(Kind::Ephemeral, view.type_name)?
                .block,
        )
    }

    pub fn parent(&self) -> Option<&'static Self> {
        Some(Self::named(self.resource().parent.as_ref()?.resource.name))
    }

    /// What a second, equal create does. `None` for a type whose writes simply overwrite.
    pub fn duplicates(&self) -> Option<Duplicates> {
        Some(self.resource().adopt.as_ref()?.duplicates)
    }

    pub fn is_created_by(&self, operation: &str) -> bool {
        self.resource()
            .create
            .iter()
            .any(|step| step.write.id() == operation)
    }

    /// Whether a POST to this path makes a new object.
    pub fn is_created_at(&self, path: &str) -> bool {
        let mut paths = self.resource().create.iter().map(|step| step.write.path());
        self.duplicates().is_some()
            && paths.any(|own| own.rsplit('/').next() == path.rsplit('/').next())
    }
}
