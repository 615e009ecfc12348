//! DNS records. One record holds every value of a type and name.

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Domain, Kind, is_under, values};
use crate::api::Call;
use crate::api::identity::SUBDOMAIN_ROOT;
use crate::reply::{Outcome, Problems, Reply, not_found, ok, refuse_if, reject_if};

const MANAGED: &str =
    "This record is managed by the domain's LoadBalancer target, change the target instead.";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    id: i64,
    domain_name: String,
    record_type: String,
    record_name: String,
    record_value: String,
    ttl: i64,
    internal: bool,
    /// Of the load balancer target that the record belongs to, if any.
    pub(super) target_id: String,
    created_at: Timestamp,
    updated_at: Timestamp,
}

impl Record {
    /// An apex record that the platform makes.
    pub(super) fn apex(id: i64, domain: &str, kind: &str, value: &str, now: Timestamp) -> Self {
        Self {
            id,
            domain_name: domain.to_owned(),
            record_type: kind.to_owned(),
            record_name: String::new(),
            record_value: value.to_owned(),
            ttl: 60,
            internal: false,
            target_id: String::new(),
            created_at: now,
            updated_at: now,
        }
    }

    fn priorities(&self) -> impl Iterator<Item = &str> {
        let lines = self.record_value.lines();
        lines.filter_map(|line| line.split_whitespace().next())
    }

    fn key(&self) -> (&str, &str) {
        (&self.record_type, &self.record_name)
    }

    fn is_apex_address(&self) -> bool {
        matches!(self.key(), ("A" | "AAAA" | "ALIAS", ""))
    }

    fn is_platform_alias(&self) -> bool {
        let host = self.record_value.trim_end_matches('.');
        self.key() == ("ALIAS", "") && (host == SUBDOMAIN_ROOT || is_under(host, SUBDOMAIN_ROOT))
    }
}

impl Domain {
    fn insert(&mut self, record: Record) {
        let place = self
            .records
            .partition_point(|other| other.key() <= record.key());
        self.records.insert(place, Arc::new(record));
    }

    /// The records of one name, whatever their type.
    fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Record> {
        values::TYPES.into_iter().flat_map(move |kind| {
            let start = self
                .records
                .partition_point(|other| other.key() < (kind, name));
            self.records[start..]
                .iter()
                .map(Arc::as_ref)
                .take_while(move |other| other.key() == (kind, name))
        })
    }

    pub(super) fn add_platform_alias(&mut self, id: i64, now: Timestamp) {
        self.insert(Record::apex(
            id,
            &self.shown.domain_name,
            "ALIAS",
            SUBDOMAIN_ROOT,
            now,
        ));
    }

    /// Whether there was one.
    pub(super) fn remove_platform_alias(&mut self) -> bool {
        self.records
            .extract_if(.., |record| record.is_platform_alias())
            .count()
            > 0
    }

    /// Moves an apex `ALIAS` that still points at the platform to an app's free subdomain.
    pub(super) fn point_platform_alias(&mut self, subdomain: &str, now: Timestamp) {
        if let Some(alias) = self
            .records
            .iter_mut()
            .find(|record| record.is_platform_alias() && record.record_value == SUBDOMAIN_ROOT)
        {
            let alias = Arc::make_mut(alias);
            alias.record_value = subdomain.to_owned();
            alias.updated_at = now;
        }
    }

    pub(super) fn has_own_apex_address(&self) -> bool {
        self.named("")
            .any(|record| record.is_apex_address() && !record.is_platform_alias())
    }
}

/// An unknown domain has an empty list. No record is internal, not even a load balancer's.
pub fn list(call: &mut Call) -> Outcome {
    let account = call.listed();
    let managed = account.load_balancer_record(call.id());
    let own = (account.domain(call.id()).into_iter()).flat_map(|domain| &domain.records);
    // An apex `A` sorts first.
    let all = managed.iter().chain(own.map(Arc::as_ref));
    let wants_only_internal = call.query("internal") == "true";
    ok(all.filter(|_| !wants_only_internal).collect::<Vec<_>>())
}

fn named_in_path(call: &Call) -> Outcome<Record> {
    let id: i64 = call.id().parse().map_err(|_| not_found())?;
    let found = call.account.domains.iter().find_map(|(name, domain)| {
        let managed = call.account.load_balancer_record(name);
        let mut all = managed.iter().chain(domain.records.iter().map(Arc::as_ref));
        all.find(|record| record.id == id).cloned()
    });
    found.ok_or_else(not_found)
}

fn editable(call: &Call) -> Outcome<Record> {
    let record = named_in_path(call)?;
    refuse_if(!record.target_id.is_empty(), MANAGED)?;
    Ok(record)
}

pub fn get(call: &mut Call) -> Outcome {
    ok(named_in_path(call)?)
}

pub fn create(call: &mut Call) -> Outcome {
    let id = call.ids.number();
    let domain = call.account.domain(call.id()).ok_or_else(not_found)?;
    refuse_if(
        domain.shown.domain_type == Kind::Subdomain,
        "Can't add records on subdomains.",
    )?;
    let mut record = wanted(
        call,
        &Record {
            id,
            domain_name: call.id().to_owned(),
            created_at: call.now,
            ..Record::default()
        },
    )?;
    let takes_over = |other: &Record| record.is_apex_address() && other.is_platform_alias();
    let twin = |other: &Record| {
        call.config.readings.duplicate_dns_overwrites
            && other.key() == record.key()
            && other.record_type != "PTR"
    };
    let displaced = domain
        .named(&record.record_name)
        .find(|other| takes_over(other) || twin(other));
    if let Some(overwritten) = displaced.filter(|other| !takes_over(other)) {
        (record.id, record.created_at) = (overwritten.id, overwritten.created_at);
    }
    let (displaced, is_new) = (displaced.map(|other| other.id), record.id == id);
    let reply = save(call, record, displaced)?;
    call.created = is_new.then(|| id.to_string());
    Ok(reply)
}

