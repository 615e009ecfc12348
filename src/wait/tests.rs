use std::sync::Mutex;

use super::fakes::{FakeObject, Script, TIME_LIMIT, assert_fails, error, object, seconds, waiter};
use super::fetched::DetailProbe;
use super::*;
use crate::fault::Fault;
use crate::generated::resources::{APP, BUCKET_KEY, DATABASE};
use crate::session::Freshness;
use crate::spec::{Attribute, Job, JobState};
use tfplugin::Value;

#[tokio::test(start_paused = true)]
async fn polls_slow_down_and_outlast_failures() {
    let mut waiter = waiter(&DATABASE);
    let probe = FakeObject::new(&["Creating", "502", "500", "Creating", "Ready"], &[]);
    until_ready(&mut waiter, &probe).await.unwrap();
    assert_eq!(seconds(&waiter), 1 + 2 + 4 + 5);
    assert!(waiter.was_listed() && waiter.last_error().is_none());

    until_ready(&mut waiter, &probe).await.unwrap();
    assert_eq!(probe.list.calls.get(), 5);
    waiter.note_write(9, None);
    until_ready(&mut waiter, &probe).await.unwrap();
    assert_eq!(probe.list.calls.get(), 6, "a write outdates what was seen");
}

#[tokio::test(start_paused = true)]
async fn each_poll_is_newer_than_the_write_and_the_poll_before() {
    let (mut waiter, script) = (waiter(&DATABASE), Script::new(&[()]));
    waiter.note_write(7, None);
    let mut schedule = waiter.schedule();
    let turn = schedule.turn(waiter.deadline()).await;
    assert!(matches!(turn, Ok(Freshness::After(7))));
    script.calls.set(8);
    schedule.take(script.seen(Ok(()))).unwrap();
    let turn = schedule.turn(waiter.deadline()).await;
    assert!(matches!(turn, Ok(Freshness::After(8))));
}

#[tokio::test(start_paused = true)]
async fn the_time_limit_leaves_the_last_status_and_error() {
    let mut waiter = waiter(&DATABASE);
    let ended = until_ready(&mut waiter, &FakeObject::new(&["Creating", "502"], &[])).await;
    assert!(matches!(ended, Err(Fault::TimedOut)));
    assert_eq!(seconds(&waiter), TIME_LIMIT.as_secs());
    assert_eq!(waiter.last_status(), Some("Creating"));
    assert_eq!(waiter.last_error().unwrap().status.unwrap(), 502);
}

#[tokio::test(start_paused = true)]
async fn an_interrupt_ends_a_wait_at_once() {
    let mut waiter = waiter(&DATABASE);
    waiter.deadline().stop.cancel();
    let ended = until_ready(&mut waiter, &FakeObject::new(&["Creating"], &[])).await;
    assert!(matches!(ended, Err(Fault::Stopped)));
    assert_eq!(seconds(&waiter), 0);
}

#[tokio::test(start_paused = true)]
async fn a_failure_from_before_the_write_gets_time_to_clear() {
    for (was_failed, waited) in [(false, 0), (true, 32)] {
        let (mut waiter, probe) = (waiter(&DATABASE), FakeObject::new(&["Failed"], &[]));
        waiter.note_object(&probe, was_failed.then(|| object("Failed")).as_ref());
        let ended = until_ready(&mut waiter, &probe).await;
        assert_fails(ended, "It is Failed, expected Ready");
        assert_eq!(seconds(&waiter), waited);
    }
}

#[tokio::test(start_paused = true)]
async fn an_object_is_gone_only_if_a_direct_read_agrees() {
    let lagging = FakeObject::new(&["Creating", "absent", "Ready"], &["Creating"]);
    until_ready(&mut waiter(&DATABASE), &lagging).await.unwrap();

    let deleted = FakeObject::new(&["Creating", "absent"], &["absent"]);
    let ended = until_ready(&mut waiter(&DATABASE), &deleted).await;
    assert_fails(ended, "something else deleted it");

    let never_listed = FakeObject::new(&["absent"], &["absent"]);
    let ended = until_present(&mut waiter(&BUCKET_KEY), &never_listed).await;
    assert_fails(ended, "lists in 92 seconds have all lacked the thing. Look");

    let unlisted = FakeObject::new(&["absent"], &["Ready"]);
    let ended = until_present(&mut waiter(&DATABASE), &unlisted).await;
    assert_fails(ended, "although a direct read shows it");
}

