//! Checks of how arguments go together.

use crate::spec::Verdict;
use crate::values::inputs::Input;
use crate::values::is_zero;

pub(super) const COMBINATION: &str = "Invalid Attribute Combination";

/// `feature` can be on only while `prerequisite` is.
pub fn requires(feature: Input, prerequisite: Input) -> Verdict {
    if feature.is_set()? && !prerequisite.is_set()? {
        return feature.error(
            COMBINATION,
            format!(
                "`{}` needs `{} = true`.",
                feature.name(),
                prerequisite.name()
            ),
        );
    }
    Ok(())
}

/// `value` can be set only where `companion` is.
pub fn only_beside(value: Input, companion: Input) -> Verdict {
    if value.is_set()? && !companion.is_set()? {
        let (name, companion) = (value.name(), companion.name());
        let detail = format!("`{name}` applies only where `{companion}` is set. Leave it out.");
        return value.error(COMBINATION, detail);
    }
    Ok(())
}

/// Exactly one of the two. An imported object that has neither may stay so.
pub fn either(one: Input, other: Input) -> Verdict {
    let detail = format!(
        "Set exactly one of `{}` and `{}`.",
        one.name(),
        other.name()
    );
    match (one.value()?.is_null(), other.value()?.is_null()) {
        (false, false) if one.is_set()? && other.is_set()? => other.error(COMBINATION, detail),
        (true, true)
            if one.is_creating()? || !one.prior()?.is_null() || !other.prior()?.is_null() =>
        {
            one.error("Missing Attribute Configuration", detail)
        }
        _ => Ok(()),
    }
}

/// Either `all` is true or `some` has an element.
pub fn scope(all: Input, some: Input) -> Verdict {
    let detail = format!("Set either `{} = true` or `{}`.", all.name(), some.name());
    match (all.is_set()?, some.is_set()?) {
        (true, true) => some.error("Conflicting scope", detail),
        (false, false) => some.error("Missing scope", detail),
        _ => Ok(()),
    }
}

/// A list of blocks needs at least one.
pub fn not_empty(blocks: Input) -> Verdict {
    if blocks.is_set()? {
        return Ok(());
    }
    blocks.error(
        "Missing block",
        format!(
            "Write at least one `{}` block, or remove the resource.",
            blocks.name()
        ),
    )
}

/// Warns when a setting goes because the configuration does not mention it.
pub fn dropped_by_omission(setting: Input) -> Verdict {
    if setting.is_configured() || is_zero(&setting.prior()?) {
        return Ok(());
    }
    let name = setting.name();
    let detail = format!(
        "It is set now, perhaps in the dashboard, and the configuration leaves it out. To keep it, add `{name}`."
    );
    setting.warning(format!("This plan removes `{name}`"), detail)
}
