//! What the API demands of the blocks in a list of rules.

use std::collections::BTreeSet;

use tfplugin::Value;

use super::arguments::{COMBINATION, INVALID};
use crate::spec::Verdict;
use crate::values::inputs::Input;
use crate::values::is_zero;

const DAY_COUNTS: [&str; 3] = ["expire_days", "noncurrent_days", "abort_multipart_days"];
const MOST_DAYS_KEPT: i64 = 3650;

/// The blocks that are known to be there, with their places.
fn blocks(list: &Value) -> impl Iterator<Item = (usize, &Value)> {
    let all = list.items().iter().enumerate();
    all.filter(|(_, block)| matches!(block, Value::Map(_)))
}

/// No two of the `rules` blocks have the same `id`.
pub fn distinct_ids(rules: Input) -> Verdict {
    let (all, mut seen) = (rules.partial()?, BTreeSet::new());
    for (_, rule) in blocks(&all) {
        if let Some(id) = rule
            .get("id")
            .as_str()
            .filter(|id| !id.is_empty() && !seen.insert(*id))
        {
            let detail = format!(
                "Two `{}` blocks have the `id` {id:?}. Give each its own.",
                rules.name()
            );
            return rules.refuse_if_new(INVALID, detail);
        }
    }
    Ok(())
}

/// Each `rules` block sets at least one of `expire_days`, `noncurrent_days` and `abort_multipart_days`.
pub fn counts_days(rules: Input) -> Verdict {
    for (index, rule) in blocks(&rules.partial()?) {
        if DAY_COUNTS.iter().all(|days| is_zero(rule.get(days))) {
            let detail = format!(
                "`{}[{index}]` would remove nothing. Set at least one of `{}` above 0.",
                rules.name(),
                DAY_COUNTS.join("`, `")
            );
            return rules.error_at(index, COMBINATION, detail);
        }
    }
    Ok(())
}

/// Each `rules` block has a `count` of at least 1 unless its `keep` is `always`, and of at most 3650 where it counts days.
pub fn counts_what_it_keeps(rules: Input) -> Verdict {
    for (index, rule) in blocks(&rules.partial()?) {
        let (keep, count) = (rule.get("keep").as_str(), rule.get("count"));
        let Some(keep) = keep.filter(|keep| *keep != "always") else {
            continue;
        };
        let counts_days = keep.ends_with("_days");
        let demand = match count.as_i64() {
            Some(days) if counts_days && days > MOST_DAYS_KEPT => {
                format!("of at most {MOST_DAYS_KEPT} days, not {days}")
            }
            _ if !is_zero(count) => continue,
            _ if counts_days => "of the days to keep, at least 1".to_owned(),
            _ => "of the images to keep, at least 1".to_owned(),
        };
        let name = rules.name();
        let detail =
            format!("`{name}[{index}]` has `keep = {keep:?}`, so it needs a `count` {demand}.");
        return rules.error_at(index, COMBINATION, detail);
    }
    Ok(())
}