#[tokio::test(start_paused = true)]
async fn only_a_run_of_failures_that_time_does_not_mend_ends_a_wait() {
    let cases: [(&[&str], Option<u64>); 6] = [
        (&["401"], Some(12)),
        (&["Creating", "Creating", "Creating", "400"], Some(17)),
        (
            &["401", "Creating", "400", "Creating", "401", "Ready"],
            None,
        ),
        (&["400", "400", "400", "502", "400", "400", "Ready"], None),
        (&["409", "409", "409", "409", "409", "409", "Ready"], None),
        (&["500", "502", "503", "504", "500", "502", "Ready"], None),
    ];
    for (answers, ends_after) in cases {
        let mut waiter = waiter(&DATABASE);
        let ended = until_ready(&mut waiter, &FakeObject::new(answers, &[])).await;
        assert_eq!(
            ended.err().map(|_| seconds(&waiter)),
            ends_after,
            "{answers:?}"
        );
    }

    let refused = FakeObject::new(&["absent"], &["401"]);
    assert_fails(until_gone(&mut waiter(&DATABASE), &refused).await, "401");
    let (waiter, expected) = (waiter(&DATABASE), Script::new(&[true]));
    assert_fails(
        shows_write(&waiter, &refused, &expected, false).await,
        "401",
    );
    assert_eq!(seconds(&waiter), 12);
}

#[tokio::test(start_paused = true)]
async fn a_restart_ends_when_it_is_ready_with_the_change() {
    let probe = FakeObject::new(&["Ready", "Updating", "Ready"], &[]);
    let restarted = until_restarted(&mut waiter(&DATABASE), &probe, |_| vec![]).await;
    restarted.unwrap();
    assert_eq!(probe.list.calls.get(), 3);

    let probe = FakeObject::new(&["Ready", "Updating", "Ready"], &["Ready"]);
    let restarted = until_restarted(&mut waiter(&DATABASE), &probe, |_| vec!["plan"]).await;
    assert_fails(restarted, "Ready again with its former `plan`");
    assert_eq!(probe.list.calls.get(), 3);
}

#[tokio::test(start_paused = true)]
async fn a_paused_object_is_settled() {
    let (mut waiter, probe) = (
        waiter(&DATABASE),
        FakeObject::new(&["Pausing", "Paused"], &[]),
    );
    until_settled(&mut waiter, &probe).await.unwrap();
    assert!(waiter.is_paused() && !waiter.is_busy());
}

#[tokio::test(start_paused = true)]
async fn a_teardown_is_followed_to_its_end() {
    let was_failed = FakeObject::new(&["Failed", "Terminating", "absent"], &[]);
    until_gone(&mut waiter(&DATABASE), &was_failed)
        .await
        .unwrap();

    let fails = FakeObject::new(&["Terminating", "Failed"], &[]);
    assert_fails(
        until_gone(&mut waiter(&DATABASE), &fails).await,
        "could not delete it",
    );

    let list_lags = FakeObject::new(&["absent"], &["Terminating", "502", "absent"]);
    until_gone(&mut waiter(&DATABASE), &list_lags)
        .await
        .unwrap();
    assert_eq!(list_lags.get.calls.get(), 3);
}

/// Each answer lists ids with statuses, newest first.
type Builds = Script<&'static [(&'static str, &'static str)]>;

impl JobProbe for Builds {
    async fn poll(&self, _: Freshness) -> Result<Seen<Vec<JobState>>, Fault> {
        let states = self.next().iter().map(|(id, status)| state(id, status));
        Ok(self.seen(Ok(states.collect())))
    }
}

fn state(id: &str, status: &str) -> JobState {
    JobState {
        archive: String::new(),
        id: id.into(),
        status: status.to_owned(),
        ..JobState::default()
    }
}

fn build() -> &'static Job {
    APP.create[0].follow.as_ref().unwrap()
}

fn is_new(job: &JobState) -> bool {
    job.id != "old".into()
}

#[tokio::test(start_paused = true)]
async fn the_oldest_new_job_is_followed_and_its_progress_told() {
    let builds = Builds::new(&[
        &[("old", "Failed")],
        &[("later", "Failed"), ("own", "Building"), ("old", "Failed")],
        &[("later", "Failed"), ("own", "Building"), ("old", "Failed")],
        &[("later", "Failed"), ("own", "Canceled"), ("old", "Failed")],
    ]);
    let lines = Mutex::new(Vec::new());
    let progress = |line: &str| lines.lock().unwrap().push(line.to_owned());
    let mut waiter = waiter(&APP).reporting_to(&progress);
    let end = until_job_ends(&mut waiter, &builds, build(), is_new, true).await;
    assert_eq!(end.unwrap(), JobEnd::Failed(state("own", "Canceled")));
    assert_eq!(
        *lines.lock().unwrap(),
        ["The build is Building.", "The build is Canceled."]
    );
}

