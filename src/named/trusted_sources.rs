//! The entries of a firewall, which Terraform writes as one string each.

use ipnet::Ipv4Net;
use tfplugin::Value;

use super::engines::TLS_ONLY;
use crate::values::inputs::{Crossing, Halt, Input, Outcome, Pair, Verdict};
use crate::values::response::sorted_set;
use crate::values::text;

const EVERYONE: &str = "*";

/// Stands for an app that adds its own entry, so that the list need not know the app's id.
const APP_NAME: &str = "app-name:";

fn entry(kind: &str, code: &str, name: &str) -> Value {
    [("type", kind), ("code", code), ("name", name)]
        .map(|(key, value)| (key, value.into()))
        .into_iter()
        .collect()
}

fn is_app_named(entry: &Value, name: &str) -> bool {
    entry.get("type").as_str() == Some("App") && entry.get("name").as_str() == Some(name)
}

/// `*`, a CIDR, `cluster:<id>`, `app:<id>` or `app-name:<name>`. The firewall needs exact names, which are looked up.
pub fn trusted_sources(
    crossing: Crossing,
    own: Input,
    clusters: Input,
    apps: Input,
    present: Input,
) -> Outcome {
    let sources = match crossing {
        Crossing::FromApi(entries) => return Ok(read(entries, &own.partial()?)),
        Crossing::ToApi(sources) => sources,
    };
    let mut entries = Vec::new();
    for source in sources.items().iter().map(text) {
        match source.split_once(':') {
            Some(("cluster", id)) => entries.push(entry(
                "Cluster",
                id,
                &name_of(own, "cluster", id, clusters)?,
            )),
            Some(("app", id)) => entries.push(entry("App", id, &name_of(own, "app", id, apps)?)),
            Some(("app-name", name)) => match present.value() {
                Ok(present) => entries.extend(
                    present
                        .items()
                        .iter()
                        .filter(|entry| is_app_named(entry, name))
                        .cloned(),
                ),
                // No app can have joined what does not exist yet.
                Err(Halt::Unknown) => {}
                Err(halt) => return Err(halt),
            },
            _ if source == EVERYONE => {
                entries.push(entry("Anywhere", EVERYONE, "Allow Everything"))
            }
            _ => entries.push(entry("Custom", &source, &source)),
        }
    }
    Ok(sorted_set(entries))
}

fn read(entries: &Value, kept: &Value) -> Value {
    let by_name: Vec<_> = kept
        .items()
        .iter()
        .filter_map(|source| source.as_str()?.strip_prefix(APP_NAME))
        .collect();
    let sources = entries.items().iter().filter_map(|entry| {
        let code = text(entry.get("code"));
        let source = Value::from(match text(entry.get("type")).as_str() {
            "Anywhere" => EVERYONE.to_owned(),
            "Cluster" => format!("cluster:{code}"),
            "App" => format!("app:{code}"),
            _ => code,
        });
        (kept.items().contains(&source) || !by_name.iter().any(|name| is_app_named(entry, name)))
            .then_some(source)
    });
    sorted_set(
        sources.chain(
            by_name
                .iter()
                .map(|name| format!("{APP_NAME}{name}").into()),
        ),
    )
}

fn name_of(own: Input, noun: &str, id: &str, objects: Input) -> Outcome<String> {
    match objects
        .value()?
        .items()
        .iter()
        .find(|object| object.get("hashed_id").as_str() == Some(id))
    {
        Some(object) => Ok(text(object.get(&format!("{noun}_name")))),
        None => own.error(
            format!("Unknown {noun}"),
            format!("The account has no {noun} with the id {id:?}. Use its `id`, not its name."),
        ),
    }
}

/// The entry that admits an app.
pub fn trusted_app(id: Input, name: Input) -> Outcome {
    Ok(entry("App", &id.text()?, &name.text()?))
}

/// Lets the API store `0.0.0.0/0` as `*`.
pub fn same_trusted_sources(pair: Pair) -> Outcome<bool> {
    Ok(pair.from_api && pair.ours == "0.0.0.0/0" && pair.theirs == EVERYONE)
}

/// Each new source has a known form, and `*` stands alone. The API itself checks nothing.
pub fn valid_trusted_sources(sources: Input) -> Verdict {
    let (all, prior) = (sources.partial()?, sources.prior()?);
    for source in all
        .items()
        .iter()
        .filter(|source| !source.is_unknown() && !prior.items().contains(source))
        .map(text)
    {
        let advice = match (source.split_once(':'), source.parse::<Ipv4Net>()) {
            (Some(("cluster" | "app" | "app-name", name)), _) if !name.is_empty() => continue,
            (_, Ok(network)) if network == network.trunc() => continue,
            _ if source == EVERYONE => continue,
            (_, Ok(network)) => format!("has host bits set. Write {}, or {}/32 for the one address", network.trunc(), network.addr()),
            _ => "is none of `*`, an IPv4 CIDR such as 203.0.113.7/32, `cluster:<id>`, `app:<id>` and `app-name:<name>`".to_owned(),
        };
        return sources.error("Invalid trusted source", format!("{source:?} {advice}."));
    }
    let all = sources.value()?;
    if sources.is_changing()? && all.items().len() > 1 && all.items().contains(&EVERYONE.into()) {
        return sources.error(
            "Invalid trusted sources",
            "`*` admits everyone, so it must stand alone.",
        );
    }
    Ok(())
}

fn is_open(sources: &Value) -> bool {
    sources.items().contains(&EVERYONE.into())
}

/// Warns when an update widens the sources to `*`.
pub fn opens_to_everyone(sources: Input) -> Verdict {
    if sources.is_creating()? || is_open(&sources.prior()?) || !is_open(&sources.partial()?) {
        return Ok(());
    }
    let cause = if sources.is_configured() {
        "becomes"
    } else {
        "is not set, and so becomes its default,"
    };
    let detail = format!(
        "`{}` {cause} [\"*\"]. To keep the present limits, list them there.",
        sources.name()
    );
    sources.warning("This plan opens the database to everyone", detail)
}

/// Warns when a Redis database will be open to everyone without TLS, by default.
pub fn open_without_tls(sources: Input, ssl: Input, engine: Input) -> Verdict {
    let has_tls = ssl.partial()?.as_bool() == Some(true);
    if engine.text()? == TLS_ONLY
        && !ssl.is_configured()
        && !has_tls
        && is_open(&sources.partial()?)
        && sources.is_changing()?
    {
        let detail = "Redis has no TLS unless `ssl = true`, so its password crosses the internet in the clear. Set `ssl`, or narrow `trusted_sources`.";
        return ssl.warning("The database is open to everyone, without TLS", detail);
    }
    Ok(())
}
