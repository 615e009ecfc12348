//! An app's port, command, schedule, compute and health check.

use std::ops::RangeInclusive;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::replicas::{Rollout, roll_out};
use super::{app, building_before, builds, change, cron};
use crate::api::Call;
use crate::reply::{Outcome, Problems, ok};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub port: i64,
    pub start_command: String,
    pub schedule: String,
    compute_mode: String,
    pub replicas: i64,
    max_replicas: i64,
    cpu: i64,
    memory: i64,
    cpu_threshold: i64,
    memory_threshold: i64,
    pub health_check_path: String,
    health_check_interval: i64,
    health_check_timeout: i64,
    health_check_failure_threshold: i64,
    health_check_grace_period: i64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            port: 0,
            start_command: String::new(),
            schedule: String::new(),
            compute_mode: "automatic".to_owned(),
            replicas: 2,
            max_replicas: 5,
            cpu: 100,
            memory: 250,
            cpu_threshold: 80,
            memory_threshold: 70,
            health_check_path: String::new(),
            health_check_interval: 10,
            health_check_timeout: 5,
            health_check_failure_threshold: 6,
            health_check_grace_period: 300,
        }
    }
}

/// A request's settings. An omitted option keeps its value.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    port: i64,
    start_command: String,
    schedule: String,
    compute_mode: String,
    replicas: Option<i64>,
    max_replicas: Option<i64>,
    cpu: Option<i64>,
    memory: Option<i64>,
    cpu_threshold: Option<i64>,
    memory_threshold: Option<i64>,
    health_check_path: Option<String>,
    health_check_interval: Option<i64>,
    health_check_timeout: Option<i64>,
    health_check_failure_threshold: Option<i64>,
    health_check_grace_period: Option<i64>,
}

/// Takes over a wanted number, if there is one, and checks the result against a range.
macro_rules! take_number {
    ($settings:ident.$field:ident, $wanted:ident, $problems:ident, $range:expr, $message:expr) => {
        $settings.$field = $wanted.$field.unwrap_or($settings.$field);
        $problems.add_if(
            !RangeInclusive::contains(&$range, &$settings.$field),
            stringify!($field),
            $message,
        );
    };
}

impl Settings {
    /// A new app takes no health check.
    pub fn for_new_app(wanted: Wanted, problems: &mut Problems) -> Self {
        let mut settings = Self {
            schedule: wanted.schedule.clone(),
            ..Self::default()
        };
        problems.add_if(
            !wanted.schedule.is_empty() && wanted.port != 0,
            "port",
            "A cron job has no port, leave this empty.",
        );
        if !settings.schedule.is_empty() {
            settings.replicas = 1;
        }
        settings.take(&wanted, problems);
        settings
    }

    fn take(&mut self, wanted: &Wanted, problems: &mut Problems) {
        self.start_command = wanted.start_command.clone();
        problems.add_if(
            self.start_command.contains(['\n', '\r']),
            "start_command",
            "Start command must be a single line",
        );
        problems.add_if(
            self.start_command.len() > 1000,
            "start_command",
            "Start command must be at most 1000 characters",
        );
        if self.schedule.is_empty() {
            problems.add_if(
                !wanted.schedule.is_empty(),
                "schedule",
                "Only a cron job has a schedule.",
            );
            self.port = wanted.port;
            match self.port {
                0 => problems.add("port", "App port must not be empty"),
                port => problems.add_if(
                    !(1..=65535).contains(&port),
                    "port",
                    "App port must be between 1 and 65535",
                ),
            }
            self.take_compute(wanted, problems);
        } else if !wanted.schedule.is_empty() {
            self.schedule = wanted.schedule.clone();
            if let Err(fault) = cron::next_run(&self.schedule, Timestamp::UNIX_EPOCH) {
                problems.add("schedule", fault);
            }
        }
    }

