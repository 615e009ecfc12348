//! Where the sandbox stores each argument. A function gives `None` if the object is not there.

use std::net::IpAddr;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use serde_json::{Value as Json, json};

use super::{Comparison, THEIRS, derived, items, text};

pub fn compare(it: &mut Comparison) -> Option<()> {
    let ty = it.object.ty;
    match ty {
        "cluster" => cluster(it),
        "database" => database(it),
        "app" => app(it),
        "bucket" => bucket(it),
        "bucket_key" => scope(it, "bucket_keys", "buckets").map(drop),
        "bucket_policy" => bucket_policy(it),
        "bucket_lifecycle" => bucket_lifecycle(it),
        "bucket_object" => bucket_object(it),
        "registry" => registry(it),
        "registry_token" => registry_token(it),
        "registry_retention" => registry_retention(it),
        "registry_immutability_rule" => immutability_rule(it),
        "domain" => it.domain("name", &it.object.id).map(drop),
        "domain_verification" => domain_verification(it),
        "dns_record" => dns_record(it),
        "target" => target(it),
        _ => derived::compare(it),
    }
}

fn lowercase(value: &Json) -> Json {
    text(value).to_lowercase().into()
}

fn paused(it: &mut Comparison, shown: &Json) {
    let is_paused = matches!(text(&shown["status"]), "Pausing" | "Paused");
    it.or("paused", false, &json!(is_paused));
}

fn cluster(it: &mut Comparison) -> Option<()> {
    let shown = &it.own("clusters")?["shown"];
    it.if_set("name", &shown["cluster_name"]);
    it.if_set("version", &shown["cluster_version"]);
    paused(it, shown);
    Some(())
}

fn database(it: &mut Comparison) -> Option<()> {
    let database = it.own("databases")?;
    let shown = &database["shown"];
    it.if_set("name", &shown["database_name"]);
    it.if_set("label", &shown["database_label"]);
    it.if_set("engine", &lowercase(&shown["service"]));
    it.if_set("plan", &lowercase(&shown["database_plan"]));
    it.if_set("ssl", &shown["ssl"]);
    paused(it, shown);
    let original = it.account.original_of(database);
    trusted_sources(it, &shown["trusted_sources"], original.is_some());
    let source = original.map(|original| json!({ "database_id": original["shown"]["hashed_id"] }));
    it.if_set("restore_from", &json!(source));
    Some(())
}

/// `app-name:` only lets the apps of that name add themselves, which their `trusted_by` checks.
/// The entry of one that is deleted admits nobody.
fn trusted_sources(it: &mut Comparison, stored: &Json, is_copy: bool) {
    let configured = it.take("trusted_sources");
    let is_left_alone = is_copy && configured.is_null();
    let configured = Some(configured)
        .filter(Json::is_array)
        .unwrap_or(json!(["*"]));
    let (reserved, listed): (Vec<_>, Vec<_>) = items(&configured)
        .map(text)
        .partition(|source| source.starts_with("app-name:"));
    let may_join = |id: &Json| {
        let mut apps = items(&it.account.0["apps"]).map(|app| &app["shown"]);
        apps.any(|app| {
            let by_name = format!("app-name:{}", text(&app["app_name"]));
            app["hashed_id"] == *id && (!it.is_managed || reserved.contains(&&*by_name))
        })
    };
    let stored = items(stored)
        .filter(|source| !may_join(&source["code"]))
        .map(
            |source| match (text(&source["type"]), text(&source["code"])) {
                ("Cluster", id) => format!("cluster:{id}"),
                ("App", id) => format!("app:{id}"),
                (_, range) => range.to_owned(),
            },
        );
    let stored = stored.collect();
    it.pair(
        "trusted_sources",
        (!is_left_alone).then(|| json!(listed)),
        &stored,
    );
}

