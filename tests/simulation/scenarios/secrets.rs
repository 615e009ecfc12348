//! An app has the secrets that its configuration has, and none that have left it.

use super::*;

/// Each map of secrets, with the operation that writes its list.
const MAPS: [(&str, &str); 6] = [
    ("secret_env", "setAppEnv"),
    ("secret_env_wo", "setAppEnv"),
    ("secret_build_env", "setAppBuildEnv"),
    ("secret_build_env_wo", "setAppBuildEnv"),
    ("secret_build_args", "setAppBuildArgs"),
    ("secret_build_args_wo", "setAppBuildArgs"),
];

async fn app_with(map: &str, keys: &[&str]) -> World {
    let mut world = world();
    let app =
        json!({ "name": "api", "git_repository": "acme/api", "git_branch": "main", "port": 80 });
    world.declare(IT, "app", app);
    world.set_secrets(map, keys);
    world.succeed().await;
    world
}

impl World {
    fn set_secrets(&mut self, map: &str, keys: &[&str]) {
        println!("{map} = {keys:?}");
        let secrets: Json = keys
            .iter()
            .map(|key| (*key, format!("hidden-{key}")))
            .collect();
        let is_set = !keys.is_empty();
        self.edit(json!({ map: is_set.then_some(secrets) }));
        if map.ends_with("_wo") {
            self.edit(json!({ format!("{map}_version"): is_set.then_some(keys.len()) }));
        }
    }

    /// The keys of all the app's lists.
    fn stored_keys(&self) -> Vec<String> {
        let account = self.sandbox.stored();
        let lists = account["apps"][0]["variables"].as_array().unwrap();
        let variables = lists.iter().flat_map(|list| list.as_array().unwrap());
        variables
            .map(|variable| variable["key"].as_str().unwrap().to_owned())
            .collect()
    }
}

#[tokio::test(start_paused = true)]
async fn a_removal_is_sent_again_only_if_it_did_not_land() {
    for (map, operation) in MAPS {
        for left in [&["KEPT"][..], &[]] {
            let mut world = app_with(map, &["KEPT", "GONE"]).await;
            world.set_secrets(map, left);
            world.inject(Fault::status(502).on(operation));
            world.succeed().await;
            assert_eq!(world.stored_keys(), left);
            assert_eq!(world.sandbox.count(operation), 2);
        }
        let mut world = app_with(map, &["GONE"]).await;
        world.set_secrets(map, &[]);
        world.inject(Fault::status(502).after().on(operation));
        world.succeed().await;
        assert_eq!(world.sandbox.count(operation), 1);
    }
}

/// Adds a secret in an apply that fails after the API has stored it, and goes back.
async fn assert_a_revert_removes_it(maps: &[(&str, &str)], mishap: fn(&mut World, &str)) {
    for (map, operation) in maps {
        for kept in [&[][..], &["KEPT"]] {
            let mut world = app_with(map, kept).await;
            let earlier = world.terraform.configuration.clone();
            world.set_secrets(map, &[kept, &["NEW"]].concat());
            mishap(&mut world, operation);
            assert!(world.apply().await.has_failed());
            assert_eq!(world.stored_keys().len(), kept.len() + 1);

            world.calm();
            world.terraform.configuration = earlier;
            world.succeed().await;
            assert_eq!(world.stored_keys(), kept);
            world.assert_settled().await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_revert_removes_a_secret_whose_deploy_timed_out() {
    assert_a_revert_removes_it(&MAPS, |world, _| {
        world
            .sandbox
            .configure(|config| config.provisioning_time = seconds(120));
        world.edit(json!({ "timeouts": { "update": "20s" } }));
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_revert_removes_a_secret_whose_build_failed() {
    assert_a_revert_removes_it(&MAPS[2..], |world, _| {
        world.sandbox.fail_next_build("The build failed.", "");
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_revert_removes_a_secret_whose_write_was_never_confirmed() {
    assert_a_revert_removes_it(&MAPS, |world, operation| {
        let (operation, mut is_down) = (operation.to_owned(), false);
        world.sandbox.set_fault_source(move |request| {
            is_down |= request.operation == operation;
            is_down.then(|| Fault::status(502).after())
        });
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_revert_leaves_a_secret_that_someone_else_added() {
    let mut world = app_with("secret_build_args", &[]).await;
    let theirs = json!({ "env_vars": [{ "key": "THEIRS", "value": "hidden", "secret": true }] });
    let path = format!("/apps/{}/build-args", world.id());
    assert_eq!(world.sandbox.call("PUT", &path, theirs).0, 200);
    world.sandbox.settle();
    world.set_secrets("secret_build_args", &["NEW"]);
    world.sandbox.fail_next_build("The build failed.", "");
    world.fail("The build failed.").await;

    world.set_secrets("secret_build_args", &[]);
    world.succeed().await;
    assert_eq!(world.stored_keys(), ["THEIRS"]);
}

#[tokio::test(start_paused = true)]
async fn a_revert_removes_a_secret_whose_write_landed_before_a_repeat_was_refused() {
    assert_a_revert_removes_it(&[MAPS[1], MAPS[3], MAPS[5]], |world, operation| {
        world.inject(Fault::status(502).after().on(operation));
        let refusal = json!({ "errors": { "_": ["Not today."] } });
        world.inject(Fault::json(400, refusal).on(operation));
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_write_only_value_is_sent_again_although_its_version_is_zero() {
    let mut world = app_with("secret_env_wo", &["KEPT"]).await;
    world.edit(json!({ "secret_env_wo": { "KEPT": "rotated" }, "secret_env_wo_version": 0 }));
    world.inject(Fault::status(502).on("setAppEnv"));
    world.succeed().await;
    assert_eq!(
        world.sandbox.stored()["apps"][0]["variables"][0][0]["value"],
        "rotated"
    );
}

#[tokio::test(start_paused = true)]
async fn an_adopted_app_is_sent_its_variables_only_if_the_create_lost_them() {
    for map in ["env", "secret_env", "secret_env_wo"] {
        for were_lost in [false, true] {
            let mut world = world();
            world.declare(
                IT,
                "app",
                json!({ "name": "api", "image": "nginx", "port": 80 }),
            );
            world.set_secrets(map, &["KEPT"]);
            if were_lost {
                world.sandbox.fail_next_app_env();
            }
            world.inject(Fault::status(502).after().on("createApp"));
            world.succeed().await;
            assert_eq!(world.stored_keys(), ["KEPT"]);
            assert_eq!(world.sandbox.count("setAppEnv"), usize::from(were_lost));
        }
    }
}