#[tokio::test(start_paused = true)]
async fn only_a_job_that_no_answer_promised_may_never_start() {
    let (mut waiter, builds) = (waiter(&APP), Builds::new(&[&[("old", "Failed")]]));
    let end = until_job_ends(&mut waiter, &builds, build(), is_new, false).await;
    assert_eq!((end.unwrap(), seconds(&waiter)), (JobEnd::NeverStarted, 12));
    let end = until_job_ends(&mut waiter, &builds, build(), is_new, true).await;
    assert_fails(end, "has listed no new build for 92 seconds");
}

/// Whether each read shows the write.
impl Expectation for Script<bool> {
    async fn compare(&self, _: &Object, _: Option<Timestamp>) -> Result<Comparison, Fault> {
        Ok(Comparison {
            values: Value::Null,
            not_shown: if self.next() { vec![] } else { vec!["plan"] },
        })
    }
}

#[tokio::test(start_paused = true)]
async fn a_written_value_has_a_while_to_show() {
    for (shows, not_shown, waited) in [(true, 0, 1), (false, 1, 17)] {
        let (mut waiter, probe) = (waiter(&DATABASE), FakeObject::new(&["Ready"], &[]));
        let read = until_shown(&mut waiter, &probe, &Script::new(&[false, shows])).await;
        assert_eq!(
            (read.unwrap().not_shown.len(), seconds(&waiter)),
            (not_shown, waited)
        );
    }
}

#[tokio::test(start_paused = true)]
async fn an_unclear_write_that_restarts_is_judged_at_the_restarts_end() {
    for restarts in [false, true] {
        let probe = FakeObject::new(&[], &["502", "Updating", "Ready"]);
        let expected = Script::new(&[false, true]);
        let is_shown = shows_write(&waiter(&DATABASE), &probe, &expected, restarts).await;
        assert_eq!(is_shown.unwrap(), restarts);
    }
}

/// Each read of a database's password: its text, `empty`, or a failing HTTP code.
impl DetailProbe for Script<&'static str> {
    fn freshness_now(&self) -> Freshness {
        Freshness::After(self.calls.get() as u64)
    }

    async fn fetch(
        &self,
        names: &[&str],
        values: &mut Value,
        freshness: Freshness,
    ) -> Vec<(&'static Attribute, Fault)> {
        assert_eq!(names, ["password"]);
        let is_fresh = matches!(freshness, Freshness::After(_));
        assert_eq!(is_fresh, self.calls.get() > 0);
        let answer = self.next();
        if let Ok(status) = answer.parse() {
            let attribute = DATABASE.attribute("password").unwrap();
            return vec![(attribute, error(status, "").into())];
        }
        if answer != "empty" {
            values.set("password", answer.into());
        }
        Vec::new()
    }
}

#[tokio::test(start_paused = true)]
async fn a_value_with_its_own_request_has_a_while_to_come() {
    for (status, answers, password, failures, waited) in [
        (
            "Ready",
            &["502", "empty", "text"][..],
            Some("text"),
            &[][..],
            3,
        ),
        ("Ready", &["empty", "502"], None, &[Some(502)], 32),
        ("Ready", &["502", "empty"], None, &[None], 32),
        ("Paused", &["empty"], None, &[], 0),
    ] {
        let (waiter, probe) = (waiter(&DATABASE), Script::new(answers));
        let mut values =
            Value::from_iter([("status", status.into()), ("password", Value::Unknown)]);
        let missing = until_fetched(&DATABASE, waiter.deadline(), &probe, &mut values).await;
        let code = |fault: Option<Fault>| Some(fault?.api()?.status?.as_u16());
        let codes = Vec::from_iter(missing.unwrap().into_iter().map(|(_, fault)| code(fault)));
        assert_eq!(
            (values.get("password").as_str(), &*codes, seconds(&waiter)),
            (password, failures, waited),
            "{status} {answers:?}"
        );
    }
}

#[tokio::test]
async fn an_objection_is_kept_over_a_later_outage() {
    let mut waiter = waiter(&DATABASE);
    for status in [502, 409, 503] {
        waiter.note_refusal(error(status, ""));
    }
    assert_eq!(waiter.last_error().unwrap().status.unwrap(), 409);
}
