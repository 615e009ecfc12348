//! Paths, and the services that they lead to.

use crate::values::inputs::{Crossing, Input, Outcome, Pair, Verdict};
use crate::values::text;

const COMBINATION: &str = "Invalid Attribute Combination";

/// Lets the API drop a path's final `/`, and an import id its first.
pub fn same_path(pair: Pair) -> Outcome<bool> {
    Ok(pair.from_api && pair.ours.trim_matches('/') == pair.theirs.trim_matches('/'))
}

/// `<namespace>/<service>`, from those two fields.
pub fn namespaced_service(crossing: Crossing) -> Outcome {
    Ok(match crossing {
        Crossing::FromApi(fields) => format!(
            "{}/{}",
            text(fields.get("namespace")),
            text(fields.get("service"))
        )
        .into(),
        Crossing::ToApi(joined) => ["namespace", "service"]
            .into_iter()
            .zip(text(joined).splitn(2, '/').map(Into::into))
            .collect(),
    })
}

/// Both paths are `/` wherever `destination` is set.
pub fn root_only_with(path: Input, target_path: Input, destination: Input) -> Verdict {
    for path in [path, target_path] {
        if destination.is_configured()
            && path.text()? != "/"
            && (path.is_changing()? || destination.is_changing()?)
        {
            let detail = format!(
                "`{}` takes the whole domain, so `{}` must be \"/\".",
                destination.name(),
                path.name()
            );
            return path.error(COMBINATION, detail);
        }
    }
    Ok(())
}

/// The protocol can be other than TCP only where `service` is set.
pub fn tcp_unless(protocol: Input, service: Input) -> Verdict {
    if protocol.is_configured() && protocol.text()? != "TCP" && !service.is_set()? {
        return protocol.error(
            COMBINATION,
            format!(
                "Only a target with `{}` can use another protocol than TCP.",
                service.name()
            ),
        );
    }
    Ok(())
}
