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
        install(&self.environment(), &self.write("built", build)).unwrap()
    }
}

#[test]
fn installs_for_both_registries_and_leaves_nothing_else() {
    let machine = Machine::new();
    let installed = machine.install("one");
    for host in DEFAULT_HOSTS {
        let platform = platform(OS, ARCH);
        let path = installed.mirror.join(format!("{host}/cloider/cloider/{VERSION}/{platform}/terraform-provider-cloider_v{VERSION}{EXE_SUFFIX}"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "one");
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            assert!(path.starts_with(machine.0.path().join(".terraform.d/plugins")));
            assert_ne!(path.metadata().unwrap().mode() & 0o100, 0);
        }
    }
    assert_eq!(fs::read_dir(&installed.mirror).unwrap().count(), 2);
    assert!(installed.to_string().contains("terraform init"));
}

#[test]
fn only_another_build_calls_for_the_lock_file_step() {
    let machine = Machine::new();
    let mentions = ["one", "one", "two"].map(|build| {
        machine
            .install(build)
            .to_string()
            .contains(".terraform.lock.hcl")
    });
    assert_eq!(mentions, [false, false, true]);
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
        let report = install(&environment, &machine.write("built", "one"))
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
    let installed = install(&environment, &machine.write("built", "one")).unwrap();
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
        install(&Environment::default(), &file),
        Err(Error::NoHome(_))
    ));
    assert!(matches!(
        install_into(&file, &file),
        Err(Error::Write { .. })
    ));
    assert!(matches!(
        install_into(machine.0.path(), &file.join("absent")),
        Err(Error::Read { .. })
    ));
}
