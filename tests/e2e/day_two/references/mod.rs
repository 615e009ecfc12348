//! Resources that refer to one another, and what is lost with what.

mod copies;
mod dependents;
mod handovers;
mod losses;
mod mistakes;

use harness::{Output, Project};

/// Plans with `-replace` for each address.
fn plan_replacing(project: &Project, addresses: &[&str]) -> Output {
    project.run(&with_replace(&["plan"], addresses))
}

fn apply_replacing(project: &Project, addresses: &[&str]) -> Output {
    project.run(&with_replace(&["apply", "-auto-approve"], addresses))
}

fn with_replace<'a>(command: &[&'a str], addresses: &[&'a str]) -> Vec<&'a str> {
    let flags = addresses.iter().flat_map(|address| ["-replace", address]);
    command.iter().copied().chain(flags).collect()
}

fn taint(project: &Project, addresses: &[&str]) {
    let mut state = project.state();
    for resource in state["resources"].as_array_mut().unwrap() {
        let [kind, name] = ["type", "name"].map(|key| resource[key].as_str().unwrap());
        if addresses.contains(&&*format!("{kind}.{name}")) {
            resource["instances"][0]["status"] = "tainted".into();
        }
    }
    project.write_state(&state);
}
