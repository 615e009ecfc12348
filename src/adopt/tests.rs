use std::sync::Arc;

use jiff::Timestamp;
use serde_json::json;
use tfplugin::Value;

use super::matching::{agrees, may_have_been_returned, was_overwritten};
use super::policy::{Search, Sought};
use super::*;
use crate::api::{Answer, ApiError};
use crate::fault::Fault;
use crate::generated::client::types::Database;
use crate::generated::resources::{DATABASE, DNS_RECORD};
use crate::retry::{self, Write};
use crate::session::Freshness;
use crate::spec::Duplicates::{self, Possible, Refused, Returned};
use crate::spec::{Context, Object, Receipt};
use crate::wait::fakes::{Script, assert_fails, error, receipt, seconds, waiter};
use crate::wait::{Seen, Waiter};

/// A status with its message. A success has the id that it names.
type Reply = (u16, &'static str);

const OK: Reply = (200, "new");
const UNCLEAR: Reply = (502, "");
const LIMITED: Reply = (503, "");
const TAKEN: Reply = (400, "The name is taken");

/// The candidates that a list shows, or `None` where it fails.
type List = Option<&'static [&'static str]>;

const EMPTY: List = Some(&[]);
const FOUND: List = Some(&["found"]);

struct FakeApi {
    duplicates: Duplicates,
    is_successor: bool,
    replies: Script<Reply>,
    lists: Script<List>,
}

impl FakeApi {
    fn new(duplicates: Duplicates, replies: &[Reply], lists: &[List]) -> Self {
        Self {
            duplicates,
            is_successor: false,
            replies: Script::new(replies),
            lists: Script::new(lists),
        }
    }

    fn list(&self) -> Option<Vec<String>> {
        Some(self.lists.next()?.iter().map(ToString::to_string).collect())
    }

    /// The id, the number of creates sent, and the seconds that it took.
    async fn create(&self) -> (Result<String, Fault>, usize, u64) {
        let mut waiter = waiter(&DATABASE);
        let created = retry::send(self, Adoption::new(self), &mut waiter).await;
        (
            created.map(|(id, _)| id),
            self.replies.calls.get(),
            seconds(&waiter),
        )
    }
}

impl Write for &FakeApi {
    async fn send(&mut self, _: &mut Waiter<'_>) -> Result<Receipt, Fault> {
        match self.replies.next() {
            (200, id) => Ok(receipt(id)),
            (status, message) => Err(error(status, message).into()),
        }
    }
}

impl Search for FakeApi {
    fn sought(&self) -> Sought {
        Sought {
            noun: "database",
            values: vec!["name = \"main\"".to_owned()],
            duplicates: self.duplicates,
            is_successor: self.is_successor,
        }
    }

    fn now(&self) -> Timestamp {
        Timestamp::UNIX_EPOCH
    }

    fn named_in(&self, answer: &Receipt, _: Option<Timestamp>) -> Result<Option<String>, Fault> {
        Ok(Some(answer.object.id.clone()).filter(|id| !id.is_empty()))
    }

    fn listed_in(&self, _: &Receipt, _: Option<Timestamp>) -> Vec<String> {
        Vec::new()
    }

    fn left_by(&self, error: &ApiError) -> Option<String> {
        error.says(&["half"]).then(|| "left".to_owned())
    }

    async fn poll(&self, _: Option<Freshness>, _: Timestamp) -> Result<Seen<Vec<String>>, Fault> {
        Ok(self.lists.seen(self.list().ok_or_else(|| error(502, ""))))
    }

    async fn last_look(&self, _: Timestamp) -> Vec<String> {
        self.list().unwrap_or_default()
    }
}

