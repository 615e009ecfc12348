//! Makes objects through the API and stores them as the official provider does, without any code
//! of this provider.

use base64::prelude::{BASE64_STANDARD, Engine};
use cloider_sandbox::Sandbox;
use serde_json::{Value, json};

use super::schema::official;

/// One resource of a configuration.
#[derive(Clone)]
pub struct Stored {
    pub type_name: String,
    pub label: String,
    pub arguments: Value,
    pub attributes: Value,
}

impl Stored {
    pub fn address(&self) -> String {
        format!("{}.{}", self.type_name, self.label)
    }
}

pub struct Official<'a> {
    pub sandbox: &'a Sandbox,
    pub stored: Vec<Stored>,
}

impl Official<'_> {
    /// `arguments` are in Terraform's JSON syntax.
    pub fn apply(&mut self, address: &str, arguments: Value) {
        let (type_name, label) = address.split_once('.').expect("an address");
        let mut planned = merged(&defaults(type_name), &self.resolve(&arguments));
        planned.as_object_mut().unwrap().remove("depends_on");
        let computed = match type_name {
            "cloider_cluster" => self.cluster(&planned),
            "cloider_database" => self.database(&planned),
            "cloider_bucket" => self.bucket(&planned),
            "cloider_bucket_key" => self.bucket_key(&planned),
            "cloider_registry" => self.registry(&planned),
            "cloider_registry_token" => self.registry_token(&planned),
            "cloider_domain" => self.domain(&planned),
            "cloider_domain_verification" => self.verification(&planned),
            "cloider_dns_record" => self.record(&planned),
            "cloider_target" => self.target(&planned),
            _ => panic!("the official provider has no {type_name}"),
        };
        self.stored.push(Stored {
            type_name: type_name.into(),
            label: label.into(),
            arguments,
            attributes: merged(&planned, &computed),
        });
    }

    /// Replaces each `${type.label.attribute}` with its value.
    fn resolve(&self, arguments: &Value) -> Value {
        let mut json = arguments.to_string();
        for earlier in &self.stored {
            for (name, value) in earlier.attributes.as_object().expect("attributes") {
                json = json.replace(&format!("${{{}.{name}}}", earlier.address()), text(value));
            }
        }
        serde_json::from_str(&json).expect("ids and names need no escaping")
    }

    #[track_caller]
    pub fn call(&self, method: &str, path: &str, body: Value) -> Value {
        let (status, answer) = self.sandbox.call(method, path, body);
        assert!(status < 300, "{method} {path} gave {status}: {answer}");
        self.sandbox.settle();
        answer
    }

    pub fn get(&self, path: &str) -> Value {
        self.call("GET", path, Value::Null)
    }

    /// The new object's path.
    fn create(&self, collection: &str, body: Value) -> String {
        format!(
            "{collection}/{}",
            text(&self.call("POST", collection, body)["hashed_id"])
        )
    }

    fn find(&self, list: &str, path: &str) -> Value {
        let listed = self.get(list);
        let mut all = listed.as_array().into_iter().flatten();
        all.find(|one| path.ends_with(text(&one["hashed_id"])))
            .expect("a listed object")
            .clone()
    }

    fn pause_if_planned(&self, path: &str, planned: &Value) {
        if planned["paused"] == true {
            self.call("POST", &format!("{path}/pause"), Value::Null);
        }
    }

    fn cluster(&self, planned: &Value) -> Value {
        let version = or(
            &planned["version"],
            self.get("/options")["cluster_versions"][0].clone(),
        );
        let path = self.create(
            "/clusters",
            json!({ "cluster_name": planned["name"], "cluster_version": version }),
        );
        self.pause_if_planned(&path, planned);
        let raw = self.get(&format!("{path}/kubeconfig"));
        let file: Value = serde_saphyr::from_str(text(&raw)).expect("a kubeconfig");
        let (cluster, user) = (&file["clusters"][0]["cluster"], &file["users"][0]["user"]);
        let pem =
            |data: &Value| String::from_utf8(BASE64_STANDARD.decode(text(data)).unwrap()).unwrap();
        let kube_config = json!({
            "raw": raw,
            "host": cluster["server"],
            "cluster_ca_certificate": pem(&cluster["certificate-authority-data"]),
            "client_certificate": pem(&user["client-certificate-data"]),
            "client_key": pem(&user["client-key-data"]),
            "token": user["token"],
        });
        let shown = pick(
            &self.find("/clusters", &path),
            "id=hashed_id label=cluster_label status created_at",
        );
        merged(
            &shown,
            &json!({ "version": version, "kube_config": kube_config }),
        )
    }

    fn database(&self, planned: &Value) -> Value {
        let options = self.get("/options");
        let is = |offered: &Value, name| text(offered).eq_ignore_ascii_case(text(&planned[name]));
        let engine = items(&options["database_engines"])
            .find(|one| is(&one["service"], "engine"))
            .unwrap();
        let sources =
            items(&planned["trusted_sources"]).map(|source| self.trusted_source(text(source)));
        let body = json!({
            "database_name": planned["name"],
            "database_user": format!("{}_user", text(&planned["name"]).replace('-', "_")),
            "service": engine["service"],
            "database_version": engine["versions"][0],
            "database_plan": items(&options["database_plans"]).find(|one| is(one, "plan")),
            "trusted_sources": sources.collect::<Value>(),
            "ssl": or(&planned["ssl"], json!(planned["engine"] != "redis")),
        });
        let path = self.create("/databases", body);
        let shown = self.get(&path);
        let secret = |name| {
            self.get(&format!(
                "/database/{name}?id={}",
                text(&shown["hashed_id"])
            ))
        };
        let computed = json!({
            "port": text(&shown["database_port"]).parse::<u16>().expect("a port"),
            "password": secret("password"),
            "ca_certificate": (shown["ssl"] == true).then(|| secret("cert")),
        });
        self.pause_if_planned(&path, planned);
        let fields = "id=hashed_id label=database_label user=database_user version=database_version \
                      ssl status host private_host created_at";
        merged(&pick(&self.get(&path), fields), &computed)
    }

    fn trusted_source(&self, source: &str) -> Value {
        let (kind, code, name) = match source.split_once(':') {
            Some(("cluster", id)) => (
                "Cluster",
                id,
                self.find("/clusters", id)["cluster_name"].clone(),
            ),
            Some((_, id)) => ("App", id, self.find("/apps", id)["app_name"].clone()),
            None if source == "*" => ("Anywhere", source, json!("Allow Everything")),
            None => ("Custom", source, json!(source)),
        };
        json!({ "type": kind, "code": code, "name": name })
    }

    fn bucket(&self, planned: &Value) -> Value {
        let path = self.create(
            "/buckets",
            pick(planned, "bucket_name=name public versioning website"),
        );
        if planned["website"] == true {
            self.call(
                "PUT",
                &format!("{path}/website"),
                pick(planned, "enabled=website index_document error_document"),
            );
        }
        self.call(
            "PUT",
            &format!("{path}/cors"),
            pick(planned, "rules=cors_rule"),
        );
        let fields =
            "id allowed_origins allowed_methods allowed_headers expose_headers max_age_seconds";
        let rules: Value = items(&planned["cors_rule"])
            .map(|rule| pick(rule, fields))
            .collect();
        let shown = pick(
            &self.get(&path),
            "id=hashed_id region status endpoint url website_url created_at",
        );
        let website_url = Some(&shown["website_url"]).filter(|url| *url != "");
        merged(
            &shown,
            &json!({ "cors_rule": rules, "website_url": website_url }),
        )
    }

    fn bucket_key(&self, planned: &Value) -> Value {
        let answer = self.call(
            "POST",
            "/bucket-keys",
            pick(planned, "label all_buckets buckets read_only"),
        );
        merged(
            &pick(&answer["key"], "id=hashed_id access_key created_at"),
            &pick(&answer, "secret_key"),
        )
    }

    fn registry(&self, planned: &Value) -> Value {
        let path = self.create(
            "/registry/projects",
            pick(planned, "name public storage_limit_gi immutable_tags"),
        );
        pick(&self.get(&path), "id=hashed_id status host url created_at")
    }

    fn registry_token(&self, planned: &Value) -> Value {
        let body = pick(
            planned,
            "label all_projects projects read_only expires_in_days",
        );
        let answer = self.call("POST", "/registry/tokens", body);
        merged(
            &pick(
                &answer["token"],
                "id=hashed_id username expires_at created_at",
            ),
            &pick(&answer, "secret"),
        )
    }

    fn domain(&self, planned: &Value) -> Value {
        let is_free =
            text(&planned["name"]).ends_with(text(&self.get("/options")["subdomain_roots"][0]));
        let kind = if is_free { "Subdomain" } else { "CustomDomain" };
        let answer = self.call(
            "POST",
            "/domains",
            json!({ "domain_name": planned["name"], "domain_type": kind }),
        );
        let record = pick(
            &answer["verification"],
            "verification_record_name=record_name verification_record_value=record_value",
        );
        merged(
            &pick(
                &answer,
                "id=domain_name type=domain_type status verified created_at",
            ),
            &record,
        )
    }

    fn verification(&self, planned: &Value) -> Value {
        self.call(
            "POST",
            &format!("/domains/{}/verify", text(&planned["domain"])),
            Value::Null,
        );
        pick(planned, "id=domain")
    }

    /// What state holds after the next run: verifications and targets have changed the domains.
    pub fn refreshed(&self) -> Vec<Stored> {
        let mut stored = self.stored.clone();
        for domain in stored
            .iter_mut()
            .filter(|one| one.type_name == "cloider_domain")
        {
            let shown = self.get(&format!("/domains/{}", text(&domain.attributes["id"])));
            domain.attributes = merged(&domain.attributes, &pick(&shown, "status verified"));
        }
        stored
    }

    fn record(&self, planned: &Value) -> Value {
        let mut body = pick(planned, "record_type=type record_name=name ttl");
        body["record_value"] = items(&planned["values"])
            .map(text)
            .collect::<Vec<_>>()
            .join("\n")
            .into();
        let answer = self.call(
            "POST",
            &format!("/domains/{}/dns-records", text(&planned["domain"])),
            body,
        );
        json!({ "id": answer["id"].to_string() })
    }

    fn target(&self, planned: &Value) -> Value {
        let mut body = pick(
            planned,
            "domain_name=domain path target_path app_id bucket_id cluster_id namespace service port",
        );
        let balancer = text(&planned["loadbalancer"]).split_once('/');
        let kind = match balancer {
            Some((namespace, service)) => {
                json!({ "target_type": "LoadBalancer", "namespace": namespace, "service": service })
            }
            None if planned["app_id"].is_string() => json!({ "target_type": "App" }),
            None if planned["bucket_id"].is_string() => json!({ "target_type": "Bucket" }),
            None => {
                json!({ "target_type": "Cluster", "protocol": or(&planned["protocol"], json!("TCP")) })
            }
        };
        body = merged(&body, &kind);
        let path = self.create("/targets", body);
        let shown = self.find(
            &format!("/targets?domain_name={}", text(&planned["domain"])),
            &path,
        );
        let by_kind = json!({
            "protocol": Some(&shown["protocol"]).filter(|protocol| *protocol != ""),
            "loadbalancer_ip": balancer.map(|_| &shown["loadbalancer_ip"]),
        });
        merged(
            &pick(&shown, "id=hashed_id target_path created_at"),
            &by_kind,
        )
    }
}

