//! What a domain's owner does at the registrar and at the outside DNS host.

use serde::{Deserialize, Serialize};

use crate::Sandbox;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum OutsideDns {
    /// It serves the TXT record that proves ownership.
    Proves,
    /// It is Cloider's own, which serves nothing for an unverified domain.
    Delegated,
}

impl Sandbox {
    /// Puts the first account's TXT record for a domain in place, before or after it is added.
    pub fn publish_verification_record(&self, domain: &str) {
        set(self, domain, OutsideDns::Proves);
    }

    /// Points a domain at Cloider's nameservers, after which it cannot be verified.
    pub fn delegate_domain(&self, domain: &str) {
        set(self, domain, OutsideDns::Delegated);
    }
}

fn set(sandbox: &Sandbox, domain: &str, dns: OutsideDns) {
    let account = &mut sandbox.state().service.world.accounts[0];
    account.outside_dns.insert(domain.to_owned(), dns);
}
