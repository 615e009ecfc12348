//! What depends on a database engine.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tfplugin::Value;

use super::choices::{position, refuse_unless_among};
use crate::generated::conventions::PAUSED;
use crate::values::inputs::{Input, Outcome, Verdict};
use crate::values::{response, text};

/// All but RFC 3986's unreserved characters.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// With TLS on, this engine accepts nothing else.
pub(super) const TLS_ONLY: &str = "redis";

fn offer(engine: Input, engines: Input) -> Outcome {
    let name = engine.text()?;
    match engines
        .value()?
        .items()
        .iter()
        .find(|offer| text(offer.get("service")).eq_ignore_ascii_case(&name))
    {
        Some(offer) => Ok(offer.clone()),
        None => engine.error(
            "Engine not offered",
            format!(
                "Cloider cannot create a {name} database now. `cloider_options` lists the engines."
            ),
        ),
    }
}

/// The newest version that the engine is offered in.
pub fn newest_version(engine: Input, engines: Input) -> Outcome {
    match offer(engine, engines)?.get("versions").items().first() {
        Some(version) => Ok(version.clone()),
        None => engine.error(
            "No version offered",
            "The API lists no version of this engine. Try again later.",
        ),
    }
}

/// A new version must be one that the engine is offered in.
pub fn offered_version(version: Input, engine: Input, engines: Input) -> Verdict {
    if !version.is_configured() || !version.is_changing()? && !engine.is_changing()? {
        return Ok(());
    }
    refuse_unless_among(
        version,
        &version.value()?,
        offer(engine, engines)?.get("versions").items(),
    )
}

/// Whether the engine supports TLS beside plain connections.
pub fn tls_by_default(engine: Input, engines: Input) -> Outcome {
    Ok(
        (engine.text()? != TLS_ONLY && offer(engine, engines)?.get("ssl").as_bool() == Some(true))
            .into(),
    )
}

/// The name with `_` for `-`, then `_user`.
pub fn user_named_after(name: Input) -> Outcome {
    Ok(format!("{}_user", name.text()?.replace('-', "_")).into())
}

/// The URI that the engine's clients take. Null without a password, a host or a port.
pub fn connection_uri(
    engine: Input,
    user: Input,
    password: Input,
    host: Input,
    port: Input,
    name: Input,
    ssl: Input,
) -> Outcome {
    if [password, host, port]
        .iter()
        .any(|part| part.partial().is_ok_and(|value| value.is_null()))
    {
        return Ok(Value::Null);
    }
    let escaped = |part: Input| Ok(utf8_percent_encode(&part.text()?, ESCAPED).to_string());
    let (engine, name) = (engine.text()?, escaped(name)?);
    let (scheme, path, query) = match (engine.as_str(), ssl.is_set()?) {
        ("postgresql", true) => ("postgresql", &*name, "?sslmode=require"),
        ("postgresql", false) => ("postgresql", &*name, "?sslmode=disable"),
        ("mongodb", true) => ("mongodb", &*name, "?directConnection=true&tls=true"),
        ("mongodb", false) => ("mongodb", &*name, "?directConnection=true"),
        ("redis", true) => ("rediss", "0", ""),
        ("redis", false) => ("redis", "0", ""),
        (other, _) => (other, &*name, ""),
    };
    let (user, password) = (escaped(user)?, escaped(password)?);
    crate::redact::remember(&password);
    Ok(format!(
        "{scheme}://{user}:{password}@{}:{}/{path}{query}",
        host.text()?,
        port.text()?
    )
    .into())
}

/// A restore copies its source, so the fixed arguments must be the source's and the plan no smaller.
#[expect(
    clippy::too_many_arguments,
    reason = "an override gives each input by its position"
)]
pub fn copies_source(
    source: Input,
    databases: Input,
    name: Input,
    engine: Input,
    version: Input,
    user: Input,
    plan: Input,
    plans: Input,
) -> Verdict {
    if !source.is_creating()? || !source.is_set()? {
        return Ok(());
    }
    let (id, databases) = (source.value()?, databases.value()?);
    let Some(original) = databases
        .items()
        .iter()
        .find(|one| *one.get("hashed_id") == id)
    else {
        return source.error(
            "Unknown database to restore",
            format!("The account has no database with the id {:?}.", text(&id)),
        );
    };
    for (argument, field) in [
        (name, "database_name"),
        (engine, "service"),
        (version, "database_version"),
        (user, "database_user"),
    ] {
        let copied = text(original.get(field)).to_lowercase();
        if argument.is_configured() && argument.text()? != copied {
            let detail = format!(
                "A restored database has its source's `{}`. Set it to {copied:?}.",
                argument.name()
            );
            return argument.error("Invalid Attribute Combination", detail);
        }
    }
    if plan.is_configured() {
        let (copied, plans) = (
            text(original.get("database_plan")).to_lowercase(),
            plans.value()?,
        );
        if position(&plan.text()?, &plans) < position(&copied, &plans) {
            let detail = format!(
                "A restored database starts on its source's plan, and can only grow. Set `plan` to {copied:?} or larger."
            );
            return plan.error("Invalid Attribute Combination", detail);
        }
    }
    if response::status(original) == PAUSED {
        return source.warning(
            "The database to restore is paused",
            "The restore will fail unless it is running by then.",
        );
    }
    Ok(())
}
