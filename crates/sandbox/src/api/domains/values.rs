//! One line of a DNS record's value: whether it is accepted, and how else it may be spelt.

use std::net::{IpAddr, Ipv6Addr};

use crate::api::names::consists_of;

pub const TYPES: [&str; 12] = [
    "A", "AAAA", "CNAME", "ALIAS", "MX", "TXT", "NS", "CAA", "HTTPS", "SPF", "SRV", "PTR",
];

fn is_host(name: &str) -> bool {
    let name = name.strip_suffix('.').unwrap_or(name);
    name.contains('.')
        && consists_of(name, "._-")
        && name.split('.').all(|label| (1..=63).contains(&label.len()))
}

fn is_number(text: &str) -> bool {
    text.parse::<u16>().is_ok()
}

/// What is wrong with a value, if anything.
pub fn fault(kind: &str, value: &str) -> Option<String> {
    match kind {
        "A" | "AAAA" => address_fault(kind, value),
        "CNAME" | "ALIAS" => alias_fault(kind, value),
        "MX" | "CAA" | "HTTPS" | "SRV" => fields_fault(kind, value),
        "TXT" if value.len() > 4096 => Some("TXT record must not exceed 4096 characters".to_owned()),
        "TXT" if value.len() > 255 && !value.contains(' ') => {
            Some("TXT record appears to be very long without spaces. Consider breaking it into multiple records".to_owned())
        }
        "NS" if !value.ends_with('.') => Some(format!("NS record should end with a dot: {value}. Consider: {value}.")),
        "SPF" if !value.starts_with("v=spf1") => Some(format!("SPF record must start with 'v=spf1': {value}")),
        _ => None,
    }
}

fn address_fault(kind: &str, value: &str) -> Option<String> {
    Some(match (kind, value.parse()) {
        ("A", Ok(IpAddr::V4(ip))) if ip.is_private() || ip.is_loopback() => {
            format!(
                "Private IP address detected: {value}. Consider if this is intended for public DNS"
            )
        }
        ("A", Ok(IpAddr::V6(_))) => {
            format!("IPv6 address detected: {value}. Use AAAA record type for IPv6 addresses")
        }
        ("A", Err(_)) => format!("Invalid IPv4 address: {value}. Expected format: 192.168.1.1"),
        ("AAAA", Ok(IpAddr::V4(_))) => {
            format!("IPv4 address detected: {value}. Use A record type for IPv4 addresses")
        }
        ("AAAA", Err(_)) => format!("Invalid IPv6 address: {value}. Expected format: 2001:db8::1"),
        _ => return None,
    })
}

fn alias_fault(kind: &str, value: &str) -> Option<String> {
    Some(match (kind, value.parse::<IpAddr>().is_ok()) {
        ("CNAME", true) => {
            format!("IP address detected: {value}. Use A record type for IPv4 addresses, not CNAME")
        }
        (_, true) => format!(
            "IP address detected: {value}. Use A or AAAA record types for IP addresses, not ALIAS"
        ),
        _ if is_host(value) => return None,
        ("CNAME", _) => format!(
            "Invalid domain name: {value}. CNAME must point to a fully qualified domain name (e.g., 'example.com')"
        ),
        _ => format!(
            "Invalid domain name: {value}. ALIAS must point to a domain name like 'myapp.herokuapp.com'"
        ),
    })
}

fn fields_fault(kind: &str, value: &str) -> Option<String> {
    let fields: Vec<_> = value.split_whitespace().collect();
    Some(match (kind, &fields[..]) {
        ("MX", [priority, _]) if !is_number(priority) => {
            format!("Invalid priority in MX record: {priority}. Must be a number between 0-65535")
        }
        ("MX", [_, host]) if !is_host(host) => {
            format!("Invalid hostname in MX record: {host}. Must be a valid domain name")
        }
        ("MX", [_] | [_, _, _, ..]) => format!(
            "MX record missing priority or hostname: {value}. Expected format: '10 mail.example.com'"
        ),
        ("CAA", [_] | [_, _]) => format!(
            "CAA record incomplete: {value}. Expected format: '0 issue \"letsencrypt.org\"'"
        ),
        ("CAA", [flags, ..]) if flags.parse::<u8>().is_err() => {
            format!("Invalid flags in CAA record: {flags}. Must be a number 0-255")
        }
        ("CAA", [_, tag, ..]) if !["issue", "issuewild", "iodef"].contains(tag) => {
            format!("Invalid tag in CAA record: {tag}. Must be 'issue', 'issuewild', or 'iodef'")
        }
        ("HTTPS", [_]) => {
            format!("HTTPS record incomplete: {value}. Expected: 'priority target [params]'")
        }
        ("HTTPS", [priority, ..]) if !is_number(priority) => {
            format!("Invalid priority in HTTPS record: {priority}. Must be 0-65535")
        }
        ("HTTPS", [_, target, ..]) if *target != "." && !is_host(target) => {
            format!("Invalid target in HTTPS record: {target}. Must be '.' or valid hostname")
        }
        ("SRV", _) if fields.len() != 4 || !fields[..3].iter().all(|number| is_number(number)) => {
            format!(
                "SRV record must have exactly 4 parts: {value}. Expected: 'priority weight port target'"
            )
        }
        _ => return None,
    })
}

/// The canonical spelling of a valid value.
pub fn respell(kind: &str, value: &str) -> String {
    let host_at = |position| {
        let fields = value
            .split_whitespace()
            .enumerate()
            .map(|(index, field)| match field {
                host if index == position && host != "." => {
                    host.trim_end_matches('.').to_lowercase()
                }
                other => other.to_owned(),
            });
        fields.collect::<Vec<_>>().join(" ")
    };
    match kind {
        "AAAA" => value
            .parse::<Ipv6Addr>()
            .map_or_else(|_| value.to_owned(), |address| address.to_string()),
        "CNAME" | "ALIAS" | "PTR" => host_at(0),
        // The dot stays, since the API would not take the value back without it.
        "NS" => value.to_lowercase(),
        "MX" | "HTTPS" => host_at(1),
        "SRV" => host_at(3),
        "TXT" if value.len() > 255 && !value.contains('"') => {
            let characters: Vec<_> = value.chars().collect();
            let pieces = characters
                .chunks(255)
                .map(|piece| format!("\"{}\"", String::from_iter(piece)));
            pieces.collect::<Vec<_>>().join(" ")
        }
        _ => value.to_owned(),
    }
}
