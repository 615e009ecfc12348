//! The API's whole state: two accounts, and their recent past for lists that lag.

use std::collections::VecDeque;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::account::Account;
use crate::clock::before;
use crate::generic::objects::drop_orphans;
use crate::ids::{Ids, MIXED};

#[derive(Serialize, Deserialize)]
pub struct World {
    pub ids: Ids,
    /// The user's account, then somebody else's.
    pub accounts: [Account; 2],
    #[serde(skip)]
    pub histories: [History; 2],
}

impl World {
    pub fn new(seed: u64, now: Timestamp) -> Self {
        let mut ids = Ids::new(seed);
        let accounts = ["owner@example.com", "other@example.net"].map(|email| Account {
            email: email.to_owned(),
            created_at: now,
            write_token: format!("cldr_{}", ids.text(MIXED, 40)),
            read_token: format!("cldr_{}", ids.text(MIXED, 40)),
            ..Account::default()
        });
        Self {
            ids,
            accounts,
            histories: Default::default(),
        }
    }

    /// Applies the transitions that are due.
    pub fn catch_up(&mut self, now: Timestamp, list_lag: Duration) {
        for (account, history) in self.accounts.iter_mut().zip(&mut self.histories) {
            while let Some(at) = account
                .transitions
                .first()
                .map(|next| next.at)
                .filter(|at| *at <= now)
            {
                history.remember(account, at, list_lag);
                account.apply_next_transition();
                drop_orphans(account);
            }
            history.forget(now, list_lag);
            account.drop_unverified_domains(now);
            drop_orphans(account);
        }
    }

    /// Applies every transition, due or not, and brings the lists up to date.
    pub fn settle(&mut self, now: Timestamp) {
        for transition in self
            .accounts
            .iter_mut()
            .flat_map(|account| &mut account.transitions)
        {
            transition.at = transition.at.min(now);
        }
        self.histories = Default::default();
        self.catch_up(now, Duration::ZERO);
    }
}

/// Earlier states of an account, each with the time at which it ended.
#[derive(Default)]
pub struct History(VecDeque<(Timestamp, Account)>);

impl History {
    /// To be called just before `account` changes.
    pub fn remember(&mut self, account: &Account, until: Timestamp, list_lag: Duration) {
        if !list_lag.is_zero() && self.0.back().is_none_or(|(last, _)| *last < until) {
            self.0.push_back((until, account.clone()));
        }
    }

    fn forget(&mut self, now: Timestamp, list_lag: Duration) {
        while self
            .0
            .front()
            .is_some_and(|(until, _)| *until <= before(now, list_lag))
        {
            self.0.pop_front();
        }
    }

    /// What lists show, unless that is the present.
    pub fn lagging(&self) -> Option<&Account> {
        self.0.front().map(|(_, account)| account)
    }
}
