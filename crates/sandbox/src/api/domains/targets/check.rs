//! Whether a requested target is possible, and what the server fills in.

use super::{Kind, LOAD_BALANCER, Shown};
use crate::api::Call;
use crate::api::names::consists_of;
use crate::reply::{Outcome, Problems, Reply, not_found, refusal, refuse_if, reject_if};
use crate::status::{Status, find};

/// The target in the body, checked, with the fields that the server fills and none of another type.
pub fn wanted(call: &Call) -> Outcome<Shown> {
    let given: Shown = call.body()?;
    let or = |value: &str, default: &str| if value.is_empty() { default } else { value }.to_owned();
    let path = or(&given.path, "/");
    let mut target = Shown {
        domain_name: given.domain_name.clone(),
        target_type: or(&given.target_type, "Cluster"),
        target_path: or(&given.target_path, &path),
        path,
        ..Shown::default()
    };
    check_fields(&given, &target)?;
    check_room(call, &target)?;
    match &*target.target_type {
        "App" => {
            let status = &aim_at_app(call, &given.app_id, &mut target)?;
            refuse_if(
                !is_settled(status),
                "This app is not ready yet. Wait until it finishes deploying, then add the target.",
            )?;
        }
        "Bucket" => aim_at_bucket(call, &given.bucket_id, &mut target)?,
        _ => aim_at_cluster(call, given, &mut target)?,
    }
    Ok(target)
}

fn is_settled(status: &Status) -> bool {
    matches!(status, Status::Ready | Status::Paused)
}

fn check_fields(given: &Shown, target: &Shown) -> Outcome<()> {
    let mut problems = Problems::default();
    problems.add_if(
        given.domain_name.is_empty(),
        "domain_name",
        "Domain name is required",
    );
    let mut require = |value: &str, key: &str, noun: &str| {
        problems.add_if(value.is_empty(), key, format!("{noun} is required"))
    };
    let root_only = match &*target.target_type {
        "App" => {
            require(&given.app_id, "app_id", "App");
            None
        }
        "Bucket" => {
            require(&given.bucket_id, "bucket_id", "Bucket");
            Some("A bucket website is served at the root of its domain")
        }
        "Cluster" => {
            require(&given.service, "service", "Service");
            require(&given.namespace, "namespace", "Namespace");
            problems.add_if(
                !(1..=65535).contains(&given.port),
                "port",
                "Valid port is required",
            );
            None
        }
        LOAD_BALANCER => {
            require(&given.cluster_id, "cluster_id", "Cluster");
            require(&given.service, "service", LOAD_BALANCER);
            require(&given.namespace, "namespace", "Namespace");
            Some("A LoadBalancer takes the whole domain")
        }
        _ => return Err(refusal("Invalid target type specified")),
    };
    for (path, key, noun) in [
        (&target.path, "path", "Path"),
        (&target.target_path, "target_path", "Target path"),
    ] {
        if !path.starts_with('/') || !consists_of(path, "/_.-") {
            problems.add(
                key,
                format!(
                    "{noun} must start with / and may only contain letters, numbers and / _ . -"
                ),
            );
        } else if let Some(reason) = root_only.filter(|_| path != "/") {
            problems.add(
                key,
                format!("{reason}, the {} must be /", noun.to_lowercase()),
            );
        }
    }
    problems.finish()
}

