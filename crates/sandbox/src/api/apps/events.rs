//! What happens to apps without a request, at the hosts of their repositories.

use super::App;
use super::git::Repository;
use crate::account::Account;
use crate::status::live;

pub fn rename_repository(account: &mut Account, old: &str, new: &str) -> Option<()> {
    let first = Repository::named(&account.git, old)?.name.to_owned();
    account
        .git
        .names
        .entry(first)
        .or_default()
        .push(new.to_owned());
    Some(())
}

/// Tells a repository's apps its present name. Gives the ids of those that deploy by themselves.
pub fn push(account: &mut Account, name: &str) -> Option<Vec<String>> {
    let pushed = Repository::named(&account.git, name)?;
    for source in account.apps.iter_mut().map(|app| &mut app.shown.source) {
        if source.git_connected && pushed.was_named(&account.git, &source.repo_full_name) {
            source.repo_url = source.repo_url.replace(&source.repo_full_name, name);
            name.clone_into(&mut source.repo_full_name);
        }
    }
    let deploys =
        |app: &&App| app.shown.source.repo_full_name == name && app.shown.source.auto_deploy;
    let deploying = live(&account.apps).filter(deploys);
    Some(deploying.map(|app| app.shown.hashed_id.clone()).collect())
}

pub fn reconnect(account: &mut Account, provider: &str) {
    *account
        .git
        .reconnects
        .entry(provider.to_owned())
        .or_default() += 1;
    for source in account.apps.iter_mut().map(|app| &mut app.shown.source) {
        if source.git_provider.eq_ignore_ascii_case(provider) {
            (source.git_connected, source.auto_deploy) = (false, false);
        }
    }
}
