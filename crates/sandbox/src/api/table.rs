//! Every operation: its id in the OpenAPI document, method, path and handler.

use super::*;

#[rustfmt::skip]
pub const TABLE: &[(&str, &str, &str, Handler)] = &[
    ("whoami", "GET", "/whoami", identity::whoami),
    ("getOptions", "GET", "/options", identity::options),

    ("listClusters", "GET", "/clusters", clusters::list),
    ("createCluster", "POST", "/clusters", clusters::create),
    ("listClusterServices", "GET", "/clusters/services", clusters::services),
    ("deleteCluster", "DELETE", "/clusters/{cluster_id}", clusters::delete),
    ("getClusterStatus", "GET", "/clusters/{cluster_id}/status", clusters::status),
    ("getClusterKubeconfig", "GET", "/clusters/{cluster_id}/kubeconfig", clusters::kubeconfig),
    ("pauseCluster", "POST", "/clusters/{cluster_id}/pause", clusters::pause),
    ("resumeCluster", "POST", "/clusters/{cluster_id}/resume", clusters::resume),

    ("listDatabases", "GET", "/databases", databases::list),
    ("createDatabase", "POST", "/databases", databases::create),
    ("getDatabase", "GET", "/databases/{database_id}", databases::get),
    ("deleteDatabase", "DELETE", "/databases/{database_id}", databases::delete),
    ("getDatabaseStatus", "GET", "/databases/{database_id}/status", databases::status),
    ("getDatabasePassword", "GET", "/database/password", databases::password),
    ("getDatabaseCertificate", "GET", "/database/cert", databases::certificate),
    ("listDatabaseBackups", "GET", "/database/backups", databases::backups),
    ("setDatabaseTrustedSources", "PUT", "/databases/{database_id}/trusted-sources", databases::set_trusted_sources),
    ("setDatabaseSsl", "PUT", "/databases/{database_id}/ssl", databases::set_ssl),
    ("resizeDatabase", "PUT", "/databases/{database_id}/plan", databases::resize),
    ("setDatabaseLabel", "PUT", "/databases/{database_id}/label", databases::set_label),
    ("pauseDatabase", "POST", "/databases/{database_id}/pause", databases::pause),
    ("resumeDatabase", "POST", "/databases/{database_id}/resume", databases::resume),
    ("getDatabaseRecoveryWindow", "GET", "/databases/{database_id}/pitr-window", restore::window),
    ("restoreDatabase", "POST", "/databases/{database_id}/restore", restore::restore),
];
