//! What has no create of its own, and so may be there already.

mod answers;
mod objects;
mod takeover;

use harness::Project;

use crate::e2e::dashboard::Dashboard;
use crate::e2e::support::{project, resource};

/// A project and a bucket that Terraform does not manage.
struct Store {
    project: Project,
    bucket: String,
}

impl Store {
    fn new() -> Self {
        let project = project();
        let bucket = Dashboard(&project).bucket("files");
        Self { project, bucket }
    }

    /// An object whose key is its name.
    fn object(&self, name: &str, arguments: &[&str]) -> String {
        let place = format!("bucket_id = {:?}\nkey = {name:?}", self.bucket);
        let address = format!("cloider_bucket_object.{name}");
        resource(&address, &[&[place.as_str()], arguments].concat())
    }

    /// Uploads as someone else.
    fn put(&self, key: &str, text: &str) {
        let sandbox = self.project.sandbox();
        let stored = sandbox.put_object(&self.bucket, key, text.as_bytes(), "text/plain");
        stored.unwrap();
    }

    #[track_caller]
    fn stored(&self, key: &str) -> String {
        let object = self.project.sandbox().object(&self.bucket, key).expect(key);
        String::from_utf8(object.bytes.to_vec()).unwrap()
    }

    fn digest(&self, name: &str) -> serde_json::Value {
        let address = format!("cloider_bucket_object.{name}");
        self.project.resource(&address)["sha256"].take()
    }
}
