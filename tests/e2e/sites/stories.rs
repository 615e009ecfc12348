//! Stories that hold in any S3 storage. `peers::sites` plays them against SeaweedFS.

use std::fs;

use harness::{Cli, Feature};

use super::{Bucket, IT, directory};

/// The two spellings of "café" are one name on macOS, and Windows refuses several of these.
#[cfg(target_os = "linux")]
const NAMES: &[&str] = &[
    "a b+c.txt",
    "100% #1?.txt",
    "%41.txt",
    "<a>&amp;\"'.txt",
    "back\\slash;=~*.txt",
    " spaces ",
    "line\nbreak",
    "caf\u{e9}.txt",
    "cafe\u{301}.txt",
    "文档/مرحبا 🙂.txt",
];
#[cfg(not(target_os = "linux"))]
const NAMES: &[&str] = &["a b+c.txt", "100% #1.txt", "%41.txt", "文档/مرحبا 🙂.txt"];

pub fn a_site_follows_its_folder_and_spares_the_files_of_others(bucket: &Bucket) {
    let project = &bucket.project;
    let film = "0123456789".repeat(40_000);
    let plain = [
        ("index.html", "<h1>One</h1>"),
        ("about", "<h1>About</h1>"),
        ("assets/app.js", "let one"),
        ("assets/old.css", "a {}"),
        ("assets/site.css", "b {}"),
        ("empty", ""),
        ("film.mp4", &film),
    ];
    let files = || {
        plain
            .into_iter()
            .chain(NAMES.iter().map(|name| (*name, *name)))
    };
    for (name, content) in files().chain([("assets/app.js.map", "{}")]) {
        project.file(format!("site/{name}"), content);
    }
    bucket.put("uploads/theirs.png", "theirs");
    let settings = |age: u32| {
        directory(&format!(
            r#"exclude       = ["*.map"]
               content_types = {{ "/about" = "text/html; charset=utf-8" }}
               cache_control = {{ "*" = "no-cache", "assets/" = "max-age={age}, immutable" }}"#
        ))
    };
    bucket.uploads(files().count(), |project| {
        let applied = project.write(settings(60)).apply();
        applied.succeeds().never_says("Warning");
    });
    let mut keys = Vec::from_iter(files().map(|(name, _)| name).chain(["uploads/theirs.png"]));
    keys.sort_unstable();
    // SeaweedFS lists a backslash as a slash.
    let spelled = |keys: String| keys.replace('\\', "/");
    assert_eq!(spelled(bucket.keys().join(", ")), spelled(keys.join(", ")));
    files().for_each(|(name, content)| assert!(bucket.content(name) == content, "{name}"));
    assert_eq!(bucket.headers("index.html"), ["text/html", "no-cache"]);
    assert_eq!(bucket.headers("about")[0], "text/html; charset=utf-8");
    assert_eq!(
        bucket.headers("assets/site.css"),
        ["text/css", "max-age=60, immutable"]
    );
    assert_eq!(project.resource(IT)["file_count"], files().count());
    project
        .file("site/assets/app.js", "let one")
        .assert_empty_plan();

    project.file("site/index.html", "<h1>Two</h1>");
    project.file("site/assets/new.css", "c {}");
    fs::remove_file(project.dir().join("site/assets/old.css")).unwrap();
    bucket.put("assets/app.js", "let two");
    bucket.delete("empty");
    bucket.uploads(4, |project| {
        let applied = project.apply();
        applied
            .succeeds()
            .never_says("Warning")
            .never_says("site.css");
        for line in [
            r#""index.html" = "changed, to upload""#,
            r#""assets/new.css" = "new, to upload""#,
            r#""assets/old.css" = "removed, to delete""#,
            r#""assets/app.js" = "changed elsewhere, to restore""#,
            r#""empty" = "deleted elsewhere, to restore""#,
        ] {
            applied.says(line);
        }
    });
    assert_eq!(bucket.content("index.html"), "<h1>Two</h1>");
    assert_eq!(bucket.content("assets/app.js"), "let one");
    assert_eq!(bucket.content("empty"), "");
    assert!(!bucket.keys().contains(&"assets/old.css".to_owned()));

    bucket.uploads(3, |project| {
        let applied = project.write(settings(90)).apply();
        applied
            .succeeds()
            .says("assets/site.css")
            .never_says("film.mp4");
    });
    assert_eq!(bucket.headers("assets/app.js")[1], "max-age=90, immutable");

    bucket.put("about", "theirs now");
    fs::remove_dir_all(project.dir().join("site")).unwrap();
    project.destroy().succeeds().says("are not deleted");
    assert_eq!(bucket.keys(), ["about", "uploads/theirs.png"]);
}

pub fn a_site_is_imported_changed_after_its_plan_moved_and_built_by_the_apply(bucket: &Bucket) {
    let project = &bucket.project;
    bucket.put("docs/index.html", "by hand");
    bucket.put("docs-old/index.html", "theirs");
    project
        .file("site/index.html", "one")
        .file("site/a.css", "a");
    project.write(directory(r#"prefix = "docs""#));
    project
        .import(IT, &format!("{}/docs/", bucket.id))
        .succeeds();
    let plan = project.plan();
    plan.says("updated in-place").says("Overwriting files");

    project
        .file("site/index.html", "two")
        .file("site/b.css", "b");
    fs::remove_file(project.dir().join("site/a.css")).unwrap();
    plan.apply().succeeds();
    assert_eq!(
        bucket.keys(),
        ["docs-old/index.html", "docs/b.css", "docs/index.html"]
    );
    assert_eq!(bucket.content("docs/index.html"), "two");

    // A file becomes a folder, and then a file again.
    let site = project.dir().join("site");
    fs::remove_file(site.join("b.css")).unwrap();
    project.file("site/b.css/c/d", "d").apply().succeeds();
    assert_eq!(bucket.content("docs/b.css/c/d"), "d");
    fs::remove_dir_all(site.join("b.css")).unwrap();
    project.file("site/b.css", "b").apply().succeeds();
    assert_eq!(bucket.content("docs/b.css"), "b");

    project.write(directory(r#"prefix = "v2/docs/""#));
    project.apply().succeeds().says("must be replaced");
    assert_eq!(
        bucket.keys(),
        ["docs-old/index.html", "v2/docs/b.css", "v2/docs/index.html"]
    );

    if cfg!(unix) && Cli::current().has(Feature::TerraformData) {
        fs::remove_dir_all(project.dir().join("site")).unwrap();
        let build = r#"
            resource "terraform_data" "build" {
              provisioner "local-exec" { command = "mkdir site && printf built > site/index.html" }
            }"#;
        let built = directory("prefix = \"v2/docs\"\nsource_hash = terraform_data.build.id");
        project
            .write(built + build)
            .apply()
            .succeeds()
            .never_says("Warning");
        assert_eq!(bucket.keys(), ["docs-old/index.html", "v2/docs/index.html"]);
        assert_eq!(bucket.content("v2/docs/index.html"), "built");
        fs::remove_dir_all(project.dir().join("site")).unwrap();
    }
    project.assert_empty_plan();
}