#[tokio::test(start_paused = true)]
async fn a_create_ends_with_one_object() {
    let cases: [(_, &[Reply], &[List], _, _); 8] = [
        (Possible, &[OK], &[], "new", 1),
        (Possible, &[(500, "It is half done")], &[], "left", 1),
        (Possible, &[(200, "")], &[FOUND], "found", 1),
        (Possible, &[UNCLEAR], &[EMPTY, None, FOUND], "found", 1),
        (Possible, &[LIMITED, OK], &[EMPTY], "new", 2),
        (Refused, &[UNCLEAR, OK], &[EMPTY], "new", 2),
        (Refused, &[UNCLEAR, OK], &[None, FOUND], "found", 1),
        (
            Refused,
            &[UNCLEAR, TAKEN],
            &[EMPTY, EMPTY, FOUND],
            "found",
            2,
        ),
    ];
    for (duplicates, replies, lists, expected, requests) in cases {
        let (id, sent, _) = FakeApi::new(duplicates, replies, lists).create().await;
        assert_eq!(
            (id.unwrap().as_str(), sent),
            (expected, requests),
            "{replies:?} {lists:?}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_create_that_is_not_found_says_what_to_look_for() {
    let cases: [(Duplicates, &[Reply], usize, u64); 3] = [
        (Possible, &[UNCLEAR, OK], 1, 22),
        (Refused, &[UNCLEAR], 4, 23),
        (Refused, &[UNCLEAR, TAKEN], 2, 242),
    ];
    for (duplicates, replies, requests, searched) in cases {
        let (id, sent, seconds) = FakeApi::new(duplicates, replies, &[EMPTY]).create().await;
        assert_fails(id, "a database with name = \"main\", created at about 1970");
        assert_eq!((sent, seconds), (requests, searched), "{replies:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn none_of_several_candidates_is_adopted() {
    let api = FakeApi::new(Possible, &[UNCLEAR], &[Some(&["a", "b"])]);
    assert_fails(
        api.create().await.0,
        "several new objects equal the request: a, b",
    );
}

#[tokio::test(start_paused = true)]
async fn a_taken_name_is_waited_for_only_after_its_holder_was_deleted() {
    let mut api = FakeApi::new(Refused, &[TAKEN, TAKEN, OK], &[]);
    assert_fails(api.create().await.0, TAKEN.1);
    api.is_successor = true;
    assert_eq!(api.create().await.0.unwrap(), "new");
}

#[tokio::test(start_paused = true)]
async fn an_interrupt_still_gets_one_look() {
    for list in [FOUND, EMPTY] {
        let (api, mut waiter) = (
            FakeApi::new(Refused, &[UNCLEAR], &[list]),
            waiter(&DATABASE),
        );
        waiter.deadline().stop.cancel();
        let created = retry::send(&api, Adoption::new(&api), &mut waiter).await;
        match list {
            FOUND => assert!(matches!(created, Ok((_, Created::Adopted(_))))),
            _ => assert_fails(created, "Then: The run was interrupted."),
        }
        assert_eq!((api.replies.calls.get(), api.lists.calls.get()), (1, 1));
    }
}

#[test]
fn an_object_must_be_live_and_equal_the_request() {
    let wanted = Value::from_json(&json!({"name": "main"}));
    for (name, status, expected) in [
        ("main", "Creating", true),
        ("other", "Creating", false),
        ("main", "Terminating", false),
        ("main", "Terminated", false),
    ] {
        let listed = Database {
            database_name: Some(name.to_owned()),
            status: Some(status.to_owned()),
            ..Database::default()
        };
        let answer: Answer = Arc::new(Some(vec![listed]));
        let object = DATABASE.list.unwrap().map(&answer).objects.remove(0);
        let wanted = Context::of(&DATABASE, &wanted);
        assert_eq!(
            agrees(&object, &["name"], wanted),
            expected,
            "{name} {status}"
        );
    }
}

#[test]
fn an_answer_shows_an_earlier_object_by_its_times() {
    let time = |second| Timestamp::from_second(second).unwrap();
    for (duplicates, created, updated, expected) in [
        (Returned, 50, 100, false),
        (Refused, 50, 100, true),
        (Refused, 50, 50, false),
        (Possible, 50, 100, false),
    ] {
        let object = Object {
            created_at: Some(time(created)),
            updated_at: Some(time(updated)),
            ..Object::default()
        };
        let found = was_overwritten(&object, duplicates, Some(time(100)));
        assert_eq!(found, expected, "{duplicates:?} {created} {updated}");
    }
    for (created, expected) in [(98, false), (97, true), (78, true), (77, false)] {
        let object = Object {
            created_at: Some(time(created)),
            ..Object::default()
        };
        let is_doubtful = may_have_been_returned(&object, time(80), Some(time(100)));
        assert_eq!(is_doubtful, expected, "{created}");
    }
}

#[test]
fn a_natural_key_ignores_case_and_a_final_dot() {
    let key = |name, ttl| {
        let values = json!({"domain": "example.com", "type": "A", "name": name, "ttl": ttl});
        NaturalKey::of(Context::of(&DNS_RECORD, &Value::from_json(&values)))
    };
    assert_eq!(key("WWW.", 60), key("www", 300));
    assert_ne!(key("api", 60), key("www", 60));
}
