//! What a build reads and writes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::TempDir;

use crate::tree::{DOCUMENT, NOTE, Tree, WIDGET};

struct Folders {
    root: TempDir,
    out: TempDir,
}

impl Folders {
    fn with_markers(markers: &[&str]) -> Self {
        let folders = Self {
            root: TempDir::new().unwrap(),
            out: TempDir::new().unwrap(),
        };
        Tree::new()
            .0
            .iter()
            .for_each(|(path, text)| folders.write(path, text));
        markers.iter().for_each(|marker| folders.write(marker, ""));
        folders
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn build(&self) -> Result<(), String> {
        codegen::build_script::build(self.root.path(), self.out.path())
            .map(drop)
            .map_err(|error| error.to_string())
    }

    #[track_caller]
    fn assert_holds_output_of(&self, tree: &Tree) {
        for (path, text) in tree.generate().0 {
            assert_eq!(
                fs::read_to_string(self.root.path().join(&path)).unwrap(),
                text,
                "{path}"
            );
        }
    }
}

/// Every file with the time of its last write.
fn files(folder: &Path) -> BTreeMap<PathBuf, SystemTime> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let below = |path: PathBuf| match path.metadata().unwrap() {
        metadata if metadata.is_dir() => files(&path),
        metadata => [(path, metadata.modified().unwrap())].into(),
    };
    entries.flat_map(below).collect()
}

/// Makes any later write show, however coarse the file system's clock.
fn backdate(folder: &Path) -> BTreeMap<PathBuf, SystemTime> {
    for path in files(folder).keys() {
        let file = fs::File::options().write(true).open(path).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    files(folder)
}

#[test]
fn outside_a_checkout_only_out_dir_is_written() {
    for markers in [&[][..], &[".git/HEAD", ".cargo-ok"]] {
        let folders = Folders::with_markers(markers);
        folders.write("generated/stale.rs", "");
        let before = backdate(folders.root.path());
        folders.build().unwrap();
        assert_eq!(files(folders.root.path()), before);
        assert!(
            folders
                .out
                .path()
                .join("generated/resources/widget.rs")
                .is_file()
        );
    }
}

#[test]
fn a_checkout_gets_the_output_and_a_second_build_writes_nothing() {
    let folders = Folders::with_markers(&[".git/HEAD"]);
    folders.build().unwrap();
    folders.assert_holds_output_of(&Tree::new());

    let both = [folders.root.path(), folders.out.path()];
    let before = both.map(backdate);
    folders.build().unwrap();
    assert_eq!(both.map(files), before);
}

#[test]
fn stale_files_go_and_written_pages_stay() {
    let folders = Folders::with_markers(&[".git", "docs/index.md", "docs/guides/widget_note.md"]);
    folders.build().unwrap();
    fs::remove_file(folders.root.path().join(NOTE)).unwrap();
    folders.write("generated/client.rs", "edited by hand");
    folders.build().unwrap();

    folders.assert_holds_output_of(&Tree::new().without(NOTE));
    let all = files(folders.root.path())
        .into_keys()
        .chain(files(folders.out.path()).into_keys());
    let left: Vec<_> = all
        .filter(|path| path.file_stem().unwrap() == "widget_note")
        .collect();
    assert_eq!(
        left,
        [folders.root.path().join("docs/guides/widget_note.md")]
    );
    assert!(folders.root.path().join("docs/index.md").is_file());
}

#[test]
fn a_changed_document_makes_a_new_client() {
    let folders = Folders::with_markers(&[".git"]);
    folders.build().unwrap();
    for tree in [
        Tree::new().add_field(&["Widget"], "weight: { type: integer }"),
        Tree::new(),
    ] {
        folders.write(DOCUMENT, &tree.0[DOCUMENT]);
        folders.build().unwrap();
        folders.assert_holds_output_of(&tree);
    }
}

#[test]
fn a_failed_build_changes_nothing() {
    let folders = Folders::with_markers(&[".git"]);
    folders.build().unwrap();
    folders.write(NOTE, "resource: [");
    let before = backdate(folders.root.path());
    assert!(folders.build().unwrap_err().starts_with(NOTE));
    assert_eq!(files(folders.root.path()), before);
}

#[test]
fn utf_16_is_read_and_editors_leftovers_are_not() {
    let leftovers = [
        "schema-overrides/.widget.yaml.swp",
        "schema-overrides/widget.yaml~",
    ];
    let folders = Folders::with_markers(&[".git", leftovers[0], leftovers[1]]);
    let tree = Tree::new().edit(WIDGET, "A widget.", "Un café.");
    for (path, encode) in [
        (WIDGET, u16::to_le_bytes as fn(_) -> _),
        (DOCUMENT, u16::to_be_bytes),
    ] {
        let text = format!("\u{feff}{}", tree.0[path]);
        folders.write(
            path,
            text.encode_utf16().flat_map(encode).collect::<Vec<_>>(),
        );
    }
    folders.build().unwrap();
    folders.assert_holds_output_of(&tree);
}

#[test]
fn a_byte_order_mark_changes_neither_the_output_nor_the_line_of_a_mistake() {
    let (folders, tree) = (Folders::with_markers(&[".git"]), Tree::new());
    for (path, text) in &tree.0 {
        folders.write(path, format!("\u{feff}{text}"));
    }
    folders.build().unwrap();
    folders.assert_holds_output_of(&tree);

    let [plain, marked] = ["", "\u{feff}"].map(|mark| {
        folders.write(
            WIDGET,
            mark.to_owned() + &tree.0[WIDGET].replace("Ready", "Redy"),
        );
        folders.build().unwrap_err()
    });
    assert_eq!(plain, marked);
}

#[test]
fn other_encodings_are_refused_with_their_lines() {
    let folders = Folders::with_markers(&[]);
    folders.write(WIDGET, b"resource: widget\ndescription: Un caf\xe9.\n");
    folders.write(NOTE, b"i\0d\0:\0 \0a\0");
    let cause = "this line is not UTF-8; save the file in that encoding";
    assert_eq!(
        folders.build().unwrap_err(),
        format!("{WIDGET}:2: {cause}\n{NOTE}:1: {cause}\n")
    );
}
