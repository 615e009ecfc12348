use std::net::Ipv6Addr;

use proptest::prelude::*;
use proptest::sample::select;
use provider::named::dns::{Meaning, same_host};
use provider::spec::Pair;

const HOST: &str = "[a-z][a-z0-9-]{0,8}(\\.[a-z]{2,6}){1,3}";

/// Each type that names a host, with what comes before the host.
const POINTERS: &[(&str, &str)] = &[
    ("CNAME", ""),
    ("ALIAS", ""),
    ("NS", ""),
    ("PTR", ""),
    ("MX", "10 "),
    ("HTTPS", "1 "),
    ("SRV", "0 5 443 "),
];

fn same(record_type: &str, one: &str, other: &str) -> bool {
    Meaning::of(record_type, one) == Meaning::of(record_type, other)
}

fn same_name(ours: &str, theirs: &str) -> bool {
    same_host(Pair {
        ours,
        theirs,
        from_api: true,
    })
    .ok()
    .unwrap()
}

/// As a name server writes long text.
fn in_pieces(text: &str) -> String {
    let pieces = text
        .as_bytes()
        .chunks(255)
        .map(|piece| str::from_utf8(piece).unwrap());
    let quoted =
        pieces.map(|piece| format!("\"{}\"", piece.replace('\\', "\\\\").replace('"', "\\\"")));
    quoted.collect::<Vec<_>>().join(" ")
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn case_and_a_final_dot_do_not_change_a_host((record_type, start) in select(POINTERS), host in HOST, dot in "\\.?") {
        let respelt = host.to_uppercase() + &dot;
        prop_assert!(same_name(&host, &respelt));
        prop_assert!(same(record_type, &(start.to_owned() + &host), &(start.to_owned() + &respelt)));
    }

    #[test]
    fn different_hosts_differ((record_type, start) in select(POINTERS), host in HOST, more in "[a-z]|\\.[a-z]|\\.\\.") {
        let other = host.clone() + &more;
        prop_assert!(!same_name(&host, &other));
        prop_assert!(!same(record_type, &(start.to_owned() + &host), &(start.to_owned() + &other)));
    }

    #[test]
    fn priorities_are_compared_as_numbers(one in 0..4u16, other in 0..4u16, host in HOST) {
        let (plain, padded) = (format!("{one} {host}"), format!("{other:03}  {host}"));
        prop_assert_eq!(same("MX", &plain, &padded), one == other);
    }

    #[test]
    fn addresses_are_compared_as_addresses(groups in [0..3u16, 0..1, 0..2, 0..1, 0..1, 0..2, 0xfe..0x102, 0..2], bit in 0..128u32) {
        let (address, in_full) = (Ipv6Addr::from(groups), groups.map(|group| format!("{group:04X}")).join(":"));
        prop_assert!(same("AAAA", &in_full, &address.to_string()));
        prop_assert!(!same("AAAA", &in_full, &Ipv6Addr::from_bits(address.to_bits() ^ 1 << bit).to_string()));
    }

    #[test]
    fn long_text_equals_its_pieces_and_nothing_else(middle in "[ -~]{254,600}") {
        let text = format!("v{middle}x");
        prop_assert!(same("TXT", &text, &in_pieces(&text)));
        prop_assert!(!same("TXT", &text, &in_pieces(&text.replacen('v', "V", 1))));
    }

    #[test]
    fn in_short_text_case_dots_and_quotes_are_data(text in HOST) {
        for other in [text.to_uppercase(), text.clone() + ".", in_pieces(&text)] {
            prop_assert!(!same("TXT", &text, &other));
        }
    }

    #[test]
    fn an_authorizations_value_is_data(host in HOST) {
        let (plain, respelt, dotted) = (format!("0 issue {host}"), format!("0 ISSUE \"{host}\""), format!("0 issue {host}."));
        prop_assert!(same("CAA", &plain, &respelt) && !same("CAA", &plain, &dotted));
    }

    #[test]
    fn surrounding_space_changes_no_value(record_type in "A|AAAA|CAA|CNAME|MX|SRV|TXT|OTHER", value in "[\"\\\\ .0-9a:é]{0,12}|\\PC{0,20}") {
        let padded = format!(" {value}\t");
        prop_assert!(same(&record_type, &value, &padded));
    }
}
