//! Container images, and the patterns that select them.

use tfplugin::Value;

use crate::values::inputs::{Input, Outcome, Pair, Verdict};

/// Ignores the parts of a name that Docker Hub implies.
pub fn same_image(pair: Pair) -> Outcome<bool> {
    let short = |name: &str| {
        let hosts = ["docker.io/", "index.docker.io/", "registry-1.docker.io/"];
        let name = hosts
            .iter()
            .find_map(|host| name.strip_prefix(host))
            .unwrap_or(name);
        name.strip_prefix("library/").unwrap_or(name).to_owned()
    };
    Ok(short(pair.ours) == short(pair.theirs))
}

/// A new image name has no tag or digest in it, since the API stores the tag apart.
pub fn untagged_image(image: Input) -> Verdict {
    let name = image.text()?;
    let last_segment = name.rsplit('/').next().unwrap_or_default();
    if image.is_changing()? && last_segment.contains([':', '@']) {
        let detail = format!(
            "Give the image's name alone, and its tag in `{}_tag`. Digests are not supported.",
            image.name()
        );
        return image.error("Invalid Attribute Value Match", detail);
    }
    Ok(())
}

/// Whether both selectors are `matching` with the one pattern `**`.
pub fn both_match_everything(one: Input, other: Input) -> Outcome {
    let is_everything = |selector: Value| {
        selector.get("match").as_str() == Some("matching")
            && selector.get("patterns").items() == [Value::from("**")]
    };
    Ok((is_everything(one.value()?) && is_everything(other.value()?)).into())
}
