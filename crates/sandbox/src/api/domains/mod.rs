//! Free subdomains and custom domains.

mod names;
pub mod proof;
pub mod records;
pub mod targets;
mod values;

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::proof::OutsideDns;
use super::Call;
use crate::Verification;
use crate::account::Account;
use crate::clock::{before, days};
use crate::reply::{Outcome, Problems, not_found, ok, refusal, refuse_if};
use crate::status::Status;

const TAKEN: &str = "This subdomain is already taken. Please try another one.";

#[derive(Clone, Serialize, Deserialize)]
pub struct Domain {
    shown: Shown,
    refused_verifications: u32,
    /// By type, then name. Shared, so that a copy of a large account is cheap.
    records: Vec<Arc<records::Record>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Shown {
    domain_name: String,
    domain_type: Kind,
    status: Status,
    verified: bool,
    created_at: Timestamp,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Subdomain,
    CustomDomain,
}

/// A domain that leads to an app or a bucket.
#[derive(Serialize)]
pub struct Routed<'a> {
    pub domain_name: &'a str,
    pub domain_type: Kind,
}

impl Account {
    fn domain(&self, name: &str) -> Option<&Domain> {
        self.domains.get(name)
    }

    /// The domains that have such a target, oldest target first.
    pub fn routed_domains(&self, wanted: impl Fn(&targets::Shown) -> bool) -> Vec<Routed<'_>> {
        let mut routed = Vec::<Routed>::new();
        for target in self
            .targets
            .iter()
            .map(|target| &target.shown)
            .filter(|target| wanted(target))
        {
            if let Some(domain) = self.domain(&target.domain_name)
                && routed
                    .iter()
                    .all(|seen| seen.domain_name != target.domain_name)
            {
                routed.push(Routed {
                    domain_name: &target.domain_name,
                    domain_type: domain.shown.domain_type,
                });
            }
        }
        routed
    }

    pub fn remove_domain(&mut self, name: &str) -> Option<Domain> {
        self.targets
            .retain(|target| target.shown.domain_name != name);
        self.domains.remove(name)
    }

    pub fn drop_unverified_domains(&mut self, now: Timestamp) {
        self.domains.retain(|_, domain| {
            domain.shown.verified || domain.shown.created_at > before(now, days(7))
        });
    }

    fn has_published_proof(&self, name: &str) -> bool {
        self.outside_dns.get(name) == Some(&OutsideDns::Proves)
    }

    fn parents<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Shown> {
        self.domains
            .values()
            .map(|domain| &domain.shown)
            .filter(move |parent| is_under(name, &parent.domain_name))
    }
}

fn is_under(name: &str, parent: &str) -> bool {
    name.strip_suffix(parent)
        .is_some_and(|rest| rest.ends_with('.'))
}

impl Call<'_> {
    /// Why a free subdomain cannot be claimed, if it cannot.
    pub fn subdomain_obstacle(&self, name: &str) -> Option<&'static str> {
        let owned = "You already own this subdomain. Connect it to the app from Domains instead.";
        let held = || {
            self.other
                .domain(name)
                .map(|_| TAKEN)
                .or_else(|| self.account.domain(name).map(|_| owned))
        };
        names::subdomain_faults(name).first().copied().or_else(held)
    }

    pub fn add_domain(&mut self, name: &str, kind: Kind) {
        let nested = self.account.parents(name).next().is_some();
        let verified = kind == Kind::Subdomain
            || self.account.has_published_proof(name)
            || self.account.parents(name).any(|parent| parent.verified);
        let shown = Shown {
            domain_name: name.to_owned(),
            domain_type: kind,
            status: Status::Pending,
            verified,
            created_at: self.now,
        };
        let mut domain = Domain {
            shown,
            refused_verifications: 0,
            records: Vec::new(),
        };
        if kind == Kind::CustomDomain && !nested {
            domain.add_platform_alias(self.ids.number(), self.now);
        }
        self.account.domains.insert(name.to_owned(), domain);
    }

    /// The name and value of the TXT record that proves ownership.
    fn proof(&self, name: &str) -> (String, String) {
        (
            format!("_cloider-verify.{name}"),
            format!("cloider-verify={}", self.account.derive(name, 32)),
        )
    }
}

fn detail(call: &Call, name: &str, with_targets: bool) -> Outcome {
    let shown = &call.account.domain(name).ok_or_else(not_found)?.shown;
    let mut body: Value = json!(shown);
    if !shown.verified {
        let (record_name, record_value) = call.proof(name);
        body["verification"] = json!({ "record_type": "TXT", "record_name": record_name, "record_value": record_value });
    }
    if with_targets {
        body["targets"] = json!(call.account.targets_of(name).collect::<Vec<_>>());
    }
    ok(body)
}