fn app(it: &mut Comparison) -> Option<()> {
    let app = it.own("apps")?;
    let shown = &app["shown"];
    it.if_set("name", &shown["app_name"]);
    it.or("git_repository", "", &shown["repo_full_name"]);
    it.or("git_branch", "", &shown["repo_branch"]);
    for name in [
        "image",
        "image_username",
        "schedule",
        "start_command",
        "health_check_path",
    ] {
        it.or(name, "", &shown[name]);
    }
    for name in [
        "image_tag",
        "auto_deploy",
        "port",
        "compute_mode",
        "replicas",
        "max_replicas",
        "cpu",
        "health_check_interval",
    ] {
        it.if_set(name, &shown[name]);
    }
    uploaded_source(it, app);
    it.or("image_password_wo", "", &app["registry_password"]);
    it.take("image_password_wo_version");
    paused(it, shown);
    for (list, stored) in ["env", "build_env", "build_args"]
        .into_iter()
        .zip(items(&app["variables"]))
    {
        variables(it, list, stored);
    }
    // A database may also name the app by itself.
    let joined = Some(it.take("trusted_by"))
        .filter(Json::is_array)
        .unwrap_or(json!([]));
    let databases = it
        .account
        .living("databases")
        .map(|database| &database["shown"]);
    let trusting = databases.filter(|database| {
        let mut sources = items(&database["trusted_sources"]);
        sources.any(|source| source["code"] == shown["hashed_id"])
            && (shown["app_name"] == "trusted"
                || items(&joined).any(|id| *id == database["hashed_id"]))
    });
    let trusting = trusting
        .map(|database| database["hashed_id"].clone())
        .collect();
    // A database that is being deleted admits nobody, and its own resource answers for that.
    let is_living = |id: &&Json| {
        let mut databases = it.account.living("databases");
        databases.any(|database| database["shown"]["hashed_id"] == **id)
    };
    let joined = items(&joined).filter(is_living).cloned().collect();
    it.expect("trusted_by", joined, &trusting);
    Some(())
}

/// Each folder of these tests is told from the others by its file `REVISION`.
fn uploaded_source(it: &mut Comparison, app: &Json) {
    let folder = it.take("source_dir");
    let revision = |folder| std::fs::read_to_string(format!("{folder}/REVISION")).unwrap();
    let live = items(&app["builds"]).find(|build| build["shown"]["status"] == "Ready");
    let stored = live.map_or(&Json::Null, |build| &build["upload"]["revision"]);
    it.pair(
        "source_dir",
        folder.as_str().map(revision).map(Json::from),
        stored,
    );
}

/// Whoever changes a write-only map must change its version, which is stored nowhere.
fn variables(it: &mut Comparison, list: &str, stored: &Json) {
    let (secret, write_only) = (format!("secret_{list}"), format!("secret_{list}_wo"));
    let maps = [it.take(&secret), it.take(&write_only)];
    let configured = maps.iter().filter_map(Json::as_object).flatten();
    let configured: Json = configured
        .map(|(key, value)| (key, value.clone()))
        .collect();
    let (mut plain, mut secrets) = (json!({}), json!({}));
    for variable in items(stored) {
        let (key, value) = (text(&variable["key"]), variable["value"].clone());
        // A secret that has lost its flag shows as one that is missing.
        if variable["secret"] == true {
            secrets[key] = value;
        } else if configured[key].is_null() {
            plain[key] = value;
        }
    }
    let theirs = secrets.as_object_mut().unwrap().remove(THEIRS);
    it.pair(&format!("{secret}.{THEIRS}"), None, &json!(theirs));
    it.or(list, json!({}), &plain);
    it.expect(&secret, configured, &secrets);
    it.take(&format!("{write_only}_version"));
}

fn bucket(it: &mut Comparison) -> Option<()> {
    let bucket = it.own("buckets")?;
    it.if_set("name", &bucket["shown"]["bucket_name"]);
    it.or("public", false, &bucket["shown"]["public"]);
    it.or("website", false, &bucket["shown"]["website"]);
    it.or(
        "versioning",
        false,
        &json!(bucket["versioning"] == "Enabled"),
    );
    let unset =
        json!({ "id": "", "allowed_headers": [], "expose_headers": [], "max_age_seconds": 0 });
    it.blocks("cors_rule", unset, &bucket["cors"]);
    Some(())
}

/// What a bucket key and a registry token have in common.
fn scope<'a>(it: &mut Comparison<'a>, collection: &str, reach: &str) -> Option<&'a Json> {
    let (shown, all) = (&it.own(collection)?["shown"], format!("all_{reach}"));
    it.if_set("label", &shown["label"]);
    it.or("read_only", false, &shown["read_only"]);
    it.or(&all, false, &shown[&all]);
    it.or(reach, json!([]), &shown[reach]);
    Some(shown)
}

fn bucket_policy(it: &mut Comparison) -> Option<()> {
    let stored = it.parent("buckets", "bucket_id")?["shown"]["policy"].as_str()?;
    let configured = it.take("policy");
    let meaning = |policy: &str| {
        let mut policy: Json = serde_json::from_str(policy).unwrap();
        // The API may respell an action, and write a list of one without its brackets.
        for statement in policy["Statement"].as_array_mut().unwrap() {
            statement["Action"] = match &statement["Action"] {
                Json::Array(actions) => actions.iter().map(lowercase).collect(),
                action => json!([lowercase(action)]),
            };
        }
        policy
    };
    it.pair("policy", configured.as_str().map(meaning), &meaning(stored));
    Some(())
}

