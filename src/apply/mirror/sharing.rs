//! Keeps a file that one resource gives up and another takes over in the same apply.
//!
//! Terraform runs the two in any order, or at once. So they take turns, and a delete spares what
//! the run has written.

use tfplugin::{ApplyRequest, ApplyResponse, Value};
use tokio::sync::{OwnedRwLockReadGuard, OwnedRwLockWriteGuard};

use crate::apply::Change;
use crate::reading::Reader;
use crate::values::{import_id, parent_id};

pub enum Turn {
    Alone { _held: OwnedRwLockWriteGuard<()> },
    Shared { _held: OwnedRwLockReadGuard<()> },
}

/// Comes before the operation's clock starts. After an interrupt, the operation fails by itself.
pub async fn take_turn(reader: &Reader<'_>, request: &ApplyRequest) -> Option<Turn> {
    let resource = reader.resource;
    if !resource.stores_files() {
        return None;
    }
    let values = match &request.planned_state {
        Value::Null => &request.prior_state,
        planned => planned,
    };
    let turns = reader.session.mirrors.turns(parent_id(resource, values)?);
    let taken = async {
        match resource.mirror {
            Some(_) => Turn::Alone {
                _held: turns.write_owned().await,
            },
            None => Turn::Shared {
                _held: turns.read_owned().await,
            },
        }
    };
    reader.stop.run_until_cancelled(taken).await
}

/// Whether a mirror has stored its own file in the place of this single object.
pub fn is_taken_over(change: &Change) -> bool {
    let (resource, mirrors) = (change.resource, &change.reader.session.mirrors);
    resource.payload.is_some() && mirrors.is_mirrored(&import_id(resource, change.prior))
}

/// Tells the mirrors that come later what any other kind of resource has done.
pub fn announce(reader: &Reader, response: &ApplyResponse) {
    let (resource, mirrors) = (reader.resource, &reader.session.mirrors);
    if response.new_state.is_null() || resource.mirror.is_some() {
        return;
    }
    match resource.payload {
        Some(_) => mirrors.note_written([import_id(resource, &response.new_state)], false),
        None => mirrors.note_change(),
    }
}
