use tempfile::TempDir;

use super::*;

struct Machine(TempDir);

impl Machine {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn environment(&self) -> Environment {
        Environment::default()
            .with_home(self.0.path())
            .with("APPDATA", self.0.path())
    }

    fn write(&self, name: &str, content: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    fn install(&self, build: &str) -> Installed {
        self.install_with(build, Existing::Keep)
    }

    fn install_with(&self, build: &str, existing: Existing) -> Installed {
        install(&self.environment(), &self.write("built", build), existing).unwrap()
    }

    fn binaries(&self, version: &str) -> [PathBuf; 2] {
        let (mirror, platform) = (
            implied_mirror(&self.environment()).unwrap(),
            platform(OS, ARCH),
        );
        DEFAULT_HOSTS.map(|host| mirror.join(format!("{host}/cloider/cloider/{version}/{platform}/terraform-provider-cloider_v{version}{EXE_SUFFIX}")))
    }

    fn builds(&self, version: &str) -> [String; 2] {
        self.binaries(version)
            .map(|path| fs::read_to_string(path).unwrap_or_default())
    }
}

#[test]
fn installs_for_both_registries_and_leaves_nothing_else() {
    let machine = Machine::new();
    let installed = machine.install("one");
    for path in [VERSION, "0.1.0"]
        .map(|version| machine.binaries(version))
        .concat()
    {
        assert_eq!(fs::read_to_string(&path).unwrap(), "one");
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            assert!(path.starts_with(machine.0.path().join(".terraform.d/plugins")));
            assert_ne!(path.metadata().unwrap().mode() & 0o100, 0);
        }
    }
    assert_eq!(fs::read_dir(&installed.mirror).unwrap().count(), 2);
    for words in ["terraform init", "also offered as 0.1.0", "\"~> 0.1\""] {
        assert!(installed.to_string().contains(words), "{installed}");
    }
}

#[test]
fn another_build_of_this_version_is_replaced_only_on_request() {
    let machine = Machine::new();
    for (build, existing, installed, advice) in [
        ("one", Existing::Keep, "one", None),
        ("one", Existing::Keep, "one", None),
        ("one", Existing::Replace, "one", None),
        ("two", Existing::Keep, "one", Some("--replace")),
        ("two", Existing::Replace, "two", Some(".terraform.lock.hcl")),
    ] {
        let report = machine.install_with(build, existing).to_string();
        assert_eq!(machine.builds(VERSION), [installed; 2]);
        assert_eq!(machine.builds("0.1.0"), ["one"; 2]);
        assert_eq!(report.starts_with("Installed"), build == installed);
        for words in ["--replace", ".terraform.lock.hcl"] {
            assert_eq!(report.contains(words), advice == Some(words), "{report}");
        }
    }
}

#[test]
fn a_version_that_was_put_there_by_hand_is_neither_joined_nor_hidden() {
    let zip = format!(
        "../../terraform-provider-cloider_0.1.0_{}.zip",
        platform(OS, ARCH)
    );
    for name in ["terraform-provider-cloider", &zip] {
        let machine = Machine::new();
        let [binary, _] = machine.binaries("0.1.0");
        machine.write(binary.with_file_name(name).to_str().unwrap(), "old");
        assert_eq!(
            machine.install("new").pinned_version,
            Outcome::KeptOtherBuild
        );
        assert_eq!(machine.builds("0.1.0"), ["", "new"]);
    }
}

#[test]
fn reports_a_configuration_that_hides_the_mirror() {
    let machine = Machine::new();
    let mirror = hcl_path(&machine.install("one").mirror);
    let named =
        format!("provider_installation {{\n filesystem_mirror {{ path = \"{mirror}\" }}\n}}");
    for (configuration, hidden) in [
        ("provider_installation {\r\n direct {}\r\n}", true),
        ("a = \"x/*/*\"\nprovider_installation {}\nb = \"*/\"", true),
        (
            "# provider_installation {}\n/*\nprovider_installation {}\n*/",
            false,
        ),
        (&named, false),
    ] {
        let environment = machine
            .environment()
            .with("TF_CLI_CONFIG_FILE", machine.write("rc", configuration));
        let report = install(&environment, &machine.write("built", "one"), Existing::Keep)
            .unwrap()
            .to_string();
        assert_eq!(
            report.contains("hides this directory"),
            hidden,
            "{configuration}"
        );
    }
}

#[cfg(unix)]
#[test]
fn finds_the_configuration_of_either_cli() {
    let machine = Machine::new();
    let files = [".terraformrc", ".tofurc", ".terraform.d/extra.tfrc"]
        .map(|name| machine.write(name, "provider_installation {}"));
    assert_eq!(machine.install("one").hidden_by, files);
}

#[cfg(target_os = "linux")]
#[test]
fn leaves_opentofu_its_xdg_directory() {
    let machine = Machine::new();
    machine.write("config/opentofu/tofurc", "");
    let environment = machine
        .environment()
        .with("XDG_CONFIG_HOME", machine.0.path().join("config"));
    let installed = install(&environment, &machine.write("built", "one"), Existing::Keep).unwrap();
    assert_eq!(
        installed.mirror,
        machine.0.path().join(".local/share/terraform/plugins")
    );
    assert!(!machine.0.path().join(".terraform.d").exists());
}

#[test]
fn names_platforms_as_go_does() {
    assert_eq!(platform("macos", "aarch64"), "darwin_arm64");
    assert_eq!(platform("windows", "x86_64"), "windows_amd64");
    assert_eq!(platform("linux", "x86"), "linux_386");
}

#[test]
fn failures_name_their_cause() {
    let machine = Machine::new();
    let file = machine.write("built", "one");
    assert!(matches!(
        install(&Environment::default(), &file, Existing::Keep),
        Err(Error::NoHome(_))
    ));
    assert!(matches!(
        offer(b"one", VERSION, &file, Existing::Keep),
        Err(Error::Write { .. })
    ));
    assert!(matches!(
        install(&machine.environment(), &file.join("absent"), Existing::Keep),
        Err(Error::Read { .. })
    ));
}
