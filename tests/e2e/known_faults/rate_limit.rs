use std::time::Duration;

use cloider_sandbox::{Fault, Limiter};

use crate::e2e::support::*;

#[test]
fn many_records_refresh_through_one_list_and_back_off_together() {
    let project = project();
    let one = record(RECORD, "A", "host-${count.index}", &["192.0.2.1"]);
    project.applies(domain(&[]) + &one.replace("ttl =", "count = 200\nttl ="));

    let sandbox = project.sandbox();
    sandbox.clear_requests();
    sandbox.configure(|config| config.limiter = Some(Limiter::sliding_window().with_retry_after()));
    project.inject(
        Fault::status(429)
            .header("retry-after", "2")
            .on("listDnsRecords"),
    );
    project.assert_empty_plan();

    let requests = sandbox.requests();
    assert!(requests.len() <= 10, "{} requests", requests.len());
    let refusal = requests
        .iter()
        .position(|request| request.status == 429)
        .unwrap();
    let pause = requests[refusal + 1]
        .time
        .duration_since(requests[refusal].time);
    assert!(pause.unwrap() >= Duration::from_secs(2));
}
