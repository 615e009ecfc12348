//! Things that happen to an account which no request can cause.

use crate::account::Account;
use crate::api::clusters::ClusterService;
use crate::status::{Status, find_mut};
use crate::{Error, Sandbox};

/// Mishaps that await their request. Each strikes once.
#[derive(Default)]
pub struct Scenario {
    pub create_fails: bool,
    pub resize_fails: bool,
}

impl Sandbox {
    /// The next cluster, database, bucket or registry project ends `Failed`.
    pub fn fail_next_create(&self) {
        self.state().service.scenario.create_fails = true;
    }

    /// The next resize ends `Ready` on the old plan.
    pub fn fail_next_resize(&self) {
        self.state().service.scenario.resize_fails = true;
    }

    /// Sets the status of an object with a `hashed_id` to any word, and keeps it there.
    pub fn set_status(&self, id: &str, status: &str) -> Result<(), Error> {
        self.edit(id, |account| {
            account.override_status(id, Status::named(status))
        })
    }

    /// Adds a Service to a cluster, or replaces the one of that namespace and name.
    pub fn add_cluster_service(&self, cluster: &str, service: ClusterService) -> Result<(), Error> {
        self.edit(cluster, |account| {
            let services = &mut find_mut(&mut account.clusters, cluster)?.services;
            services.retain(|other| !other.is(&service.namespace, &service.service));
            services.push(service);
            Some(())
        })
    }

    /// Whether a database has had its first backup. By default it has once it is `Ready`.
    pub fn set_first_backup(&self, database: &str, taken: bool) -> Result<(), Error> {
        self.edit(database, |account| {
            find_mut(&mut account.databases, database).map(|found| found.backed_up = taken)
        })
    }

    pub fn rotate_database_password(&self, database: &str) -> Result<(), Error> {
        let password = crate::api::databases::new_password(&mut self.state().service.world.ids);
        self.edit(database, |account| {
            find_mut(&mut account.databases, database).map(|found| found.password = password)
        })
    }

    pub fn rotate_database_ca(&self, database: &str) -> Result<(), Error> {
        self.edit(database, |account| {
            find_mut(&mut account.databases, database).map(|found| found.ca_generation += 1)
        })
    }

    /// Reads or changes the first account; `None` from `action` means that `id` is unknown.
    fn edit<T>(
        &self,
        id: &str,
        action: impl FnOnce(&mut Account) -> Option<T>,
    ) -> Result<T, Error> {
        let service = &mut self.state().service;
        service.catch_up();
        action(&mut service.world.accounts[0]).ok_or_else(|| Error::UnknownObject(id.to_owned()))
    }
}
