use cloider_sandbox::Config;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;
use tfplugin::{ImportRequest, ImportResponse, Provider};

use crate::simulation::{Type, World, on_paused_clock};

async fn import(world: &World, ty: &Type, id: &str) -> ImportResponse {
    let request = ImportRequest {
        type_name: ty.type_name(),
        id: id.to_owned(),
        ..ImportRequest::default()
    };
    world.terraform.provider().await.import(request).await
}

/// Applies, and expects each id to lead to the resource at `it`, whose id is given for `{}`.
async fn assert_all_name_it(mut world: World, ids: &[String]) {
    let run = world.try_apply(None).await.unwrap();
    assert!(!run.has_failed(), "{run}");
    let it = &world.terraform.state["it"];
    let own = it.values.get("id");
    for id in ids {
        let imported = import(&world, it.ty, &id.replace("{}", own.as_str().unwrap())).await;
        assert_eq!(
            imported.state.get("id"),
            own,
            "{id}: {:?}",
            imported.diagnostics
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..super::seeded() })]

    #[test]
    fn all_after_the_bucket_is_an_objects_key(key in "([a-zé%?#&+=][a-z .%]{0,3}/){0,3}[a-zé%?#&+=][a-z .%]{0,4}") {
        on_paused_clock(async {
            let mut world = World::new(Config::default());
            world.declare("bucket", "bucket", json!({ "name": "files" }));
            world.declare("it", "bucket_object", json!({ "bucket_id": "${bucket.id}", "key": key, "content": "text" }));
            assert_all_name_it(world, &[format!("files/{key}")]).await;
        });
    }

    #[test]
    fn a_record_is_found_by_its_id_and_by_its_name(name in "|_?[a-z]{1,6}(\\.[a-z]{1,4})?", domain in "example\\.com|EXAMPLE\\.com\\.") {
        on_paused_clock(async {
            let mut world = World::new(Config::default());
            world.declare("zone", "domain", json!({ "name": "example.com" }));
            world.declare("it", "dns_record", json!({ "domain": "${zone.name}", "type": "TXT", "name": name, "values": ["text"], "ttl": 300 }));
            let ids = ["{}".to_owned(), domain.clone() + "/{}", format!("{domain}/txt/{name}")];
            assert_all_name_it(world, &ids).await;
        });
    }
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn a_wild_id_is_an_error_and_reaches_only_the_types_own_reads(ty in select(Type::all()), id in "(\\.\\.|[/\\\\?#. ]|%2[EF]|whoami|status|1|é){0,5}") {
        on_paused_clock(async {
            let world = World::new(Config::default());
            let imported = import(&world, ty, &id).await;
            assert!(imported.diagnostics.has_error() && imported.state.is_null());
            let family = [Some(ty), ty.parent()].into_iter().flatten().map(Type::resource);
            let reads: Vec<_> = family.flat_map(|one| [one.list.map(|list| list.operation().id()), one.get.map(|get| get.operation().id())]).flatten().collect();
            for exchange in &world.sandbox.requests()[1..] {
                assert!(reads.contains(&exchange.operation), "{exchange}");
            }
        });
    }
}
