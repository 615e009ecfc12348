//! Paths, and the services that they lead to.

use tfplugin::Value;

use super::arguments::COMBINATION;
use crate::spec::{Outcome, Pair, Verdict};
use crate::values::inputs::Input;
use crate::values::text;

/// Lets the API drop a path's final `/`, and an import id its first.
pub fn same_path(pair: Pair) -> Outcome<bool> {
    Ok(pair.from_api && pair.ours.trim_matches('/') == pair.theirs.trim_matches('/'))
}

/// `<namespace>/<service>`, from those two fields in that order.
pub mod namespaced_service {
    use super::*;

    pub fn from_api(fields: &Value) -> Value {
        let parts: Vec<_> = fields.items().iter().map(text).collect();
        parts.join("/").into()
    }

    pub fn to_api(joined: &Value) -> Outcome {
        Ok(text(joined).splitn(2, '/').map(Value::from).collect())
    }
}

/// New values of `path` and `target_path` are `/` wherever `destination` is set.
pub fn root_only_with(path: Input, target_path: Input, destination: Input) -> Verdict {
    for path in [path, target_path] {
        if destination.is_configured() && path.text()? != "/" {
            let detail = format!(
                "`{}` takes the whole domain, so `{}` must be \"/\".",
                destination.name(),
                path.name()
            );
            return path.refuse_if_new_with(destination, COMBINATION, detail);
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
