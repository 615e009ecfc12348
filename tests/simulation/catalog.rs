//! Every resource type: how to declare one at random, and where the dashboard deletes one.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use provider::credentials::Environment;
use provider::spec::{Duplicates, Resource, Role, View};
use provider::{Cloider, Surroundings};
use serde_json::{Value as Json, json};
use tfplugin::{Block, Kind, Provider};

use super::blueprint::Generator;
use super::{derived, generators as generate};

#[derive(Debug)]
pub struct Type {
    pub name: &'static str,
    pub generate: Generator,
    /// The path of the objects, where `{}` is their parent's id. A mere part of a parent has none.
    pub collection: Option<&'static str>,
    /// Changes the request for one into someone else's, of the same name.
    pub vary: Option<fn(&mut Json)>,
}

const fn whole(name: &'static str, generate: Generator, collection: &'static str) -> Type {
    Type {
        collection: Some(collection),
        ..part(name, generate)
    }
}

const fn part(name: &'static str, generate: Generator) -> Type {
    Type {
        name,
        generate,
        collection: None,
        vary: None,
    }
}

fn flip_read_only(request: &mut Json) {
    request["read_only"] = json!(request["read_only"] != true);
}

static TYPES: &[Type] = &[
    Type {
        vary: Some(|request| request["cluster_version"] = json!("1.32")),
        ..whole("cluster", generate::cluster, "/clusters")
    },
    Type {
        vary: Some(|request| request["database_user"] = json!("stranger")),
        ..whole("database", generate::database, "/databases")
    },
    whole("app", generate::app, "/apps"),
    whole("bucket", generate::bucket, "/buckets"),
    Type {
        vary: Some(flip_read_only),
        ..whole("bucket_key", generate::bucket_key, "/bucket-keys")
    },
    part("bucket_policy", generate::bucket_policy),
    part("bucket_lifecycle", generate::bucket_lifecycle),
    part("bucket_object", generate::bucket_object),
    whole("registry", generate::registry, "/registry/projects"),
    Type {
        vary: Some(flip_read_only),
        ..whole(
            "registry_token",
            generate::registry_token,
            "/registry/tokens",
        )
    },
    part("registry_retention", generate::registry_retention),
    whole(
        "registry_immutability_rule",
        generate::immutability_rule,
        "/registry/projects/{}/immutability",
    ),
    whole("domain", generate::domain, "/domains"),
    part("domain_verification", generate::domain_verification),
    whole("dns_record", generate::dns_record, "/dns-records"),
    whole("target", generate::target, "/targets"),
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
        let mut types = TYPES.iter().chain(Self::derived());
        (types.find(|ty| ty.name == name))
            .unwrap_or_else(|| panic!("The simulation lacks the resource `{name}`."))
    }

    /// Those with an entry of their own, in the provider's order.
    pub fn all() -> Vec<&'static Self> {
        let views = View::all().filter(|view| view.role == Role::Resource);
        let entry = |view: &View| TYPES.iter().find(|ty| ty.name == view.resource.name);
        views.filter_map(entry).collect()
    }

    /// The provider's other resource types.
    pub fn derived() -> &'static [Self] {
        static DERIVED: LazyLock<Vec<Type>> = LazyLock::new(|| {
            let resources = DESCRIBED.values().map(|(view, _)| view.resource);
            let others = resources.filter(|one| TYPES.iter().all(|ty| ty.name != one.name));
            others.filter_map(derived::entry).collect()
        });
        &DERIVED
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
