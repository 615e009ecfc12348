//! The stories of `cloider_bucket_directory`, with the files in SeaweedFS.

use harness::tools::SEAWEEDFS;
use harness::{Peers, S3Server};

use crate::e2e::sites::Bucket;
use crate::e2e::sites::stories::*;

#[test]
fn sites_work_in_a_real_s3_server() {
    let Some(peers) = Peers::requested() else {
        return;
    };
    let server = S3Server::start(&peers.program(SEAWEEDFS), "first");
    let bucket = |name| Bucket::new(name, Some(&server));
    a_site_follows_its_folder_and_spares_the_files_of_others(&bucket("one"));
    a_site_is_imported_changed_after_its_plan_moved_and_built_by_the_apply(&bucket("two"));
}
