//! How a sandbox behaves.

use std::time::{Duration, SystemTime};

use crate::Limiter;

/// A sandbox's settings. All but `seed` and `epoch` can change while it runs.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The source of every id and secret.
    pub seed: u64,
    /// The wall-clock time at which the sandbox starts; now by default.
    pub epoch: Option<SystemTime>,
    /// How long a create, delete, pause, resume, resize or build takes.
    pub provisioning_time: Duration,
    /// The round trip of a request: half before it takes effect, half after.
    pub latency: Duration,
    /// Lists show the account as it was this long ago. Single reads are current.
    pub list_lag: Duration,
    /// How long a bucket or registry project refuses writes after one.
    pub busy_time: Duration,
    pub limiter: Option<Limiter>,
    /// Handed out for every cluster in place of a made-up one.
    pub kubeconfig: Option<String>,
    /// Shown as the endpoint of every bucket and region.
    pub s3_endpoint: Option<String>,
    /// Handed out by every new bucket key.
    pub s3_credentials: Option<S3Credentials>,
    pub verification: Verification,
    pub readings: Readings,
    pub log: LogSize,
}

#[derive(Clone, Debug)]
pub struct S3Credentials {
    pub access_key: String,
    pub secret_key: String,
}

/// When a custom domain's TXT record is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verification {
    #[default]
    AtOnce,
    /// This many attempts per domain are refused, and the next succeeds.
    AfterAttempts(u32),
    Never,
}

/// How many exchanges the request log keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LogSize {
    #[default]
    All,
    Last(usize),
    Off,
}

/// The other reading of each behaviour that Cloider's reference leaves open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Readings {
    /// DNS names and values come back in canonical spelling, the values sorted.
    pub respell_dns: bool,
    /// Empty lists are `null`, at any depth.
    pub null_lists: bool,
    /// A kubeconfig answers 404 unless its cluster is `Ready`.
    pub kubeconfig_404: bool,
    /// A resume gives the cluster a new client certificate.
    pub kubeconfig_changes_on_resume: bool,
    /// How long the old status shows after a change that restarts, or the delete of a failed object.
    pub status_lag: Duration,
    /// A deleted cluster, database or app answers 404 rather than `Terminated`.
    pub deleted_404: bool,
    /// A bucket's website documents are empty while the website is off.
    pub blank_website_index: bool,
    /// App and bucket targets have the protocol `""` rather than `TCP`.
    pub blank_protocol: bool,
    /// A bucket policy comes back reformatted, with its actions in canonical case.
    pub respell_policy: bool,
    /// Rules, patterns, scopes, variables and trusted sources come back in reverse order.
    pub reverse_order: bool,
    /// A second DNS record of one type and name overwrites the first.
    pub duplicate_dns_overwrites: bool,
    /// International domain names come back in Unicode rather than Punycode.
    pub unicode_domains: bool,
    /// Text bodies end in a newline.
    pub text_newline: bool,
    /// Clusters, databases and apps refuse writes while in a transitional status.
    pub refuse_in_transition: bool,
}

type TurnOn = fn(&mut Readings);

const READINGS: [(&str, TurnOn); 14] = [
    ("respell-dns", |r| r.respell_dns = true),
    ("null-lists", |r| r.null_lists = true),
    ("kubeconfig-404", |r| r.kubeconfig_404 = true),
    ("kubeconfig-changes-on-resume", |r| {
        r.kubeconfig_changes_on_resume = true
    }),
    ("status-lag", |r| r.status_lag = Duration::from_secs(1)),
    ("deleted-404", |r| r.deleted_404 = true),
    ("blank-website-index", |r| r.blank_website_index = true),
    ("blank-protocol", |r| r.blank_protocol = true),
    ("respell-policy", |r| r.respell_policy = true),
    ("reverse-order", |r| r.reverse_order = true),
    ("duplicate-dns-overwrites", |r| {
        r.duplicate_dns_overwrites = true
    }),
    ("text-newline", |r| r.text_newline = true),
    ("refuse-in-transition", |r| r.refuse_in_transition = true),
    ("unicode-domains", |r| r.unicode_domains = true),
];

impl Readings {
    /// The readings' names on the command line.
    pub fn names() -> impl Iterator<Item = &'static str> {
        READINGS.iter().map(|(name, _)| *name)
    }

    /// Turns on each reading whose name `chosen` accepts. A status lags by one second.
    pub fn choose(mut chosen: impl FnMut(&str) -> bool) -> Self {
        let mut readings = Self::default();
        for (name, turn_on) in READINGS {
            if chosen(name) {
                turn_on(&mut readings);
            }
        }
        readings
    }

    pub fn all() -> Self {
        Self::choose(|_| true)
    }
}
