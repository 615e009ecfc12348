//! The record of what was uploaded, and how it differs from the folder and from storage.
//!
//! Storage is never asked for a checksum: an object counts as unchanged while it has the ETag that
//! its upload returned, and the time that it was first listed with.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::str::FromStr;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use sha2::{Digest as _, Sha256};

use crate::storage::{Listing, Stamp, Uploaded};
use crate::{Digest, Site, SiteFile};

const HEADING: &str = "manifest 1";

/// The text is ASCII, so that whoever keeps it cannot change the Unicode form of a name.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%');

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manifest(BTreeMap<String, Entry>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    upload: Upload,
    found: Found,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Upload {
    /// What the answer did not tell is taken from the next listing.
    Confirmed {
        version: u128,
        etag: Option<u64>,
        time: Option<u64>,
    },
    /// It may have landed, unless someone else's object that it was to replace is still there.
    Unconfirmed { foreign: Option<Stamp> },
}

/// What the last listing showed under the name.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Found {
    Ours,
    Other,
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Difference {
    Added,
    Edited,
    Removed,
    Unconfirmed,
    Overwritten,
    Missing,
}

#[derive(Debug, thiserror::Error)]
#[error("Line {0} of the manifest is damaged, or is from a later version of the provider.")]
pub struct Damaged(usize);

impl Manifest {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The names under which storage has, or may have, what was uploaded.
    pub fn own(&self) -> impl Iterator<Item = &str> {
        self.names_where(Found::Ours)
    }

    /// The names under which someone else has stored something since.
    pub fn overwritten(&self) -> impl Iterator<Item = &str> {
        self.names_where(Found::Other)
    }

    fn names_where(&self, found: Found) -> impl Iterator<Item = &str> {
        let entries = self.0.iter().filter(move |(_, one)| one.found == found);
        entries.map(|(name, _)| &**name)
    }

    /// Compares each entry with what storage holds.
    pub fn observe(&mut self, listing: &Listing) {
        for (name, entry) in &mut self.0 {
            let Some(&stamp) = listing.get(name) else {
                entry.found = Found::Nothing;
                continue;
            };
            let is_ours = match &mut entry.upload {
                Upload::Confirmed { etag, time, .. } => {
                    *etag.get_or_insert(stamp.etag) == stamp.etag
                        && *time.get_or_insert(stamp.time) == stamp.time
                }
                Upload::Unconfirmed { foreign } => *foreign != Some(stamp),
            };
            entry.found = if is_ours { Found::Ours } else { Found::Other };
        }
    }

    /// Why the file must be uploaded, if it must.
    pub fn lacks(&self, file: &SiteFile) -> Option<Difference> {
        let Some(entry) = self.0.get(&file.name) else {
            return Some(Difference::Added);
        };
        let is_edited = matches!(entry.upload, Upload::Confirmed { version, .. }
            if version != file.version_with(file.digest));
        entry.fault().or(is_edited.then_some(Difference::Edited))
    }

    /// All that an upload and a deletion would mend. Without a site, what shows in storage alone.
    pub fn differences<'a>(&'a self, site: Option<&'a Site>) -> BTreeMap<&'a str, Difference> {
        let Some(site) = site else {
            let entries = self.0.iter();
            return (entries.filter_map(|(name, one)| Some((&**name, one.fault()?)))).collect();
        };
        let uploads = (site.files.iter()).filter_map(|one| Some((&*one.name, self.lacks(one)?)));
        let removed = self.own().filter(|name| !site.has(name));
        (uploads.chain(removed.map(|name| (name, Difference::Removed)))).collect()
    }

    /// Notes that an upload starts, over what `listing` shows. The result is for [`Self::undo`].
    pub fn begin(&mut self, name: &str, listing: &Listing) -> Option<Entry> {
        let is_ours = self.0.get(name).is_some_and(|one| one.found == Found::Ours);
        let entry = Entry {
            upload: Upload::Unconfirmed {
                foreign: listing.get(name).copied().filter(|_| !is_ours),
            },
            found: Found::Ours,
        };
        self.0.insert(name.to_owned(), entry)
    }

    /// For an upload that is known to have stored nothing.
    pub fn undo(&mut self, name: &str, before: Option<Entry>) {
        match before {
            Some(entry) => self.0.insert(name.to_owned(), entry),
            None => self.0.remove(name),
        };
    }

    pub fn confirm(&mut self, file: &SiteFile, uploaded: Uploaded) {
        let entry = Entry {
            upload: Upload::Confirmed {
                version: file.version_with(uploaded.digest),
                etag: uploaded.etag,
                time: None,
            },
            found: Found::Ours,
        };
        self.0.insert(file.name.clone(), entry);
    }

    /// Has every file uploaded again, and still knows which are its own.
    pub fn doubt(&mut self) {
        for entry in self.0.values_mut() {
            if let Upload::Confirmed { version, .. } = &mut entry.upload {
                *version = 0;
            }
        }
    }

    /// The names under which a listing can't tell the upload from what someone else wrote later.
    pub fn unconfirmed(&self) -> impl Iterator<Item = &str> {
        self.own()
            .filter(|name| matches!(self.0[*name].upload, Upload::Unconfirmed { .. }))
    }

    /// Notes that the object under this name has turned out to be someone else's.
    pub fn disown(&mut self, name: &str) {
        if let Some(entry) = self.0.get_mut(name) {
            entry.found = Found::Other;
        }
    }

    pub fn forget(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub fn retain(&mut self, keeps: impl Fn(&str) -> bool) {
        self.0.retain(|name, _| keeps(name));
    }

    /// Covers the name, the content and the headers of each confirmed upload.
    pub fn digest(&self) -> Digest {
        let mut all = Sha256::new();
        for (name, entry) in &self.0 {
            if let Upload::Confirmed { version, .. } = entry.upload {
                all.update(name);
                all.update([0]);
                all.update(version.to_be_bytes());
            }
        }
        Digest(all.finalize().into())
    }
}

impl Entry {
    fn fault(&self) -> Option<Difference> {
        match (self.upload, self.found) {
            (Upload::Unconfirmed { .. }, _) => Some(Difference::Unconfirmed),
            (_, Found::Other) => Some(Difference::Overwritten),
            (_, Found::Nothing) => Some(Difference::Missing),
            (_, Found::Ours) => None,
        }
    }
}

/// A line for each file: what was found, the version, the ETag, the time and the name.
impl fmt::Display for Manifest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(HEADING)?;
        for (name, entry) in &self.0 {
            out.write_str(match entry.found {
                Found::Ours => "\n= ",
                Found::Other => "\n! ",
                Found::Nothing => "\n- ",
            })?;
            let (version, etag, time) = match entry.upload {
                Upload::Confirmed {
                    version,
                    etag,
                    time,
                } => (Some(version), etag, time),
                Upload::Unconfirmed { foreign } => (
                    None,
                    foreign.map(|one| one.etag),
                    foreign.map(|one| one.time),
                ),
            };
            for number in [version, etag.map(u128::from), time.map(u128::from)] {
                number.map_or(Ok(()), |number| write!(out, "{number:x}"))?;
                out.write_char(' ')?;
            }
            write!(out, "{}", utf8_percent_encode(name, ESCAPED))?;
        }
        Ok(())
    }
}

