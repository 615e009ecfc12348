//! Routes from a domain and path to an app, a bucket or a cluster.

mod check;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::check::{aim_at_app, wanted};
use super::Kind;
use super::records::Record;
use crate::account::Account;
use crate::api::Call;
use crate::reply::{Outcome, Reply, not_found, ok, refuse_if};
use crate::status::{Status, find};

const LOAD_BALANCER: &str = "LoadBalancer";

#[derive(Clone, Serialize, Deserialize)]
pub struct Target {
    pub shown: Shown,
    /// Of the apex `A` record of a load balancer.
    record_id: i64,
    /// Whether the platform's `ALIAS` gave way to that record.
    displaced_alias: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Shown {
    pub hashed_id: String,
    pub domain_name: String,
    target_type: String,
    path: String,
    target_path: String,
    pub app_id: String,
    app_name: String,
    app_label: String,
    pub bucket_id: String,
    bucket_name: String,
    cluster_id: String,
    cluster_name: String,
    namespace: String,
    service: String,
    port: i64,
    protocol: String,
    loadbalancer_ip: String,
    created_at: Timestamp,
}

impl Account {
    /// Newest first.
    pub(super) fn targets_of<'a>(&'a self, domain: &'a str) -> impl Iterator<Item = &'a Shown> {
        self.targets
            .iter()
            .rev()
            .map(|target| &target.shown)
            .filter(move |target| target.domain_name == domain)
    }

    pub(super) fn load_balancer_of(&self, domain: &str) -> Option<&Target> {
        self.targets.iter().find(|target| {
            target.shown.domain_name == domain && target.shown.target_type == LOAD_BALANCER
        })
    }

    pub(super) fn load_balancer_record(&self, domain: &str) -> Option<Record> {
        let Target {
            shown, record_id, ..
        } = self.load_balancer_of(domain)?;
        (!shown.loadbalancer_ip.is_empty()).then(|| {
            let address = &shown.loadbalancer_ip;
            let mut record = Record::apex(*record_id, domain, "A", address, shown.created_at);
            record.target_id.clone_from(&shown.hashed_id);
            record
        })
    }

    /// Lets load balancer targets follow the addresses of their Services.
    pub fn follow_load_balancers(&mut self) {
        for target in self
            .targets
            .iter_mut()
            .map(|target| &mut target.shown)
            .filter(|target| target.target_type == LOAD_BALANCER)
        {
            let service = find(&self.clusters, &target.cluster_id)
                .and_then(|cluster| cluster.load_balancer(&target.namespace, &target.service));
            target.loadbalancer_ip = service
                .map(|service| service.ip.clone())
                .unwrap_or_default();
        }
    }
}

impl Call<'_> {
    pub fn remove_targets(&mut self, doomed: impl Fn(&Shown) -> bool) {
        let removed: Vec<_> = self
            .account
            .targets
            .extract_if(.., |target| doomed(&target.shown))
            .collect();
        for Target {
            shown,
            displaced_alias,
            ..
        } in removed
        {
            let was_last = self.account.targets_of(&shown.domain_name).next().is_none();
            let Some(domain) = self.account.domains.get_mut(&shown.domain_name) else {
                continue;
            };
            if was_last {
                domain.shown.status = Status::Suspended;
            }
            if displaced_alias {
                domain.add_platform_alias(self.ids.number(), self.now);
            }
        }
    }

    /// Claims a free subdomain for a new app.
    pub fn expose_app(&mut self, app: &str, subdomain: &str) -> Outcome<()> {
        let mut target = Shown {
            hashed_id: self.ids.hashed_id(),
            domain_name: subdomain.to_owned(),
            target_type: "App".to_owned(),
            path: "/".to_owned(),
            target_path: "/".to_owned(),
            created_at: self.now,
            ..Shown::default()
        };
        aim_at_app(self, app, &mut target)?;
        self.add_domain(subdomain, Kind::Subdomain);
        self.add_target(target);
        Ok(())
    }

    fn add_target(&mut self, shown: Shown) {
        let of_app = self
            .account
            .routed_domains(|other| shown.target_type == "App" && other.app_id == shown.app_id);
        let subdomain = of_app
            .iter()
            .find(|domain| domain.domain_type == Kind::Subdomain)
            .map(|domain| domain.domain_name.to_owned());
        let Some(domain) = self.account.domains.get_mut(&shown.domain_name) else {
            return;
        };
        domain.shown.status = Status::Active;
        if let Some(subdomain) = subdomain {
            domain.point_platform_alias(&subdomain, self.now);
        }
        let displaced_alias = shown.target_type == LOAD_BALANCER && domain.remove_platform_alias();
        let place = self
            .account
            .targets
            .partition_point(|other| other.shown.created_at <= shown.created_at);
        self.account.targets.insert(
            place,
            Target {
                shown,
                record_id: self.ids.number(),
                displaced_alias,
            },
        );
    }
}

pub fn list(call: &mut Call) -> Outcome {
    let domain = call.query("domain_name");
    refuse_if(domain.is_empty(), "Domain name is required")?;
    if call.account.domain(&domain).is_none() {
        return Err(Reply::error(
            403,
            "_",
            "You don't have permission to access targets for this domain",
        ));
    }
    ok(call.listed().targets_of(&domain).collect::<Vec<_>>())
}

fn named_in_path<'a>(call: &'a Call) -> Outcome<&'a Shown> {
    call.account
        .targets
        .iter()
        .map(|target| &target.shown)
        .find(|target| target.hashed_id == call.id())
        .ok_or_else(not_found)
}

pub fn create(call: &mut Call) -> Outcome {
    let target = wanted(call)?;
    let target = Shown {
        hashed_id: call.new_id(),
        created_at: call.now,
        ..target
    };
    save(call, target, "Target created successfully")
}

pub fn update(call: &mut Call) -> Outcome {
    let (id, created_at) = (call.id(), named_in_path(call)?.created_at);
    let target = Shown {
        hashed_id: id.to_owned(),
        created_at,
        ..wanted(call)?
    };
    call.remove_targets(|old| old.hashed_id == id);
    save(call, target, "Target updated successfully")
}

fn save(call: &mut Call, target: Shown, message: &str) -> Outcome {
    let body = json!({ "hashed_id": target.hashed_id, "domain_name": target.domain_name, "message": message });
    call.add_target(target);
    ok(body)
}

pub fn delete(call: &mut Call) -> Outcome {
    named_in_path(call)?;
    let id = call.id();
    call.remove_targets(|target| target.hashed_id == id);
    ok(json!({ "message": "Target deleted successfully" }))
}
