//! Rules that say which images to keep, and when to delete the rest.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::artifacts::Artifact;
use super::selector::Selectors;
use super::{OUTSIDE, change, governable, ready};
use crate::api::Call;
use crate::clock::{before, days};
use crate::reply::{Outcome, Problems, ok, refuse_if, reject_if};

#[derive(Clone, Serialize, Deserialize)]
pub struct Policy {
    rules: Vec<Rule>,
    schedule: Schedule,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            rules: Vec::new(),
            schedule: Schedule {
                every: "none".to_owned(),
                ..Schedule::default()
            },
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Rule {
    #[serde(flatten)]
    selectors: Selectors,
    untagged: bool,
    keep: String,
    count: i64,
    disabled: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Schedule {
    every: String,
    minute: i64,
    hour: i64,
    weekday: i64,
    cron: String,
}

impl Rule {
    fn admit(&mut self, call: &Call, problems: &mut Problems) {
        self.selectors.admit(call, problems);
        match &*self.keep {
            "always" => self.count = 0,
            "latest_pushed" | "latest_pulled" => problems.add_if(
                !(1..=10_000).contains(&self.count),
                "count",
                "Keep between 1 and 10000 images",
            ),
            "pushed_within_days" | "pulled_within_days" => problems.add_if(
                !(1..=3650).contains(&self.count),
                "count",
                "Enter between 1 and 3650 days",
            ),
            _ => problems.add("keep", "Choose what the rule keeps"),
        }
    }

    fn same_as(&self, other: &Self) -> bool {
        self.selectors.same_as(&other.selectors)
            && (self.untagged, &self.keep, self.count) == (other.untagged, &other.keep, other.count)
    }

    fn matches(&self, artifact: &Artifact) -> bool {
        if artifact.tags.is_empty() {
            self.untagged
        } else {
            artifact
                .tags
                .iter()
                .any(|tag| self.selectors.tags.selects(tag))
        }
    }

    /// Nothing is ever pulled from the sandbox, so the latest pulled are the latest pushed.
    fn keeps(&self, artifact: &Artifact, newer: &[Artifact], now: Timestamp) -> bool {
        let count = self.count.unsigned_abs();
        let rivals = newer
            .iter()
            .filter(|other| other.repository == artifact.repository && self.matches(other));
        self.matches(artifact)
            && match &*self.keep {
                "latest_pushed" | "latest_pulled" => (rivals.count() as u64) < count,
                "pushed_within_days" => artifact.pushed_at >= before(now, days(count)),
                keep => keep == "always",
            }
    }
}

impl Policy {
    pub fn is_active(&self) -> bool {
        self.rules.iter().any(|rule| !rule.disabled)
    }

    /// Whether a rule keeps the image at `index`. `None` if no rule covers its repository.
    pub fn keeps(&self, artifacts: &[Artifact], index: usize, now: Timestamp) -> Option<bool> {
        let (artifact, newer) = (&artifacts[index], &artifacts[index + 1..]);
        let covers = |rule: &&Rule| {
            !rule.disabled && rule.selectors.repositories.selects(&artifact.repository)
        };
        let mut covering = self.rules.iter().filter(covers).peekable();
        covering.peek()?;
        Some(covering.any(|rule| rule.keeps(artifact, newer, now)))
    }

    /// As only Cloider's support can.
    pub fn set_custom_schedule(&mut self, cron: &str) {
        self.schedule = Schedule {
            every: "custom".to_owned(),
            cron: cron.to_owned(),
            ..Schedule::default()
        };
    }
}

pub fn get(call: &mut Call) -> Outcome {
    let project = ready(call, "read its policies")?;
    refuse_if(project.is_governed_outside, OUTSIDE)?;
    ok(&project.retention)
}

pub fn set_rules(call: &mut Call) -> Outcome {
    governable(call)?;
    let mut rules: Vec<Rule> = call.field("rules")?;
    refuse_if(rules.len() > 15, "A policy holds at most 15 rules.")?;
    let mut problems = Problems::default();
    rules
        .iter_mut()
        .for_each(|rule| rule.admit(call, &mut problems));
    problems.finish()?;
    let repeats = rules
        .iter()
        .enumerate()
        .any(|(index, rule)| rules[..index].iter().any(|earlier| earlier.same_as(rule)));
    refuse_if(
        repeats,
        "Two of the rules are the same, change or delete one of them.",
    )?;
    let rules = call.reordered(rules);
    change(call)?.retention.rules = rules;
    get(call)
}

/// Fields that `every` does not use read back as 0.
pub fn set_schedule(call: &mut Call) -> Outcome {
    governable(call)?;
    let Schedule {
        every,
        minute,
        hour,
        weekday,
        ..
    } = call.body()?;
    let valid = (0..60).contains(&minute) && (0..24).contains(&hour) && (0..7).contains(&weekday);
    reject_if(
        !["none", "hourly", "daily", "weekly", "custom"].contains(&&*every),
        "schedule",
        "Choose how often the policy runs",
    )?;
    reject_if(!valid, "schedule", "Choose a valid time")?;
    let schedule = &mut change(call)?.retention.schedule;
    let (minute, hour, weekday, cron) = match &*every {
        "custom" => return get(call),
        "hourly" => (minute, 0, 0, format!("0 {minute} * * * *")),
        "daily" => (minute, hour, 0, format!("0 {minute} {hour} * * *")),
        "weekly" => (
            minute,
            hour,
            weekday,
            format!("0 {minute} {hour} * * {weekday}"),
        ),
        _ => Default::default(),
    };
    *schedule = Schedule {
        every,
        minute,
        hour,
        weekday,
        cron,
    };
    get(call)
}