pub fn update(call: &mut Call) -> Outcome {
    let record = wanted(call, &editable(call)?)?;
    let id = record.id;
    save(call, record, Some(id))
}

pub fn delete(call: &mut Call) -> Outcome {
    let Record {
        id, domain_name, ..
    } = editable(call)?;
    call.account
        .domains
        .get_mut(&domain_name)
        .ok_or_else(not_found)?
        .records
        .retain(|record| record.id != id);
    ok(json!({ "message": "DNS record deleted successfully" }))
}

/// `base` with the four fields of the body, checked and spelt as the API stores them.
fn wanted(call: &Call, base: &Record) -> Outcome<Record> {
    let Record {
        record_type,
        record_name,
        record_value,
        ttl,
        ..
    } = call.body()?;
    let mut record_name = if record_name == "@" {
        String::new()
    } else {
        record_name
    };
    let mut lines: Vec<_> = record_value
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .map(str::to_owned)
        .collect();
    let mut problems = Problems::default();
    match &*record_type {
        "" => problems.add("record_type", "Record type is required"),
        kind => problems.add_if(
            !values::TYPES.contains(&kind),
            "record_type",
            "Invalid record type",
        ),
    }
    problems.add_if(
        !(60..=172_800).contains(&ttl),
        "ttl",
        "TTL must be between 60 and 172800 seconds",
    );
    let apex_cname = record_type == "CNAME" && record_name.is_empty();
    problems.add_if(
        apex_cname,
        "record_name",
        "CNAME records cannot be used for the root domain (record name cannot be empty)",
    );
    check_values(
        &record_type,
        &format!("{record_name}.{}", base.domain_name),
        &lines,
        &mut problems,
    );
    problems.finish()?;

    if call.config.readings.respell_dns {
        record_name.make_ascii_lowercase();
        lines = lines
            .iter()
            .map(|line| values::respell(&record_type, line))
            .collect();
        lines.sort();
    }
    Ok(Record {
        record_type,
        record_name,
        record_value: lines.join("\n"),
        ttl,
        updated_at: call.now,
        ..base.clone()
    })
}

fn check_values(kind: &str, full_name: &str, lines: &[String], problems: &mut Problems) {
    let mut add = |message: String| problems.add("record_value", message);
    if lines.is_empty() {
        add("Record value cannot be empty".to_owned());
    }
    if lines.len() > 1 && matches!(kind, "CNAME" | "ALIAS") {
        add(format!(
            "{kind} records can only have one target. Remove additional values"
        ));
    }
    for (index, line) in lines.iter().enumerate() {
        if let Some(fault) = values::fault(kind, line) {
            add(fault);
        } else if lines[..index].contains(line) {
            add(format!("Duplicate value found: {line}"));
        } else if kind == "ALIAS"
            && line
                .trim_end_matches('.')
                .eq_ignore_ascii_case(full_name.trim_start_matches('.'))
        {
            add("An ALIAS record can't point to its own name".to_owned());
        }
    }
}

fn save(call: &mut Call, record: Record, displaced: Option<i64>) -> Outcome {
    let managed =
        record.is_apex_address() && call.account.load_balancer_of(&record.domain_name).is_some();
    reject_if(managed, "record_name", MANAGED)?;
    let domain = call
        .account
        .domains
        .get_mut(&record.domain_name)
        .ok_or_else(not_found)?;
    let neighbours = domain
        .named(&record.record_name)
        .filter(|other| Some(other.id) != displaced);
    if let Some((key, message)) = neighbours
        .into_iter()
        .find_map(|other| conflict(&record, other))
    {
        return Err(Reply::error(400, key, message));
    }
    if let Some(id) = displaced {
        domain.records.retain(|other| other.id != id);
    }
    let reply = ok(&record);
    domain.insert(record);
    reply
}

/// Why two records of one name cannot both exist, if they cannot.
fn conflict(new: &Record, old: &Record) -> Option<(&'static str, String)> {
    let (kind, name) = new.key();
    let shared_priority =
        || (new.priorities()).find(|one| old.priorities().any(|other| other == *one));
    Some(match (kind, &*old.record_type) {
        _ if new.key() == old.key() && new.record_value == old.record_value => (
            "record_value",
            "Duplicate record already exists with the same type, name, and value".to_owned(),
        ),
        ("MX", "MX") if let Some(priority) = shared_priority() => (
            "record_value",
            format!("MX record with priority {priority} already exists for {name}"),
        ),
        (_, "CNAME") => (
            "record_name",
            format!("Cannot create {kind} record: CNAME already exists for name: {name}"),
        ),
        ("CNAME", _) => (
            "record_name",
            format!(
                "CNAME record cannot coexist with other record types for the same name: {name}"
            ),
        ),
        ("ALIAS", "ALIAS") => (
            "record_name",
            format!(
                "ALIAS record already exists for '{name}'. Edit it instead of creating another one"
            ),
        ),
        ("ALIAS", "A" | "AAAA") | ("A" | "AAAA", "ALIAS") => (
            "record_name",
            format!("ALIAS record cannot coexist with A or AAAA records for the same name: {name}"),
        ),
        (_, other) if kind == other && kind != "PTR" => (
            "record_value",
            format!(
                "{kind} record already exists for '{name}'. Instead of creating separate records, edit the existing \
                 record and add multiple values on separate lines."
            ),
        ),
        _ => return None,
    })
}
