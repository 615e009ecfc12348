use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::{Digest, Error, Folder, Limits, Rules, in_units};

pub(crate) const ROOMY: Limits = Limits {
    files: 1000,
    bytes: u64::MAX,
    bytes_per_file: u64::MAX,
};

pub(crate) fn folder_of(files: &[(&str, &str)]) -> TempDir {
    let root = TempDir::new().unwrap();
    for (name, content) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    root
}

pub(crate) fn app(root: &Path) -> Result<Folder, Error> {
    Folder::walk(root, &Rules::for_app(root)?, ROOMY)
}

fn names(folder: &Folder) -> Vec<&str> {
    folder.files.iter().map(|file| file.name.as_str()).collect()
}

#[test]
fn an_app_goes_by_the_ignore_files_at_its_top() {
    let root = folder_of(&[
        (".gitignore", "dist/\n*.log\n/top\n!.git\n"),
        (".cloiderignore", "!dist/\ndocs\n"),
        (".git/HEAD", ""),
        (".cloider/link", ""),
        (".hidden", ""),
        ("a.log", ""),
        ("dist/app.js", ""),
        ("docs/a.md", ""),
        ("top", ""),
        ("lib/.DS_Store", ""),
        ("lib/.git", "gitdir: elsewhere"),
        ("lib/.gitignore", "top"),
        ("lib/top", ""),
    ]);
    let kept = [
        ".cloiderignore",
        ".gitignore",
        ".hidden",
        "dist/app.js",
        "lib/.gitignore",
        "lib/top",
    ];
    assert_eq!(names(&app(root.path()).unwrap()), kept);
}

#[test]
fn an_ignore_file_counts_however_it_was_saved() {
    let text = "\u{feff}.env\r\nbüild/\r\n.gitignore\r\n";
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.as_bytes().to_vec(), utf16] {
        let root = folder_of(&[(".env", ""), ("büild/a", ""), ("main.go", "")]);
        fs::write(root.path().join(".gitignore"), saved).unwrap();
        assert_eq!(names(&app(root.path()).unwrap()), ["main.go"]);
    }
}

#[test]
fn a_site_goes_by_its_patterns_alone() {
    let root = folder_of(&[
        (".gitignore", "*.html"),
        ("a.html", ""),
        ("js/a.map", ""),
        ("js/b.map", ""),
        ("raw/a", ""),
    ]);
    let rules = Rules::for_site(["*.map", "!b.map", "/raw"]).unwrap();
    assert_eq!(
        names(&Folder::walk(root.path(), &rules, ROOMY).unwrap()),
        [".gitignore", "a.html", "js/b.map"]
    );
}

#[test]
fn a_mistake_is_named() {
    let root = folder_of(&[(".cloiderignore", "fine\n[z-a]\n")]);
    let said = |path: &Path| app(path).unwrap_err().to_string();
    assert!(
        said(root.path()).starts_with("Line 2 of "),
        "{}",
        said(root.path())
    );
    assert!(said(&root.path().join("gone")).ends_with("gone\" does not exist."));
    assert!(said(&root.path().join(".cloiderignore")).ends_with("is not a folder."));
}

#[test]
fn a_folder_over_a_limit_names_its_largest_parts() {
    let modules: Vec<_> = (0..20)
        .map(|number| format!("web/node_modules/{number}.js"))
        .collect();
    let film = "x".repeat(1537);
    let mut files: Vec<_> = modules.iter().map(|name| (name.as_str(), "x")).collect();
    files.extend([("web/a.js", ""), ("media/film", film.as_str())]);
    let root = folder_of(&files);
    let said = |limits| {
        Folder::walk(root.path(), &Rules::for_site([]).unwrap(), limits)
            .map(|_| ())
            .map_err(|e| e.to_string())
    };
    assert_eq!(
        said(Limits {
            files: 22,
            bytes: 1557,
            bytes_per_file: 1537
        }),
        Ok(())
    );
    assert_eq!(
        said(Limits { files: 21, ..ROOMY }).unwrap_err(),
        r#"The folder has 22 files, and the limit is 21. The largest parts are "web/node_modules/" (20 files), "media/film" (1 file)."#
    );
    assert_eq!(
        said(Limits {
            bytes: 1536,
            ..ROOMY
        })
        .unwrap_err(),
        r#"The folder holds 1.6 KiB, and the limit is 1.5 KiB. The largest parts are "media/film" (1.6 KiB), "web/node_modules/" (20 B)."#
    );
    assert!(
        said(Limits {
            bytes_per_file: 1536,
            ..ROOMY
        })
        .unwrap_err()
        .starts_with(r#""media/film" has 1.6 KiB"#)
    );
    assert_eq!(in_units(100 << 20), "100 MiB");
}

#[test]
fn digests_keep_their_form_and_notice_a_file_that_changes() {
    let root = folder_of(&[("a/b", "abc")]);
    let files = app(root.path()).unwrap().files;
    let abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(Digest::of_file(&files[0]).unwrap().to_string(), abc);
    // printf '644 3 a/b\0abc' | sha256sum
    assert_eq!(
        Digest::of_files(&files).unwrap().to_string(),
        "0d28c7a07acf3fea8a779948275006411dcda050bad238adb28efc614dcefd55"
    );
    for other in ["ab", "abcd"] {
        fs::write(&files[0].path, other).unwrap();
        assert!(matches!(Digest::of_file(&files[0]), Err(Error::Changed(_))));
    }
}

#[cfg(unix)]
#[test]
fn links_count_only_in_a_site_and_only_within_it() {
    let outer = folder_of(&[("secret", ""), ("site/v2/a", "")]);
    let root = outer.path().join("site");
    let links = [
        ("latest", "v2"),
        ("b", "v2/a"),
        ("out", "../secret"),
        ("up", ".."),
        ("v2/round", ".."),
        ("broken", "no"),
    ];
    for (link, target) in links {
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
    }
    std::os::unix::fs::symlink("site", outer.path().join("current")).unwrap();
    let site = Folder::walk(
        &outer.path().join("current"),
        &Rules::for_site(["up"]).unwrap(),
        ROOMY,
    )
    .unwrap();
    assert_eq!(names(&site), ["b", "latest/a", "v2/a"]);
    assert_eq!(
        site.skipped_links,
        ["broken", "latest/round", "out", "v2/round"]
    );
    assert_eq!(names(&app(&root).unwrap()), ["v2/a"]);
}

/// Other systems store no such name.
#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_is_refused_unless_it_is_left_out() {
    use std::os::unix::ffi::OsStrExt;
    let root = folder_of(&[]);
    fs::write(
        root.path()
            .join(std::ffi::OsStr::from_bytes(b"caf\xe9.txt")),
        "",
    )
    .unwrap();
    let said = app(root.path()).unwrap_err().to_string();
    assert!(said.ends_with(r#"caf\xE9.txt" is not UTF-8."#), "{said}");
    fs::write(root.path().join(".gitignore"), "*.txt").unwrap();
    assert_eq!(names(&app(root.path()).unwrap()), [".gitignore"]);
}
