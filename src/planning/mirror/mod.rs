//! Plans a resource that mirrors a folder.
//!
//! Terraform plans again during the apply, and calls any known value that then differs a bug in the
//! provider. Files may change at any moment, so no planned value depends on them. The refresh names
//! the files instead, in an attribute that every plan empties.

mod validate;
mod warnings;

use std::collections::BTreeMap;

use files::Manifest;
use tfplugin::{Diagnostic, PlanRequest, Severity, Value};
pub use validate::validate;

use crate::fault::Fault;
use crate::reading::Reader;
use crate::reading::mirror::{Unfit, site};
use crate::spec::{ID, Mirror, Resource};
use crate::values::mirror;

pub async fn plan(
    resource: &'static Resource,
    reader: Option<&Reader<'_>>,
    planned: &mut Value,
    request: &PlanRequest,
) -> Vec<Diagnostic> {
    if resource.mirror.is_none() {
        return Vec::new();
    }
    let (prior, id) = (&request.prior_state, mirror::id(resource, planned));
    let stays = id.is_some() && id.as_deref() == prior.get(ID).as_str();
    if stays {
        planned.set(Mirror::PREFIX, prior.get(Mirror::PREFIX).clone());
    } else if prior.is_null() {
        planned.set(ID, id.map_or(Value::Unknown, Value::from));
    }
    planned.set(Mirror::OUT_OF_SYNC, BTreeMap::new().into());
    let mut comparison = Comparison {
        resource,
        reader,
        planned,
        former: if stays { prior } else { &Value::Null },
        is_second_half: super::is_second_half(request),
        has_change: planned != prior || prior.get(Mirror::DIGEST).is_null(),
        found: Vec::new(),
    };
    if let Err(fault) = comparison.run().await {
        let summary = format!("Can't plan {}", resource.mention(planned));
        comparison.found.push(fault.during(summary));
    }
    let (has_change, found) = (comparison.has_change, comparison.found);
    if has_change {
        for name in [Mirror::COUNT, Mirror::DIGEST, Mirror::MANIFEST] {
            planned.set(name, Value::Unknown);
        }
    }
    found
}

/// Compares the folder with the manifest.
struct Comparison<'a> {
    resource: &'static Resource,
    reader: Option<&'a Reader<'a>>,
    planned: &'a Value,
    /// The prior state, unless that is of another place.
    former: &'a Value,
    /// Terraform drops the warnings of this call.
    is_second_half: bool,
    has_change: bool,
    found: Vec<Diagnostic>,
}

impl Comparison<'_> {
    async fn run(&mut self) -> Result<(), Fault> {
        let (planned, selection) = (self.planned, mirror::selection(self.planned));
        let manifest: Manifest = mirror::manifest(self.former).map_err(Fault::Diagnostic)?;
        let has_trigger = mirror::has_trigger(planned);
        if !selection.iter().all(Value::is_wholly_known) || has_trigger && !self.has_change {
            return Ok(());
        }
        let site = match site(self.reader, planned).await {
            Ok(site) => site,
            Err(unfit) => return self.judge(unfit),
        };
        let differences = manifest.differences(Some(&site));
        self.has_change |= !differences.is_empty();
        if !has_trigger && !self.former.is_null() {
            let unnamed = warnings::unnamed(self.resource, planned, self.former, &differences);
            self.found.extend(unnamed);
        }
        self.found.extend(warnings::secrets(&differences));
        if self.has_change {
            self.found.extend(warnings::links(&site));
        }
        if let Some(reader) = self.reader {
            if !self.is_second_half {
                self.found.extend(warnings::shared(reader, planned, &site));
                let overwriting = warnings::overwriting(reader, planned, &differences).await?;
                self.found.extend(overwriting);
            }
            // The apply follows its own plan at once. A build may come between, if there is a trigger.
            if self.has_change && !has_trigger {
                reader.session.mirrors.keep_site(selection, site);
            }
        }
        Ok(())
    }

    fn judge(&mut self, unfit: Unfit) -> Result<(), Fault> {
        let is_new = |name| self.planned.get(name) != self.former.get(name);
        match unfit {
            Unfit::Other(fault) if fault.ends_everything() => Err(fault),
            // What is there now is not what will be uploaded.
            _ if mirror::has_trigger(self.planned) && is_new(Mirror::TRIGGER) => Ok(()),
            // An error would also stop a `destroy` on a machine that has not built the folder.
            Unfit::Unbuilt(_) if !is_new(Mirror::SOURCE) && !is_new(Mirror::EXCLUDE) => {
                let mut warning = Fault::from(unfit).during("");
                warning.severity = Severity::Warning;
                (warning.detail).push_str(" As it is, the apply will fail and change no file.");
                self.found.push(warning);
                self.has_change = true;
                Ok(())
            }
            _ => Err(unfit.into()),
        }
    }
}
