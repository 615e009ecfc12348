//! A fixed argument that changed outside Terraform is no reason to replace its object.

use tfplugin::{Diagnostic, Path, Value};

use crate::private::Private;
use crate::spec::Resource;
use crate::values::text;

/// Plans the present value of each argument that is configured with one of its former values.
pub fn follow(
    resource: &Resource,
    planned: &mut Value,
    prior: &Value,
    private: &Private,
) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (name, former) in &private.former_values {
        let (configured, present) = (text(planned.get(name)), text(prior.get(name)));
        if present.is_empty() || configured == present || !former.contains(&configured) {
            continue;
        }
        planned.set(name, prior.get(name).clone());
        let summary = format!(
            "`{name}` of {} has changed outside Terraform",
            resource.mention(prior)
        );
        let detail = format!(
            "It was {configured:?} and is now {present:?}. The {} is the same one, so it is not \
             replaced. Set `{name} = {present:?}` in the configuration.",
            resource.noun
        );
        warnings.push(Diagnostic::warning(summary, detail).at(Path::attribute(name.as_str())));
    }
    warnings
}
