//! A secret that someone changes is put back, although a plan reveals none while the replicas last.

use super::*;

const REVEAL: &str = "getAppEnvValue";

async fn app(more: Json) -> World {
    let mut world = world();
    let secrets = json!({ "ONE": "hidden-1", "TWO": "hidden-2" });
    let app = json!({ "name": "api", "image": "nginx", "port": 80, "secret_env": secrets });
    world.declare(IT, "app", app);
    world.edit(more);
    world.succeed().await;
    world
}

impl World {
    fn in_dashboard(&self, method: &str, subpath: &str, body: Json) {
        let path = format!("/apps/{}/{subpath}", self.id());
        let (status, answer) = self.sandbox.call(method, &path, body);
        assert_eq!(status, 200, "{subpath}: {answer}");
    }

    fn tamper(&self, list: &str) {
        let one = json!({ "key": "ONE", "value": "theirs", "secret": true });
        let two = json!({ "key": "TWO", "value": null, "secret": true });
        self.in_dashboard("PUT", list, json!({ "env_vars": [one, two] }));
    }

    async fn assert_put_back(&mut self, list: usize) {
        self.succeed().await;
        let stored = &self.sandbox.stored()["apps"][0]["variables"][list];
        assert_eq!(stored[0]["value"], "hidden-1");
    }

    async fn reveals_of_a_plan(&self) -> usize {
        self.sandbox.clear_requests();
        let (_, run) = self.terraform.plan().await;
        assert!(run.actions.is_empty() && !run.has_failed(), "{run}");
        self.sandbox.count(REVEAL)
    }
}

#[tokio::test(start_paused = true)]
async fn a_change_is_undone_during_its_restart_after_it_and_after_its_failure() {
    for (lag, delay, fails) in [(0, 0, false), (3, 0, false), (0, 60, false), (0, 60, true)] {
        let mut world = app(json!({})).await;
        (world.sandbox).configure(|config| config.readings.status_lag = seconds(lag));
        if fails {
            world.sandbox.fail_next_rollout("It crashed.", true);
        }
        world.tamper("env");
        sleep(seconds(delay)).await;
        world.assert_put_back(0).await;
        sleep(A_WHILE).await;
        assert_eq!(world.reveals_of_a_plan().await, 0);
    }
}

#[tokio::test(start_paused = true)]
async fn secrets_are_revealed_where_no_replica_can_tell() {
    let cron = json!({ "port": null, "schedule": "0 * * * *" });
    for more in [cron, json!({ "paused": true })] {
        let mut world = app(more).await;
        world.tamper("env");
        world.assert_put_back(0).await;
    }

    let secrets = json!({ "ONE": "hidden-1", "TWO": "hidden-2" });
    let git = json!({ "image": null, "git_repository": "acme/api", "git_branch": "main", "secret_build_env": secrets });
    let mut world = app(git).await;
    world.sandbox.fail_next_build("The build failed.", "");
    world.tamper("build-env");
    sleep(A_WHILE).await;
    world.assert_put_back(1).await;

    let world = app(json!({})).await;
    let refusal = json!({ "errors": { "_": ["Couldn't read the app's replicas, try again!"] } });
    world.inject(Fault::json(400, refusal).on("listAppReplicas"));
    assert_eq!(world.reveals_of_a_plan().await, 2);
}

#[tokio::test(start_paused = true)]
async fn state_without_a_record_is_revealed_until_a_refresh_is_saved() {
    let mut world = app(json!({})).await;
    world.terraform.state.get_mut(IT).unwrap().private.clear();
    assert_eq!(world.reveals_of_a_plan().await, 2);
    world.assert_settled().await;
    assert_eq!(world.reveals_of_a_plan().await, 0);
}

#[tokio::test(start_paused = true)]
async fn a_deploy_keeps_the_record_but_hides_no_change_made_after_its_plan() {
    let mut world = app(json!({})).await;
    world.edit(json!({ "image_tag": "second" }));
    world.succeed().await;
    assert_eq!(world.reveals_of_a_plan().await, 0);

    world.edit(json!({ "image_tag": "third" }));
    let (plan, run) = world.terraform.plan().await;
    world.tamper("env");
    sleep(A_WHILE).await;
    let run = world.terraform.apply_saved(plan.as_ref(), run, None).await;
    assert!(!run.has_failed(), "{run}");
    world.assert_put_back(0).await;
}

/// Each apply is held to the rule that the sandbox stores what is configured.
#[tokio::test(start_paused = true)]
async fn no_order_of_changes_restarts_and_pauses_hides_a_changed_secret() {
    for seed in 0..12 {
        let (mut world, mut rng) = (app(json!({})).await, Rng::with_seed(seed));
        for turn in 0..12 {
            println!("seed {seed}, turn {turn}");
            match rng.u8(..7) {
                0 => world.tamper("env"),
                1 => {
                    world.in_dashboard("POST", "pause", Json::Null);
                    world.sandbox.settle();
                    world.tamper("env");
                    world.in_dashboard("POST", "resume", Json::Null);
                }
                2 => world.in_dashboard("POST", "restart", Json::Null),
                3 => world.edit(json!({ "image_tag": format!("tag-{turn}") })),
                4 => world.edit(json!({ "env": { "TURN": turn.to_string() } })),
                _ => world.assert_put_back(0).await,
            }
            sleep(A_WHILE).await;
        }
        world.assert_put_back(0).await;
    }
}
