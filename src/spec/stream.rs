//! A GET whose answer is a stream of events, which readers cannot share.

use super::Fetcher;
use crate::api::events::Events;
use crate::api::{Operation, Parameters};

pub struct Stream {
    pub operation: &'static Operation<(), Events>,
    pub parameters: Fetcher<Parameters>,
}
