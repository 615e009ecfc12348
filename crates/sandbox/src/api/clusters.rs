//! Kubernetes clusters.

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Call;
use super::names::{NameRules, free_label};
use crate::certificates;
use crate::reply::{Outcome, Problems, Reply, not_found, ok, text};
use crate::status::{Status, find, find_mut, live, resource};

pub const VERSIONS: [&str; 3] = ["1.34", "1.33", "1.32"];
const NAME: NameRules = NameRules {
    max_length: usize::MAX,
    ..NameRules::new("cluster_name", "Cluster name")
};

#[derive(Clone, Serialize, Deserialize)]
pub struct Cluster {
    pub shown: Shown,
    pub services: Vec<ClusterService>,
    /// Of its client certificate.
    generation: u32,
    /// Whether it has been paused or resumed, and so is past its first start.
    restarted: bool,
}
resource!(Cluster);

impl Cluster {
    pub fn load_balancer(&self, namespace: &str, name: &str) -> Option<&ClusterService> {
        self.services
            .iter()
            .find(|service| service.is(namespace, name) && service.kind == "LoadBalancer")
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Shown {
    hashed_id: String,
    pub cluster_name: String,
    cluster_label: String,
    cluster_version: String,
    is_ha: bool,
    pub status: Status,
    created_at: Timestamp,
}

/// A Kubernetes Service.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClusterService {
    pub service: String,
    pub namespace: String,
    pub ports: Vec<ServicePort>,
    #[serde(rename = "type")]
    pub kind: String,
    /// Empty unless it has an external address.
    pub ip: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ServicePort {
    pub protocol: String,
    pub port: u16,
}

impl ClusterService {
    pub fn cluster_ip(namespace: &str, service: &str, port: u16) -> Self {
        Self {
            service: service.to_owned(),
            namespace: namespace.to_owned(),
            ports: vec![ServicePort {
                protocol: "TCP".to_owned(),
                port,
            }],
            kind: "ClusterIP".to_owned(),
            ip: String::new(),
        }
    }

    /// An empty `ip` stands for one that is not assigned yet.
    pub fn load_balancer(namespace: &str, service: &str, ip: &str) -> Self {
        Self {
            kind: "LoadBalancer".to_owned(),
            ip: ip.to_owned(),
            ..Self::cluster_ip(namespace, service, 443)
        }
    }

    pub(crate) fn is(&self, namespace: &str, service: &str) -> bool {
        self.namespace == namespace && self.service == service
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Create {
    cluster_name: String,
    cluster_version: String,
    is_ha: bool,
}

pub fn list(call: &mut Call) -> Outcome {
    ok(live(&call.listed().clusters)
        .map(|cluster| &cluster.shown)
        .collect::<Vec<_>>())
}

pub fn create(call: &mut Call) -> Outcome {
    let Create {
        cluster_name,
        cluster_version,
        is_ha,
    } = call.body()?;
    let mut problems = Problems::default();
    NAME.check(&cluster_name, &mut problems);
    problems.add_if(
        !VERSIONS.contains(&&*cluster_version),
        "cluster_version",
        "Invalid cluster version!",
    );
    problems.add_if(
        is_ha,
        "is_ha",
        "HA clusters are not supported at the moment!",
    );
    problems.finish()?;

    let id = call.new_id();
    let clusters = &mut call.account.clusters;
    let cluster_label = free_label(
        &cluster_name,
        live(clusters).map(|other| &other.shown.cluster_label),
    );
    let ip = format!("203.0.113.{}", 10 + clusters.len() % 240);
    clusters.push(Cluster {
        shown: Shown {
            hashed_id: id.clone(),
            cluster_name,
            cluster_label,
            cluster_version,
            is_ha,
            status: Status::Creating,
            created_at: call.now,
        },
        services: vec![
            ClusterService::cluster_ip("default", "web", 80),
            ClusterService::load_balancer("ingress", "gateway", &ip),
        ],
        generation: 0,
        restarted: false,
    });
    call.provision(&id);
    ok(json!({ "hashed_id": id }))
}

pub fn status(call: &mut Call) -> Outcome {
    text(
        &call
            .readable(&call.account.clusters)
            .ok_or_else(not_found)?
            .shown
            .status,
    )
}

pub fn kubeconfig(call: &mut Call) -> Outcome {
    let cluster = find(&call.account.clusters, call.id()).ok_or_else(not_found)?;
    let status = &cluster.shown.status;
    if call.config.readings.kubeconfig_404 && *status != Status::Ready {
        return Err(not_found());
    }
    let body = match (&call.config.kubeconfig, status) {
        (_, Status::Creating | Status::Starting | Status::Failed) if !cluster.restarted => {
            String::new()
        }
        (Some(given), _) => given.clone(),
        (None, _) => made_up_kubeconfig(cluster)?,
    };
    Ok(Reply::text(200, body).with_header("content-disposition", "attachment; filename=config"))
}

fn made_up_kubeconfig(cluster: &Cluster) -> Outcome<String> {
    let pem = certificates::generation(cluster.generation)?;
    let [authority, client, key] =
        [&pem.authority, &pem.client, &pem.client_key].map(|pem| BASE64_STANDARD.encode(pem));
    let Shown {
        hashed_id: id,
        cluster_name: name,
        ..
    } = &cluster.shown;
    Ok(format!(
        r#"apiVersion: v1
kind: Config
clusters:
- name: "{name}"
  cluster:
    server: https://{name}-{id}.cloider.com
    certificate-authority-data: {authority}
users:
- name: "{name}"
  user:
    client-certificate-data: {client}
    client-key-data: {key}
contexts:
- name: "{name}"
  context:
    cluster: "{name}"
    user: "{name}"
current-context: "{name}"
"#
    ))
}

fn writable<'a>(call: &'a mut Call) -> Outcome<&'a mut Cluster> {
    call.writable(&call.account.clusters, "cluster")?;
    let id = call.id();
    find_mut(&mut call.account.clusters, id).ok_or_else(not_found)
}

pub fn pause(call: &mut Call) -> Outcome {
    writable(call)?.restarted = true;
    call.pause();
    list(call)
}

pub fn resume(call: &mut Call) -> Outcome {
    let rotates = call.config.readings.kubeconfig_changes_on_resume;
    let cluster = writable(call)?;
    cluster.restarted = true;
    cluster.generation += u32::from(rotates);
    call.resume();
    list(call)
}

pub fn delete(call: &mut Call) -> Outcome {
    writable(call)?.services.clear();
    call.account.follow_load_balancers();
    call.terminate();
    list(call)
}

pub fn services(call: &mut Call) -> Outcome {
    let clusters: Vec<_> = live(&call.account.clusters)
        .map(|cluster| json!({ "id": cluster.shown.hashed_id, "name": cluster.shown.cluster_name, "services": cluster.services }))
        .collect();
    ok((!clusters.is_empty()).then_some(clusters))
}
