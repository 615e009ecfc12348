//! Damaged input never panics, and is never taken for something else in silence.

mod agreement;

use fastrand::Rng;
use regex_lite::Regex;

use crate::tree::{CONVENTIONS, DOCUMENT, NOTE, Tree, WIDGET};

const SPLICES: [&str; 14] = [
    "", "null", "no", "true", "-1", "1.5", "[]", "{}", "[[a]]", "{ a: b }", "''", "*a", "é\"\\",
    "a.b",
];

fn words(text: &str) -> Vec<std::ops::Range<usize>> {
    let word = Regex::new(r"[A-Za-z_]\w*").unwrap();
    word.find_iter(text).map(|found| found.range()).collect()
}

fn damage(text: &str, rng: &mut Rng) -> String {
    let mut lines: Vec<_> = text.lines().collect();
    let (line, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
    let words = words(text);
    let [word, another] = [(); 2].map(|()| rng.choice(&words).unwrap().clone());
    let splice = |new: &str| format!("{}{new}{}", &text[..word.start], &text[word.end..]);
    match rng.u8(..6) {
        0 => drop(lines.remove(line)),
        1 => lines.swap(line, other),
        2 => return text[..word.end].to_owned(),
        3 => return splice(rng.choice(SPLICES).unwrap()),
        _ => return splice(&text[another]),
    }
    lines.join("\n")
}

#[test]
fn damage_gives_valid_rust_or_mistakes_on_real_lines() {
    let mut accepted = 0;
    for seed in 0..150 {
        let (mut rng, tree) = (Rng::with_seed(seed), Tree::new());
        let path = rng.choice([DOCUMENT, WIDGET, WIDGET, NOTE]).unwrap();
        let text = damage(&tree.0[path], &mut rng);
        let tree = tree.with(path, text);
        let result = std::panic::catch_unwind(|| codegen::generate(&tree.0));
        match result.unwrap_or_else(|_| panic!("seed {seed} panics:\n{}", tree.0[path])) {
            Ok(files) => {
                accepted += 1;
                for (name, code) in files.iter().filter(|(name, _)| name.ends_with(".rs")) {
                    assert!(syn::parse_file(code).is_ok(), "seed {seed}: {name}\n{code}");
                }
            }
            Err(report) => {
                assert!(!report.0.is_empty(), "seed {seed}");
                for mistake in report.0 {
                    let last = tree.0[&mistake.file].lines().count() as u64 + 1;
                    assert!((1..=last).contains(&mistake.line), "seed {seed}: {mistake}");
                    assert!(
                        !mistake.cause.contains("progenitor"),
                        "seed {seed}: {mistake}"
                    );
                }
            }
        }
    }
    assert!((5..75).contains(&accepted), "{accepted} were accepted");
}

/// Every word of these overrides is a key or refers to something, but for prose and new names.
#[test]
fn no_misspelling_in_an_override_passes() {
    let free = [
        "A widget.",
        "The note on a widget.",
        "It is public.",
        "  serial",
        "widget_id",
        "busy",
    ];
    for path in [CONVENTIONS, WIDGET, NOTE] {
        let text = &Tree::new().0[path];
        let found = free
            .iter()
            .filter_map(|part| Some((text.find(part)?, part.len())));
        let free: Vec<_> = found.map(|(start, length)| start..start + length).collect();
        for word in words(text)
            .into_iter()
            .filter(|word| !free.iter().any(|part| part.contains(&word.start)))
        {
            let misspelt = format!("{}x{}", &text[..word.end], &text[word.end..]);
            let mistakes = Tree::new().with(path, &misspelt).mistakes();
            assert!(!mistakes.is_empty(), "accepted:\n{misspelt}");
        }
    }
}

/// A keyword that was passed over would drop a rule, or show a secret.
#[test]
fn no_misspelt_keyword_of_a_schema_passes() {
    let text = &Tree::new().0[DOCUMENT];
    let keyword = Regex::new(r"(?m)(?:^      |[{,] )(\w+):").unwrap();
    let schemas = text.find("  schemas:").unwrap();
    let ends = keyword
        .captures_iter(&text[schemas..])
        .map(|found| schemas + found.get(1).unwrap().end());
    let ends: Vec<_> = ends.collect();
    assert!(ends.len() > 40);
    for end in ends {
        let misspelt = format!("{}x{}", &text[..end], &text[end..]);
        let mistakes = Tree::new().with(DOCUMENT, misspelt).mistakes();
        let line = text[..end].lines().count() as u64;
        assert!(
            matches!(&mistakes[..], [only] if only.line == line),
            "line {line}: {mistakes:?}"
        );
    }
}
