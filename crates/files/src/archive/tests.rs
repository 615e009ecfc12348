use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};

use futures::TryStreamExt;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::tests::{app, folder_of};
use crate::{Archive, Digest};

fn pack(root: &Path) -> Archive {
    Archive::pack(&app(root).unwrap().files, u64::MAX).unwrap()
}

fn bytes_of(archive: &Archive) -> Vec<u8> {
    let runtime = tokio::runtime::Builder::new_current_thread().build();
    let chunks = archive.chunks().try_collect::<Vec<_>>();
    runtime.unwrap().block_on(chunks).unwrap().concat()
}

/// Each entry with its permissions and content.
fn unpacked(archive: &Archive) -> BTreeMap<String, (u32, Vec<u8>)> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes_of(archive))).unwrap();
    let entries = (0..zip.len()).map(|index| {
        let (mut entry, mut content) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut content).unwrap();
        (
            entry.name().to_owned(),
            (entry.unix_mode().unwrap() & 0o777, content),
        )
    });
    entries.collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_zip_holds_its_files_and_nothing_of_where_or_when_they_were_written(
        files in btree_map("([a-c日]{1,2}/){0,2}[a-cя ]{1,4}\\.x", vec(any::<u8>(), 0..300), 1..8),
    ) {
        let roots = [folder_of(&[]), folder_of(&[])];
        let mut order: Vec<_> = files.iter().collect();
        for (root, year) in roots.iter().zip([20, 50]) {
            order.reverse();
            for (name, content) in &order {
                let path = root.path().join(name);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(&path, content).unwrap();
                let time = SystemTime::UNIX_EPOCH + Duration::from_hours(year * 365 * 24);
                fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
            }
        }
        let [one, other] = roots.each_ref().map(|root| pack(root.path()));
        prop_assert_eq!(bytes_of(&one), bytes_of(&other));
        let expected = files.into_iter().map(|(name, content)| (name, (0o644, content)));
        prop_assert_eq!(unpacked(&one), expected.collect::<BTreeMap<_, _>>());

        let listed = app(roots[1].path()).unwrap().files;
        prop_assert_eq!(one.digest, Digest::of_files(&listed).unwrap());
        prop_assert!(!Archive::surely_fits(&listed, one.size - 1));
    }
}

#[cfg(unix)]
#[test]
fn of_the_permissions_only_the_executable_bit_counts() {
    use std::os::unix::fs::PermissionsExt;
    let root = folder_of(&[("run", "true")]);
    let [plain, private, executable] = [0o664, 0o600, 0o700].map(|mode| {
        fs::set_permissions(root.path().join("run"), fs::Permissions::from_mode(mode)).unwrap();
        pack(root.path())
    });
    assert_eq!(bytes_of(&plain), bytes_of(&private));
    assert_ne!(plain.digest, executable.digest);
    assert_eq!(unpacked(&executable)["run"].0, 0o755);
}

#[test]
fn the_limit_is_on_the_zip_and_not_on_what_it_holds() {
    let root = folder_of(&[("text", &"x".repeat(500_000))]);
    let mut noise = vec![0; 300_000];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    fs::write(root.path().join("noise"), &noise).unwrap();
    let (files, size) = (app(root.path()).unwrap().files, pack(root.path()).size);
    assert!(size < 310_000 && !Archive::surely_fits(&files[..1], 300_000));
    assert_eq!(
        unpacked(&Archive::pack(&files, size).unwrap())["noise"].1,
        noise
    );
    for limit in [size - 1, 1000] {
        let said = Archive::pack(&files, limit).err().unwrap().to_string();
        assert!(
            said.starts_with("Zipped, the folder is over the limit of"),
            "{said}"
        );
        assert!(said.ends_with(r#""noise" (293 KiB)."#), "{said}");
    }
}