    /// Fields that the mode does not use are neither checked nor stored.
    fn take_compute(&mut self, wanted: &Wanted, problems: &mut Problems) {
        if !wanted.compute_mode.is_empty() {
            self.compute_mode = wanted.compute_mode.clone();
        }
        let (scales, sized) = match &*self.compute_mode {
            "automatic" => (true, false),
            "autoscaling" => (true, true),
            "fixed" => (false, true),
            _ => {
                return problems.add(
                    "compute_mode",
                    "Compute must be automatic, autoscaling or fixed",
                );
            }
        };
        let replicas = if scales {
            "Minimum replicas"
        } else {
            "Replicas"
        };
        take_number!(
            self.replicas,
            wanted,
            problems,
            1..=20,
            format!("{replicas} must be between 1 and 20")
        );
        if scales {
            take_number!(
                self.max_replicas,
                wanted,
                problems,
                self.replicas..=20,
                "Maximum replicas must be between the minimum and 20"
            );
        }
        if sized {
            take_number!(
                self.cpu,
                wanted,
                problems,
                1..=2000,
                "CPU must be between 0.001 and 2"
            );
            take_number!(
                self.memory,
                wanted,
                problems,
                64..=4096,
                "Memory must be between 64 and 4096 MB"
            );
        }
        if scales && sized {
            self.take_thresholds(wanted, problems);
        }
    }

    fn take_thresholds(&mut self, wanted: &Wanted, problems: &mut Problems) {
        for (threshold, wanted, key, noun) in [
            (
                &mut self.cpu_threshold,
                wanted.cpu_threshold,
                "cpu_threshold",
                "CPU",
            ),
            (
                &mut self.memory_threshold,
                wanted.memory_threshold,
                "memory_threshold",
                "Memory",
            ),
        ] {
            *threshold = wanted.unwrap_or(*threshold);
            problems.add_if(
                !matches!(threshold, 0 | 10..=90),
                key,
                format!("{noun} threshold must be between 10% and 90%, or off"),
            );
        }
        let both_off = self.cpu_threshold == 0 && self.memory_threshold == 0;
        problems.add_if(
            both_off,
            "thresholds",
            "Set a CPU threshold, a memory threshold or both, for when to add a replica",
        );
    }

    fn take_health_check(&mut self, wanted: &Wanted, problems: &mut Problems) {
        if let Some(path) = &wanted.health_check_path {
            let malformed =
                !path.is_empty() && (!path.starts_with('/') || path.contains(char::is_whitespace));
            problems.add_if(
                malformed,
                "health_check_path",
                "Health check path must start with / and be a URL path, without spaces",
            );
            problems.add_if(
                path.len() > 200,
                "health_check_path",
                "Health check path must be at most 200 characters",
            );
            self.health_check_path = path.clone();
        }
        take_number!(
            self.health_check_interval,
            wanted,
            problems,
            1..=300,
            "Interval must be between 1 and 300 seconds"
        );
        take_number!(
            self.health_check_timeout,
            wanted,
            problems,
            1..=60,
            "Timeout must be between 1 and 60 seconds"
        );
        take_number!(
            self.health_check_failure_threshold,
            wanted,
            problems,
            1..=30,
            "Failure threshold must be between 1 and 30"
        );
        take_number!(
            self.health_check_grace_period,
            wanted,
            problems,
            0..=300,
            "Grace period must be between 0 and 300 seconds"
        );
        let too_long = self.health_check_timeout > self.health_check_interval;
        problems.add_if(
            too_long,
            "health_check_timeout",
            "Timeout must not be longer than the interval",
        );
    }
}

pub fn set(call: &mut Call) -> Outcome {
    let app = app(call)?;
    let (old, wanted) = (&app.shown.settings, call.body()?);
    let (mut new, mut problems) = (old.clone(), Problems::default());
    new.take(&wanted, &mut problems);
    if !app.shown.is_cron() {
        new.take_health_check(&wanted, &mut problems);
    }
    problems.finish()?;
    app.check_deployable(&building_before("changing its settings"))?;

    let unchanged = new == *old || !app.is_deployed();
    let rebuilds = new.start_command != old.start_command
        && ["buildpacks", "static"].contains(&&*app.shown.builder);
    let rollout = if new.port == old.port {
        Rollout::Redeploy
    } else {
        Rollout::NewPort
    };
    change(call)?.shown.settings = new;
    let applied = if unchanged {
        "none"
    } else if rebuilds {
        builds::start(call, call.id(), builds::Of::LiveSource)?;
        "build"
    } else {
        roll_out(call, rollout);
        "redeploy"
    };
    ok(json!({ "applied": applied }))
}
