//! Files as editors save them and as people type them.

use crate::tree::{CONVENTIONS, DOCUMENT, EXAMPLE, NOTE, Tree, WIDGET};

#[test]
fn layout_does_not_change_the_output() {
    let forms: [fn(&str) -> String; 5] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.trim_end().to_owned(),
        |text| format!("---\n{}...\n", text.replace('\n', " \t\n\n")),
        |text| text.replace("'200'", "200").replace(": {", ":\t{"),
    ];
    let expected = Tree::new().generate();
    for (index, form) in forms.iter().enumerate() {
        let resave = |tree: Tree, path: &str| {
            let text = form(&tree.0[path]);
            tree.with(path, text)
        };
        let examples = if index < 3 { &[EXAMPLE][..] } else { &[] };
        let paths = [CONVENTIONS, DOCUMENT, WIDGET, NOTE]
            .into_iter()
            .chain(examples.iter().copied());
        assert!(
            paths.fold(Tree::new(), resave).generate() == expected,
            "form {index}"
        );
    }
}

#[test]
fn lines_are_counted_alike_with_crlf() {
    let tree = Tree::new().edit(WIDGET, "Ready", "Redy");
    let windows = tree.0[WIDGET].replace('\n', "\r\n");
    assert_eq!(
        tree.clone().with(WIDGET, windows).mistakes(),
        tree.mistakes()
    );
}

#[test]
fn a_tab_as_indentation_is_named() {
    for (file, line) in [(WIDGET, "  serial:"), (DOCUMENT, "        shiny:")] {
        let tabbed = format!("\t{}", line.trim_start());
        Tree::new()
            .edit(file, line, &tabbed)
            .reports(&[(file, &tabbed, "indented with a tab")]);
    }
}

#[test]
fn a_duplicate_key_is_refused_at_its_second_use() {
    let attribute = Tree::new().add_attribute("name: first");
    attribute.reports(&[(WIDGET, "name: widget_name", "duplicate")]);
    let field = Tree::new().add_field(&["Alarm"], "armed: { type: string }");
    field.reports(&[(DOCUMENT, "Whether it rings", "duplicate")]);
}

#[test]
fn an_unquoted_no_is_text_and_never_false() {
    for (file, old, new, cause) in [
        (WIDGET, "default: false", "default: no", "`true` or `false`"),
        (
            WIDGET,
            "default: false",
            "sensitive: yes",
            "`true` or `false`",
        ),
        (WIDGET, "shiny: true", "shiny: no", "`true` or `false`"),
        (
            DOCUMENT,
            "format: password",
            "nullable: no",
            "`true` or `false`",
        ),
    ] {
        Tree::new()
            .edit(file, old, new)
            .reports(&[(file, new, cause)]);
    }
    let output = Tree::new()
        .edit(DOCUMENT, "[red, green]", "[no, on]")
        .generate();
    output.describes("widget.colour", &[r#"one_of:&["no","on"]"#]);
}

#[test]
fn a_file_without_content_is_refused() {
    for text in ["", "\n", "# Later.\n"] {
        Tree::new()
            .with(NOTE, text)
            .reports(&[(NOTE, "", "found nothing")]);
        Tree::new()
            .with(DOCUMENT, text)
            .reports(&[(DOCUMENT, "", "openapi: 3.0.3")]);
    }
}

#[test]
fn a_second_yaml_document_is_not_dropped() {
    let tree = Tree::new().edit(NOTE, "attributes:", "---\nattributes:");
    tree.reports(&[(NOTE, "", "invalid YAML")]);
}