fn bucket_lifecycle(it: &mut Comparison) -> Option<()> {
    let bucket = it.parent("buckets", "bucket_id")?;
    let unset = json!({ "prefix": "", "enabled": true, "expire_days": 0, "noncurrent_days": 0, "abort_multipart_days": 0 });
    it.blocks("rule", unset, &bucket["lifecycle"]);
    Some(())
}

fn bucket_object(it: &mut Comparison) -> Option<()> {
    let object = it.parent("buckets", "bucket_id")?["objects"].get(&it.object.id)?;
    it.if_set("key", &json!(it.object.id));
    let bytes = BASE64_STANDARD.decode(text(&object["bytes"])).unwrap();
    it.if_set("content", &json!(String::from_utf8(bytes).unwrap()));
    Some(())
}

fn registry(it: &mut Comparison) -> Option<()> {
    let project = it.own("projects")?;
    it.if_set("name", &project["shown"]["name"]);
    it.or("public", false, &project["shown"]["public"]);
    it.or("storage_limit_gi", 5, &project["shown"]["storage_limit_gi"]);
    let everything = json!({ "match": "matching", "patterns": ["**"] });
    let is_immutable = items(&project["immutability"]).any(|rule| {
        rule["repositories"] == everything
            && rule["tags"] == everything
            && rule["disabled"] == false
    });
    it.or("immutable_tags", false, &json!(is_immutable));
    Some(())
}

fn registry_token(it: &mut Comparison) -> Option<()> {
    let shown = scope(it, "registry_tokens", "projects")?;
    let time = |field: &str| {
        shown[field]
            .as_str()
            .map(|time| time.parse::<Timestamp>().unwrap())
    };
    let created = time("created_at")?;
    let lifetime = time("expires_at")
        .unwrap_or(created)
        .duration_since(created);
    it.or(
        "expires_in_days",
        0,
        &json!((lifetime.as_hours() + 12) / 24),
    );
    Some(())
}

fn registry_retention(it: &mut Comparison) -> Option<()> {
    let policy = &it.parent("projects", "registry_id")?["retention"];
    it.blocks(
        "rule",
        json!({ "untagged": false, "disabled": false }),
        &policy["rules"],
    );
    it.or("schedule", "none", &policy["schedule"]["every"]);
    Some(())
}

fn immutability_rule(it: &mut Comparison) -> Option<()> {
    let (project, id) = (
        it.parent("projects", "registry_id")?,
        it.object.id.parse::<i64>().unwrap(),
    );
    let rule = items(&project["immutability"]).find(|rule| rule["id"] == id)?;
    it.if_set("repositories", &rule["repositories"]);
    it.if_set("tags", &rule["tags"]);
    it.or("disabled", false, &rule["disabled"]);
    Some(())
}

fn domain_verification(it: &mut Comparison) -> Option<()> {
    (it.domain("domain", &it.object.parent)?["shown"]["verified"] == true).then_some(())
}

fn dns_record(it: &mut Comparison) -> Option<()> {
    let (domain, id) = (
        it.domain("domain", &it.object.parent)?,
        it.object.id.parse::<i64>().unwrap(),
    );
    let record = items(&domain["records"]).find(|record| record["id"] == id)?;
    it.if_set("type", &record["record_type"]);
    it.or("name", "", &record["record_name"]);
    it.if_set("ttl", &record["ttl"]);
    let meaning = |value: &str| match value.parse::<IpAddr>() {
        _ if record["record_type"] == "TXT" => value.to_owned(),
        Ok(address) => address.to_string(),
        Err(_) => value.trim_end_matches('.').to_lowercase(),
    };
    let configured = items(&it.take("values")).map(text).map(meaning).collect();
    it.expect(
        "values",
        configured,
        &text(&record["record_value"]).lines().map(meaning).collect(),
    );
    Some(())
}

fn target(it: &mut Comparison) -> Option<()> {
    let shown = &it.own("targets")?["shown"];
    it.if_set("domain", &shown["domain_name"]);
    it.or("path", "/", &shown["path"]);
    it.or("target_path", shown["path"].clone(), &shown["target_path"]);
    for id in ["app_id", "bucket_id", "cluster_id"] {
        it.or(id, "", &shown[id]);
    }
    let loadbalancer = (shown["target_type"] == "LoadBalancer")
        .then(|| format!("{}/{}", text(&shown["namespace"]), text(&shown["service"])));
    it.or("loadbalancer", Json::Null, &json!(loadbalancer));
    for name in ["namespace", "service", "port"] {
        // The API fills these in for the other kinds.
        it.or(name, shown[name].clone(), &shown[name]);
    }
    Some(())
}
