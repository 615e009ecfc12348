//! Faults that providers like this one are known for.

mod absence;
mod dns;
mod early_errors;
mod quiet_plans;
mod rate_limit;
mod risky_plans;
mod unknown_values;