pub fn list(call: &mut Call) -> Outcome {
    ok(call
        .listed()
        .domains
        .values()
        .rev()
        .map(|domain| &domain.shown)
        .collect::<Vec<_>>())
}

pub fn get(call: &mut Call) -> Outcome {
    detail(call, call.id(), true)
}

pub fn availability(call: &mut Call) -> Outcome {
    let name = call.query("domain_name").to_lowercase();
    let reason = call.subdomain_obstacle(&name);
    ok(
        json!({ "domain_name": name, "available": reason.is_none(), "reason": reason.unwrap_or_default() }),
    )
}

/// Adding a domain that the account has answers just as adding a new one does.
pub fn create(call: &mut Call) -> Outcome {
    let name = call.field::<String>("domain_name")?.to_lowercase();
    let (kind, faults) = match &*call.field::<String>("domain_type")? {
        "Subdomain" => (Kind::Subdomain, names::subdomain_faults(&name)),
        "CustomDomain" => (Kind::CustomDomain, names::custom_faults(&name)),
        _ => return Err(refusal("Invalid domain type specified")),
    };
    let mut problems = Problems::default();
    faults
        .into_iter()
        .for_each(|fault| problems.add("domain_name", fault));
    problems.finish()?;
    if call.account.domain(&name).is_none() {
        check_unclaimed(call, &name, kind)?;
        call.other.remove_domain(&name);
        call.add_domain(&name, kind);
        call.created = Some(name.clone());
    }
    detail(call, &name, false)
}

fn check_unclaimed(call: &Call, name: &str, kind: Kind) -> Outcome<()> {
    let is_proven = call.account.has_published_proof(name);
    let stands = |claim: &&Domain| claim.shown.verified || !is_proven;
    let Some(claim) = call.other.domain(name).filter(stands) else {
        return check_relatives(call, name);
    };
    let (record, value) = call.proof(name);
    Err(match (kind, claim.shown.verified) {
        (Kind::Subdomain, _) => refusal(TAKEN),
        (_, true) => refusal(
            "The domain already created by a different user, if you own this domain contact support",
        ),
        (_, false) => refusal(format!(
            "Another Cloider account added this domain but hasn't verified it. If you own it, add a TXT record \
             named {record} with the value {value}, then add the domain again."
        )),
    })
}

fn check_relatives(call: &Call, name: &str) -> Outcome<()> {
    if let Some(Shown {
        domain_name: parent,
        ..
    }) = call.other.parents(name).find(|parent| parent.verified)
    {
        return Err(refusal(format!(
            "This domain is under {parent}, which belongs to another Cloider account. If you own {parent}, contact support"
        )));
    }
    let above = call
        .other
        .domains
        .iter()
        .any(|(child, domain)| domain.shown.verified && is_under(child, name));
    refuse_if(
        above,
        format!(
            "A domain under this one belongs to another Cloider account. If you own {name}, contact support"
        ),
    )
}

pub fn verify(call: &mut Call) -> Outcome {
    let name = call.id();
    let (relatives, (record, value)) = (check_relatives(call, name), call.proof(name));
    let outside = call.account.outside_dns.get(name).copied();
    let domain = call.account.domains.get_mut(name).ok_or_else(not_found)?;
    if !domain.shown.verified {
        relatives?;
        refuse_if(
            outside == Some(OutsideDns::Delegated),
            format!(
                "{name} already uses Cloider's nameservers, which answer for it only once it's verified. Add the \
                 TXT record where its DNS was hosted before and point the nameservers back there until it's \
                 verified, or contact support."
            ),
        )?;
        domain.shown.verified = match call.config.verification {
            _ if outside == Some(OutsideDns::Proves) => true,
            Verification::AtOnce => true,
            Verification::AfterAttempts(attempts) => domain.refused_verifications >= attempts,
            Verification::Never => false,
        };
    }
    if !domain.shown.verified {
        domain.refused_verifications += 1;
        return Err(refusal(format!(
            "No TXT record named {record} with the value {value} was found yet. A record added a moment ago can \
             take a few minutes to appear."
        )));
    }
    get(call)
}

pub fn delete(call: &mut Call) -> Outcome {
    call.account
        .remove_domain(call.id())
        .ok_or_else(not_found)?;
    list(call)
}
