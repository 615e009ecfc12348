//! One Terraform configuration under test.

use std::cell::{Cell, RefCell};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

use cloider_sandbox::{Config, Sandbox};
use serde_json::Value;

use crate::api::Api;
use crate::{Cli, Output, Plan, Plugin, Running, Workdir, state};

const STATE_FILE: &str = "terraform.tfstate";
/// Written when the configuration has no `required_providers` of its own.
const REQUIREMENTS_FILE: &str = "harness.tf";
pub(crate) const RAISED_LIMITS: [(&str, &str); 2] = [
    ("CLOIDER_REQUESTS_PER_SECOND", "100000"),
    ("CLOIDER_REQUESTS_PER_MINUTE", "1000000"),
];

/// Choices that must be made before a [`Project`] exists.
#[derive(Clone)]
pub struct Builder {
    cli: Cli,
    plugins: Vec<Plugin>,
    config: Config,
    needs_init: bool,
}

impl Builder {
    pub fn sandbox(self, config: Config) -> Self {
        Self { config, ..self }
    }

    /// Adds a provider, in place of any with the same source.
    pub fn plugin(mut self, plugin: Plugin) -> Self {
        self.plugins.retain(|other| other.source != plugin.source);
        self.plugins.push(plugin);
        self
    }

    /// Makes providers come from a real [`init`](Project::init), and speak mutual TLS, as they
    /// do for users. Every command then takes about three times as long.
    pub fn needs_init(self) -> Self {
        Self {
            needs_init: true,
            ..self
        }
    }

    pub fn cli(self, cli: Cli) -> Self {
        Self { cli, ..self }
    }

    pub fn build(self) -> Project {
        let api = Rc::new(Api::start(self.config.clone()));
        self.build_on(api)
    }

    fn build_on(self, api: Rc<Api>) -> Project {
        let mut workdir =
            Workdir::on(&api.server, &api.sandbox.token()).expect("a temporary folder");
        let installed = if self.needs_init {
            workdir.mirror(&self.plugins)
        } else {
            // Mutual TLS at each of a command's launches takes half of the command's time.
            workdir.set("TF_DISABLE_PLUGIN_TLS", "1");
            workdir.dev_overrides(&self.plugins)
        };
        installed.expect("a mirror of the providers");
        workdir.set("TF_CLI_ARGS", "-no-color");
        // The CLIs are short-lived, so collecting their garbage early is wasted work.
        workdir.set("GOGC", "1600");
        workdir.set("GOMEMLIMIT", "512MiB");
        // Tests run side by side, so a CLI's further threads would only spin.
        workdir.set("GOMAXPROCS", "1");
        for (name, value) in RAISED_LIMITS {
            workdir.set(name, value);
        }
        Project {
            setup: self,
            workdir: RefCell::new(workdir),
            api,
            plans: Cell::new(0),
        }
    }
}

/// A folder with its own home and sandbox, in which a real CLI runs the real provider.
///
/// Methods panic on failure. When the last project on a sandbox is dropped, every exchange with
/// that sandbox is checked against the OpenAPI document.
pub struct Project {
    setup: Builder,
    workdir: RefCell<Workdir>,
    api: Rc<Api>,
    plans: Cell<usize>,
}

impl Project {
    /// A project on a default sandbox. `provider` is the path of the provider's binary.
    pub fn new(provider: impl Into<PathBuf>) -> Self {
        Self::builder(provider).build()
    }

    pub fn builder(provider: impl Into<PathBuf>) -> Builder {
        Builder {
            cli: Cli::current().clone(),
            plugins: vec![Plugin::cloider(provider)],
            config: Config::default(),
            needs_init: false,
        }
    }

    /// An empty project on the same sandbox, as on a colleague's machine.
    pub fn sibling(&self) -> Self {
        self.setup.clone().build_on(self.api.clone())
    }

    pub fn cli(&self) -> &Cli {
        &self.setup.cli
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.api.sandbox
    }

    pub fn api_url(&self) -> String {
        self.api.url()
    }

    pub fn s3_endpoint(&self) -> String {
        self.api.server.s3_endpoint()
    }

    /// For a test whose point is an exchange that the OpenAPI document does not allow.
    pub fn allow_contract_violations(&self) -> &Self {
        self.api.checked.set(false);
        self
    }

    pub fn dir(&self) -> PathBuf {
        self.workdir.borrow().dir()
    }

    pub fn home(&self) -> PathBuf {
        self.workdir.borrow().home()
    }

    /// Replaces `main.tf`.
    pub fn write(&self, hcl: impl AsRef<str>) -> &Self {
        self.file("main.tf", hcl.as_ref())
    }