impl FromStr for Manifest {
    type Err = Damaged;

    fn from_str(text: &str) -> Result<Self, Damaged> {
        let mut lines = text.lines();
        if lines.next() != Some(HEADING) {
            return Err(Damaged(1));
        }
        let entries = (lines.zip(2..)).map(|(line, number)| entry(line).ok_or(Damaged(number)));
        entries.collect::<Result<_, _>>().map(Self)
    }
}

fn entry(line: &str) -> Option<(String, Entry)> {
    let mut words = line.splitn(5, ' ');
    let found = match words.next()? {
        "=" => Found::Ours,
        "!" => Found::Other,
        "-" => Found::Nothing,
        _ => return None,
    };
    let mut number = || match words.next()? {
        "" => Some(None),
        digits => u128::from_str_radix(digits, 16).ok().map(Some),
    };
    let version = number()?;
    let etag = number()?.map(u64::try_from).transpose().ok()?;
    let time = number()?.map(u64::try_from).transpose().ok()?;
    let upload = match version {
        Some(version) => Upload::Confirmed {
            version,
            etag,
            time,
        },
        None => Upload::Unconfirmed {
            foreign: etag.zip(time).map(|(etag, time)| Stamp { etag, time }),
        },
    };
    let name = percent_decode_str(words.next()?).decode_utf8().ok()?;
    Some((name.into_owned(), Entry { upload, found }))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn file(name: &str) -> SiteFile {
        SiteFile {
            name: name.to_owned(),
            path: name.into(),
            content_type: "text/css".into(),
            cache_control: None,
            digest: Digest([0; 32]),
        }
    }

    fn uploaded(name: &str, etag: Option<u64>) -> Manifest {
        let (mut manifest, digest) = (Manifest::default(), Digest([0; 32]));
        manifest.confirm(&file(name), Uploaded { digest, etag });
        manifest
    }

    #[test]
    fn an_object_goes_by_the_etag_of_its_upload_or_else_of_its_first_listing() {
        let listing = |etag| Listing::from([("a".to_owned(), Stamp { etag, time: 5 })]);
        for (returned, first_verdict) in [
            (Some(7), None),
            (None, None),
            (Some(8), Some(Difference::Overwritten)),
        ] {
            let mut manifest = uploaded("a", returned);
            manifest.observe(&listing(7));
            assert_eq!(manifest.lacks(&file("a")), first_verdict);
            manifest.observe(&listing(9));
            assert_eq!(manifest.lacks(&file("a")), Some(Difference::Overwritten));
        }
    }

    #[test]
    fn the_text_keeps_its_form() {
        // (head -c 32 /dev/zero; printf 'text/css\0') | sha256sum | cut -c -32
        let text = "manifest 1\n= 969dd1c73964855267e3b5107b67804e ff  a%20%C3%A9";
        assert_eq!(uploaded("a é", Some(255)).to_string(), text);
        for damaged in [
            "",
            "manifest 2",
            "manifest 1\n= 1 2",
            "manifest 1\n= x 1 2 a",
        ] {
            assert!(damaged.parse::<Manifest>().is_err(), "{damaged}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(64)
        })]

        #[test]
        fn any_name_survives_as_ascii(name in "(?s).{1,12}", etag: Option<u64>, is_begun: bool) {
            let mut manifest = uploaded(&name, etag);
            let listing = Listing::from([(name.clone(), Stamp { etag: 1, time: 0 })]);
            manifest.observe(&listing);
            if is_begun {
                manifest.begin(&name, &listing);
            }
            let text = manifest.to_string();
            prop_assert!(text.is_ascii());
            prop_assert_eq!(text.parse::<Manifest>().unwrap(), manifest);
        }
    }
}