/// Whether the domain can take this target, beside all but the one in the path.
fn check_room(call: &Call, target: &Shown) -> Outcome<()> {
    let name = &target.domain_name;
    let domain = call.account.domain(name).ok_or_else(not_found)?;
    refuse_if(
        !domain.shown.verified,
        format!(
            "Verify {name} first: add the TXT record shown on its domain page, then verify it."
        ),
    )?;
    let others: Vec<_> = call
        .account
        .targets_of(name)
        .filter(|other| other.hashed_id != call.id())
        .collect();
    refuse_if(
        others
            .iter()
            .any(|other| other.target_type == LOAD_BALANCER),
        "This domain points at a LoadBalancer, which takes the whole domain. Delete that target first, or use another domain.",
    )?;
    if target.target_type == LOAD_BALANCER {
        refuse_if(
            domain.shown.domain_type != Kind::CustomDomain,
            "A LoadBalancer target needs a custom domain.",
        )?;
        refuse_if(
            !others.is_empty(),
            "A LoadBalancer target takes the whole domain. Delete the domain's other targets first, or use another domain.",
        )?;
        refuse_if(
            domain.has_own_apex_address(),
            "The domain has an A, AAAA, ALIAS or CNAME record of its own. Delete it from the domain's DNS records first, then add the target.",
        )?;
    }
    refuse_if(
        others.iter().any(|other| other.path == target.path),
        "This path is already in use on this domain. Please choose a different path.",
    )
}

fn default_protocol(call: &Call) -> String {
    if call.config.readings.blank_protocol {
        ""
    } else {
        "TCP"
    }
    .to_owned()
}

/// Returns the app's status.
pub fn aim_at_app(call: &Call, id: &str, target: &mut Shown) -> Outcome<Status> {
    let app = &find(&call.account.apps, id)
        .ok_or_else(crate::api::apps::no_app)?
        .shown;
    refuse_if(
        app.app_name.len() > 50,
        "This app's name is too long to be exposed on a domain.",
    )?;
    reject_if(
        app.is_cron(),
        "app_id",
        "A cron job has no port to serve a domain on.",
    )?;
    target.app_id = id.to_owned();
    target.app_name = app.app_name.clone();
    target.app_label = app.app_label.clone();
    target.port = app.settings.port;
    target.protocol = default_protocol(call);
    Ok(app.status.clone())
}

fn aim_at_bucket(call: &Call, id: &str, target: &mut Shown) -> Outcome<()> {
    let bucket = &find(&call.account.buckets, id)
        .ok_or_else(|| Reply::error(404, "_", "Bucket not found!"))?
        .shown;
    refuse_if(
        bucket.status != Status::Ready,
        "This bucket is not ready yet. Wait until it is created, then add the target.",
    )?;
    refuse_if(
        !bucket.website,
        "Turn on the bucket's website first, from its Settings.",
    )?;
    target.bucket_id = id.to_owned();
    target.bucket_name = bucket.bucket_name.clone();
    target.protocol = default_protocol(call);
    Ok(())
}

fn aim_at_cluster(call: &Call, given: Shown, target: &mut Shown) -> Outcome<()> {
    let Shown {
        cluster_id,
        cluster_name,
        namespace,
        service,
        port,
        protocol,
        ..
    } = given;
    let cluster = find(&call.account.clusters, &cluster_id).ok_or_else(not_found)?;
    if target.target_type == LOAD_BALANCER {
        refuse_if(
            !is_settled(&cluster.shown.status),
            "This cluster is not ready yet. Wait until it is running, then add the target.",
        )?;
        let missing = || {
            Reply::error(
                404,
                "_",
                "LoadBalancer not found! Check its namespace and name.",
            )
        };
        target.loadbalancer_ip = cluster
            .load_balancer(&namespace, &service)
            .ok_or_else(missing)?
            .ip
            .clone();
        refuse_if(
            target.loadbalancer_ip.is_empty(),
            "This LoadBalancer has no IP yet. Wait until it gets one, then add the target.",
        )?;
        target.cluster_name = cluster.shown.cluster_name.clone();
    } else {
        let too_long = service.len() + namespace.len() + cluster_name.len() > 57;
        refuse_if(
            too_long,
            "Service and namespace names are too long for this cluster (combined limit exceeded)",
        )?;
        (target.cluster_name, target.port, target.protocol) = (cluster_name, port, protocol);
    }
    (target.cluster_id, target.namespace, target.service) = (cluster_id, namespace, service);
    Ok(())
}
