//! Real certificates that protect nothing: their keys follow from a number, so that they survive a restart.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair,
};
use sha2::{Digest, Sha256};

use crate::reply::{Outcome, Reply};

/// PEM texts.
pub struct Certificates {
    pub authority: String,
    pub client: String,
    pub client_key: String,
}

/// The certificates after so many rotations, made once per process.
pub fn generation(number: u32) -> Outcome<Arc<Certificates>> {
    static MADE: Mutex<BTreeMap<u32, Arc<Certificates>>> = Mutex::new(BTreeMap::new());
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(certificates) = made.get(&number) {
        return Ok(Arc::clone(certificates));
    }
    let certificates = issue(number).map_err(|error| Reply::error(500, "_", error.to_string()))?;
    Ok(Arc::clone(
        made.entry(number).or_insert(Arc::new(certificates)),
    ))
}

fn issue(number: u32) -> Result<Certificates, rcgen::Error> {
    let (mut authority, authority_key) = subject(&format!("Cloider sandbox CA {number}"))?;
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let (mut client, client_key) = subject(&format!("admin-{number}"))?;
    client.extended_key_usages = vec![ExtendedKeyUsagePurpose::ClientAuth];
    Ok(Certificates {
        authority: authority.self_signed(&authority_key)?.pem(),
        client: client
            .signed_by(&client_key, &Issuer::new(authority, authority_key))?
            .pem(),
        client_key: client_key.serialize_pem(),
    })
}

fn subject(name: &str) -> Result<(CertificateParams, KeyPair), rcgen::Error> {
    /// What precedes the 32 bytes of an Ed25519 key in PKCS #8.
    const HEADER: &[u8] = b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";
    let key = KeyPair::try_from([HEADER, &Sha256::digest(name)].concat())?;
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, name);
    Ok((params, key))
}
