//! One apply creates an object where it destroys another.

use provider::spec::Duplicates;

use super::*;
use crate::simulation::terraform::Options;

/// Settings and bucket objects: a create overwrites what is there.
fn overwriting_types() -> Vec<&'static Type> {
    let mut types = Type::all();
    types.retain(|ty| ty.duplicates().is_none() && !ty.resource().delete.is_empty());
    assert!(!types.is_empty());
    types
}

async fn with_one(ty: &'static Type) -> World {
    println!("{}", ty.name);
    let mut world = about_to_create(ty).await;
    world.succeed().await;
    sleep(A_WHILE).await;
    world
}

fn replace_create_first() -> Options {
    Options {
        replace: [IT.to_owned()].into(),
        create_before_destroy: true,
        ..Options::default()
    }
}

#[tokio::test(start_paused = true)]
async fn destroying_the_predecessor_spares_what_its_successor_wrote() {
    for ty in overwriting_types() {
        let mut world = with_one(ty).await;
        let before = world.terraform.state.len();
        world.terraform.options = replace_create_first();
        world.succeed().await;
        assert_eq!(world.terraform.state.len(), before);
        assert_eq!(world.count(ty.name), 1);
        world.assert_settled().await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_successor_that_needs_the_same_name_is_refused_and_the_old_object_stays() {
    for ty in types_where(&[Duplicates::Refused, Duplicates::Returned]) {
        let mut world = with_one(ty).await;
        let id = world.id();
        world.terraform.options = replace_create_first();
        world.fail("turn off `create_before_destroy`").await;
        assert_eq!(world.id(), id);
        world.assert_settled().await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_resource_that_is_renamed_without_moved_ends_with_one_object() {
    let unique = types_where(&[Duplicates::Refused, Duplicates::Returned]);
    for ty in overwriting_types().into_iter().chain(unique) {
        let mut world = with_one(ty).await;
        let count = world.count(ty.name);
        let declaration = world.terraform.configuration.remove(IT).unwrap();
        world.declare("renamed", ty.name, declaration.arguments);
        world.succeed().await;
        assert_eq!(world.count(ty.name), count);
        world.assert_settled().await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_plan_that_destroys_one_of_two_holders_of_an_object_warns() {
    for ty in overwriting_types() {
        let mut world = with_one(ty).await;
        let leftover = world.it().clone();
        let state = &mut world.terraform.state;
        state.insert(format!("{IT} (deposed 1)"), leftover);
        let run = world.succeed().await;
        assert!(
            run.to_string().contains("which another resource keeps"),
            "{run}"
        );
        world.succeed().await;
        assert_eq!(world.count(ty.name), 1);
    }
}
