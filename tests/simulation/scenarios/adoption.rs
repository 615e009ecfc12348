//! What follows an unclear answer to a create.

use cloider_sandbox::{Fault, Sandbox};
use provider::spec::{Duplicates, Origin};
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::*;

fn has_secret_shown_once(ty: &Type) -> bool {
    ty.resource()
        .attributes
        .iter()
        .any(|attribute| matches!(attribute.origin, Origin::CreateAnswer))
}

fn cluster() -> World {
    let mut world = world();
    world.declare(IT, "cluster", json!({ "name": "main", "version": "1.33" }));
    world
}

fn create_same_cluster(sandbox: &Sandbox) -> String {
    let (_, created) = sandbox.call(
        "POST",
        "/clusters",
        json!({ "cluster_name": "main", "cluster_version": "1.33" }),
    );
    created["hashed_id"].as_str().unwrap().to_owned()
}

#[tokio::test(start_paused = true)]
async fn a_create_that_landed_is_adopted_whatever_the_answer() {
    for ty in adoptable_types() {
        for fault in unclear_answers() {
            let mut world = about_to_create(ty).await;
            world.strike_create(&fault.after());
            let run = world.apply().await;
            assert!(world.strays.is_empty() && world.has_it(), "{run}");
            assert_eq!(world.creates_sent(), 1, "{run}");
            // A secret that is shown only once is lost with the answer.
            assert_eq!(world.it().is_tainted, has_secret_shown_once(ty), "{run}");
            if world.it().is_tainted {
                assert!(run.to_string().contains("only once"), "{run}");
                world.succeed().await;
            } else {
                assert!(run.to_string().contains("Warning for it"), "{run}");
            }
            world.assert_settled().await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_create_that_cannot_be_duplicated_is_sent_again() {
    for ty in types_where(&[Duplicates::Refused, Duplicates::Returned]) {
        for fault in unclear_answers() {
            let mut world = about_to_create(ty).await;
            world.strike_create(&fault.before());
            world.succeed().await;
            assert_eq!(world.creates_sent(), 2);
            world.assert_settled().await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_create_that_could_be_duplicated_is_sent_again_only_after_the_gateways_503() {
    for ty in types_where(&[Duplicates::Possible]) {
        for fault in unclear_answers() {
            let (mut world, started) = (about_to_create(ty).await, Instant::now());
            world.strike_create(&fault.clone().before());
            if fault == Fault::status(503) {
                world.succeed().await;
                assert_eq!(world.creates_sent(), 2);
            } else {
                world.fail("import").await;
                assert_eq!((world.creates_sent(), world.has_it()), (1, false));
            }
            assert!(started.elapsed() >= seconds(20));
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_pointer_record_is_not_sent_again() {
    let mut world = about_to_create(Type::named("dns_record")).await;
    world.edit(json!({ "type": "PTR", "values": ["host.example.net"] }));
    world.strike_create(&Fault::status(502));
    world.fail("import").await;
    assert_eq!(world.creates_sent(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_lagging_list_is_watched_until_it_shows_the_object() {
    for ty in adoptable_types() {
        let mut world = about_to_create(ty).await;
        world.set_list_lag(seconds(15));
        world.strike_create(&Fault::status(504).after());
        let run = world.apply().await;
        assert!(world.strays.is_empty() && world.has_it(), "{run}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_name_that_turns_out_taken_is_looked_for_up_to_four_minutes() {
    for (lag, is_found) in [(200, true), (600, false)] {
        let (mut world, started) = (
            about_to_create(Type::named("registry")).await,
            Instant::now(),
        );
        world.set_list_lag(seconds(lag));
        world.strike_create(&Fault::status(502).after());
        let run = world.apply().await;
        assert_eq!(
            (world.has_it(), run.has_failed()),
            (is_found, !is_found),
            "{run}"
        );
        assert!(is_found || (240..300).contains(&started.elapsed().as_secs()));
    }
}

#[tokio::test(start_paused = true)]
async fn what_existed_before_is_never_adopted() {
    for ty in adoptable_types() {
        let mut world = about_to_create(ty).await;
        world.plant_look_alike(IT).await;
        assert_eq!(world.foreign.len(), 1);
        world.types.insert(ty.name);
        let before = world.inventory();
        world.strike_create(&Fault::status(502));
        let run = world.apply().await;
        assert!(run.has_failed() && !world.has_it(), "{run}");
        assert_eq!(world.inventory(), before);
    }
}

#[tokio::test(start_paused = true)]
async fn an_older_twin_that_the_list_shows_late_is_not_adopted() {
    let mut world = cluster();
    world.set_list_lag(seconds(25));
    create_same_cluster(&world.sandbox);
    sleep(seconds(15)).await;
    world.types.insert("cluster");
    world.foreign.extend(world.inventory().into_keys());
    world.strike_create(&Fault::status(502));
    world.fail("import").await;
}

#[tokio::test(start_paused = true)]
async fn several_candidates_are_all_named_and_none_is_taken() {
    let mut world = cluster();
    world.strike_create(&Fault::hang().after());
    world.after("createCluster", seconds(1), |sandbox| {
        drop(create_same_cluster(sandbox))
    });
    // The rules cannot tell the twin from the provider's own object either.
    let run = world.terraform.apply(None).await;
    world.types.insert("cluster");
    assert_eq!((world.count("cluster"), world.has_it()), (2, false));
    assert!(
        world
            .inventory()
            .keys()
            .all(|object| run.to_string().contains(&object.id)),
        "{run}"
    );
}

#[tokio::test(start_paused = true)]
async fn identical_creates_each_end_with_their_own_object() {
    let mut world = cluster();
    for twin in ["second", "third"] {
        world.declare(
            twin,
            "cluster",
            world.terraform.configuration[IT].arguments.clone(),
        );
    }
    world.set_list_lag(seconds(3));
    world.inject(
        Fault::status(502)
            .after()
            .on("createCluster")
            .skip(1)
            .always(),
    );
    world.succeed().await;
    assert_eq!(
        (world.terraform.state.len(), world.count("cluster")),
        (3, 3)
    );
}

#[tokio::test(start_paused = true)]
async fn an_adopted_object_that_fails_is_stored_tainted() {
    for ty in ["cluster", "database", "bucket", "registry"] {
        let mut world = about_to_create(Type::named(ty)).await;
        world.sandbox.fail_next_create();
        world.strike_create(&Fault::status(504).after());
        world.fail("Failed").await;
        assert!(world.it().is_tainted);
        world.succeed().await;
        world.assert_settled().await;
    }
}

#[tokio::test(start_paused = true)]
async fn an_adopted_object_that_runs_out_of_time_is_stored_tainted() {
    let mut world = cluster();
    world
        .sandbox
        .configure(|config| config.provisioning_time = seconds(3600));
    world.strike_create(&Fault::status(504).after());
    world.fail("timeouts").await;
    assert!(world.it().is_tainted);
}

#[tokio::test(start_paused = true)]
async fn only_one_of_two_equal_domains_gets_it() {
    for fault in [
        Fault::delay(seconds(1)),
        Fault::status(502).after(),
        Fault::status(502),
    ] {
        let mut world = world();
        world.declare(IT, "domain", json!({ "name": "example.com" }));
        world.declare("twin", "domain", json!({ "name": "example.com" }));
        world.strike_create(&fault);
        world.fail("example.com").await;
        assert_eq!(world.terraform.state.len(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_created_object_stays_in_state_when_every_later_read_fails() {
    for ty in adoptable_types() {
        let mut world = about_to_create(ty).await;
        let (creates, mut is_created) = (world.creating_operations(), false);
        world.sandbox.set_fault_source(move |request| {
            let fault = is_created.then(|| Fault::status(403));
            is_created |= creates.contains(&request.operation);
            fault
        });
        let run = world.apply().await;
        assert!(
            world.has_it() && world.strays.is_empty(),
            "{}: {run}",
            ty.name
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_record_that_a_lagging_list_hid_and_the_create_overwrote_is_not_taken() {
    let mut world = about_to_create(Type::named("dns_record")).await;
    world.sandbox.configure(|config| {
        config.list_lag = seconds(20);
        config.readings.duplicate_dns_overwrites = true;
    });
    world.succeed().await;
    sleep(seconds(5)).await;
    let arguments = world.terraform.configuration[IT].arguments.clone();
    world.declare("twin", "dns_record", arguments);
    let run = world.fail("has overwritten its values").await;
    assert!(run.to_string().contains(&world.id()), "{run}");
    assert!(!world.terraform.state.contains_key("twin"));
}

#[tokio::test(start_paused = true)]
async fn a_deleted_object_that_a_lagging_list_still_shows_is_not_adopted() {
    let mut world = about_to_create(Type::named("domain")).await;
    world.set_list_lag(seconds(1));
    world.succeed().await;
    sleep(Duration::from_millis(500)).await;
    world.terraform.options.replace = [IT.to_owned()].into();
    world.strike_create(&Fault::status(502).before());
    let run = world.succeed().await;
    assert!(!run.to_string().contains("Adopted"), "{run}");
    assert_eq!(world.count("domain"), 1);
}
