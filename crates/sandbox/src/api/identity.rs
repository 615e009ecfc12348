//! Who is calling, and what they can choose from.

use serde_json::json;

use super::Call;
use super::clusters::VERSIONS;
use super::databases::{ENGINES, PLANS};
use crate::reply::{Outcome, ok};

pub const SUBDOMAIN_ROOT: &str = "cloider.app";

pub fn whoami(call: &mut Call) -> Outcome {
    let account = &call.account;
    let creator = json!({ "first_name": "Sandbox", "last_name": "Account", "email": account.email, "picture": "" });
    let mut user = creator.clone();
    user["plan"] = json!("Paid");
    user["trial_end_date"] = json!(null);
    user["suspended"] = json!(false);
    ok(json!({
        "user": user,
        "account": user,
        "role": if call.read_only { "Restricted" } else { "Owner" },
        "token": {
            "hashed_id": if call.read_only { "readtoken" } else { "writetoken" },
            "description": "Sandbox token",
            "read_only": call.read_only,
            "creator": creator,
            "last_used_at": call.now,
            "created_at": account.created_at,
        },
    }))
}

pub fn options(_: &mut Call) -> Outcome {
    ok(json!({
        "cluster_versions": VERSIONS,
        "database_engines": ENGINES.map(|(service, version)| json!({ "service": service, "versions": [version], "ssl": true })),
        "database_plans": PLANS,
        "subdomain_roots": [SUBDOMAIN_ROOT],
        "nameservers": ([1, 2, 3, 4].map(|number| format!("ns{number}.cloider.com"))),
    }))
}