/// Every attribute of a type: its constant default, no blocks, or null.
fn defaults(type_name: &str) -> Value {
    let attributes = &official().0[&format!("resource {type_name}")];
    let top_level = attributes.iter().filter(|(path, _)| !path.contains('.'));
    let values = top_level.map(|(name, fact)| {
        let default = if fact.ty.starts_with("block") {
            Some("[]")
        } else {
            fact.default.as_deref()
        };
        (
            name,
            default.and_then(|json| serde_json::from_str::<Value>(json).ok()),
        )
    });
    values.collect()
}

/// Takes `fields`, each written `name` or `name=field`. Times lose their fraction.
pub fn pick(object: &Value, fields: &str) -> Value {
    let fields = fields
        .split_whitespace()
        .map(|one| one.split_once('=').unwrap_or((one, one)));
    let picked = fields.map(|(name, field)| match text(&object[field]).split_once('.') {
        Some((seconds, _)) if field.ends_with("_at") => (name, json!(format!("{seconds}Z"))),
        _ => (name, object[field].clone()),
    });
    picked.collect()
}

fn merged(base: &Value, over: &Value) -> Value {
    let entries = [base, over]
        .into_iter()
        .filter_map(Value::as_object)
        .flatten();
    entries.map(|(name, value)| (name, value.clone())).collect()
}

fn or(value: &Value, fallback: Value) -> Value {
    if value.is_null() {
        fallback
    } else {
        value.clone()
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
