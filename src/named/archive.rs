//! An app's uploaded source. The API shows no checksum of it, so its name carries the digest.

use tfplugin::Value;

use super::arguments::{COMBINATION, INVALID};
use crate::generated::client::types::SourceArchiveInput;
use crate::spec::{Outcome, Verdict};
use crate::values::inputs::Input;
use crate::values::text;

const PREFIX: &str = "terraform-";
const SUFFIX: &str = ".zip";

/// Declares a zip of `size` bytes, with `digest` in its name.
pub fn named_by_digest(digest: Input, size: Input) -> Outcome<SourceArchiveInput> {
    Ok(SourceArchiveInput {
        name: format!("{PREFIX}{}{SUFFIX}", digest.text()?),
        type_: "application/zip".to_owned(),
        size: size.text()?.parse().unwrap_or_default(),
    })
}

/// Reads the digest in a name that `named_by_digest` gave. Any other name reads as null.
pub mod digest_in_name {
    use super::*;

    pub fn from_api(name: &Value) -> Value {
        let name = text(name);
        let digest = name
            .strip_prefix(PREFIX)
            .and_then(|rest| rest.strip_suffix(SUFFIX));
        let is_digest = |it: &&str| it.len() == 64 && it.bytes().all(|one| one.is_ascii_hexdigit());
        digest.filter(is_digest).into()
    }
}

/// Exactly one of `image`, `git_repository` and `source_dir` is set. An app that runs an upload may have none.
pub fn one_source(image: Input, git_repository: Input, source_dir: Input) -> Verdict {
    let (first, second, third) = (image.name(), git_repository.name(), source_dir.name());
    if source_dir.partial()?.as_str() == Some("") {
        let detail =
            format!("`{third}` is \"\", which names no folder. To leave it unset, write `null`.");
        return source_dir.error(INVALID, detail);
    }
    let detail = format!("Set exactly one of `{first}`, `{second}` and `{third}`.");
    let mut given = Vec::new();
    for source in [image, git_repository, source_dir] {
        if !source.value()?.is_null() {
            given.push(source);
        }
    }
    let mut set = given.iter().filter(|one| one.is_set().unwrap_or(false));
    if let Some(extra) = set.nth(1) {
        return extra.error(COMBINATION, detail);
    }
    if given.is_empty()
        && (image.is_creating()? || !image.prior()?.is_null() || !git_repository.prior()?.is_null())
    {
        return image.error("Missing Attribute Configuration", detail);
    }
    Ok(())
}