    /// Writes a file and its folders. A relative path starts at [`dir`](Self::dir).
    pub fn file(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> &Self {
        let path = self.dir().join(path);
        (path.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| fs::write(&path, bytes))
            .unwrap_or_else(|error| panic!("cannot write {}: {error}", path.display()));
        self
    }

    /// Copies a file or a folder of the checkout, without what a run there may have left in it.
    pub fn copy(&self, from: impl AsRef<Path>, to: impl AsRef<Path>) -> &Self {
        let from = crate::root().join(from);
        let Ok(entries) = fs::read_dir(&from) else {
            let bytes = fs::read(&from)
                .unwrap_or_else(|error| panic!("cannot read {}: {error}", from.display()));
            return self.file(to, bytes);
        };
        for name in entries.flatten().map(|entry| entry.file_name()) {
            let text = name.to_string_lossy();
            if !text.starts_with('.') && !text.starts_with(STATE_FILE) {
                self.copy(from.join(&name), to.as_ref().join(&name));
            }
        }
        self
    }

    pub fn env(&self, name: &str, value: impl AsRef<OsStr>) -> &Self {
        self.workdir.borrow_mut().set(name, value);
        self
    }

    pub fn env_remove(&self, name: &str) -> &Self {
        self.workdir.borrow_mut().unset(name);
        self
    }

    /// Any program, in the project's folder and environment. Run it with [`Running::start`].
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        self.declare_providers();
        self.workdir.borrow().command(program.as_ref())
    }

    #[track_caller]
    pub fn start(&self, args: &[&str]) -> Running {
        Running::start(self.command(&self.cli().path).args(args))
    }

    #[track_caller]
    pub fn run(&self, args: &[&str]) -> Output {
        self.start(args).wait()
    }

    /// Needed only for modules, backends and [`Builder::needs_init`].
    pub fn init(&self) -> Output {
        self.run(&["init"])
    }

    pub fn validate(&self) -> Output {
        self.run(&["validate"])
    }

    pub fn apply(&self) -> Output {
        self.run(&["apply", "-auto-approve"])
    }

    pub fn refresh(&self) -> Output {
        self.run(&["apply", "-refresh-only", "-auto-approve"])
    }

    pub fn destroy(&self) -> Output {
        self.run(&["destroy", "-auto-approve"])
    }

    pub fn import(&self, address: &str, id: &str) -> Output {
        self.run(&["import", address, id])
    }

    /// A plan that may fail.
    pub fn try_plan(&self) -> Output {
        self.run(&["plan"])
    }

    /// A plan that must succeed.
    #[track_caller]
    pub fn plan(&self) -> Plan<'_> {
        let file = format!("{}.tfplan", self.plans.replace(self.plans.get() + 1));
        let output = self.run(&["plan", "-out", &file]);
        output.succeeds();
        Plan::new(self, output, file)
    }

    #[track_caller]
    pub fn assert_empty_plan(&self) -> &Self {
        let output = self.run(&["plan", "-detailed-exitcode"]);
        assert!(
            output.code == Some(0),
            "expected an empty plan from {output}"
        );
        self
    }

    /// The local state file, or null if there is none.
    pub fn state(&self) -> Value {
        match fs::read(self.dir().join(STATE_FILE)) {
            Ok(bytes) if !bytes.is_empty() => {
                serde_json::from_slice(&bytes).expect("state is JSON")
            }
            _ => Value::Null,
        }
    }

    pub fn write_state(&self, state: &Value) -> &Self {
        self.file(STATE_FILE, format!("{state:#}"))
    }

    /// Everything in state, spelled as `state list` does.
    pub fn addresses(&self) -> Vec<String> {
        state::instances(&self.state())
            .map(|(address, _)| address)
            .collect()
    }

    /// The attributes in state at an address such as `cloider_cluster.main[0]`.
    #[track_caller]
    pub fn resource(&self, address: &str) -> Value {
        state::instance(&self.state(), address)["attributes"].clone()
    }

    #[track_caller]
    pub fn id(&self, address: &str) -> String {
        self.resource(address)["id"]
            .as_str()
            .expect("the resource has an id")
            .into()
    }

    #[track_caller]
    pub fn is_tainted(&self, address: &str) -> bool {
        state::instance(&self.state(), address)["status"] == "tainted"
    }

    #[track_caller]
    pub fn output(&self, name: &str) -> Value {
        let outputs = &self.state()["outputs"];
        assert!(
            outputs[name].is_object(),
            "state has no output {name}, only {outputs}"
        );
        outputs[name]["value"].clone()
    }

    fn declare_providers(&self) {
        let ours = self.dir().join(REQUIREMENTS_FILE);
        let files = fs::read_dir(self.dir())
            .expect("the project's folder")
            .flatten();
        let declared = files.map(|entry| entry.path()).any(|path| {
            let name = path.to_string_lossy();
            path != ours
                && (name.ends_with(".tf") || name.ends_with(".tf.json"))
                && fs::read_to_string(&path).is_ok_and(|text| text.contains("required_providers"))
        });
        let entry = |p: &Plugin| format!("    {} = {{ source = \"{}\" }}\n", p.name, p.source);
        let entries: String = self.setup.plugins.iter().map(entry).collect();
        // Never rewritten in place: another command may be reading it.
        match (declared, ours.exists()) {
            (true, true) => fs::remove_file(ours),
            (false, false) => fs::write(
                ours,
                format!("terraform {{\n  required_providers {{\n{entries}  }}\n}}\n"),
            ),
            _ => Ok(()),
        }
        .expect("the project's folder is writable");
    }
}
